opencl_la_SOURCES += \
	src/codegen/approach.c src/codegen/approach.h \
	src/codegen/bands.c src/codegen/bands.h \
	src/codegen/body.c src/codegen/body.h \
	src/codegen/bounds.c src/codegen/bounds.h \
	src/codegen/deal.c src/codegen/deal.h \
	src/codegen/design.c src/codegen/design.h \
	src/codegen/emit.h \
	src/codegen/emit_kernel.c \
	src/codegen/emit_memory.c \
	src/codegen/emit_phase.c \
	src/codegen/emit_stage.c \
	src/codegen/emitter.c src/codegen/emitter.h \
	src/codegen/face_table.c src/codegen/face_table.h \
	src/codegen/group.c src/codegen/group.h \
	src/codegen/homes.c \
	src/codegen/lines.c src/codegen/lines.h \
	src/codegen/plan.h \
	src/codegen/reductions.c src/codegen/reductions.h \
	src/codegen/schedule.c src/codegen/schedule.h \
	src/codegen/short_loops.c src/codegen/short_loops.h \
	src/codegen/source.c src/codegen/source.h \
	src/codegen/support.c src/codegen/support.h \
	src/codegen/symmetry.c src/codegen/symmetry.h \
	src/codegen/tables.c src/codegen/tables.h \
	src/codegen/target.h \
	src/codegen/terms.c src/codegen/terms.h \
	src/codegen/text.c src/codegen/text.h \
	src/codegen/tokens.c src/codegen/tokens.h \
	src/codegen/way_lines.c \
	src/codegen/way_matrix.c \
	src/codegen/way_rows.c \
	src/codegen/way_symmetry.c \
	src/codegen/way_tiles.c \
	src/codegen/ways.c src/codegen/ways.h

BACKEND_KERNELS += kernels/backend/fused.cl kernels/backend/fused_lines.cl \
	kernels/backend/fused_matrix.cl kernels/backend/fused_symmetry.cl
