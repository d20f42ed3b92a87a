#include "codegen/reductions.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHORTEST_SPLIT = 16 }; /* points; with fewer, the extra barrier costs as much as it saves */

/* The points of the first step's output, or 0 to leave the stage as it is. */
static size_t partial_points(const element_plan *plan, const plan_stage *stage)
{
    if (stage->kind < RIFFLE_STAGE_SUM)
        return 0;
    const plan_space *space = &plan->spaces[plan->fields[stage->in].space];
    size_t root = (size_t)ceil(sqrt((double)space->points));
    if (space->points < SHORTEST_SPLIT)
        return 0;
    return space->faces ? size_min(root, space->faces->max_face_points) : root;
}

static void add_two_steps(split_plan *split, size_t index, plan_stage stage, size_t points)
{
    element_plan *plan = &split->plan;
    size_t space = plan->space_count++, partial = plan->field_count++;
    snprintf(split->names[index], sizeof *split->names, "rf_part_%zu", index);
    plan->spaces[space] = (plan_space){.points = points};
    plan->fields[partial] = (plan_field){split->names[index], space, plan->fields[stage.in].vars,
                                         .temporary = true, .written = true};

    const size_t chain[] = {stage.in, partial, stage.out};
    for (size_t step = 0; step < 2; step++) {
        stage.in = chain[step];
        stage.out = chain[step + 1];
        stage.space = plan->fields[stage.out].space;
        stage.uses = split->uses[index] + 2 * step;
        stage.uses[0] = (plan_use){stage.in, RIFFLE_IN};
        stage.uses[1] = (plan_use){stage.out, RIFFLE_OUT};
        plan->stages[plan->stage_count++] = stage;
    }
}

riffle_status reductions_split(const element_plan *source, split_plan *split)
{
    element_plan *plan = &split->plan;
    size_t more = source->stage_count;
    *plan = *source;
    plan->spaces = NULL, plan->fields = NULL, plan->stages = NULL, plan->stage_count = 0;
    TRY(host_allocate(source->space_count + more, sizeof *plan->spaces, &plan->spaces));
    TRY(host_allocate(source->field_count + more, sizeof *plan->fields, &plan->fields));
    TRY(host_allocate(source->stage_count + more, sizeof *plan->stages, &plan->stages));
    TRY(host_allocate(more, sizeof *split->uses, &split->uses));
    TRY(host_allocate(more, sizeof *split->names, &split->names));
    memcpy(plan->spaces, source->spaces, source->space_count * sizeof *plan->spaces);
    memcpy(plan->fields, source->fields, source->field_count * sizeof *plan->fields);

    for (size_t i = 0; i < source->stage_count; i++) {
        size_t points = partial_points(source, &source->stages[i]);
        if (points > 1)
            add_two_steps(split, i, source->stages[i], points);
        else
            plan->stages[plan->stage_count++] = source->stages[i];
    }
    return RIFFLE_OK;
}

void split_plan_free(split_plan *split)
{
    free(split->plan.spaces);
    free(split->plan.fields);
    free(split->plan.stages);
    free(split->uses);
    free(split->names);
}
