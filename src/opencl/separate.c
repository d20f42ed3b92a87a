/* Element kernels as a sequence of plain kernels, with temporaries in device memory. This path
 * takes any plan, and is the oracle for the fused one. */
#include "opencl/launch.h"
#include "opencl/linear.h"
#include "opencl/meta.h"
#include "opencl/pointwise.h"
#include "opencl/provider.h"

#include <stdio.h>

typedef struct {
    riffle_context *context;
    const element_plan *plan;
    riffle_kernel *sequence;  /* that the stage in hand joins */
    riffle_matrix **matrices; /* of the fields; a temporary has one only while it is needed */
    char label[128];          /* of the stage in hand */
} builder;

static riffle_status child_add(builder *b, riffle_kernel *child)
{
    TRY(kernel_rename(child, "%s", b->label));
    return meta_add(b->sequence, child);
}

/* Adds a kernel of stages.cl, which runs over `space` or, for a reduction, over its elements. */
static riffle_status plain_add(builder *b, const char *entry, size_t space, bool reduces,
                               riffle_matrix *in, riffle_matrix *out)
{
    static const riffle_faces none = {0};
    const plan_space *s = &b->plan->spaces[space];
    const riffle_faces *faces = s->faces ? s->handle : &none;
    size_t elements = b->plan->elements, vars = size_max(in->vars, out->vars);
    uint64_t points = s->faces ? faces->active_points : s->points * elements;
    launch_desc desc = {.provider = "separate",
                        .bytes =
                            (points + (reduces ? elements : points)) * vars * type_size(in->type),
                        .entry = entry};

    AUTO_DROP riffle_kernel *kernel = NULL;
    TRY(launch_create_from(b->context, "stages.cl", desc, &kernel));
    launch_add_long(kernel, (int64_t)elements);
    launch_add_scalar(kernel, NULL, RIFFLE_UINT32, (double)s->points);
    launch_add_scalar(kernel, NULL, RIFFLE_UINT32, (double)faces->face_count);
    launch_add_scalar(kernel, NULL, RIFFLE_UINT32, (double)faces->max_face_points);
    launch_add_buffer(kernel, faces->link_buffer);
    launch_add_buffer(kernel, faces->point_buffer);
    launch_add_buffer(kernel, faces->permutation_buffer);
    launch_add_matrix(kernel, in);
    launch_add_matrix(kernel, out);
    TRY(launch_set_planes(
        kernel, reduces ? elements : size_round_up(elements, b->context->lanes) * s->points, vars));
    return child_add(b, kernel);
}

static void field_pass(const builder *b, plan_use use, riffle_arg *arg, argument_extra *extra)
{
    const plan_field *field = &b->plan->fields[use.field];
    *arg = (riffle_arg){
        .name = field->name,
        .access = use.access,
        .scope = field->flags & RIFFLE_FIELD_PER_POINT ? RIFFLE_PER_POINT : RIFFLE_EACH,
        .matrix = b->matrices[use.field],
        .groups = field->groups,
    };
    *extra =
        (argument_extra){.vars = field->vars, .optional = field->flags & RIFFLE_FIELD_OPTIONAL};
    if (field->flags & RIFFLE_FIELD_PER_FACE)
        extra->row = "rf_face";
    else if (plan_is_one_point(b->plan, field->space))
        extra->row = "0";
}

static riffle_status body_add(builder *b, const plan_stage *stage)
{
    const element_plan *plan = b->plan;
    size_t count = stage->use_count + plan->scalar_count;
    AUTO_FREE riffle_arg *args = NULL;
    AUTO_FREE argument_extra *extras = NULL;
    TRY(memory_allocate(b->context, count, sizeof *args, &args));
    TRY(memory_allocate(b->context, count, sizeof *extras, &extras));
    for (size_t i = 0; i < stage->use_count; i++)
        field_pass(b, stage->uses[i], &args[i], &extras[i]);
    for (size_t i = 0; i < plan->scalar_count; i++)
        args[stage->use_count + i] = (riffle_arg){.name = plan->scalars[i].name,
                                                  .scope = RIFFLE_SCALAR,
                                                  .value = plan->scalars[i].value,
                                                  .type = plan->scalars[i].type};

    const plan_space *space = &plan->spaces[stage->space];
    riffle_pointwise_desc desc = {.name = plan->name,
                                  .points = space->points,
                                  .elements = plan->elements,
                                  .arg_count = count,
                                  .args = args,
                                  .body = stage->body,
                                  .code = plan->code};
    AUTO_DROP riffle_kernel *kernel = NULL;
    TRY(pointwise_build(b->context, &desc, extras, space->handle, &kernel));
    return child_add(b, kernel);
}

static bool block_is_zero(const plan_stage *stage, riffle_range rows, riffle_range columns)
{
    for (size_t j = columns.first; j < columns.first + columns.count; j++)
        for (size_t i = rows.first; i < rows.first + rows.count; i++)
            if (stage->values[j * stage->matrix->points + i] != 0)
                return false;
    return true;
}

static riffle_range range_at(size_t index, size_t length)
{
    return (riffle_range){index * length, length};
}

/* Adds the products that make run `i` of the output's variables. */
static riffle_status block_row_add(builder *b, const plan_stage *stage, size_t i, riffle_matrix *in,
                                   riffle_matrix *out)
{
    size_t vars = in->vars / stage->n;
    bool started = stage->kind == RIFFLE_STAGE_APPLY_ADD;
    for (size_t j = 0; j < stage->n; j++) {
        riffle_range rows = range_at(i, out->points), columns = range_at(j, in->points);
        if (block_is_zero(stage, rows, columns) && (started || j + 1 < stage->n))
            continue;

        AUTO_DROP riffle_matrix *block = NULL, *from = NULL, *to = NULL;
        AUTO_DROP riffle_kernel *kernel = NULL;
        TRY(matrix_slice(stage->matrix, rows, RIFFLE_ALL, columns, &block));
        TRY(matrix_slice(in, RIFFLE_ALL, range_at(j, vars), RIFFLE_ALL, &from));
        TRY(matrix_slice(out, RIFFLE_ALL, range_at(i, vars), RIFFLE_ALL, &to));
        riffle_product_desc desc = {sizeof desc, block, from, to, 1, started};
        TRY(product_create(b->context, &desc, &kernel));
        TRY(child_add(b, kernel));
        started = true;
    }
    return RIFFLE_OK;
}

static bool space_has_gaps(const element_plan *plan, size_t space)
{
    return plan->spaces[space].faces && !faces_all_active(plan->spaces[space].handle);
}

static riffle_status twin_borrow(builder *b, const riffle_matrix *like, riffle_matrix **twin)
{
    return matrix_borrow(b->context, b->label, like->points, like->vars, like->elements, twin);
}

/* The input as an operator must see it: zero on inactive faces, and apart from the output. */
static riffle_status input_prepare(builder *b, const plan_stage *stage, riffle_matrix **prepared)
{
    const plan_field *field = &b->plan->fields[stage->in];
    riffle_matrix *in = b->matrices[stage->in];
    bool gaps = space_has_gaps(b->plan, field->space);
    bool shared = matrix_overlaps(in, b->matrices[stage->out]);
    if (shared || (gaps && !field->temporary))
        TRY(twin_borrow(b, in, prepared));
    else
        *prepared = object_keep(in);

    if (gaps)
        return plain_add(b, "rf_mask", field->space, false, in, *prepared);
    if (!shared)
        return RIFFLE_OK;
    AUTO_DROP riffle_kernel *copy = NULL;
    TRY(copy_create(b->context, *prepared, in, &copy));
    return child_add(b, copy);
}

static riffle_status operator_add(builder *b, const plan_stage *stage)
{
    riffle_matrix *out = b->matrices[stage->out];
    AUTO_DROP riffle_matrix *in = NULL, *detour = NULL;
    TRY(input_prepare(b, stage, &in));

    /* Products write every point, but the caller's inactive faces must stay as they are. */
    if (space_has_gaps(b->plan, stage->space) && !b->plan->fields[stage->out].temporary) {
        TRY(twin_borrow(b, out, &detour));
        if (stage->kind == RIFFLE_STAGE_APPLY_ADD)
            TRY(plain_add(b, "rf_mask", stage->space, false, out, detour));
    }
    for (size_t i = 0; i < stage->m; i++)
        TRY(block_row_add(b, stage, i, in, detour ? detour : out));
    return detour ? plain_add(b, "rf_merge", stage->space, false, detour, out) : RIFFLE_OK;
}

static riffle_status stage_add(builder *b, const plan_stage *stage)
{
    riffle_matrix **m = b->matrices;
    switch (stage->kind) {
    case RIFFLE_STAGE_BODY:
        return body_add(b, stage);
    case RIFFLE_STAGE_APPLY:
    case RIFFLE_STAGE_APPLY_ADD:
        return operator_add(b, stage);
    case RIFFLE_STAGE_GATHER:
        return plain_add(b, "rf_gather", stage->space, false, stage->matrix, m[stage->out]);
    case RIFFLE_STAGE_SCATTER:
        return plain_add(b, "rf_scatter", stage->space, false, m[stage->in], stage->matrix);
    default:
        return plain_add(b,
                         stage->kind == RIFFLE_STAGE_SUM   ? "rf_sum"
                         : stage->kind == RIFFLE_STAGE_MIN ? "rf_min"
                                                           : "rf_max",
                         b->plan->fields[stage->in].space, true, m[stage->in], m[stage->out]);
    }
}

static bool field_is_used_from(const element_plan *plan, size_t field, size_t first_stage)
{
    for (size_t s = first_stage; s < plan->stage_count; s++)
        for (size_t u = 0; u < plan->stages[s].use_count; u++)
            if (plan->stages[s].uses[u].field == field)
                return true;
    return false;
}

/* Gives the stage's fields their matrices. A temporary borrows under its own slot's address. */
static riffle_status fields_open(builder *b, const plan_stage *stage)
{
    for (size_t u = 0; u < stage->use_count; u++) {
        const plan_field *field = &b->plan->fields[stage->uses[u].field];
        riffle_matrix **slot = &b->matrices[stage->uses[u].field];
        if (!*slot && field->temporary)
            TRY(matrix_borrow(b->context, slot, b->plan->spaces[field->space].points, field->vars,
                              b->plan->elements, slot));
        else if (!*slot)
            *slot = object_keep(field->matrix);
    }
    return RIFFLE_OK;
}

/* Frees for other uses the memory that no stage from `next_stage` on needs. */
static void fields_close(builder *b, size_t next_stage)
{
    buffer_end_borrowing(b->context, b->label);
    for (size_t f = 0; f < b->plan->field_count; f++)
        if (!field_is_used_from(b->plan, f, next_stage)) {
            buffer_end_borrowing(b->context, &b->matrices[f]);
            object_drop(b->matrices[f]);
            b->matrices[f] = NULL;
        }
}

/* Adds the stages from *next on that are in one loop, or in none. */
static riffle_status run_add(builder *b, size_t *next)
{
    static const char *const kinds[] = {"body",    "apply", "apply", "gather",
                                        "scatter", "sum",   "min",   "max"};
    size_t first = *next;
    do {
        const plan_stage *stage = &b->plan->stages[*next];
        snprintf(b->label, sizeof b->label, "%.80s: %s %zu", b->plan->name, kinds[stage->kind],
                 *next);
        TRY(fields_open(b, stage));
        TRY(stage_add(b, stage));
        ++*next;
        fields_close(b, stage->loop ? first : *next);
    } while (*next < b->plan->stage_count && !plan_crosses_loop(b->plan, *next));
    fields_close(b, *next);
    return RIFFLE_OK;
}

/* Nothing here can wait for a condition, so loops take all their turns. */
static riffle_status stages_add(builder *b, riffle_kernel *whole)
{
    for (size_t next = 0; next < b->plan->stage_count;) {
        const plan_loop *loop = b->plan->stages[next].loop;
        AUTO_DROP riffle_kernel *turn = NULL;
        if (loop)
            TRY(ordered_create(b->context, 0, NULL, &turn));
        b->sequence = loop ? turn : whole;
        TRY(run_add(b, &next));
        for (size_t i = 0; loop && i < loop->turns; i++)
            TRY(meta_add(whole, turn));
    }
    return RIFFLE_OK;
}

riffle_status separate_element_create(riffle_context *context, const element_plan *plan,
                                      riffle_kernel **out)
{
    AUTO_DROP riffle_kernel *sequence = NULL;
    AUTO_FREE riffle_matrix **matrices = NULL;
    TRY(ordered_create(context, 0, NULL, &sequence));
    TRY(kernel_rename(sequence, "%s", plan->name));
    for (size_t i = 0; i < plan->scalar_count; i++)
        TRY(meta_declare_scalar(sequence, plan->scalars[i].name));
    TRY(memory_allocate(context, plan->field_count, sizeof *matrices, &matrices));

    builder b = {.context = context, .plan = plan, .matrices = matrices};
    riffle_status status = stages_add(&b, sequence);
    fields_close(&b, plan->stage_count);
    TRY(status);

    sequence->provider = "separate";
    sequence->bytes = plan->bytes;
    *out = object_keep(sequence);
    return RIFFLE_OK;
}
