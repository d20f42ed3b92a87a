/* The provider that runs all of an element kernel's stages in one launch, and its choice among the
 * generator's approaches. */
#include "codegen/emit.h"
#include "codegen/face_table.h"
#include "opencl/choice.h"
#include "opencl/event.h"
#include "opencl/fused_launch.h"
#include "opencl/provider.h"

#include <math.h>

/* For each compute unit: enough for several rounds of groups, and to overflow the caches. */
enum { TRIAL_POINTS = 8192 };
/* A context starts no new trial once it has spent this long on the rivals of first guesses. */
static const double rival_seconds = 4;
/* A rival must win clearly, so that noise seldom decides. */
static const double clear_win = 0.97;

static riffle_status check_limits(riffle_context *context, const element_plan *plan)
{
    if (plan_matrix_count(plan) > FUSED_MAX_MATRICES)
        return context_decline(context, "it uses more than %d matrices", FUSED_MAX_MATRICES);
    if (plan->elements > INT32_MAX)
        return context_decline(context, "it has more than 2^31 elements");
    for (const plan_space *s = plan->spaces; s < plan->spaces + plan->space_count; s++)
        if (s->faces && face_table_obstacle(s->faces))
            return context_decline(context, "%s", face_table_obstacle(s->faces));
    return RIFFLE_OK;
}

static cache_key key_mix_text(cache_key key, const char *string)
{
    return cache_key_mix(key, string ? string : "", string ? strlen(string) : 0);
}

#define KEY_MIX(key, ...)                                                                          \
    cache_key_mix(key, (size_t[]){__VA_ARGS__}, sizeof((size_t[]){__VA_ARGS__}))

/* Kernels that differ only in their matrices, or little in size, share a choice. */
static cache_key choice_key(const riffle_context *context, const element_plan *plan,
                            const approach_list *list)
{
    cache_key key = cache_key_start(context, "approach");
    key = KEY_MIX(key, context->real, context->lanes, context->settings.tuning,
                  (size_t)log2((double)plan->elements + 1));
    for (const approach *a = list->items; a < list->items + list->count; a++)
        key = KEY_MIX(key, a->ways, a->insists, a->elements, a->items, a->registers, a->deals,
                      a->keeps, a->stages, a->writes_out, a->streams, a->looks_ahead, a->backwards);
    for (const plan_space *s = plan->spaces; s < plan->spaces + plan->space_count; s++)
        key = KEY_MIX(key, s->points, s->faces ? s->faces->face_count : 0);
    for (const plan_field *f = plan->fields; f < plan->fields + plan->field_count; f++)
        key = KEY_MIX(key_mix_text(key, f->name), f->space, f->vars, f->flags, f->temporary);
    for (const plan_stage *s = plan->stages; s < plan->stages + plan->stage_count; s++) {
        key = KEY_MIX(key_mix_text(key, s->body.text), s->kind, s->in, s->out, s->loop != NULL);
        if (s->values)
            key = cache_key_mix(key, s->values, s->rows * s->columns * sizeof *s->values);
    }
    return key_mix_text(key, plan->code.prelude.text);
}

/* The elements to time, or 0. Only lanewise code is sure to end whatever its matrices hold now. */
static size_t trial_elements(const riffle_context *context, const element_plan *plan)
{
    size_t points = 1;
    for (const plan_space *s = plan->spaces; s < plan->spaces + plan->space_count; s++)
        points = size_max(points, s->faces ? 0 : s->points);
    size_t wanted = size_divide_up(TRIAL_POINTS * context->target.units, points);

    tuning_choice tuning = context->settings.tuning;
    bool pays = context->device.type & CL_DEVICE_TYPE_GPU && 2 * plan->elements >= wanted;
    bool allowed = plan->lanewise && (tuning == TUNING_ALWAYS || (tuning == TUNING_AUTO && pays));
    return allowed ? size_min(wanted, plan->elements) : 0;
}

/* One that cannot be timed, for want of memory or otherwise, is just not the best. */
static size_t fastest(riffle_context *context, const element_plan *plan, const approach *list,
                      size_t count, size_t elements)
{
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < count && context->rival_seconds < rival_seconds; i++) {
        double start = clock_seconds(), seconds;
        bool timed = fused_launch_time(context, plan, &list[i], elements, &seconds) == RIFFLE_OK;
        if (timed && seconds < clear_win * least) {
            best = i;
            least = seconds;
        }
        context->rival_seconds += i ? clock_seconds() - start : 0;
    }
    return best;
}

riffle_status fused_element_create(riffle_context *context, const element_plan *plan,
                                   riffle_kernel **out)
{
    approach_list list;
    TRY(check_limits(context, plan));
    if (approaches_list(plan, &context->target, context->settings.way, &list) != RIFFLE_OK)
        return context_fail(context, RIFFLE_ERROR_MEMORY, "out of host memory");

    cache_key key = choice_key(context, plan, &list);
    size_t chosen = 0, elements = trial_elements(context, plan);
    size_t rivals = context->settings.tuning == TUNING_ALWAYS ? list.count : list.rivals;
    bool known = choice_recall(context, key, list.count, &chosen);
    /* Queued work would spoil the timing, and some may be waiting for the caller. */
    bool timed = !known && rivals > 1 && elements && context_finish(context) == RIFFLE_OK;
    if (timed)
        chosen = fastest(context, plan, list.items, rivals, elements);

    riffle_status status = fused_launch_create(context, plan, &list, &chosen, out);
    if (status == RIFFLE_OK && !known)
        choice_remember(context, key, chosen, timed);
    return status;
}
