libsolver_la_SOURCES += \
	src/io/solution.h src/io/solution_header.c \
	src/io/solution_checksum.c src/io/solution_checksum.h \
	src/io/solution_cursor.c src/io/solution_cursor.h \
	src/io/solution_read.c \
	src/io/solution_record.c src/io/solution_record.h \
	src/io/solution_rows.c src/io/solution_rows.h \
	src/io/solution_write.c

SOLUTION_TESTS = tests/io/test_durable tests/io/test_formats tests/io/test_solution \
	tests/run/test_cluster
check_PROGRAMS += $(SOLUTION_TESTS)
TESTS += $(SOLUTION_TESTS)
