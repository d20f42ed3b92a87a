/* An element kernel's descriptor, checked and with its names resolved, for providers to build from.
 * It points into the descriptor, so it lasts only as long as the call. The generator never looks
 * inside a handle.
 *
 * A provider can count on these:
 * - Every matrix holds reals and has the shape that its field, space and flags call for.
 * - A temporary is written before it is read. Flagged fields appear only in bodies.
 * - A body's fields lie on its space, or on a one-point space, and then are only read.
 * - A loop's stages are neighbours, and write only temporaries.
 * - An operator's input and output are different fields, and every link lies within its buffer.
 */
#ifndef CODEGEN_PLAN_H
#define CODEGEN_PLAN_H

#include "codegen/support.h"

typedef struct {
    size_t elements, face_count;
    size_t points, max_face_points;
    const size_t *face_points, *face_first;
    const riffle_link *links; /* [element][face] */
    size_t permutation_count;
    const int32_t *permutations; /* [permutation_count + 1][max_face_points], the identity first */
    const int64_t *max_offset;   /* by face; RIFFLE_INACTIVE if no element has it active */
    uint64_t active_points, writable_points; /* over all elements */
} plan_faces;

typedef struct {
    size_t points;
    plan_faces *faces; /* NULL for a plain space */
    riffle_faces *handle;
} plan_space;

typedef struct {
    const char *name;
    size_t space, vars, groups;
    riffle_matrix *matrix; /* NULL for a temporary, and for an optional field that is absent */
    unsigned flags;
    bool temporary;
    bool loaded, written; /* read before any stage writes it; written by some stage */
    const void *memory;   /* if set, fields with the same one lie in one buffer */
} plan_field;

typedef struct {
    size_t field;
    riffle_access access;
} plan_use;

typedef struct {
    const char *name;
    double value;
    riffle_type type;
    const char *type_name; /* in device code */
} plan_scalar;

#define PLAN_NONE SIZE_MAX

typedef struct {
    size_t turns, condition;
} plan_loop;

typedef struct {
    riffle_stage_kind kind;
    size_t space;     /* of the outputs; for a scatter, of the input */
    size_t in, out;   /* fields, or PLAN_NONE; a body has only `uses` */
    size_t use_count; /* every field that the stage touches, once each */
    plan_use *uses;
    riffle_source body;
    riffle_matrix *matrix; /* the operator or the buffer */
    /* An operator has m by n blocks. Entry (row, column) of the whole is
     * values[column*rows + row]. */
    size_t m, n, rows, columns;
    const double *values;
    const void *memory;    /* of a gather or scatter, as in plan_field */
    const plan_loop *loop; /* or NULL */
} plan_stage;

typedef struct {
    const char *name; /* never NULL */
    size_t elements;
    size_t space_count, field_count, stage_count, scalar_count;
    plan_space *spaces;
    plan_field *fields;
    plan_stage *stages;
    plan_scalar *scalars;
    plan_loop *loops;
    riffle_code code;
    bool lanewise;
    bool whole_lanes; /* every matrix may be read and written in whole, aligned vectors */
    bool
        counts_elements; /* a body asks for its element, which the lanes of a vector do not share */
    uint64_t bytes;      /* for riffle_kernel_info */
} element_plan;

/* Whether bodies on other spaces may read the space's fields. */
static inline bool plan_is_one_point(const element_plan *plan, size_t space)
{
    return plan->spaces[space].points == 1 && !plan->spaces[space].faces;
}

/* Whether a loop starts or ends just before a stage. */
static inline bool plan_crosses_loop(const element_plan *plan, size_t stage)
{
    return (stage ? plan->stages[stage - 1].loop : NULL) != plan->stages[stage].loop;
}

static inline bool plan_has_loops(const element_plan *plan)
{
    for (size_t i = 0; i < plan->stage_count; i++)
        if (plan->stages[i].loop)
            return true;
    return false;
}

static inline bool plan_is_gated(const element_plan *plan)
{
    for (size_t f = 0; f < plan->field_count; f++)
        if (plan->fields[f].flags & RIFFLE_FIELD_GATE)
            return true;
    return false;
}

#endif
