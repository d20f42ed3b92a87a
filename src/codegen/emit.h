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

/* What a group reads of device memory at its start; what it reads before a phase; and, at a point,
 * how a field gets its values from there, if it does. */
void emit_first_loads(const emitter *e);
void emit_phase_loads(const emitter *e, const phase *p);
void emit_load(const emitter *e, const phase *p, size_t field);
/* The field of a gather that opens a phase before any scatter, and so can be read early, or
 * PLAN_NONE. */
size_t opening_gather(const emitter *e, const phase *p);

/* A group's records are its members and its links. This writes the macro of an action on each. */
void emit_for_records(const emitter *e, const char *action);
/* Opens the block of a point. */
void emit_place(const emitter *e, const phase *p);
void emit_declaration(const emitter *e, size_t field);
/* Variable rf_v of a field at this point, in its matrix. */
void emit_in_matrix(const emitter *e, const phase *p, size_t field, const char *access);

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
