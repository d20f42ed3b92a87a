/* Reductions in two passes: each group leaves its own results, and a second launch combines them.
 */
#include "codegen/body.h"
#include "codegen/bounds.h"
#include "opencl/grid.h"
#include "opencl/meta.h"
#include "opencl/overlap.h"
#include "opencl/toolkit/staging.h"
#include "opencl/toolkit/toolkit.h"
#include "opencl/toolkit/walk.h"

#include <string.h>

/* Each result takes a register or two in every work-item. */
enum { MAX_RESULTS = 4096 };

static const char *const op_names[] = {"RF_SUM", "RF_MIN", "RF_MAX", "RF_ANY", "RF_ALL"};

typedef struct {
    riffle_kernel base;
    riffle_kernel *passes;
    staging *results;
    bool on_device;
} reduce_kernel;

typedef struct {
    riffle_context *context;
    riffle_reduce_desc desc;
    arguments args;
    size_t result_count, rows;
    walk walk;
} request;

static riffle_type total_type(const riffle_context *context)
{
    return context->device.info.has_double ? RIFFLE_FLOAT64 : RIFFLE_FLOAT32;
}

static size_t output_vars(const riffle_reduce_output *output)
{
    return size_max(output->vars, 1);
}

static riffle_status reduce_run(riffle_kernel *kernel, wait_list wait, cl_event *done)
{
    reduce_kernel *k = (reduce_kernel *)kernel;
    riffle_context *context = kernel->base.context;
    if (k->on_device && !context->out_of_order)
        return k->passes->ops->run(k->passes, wait, done);

    /* Runs share the groups' results, so each follows the last even if nothing is copied. */
    AUTO_EVENT cl_event reduced = NULL;
    cl_event copied;
    TRY(staging_begin_run(k->results, &wait));
    TRY(k->passes->ops->run(k->passes, wait, &reduced));
    if (k->on_device) {
        staging_follow(k->results, reduced);
        reduced = NULL;
        return staging_end_run(k->results, done);
    }
    TRY_CL(context, clEnqueueReadBuffer, context->queue, k->results->device->cl, CL_FALSE, 0,
           k->results->bytes, k->results->host, 1, &reduced, &copied);
    staging_follow(k->results, copied);
    return staging_end_run(k->results, done);
}

static riffle_status reduce_bind(riffle_kernel *kernel, const char *name, double value, bool *found)
{
    return kernel_offer(((reduce_kernel *)kernel)->passes, name, value, found);
}

static void reduce_swap(riffle_kernel *kernel, buffer_swap *swap)
{
    kernel_swap(((reduce_kernel *)kernel)->passes, swap);
}

static void reduce_release(riffle_kernel *kernel)
{
    object_drop(((reduce_kernel *)kernel)->passes);
    object_drop(((reduce_kernel *)kernel)->results);
}

static const kernel_ops reduce_ops = {reduce_run, reduce_bind, reduce_release, reduce_swap};

static riffle_status reduce_read(riffle_kernel *kernel, size_t count, double *results)
{
    if (!kernel)
        return RIFFLE_ERROR_ARGUMENT;
    riffle_context *context = kernel->base.context;
    if (kernel->ops != &reduce_ops)
        return context_refuse(context, "kernel '%s' is not a reduction", kernel->name);
    if (((reduce_kernel *)kernel)->on_device)
        return context_refuse(
            context, "reduction '%s' keeps its results on the device; download its `result`",
            kernel->name);

    const staging *s = ((reduce_kernel *)kernel)->results;
    size_t size = type_size(total_type(context));
    if (!results || count != s->bytes / size)
        return context_refuse(context, "reduction '%s' has %zu results, but there is room for %zu",
                              kernel->name, s->bytes / size, results ? count : 0);
    if (!s->last)
        return context_refuse(context, "reduction '%s' has not been run", kernel->name);

    TRY_CL(context, clWaitForEvents, 1, &s->last);
    for (size_t i = 0; i < count; i++)
        results[i] = size == sizeof(double) ? ((double *)s->host)[i] : ((float *)s->host)[i];
    return RIFFLE_OK;
}

/* Whether an argument or one of the first `outputs` outputs puts `name` in a body's scope. */
static bool name_is_taken(const riffle_reduce_desc *desc, size_t outputs, const char *name)
{
    for (size_t n = 0; n < desc->arg_count; n++)
        if (strcmp(desc->args[n].name, name) == 0)
            return true;
    for (size_t n = 0; n < outputs; n++)
        if (!desc->outputs[n].expression && strcmp(desc->outputs[n].name, name) == 0)
            return true;
    return false;
}

static riffle_status check_output(const request *r, size_t n)
{
    const riffle_reduce_desc *desc = &r->desc;
    const riffle_reduce_output *o = &desc->outputs[n];
    if (!o->expression) {
        TRY(source_check_name(r->context, "a reduction's output", o->name));
        if (name_is_taken(desc, n, o->name))
            return context_refuse(r->context, "reduction '%s' uses the name '%s' twice", desc->name,
                                  o->name);
        if (!desc->body.text)
            return context_refuse(r->context,
                                  "reduction '%s' has neither a body nor an expression for '%s'",
                                  desc->name, o->name);
    }
    if ((unsigned)o->op >= COUNT(op_names))
        return context_refuse(r->context, "reduction '%s': %d is not an operation", desc->name,
                              o->op);
    if (output_vars(o) > MAX_RESULTS - r->result_count)
        return context_refuse(r->context, "reduction '%s' has more than %d results", desc->name,
                              MAX_RESULTS);
    return RIFFLE_OK;
}

static riffle_status check_overlaps(const request *r)
{
    AUTO_FREE bool *overlaps = NULL;
    TRY(memory_allocate(r->context, r->args.count, sizeof *overlaps, &overlaps));
    TRY(overlaps_find(&r->args, overlaps));
    for (size_t n = 0; n < r->args.count; n++)
        if (overlaps[n] || r->args.args[n].access == RIFFLE_ADD)
            return context_refuse(r->context,
                                  "reduction '%s': one entry writes what another uses through "
                                  "'%s'; do the writing in a pointwise kernel",
                                  r->desc.name, r->args.args[n].name);
    return RIFFLE_OK;
}

static riffle_status check_request(request *r)
{
    const riffle_reduce_desc *desc = &r->desc;
    TRY(arguments_check(&r->args, desc->name));
    TRY(check_overlaps(r));
    TRY(source_check_code(r->context, &desc->code));
    if (!desc->output_count || !desc->outputs)
        return context_refuse(r->context, "reduction '%s' has no outputs", desc->name);
    for (size_t n = 0; n < desc->output_count; n++) {
        TRY(check_output(r, n));
        r->result_count += output_vars(&desc->outputs[n]);
    }

    const riffle_matrix *m = desc->result;
    if (!m && desc->on_device)
        return context_refuse(r->context, "reduction '%s' is on_device, so it needs a `result`",
                              desc->name);
    if (!m)
        return RIFFLE_OK;
    TRY(matrix_check(r->context, "a reduction's result", m, true));
    if (m->points != 1 || m->elements != 1 || m->vars != r->result_count)
        return context_refuse(r->context,
                              "reduction '%s': the result needs one entry of %zu variables",
                              desc->name, r->result_count);
    return RIFFLE_OK;
}

static bool mentions(const riffle_reduce_desc *desc, const char *index)
{
    for (size_t n = 0; n < desc->output_count; n++)
        if (source_mentions(desc->outputs[n].expression, &desc->code, index))
            return true;
    return source_mentions(desc->body.text, &desc->code, index);
}

/* Whether all the entries can pass for the points of one element, which saves their addressing. */
static bool is_flat(const request *r)
{
    bool flat = r->context->lanes == 1 && !r->desc.grid &&
                !mentions(&r->desc, SOURCE_POINT_INDEX) &&
                !mentions(&r->desc, SOURCE_ELEMENT_INDEX);
    for (size_t n = 0; n < r->args.count; n++) {
        const riffle_arg *arg = &r->args.args[n];
        if (arg->scope == RIFFLE_EACH)
            flat &= arg->view || matrix_is_dense(arg->matrix);
        else
            flat &= arg->scope == RIFFLE_SCALAR || arg->scope == RIFFLE_TABLE;
    }
    return flat;
}

static void add_preamble(text *t, const riffle_context *context, const walk *w)
{
    walk_add_preamble(t, context, w, false);
    text_add(t, "#define RF_TOTAL %s\n", type_name(total_type(context)));
    source_add_library(t, "reduce.cl");
}

static void add_accumulation(text *t, const request *r, size_t n)
{
    const riffle_reduce_output *o = &r->desc.outputs[n];
    text_add(t, "RF_FOR_VARS(%zu) {\n", output_vars(o));
    if (o->expression) {
        bool counts = !name_is_taken(&r->desc, r->desc.output_count, "v");
        if (counts)
            text_add(t, "const int v = rf_v;\n");
        text_add(t, "const rf_total rf_value = (\n");
        size_t start = t->length;
        walk_add_expression(t, o->name ? o->name : r->desc.name, o->expression);
        bounds_add_checks(t, start, counts ? output_vars(o) : 0);
        text_add(t, ");\n");
    } else {
        text_add(t, "const rf_total rf_value = %s[rf_v];\n", o->name);
    }
    text_add(t, "RF_ACCUMULATE(rf_total%zu, %s, rf_value);\n}\n", n, op_names[o->op]);
}

/* Adds the first `lanes` entries of the cursor's row to the totals, and moves on. */
static void add_row(text *t, const request *r, const char *lanes)
{
    const riffle_reduce_desc *desc = &r->desc;
    text_add(t, "for (uint rf_lane = 0; rf_lane < %s; rf_lane++) {\nRF_PLACE_LANE(&rf_at);\n",
             lanes);
    arguments_add_loads(t, &r->args);
    for (const riffle_reduce_output *o = desc->outputs; o < desc->outputs + desc->output_count; o++)
        if (!o->expression)
            text_add(t, "rf_total %1$s[%2$zu];\nRF_CLEAR(%1$s, %2$zu, %3$s);\n", o->name,
                     output_vars(o), op_names[o->op]);

    body_add(t, &desc->body, &desc->code, CONTINUE_DROPS_ENTRY);
    for (size_t n = 0; n < desc->output_count; n++)
        add_accumulation(t, r, n);
    arguments_add_stores(t, &r->args);
    text_add(t, "}\nrf_cursor_step(&rf_at);\n");
}

static void add_kernel(text *t, const request *r, const walk *w)
{
    const riffle_reduce_desc *desc = &r->desc;
    text_add(t,
             "RF_KERNEL rf_reduce(global rf_total *rf_partials, ulong rf_rows, uint rf_points,\n");
    arguments_add_opening(t, &r->args);
    text_add(t, "local rf_total rf_shared[RF_GROUP];\nRF_ENTER;\n");
    for (size_t n = 0; n < desc->output_count; n++)
        text_add(t, "RF_DECLARE_TOTALS(rf_total%zu, %zu, %s);\n", n, output_vars(&desc->outputs[n]),
                 op_names[desc->outputs[n].op]);

    /* A whole batch has no branches between its loads, so they overlap. */
    text_add(t, "rf_cursor rf_at = rf_cursor_start(rf_rows, rf_points);\n");
    if (w->batch > 1) {
        text_add(t, "while (rf_cursor_has(&rf_at, RF_BATCH)) {\n"
                    "RF_UNROLL for (int rf_k = 0; rf_k < RF_BATCH; rf_k++) {\n");
        add_row(t, r, "1");
        text_add(t, "}\n}\n");
    }
    if (r->context->lanes > 1) {
        text_add(t, "while (rf_cursor_has(&rf_at, 1) && "
                    "rf_cursor_lanes(&rf_at, rf_elements) == RF_LANES) {\n");
        add_row(t, r, "RF_LANES");
        text_add(t, "}\n");
    }
    text_add(t, "while (rf_cursor_has(&rf_at, 1)) {\n");
    add_row(t, r, "rf_cursor_lanes(&rf_at, rf_elements)");
    text_add(t, "}\n");

    for (size_t n = 0, first = 0; n < desc->output_count; first += output_vars(&desc->outputs[n++]))
        text_add(t, "RF_LEAVE_TOTALS(rf_total%zu, %zu, %s, %zu)\n", n,
                 output_vars(&desc->outputs[n]), op_names[desc->outputs[n].op], first);
    text_add(t, "}\n");
}

static void write_entry_pass(text *t, const void *self, const walk *w)
{
    const request *r = self;
    add_preamble(t, r->context, w);
    text_add(t, "#define RF_FLAT %d\n", is_flat(r));
    source_add_library(t, "reduce_rows.cl");
    arguments_add_library(t, &r->args);
    source_add_user(t, &r->desc.code.prelude, &r->desc.code);
    add_kernel(t, r, w);
}

static riffle_status make_entry_pass(reduce_kernel *k, request *r, buffer *partials)
{
    launch_desc desc = {r->desc.name, "reduce", k->base.bytes, NULL, "rf_reduce"};
    AUTO_DROP riffle_kernel *pass = NULL;
    TRY(walk_build(r->context, &r->walk, write_entry_pass, r, NULL, &desc));
    TRY(launch_create(r->context, &desc, &pass));
    launch_add_buffer(pass, partials);
    launch_add_long(pass, (int64_t)r->rows);
    launch_add_scalar(pass, NULL, RIFFLE_UINT32, (double)r->desc.points);
    arguments_pass(pass, &r->args);
    TRY(walk_set_size(pass, &r->walk, 1));
    return meta_add(k->passes, pass);
}

static riffle_status upload_ops(const request *r, buffer **out)
{
    AUTO_FREE cl_int *ops = NULL;
    TRY(memory_allocate(r->context, r->result_count, sizeof *ops, &ops));
    for (size_t n = 0, next = 0; n < r->desc.output_count; n++)
        for (size_t v = 0; v < output_vars(&r->desc.outputs[n]); v++)
            ops[next++] = (cl_int)r->desc.outputs[n].op;
    return buffer_create(r->context, r->result_count * sizeof *ops, ops, out);
}

static void write_finish_pass(text *t, const void *self, const walk *w)
{
    const request *r = self;
    const riffle_matrix *result = r->desc.result;
    add_preamble(t, r->context, w);
    text_add(t, "#define RF_RESULT %s\n", type_name(result ? result->type : r->context->real));
    source_add_library(t, "reduce_finish.cl");
}

static riffle_status make_finish_pass(reduce_kernel *k, const request *r, buffer *partials)
{
    const riffle_matrix *result = r->desc.result;
    walk w = {.group = r->walk.group, .groups = r->result_count, .batch = 1};
    launch_desc desc = {"reduce finish", "reduce", partials->bytes, NULL, "reduce_finish"};
    AUTO_DROP riffle_kernel *pass = NULL;
    AUTO_DROP buffer *ops = NULL;
    TRY(upload_ops(r, &ops));
    TRY(walk_build(r->context, &w, write_finish_pass, r, NULL, &desc));
    TRY(launch_create(r->context, &desc, &pass));
    launch_add_buffer(pass, partials);
    launch_add_long(pass, (int64_t)r->walk.groups);
    launch_add_buffer(pass, ops);
    launch_add_buffer(pass, k->results->device);
    launch_add_matrix(pass, result);
    TRY(walk_set_size(pass, &w, 1));
    return meta_add(k->passes, pass);
}

static riffle_status make_kernel(request *r, riffle_kernel **out)
{
    riffle_context *context = r->context;
    AUTO_DROP reduce_kernel *k = NULL;
    TRY(kernel_create(context, sizeof *k, &reduce_ops, r->desc.name, "reduce", &k));
    k->on_device = r->desc.on_device;
    k->base.bytes = arguments_bytes(&r->args);
    r->rows = size_divide_up(r->desc.elements, context->lanes) * r->desc.points;
    r->walk = walk_plan(context, WALK_COLLECT, r->rows, k->base.bytes / size_max(r->rows, 1));

    size_t result_bytes = r->result_count * type_size(total_type(context));
    AUTO_DROP buffer *partials = NULL;
    TRY(buffer_create(context, r->walk.groups * result_bytes, NULL, &partials));
    TRY(staging_create(context, result_bytes, &k->results));
    TRY(ordered_create(context, 0, NULL, &k->passes));
    TRY(make_entry_pass(k, r, partials));
    TRY(make_finish_pass(k, r, partials));
    *out = object_keep(k);
    return RIFFLE_OK;
}

static riffle_status reduce_create(riffle_context *context, const riffle_reduce_desc *given,
                                   riffle_kernel **out)
{
    request r = {.context = context};
    riffle_reduce_desc *desc = &r.desc;
    TRY(slot_begin(context, out));
    TRY(descriptor_read(context, "the reduction's descriptor", given, desc, sizeof *desc));
    TRY(reserved_check(context, "the reduction's descriptor", desc->reserved));
    desc->name = desc->name ? desc->name : "reduce";
    desc->points = size_max(desc->points, 1);
    riffle_grid grid;
    TRY(grid_read(context, desc->name, desc->elements, &desc->grid, &grid));
    r.args = (arguments){context,    desc->points, desc->elements, desc->arg_count,
                         desc->args, NULL,         desc->grid};
    TRY(check_request(&r));
    return make_kernel(&r, out);
}

const riffle_reduce_api reduce_extension = {sizeof reduce_extension, reduce_create, reduce_read};
