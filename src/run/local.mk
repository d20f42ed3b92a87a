libsolver_la_SOURCES += \
	src/run/first_levels.c src/run/first_levels.h \
	src/run/job.c src/run/job.h \
	src/run/local_gain.c src/run/local_gain.h \
	src/run/loop.c src/run/loop.h \
	src/run/options.h \
	src/run/report.c src/run/report.h \
	src/run/stable_step.c src/run/stable_step.h \
	src/run/warnings.c src/run/warnings.h

RUN_TESTS = tests/run/test_advice tests/run/test_divergence \
	tests/run/test_clock tests/run/test_commands tests/run/test_faults tests/run/test_ranks \
	tests/run/test_release tests/run/test_restart
RUN_TEST_CASE = tests/run/channel.c tests/run/channel.h
check_PROGRAMS += $(RUN_TESTS)
TESTS += $(RUN_TESTS)
tests_run_test_advice_SOURCES = tests/run/test_advice.c $(RUN_TEST_CASE)
tests_run_test_divergence_SOURCES = tests/run/test_divergence.c $(RUN_TEST_CASE)
tests_run_test_clock_SOURCES = tests/run/test_clock.c $(RUN_TEST_CASE)
tests_run_test_commands_SOURCES = tests/run/test_commands.c $(RUN_TEST_CASE)
tests_run_test_faults_SOURCES = tests/run/test_faults.c $(RUN_TEST_CASE)
tests_run_test_ranks_SOURCES = tests/run/test_ranks.c $(RUN_TEST_CASE)
tests_run_test_restart_SOURCES = tests/run/test_restart.c $(RUN_TEST_CASE)

EXTRA_DIST += tests/run/release-1.0
