/* The source of a fused kernel, in the words of kernels/backend/fused.cl. */
#ifndef CODEGEN_EMIT_H
#define CODEGEN_EMIT_H

#include "codegen/emitter.h"

/* The entry is named as below. Its parameters are: one buffer of tables; the spill area, if any;
 * the memory of each field that is no temporary, and of each gather's and scatter's buffer, but
 * only from the first to lie in it; rf_shapes, with all of those in that order; and the scalars.
 * The tables are the weights, and then those that rf_shapes locates: the indices, the groups'
 * members, and each face space's links and permutations. */
#define FUSED_ENTRY "rf_element"
riffle_status emit_kernel(const emitter *e);

/* All that a work-group does for one group of elements. */
riffle_status emit_phases(const emitter *e);
/* One stage's work at one point, on fields in registers. */
void emit_stage(const emitter *e, size_t stage);

static inline bool stage_uses_buffer(const plan_stage *stage)
{
    return stage->kind == RIFFLE_STAGE_GATHER || stage->kind == RIFFLE_STAGE_SCATTER;
}

size_t plan_matrix_count(const element_plan *plan);
/* The first field, or stage, to lie in the same memory as this one. Each buffer that a launch is
 * given adds to its time, even if it is given twice. */
size_t field_first_in_memory(const element_plan *plan, size_t field);
size_t stage_first_in_memory(const element_plan *plan, size_t stage);

#endif
