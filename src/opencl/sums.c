#include "opencl/sums.h"

#include "codegen/body.h"
#include "opencl/launch.h"
#include "opencl/view.h"

static bool adds_to(const riffle_arg *arg, const riffle_matrix *target)
{
    return arg->access == RIFFLE_ADD && matrix_same_entries(arg->view->matrix, target);
}

/* A side is one of the arguments that add to a target. */
static size_t side_count(const arguments *a, const riffle_matrix *target)
{
    size_t count = 0;
    for (size_t i = 0; i < a->count; i++)
        count += adds_to(&a->args[i], target);
    return count;
}

bool sums_start_at(const arguments *a, size_t i)
{
    bool starts = a->args[i].access == RIFFLE_ADD;
    for (size_t j = 0; starts && j < i; j++)
        starts = !adds_to(&a->args[j], a->args[i].view->matrix);
    return starts;
}

static riffle_status bystander_check(const arguments *a, const char *name, const riffle_arg *added,
                                     const riffle_arg *other, bool *overlaps)
{
    const riffle_matrix *values = other->view ? other->view->matrix : other->matrix;
    if (other->access == RIFFLE_ADD || !values)
        return RIFFLE_OK;
    *overlaps |= matrix_overlaps(values, added->view->matrix);
    if (other->access != RIFFLE_IN && (*overlaps || other->scope != RIFFLE_EACH))
        return context_refuse(a->context,
                              "kernel '%s' adds to '%s', so it may write '%s' only with "
                              "RIFFLE_EACH, and only where nothing else writes or adds",
                              name, added->name, other->name);
    return RIFFLE_OK;
}

riffle_status sums_check(const arguments *a, const char *name, bool *overlaps)
{
    for (size_t first = 0; first < a->count; first++) {
        if (!sums_start_at(a, first))
            continue;
        size_t sides = side_count(a, a->args[first].view->matrix);
        if (size_round_up(a->elements, a->context->lanes) * a->points * sides > UINT32_MAX)
            return context_decline(a->context, "kernel '%s' adds 2^32 or more terms to a matrix",
                                   name);
        for (size_t i = 0; i < a->count; i++)
            TRY(bystander_check(a, name, &a->args[first], &a->args[i], &overlaps[i]));
    }
    return RIFFLE_OK;
}

static void accumulation_add(text *t, const arguments *a, const riffle_matrix *target, size_t v)
{
    size_t side = side_count(a, target);
    text_add(t, "rf_sum_%zu += ", v);
    for (size_t i = a->count; i--;) {
        if (!adds_to(&a->args[i], target))
            continue;
        if (--side)
            text_add(t, "rf_side == %zu ? ", side);
        text_add(t, "%s", a->args[i].name);
        source_add_subscripts(t, v, target->vars, a->args[i].groups);
        text_add(t, side ? " : " : ";\n");
    }
}

void sums_add_kernel(text *t, const riffle_pointwise_desc *desc, const arguments *a, size_t first,
                     size_t run)
{
    const riffle_matrix *target = a->args[first].view->matrix;
    const char *type = type_name(target->type);
    text_add(
        t,
        "\nkernel void rf_pointwise(ulong rf_count, global const long *rf_places,\n"
        "global const uint *rf_starts, global const uint *rf_terms, RF_MATRIX(%s, rf_target),\n",
        type);
    arguments_add_opening(t, a);
    if (a->context->is_cpu)
        text_add(t, "RF_LONE_ITEM;\n");
    text_add(t,
             "for (uint rf_k = 0; rf_k < %1$zu; rf_k++) {\n"
             "const ulong rf_n = get_global_id(0) * %1$zu + rf_k;\n"
             "if (rf_n >= rf_count)\nbreak;\nconst long rf_where = rf_places[rf_n];\n",
             run);
    for (size_t v = 0; v < target->vars; v++)
        text_add(t, "%1$s rf_sum_%2$zu = RF_VIA(rf_target, rf_where, %2$zu);\n", type, v);

    text_add(
        t,
        "for (uint rf_t = rf_starts[rf_n], rf_end = rf_starts[rf_n + 1]; rf_t < rf_end; rf_t++) {\n"
        "const uint rf_side = rf_terms[rf_t] %% %1$zu, rf_item = rf_terms[rf_t] / %1$zu;\n"
        "const ulong rf_p = RF_POINT(rf_item, %2$zu), rf_e = RF_ELEMENT(rf_item, %2$zu);\n",
        side_count(a, target), a->points);
    arguments_add_loads(t, a);
    body_add(t, &desc->body, &desc->code, CONTINUE_DROPS_ENTRY);
    for (size_t v = 0; v < target->vars; v++)
        accumulation_add(t, a, target, v);
    text_add(t, "}\n");

    for (size_t v = 0; v < target->vars; v++)
        text_add(t, "RF_VIA(rf_target, rf_where, %1$zu) = rf_sum_%1$zu;\n", v);
    text_add(t, "}\n}\n");
}

/* Where each term goes, as [side][entry], counted from the start of the target's first variable. */
static riffle_status destinations_read(const arguments *a, const riffle_matrix *target,
                                       int64_t *destinations)
{
    size_t entries = a->points * a->elements, count = 0;
    for (size_t i = 0; i < a->count; i++)
        if (adds_to(&a->args[i], target))
            TRY(matrix_read(a->args[i].view->items, destinations + entries * count++));
    for (size_t i = 0; i < entries * count; i++)
        destinations[i] -= (int64_t)(target->first_var * target->leading_dimension);
    return RIFFLE_OK;
}

static riffle_status table_pass(riffle_kernel *launch, size_t bytes, const void *data)
{
    AUTO_DROP buffer *table = NULL;
    TRY(buffer_create(launch->base.context, bytes, data, &table));
    launch_add_buffer(launch, table);
    launch->bytes += bytes;
    return RIFFLE_OK;
}

/* A counting sort of the terms by place. A term is its entry, in the order of memory, and side. */
riffle_status sums_pass(riffle_kernel *launch, const arguments *a, size_t first, size_t *count)
{
    riffle_context *context = a->context;
    const riffle_matrix *target = a->args[first].view->matrix;
    size_t entries = a->points * a->elements, sides = side_count(a, target);
    size_t total = entries * sides, span = target->leading_dimension, lanes = context->lanes;
    AUTO_FREE int64_t *destinations = NULL, *places = NULL;
    AUTO_FREE uint32_t *next = NULL, *starts = NULL, *terms = NULL;
    TRY(memory_allocate(context, total, sizeof *destinations, &destinations));
    TRY(memory_allocate(context, total, sizeof *terms, &terms));
    TRY(memory_allocate(context, span, sizeof *next, &next));
    TRY(memory_allocate(context, size_min(span, total), sizeof *places, &places));
    TRY(memory_allocate(context, size_min(span, total) + 1, sizeof *starts, &starts));
    TRY(destinations_read(a, target, destinations));

    for (size_t i = 0; i < total; i++)
        next[destinations[i]]++;
    size_t n = 0;
    for (size_t place = 0; place < span; place++) {
        if (!next[place])
            continue;
        places[n] = (int64_t)(target->first_var * span + place);
        starts[n + 1] = starts[n] + next[place];
        next[place] = starts[n++];
    }
    for (size_t i = 0; i < entries; i++) {
        size_t p = i % a->points, e = i / a->points;
        size_t item = (e / lanes * a->points + p) * lanes + e % lanes;
        for (size_t side = 0; side < sides; side++)
            terms[next[destinations[side * entries + i]]++] = item * sides + side;
    }

    launch_add_long(launch, (int64_t)n);
    TRY(table_pass(launch, n * sizeof *places, places));
    TRY(table_pass(launch, (n + 1) * sizeof *starts, starts));
    TRY(table_pass(launch, total * sizeof *terms, terms));
    launch_add_matrix(launch, target);
    launch->bytes += 2 * n * target->vars * type_size(target->type);
    arguments_pass(launch, a);
    *count = n;
    return RIFFLE_OK;
}
