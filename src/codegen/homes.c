/* Where a group's fields lie between phases. Those that are never alive together share memory. */
#include "codegen/group.h"

enum { MAX_KEPT_VARS = 8 };

bool group_keeps(const group_shape *group, const phase *p, size_t field, unsigned role)
{
    return p->roles[field] & (role == ROLE_TO_CHIP ? ROLE_OWN_OUT : ROLE_OWN_IN) &&
           group->spaces[p->space].keeps &&
           group->schedule->plan->fields[field].vars <= MAX_KEPT_VARS;
}

size_t group_place(const group_shape *group, size_t field, size_t member, size_t point,
                   size_t variable)
{
    const plan_field *f = &group->schedule->plan->fields[field];
    const space_shape *space = &group->spaces[f->space];
    size_t n = member * space->pitch + point;
    return group->target->banks ? variable * space->stride + n : n * f->vars + variable;
}

static bool phase_needs_home(const group_shape *group, const phase *p, size_t f)
{
    return p->roles[f] & (ROLE_OPERAND | ROLE_PRODUCT) || (p->loop && p->loop->condition == f) ||
           (p->roles[f] & ROLE_FROM_CHIP && !group_keeps(group, p, f, ROLE_FROM_CHIP)) ||
           (p->roles[f] & ROLE_TO_CHIP && !group_keeps(group, p, f, ROLE_TO_CHIP));
}

static void find_lifetimes(group_shape *group)
{
    const schedule *s = group->schedule;
    for (size_t f = 0; f < s->plan->field_count; f++) {
        field_home *home = &group->homes[f];
        *home = (field_home){.offset = SIZE_MAX};
        for (size_t p = 0; p < s->phase_count; p++) {
            if (!phase_needs_home(group, &s->phases[p], f))
                continue;
            home->first_phase = home->stored ? home->first_phase : p;
            /* What comes from outside a loop is needed again in its next turn. */
            const phase *now = &s->phases[p];
            bool again = now->loop && now->loop != s->phases[home->first_phase].loop;
            home->last_phase = again ? (size_t)(phase_at_loop_end(s, now) - s->phases) : p;
            home->stored = true;
        }
    }
}

/* Even, so that pairs of reals can be read at once. */
static size_t field_size(const element_plan *plan, const group_shape *group, size_t f)
{
    return size_round_up(plan->fields[f].vars * group->spaces[plan->fields[f].space].stride, 2);
}

/* The lowest offset at which a field meets no placed field that is alive at the same time. */
static size_t first_gap(const element_plan *plan, const group_shape *group, size_t f, bool spilled)
{
    const field_home *home = &group->homes[f];
    size_t offset = 0, size = field_size(plan, group, f);
    for (size_t g = 0; g < plan->field_count; g++) {
        const field_home *other = &group->homes[g];
        if (!other->stored || other->offset == SIZE_MAX || other->spilled != spilled ||
            other->last_phase < home->first_phase || home->last_phase < other->first_phase)
            continue;
        size_t end = other->offset + field_size(plan, group, g);
        if (other->offset < offset + size && offset < end) {
            offset = end;
            g = SIZE_MAX; /* start again */
        }
    }
    return offset;
}

static size_t largest_unplaced(const element_plan *plan, const group_shape *group)
{
    size_t best = PLAN_NONE;
    for (size_t f = 0; f < plan->field_count; f++)
        if (group->homes[f].stored && group->homes[f].offset == SIZE_MAX &&
            (best == PLAN_NONE || field_size(plan, group, f) > field_size(plan, group, best)))
            best = f;
    return best;
}

void group_place_fields(group_shape *group, size_t capacity)
{
    const element_plan *plan = group->schedule->plan;
    find_lifetimes(group);
    group->chip_size = group->spilled_size = 0;
    for (size_t f; (f = largest_unplaced(plan, group)) != PLAN_NONE;) {
        size_t size = field_size(plan, group, f);
        bool spilled = first_gap(plan, group, f, false) + size > capacity;
        group->homes[f].offset = first_gap(plan, group, f, spilled);
        group->homes[f].spilled = spilled;
        size_t *total = spilled ? &group->spilled_size : &group->chip_size;
        *total = size_max(*total, group->homes[f].offset + size);
    }
}
