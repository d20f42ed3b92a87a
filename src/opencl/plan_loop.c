/* Checking an element kernel's loops against its stages. */
#include "opencl/plan.h"

#include <string.h>

static riffle_status condition_find(riffle_context *context, const element_plan *plan,
                                    const char *name, size_t *field)
{
    for (*field = 0; name && *field < plan->field_count; ++*field) {
        const plan_field *f = &plan->fields[*field];
        if (!strcmp(f->name, name) && f->temporary && f->vars == 1 &&
            plan_is_one_point(plan, f->space))
            return RIFFLE_OK;
    }
    return context_refuse(context,
                          "its condition must name a temporary of one point and one variable");
}

static riffle_status looped_stage_check(riffle_context *context, const element_plan *plan,
                                        const plan_stage *stage)
{
    if (stage->kind == RIFFLE_STAGE_SCATTER)
        return context_refuse(context, "it cannot scatter");
    for (const plan_use *use = stage->uses; use < stage->uses + stage->use_count; use++)
        if (use->access != RIFFLE_IN && !plan->fields[use->field].temporary)
            return context_refuse(context, "it writes '%s', which is not a temporary",
                                  plan->fields[use->field].name);
    return RIFFLE_OK;
}

static riffle_status loop_take(riffle_context *context, element_plan *plan, riffle_loop given,
                               size_t first_free, plan_loop *loop)
{
    if (given.first_stage < first_free || given.first_stage >= plan->stage_count ||
        !given.stage_count || given.stage_count > plan->stage_count - given.first_stage)
        return context_refuse(context, "it needs stages of its own, after those of earlier loops");
    if (!given.turns || given.turns > RIFFLE_MAX_TURNS)
        return context_refuse(context, "it needs from 1 to %d turns", RIFFLE_MAX_TURNS);

    loop->turns = given.turns;
    TRY(condition_find(context, plan, given.condition, &loop->condition));
    for (size_t i = given.first_stage; i < given.first_stage + given.stage_count; i++) {
        plan->stages[i].loop = loop;
        TRY(looped_stage_check(context, plan, &plan->stages[i]));
    }
    return RIFFLE_OK;
}

/* A loop may take no turn, so nothing outside it can count on what it writes. */
static bool is_always_written_first(const element_plan *plan, size_t field)
{
    bool outside = false, written = false;
    for (size_t i = 0; i < plan->stage_count; i++) {
        const plan_stage *stage = &plan->stages[i];
        if (plan_crosses_loop(plan, i))
            written = outside;
        if (stage->loop && stage->loop->condition == field && !outside)
            return false;
        for (const plan_use *use = stage->uses; use < stage->uses + stage->use_count; use++) {
            if (use->field == field && use->access != RIFFLE_OUT && !written)
                return false;
            written |= use->field == field;
        }
        outside = stage->loop ? outside : written;
    }
    return true;
}

riffle_status plan_add_loops(riffle_context *context, element_plan *plan, size_t count,
                             const riffle_loop *loops)
{
    if (count && !loops)
        return context_refuse(context, "loops are counted but NULL");
    TRY(memory_allocate(context, count, sizeof *plan->loops, &plan->loops));
    for (size_t i = 0, first_free = 0; i < count; i++) {
        riffle_status status = loop_take(context, plan, loops[i], first_free, &plan->loops[i]);
        if (status != RIFFLE_OK)
            return context_fail(context, status, "loop %zu: %s", i, context_error(context));
        first_free = loops[i].first_stage + loops[i].stage_count;
    }

    for (size_t f = 0; f < plan->field_count; f++)
        if (plan->fields[f].temporary && !is_always_written_first(plan, f))
            return context_refuse(context,
                                  "the temporary '%s' is read before it is written, if loops take "
                                  "no turn",
                                  plan->fields[f].name);
    return RIFFLE_OK;
}
