SOLVER_TESTS = tests/solver/test_accuracy tests/solver/test_antialiasing tests/solver/test_blocks \
	tests/solver/test_boundaries tests/solver/test_edges tests/solver/test_filter \
	tests/solver/test_invariants tests/solver/test_layouts \
	tests/solver/test_partitions tests/solver/test_riemann tests/solver/test_sector \
	tests/solver/test_shocks \
	tests/solver/test_steppers tests/solver/test_subgrid tests/solver/test_sutherland
check_PROGRAMS += $(SOLVER_TESTS)
TESTS += $(SOLVER_TESTS)

GRADED_TESTS = tests/solver/test_local tests/solver/test_pace
GRADED_CASE = tests/solver/graded.c tests/solver/graded.h
check_PROGRAMS += $(GRADED_TESTS)
TESTS += $(GRADED_TESTS)
tests_solver_test_local_SOURCES = tests/solver/test_local.c $(GRADED_CASE)
tests_solver_test_pace_SOURCES = tests/solver/test_pace.c $(GRADED_CASE)

PSEUDO_TESTS = tests/solver/test_dual tests/solver/test_secants tests/solver/test_steady
MANUFACTURED_CASE = tests/solver/manufactured.c tests/solver/manufactured.h
check_PROGRAMS += $(PSEUDO_TESTS)
TESTS += $(PSEUDO_TESTS)
tests_solver_test_dual_SOURCES = tests/solver/test_dual.c $(MANUFACTURED_CASE)
tests_solver_test_steady_SOURCES = tests/solver/test_steady.c $(MANUFACTURED_CASE)

check_PROGRAMS += tests/solver/test_wall_model
TESTS += tests/solver/test_wall_model
tests_solver_test_wall_model_SOURCES = tests/solver/test_wall_model.c $(RESULT_TEST_CASE)
