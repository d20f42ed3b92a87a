LIBRARY_TESTS = tests/library/test_case tests/library/test_constants tests/library/test_manners \
	tests/library/test_ranks tests/library/test_result
LIBRARY_PROGRAM = tests/library/program.c tests/library/program.h
check_PROGRAMS += $(LIBRARY_TESTS)
TESTS += $(LIBRARY_TESTS) tests/library/symbols.sh
EXTRA_DIST += tests/library/symbols.sh
tests_library_test_case_SOURCES = tests/library/test_case.c $(LIBRARY_PROGRAM) $(RUN_TEST_CASE)
tests_library_test_constants_SOURCES = tests/library/test_constants.c $(LIBRARY_PROGRAM) \
	$(RUN_TEST_CASE)
tests_library_test_manners_SOURCES = tests/library/test_manners.c $(LIBRARY_PROGRAM) \
	$(RUN_TEST_CASE)
tests_library_test_ranks_SOURCES = tests/library/test_ranks.c $(LIBRARY_PROGRAM) $(RUN_TEST_CASE)
tests_library_test_result_SOURCES = tests/library/test_result.c $(LIBRARY_PROGRAM) $(RUN_TEST_CASE)
