#include "opencl/fused_launch.h"

#include "codegen/design.h"
#include "codegen/face_table.h"
#include "opencl/faces.h"
#include "opencl/launch.h"
#include "opencl/program.h"

#include <stdio.h>

enum { TABLE_ALIGNMENT = 256 }; /* so that a warp reads whole lines of the cache */

/* As in rf_shapes in kernels/backend/fused.cl. */
typedef struct {
    uint64_t offset, stride;
    uint32_t points, lane;
} layout;

/* The part of a design that a launch runs. */
typedef struct {
    size_t groups, elements;
    bool trial;
} extent;

static riffle_status generator_check(riffle_context *context, riffle_status status)
{
    if (status == RIFFLE_ERROR_UNSUPPORTED)
        return context_decline(context, "an element's temporaries do not fit on chip");
    return status == RIFFLE_OK ? status : context_fail(context, status, "out of host memory");
}

/* Adds a table to those in `all`, and where it starts to `starts`, which may be NULL. */
static void table_append(text *all, text *starts, const void *table, size_t bytes)
{
    static const char padding[TABLE_ALIGNMENT];
    uint32_t start = all->length / sizeof(cl_uint4);
    if (starts)
        text_add_bytes(starts, &start, sizeof start);
    if (bytes)
        text_add_bytes(all, table, bytes);
    text_add_bytes(all, padding, size_round_up(bytes, sizeof padding) - bytes);
}

static riffle_status weights_append(riffle_context *context, text *all, const table_set *tables)
{
    AUTO_FREE float *narrow = NULL;
    TRY(memory_allocate(context, tables->weight_count, sizeof *narrow, &narrow));
    for (size_t i = 0; i < tables->weight_count; i++)
        narrow[i] = (float)tables->weights[i];
    const void *weights = context->real == RIFFLE_FLOAT64 ? (const void *)tables->weights : narrow;
    table_append(all, NULL, weights, tables->weight_count * type_size(context->real));
    return RIFFLE_OK;
}

static riffle_status faces_append(text *all, text *starts, const design *d, size_t space,
                                  bool trial)
{
    const plan_faces *faces = d->plan->spaces[space].faces;
    AUTO_FREE uint32_t *links = NULL;
    size_t words;
    TRY(face_table_create(d->plan, &d->group, space, &links, &words));
    if (trial)
        face_table_protect(&d->group, space, links);
    table_append(all, starts, links, words * sizeof *links);
    table_append(all, starts, faces->permutations,
                 (faces->permutation_count + 1) * faces->max_face_points * sizeof(int32_t));
    return RIFFLE_OK;
}

/* They share a buffer, for each one adds to the time of a launch. */
static riffle_status add_tables(riffle_kernel *launch, const design *d, bool trial, text *starts)
{
    riffle_context *context = launch->base.context;
    const group_shape *group = &d->group;
    AUTO_TEXT text all = {0};
    TRY(weights_append(context, &all, &d->tables));
    table_append(&all, starts, d->tables.indices, d->tables.index_count * sizeof(uint32_t));
    table_append(&all, starts, group->members,
                 group->members ? group->count * group->elements * sizeof(uint32_t) : 0);
    for (size_t s = 0; s < d->plan->space_count; s++)
        if (d->plan->spaces[s].faces)
            TRY(generator_check(context, faces_append(&all, starts, d, s, trial)));
    TRY(text_check(context, &all));

    AUTO_DROP buffer *tables = NULL;
    TRY(buffer_constant(context, all.length, all.data, &tables));
    launch_add_buffer(launch, tables);
    return RIFFLE_OK;
}

static riffle_status add_spill_area(riffle_kernel *launch, size_t reals)
{
    riffle_context *context = launch->base.context;
    AUTO_DROP buffer *area = NULL;
    riffle_status status = buffer_borrow(context, launch, reals * type_size(context->real), &area);
    buffer_end_borrowing(context, launch);
    launch_add_buffer(launch, area);
    return status;
}

static void add_matrix(riffle_kernel *launch, const riffle_matrix *m, bool is_first, text *shapes)
{
    layout place = {0};
    if (is_first)
        launch_add_buffer(launch, m ? m->buffer : NULL);
    if (m)
        place = (layout){m->offset, m->leading_dimension, m->block_points, m->first_lane};
    text_add_bytes(shapes, &place, sizeof place);
}

static riffle_status add_field(riffle_kernel *launch, const element_plan *plan, size_t f,
                               extent part, text *shapes)
{
    AUTO_DROP riffle_matrix *stand_in = NULL;
    const riffle_matrix *m = plan->fields[f].matrix;
    if (part.trial && plan->fields[f].written && m) {
        riffle_matrix_desc desc = {sizeof desc, m->points, m->vars, .elements = part.elements};
        TRY(matrix_create(launch->base.context, &desc, &stand_in));
    }
    add_matrix(launch, stand_in ? stand_in : m, field_first_in_memory(plan, f) == f, shapes);
    return RIFFLE_OK;
}

static riffle_status add_matrices(riffle_kernel *launch, const element_plan *plan, extent part,
                                  const text *starts)
{
    AUTO_TEXT text shapes = {0};
    text_add_bytes(&shapes, (uint32_t[]){part.elements, part.groups}, 2 * sizeof(uint32_t));
    for (size_t f = 0; f < plan->field_count; f++)
        if (!plan->fields[f].temporary)
            TRY(add_field(launch, plan, f, part, &shapes));
    for (size_t i = 0; i < plan->stage_count; i++)
        if (stage_uses_buffer(&plan->stages[i]))
            add_matrix(launch, plan->stages[i].matrix, stage_first_in_memory(plan, i) == i,
                       &shapes);
    if (!plan_matrix_count(plan))
        text_add_bytes(&shapes, &(layout){0}, sizeof(layout));

    TRY(text_check(launch->base.context, starts));
    text_add_bytes(&shapes, starts->data, starts->length);
    TRY(text_check(launch->base.context, &shapes));
    launch_add_bytes(launch, shapes.length, shapes.data);
    return RIFFLE_OK;
}

/* In the order that emit.h gives. */
static riffle_status add_arguments(riffle_kernel *launch, const design *d, extent part)
{
    const element_plan *plan = d->plan;
    const group_shape *group = &d->group;
    size_t running = group->most_running ? size_min(part.groups, group->most_running) : part.groups;

    AUTO_TEXT text starts = {0};
    TRY(add_tables(launch, d, part.trial, &starts));
    if (group->spilled_size)
        TRY(add_spill_area(launch, size_max(running, 1) * group->spilled_size));
    TRY(add_matrices(launch, plan, part, &starts));
    for (size_t i = 0; i < plan->scalar_count; i++)
        launch_add_scalar(launch, plan->scalars[i].name, plan->scalars[i].type,
                          plan->scalars[i].value);

    size_t items = running * group->items;
    return launch_set_size(launch, 1, &items, &group->items);
}

static riffle_status launch_make(riffle_context *context, const design *d, extent part,
                                 riffle_kernel **out)
{
    const element_plan *plan = d->plan;
    char options[48] = "";
    if (d->group.approach->registers && context->target.takes_ptx)
        snprintf(options, sizeof options, "-cl-nv-maxrregcount=%zu", d->group.approach->registers);
    launch_desc desc = {
        .name = plan->name, .provider = "fused", .bytes = plan->bytes, .entry = FUSED_ENTRY};
    TRY(program_build(context, plan->name, &d->source, *options ? options : NULL, &desc.program));

    AUTO_DROP riffle_kernel *launch = NULL;
    TRY(launch_create(context, &desc, &launch));
    TRY(add_arguments(launch, d, part));
    if (launch_max_group(launch) < d->group.items)
        return context_decline(context, "the device cannot run it in groups of %zu",
                               d->group.items);
    *out = object_keep(launch);
    return RIFFLE_OK;
}

riffle_status fused_launch_create(riffle_context *context, const element_plan *plan,
                                  const approach_list *list, size_t *chosen, riffle_kernel **out)
{
    AUTO_TEXT text failed = {0};
    riffle_status status = RIFFLE_ERROR_UNSUPPORTED;
    for (; *chosen < list->count; ++*chosen) {
        AUTO_DESIGN design d = {0};
        riffle_status designed = design_create(plan, &context->target, &list->items[*chosen], &d);
        /* The same source would only fail again. */
        if (designed == RIFFLE_OK && !strcmp(text_string(&failed), d.source.data))
            continue;
        status = designed == RIFFLE_OK
                     ? launch_make(context, &d, (extent){d.group.count, plan->elements, false}, out)
                     : generator_check(context, designed);
        if (status != RIFFLE_ERROR_BUILD && status != RIFFLE_ERROR_UNSUPPORTED)
            break;
        text_free(&failed);
        failed = d.source;
        d.source = (text){0};
    }
    return status;
}

riffle_status fused_launch_time(riffle_context *context, const element_plan *plan,
                                const approach *how, size_t elements, double *seconds)
{
    AUTO_DESIGN design d = {0};
    TRY(generator_check(context, design_create(plan, &context->target, how, &d)));

    extent part = {.trial = true};
    size_t covered = 0;
    for (size_t seat = 0; part.groups < d.group.count && covered < elements; part.groups++) {
        for (size_t i = 0; i < d.group.elements; i++, seat++) {
            size_t element = d.group.members ? d.group.members[seat] : seat;
            covered += element < plan->elements;
            part.elements = size_max(part.elements, element < plan->elements ? element + 1 : 0);
        }
    }

    AUTO_DROP riffle_kernel *launch = NULL;
    TRY(launch_make(context, &d, part, &launch));
    TRY(kernel_time(launch, seconds));
    *seconds /= (double)size_max(covered, 1);
    return RIFFLE_OK;
}
