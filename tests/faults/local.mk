# These link the plugin's objects, and each call that faults.c has a wrapper for is sent there.
check_LIBRARIES += libfaults.a
libfaults_a_SOURCES = tests/faults/faults.c tests/faults/faults.h tests/faults/trial.c \
	tests/faults/trial.h
libfaults_a_CPPFLAGS = $(AM_CPPFLAGS) -DCL_TARGET_OPENCL_VERSION=120 $(OPENCL_CFLAGS) \
	$(CLBLAST_CFLAGS)
FAULTY_PLUGIN = tests/faults/plugin.o libfaults.a
FAULT_FLAGS = `$(NM) libfaults.a | $(SED) -n 's/.* T __wrap_/-Wl,--wrap=/p'`

check_PROGRAMS += tests/faults/test_backend tests/faults/test_additions tests/faults/test_run
TESTS += tests/faults/test_backend tests/faults/test_additions tests/faults/test_run
tests_faults_test_backend_DEPENDENCIES = $(FAULTY_PLUGIN)
tests_faults_test_backend_LDADD = $(FAULTY_PLUGIN) $(opencl_la_LIBADD) $(CMOCKA_LIBS)
tests_faults_test_backend_LDFLAGS = $(FAULT_FLAGS)
tests_faults_test_additions_CPPFLAGS = $(libfaults_a_CPPFLAGS)
tests_faults_test_additions_DEPENDENCIES = $(FAULTY_PLUGIN)
tests_faults_test_additions_LDADD = $(tests_faults_test_backend_LDADD)
tests_faults_test_additions_LDFLAGS = $(FAULT_FLAGS)
tests_faults_test_run_DEPENDENCIES = $(FAULTY_PLUGIN) libsupport.a libcommands.la libsolver.la
tests_faults_test_run_LDADD = $(FAULTY_PLUGIN) $(opencl_la_LIBADD) $(LDADD)
tests_faults_test_run_LDFLAGS = $(FAULT_FLAGS)

# The plugin's inner names stay its own, as they do in the shared object.
tests/faults/plugin.o: $(opencl_la_OBJECTS) libfaults.a
	$(AM_V_GEN)$(LIBTOOL) --silent --tag=CC --mode=link $(CC) -o $@ $(opencl_la_OBJECTS) && \
		objcopy --localize-hidden $@

# The solver's allocations are failed from outside the program.
check_PROGRAMS += tests/faults/test_memory
TESTS += tests/faults/test_memory
check_LTLIBRARIES += tests/faults/starve.la
tests_faults_starve_la_LDFLAGS = -module -avoid-version -rpath $(pkglibdir)
tests_faults_starve_la_LIBADD = $(GLIB_LIBS)
