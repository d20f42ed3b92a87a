# A monitor is a row here, and the file defines NAME_monitor. They are visited in this order, with
# the writer last, so that a solution file never runs ahead of the tables.
MONITORS = \
	src/monitor/nancheck.c \
	src/monitor/mass_flow.c \
	src/monitor/bulk_velocity.c \
	src/monitor/dtstats.c \
	src/monitor/pseudostats.c \
	src/monitor/integrate.c \
	src/monitor/fluidforce.c \
	src/monitor/sampler.c \
	src/monitor/residual.c \
	src/monitor/fwh.c \
	src/monitor/tavg.c \
	src/monitor/writer.c

libsolver_la_SOURCES += $(MONITORS) \
	src/monitor/acoustics.c src/monitor/acoustics.h \
	src/monitor/averages.c src/monitor/averages.h \
	src/monitor/csv.c src/monitor/csv.h \
	src/monitor/dataset.c src/monitor/dataset.h \
	src/monitor/flow.c src/monitor/flow.h \
	src/monitor/keys.c src/monitor/keys.h \
	src/monitor/list.c src/monitor/list.h \
	src/monitor/memory.c src/monitor/memory.h \
	src/monitor/monitor.c src/monitor/monitor.h \
	src/monitor/norm.c src/monitor/norm.h \
	src/monitor/post_action.c src/monitor/post_action.h \
	src/monitor/region.c src/monitor/region.h \
	src/monitor/rows.c src/monitor/rows.h \
	src/monitor/series.c src/monitor/series.h \
	src/monitor/set.c src/monitor/set.h \
	src/monitor/settling.c src/monitor/settling.h \
	src/monitor/sums.c src/monitor/sums.h \
	src/monitor/wind.c src/monitor/wind.h \
	src/monitor/table.c src/monitor/table.h \
	src/monitor/collisions.c src/monitor/writer.h

nodist_libsolver_la_SOURCES += src/monitor/classes.c
CLEANFILES += src/monitor/classes.c
src/monitor/classes.c: build-aux/classes.sh Makefile
	$(LIST_CLASSES) monitor monitor/monitor.h $(MONITORS) >$@

MONITOR_TESTS = tests/monitor/test_exact tests/monitor/test_wave tests/monitor/test_turbulence \
	tests/monitor/test_outputs tests/monitor/test_many
MONITOR_TESTS += tests/monitor/test_handover tests/monitor/test_parts tests/monitor/test_steering \
	tests/monitor/test_sound
tests_monitor_test_handover_SOURCES = tests/monitor/test_handover.c $(RUN_TEST_CASE)
check_PROGRAMS += $(MONITOR_TESTS)
TESTS += $(MONITOR_TESTS)
