#include "opencl/pointwise.h"

#include "codegen/body.h"
#include "codegen/short_loops.h"
#include "opencl/grid.h"
#include "opencl/launch.h"
#include "opencl/meta.h"
#include "opencl/overlap.h"
#include "opencl/program.h"
#include "opencl/source.h"
#include "opencl/sums.h"

#include <stdio.h>

/* A CPU's work-item loops over many entries. With one each, PoCL would give every work-item of a
 * group its own copy of a body's arrays, which overflows the cache or the stack. */
enum { CPU_RUN = 128 };

static size_t run_length(const riffle_context *context)
{
    return context->is_cpu ? CPU_RUN : 1;
}

static void opening_write(text *t, const riffle_pointwise_desc *desc, const arguments *a)
{
    source_add_preamble(t, a->context, 1);
    arguments_add_library(t, a);
    source_add_user(t, &desc->code.prelude, &desc->code);
}

/* With `listed`, a launch takes only the entries of one round. */
static void loop_open(text *t, const arguments *a, bool listed)
{
    bool in_runs = !listed && a->context->is_cpu;
    if (listed)
        text_add(
            t, "rf_first += get_global_id(0) * rf_run;\n"
               "for (ulong rf_k = rf_first; rf_k < rf_first + rf_run && rf_k < rf_end; rf_k++) {\n"
               "const ulong rf_item = rf_list[rf_k];\n");
    else if (in_runs)
        text_add(t, "RF_FOR_RUN(%d, %zu) {\n", CPU_RUN, a->points);
    else
        text_add(t, "for (uint rf_k = 0; rf_k < 1; rf_k++) {\n"
                    "const ulong rf_item = get_global_id(0);\n");
    text_add(t, "const ulong rf_p = RF_POINT(rf_item, %zu);\n", a->points);
    text_add(t, "const ulong rf_e = RF_ELEMENT(rf_item, %zu);\n", a->points);
    if (!in_runs)
        text_add(t, "if (rf_e >= rf_elements)\ncontinue;\n");
}

static void kernel_write(text *t, const riffle_pointwise_desc *desc, const arguments *a,
                         const riffle_faces *faces, bool listed)
{
    opening_write(t, desc, a);
    text_add(t, "\nkernel void rf_pointwise(");
    if (faces)
        text_add(t, "global const rf_link *rf_links, global const rf_face_point *rf_points,\n");
    if (listed)
        text_add(t, "global const ulong *rf_list, ulong rf_first, ulong rf_end, ulong rf_run,\n");
    arguments_add_opening(t, a);
    if (a->context->is_cpu)
        text_add(t, "RF_LONE_ITEM;\n");

    loop_open(t, a, listed);
    if (faces)
        text_add(t,
                 "const int rf_face = rf_points[rf_p].face;\n"
                 "if (rf_links[rf_e * %zu + rf_face].offset < 0)\ncontinue;\n",
                 faces->face_count);

    arguments_add_loads(t, a);
    body_add(t, &desc->body, &desc->code, a->extras ? CONTINUE_ENDS_BODY : CONTINUE_DROPS_ENTRY);
    arguments_add_stores(t, a);
    text_add(t, "}\n}\n");
}

static riffle_status source_build(const riffle_pointwise_desc *desc, const arguments *a,
                                  const text *source, launch_desc *launch)
{
    *launch = (launch_desc){desc->name, "pointwise", arguments_bytes(a), NULL, "rf_pointwise"};
    AUTO_TEXT text unrolled = {0};
    TRY(text_check(a->context, source));
    if (a->context->is_cpu)
        short_loops_unroll(&unrolled, source->data);
    return program_build(a->context, desc->name, a->context->is_cpu ? &unrolled : source, NULL,
                         &launch->program);
}

static riffle_status launch_describe(const riffle_pointwise_desc *desc, const arguments *a,
                                     const riffle_faces *faces, bool listed, launch_desc *launch)
{
    AUTO_TEXT text source = {0};
    kernel_write(&source, desc, a, faces, listed);
    return source_build(desc, a, &source, launch);
}

static riffle_status size_set(riffle_kernel *launch, size_t entries, size_t run)
{
    size_t items = size_divide_up(entries, run);
    return launch->base.context->is_cpu ? launch_set_size(launch, 1, &items, (size_t[]){1})
                                        : launch_set_items(launch, items);
}

riffle_status pointwise_build(riffle_context *context, const riffle_pointwise_desc *desc,
                              const argument_extra *extras, riffle_faces *faces,
                              riffle_kernel **out)
{
    arguments a = {context,    desc->points, desc->elements, desc->arg_count,
                   desc->args, extras,       desc->grid};
    launch_desc launch;
    TRY(launch_describe(desc, &a, faces, false, &launch));

    AUTO_DROP riffle_kernel *kernel = NULL;
    TRY(launch_create(context, &launch, &kernel));
    if (faces) {
        launch_add_buffer(kernel, faces->link_buffer);
        launch_add_buffer(kernel, faces->point_buffer);
    }
    arguments_pass(kernel, &a);
    TRY(size_set(kernel, size_round_up(desc->elements, context->lanes) * desc->points,
                 run_length(context)));
    *out = object_keep(kernel);
    return RIFFLE_OK;
}

static riffle_status round_add(riffle_kernel *sequence, const arguments *a, launch_desc launch,
                               buffer *list, riffle_range round, size_t run)
{
    AUTO_DROP riffle_kernel *kernel = NULL;
    launch.bytes = launch.bytes / (a->points * a->elements) * round.count;
    TRY(launch_create(a->context, &launch, &kernel));
    launch_add_buffer(kernel, list);
    launch_add_long(kernel, (int64_t)round.first);
    launch_add_long(kernel, (int64_t)(round.first + round.count));
    launch_add_long(kernel, (int64_t)run);
    arguments_pass(kernel, a);
    TRY(size_set(kernel, round.count, run));
    return meta_add(sequence, kernel);
}

static riffle_status rounds_add(riffle_kernel *sequence, const riffle_pointwise_desc *desc,
                                const arguments *a, const bool *overlaps)
{
    rounds r = {0};
    riffle_status status = rounds_plan(a, overlaps, &r);
    AUTO_FREE uint64_t *items = r.items;
    AUTO_DROP buffer *list = NULL;
    launch_desc launch;
    TRY(status);
    TRY(buffer_create(a->context, a->points * a->elements * sizeof *items, items, &list));
    TRY(launch_describe(desc, a, NULL, true, &launch));

    for (size_t i = 0, first = 0; i < ROUND_COUNT; first = r.ends[i++]) {
        riffle_range round = {first, r.ends[i] - first};
        size_t run = i + 1 < ROUND_COUNT ? run_length(a->context) : round.count;
        if (round.count)
            TRY(round_add(sequence, a, launch, list, round, run));
    }
    return RIFFLE_OK;
}

static riffle_status sums_add(riffle_kernel *sequence, const riffle_pointwise_desc *desc,
                              const arguments *a, size_t first)
{
    AUTO_TEXT text source = {0};
    AUTO_DROP riffle_kernel *kernel = NULL;
    size_t run = run_length(a->context), places;
    launch_desc launch;
    opening_write(&source, desc, a);
    sums_add_kernel(&source, desc, a, first, run);
    TRY(source_build(desc, a, &source, &launch));
    TRY(launch_create(a->context, &launch, &kernel));
    TRY(sums_pass(kernel, a, first, &places));
    TRY(size_set(kernel, places, run));
    return meta_add(sequence, kernel);
}

/* Adds a kernel that copies an input, and points the argument at the copy. */
static riffle_status snapshot_add(riffle_kernel *sequence, riffle_arg *arg)
{
    riffle_context *context = sequence->base.context;
    const riffle_matrix *values = arg->view ? arg->view->matrix : arg->matrix;
    const riffle_matrix *shape = arg->view ? arg->view->items : arg->matrix;
    riffle_matrix_desc like = {sizeof like, shape->points, values->vars, shape->elements,
                               .type = values->type};
    AUTO_DROP riffle_matrix *copy = NULL;
    TRY(matrix_create(context, &like, &copy));
    TRY(object_hold(sequence, copy));

    char body[80];
    snprintf(body, sizeof body, "for (int v = 0; v < %zu; v++) to[v] = from[v];", values->vars);
    riffle_arg args[] = {{"to", RIFFLE_OUT, .matrix = copy},
                         {"from", .matrix = arg->matrix, .view = arg->view}};
    riffle_pointwise_desc desc = {sizeof desc, "input copy", shape->points,         shape->elements,
                                  COUNT(args), args,         .body = {.text = body}};
    AUTO_DROP riffle_kernel *kernel = NULL;
    TRY(pointwise_build(context, &desc, NULL, NULL, &kernel));
    arg->matrix = copy;
    arg->view = NULL;
    return meta_add(sequence, kernel);
}

/* Inputs that the kernel would overwrite are copied first, and entries that write one place take
 * turns. Sums come before the other outputs, which may replace what the body reads. */
static riffle_status overlapping_build(riffle_context *context, riffle_pointwise_desc desc,
                                       const bool *overlaps, riffle_kernel **out)
{
    AUTO_DROP riffle_kernel *sequence = NULL, *whole = NULL;
    AUTO_FREE riffle_arg *args = NULL;
    TRY(ordered_create(context, 0, NULL, &sequence));
    TRY(kernel_rename(sequence, "%s", desc.name));
    sequence->provider = "pointwise";
    TRY(memory_allocate(context, desc.arg_count, sizeof *args, &args));

    bool take_turns = false;
    for (size_t i = 0; i < desc.arg_count; i++) {
        args[i] = desc.args[i];
        take_turns |= overlaps[i] && args[i].access != RIFFLE_IN;
        if (overlaps[i] && args[i].access == RIFFLE_IN)
            TRY(snapshot_add(sequence, &args[i]));
    }
    desc.args = args;

    arguments a = {context, desc.points, desc.elements, desc.arg_count, args, NULL, desc.grid};
    bool stores = false;
    for (size_t i = 0; i < desc.arg_count; i++) {
        stores |= args[i].access == RIFFLE_OUT || args[i].access == RIFFLE_INOUT;
        if (sums_start_at(&a, i))
            TRY(sums_add(sequence, &desc, &a, i));
    }
    if (take_turns) {
        TRY(rounds_add(sequence, &desc, &a, overlaps));
    } else if (stores) {
        TRY(pointwise_build(context, &desc, NULL, NULL, &whole));
        TRY(meta_add(sequence, whole));
    }
    *out = object_keep(sequence);
    return RIFFLE_OK;
}

riffle_status pointwise_create(riffle_context *context, const riffle_pointwise_desc *desc,
                               riffle_kernel **out)
{
    riffle_pointwise_desc d;
    TRY(slot_begin(context, out));
    TRY(descriptor_read(context, "the pointwise descriptor", desc, &d, sizeof d));
    d.name = d.name ? d.name : "pointwise";
    d.points = size_max(d.points, 1);
    if (!d.body.text)
        return context_refuse(context, "kernel '%s' has no body", d.name);
    riffle_grid grid;
    TRY(grid_read(context, d.name, d.elements, &d.grid, &grid));

    arguments a = {context, d.points, d.elements, d.arg_count, d.args, NULL, d.grid};
    TRY(arguments_check(&a, d.name));
    TRY(source_check_code(context, &d.code));

    AUTO_FREE bool *overlaps = NULL;
    TRY(memory_allocate(context, d.arg_count, sizeof *overlaps, &overlaps));
    TRY(overlaps_find(&a, overlaps));
    TRY(sums_check(&a, d.name, overlaps));
    for (size_t i = 0; i < d.arg_count; i++)
        if (overlaps[i] || d.args[i].access == RIFFLE_ADD)
            return overlapping_build(context, d, overlaps, out);
    return pointwise_build(context, &d, NULL, NULL, out);
}
