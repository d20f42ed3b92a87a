# One non-recursive build. Each folder lists its own files in a local.mk.
ACLOCAL_AMFLAGS = -I m4

AM_CFLAGS = -std=c11 -Wall -Wextra -fno-semantic-interposition
BASE_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src
AM_CPPFLAGS = $(BASE_CPPFLAGS) -I$(srcdir)/tests $(GLIB_CFLAGS) $(HDF5_CFLAGS) \
	$(LAPACKE_CFLAGS) $(XXHASH_CFLAGS) $(MPI_CFLAGS) $(CMOCKA_CFLAGS)

EMBED = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/build-aux/embed.sh
LIST_CLASSES = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/build-aux/classes.sh

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
check_LIBRARIES =
check_LTLIBRARIES =
lib_LTLIBRARIES =
pkglib_LTLIBRARIES =
pkginclude_HEADERS = include/riffle/backend.h
TESTS =
CLEANFILES =
EXTRA_DIST = LICENSE README.md setup build-aux/classes.sh build-aux/embed.sh \
	build-aux/install-packages.sh build-aux/packages.txt docs $(wildcard $(srcdir)/bench/*.py) bench/taylor-green.ini \
	bench/graded tools/steppers

# Everything of the solver but main(), for the program and the tests to share. The second holds what
# may print or catch signals, and so stays out of the shared library.
noinst_LTLIBRARIES = libsolver.la libcommands.la
libsolver_la_SOURCES =
nodist_libsolver_la_SOURCES =
libcommands_la_SOURCES =
LIBRARY_LIBS = libsolver.la $(GLIB_LIBS) $(HDF5_LIBS) $(LAPACKE_LIBS) $(METIS_LIBS) \
	$(XXHASH_LIBS) $(MPI_LIBS) -lm
SOLVER_LIBS = libcommands.la $(LIBRARY_LIBS)

# Tests link the solver unless they say otherwise.
LDADD = libsupport.a $(SOLVER_LIBS) $(CMOCKA_LIBS)
# Saving binaries would nearly double PoCL's compiling. For commands, tests/support/sandbox.h decides.
AM_TESTS_ENVIRONMENT = export RIFFLE_BACKEND_PATH='$(abs_builddir)/.libs' RIFFLE_CACHE=off \
	RIFFLE_SOURCE_DIR='$(abs_srcdir)' RIFFLE_BUILD_DIR='$(abs_builddir)';

include src/base/local.mk
include src/loader/local.mk
include src/opencl/local.mk
include examples/local.mk
include src/element/local.mk
include src/mesh/local.mk
include src/io/local.mk
include src/config/local.mk
include src/system/local.mk
include src/export/local.mk
include src/space/local.mk
include src/terms/local.mk
include src/pseudo/local.mk
include src/time/local.mk
include src/monitor/local.mk
include src/flow/local.mk
include src/run/local.mk
include src/library/local.mk
include src/batch/local.mk
include src/results/local.mk
include src/cli/local.mk
include tests/support/local.mk
include tests/system/local.mk
include tests/library/local.mk
include tests/faults/local.mk
include tests/fuzz/local.mk
include meshes/local.mk
include python/local.mk

include validation/local.mk
