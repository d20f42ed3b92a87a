/* An element kernel's spaces, fields and scalars. plan_stage.c and plan_loop.c do the rest. */
#include "opencl/plan.h"

#include "opencl/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static riffle_status space_take(riffle_context *context, element_plan *plan, size_t i,
                                riffle_space space)
{
    const riffle_faces *faces = space.faces;
    if (faces && faces->base.context != context)
        return context_refuse(context, "the faces of space %zu belong to another context", i);
    if (faces && faces->elements != plan->elements)
        return context_refuse(context, "the faces of space %zu have %zu elements, not %zu", i,
                              faces->elements, plan->elements);
    if (faces && space.points && space.points != faces->points)
        return context_refuse(context, "space %zu has %zu points, but its faces have %zu", i,
                              space.points, faces->points);
    if (space.points > INT32_MAX)
        return context_refuse(context, "space %zu has too many points", i);

    plan_space *taken = &plan->spaces[i];
    *taken = (plan_space){faces ? faces->points : size_max(space.points, 1), .handle = space.faces};
    if (!faces)
        return RIFFLE_OK;
    TRY(memory_allocate(context, 1, sizeof *taken->faces, &taken->faces));
    *taken->faces = (plan_faces){.elements = faces->elements,
                                 .face_count = faces->face_count,
                                 .points = faces->points,
                                 .max_face_points = faces->max_face_points,
                                 .face_points = faces->face_points,
                                 .face_first = faces->face_first,
                                 .links = faces->links,
                                 .permutation_count = faces->permutation_count,
                                 .permutations = faces->permutations,
                                 .max_offset = faces->max_offset,
                                 .active_points = faces->active_points,
                                 .writable_points = faces->writable_points};
    return RIFFLE_OK;
}

/* Fields and scalars meet in bodies. */
static riffle_status names_check(riffle_context *context, const riffle_element_desc *desc)
{
    size_t fields = desc->field_count;
    for (size_t i = 0; i < fields + desc->scalar_count; i++) {
        const char *name = i < fields ? desc->fields[i].name : desc->scalars[i - fields].name;
        char what[32];
        snprintf(what, sizeof what, i < fields ? "field %zu" : "scalar %zu",
                 i < fields ? i : i - fields);
        TRY(source_check_name(context, what, name));
        for (size_t j = 0; j < i; j++)
            if (!strcmp(name, j < fields ? desc->fields[j].name : desc->scalars[j - fields].name))
                return context_refuse(context, "the name '%s' is given twice", name);
    }
    return RIFFLE_OK;
}

static riffle_status scalars_take(riffle_context *context, const riffle_element_desc *desc,
                                  element_plan *plan)
{
    TRY(memory_allocate(context, desc->scalar_count, sizeof *plan->scalars, &plan->scalars));
    for (size_t i = 0; i < desc->scalar_count; i++) {
        riffle_type type = desc->scalar_types ? desc->scalar_types[i] : RIFFLE_REAL;
        TRY(type_resolve(context, &type));
        plan->scalars[i] = (plan_scalar){desc->scalars[i].name, desc->scalars[i].value, type,
                                         type == context->real ? "scalar" : type_name(type)};
    }
    return RIFFLE_OK;
}

static riffle_status field_check_matrix(riffle_context *context, const element_plan *plan,
                                        const plan_field *field)
{
    const riffle_matrix *matrix = field->matrix;
    const plan_space *space = &plan->spaces[field->space];
    size_t points = field->flags & RIFFLE_FIELD_PER_FACE ? space->faces->face_count : space->points;
    size_t elements = field->flags & RIFFLE_FIELD_PER_POINT ? 1 : plan->elements;

    char what[100];
    snprintf(what, sizeof what, "field '%.80s'", field->name);
    if (!matrix)
        return context_refuse(context, "%s has no matrix, but a temporary takes no flags", what);
    TRY(matrix_check_reals(context, what, matrix, false));
    if (matrix->points != points || matrix->vars != field->vars || matrix->elements != elements)
        return context_refuse(context,
                              "%s needs a matrix of %zu points, %zu variables and %zu elements, "
                              "but has one of %zu, %zu and %zu",
                              what, points, field->vars, elements, matrix->points, matrix->vars,
                              matrix->elements);
    return RIFFLE_OK;
}

static riffle_status field_take(riffle_context *context, element_plan *plan, size_t i,
                                riffle_field given)
{
    enum { ALL_FLAGS = 2 * RIFFLE_FIELD_GATE - 1 };
    plan_field *field = &plan->fields[i];
    *field = (plan_field){
        .name = given.name,
        .space = given.space,
        .vars = given.vars     ? given.vars
                : given.matrix ? given.matrix->vars
                               : 1,
        .groups = given.groups,
        .matrix = given.matrix,
        .flags = given.flags,
        .temporary = !given.matrix && !given.flags,
    };

    if (given.space >= plan->space_count)
        return context_refuse(context, "field '%s' is on space %zu, but there are %zu spaces",
                              given.name, given.space, plan->space_count);
    if (given.flags & ~ALL_FLAGS)
        return context_refuse(context, "field '%s' has unknown flags", given.name);
    if (field->vars > UINT16_MAX)
        return context_refuse(context, "field '%s' has too many variables", given.name);
    if (given.groups && field->vars % given.groups)
        return context_refuse(context, "field '%s' has %zu variables, which do not make %zu groups",
                              given.name, field->vars, given.groups);
    if (given.flags & RIFFLE_FIELD_PER_FACE && !plan->spaces[given.space].faces)
        return context_refuse(context, "field '%s' is per face, but its space has no faces",
                              given.name);
    if (given.flags & RIFFLE_FIELD_GATE && (given.flags != RIFFLE_FIELD_GATE || field->vars != 1 ||
                                            !plan_is_one_point(plan, given.space)))
        return context_refuse(context,
                              "field '%s' is a gate, so it needs one point, one variable and no "
                              "other flag",
                              given.name);

    bool may_lack = field->temporary || given.flags & RIFFLE_FIELD_OPTIONAL;
    return !given.matrix && may_lack ? RIFFLE_OK : field_check_matrix(context, plan, field);
}

/* The first stage that writes a field or, for one that is only read, the last that reads it. */
static size_t field_turning_stage(const element_plan *plan, size_t field)
{
    size_t last = PLAN_NONE;
    for (size_t s = 0; s < plan->stage_count; s++)
        for (size_t u = 0; u < plan->stages[s].use_count; u++) {
            plan_use use = plan->stages[s].uses[u];
            if (use.field == field && use.access != RIFFLE_IN)
                return s;
            last = use.field == field ? s : last;
        }
    return last;
}

static riffle_status sharing_check(riffle_context *context, const element_plan *plan, size_t w,
                                   size_t r)
{
    const plan_field *written = &plan->fields[w], *other = &plan->fields[r];
    if (!written->written || !written->matrix || !other->matrix ||
        !matrix_overlaps(written->matrix, other->matrix))
        return RIFFLE_OK;

    if (other->flags & RIFFLE_FIELD_GATE)
        return context_refuse(context, "field '%s' is a gate, so no stage may write its matrix",
                              other->name);
    if (w == r || !(other->loaded || other->written))
        return RIFFLE_OK;
    if (!matrix_same_entries(written->matrix, other->matrix))
        return context_refuse(context, "the matrices of fields '%s' and '%s' overlap in part",
                              written->name, other->name);
    if (other->written || field_turning_stage(plan, r) > field_turning_stage(plan, w))
        return context_refuse(context,
                              "fields '%s' and '%s' share a matrix, so '%s' may only be read, and "
                              "not after '%s' is written",
                              written->name, other->name, other->name, written->name);
    return RIFFLE_OK;
}

static uint64_t plan_count_bytes(const riffle_context *context, const element_plan *plan)
{
    uint64_t reals = 0;
    for (const plan_field *f = plan->fields; f < plan->fields + plan->field_count; f++) {
        const plan_faces *faces = plan->spaces[f->space].faces;
        if (!f->matrix)
            continue;
        bool whole = !faces || f->flags & (RIFFLE_FIELD_PER_FACE | RIFFLE_FIELD_PER_POINT);
        uint64_t points = whole ? f->matrix->points * f->matrix->elements : faces->active_points;
        reals += points * f->vars * (f->loaded + f->written);
    }

    for (const plan_stage *s = plan->stages; s < plan->stages + plan->stage_count; s++) {
        const plan_faces *faces = plan->spaces[s->space].faces;
        if (s->kind == RIFFLE_STAGE_GATHER)
            reals += faces->active_points * plan->fields[s->out].vars;
        if (s->kind == RIFFLE_STAGE_SCATTER)
            reals += faces->writable_points * plan->fields[s->in].vars;
    }

    uint64_t links = 0;
    for (size_t i = 0; i < plan->space_count; i++)
        links += plan->spaces[i].faces ? plan->spaces[i].faces->face_count * plan->elements : 0;
    return reals * type_size(context->real) + links * sizeof(riffle_link);
}

static riffle_status plan_fill(riffle_context *context, const riffle_element_desc *d,
                               element_plan *plan)
{
    if ((d->space_count && !d->spaces) || (d->field_count && !d->fields) ||
        (d->stage_count && !d->stages) || (d->scalar_count && !d->scalars))
        return context_refuse(context, "spaces, fields, stages or scalars are counted but NULL");
    TRY(source_check_code(context, &d->code));
    TRY(names_check(context, d));
    TRY(scalars_take(context, d, plan));
    TRY(memory_allocate(context, d->space_count, sizeof *plan->spaces, &plan->spaces));
    TRY(memory_allocate(context, d->field_count, sizeof *plan->fields, &plan->fields));
    TRY(memory_allocate(context, d->stage_count, sizeof *plan->stages, &plan->stages));

    for (size_t i = 0; i < d->space_count; i++)
        TRY(space_take(context, plan, i, d->spaces[i]));
    for (size_t i = 0; i < d->field_count; i++)
        TRY(field_take(context, plan, i, d->fields[i]));
    for (size_t i = 0; i < d->stage_count; i++) {
        riffle_status status = plan_add_stage(context, plan, &d->stages[i]);
        if (status != RIFFLE_OK)
            return context_fail(context, status, "stage %zu: %s", i, context_error(context));
        plan->counts_elements |=
            d->stages[i].kind == RIFFLE_STAGE_BODY &&
            source_mentions(d->stages[i].body.text, &d->code, SOURCE_ELEMENT_INDEX);
    }
    TRY(plan_add_loops(context, plan, d->loop_count, d->loops));

    for (size_t i = 0; i < d->field_count; i++)
        for (size_t j = 0; j < d->field_count; j++)
            TRY(sharing_check(context, plan, i, j));
    /* A trial replaces what is written, and kernels that share a program wire optional fields
     * anew. */
    for (plan_field *f = plan->fields; f < plan->fields + plan->field_count; f++)
        if (f->matrix && !f->written && !(f->flags & RIFFLE_FIELD_OPTIONAL))
            f->memory = f->matrix->buffer;
    plan->whole_lanes = true;
    for (const plan_field *f = plan->fields; f < plan->fields + plan->field_count; f++)
        if (f->matrix && !(f->flags & RIFFLE_FIELD_PER_POINT))
            plan->whole_lanes &= matrix_has_whole_lanes(f->matrix);
    plan->bytes = plan_count_bytes(context, plan);
    return RIFFLE_OK;
}

riffle_status plan_create(riffle_context *context, const riffle_element_desc *desc,
                          element_plan *plan)
{
    riffle_element_desc d;
    TRY(descriptor_read(context, "the element kernel's descriptor", desc, &d, sizeof d));
    TRY(reserved_check(context, "the element kernel's descriptor", d.reserved));
    *plan = (element_plan){
        .name = d.name ? d.name : "element",
        .elements = d.elements,
        .space_count = d.space_count,
        .field_count = d.field_count,
        .scalar_count = d.scalar_count,
        .code = d.code,
        .lanewise = d.lanewise,
    };

    riffle_status status = plan_fill(context, &d, plan);
    if (status != RIFFLE_OK)
        context_set_error(context, "kernel '%s': %s", plan->name, context_error(context));
    return status;
}

void plan_free(element_plan *plan)
{
    for (size_t i = 0; i < plan->stage_count; i++)
        free(plan->stages[i].uses);
    for (size_t i = 0; plan->spaces && i < plan->space_count; i++)
        free(plan->spaces[i].faces);
    free(plan->stages);
    free(plan->loops);
    free(plan->scalars);
    free(plan->fields);
    free(plan->spaces);
}
