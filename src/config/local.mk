libsolver_la_SOURCES += \
	src/config/adjustable.c src/config/adjustable.h \
	src/config/backend.c src/config/backend.h \
	src/config/document.c src/config/document.h \
	src/config/formula.h src/config/formula_emit.c src/config/formula_evaluate.c \
	src/config/formula_derivative.c src/config/formula_nodes.h src/config/formula_parse.c \
	src/config/leftovers.c src/config/leftovers.h \
	src/config/name_rules.c src/config/name_rules.h \
	src/config/number.c src/config/number.h \
	src/config/pattern.c src/config/pattern.h \
	src/config/reader.c src/config/reader.h \
	src/config/solid.c src/config/solid.h \
	src/config/suggest.c src/config/suggest.h \
	src/config/values.c src/config/values.h

config_tests = tests/config/test_formula tests/config/test_leftovers tests/config/test_running \
	tests/config/test_settings
check_PROGRAMS += $(config_tests)
TESTS += $(config_tests)

config_sample = tests/config/sample.c tests/config/sample.h
tests_config_test_leftovers_SOURCES = tests/config/test_leftovers.c $(config_sample)
tests_config_test_running_SOURCES = tests/config/test_running.c tests/run/channel.c tests/run/channel.h
tests_config_test_settings_SOURCES = tests/config/test_settings.c $(config_sample)
