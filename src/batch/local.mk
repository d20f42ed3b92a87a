libcommands_la_SOURCES += \
	src/batch/bench.c src/batch/bench.h \
	src/batch/casualty.c src/batch/casualty.h \
	src/batch/cause.c src/batch/cause.h \
	src/batch/check.c \
	src/batch/divergence.c src/batch/divergence.h \
	src/batch/formula_audit.c src/batch/formula_audit.h \
	src/batch/gas.c src/batch/gas.h \
	src/batch/profile.c src/batch/profile.h \
	src/batch/progress.c src/batch/progress.h \
	src/batch/quality_file.c src/batch/quality_file.h \
	src/batch/run.c src/batch/run.h \
	src/batch/save.c src/batch/save.h \
	src/batch/signals.c src/batch/signals.h
