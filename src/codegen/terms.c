#include "codegen/terms.h"

#include <stdlib.h>

size_t space_rows(const plan_space *space)
{
    return space->faces ? space->faces->face_count * space->faces->max_face_points : space->points;
}

double term_at(const term *t, size_t row, size_t column)
{
    if (t->row_faces) {
        size_t face = row / t->row_faces->max_face_points;
        size_t point = row % t->row_faces->max_face_points;
        if (point >= t->row_faces->face_points[face])
            return 0;
        row = t->row_faces->face_first[face] + point;
    }
    return t->values[column * t->stride + row];
}

/* Sets the term's width, and makes it dense where that wastes little. */
static void measure(term *t)
{
    size_t first = t->column_count, end = 0;
    for (size_t row = 0; row < t->row_count; row++) {
        size_t count = 0;
        for (size_t column = 0; column < t->column_count; column++) {
            if (term_at(t, row, column) == 0)
                continue;
            count++;
            first = size_min(first, column);
            end = size_max(end, column + 1);
        }
        t->non_zeros += count;
        t->width = size_max(t->width, count);
    }
    t->dense = t->width && 3 * (end - first) <= 4 * t->width;
    if (t->dense) {
        t->width = end - first;
        t->columns = first;
    }
}

static riffle_status add_operator(term_list *list, const element_plan *plan, size_t index,
                                  bool all_faces)
{
    const plan_stage *stage = &plan->stages[index];
    const plan_space *from = &plan->spaces[plan->fields[stage->in].space];
    const plan_space *to = &plan->spaces[stage->space];

    for (size_t face = 0; face < (from->faces ? from->faces->face_count : 1); face++) {
        if (from->faces && from->faces->max_offset[face] == RIFFLE_INACTIVE && !all_faces)
            continue;
        size_t first = from->faces ? from->faces->face_first[face] : 0;
        for (size_t i = 0; i < stage->n * stage->m; i++) {
            term t = {.stage = index,
                      .face = from->faces ? face : PLAN_NONE,
                      .in_block = i / stage->m,
                      .out_block = i % stage->m,
                      .stride = stage->rows,
                      .row_count = space_rows(to),
                      .column_count = from->faces ? from->faces->face_points[face] : from->points,
                      .row_faces = to->faces};
            t.values = stage->values + (t.in_block * from->points + first) * t.stride +
                       t.out_block * to->points;
            measure(&t);
            if (!t.width)
                continue;
            TRY(host_resize(list->term_count + 1, sizeof t, &list->terms));
            list->terms[list->term_count++] = t;
        }
    }
    return RIFFLE_OK;
}

riffle_status term_list_create(const element_plan *plan, bool all_faces, term_list *list)
{
    TRY(host_allocate(1, sizeof *list->terms, &list->terms));
    TRY(host_allocate(plan->stage_count, sizeof *list->sums, &list->sums));
    term_sum *sum = NULL;
    for (size_t i = 0; i < plan->stage_count; i++) {
        const plan_stage *stage = &plan->stages[i];
        if (stage->kind != RIFFLE_STAGE_APPLY && stage->kind != RIFFLE_STAGE_APPLY_ADD) {
            sum = NULL;
            continue;
        }
        if (!sum || stage->kind == RIFFLE_STAGE_APPLY || stage->out != sum->out ||
            plan_crosses_loop(plan, i)) {
            sum = &list->sums[list->sum_count++];
            *sum = (term_sum){.first_stage = i, .out = stage->out};
        }
        size_t before = list->term_count;
        TRY(add_operator(list, plan, i, all_faces));
        sum->stage_count++;
        sum->term_count += list->term_count - before;
    }

    for (size_t i = 0, first = 0; i < list->sum_count; first += list->sums[i++].term_count)
        list->sums[i].terms = list->terms + first;
    return RIFFLE_OK;
}

void term_list_free(term_list *list)
{
    free(list->terms);
    free(list->sums);
}

const term_sum *term_sum_of(const term_list *list, size_t stage)
{
    for (const term_sum *sum = list->sums; sum < list->sums + list->sum_count; sum++)
        if (stage >= sum->first_stage && stage < sum->first_stage + sum->stage_count)
            return sum;
    return NULL;
}

bool term_sum_is_alone(const term_sum *sum)
{
    return sum->term_count == 1 && sum->terms->face == PLAN_NONE && !sum->terms->row_faces;
}

size_t term_run(const element_plan *plan, const term *t)
{
    const plan_stage *stage = &plan->stages[t->stage];
    return plan->fields[stage->in].vars / stage->n;
}
