libcommands_la_SOURCES += \
	src/results/average.c src/results/average.h \
	src/results/figure.c src/results/figure.h \
	src/results/homogeneous.c src/results/homogeneous.h \
	src/results/lattice.c src/results/lattice.h \
	src/results/merge.c src/results/merge.h \
	src/results/plot.c src/results/plot.h \
	src/results/polar.c src/results/polar.h \
	src/results/resample.c src/results/resample.h \
	src/results/sample.c src/results/sample.h \
	src/results/stored.c src/results/stored.h \
	src/results/wall.c src/results/wall.h \
	src/results/whole_state.c src/results/whole_state.h

RESULT_TESTS = tests/results/test_resample tests/results/test_sampler tests/results/test_wall \
	tests/results/test_plot tests/results/test_sweep tests/results/test_tables tests/results/test_tavg
RESULT_TEST_CASE = tests/results/fields.c tests/results/fields.h
check_PROGRAMS += $(RESULT_TESTS)
TESTS += $(RESULT_TESTS)
tests_results_test_resample_SOURCES = tests/results/test_resample.c $(RESULT_TEST_CASE)
tests_results_test_sampler_SOURCES = tests/results/test_sampler.c $(RESULT_TEST_CASE) \
	$(EXPORT_SAMPLE)
tests_results_test_wall_SOURCES = tests/results/test_wall.c $(RESULT_TEST_CASE)
tests_results_test_tavg_SOURCES = tests/results/test_tavg.c $(RESULT_TEST_CASE)
