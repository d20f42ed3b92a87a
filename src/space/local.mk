libsolver_la_SOURCES += \
	src/space/adjustables.c src/space/adjustables.h \
	src/space/arrange.c src/space/arrange.h \
	src/space/block.h src/space/block_fill.c src/space/block_sort.c \
	src/space/boundary.c src/space/boundary.h \
	src/space/build.c \
	src/space/code_check.c \
	src/space/combination.h \
	src/space/dial.c src/space/dial.h \
	src/space/draft.c src/space/draft.h \
	src/space/engine.c src/space/engine.h \
	src/space/field.c \
	src/space/gradient.c \
	src/space/halo.c src/space/halo.h \
	src/space/health.c src/space/health.h \
	src/space/initial.c src/space/initial.h \
	src/space/inside.h \
	src/space/integral.c src/space/integral.h \
	src/space/keep.c \
	src/space/kernel_flux.c src/space/kernel_update.c src/space/kernels.h \
	src/space/links.c src/space/links.h \
	src/space/lower.c src/space/lower.h \
	src/space/matching.c src/space/matching.h \
	src/space/memory.c \
	src/space/metrics.c src/space/metrics.h \
	src/space/multirate.c src/space/multirate.h \
	src/space/noise.c src/space/noise.h \
	src/space/orientation.c src/space/orientation.h \
	src/space/passes.c src/space/passes.h \
	src/space/probe.c src/space/probe.h \
	src/space/pyramids.c src/space/pyramids.h \
	src/space/read_conditions.c src/space/read_points.c src/space/read_scheme.c \
	src/space/recipe.c src/space/recipe.h \
	src/space/reference.c src/space/reference.h \
	src/space/relaxation.c src/space/relaxation.h \
	src/space/residual.c src/space/residual.h \
	src/space/samples.c src/space/samples.h \
	src/space/settings.h \
	src/space/snapshot.c src/space/snapshot.h \
	src/space/space.h \
	src/space/spectrum.c src/space/spectrum.h \
	src/space/stiffness.c src/space/stiffness.h src/space/stiffness_host.c \
	src/space/surface.c src/space/surface.h \
	src/space/sweep.c src/space/sweep.h \
	src/space/term.c src/space/term.h \
	src/space/totals.c src/space/totals.h \
	src/space/turns.c src/space/turns.h

include tests/solver/local.mk
