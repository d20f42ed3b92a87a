/* Checking one stage of an element kernel against the fields and the stages before it. */
#include "opencl/plan.h"

#include <inttypes.h>
#include <string.h>

static riffle_status use_add(riffle_context *context, const element_plan *plan, plan_stage *stage,
                             const char *name, size_t length, riffle_access access, size_t *field)
{
    for (*field = 0; *field < plan->field_count; ++*field)
        if (!strncmp(plan->fields[*field].name, name, length) && !plan->fields[*field].name[length])
            break;
    if (*field == plan->field_count)
        return context_refuse(context, "there is no field '%.*s'", (int)length, name);

    for (plan_use *use = stage->uses; use < stage->uses + stage->use_count; use++)
        if (use->field == *field) {
            use->access = use->access == access ? access : RIFFLE_INOUT;
            return RIFFLE_OK;
        }
    stage->uses[stage->use_count++] = (plan_use){*field, access};
    return RIFFLE_OK;
}

/* Takes a list of names, and gives their count and the last of the fields. */
static riffle_status uses_add(riffle_context *context, const element_plan *plan, plan_stage *stage,
                              const char *list, riffle_access access, size_t *count, size_t *last)
{
    static const char separators[] = ", \t\r\n";
    *count = 0;
    *last = PLAN_NONE;
    while (list && *(list += strspn(list, separators))) {
        size_t length = strcspn(list, separators);
        TRY(use_add(context, plan, stage, list, length, access, last));
        list += length;
        ++*count;
    }
    return RIFFLE_OK;
}

static riffle_status body_check(riffle_context *context, const element_plan *plan,
                                plan_stage *stage)
{
    if (!stage->body.text || stage->out == PLAN_NONE)
        return context_refuse(context, "a body needs a text and at least one output");

    const plan_field *out = &plan->fields[stage->out];
    for (const plan_use *use = stage->uses; use < stage->uses + stage->use_count; use++) {
        const plan_field *field = &plan->fields[use->field];
        if (field->space != out->space &&
            (use->access != RIFFLE_IN || !plan_is_one_point(plan, field->space)))
            return context_refuse(context,
                                  "field '%s' is on space %zu, but the output '%s' is on %zu",
                                  field->name, field->space, out->name, out->space);
    }
    stage->in = stage->out = PLAN_NONE;
    stage->matrix = NULL;
    return RIFFLE_OK;
}

static riffle_status operator_check(riffle_context *context, const element_plan *plan,
                                    plan_stage *stage)
{
    const plan_field *in = &plan->fields[stage->in], *out = &plan->fields[stage->out];
    size_t rows = plan->spaces[out->space].points, columns = plan->spaces[in->space].points;
    riffle_matrix *op = stage->matrix;
    TRY(matrix_check_reals(context, "the operator", op, false));
    if (!op->constant || op->vars != 1)
        return context_refuse(context, "the operator must be constant and have one variable");
    if (!op->elements || op->points % rows || op->elements % columns)
        return context_refuse(context,
                              "the operator is %zu by %zu, but from '%s' to '%s' it needs blocks "
                              "of %zu by %zu",
                              op->points, op->elements, in->name, out->name, rows, columns);

    stage->rows = op->points;
    stage->columns = op->elements;
    stage->m = op->points / rows;
    stage->n = op->elements / columns;
    if (in->vars % stage->n || in->vars / stage->n * stage->m != out->vars)
        return context_refuse(context,
                              "an operator of %zu by %zu blocks cannot map the %zu variables of "
                              "'%s' to the %zu of '%s'",
                              stage->m, stage->n, in->vars, in->name, out->vars, out->name);
    return matrix_values(op, &stage->values);
}

static riffle_status links_check(riffle_context *context, const element_plan *plan,
                                 const plan_stage *stage)
{
    bool scatter = stage->kind == RIFFLE_STAGE_SCATTER;
    const plan_field *field = &plan->fields[scatter ? stage->in : stage->out];
    const plan_faces *faces = plan->spaces[field->space].faces;
    const riffle_matrix *values = stage->matrix;
    if (!faces)
        return context_refuse(context, "the space of field '%s' has no faces", field->name);
    TRY(matrix_check_reals(context, "the buffer", values, scatter));
    if (values->block_points != 1 || values->vars != 1)
        return context_refuse(context, "the buffer must have one point and one variable, and "
                                       "cannot be a slice of more points");

    if (scatter && field->vars > plan->spaces[field->space].handle->most_scattered_vars)
        return context_refuse(context, "with the %zu variables of '%s', written links overlap",
                              field->vars, field->name);

    for (size_t f = 0; f < faces->face_count; f++) {
        uint64_t end = (uint64_t)faces->max_offset[f] + field->vars * faces->face_points[f];
        if (faces->max_offset[f] != RIFFLE_INACTIVE && end > values->elements)
            return context_refuse(context,
                                  "with field '%s', a link of face %zu needs a buffer of %" PRIu64
                                  " items, but it has %zu",
                                  field->name, f, end, values->elements);
    }
    return RIFFLE_OK;
}

static riffle_status reduction_check(riffle_context *context, const element_plan *plan,
                                     plan_stage *stage)
{
    const plan_field *in = &plan->fields[stage->in], *out = &plan->fields[stage->out];
    if (!plan_is_one_point(plan, out->space) || in->vars != out->vars)
        return context_refuse(context, "field '%s' needs a one-point space and %zu variables",
                              out->name, in->vars);
    stage->matrix = NULL;
    return RIFFLE_OK;
}

/* Stages other than bodies take single, plain fields. */
static riffle_status operands_check(riffle_context *context, const element_plan *plan,
                                    const plan_stage *stage, size_t ins, size_t outs)
{
    size_t wanted_ins = stage->kind != RIFFLE_STAGE_GATHER;
    size_t wanted_outs = stage->kind != RIFFLE_STAGE_SCATTER;
    if (ins != wanted_ins || outs != wanted_outs)
        return context_refuse(context, "its kind takes %zu input and %zu output, not %zu and %zu",
                              wanted_ins, wanted_outs, ins, outs);
    if (stage->in == stage->out)
        return context_refuse(context, "only a body can have '%s' as input and output",
                              plan->fields[stage->in].name);
    for (size_t i = 0; i < stage->use_count; i++)
        if (plan->fields[stage->uses[i].field].flags)
            return context_refuse(context, "field '%s' has flags, so only bodies can use it",
                                  plan->fields[stage->uses[i].field].name);
    return RIFFLE_OK;
}

static riffle_status use_record(riffle_context *context, plan_field *field, riffle_access access)
{
    if (access != RIFFLE_OUT && !field->written) {
        if (field->temporary)
            return context_refuse(context, "the temporary '%s' is read before it is written",
                                  field->name);
        field->loaded = true;
    }
    if (access == RIFFLE_IN)
        return RIFFLE_OK;

    if (field->flags & (RIFFLE_FIELD_PER_FACE | RIFFLE_FIELD_PER_POINT) ||
        (field->matrix && field->matrix->constant))
        return context_refuse(context,
                              "field '%s' is constant, per face or per point, so it is read only",
                              field->name);
    field->written = true;
    return RIFFLE_OK;
}

static riffle_status stage_check(riffle_context *context, const element_plan *plan,
                                 plan_stage *stage)
{
    switch (stage->kind) {
    case RIFFLE_STAGE_BODY:
        return body_check(context, plan, stage);
    case RIFFLE_STAGE_APPLY:
    case RIFFLE_STAGE_APPLY_ADD:
        return operator_check(context, plan, stage);
    case RIFFLE_STAGE_GATHER:
    case RIFFLE_STAGE_SCATTER:
        TRY(links_check(context, plan, stage));
        stage->memory = stage->matrix->buffer;
        return RIFFLE_OK;
    default:
        return reduction_check(context, plan, stage);
    }
}

riffle_status plan_add_stage(riffle_context *context, element_plan *plan, const riffle_stage *given)
{
    plan_stage *stage = &plan->stages[plan->stage_count++];
    *stage = (plan_stage){.kind = given->kind, .body = given->body, .matrix = given->matrix};
    TRY(reserved_check(context, "it", given->flags));
    if ((unsigned)given->kind > RIFFLE_STAGE_MAX)
        return context_refuse(context, "%d is not a kind of stage", (int)given->kind);

    size_t ins, outs;
    riffle_access writing = given->kind == RIFFLE_STAGE_APPLY_ADD ? RIFFLE_INOUT : RIFFLE_OUT;
    TRY(memory_allocate(context, plan->field_count, sizeof *stage->uses, &stage->uses));
    TRY(uses_add(context, plan, stage, given->in, RIFFLE_IN, &ins, &stage->in));
    TRY(uses_add(context, plan, stage, given->out, writing, &outs, &stage->out));
    if (given->kind != RIFFLE_STAGE_BODY)
        TRY(operands_check(context, plan, stage, ins, outs));
    if (outs || ins)
        stage->space = plan->fields[outs ? stage->out : stage->in].space;

    TRY(stage_check(context, plan, stage));
    for (size_t i = 0; i < stage->use_count; i++)
        TRY(use_record(context, &plan->fields[stage->uses[i].field], stage->uses[i].access));
    return RIFFLE_OK;
}
