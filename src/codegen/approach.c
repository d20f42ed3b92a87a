/* First guesses. The limits are where the choices changed places on an H100. */
#include "codegen/approach.h"

#include "codegen/terms.h"

enum {
    LONG_ROW = 8,         /* from here on, other ways can beat rows */
    MATRIX_ROW = 15,      /* and from here on the matrix unit does, */
    ONLY_MATRIX_ROW = 30, /* by so much that rows are not worth a trial */
    HEAVY_VARS = 9,       /* in some field, of a kernel whose registers limit how many groups run */
    LARGE_ELEMENT = 64,   /* in points; smaller ones lose by looking ahead */
    GATED_VARS = 20,      /* in a field, that still fit so few registers: */
    GATED_REGISTERS = 96,
    TILE_ROWS = 16,
    /* Weights, beyond which code that is written out misses the instruction cache. */
    HEAVY_WRITTEN_OUT = 10000,
    LIGHT_WRITTEN_OUT = 2000
};

typedef struct {
    size_t widest, weights; /* of all terms */
    size_t points;          /* of the largest plain space */
    size_t vars;            /* of the widest temporary */
    size_t run;             /* the fewest variables that the widest terms work on */
    bool heavy, has_chain;
} survey;

static riffle_status survey_plan(const element_plan *plan, survey *s)
{
    __attribute__((cleanup(term_list_free))) term_list list = {0};
    TRY(term_list_create(plan, true, &list));
    *s = (survey){0};
    for (const term *t = list.terms; t < list.terms + list.term_count; t++) {
        size_t run = term_run(plan, t);
        s->weights += t->non_zeros;
        if (t->width > s->widest ||
            (t->width == s->widest && run > 2 && (run < s->run || s->run <= 2)))
            s->run = run;
        s->widest = size_max(s->widest, t->width);
    }
    for (const term_sum *sum = list.sums; sum < list.sums + list.sum_count; sum++)
        s->has_chain |= term_sum_is_alone(sum) && !sum->terms->dense && sum->terms->width > 2;
    for (const plan_space *space = plan->spaces; space < plan->spaces + plan->space_count; space++)
        s->points = size_max(s->points, space->faces ? 1 : space->points);
    for (size_t f = 0; f < plan->field_count; f++)
        s->vars = size_max(s->vars, plan->fields[f].temporary ? plan->fields[f].vars : 0);
    s->heavy = s->vars >= HEAVY_VARS;
    return RIFFLE_OK;
}

static void add(approach_list *list, approach how)
{
    list->items[list->count++] = how;
}

/* Large elements fill local memory with few groups. Each work-item then takes several points, so
 * that the groups' registers fit too. */
static void add_matrix(approach_list *list, const survey *s, unsigned lines, bool rival)
{
    approach how = {.ways = 1U << WAY_MATRIX | lines,
                    .elements = size_max(TILE_ROWS / size_max(s->run, 2), 1),
                    .items = s->heavy ? 128 : 96,
                    .deals = s->heavy,
                    .keeps = s->heavy,
                    .stages = s->heavy,
                    .writes_out = s->weights <= (s->heavy ? HEAVY_WRITTEN_OUT : LIGHT_WRITTEN_OUT)};
    how.registers = s->heavy && !how.writes_out ? 128 : 0;
    add(list, how);
    if (!rival)
        return;

    if (how.writes_out && s->heavy)
        how.registers = 128;
    else
        how.items -= 32;
    if (!how.writes_out || s->heavy)
        add(list, how);
}

static void add_ways(const survey *s, const target *device, approach_list *list)
{
    unsigned lines = s->has_chain ? 1U << WAY_LINES : 0;
    bool dense = s->widest >= MATRIX_ROW, long_rows = s->widest >= LONG_ROW;
    if (device->matrix && dense)
        add_matrix(list, s, lines, true);
    if (device->matrix && s->widest >= ONLY_MATRIX_ROW)
        return;

    /* Long rows leave no registers to keep values in. */
    add(list, (approach){.ways = lines,
                         .deals = s->heavy && long_rows,
                         .keeps = s->heavy && !dense,
                         .stages = s->heavy && !dense});
    if (!s->heavy || dense)
        return;
    add(list, (approach){.ways = lines, .deals = true});
    if (long_rows && device->matrix)
        add_matrix(list, s, lines, false);
    else if (long_rows && !lines)
        add(list, (approach){.ways = 1U << WAY_LINES, .keeps = true, .stages = true});
}

/* A heavy kernel lives on its first cache. A light one waits for device memory, and as a rule
 * follows a heavy one, whose last results the second cache still holds. */
static void list_for_warps(const survey *s, const target *device, approach_list *list)
{
    add_ways(s, device, list);
    bool large = s->widest >= LONG_ROW || s->points >= LARGE_ELEMENT;
    for (approach *how = list->items; how < list->items + list->count; how++) {
        how->streams = s->heavy;
        how->looks_ahead = s->heavy ? how->writes_out : large;
        how->backwards = !s->heavy;
    }
}

/* One open element has its whole group work, so a group takes no more than fill a warp. A trial
 * would time a shut gate, so there are no rivals. It waits on each of many stages in turn, so small
 * groups with few registers pay, for more of them run at once. */
static void list_for_gate(const survey *s, const target *device, approach_list *list)
{
    add(list, (approach){.elements = size_max(device->warp / size_max(s->points, 1), 1),
                         .items = s->points <= 2 * device->warp ? device->warp : 0,
                         .registers = s->vars <= GATED_VARS ? GATED_REGISTERS : 0});
}

/* Uses every feature at once, with several tiles in a group, and both forms of the unit's code. */
static void list_forced(const element_plan *plan, const target *device, way_number way,
                        approach_list *list)
{
    bool warps = target_has_warps(device);
    add(list, (approach){.ways = 1U << way,
                         .elements = warps ? 3 + plan->elements % 4 : 0,
                         .insists = true,
                         .deals = warps,
                         .keeps = warps,
                         .stages = warps,
                         .writes_out = plan->elements % 3 == 0,
                         .backwards = warps && plan->elements % 2,
                         .streams = warps,
                         .looks_ahead = warps});
}

riffle_status approaches_list(const element_plan *plan, const target *device, way_number forced,
                              approach_list *list)
{
    survey s;
    TRY(survey_plan(plan, &s));
    *list = (approach_list){0};
    if (forced != WAY_COUNT)
        list_forced(plan, device, forced, list);
    else if (target_has_warps(device) && plan_is_gated(plan))
        list_for_gate(&s, device, list);
    else if (target_has_warps(device))
        list_for_warps(&s, device, list);
    else
        add(list, (approach){.ways = 1U << WAY_SYMMETRY | 1U << WAY_TILES});
    list->rivals = list->count;
    add(list, (approach){.ways = 1U << WAY_TILES});
    return RIFFLE_OK;
}
