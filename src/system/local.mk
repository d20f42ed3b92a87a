libsolver_la_SOURCES += \
	src/system/bind.c \
	src/system/code.c src/system/code.h \
	src/system/description.c src/system/description.h \
	src/system/folder.c src/system/folder.h \
	src/system/names.c src/system/names.h \
	src/system/quantities.c src/system/quantities.h \
	src/system/relations.c src/system/relations.h \
	src/system/requirement.c src/system/requirement.h \
	src/system/sources.c src/system/sources.h \
	src/system/system.c src/system/system.h

# By pattern, so that a new system, Riemann solver or boundary type needs no line here.
SYSTEM_FILES = $(sort $(wildcard $(addprefix $(srcdir)/systems/*/,system.ini *.cl */*.cl)))
SOLVER_KERNELS = $(sort $(wildcard $(addprefix $(srcdir)/kernels/solver/*/,*.cl */*.cl)))

EXTRA_DIST += systems kernels/solver
nodist_libsolver_la_SOURCES += src/system/files.c src/system/kernels.c
CLEANFILES += src/system/files.c src/system/kernels.c
src/system/files.c: $(SYSTEM_FILES) build-aux/embed.sh Makefile
	$(EMBED) system_files systems $(SYSTEM_FILES) >$@.tmp && mv $@.tmp $@
src/system/kernels.c: $(SOLVER_KERNELS) build-aux/embed.sh Makefile
	$(EMBED) solver_kernels kernels/solver $(SOLVER_KERNELS) >$@.tmp && mv $@.tmp $@

# The program holds its own copy. This one is for people to read and to start from.
systemsdir = $(pkgdatadir)
nobase_systems_DATA = $(SYSTEM_FILES:$(srcdir)/%=%)
