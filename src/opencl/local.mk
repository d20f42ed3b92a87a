pkginclude_HEADERS += include/riffle/profile.h include/riffle/warnings.h

pkglib_LTLIBRARIES += opencl.la
opencl_la_CPPFLAGS = $(BASE_CPPFLAGS) -include config.h -DCL_TARGET_OPENCL_VERSION=120 \
	$(OPENCL_CFLAGS) $(CLBLAST_CFLAGS) $(XXHASH_CFLAGS)
opencl_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -pthread
# Drivers leave threads and exit handlers behind, so the plugin is never unloaded.
opencl_la_LDFLAGS = -module -avoid-version -Wl,-z,nodelete
opencl_la_LIBADD = $(CLBLAST_LIBS) $(OPENCL_LIBS) $(XXHASH_LIBS) -lm
opencl_la_SOURCES = \
	src/opencl/arguments.c src/opencl/arguments.h \
	src/opencl/binary.c src/opencl/binary.h \
	src/opencl/buffer.c src/opencl/buffer.h \
	src/opencl/build_log.c src/opencl/build_log.h \
	src/opencl/cache.c src/opencl/cache.h \
	src/opencl/choice.c src/opencl/choice.h \
	src/opencl/context.c src/opencl/context.h \
	src/opencl/device.c src/opencl/device.h \
	src/opencl/device_facts.c \
	src/opencl/dump.c src/opencl/dump.h \
	src/opencl/error.c src/opencl/error.h \
	src/opencl/event.c src/opencl/event.h \
	src/opencl/face_writes.c \
	src/opencl/faces.c src/opencl/faces.h \
	src/opencl/fused.c \
	src/opencl/fused_launch.c src/opencl/fused_launch.h \
	src/opencl/gemm.c src/opencl/gemm.h \
	src/opencl/grid.c src/opencl/grid.h \
	src/opencl/kernel.c src/opencl/kernel.h \
	src/opencl/launch.c src/opencl/launch.h \
	src/opencl/linear.c src/opencl/linear.h \
	src/opencl/matrix.c src/opencl/matrix.h \
	src/opencl/meta.c src/opencl/meta.h \
	src/opencl/object.c src/opencl/object.h \
	src/opencl/overlap.c src/opencl/overlap.h \
	src/opencl/parameters.c src/opencl/parameters.h \
	src/opencl/plan.c src/opencl/plan.h \
	src/opencl/plan_loop.c src/opencl/plan_stage.c \
	src/opencl/plugin.c \
	src/opencl/pointwise.c src/opencl/pointwise.h \
	src/opencl/product_clblast.c \
	src/opencl/product_generated.c \
	src/opencl/profile.c src/opencl/profile.h \
	src/opencl/program.c src/opencl/program.h \
	src/opencl/provider.c src/opencl/provider.h \
	src/opencl/reuse.c src/opencl/reuse.h \
	src/opencl/separate.c \
	src/opencl/settings.c src/opencl/settings.h \
	src/opencl/short_arrays.c src/opencl/short_arrays.h \
	src/opencl/source.c src/opencl/source.h \
	src/opencl/state.h \
	src/opencl/sums.c src/opencl/sums.h \
	src/opencl/target.c src/opencl/target.h \
	src/opencl/transfer.c \
	src/opencl/turn.c src/opencl/turn.h \
	src/opencl/view.c src/opencl/view.h \
	src/opencl/warnings.c src/opencl/warnings.h

BACKEND_KERNELS = \
	kernels/backend/columns.cl \
	kernels/backend/gemm.cl \
	kernels/backend/grid.cl \
	kernels/backend/linear.cl \
	kernels/backend/power.cl \
	kernels/backend/preamble.cl \
	kernels/backend/product.cl \
	kernels/backend/stages.cl
EXTRA_DIST += $(BACKEND_KERNELS)

nodist_opencl_la_SOURCES = backend_kernels.c
CLEANFILES += backend_kernels.c
backend_kernels.c: $(BACKEND_KERNELS) build-aux/embed.sh Makefile
	$(EMBED) backend_kernels kernels/backend $(BACKEND_KERNELS:%=$(srcdir)/%) >$@.tmp && mv $@.tmp $@

# The backend's tests link nothing of the plugin.
check_LIBRARIES += libharness.a
libharness_a_SOURCES = tests/opencl/harness.c tests/opencl/harness.h src/loader/loader.c
HARNESS_LIBS = libharness.a $(CMOCKA_LIBS) -lm

check_PROGRAMS += tests/opencl/test_matrix
TESTS += tests/opencl/test_matrix
tests_opencl_test_matrix_SOURCES = tests/opencl/test_matrix.c tests/opencl/window.h
tests_opencl_test_matrix_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_pointwise
TESTS += tests/opencl/test_pointwise
tests_opencl_test_pointwise_SOURCES = tests/opencl/test_pointwise.c
tests_opencl_test_pointwise_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_product
TESTS += tests/opencl/test_product
tests_opencl_test_product_SOURCES = tests/opencl/test_product.c
tests_opencl_test_product_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_element
TESTS += tests/opencl/test_element
tests_opencl_test_element_SOURCES = tests/opencl/test_element.c tests/opencl/element_model.c \
	tests/opencl/element_model.h
tests_opencl_test_element_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_loops
TESTS += tests/opencl/test_loops
tests_opencl_test_loops_SOURCES = tests/opencl/test_loops.c tests/opencl/element_model.c \
	tests/opencl/element_model.h
tests_opencl_test_loops_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_ways
TESTS += tests/opencl/test_ways
tests_opencl_test_ways_SOURCES = tests/opencl/test_ways.c tests/opencl/element_model.c \
	tests/opencl/element_model.h
tests_opencl_test_ways_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_order
TESTS += tests/opencl/test_order
tests_opencl_test_order_SOURCES = tests/opencl/test_order.c
tests_opencl_test_order_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_context
TESTS += tests/opencl/test_context
tests_opencl_test_context_SOURCES = tests/opencl/test_context.c tests/opencl/scaling.c \
	tests/opencl/scaling.h
tests_opencl_test_context_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_cache
TESTS += tests/opencl/test_cache
tests_opencl_test_cache_SOURCES = tests/opencl/test_cache.c tests/opencl/scaling.c \
	tests/opencl/scaling.h
tests_opencl_test_cache_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_bodies
TESTS += tests/opencl/test_bodies
tests_opencl_test_bodies_SOURCES = tests/opencl/test_bodies.c
tests_opencl_test_bodies_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_random_bodies
TESTS += tests/opencl/test_random_bodies
tests_opencl_test_random_bodies_SOURCES = tests/opencl/test_random_bodies.c \
	tests/opencl/random_body.c tests/opencl/random_body.h
tests_opencl_test_random_bodies_LDADD = $(HARNESS_LIBS)

check_PROGRAMS += tests/opencl/test_overlap
TESTS += tests/opencl/test_overlap
tests_opencl_test_overlap_SOURCES = tests/opencl/test_overlap.c
tests_opencl_test_overlap_LDADD = $(HARNESS_LIBS)

# The plugin and CLBlast reach the driver through quirks.c.
check_PROGRAMS += tests/opencl/test_drivers
TESTS += tests/opencl/test_drivers
tests_opencl_test_drivers_SOURCES = tests/opencl/test_drivers.c tests/opencl/quirks.c \
	tests/opencl/quirks.h
tests_opencl_test_drivers_CPPFLAGS = $(AM_CPPFLAGS) -DCL_TARGET_OPENCL_VERSION=120 $(OPENCL_CFLAGS)
tests_opencl_test_drivers_LDFLAGS = -export-dynamic
tests_opencl_test_drivers_LDADD = $(HARNESS_LIBS)

EXTRA_DIST += tests/opencl/oclgrind.sh

include src/codegen/local.mk

include src/opencl/toolkit/local.mk
