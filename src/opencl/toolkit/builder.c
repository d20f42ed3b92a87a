/* The list-of-lists builder: count, scan, allocate, write. */
#include "opencl/toolkit/builder.h"

#include "opencl/event.h"
#include "opencl/launch.h"
#include "opencl/meta.h"
#include "opencl/program.h"
#include "opencl/source.h"
#include "opencl/toolkit/scan.h"
#include "opencl/toolkit/toolkit.h"

#include <stdlib.h>
#include <string.h>

static void builder_release(void *self)
{
    riffle_builder *b = self;
    for (size_t n = 0; n < b->list_count; n++) {
        free(b->lists[n].name);
        object_drop(b->lists[n].counts);
        object_drop(b->lists[n].offsets);
        object_drop(b->lists[n].ranks);
    }
    free(b->lists);
    object_drop(b->count);
    object_drop(b->write);
    object_drop(b->fault);
}

static riffle_status vector_create(const riffle_builder *b, riffle_type type, size_t elements,
                                   riffle_matrix **out)
{
    riffle_matrix_desc desc = {sizeof desc, .elements = elements, .type = type};
    return matrix_create(b->base.context, &desc, out);
}

static const list *list_find(const riffle_builder *b, const char *name)
{
    for (size_t n = 0; n < b->list_count; n++)
        if (strcmp(b->lists[n].name, name) == 0)
            return &b->lists[n];
    return NULL;
}

static riffle_status find_owner(const riffle_builder *b, const riffle_list_spec *spec,
                                const list **owner)
{
    riffle_context *context = b->base.context;
    const list *source = list_find(b, spec->counts_from);
    if (!source)
        return context_refuse(context, "list '%s' counts from '%s', which is not an earlier list",
                              spec->name, spec->counts_from);
    if (spec->drop_empty)
        return context_refuse(context, "list '%s' has the rows of '%s', so set drop_empty there",
                              spec->name, spec->counts_from);
    if (!source->owner && !spec->omit)
        return context_refuse(context, "list '%s' counts from '%s', which is omitted", spec->name,
                              spec->counts_from);
    *owner = source->owner;
    return RIFFLE_OK;
}

static riffle_status add_list(riffle_builder *b, const riffle_list_spec *spec)
{
    riffle_context *context = b->base.context;
    list *l = &b->lists[b->list_count];
    *l = (list){.type = spec->type, .owner = l};
    TRY(source_check_name(context, "a list", spec->name));
    if (list_find(b, spec->name))
        return context_refuse(context, "two lists are named '%s'", spec->name);
    TRY(type_resolve(context, &l->type));
    if (spec->counts_from)
        TRY(find_owner(b, spec, &l->owner));
    if (spec->omit)
        l->owner = NULL;
    TRY(memory_copy_string(context, spec->name, &l->name));
    b->list_count++;

    if (l->owner != l)
        return RIFFLE_OK;
    TRY(vector_create(b, RIFFLE_UINT32, b->objects, &l->counts));
    TRY(vector_create(b, RIFFLE_INT64, b->objects + 1, &l->offsets));
    return spec->drop_empty ? vector_create(b, RIFFLE_INT64, b->objects + 1, &l->ranks) : RIFFLE_OK;
}

/* Gives a pass the arguments that both end with. */
static riffle_status finish_pass(riffle_kernel *pass, const arguments *args)
{
    arguments_pass(pass, args);
    return launch_set_items(pass, args->elements);
}

static riffle_status add_scan(riffle_builder *b, riffle_matrix *in, riffle_matrix *out, bool flags)
{
    AUTO_DROP riffle_kernel *scan = NULL;
    TRY(scan_build(b->base.context, &(riffle_scan_desc){.in = in, .out = out}, flags, &scan));
    return meta_add(b->count, scan);
}

static riffle_status make_count(riffle_builder *b, const launch_desc *desc, const arguments *args)
{
    const list *end = b->lists + b->list_count;
    AUTO_DROP riffle_kernel *pass = NULL;
    TRY(launch_create(b->base.context, desc, &pass));
    TRY(kernel_rename(pass, "%s count", desc->name));
    for (const list *l = b->lists; l < end; l++)
        if (l->counts)
            launch_add_buffer(pass, l->counts->buffer);
    TRY(finish_pass(pass, args));

    TRY(ordered_create(b->base.context, 1, &pass, &b->count));
    for (const list *l = b->lists; l < end; l++) {
        if (l->counts)
            TRY(add_scan(b, l->counts, l->offsets, false));
        if (l->ranks)
            TRY(add_scan(b, l->counts, l->ranks, true));
    }
    return RIFFLE_OK;
}

static riffle_status make_write(riffle_builder *b, const launch_desc *desc, const arguments *args)
{
    const list *end = b->lists + b->list_count;
    TRY(vector_create(b, RIFFLE_INT32, 1, &b->fault));
    TRY(launch_create(b->base.context, desc, &b->write));
    TRY(kernel_rename(b->write, "%s write", desc->name));
    for (size_t n = 0; n < b->list_count * OUTPUTS_PER_LIST; n++)
        launch_add_buffer(b->write, NULL);
    for (const list *l = b->lists; l < end; l++) {
        if (l->counts) {
            launch_add_buffer(b->write, l->offsets->buffer);
            launch_add_buffer(b->write, l->ranks ? l->ranks->buffer : NULL);
        }
    }
    launch_add_buffer(b->write, b->fault->buffer);
    return finish_pass(b->write, args);
}

static riffle_status check_arguments(const arguments *args, const riffle_builder_desc *desc)
{
    riffle_context *context = args->context;
    TRY(arguments_check(args, desc->name));
    TRY(source_check_code(context, &desc->code));
    for (const riffle_arg *arg = args->args; arg && arg < args->args + args->count; arg++) {
        if (arg->access != RIFFLE_IN)
            return context_refuse(context,
                                  "builder '%s' runs its body twice, so it can only read '%s'",
                                  desc->name, arg->name);
        if (strcmp(arg->name, "i") == 0)
            return context_refuse(context,
                                  "builder '%s': 'i' is the object, so it cannot name an argument",
                                  desc->name);
    }
    if (!desc->body.text || !desc->list_count || !desc->lists)
        return context_refuse(context, "builder '%s' needs a body and a list", desc->name);
    if (desc->objects > (desc->wide ? INT64_MAX : INT32_MAX))
        return context_refuse(context, "builder '%s' has too many objects for its indices",
                              desc->name);
    return RIFFLE_OK;
}

static riffle_status builder_create(riffle_context *context, const riffle_builder_desc *given,
                                    riffle_builder **out)
{
    riffle_builder_desc desc;
    TRY(slot_begin(context, out));
    TRY(descriptor_read(context, "the builder's descriptor", given, &desc, sizeof desc));
    TRY(reserved_check(context, "the builder's descriptor", desc.reserved));
    desc.name = desc.name ? desc.name : "lists";
    arguments args = {context, 1, desc.objects, desc.arg_count, desc.args, NULL, NULL};
    TRY(check_arguments(&args, &desc));

    AUTO_DROP riffle_builder *b = NULL;
    TRY(object_create(context, sizeof *b, builder_release, &b));
    b->objects = desc.objects;
    b->index_type = desc.wide ? RIFFLE_INT64 : RIFFLE_INT32;
    TRY(memory_allocate(context, desc.list_count, sizeof *b->lists, &b->lists));
    for (size_t n = 0; n < desc.list_count; n++)
        TRY(add_list(b, &desc.lists[n]));

    AUTO_TEXT text source = {0};
    builder_write_source(&source, b, &desc, &args);
    launch_desc pass = {desc.name, "lists", arguments_bytes(&args), NULL, "rf_count"};
    TRY(program_build(context, desc.name, &source, NULL, &pass.program));
    TRY(make_count(b, &pass, &args));
    pass.entry = "rf_write";
    TRY(make_write(b, &pass, &args));
    *out = object_keep(b);
    return RIFFLE_OK;
}

static riffle_status builder_bind(riffle_builder *b, const char *name, double value)
{
    if (!b)
        return RIFFLE_ERROR_ARGUMENT;
    TRY(kernel_bind(b->write, name, value));
    return kernel_bind(b->count, name, value);
}

static riffle_status read_total(riffle_matrix *sums, size_t *total)
{
    AUTO_DROP riffle_matrix *last = NULL;
    int64_t value;
    TRY(matrix_slice(sums, RIFFLE_ALL, RIFFLE_ALL, (riffle_range){sums->elements - 1, 1}, &last));
    TRY(matrix_read(last, &value));
    *total = (size_t)value;
    return RIFFLE_OK;
}

static riffle_status allocate_rows(const riffle_builder *b, const list *l, riffle_list *result)
{
    result->rows = b->objects;
    TRY(read_total(l->offsets, &result->total));
    if (b->index_type == RIFFLE_INT32 && result->total > INT32_MAX)
        return context_refuse(b->base.context,
                              "list '%s' has %zu values, too many for 32-bit indices; set `wide`",
                              l->name, result->total);
    if (l->ranks) {
        TRY(read_total(l->ranks, &result->rows));
        TRY(vector_create(b, b->index_type, result->rows, &result->objects));
    }
    return vector_create(b, b->index_type, result->rows + 1, &result->starts);
}

/* Makes the matrices of list n, and points the write pass at them. */
static riffle_status allocate_list(riffle_builder *b, size_t n, riffle_list *results)
{
    const list *l = &b->lists[n];
    riffle_list *result = &results[n];
    if (l->owner == l) {
        TRY(allocate_rows(b, l, result));
    } else {
        result->rows = results[l->owner - b->lists].rows;
        result->total = results[l->owner - b->lists].total;
    }
    TRY(vector_create(b, l->type, result->total, &result->values));

    const riffle_matrix *outputs[OUTPUTS_PER_LIST] = {
        [VALUES] = result->values, [STARTS] = result->starts, [OBJECTS] = result->objects};
    for (size_t k = 0; k < OUTPUTS_PER_LIST; k++)
        if (outputs[k])
            TRY(launch_set_bytes(b->write, n * OUTPUTS_PER_LIST + k, sizeof(cl_mem),
                                 &outputs[k]->buffer->cl));
    return RIFFLE_OK;
}

static riffle_status check_fault(riffle_builder *b)
{
    int32_t fault;
    TRY(matrix_download(b->fault, &fault));
    if (!fault)
        return RIFFLE_OK;
    TRY(matrix_write(b->fault, &(int32_t){0}));
    const list *l = &b->lists[fault - 1];
    return context_refuse(b->base.context,
                          "an object appended a different number of values to '%s' than were "
                          "counted for '%s'",
                          l->name, l->owner->name);
}

static riffle_status build_lists(riffle_builder *b, riffle_list *results)
{
    riffle_context *context = b->base.context;
    TRY(context_finish(context));
    TRY(kernel_run(b->count, 0, NULL, NULL));
    TRY(context_finish(context));
    for (size_t n = 0; n < b->list_count; n++)
        if (b->lists[n].owner)
            TRY(allocate_list(b, n, results));
    TRY(kernel_run(b->write, 0, NULL, NULL));
    return check_fault(b);
}

static riffle_status builder_run(riffle_builder *b, riffle_list *results)
{
    if (!b)
        return RIFFLE_ERROR_ARGUMENT;
    if (!results)
        return context_refuse(b->base.context, "there is no place for the builder's lists");
    memset(results, 0, b->list_count * sizeof *results);
    riffle_status status = build_lists(b, results);
    for (size_t n = 0; status != RIFFLE_OK && n < b->list_count; n++) {
        object_drop(results[n].starts);
        object_drop(results[n].values);
        object_drop(results[n].objects);
        results[n] = (riffle_list){0};
    }
    return status;
}

static void builder_destroy(riffle_builder *b)
{
    object_drop(b);
}

const riffle_lists_api lists_extension = {sizeof lists_extension, scan_create, builder_create,
                                          builder_bind,           builder_run, builder_destroy};
