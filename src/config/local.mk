libsolver_a_SOURCES += \
	src/config/choices.c src/config/choices.h \
	src/config/collisions.c \
	src/config/document.c src/config/document.h \
	src/config/formula.c src/config/formula.h \
	src/config/formula_nodes.h src/config/formula_parse.c \
	src/config/number.c src/config/number.h \
	src/config/pattern.c src/config/pattern.h \
	src/config/read_conditions.c src/config/read_constants.c src/config/read_monitors.c \
	src/config/read_points.c src/config/read_scheme.c src/config/reader.h \
	src/config/settings.c src/config/settings.h \
	src/config/suggest.c src/config/suggest.h \
	src/config/values.c src/config/values.h

check_PROGRAMS += tests/config/test_formula tests/config/test_settings
TESTS += tests/config/test_formula tests/config/test_settings
