libsolver_la_SOURCES += \
	src/pseudo/anderson.c src/pseudo/anderson.h \
	src/pseudo/gauge.c src/pseudo/gauge.h \
	src/pseudo/invariants.c src/pseudo/invariants.h \
	src/pseudo/iteration.c src/pseudo/iteration.h \
	src/pseudo/multigrid.c src/pseudo/multigrid.h \
	src/pseudo/rung.c src/pseudo/rung.h \
	src/pseudo/secants.c src/pseudo/secants.h \
	src/pseudo/stability.c src/pseudo/stability.h
