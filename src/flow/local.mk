libsolver_la_SOURCES += \
	src/flow/config.c src/flow/config.h
