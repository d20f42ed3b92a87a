#include "codegen/group.h"

#include "codegen/deal.h"

#include <stdlib.h>

enum {
    MIN_ITEMS = 64,
    MAX_ITEMS = 256,
    MAX_ELEMENTS = 128,
    MIN_PAIRED_POINTS = 15,    /* with fewer, a point of padding idles too many work-items */
    CHIP_BYTES_PER_ITEM = 256, /* beyond this, local memory limits how many work-items run */
    ELEMENTS_PER_UNIT = 512,   /* enough to keep a compute unit busy for several rounds */
    SPILLING_GROUPS_PER_UNIT = 4,
    GATED_GROUPS_PER_UNIT = 128
};

static size_t most_active_faces(const group_shape *group, const plan_faces *faces)
{
    size_t most = 1;
    for (size_t g = 0; g < group->count; g++) {
        size_t active = 0;
        for (size_t i = g * group->elements; i < (g + 1) * group->elements; i++) {
            size_t element = group->members ? group->members[i] : i;
            if (element < faces->elements)
                active += (size_t)__builtin_popcount(active_faces(faces, element));
        }
        most = size_max(most, active);
    }
    return most;
}

/* Deals by the face space with most points, unless elements do as well in their order. */
static riffle_status find_members(group_shape *group)
{
    const element_plan *plan = group->schedule->plan;
    const plan_faces *faces = NULL;
    for (const plan_space *s = plan->spaces; s < plan->spaces + plan->space_count; s++)
        if (s->faces && (!faces || s->faces->active_points > faces->active_points))
            faces = s->faces;

    free(group->members);
    group->members = NULL;
    group->count = size_divide_up(plan->elements, group->elements);
    if (!group->approach->deals || !faces || plan_is_gated(plan))
        return RIFFLE_OK;

    size_t in_order = most_active_faces(group, faces);
    TRY(deal_elements(faces, group->elements, &group->members, &group->count));
    if (most_active_faces(group, faces) >= in_order) {
        free(group->members);
        group->members = NULL;
        group->count = size_divide_up(plan->elements, group->elements);
    }
    return RIFFLE_OK;
}

static size_t stride_for(stride_rule rule, size_t span)
{
    return rule == STRIDE_FOURS ? size_round_up(span + 4, 8) - 4
           : rule == STRIDE_ODD ? span | 1
                                : span;
}

static riffle_status fill_warps(group_shape *group, size_t elements, size_t items, size_t capacity)
{
    const element_plan *plan = group->schedule->plan;
    group->elements = elements;
    group->items = items;
    TRY(find_members(group));
    size_t record_words = elements; /* at most, for the copies of its members and links */
    for (size_t i = 0; i < plan->space_count; i++) {
        const plan_faces *faces = plan->spaces[i].faces;
        space_shape *space = &group->spaces[i];
        space->slots = faces ? most_active_faces(group, faces) : 0;
        space->span = (faces ? space->slots : elements) * space->pitch;
        space->stride = stride_for(group->rules[i], space->span);
        space->keeps = group->approach->keeps && space->span <= items;
        record_words += faces ? 2 * space->slots + elements + 2 : 0;
    }
    size_t held = record_words * sizeof(uint32_t);
    group_place_fields(
        group, capacity - size_min(capacity, size_divide_up(held, group->target->real_bytes)));
    return RIFFLE_OK;
}

/* The work-items that an element takes up in a phase, on average. */
static double busy_points(const schedule *s, const group_shape *group, size_t p)
{
    const plan_faces *faces = s->plan->spaces[s->phases[p].space].faces;
    return faces ? (double)faces->active_points / size_max(s->plan->elements, 1)
                 : group->spaces[s->phases[p].space].pitch;
}

static size_t widest_phase(const schedule *s, const group_shape *group)
{
    double points = 1;
    for (size_t p = 0; p < s->phase_count; p++)
        if (busy_points(s, group, p) > points)
            points = busy_points(s, group, p);
    return (size_t)(points + 0.5);
}

/* Small groups wait least at barriers, so take the smallest that leaves few lanes idle. */
static size_t best_element_count(const schedule *s, const group_shape *group, size_t most,
                                 size_t max_items)
{
    size_t best = 1, points = widest_phase(s, group);
    double best_cost = 0;
    for (size_t n = 1; n <= most && (n == 1 || n * points <= max_items); n++) {
        double cost = 0;
        for (size_t p = 0; p < s->phase_count; p++) {
            size_t busy = (size_t)(n * busy_points(s, group, p) + 0.5);
            cost += (double)size_divide_up(busy, group->target->warp) / n;
        }
        cost *= 1 + (double)(n * points) / (3 * MAX_ITEMS);
        if (best * points <= MIN_ITEMS - MIN_ITEMS / 8 || n == 1 || cost < 0.94 * best_cost) {
            best = n;
            best_cost = cost;
        }
    }
    return best;
}

/* For how many passes a group holds registers, times its work-items, for each element. */
static double holding_cost(const schedule *s, const group_shape *group, size_t elements,
                           size_t items)
{
    size_t passes = 0;
    for (size_t p = 0; p < s->phase_count; p++)
        passes += size_divide_up((size_t)(elements * busy_points(s, group, p) + 0.5), items);
    return (double)(passes * items) / elements;
}

/* Where most work-items would idle in most phases, as in 2D, they do better with two points each.
 */
static riffle_status try_two_passes(const schedule *s, group_shape *group, size_t capacity)
{
    const target *t = group->target;
    size_t before = group->elements, items = group->items;
    size_t elements = (size_t)2 * MIN_ITEMS / widest_phase(s, group);
    if (!elements || t->max_items < MIN_ITEMS || s->plan->elements < ELEMENTS_PER_UNIT * t->units ||
        holding_cost(s, group, elements, MIN_ITEMS) > 0.8 * holding_cost(s, group, before, items))
        return RIFFLE_OK;

    TRY(fill_warps(group, elements, MIN_ITEMS,
                   size_min(capacity, MIN_ITEMS * CHIP_BYTES_PER_ITEM / t->real_bytes)));
    return group->spilled_size ? fill_warps(group, before, items, capacity) : RIFFLE_OK;
}

/* Each running group needs a patch of the spill area. Behind a gate most groups have nothing to do,
 * and starting them would be most of the cost. */
static size_t groups_per_unit(const element_plan *plan, const group_shape *group)
{
    if (group->spilled_size)
        return SPILLING_GROUPS_PER_UNIT;
    return plan_is_gated(plan) ? GATED_GROUPS_PER_UNIT : 0;
}

static size_t fitting_items(const group_shape *group, size_t elements, size_t max_items)
{
    size_t points = elements * widest_phase(group->schedule, group);
    size_t items = size_divide_up(points, size_divide_up(points, max_items));
    items = group->approach->items ? size_min(group->approach->items, points) : items;
    return size_min(size_round_up(items, group->target->warp), max_items);
}

static riffle_status shape_for_warps(const schedule *s, group_shape *group)
{
    const target *t = group->target;
    size_t capacity = t->local_bytes / t->real_bytes, wanted = group->approach->elements;
    size_t max_items = size_min(t->max_items, MAX_ITEMS);
    for (size_t i = 0; i < s->plan->space_count; i++)
        if (group->rules[i] == STRIDE_PAIRED && !s->plan->spaces[i].faces &&
            group->spaces[i].pitch >= MIN_PAIRED_POINTS)
            group->spaces[i].pitch = size_round_up(group->spaces[i].pitch, 2);

    group->width = 1;
    for (size_t most = MAX_ELEMENTS; most; most = group->spilled_size ? group->elements - 1 : 0) {
        size_t elements =
            wanted ? size_min(wanted, most) : best_element_count(s, group, most, max_items);
        TRY(fill_warps(group, elements, fitting_items(group, elements, max_items), capacity));
    }
    if (!wanted)
        TRY(try_two_passes(s, group, capacity));
    group->most_running = groups_per_unit(s->plan, group) * t->units;

    /* Where local memory lets few groups run, each can have plenty of registers. */
    bool spare = group->chip_size * t->real_bytes > CHIP_BYTES_PER_ITEM / 2 * group->items;
    group->longest_unrolled = spare ? 64 : 20;
    return group->spilled_size > 2 * group->chip_size ? RIFFLE_ERROR_UNSUPPORTED : RIFFLE_OK;
}

static riffle_status shape_for_core(const element_plan *plan, group_shape *group)
{
    const target *t = group->target;
    bool vectors = plan->lanewise && plan->whole_lanes && !plan->counts_elements;
    group->elements = group->width = vectors ? t->lanes : 1;
    group->count = size_divide_up(plan->elements, group->elements);
    group->items = 1;
    group->longest_unrolled = 5;
    for (size_t i = 0; i < plan->space_count; i++) {
        space_shape *space = &group->spaces[i];
        space->slots = plan->spaces[i].faces ? plan->spaces[i].faces->face_count : 0;
        space->span = space->stride = space_rows(&plan->spaces[i]);
    }
    group_place_fields(group, t->local_bytes / (group->width * t->real_bytes));
    return group->spilled_size ? RIFFLE_ERROR_UNSUPPORTED : RIFFLE_OK;
}

riffle_status group_shape_create(group_shape *group)
{
    const element_plan *plan = group->schedule->plan;
    TRY(host_allocate(plan->space_count, sizeof *group->spaces, &group->spaces));
    TRY(host_allocate(plan->field_count, sizeof *group->homes, &group->homes));
    for (size_t i = 0; i < plan->space_count; i++) {
        const plan_space *space = &plan->spaces[i];
        group->spaces[i].pitch = space->faces ? space->faces->max_face_points : space->points;
    }
    return target_has_warps(group->target) ? shape_for_warps(group->schedule, group)
                                           : shape_for_core(plan, group);
}

void group_shape_free(group_shape *group)
{
    free(group->members);
    free(group->spaces);
    free(group->homes);
}
