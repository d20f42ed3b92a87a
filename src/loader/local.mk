pkginclude_HEADERS += include/riffle/loader.h
# As source, since a compiled module suits only one compiler.
pkginclude_HEADERS += include/riffle/riffle.f90
EXTRA_DIST += tools/fortran_module.py
pkgconfig_DATA = riffle.pc

BASE_CPPFLAGS += -DRIFFLE_BACKEND_DIR='"$(pkglibdir)"'

lib_LTLIBRARIES += libriffle.la
libriffle_la_SOURCES = src/loader/loader.c
libriffle_la_CPPFLAGS = $(BASE_CPPFLAGS)
libriffle_la_LDFLAGS = -version-info 1:1:0

# The solver has its own copy, so that the program runs from the build tree without a wrapper.
libsolver_la_LIBADD = $(libriffle_la_OBJECTS)

check_PROGRAMS += tests/loader/test_loader
TESTS += tests/loader/test_loader
tests_loader_test_loader_SOURCES = tests/loader/test_loader.c
tests_loader_test_loader_LDADD = $(HARNESS_LIBS)

# Without -rpath, libtool would make archives of these.
IMPOSTOR_LDFLAGS = -module -avoid-version -rpath $(pkglibdir)
check_LTLIBRARIES += tests/loader/future.la tests/loader/nameless.la
tests_loader_future_la_SOURCES = tests/loader/impostor.c
tests_loader_future_la_LDFLAGS = $(IMPOSTOR_LDFLAGS)
tests_loader_nameless_la_SOURCES = tests/loader/impostor.c
tests_loader_nameless_la_CPPFLAGS = $(BASE_CPPFLAGS) -DLACKS_SYMBOL
tests_loader_nameless_la_LDFLAGS = $(IMPOSTOR_LDFLAGS)
