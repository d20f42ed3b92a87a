#include "codegen/design.h"

#include "codegen/ways.h"

#include <stdlib.h>

riffle_status design_create(const element_plan *plan, const target *device, const approach *how,
                            design *d)
{
    if (target_has_warps(device)) {
        TRY(reductions_split(plan, &d->split));
        plan = &d->split.plan;
    }
    d->plan = plan;
    /* Without warps the code is the same whichever faces are active, so blocks share it. */
    TRY(term_list_create(plan, !target_has_warps(device), &d->terms));
    TRY(host_allocate(plan->space_count, sizeof *d->rules, &d->rules));
    TRY(ways_assign(&(way_request){plan, device, how}, &d->terms, d->rules));
    TRY(schedule_create(plan, &d->terms, how->stages, &d->schedule));
    d->group = (group_shape){
        .schedule = &d->schedule, .target = device, .approach = how, .rules = d->rules};
    TRY(group_shape_create(&d->group));

    emitter e = {&d->source, &d->tables, plan, device, &d->terms, &d->schedule, &d->group};
    for (term *t = d->terms.terms; t < d->terms.terms + d->terms.term_count; t++)
        if (t->way->tabulate)
            TRY(t->way->tabulate(&e, t));
    TRY(emit_kernel(&e));
    return d->source.failed ? RIFFLE_ERROR_MEMORY : RIFFLE_OK;
}

void design_free(design *d)
{
    text_free(&d->source);
    tables_free(&d->tables);
    group_shape_free(&d->group);
    schedule_free(&d->schedule);
    free(d->rules);
    term_list_free(&d->terms);
    split_plan_free(&d->split);
}
