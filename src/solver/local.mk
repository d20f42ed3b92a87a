libsolver_a_SOURCES += \
	src/solver/block.c src/solver/block.h \
	src/solver/block_fill.c \
	src/solver/boundary.c src/solver/boundary.h \
	src/solver/engine.c src/solver/engine.h \
	src/solver/halo.c src/solver/halo.h \
	src/solver/health.c \
	src/solver/initial.c \
	src/solver/links.c src/solver/links.h \
	src/solver/memory.c \
	src/solver/metrics.c src/solver/metrics.h \
	src/solver/orientation.c src/solver/orientation.h \
	src/solver/prelude.c src/solver/prelude.h \
	src/solver/recipe.c src/solver/recipe.h \
	src/solver/reference.c src/solver/reference.h \
	src/solver/scheme.c src/solver/scheme.h \
	src/solver/shocks.c src/solver/shocks.h \
	src/solver/snapshot.c \
	src/solver/solver.c src/solver/solver.h \
	src/solver/state.h \
	src/solver/stepper.c src/solver/stepper.h \
	src/solver/tableau.c src/solver/tableau.h \
	src/solver/turbulence.c src/solver/turbulence.h

# By pattern, so that a new Riemann solver or boundary type needs no line here.
SOLVER_KERNELS = $(srcdir)/kernels/solver/*.cl $(srcdir)/kernels/solver/*/*.cl

EXTRA_DIST += kernels/solver
nodist_libsolver_a_SOURCES += src/solver/kernels.c
CLEANFILES += src/solver/kernels.c
src/solver/kernels.c: $(SOLVER_KERNELS) build-aux/embed.sh Makefile
	$(EMBED) solver_kernels kernels/solver $(SOLVER_KERNELS) >$@.tmp && mv $@.tmp $@

include tests/solver/local.mk
