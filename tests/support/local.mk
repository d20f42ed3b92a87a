# What the solver's tests share.
check_LIBRARIES += libsupport.a
libsupport_a_SOURCES = $(BOXMESH) \
	tests/support/audit.c tests/support/audit.h \
	tests/support/cases.c tests/support/cases.h \
	tests/support/check.c tests/support/check.h \
	tests/support/sandbox.c tests/support/sandbox.h

check_PROGRAMS += tests/support/test_check
TESTS += tests/support/test_check

EXTRA_DIST += tests/docs/aerofoil.sh tests/source/includes.sh

TESTS += tests/source/includes.sh
