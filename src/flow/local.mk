libsolver_a_SOURCES += \
	src/flow/config.c src/flow/config.h
pkginclude_HEADERS += include/riffle/flow.h
