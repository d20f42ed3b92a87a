#include "codegen/schedule.h"

#include <stdlib.h>

static bool stage_reads_operand(const plan_stage *stage)
{
    return stage->kind != RIFFLE_STAGE_BODY && stage->kind != RIFFLE_STAGE_GATHER &&
           stage->kind != RIFFLE_STAGE_SCATTER;
}

static phase *add_phase(schedule *s, size_t space, size_t first_stage)
{
    phase *added = &s->phases[s->phase_count];
    *added = (phase){.space = space,
                     .first_stage = first_stage,
                     .roles = s->all_roles + s->phase_count * s->plan->field_count};
    s->phase_count++;
    return added;
}

/* Whether an operator reads the field as it came from its matrix. */
static bool starts_as_operand(const element_plan *plan, size_t field)
{
    for (size_t i = 0; i < plan->stage_count; i++) {
        const plan_stage *stage = &plan->stages[i];
        if (stage_reads_operand(stage) && stage->in == field)
            return true;
        for (size_t u = 0; u < stage->use_count; u++)
            if (stage->uses[u].field == field && stage->uses[u].access != RIFFLE_IN)
                return false;
    }
    return false;
}

/* Whether it is a matrix with one point, which bodies read on other spaces and nothing changes. */
static bool is_shared_by_points(const element_plan *plan, size_t field)
{
    const plan_field *f = &plan->fields[field];
    bool shared = false;
    for (const plan_stage *s = plan->stages; s < plan->stages + plan->stage_count; s++)
        for (size_t u = 0; u < s->use_count; u++)
            shared |=
                s->kind == RIFFLE_STAGE_BODY && s->uses[u].field == field && s->space != f->space;
    return shared && f->matrix && !f->flags && !f->written;
}

static void add_loading_phases(schedule *s, bool stages)
{
    for (size_t space = 0; space < s->plan->space_count; space++) {
        phase *loading = NULL;
        for (size_t f = 0; f < s->plan->field_count; f++) {
            bool wanted =
                starts_as_operand(s->plan, f) || (stages && is_shared_by_points(s->plan, f));
            if (s->plan->fields[f].space != space || !wanted)
                continue;
            loading = loading ? loading : add_phase(s, space, 0);
            loading->roles[f] = ROLE_HELD | ROLE_FROM_MATRIX | ROLE_TO_CHIP;
        }
    }
}

/* A stage can join a phase unless one point would need what another is still making. */
static bool can_join(const schedule *s, const phase *last, const plan_stage *stage)
{
    if (!last || !last->stage_count || last->space != stage->space || last->loop != stage->loop)
        return false;
    if (stage_reads_operand(stage) && last->roles[stage->in] & ROLE_WRITES)
        return false;
    for (size_t u = 0; u < stage->use_count; u++)
        if (stage->uses[u].access != RIFFLE_IN && last->roles[stage->uses[u].field] & ROLE_OPERAND)
            return false;
    for (size_t i = 0; stage->kind == RIFFLE_STAGE_GATHER && i < last->stage_count; i++)
        if (s->plan->stages[last->first_stage + i].kind == RIFFLE_STAGE_SCATTER)
            return false;
    return true;
}

/* A product is made before its phase's loop, and takes the place of the field's last value. */
static bool product_can_join(const schedule *s, const phase *last, const term_sum *sum)
{
    for (size_t i = 0; i < sum->stage_count; i++)
        if (!can_join(s, last, &s->plan->stages[sum->first_stage + i]))
            return false;
    return last && !last->roles[sum->out];
}

/* The latest phase before `end` that changes a field or brings it on chip, or NULL. */
static phase *last_source(const schedule *s, size_t field, size_t end)
{
    while (end--)
        if (s->phases[end].roles[field] & (ROLE_WRITES | ROLE_TO_CHIP))
            return &s->phases[end];
    return NULL;
}

static void add_use(schedule *s, const plan_stage *stage, plan_use use)
{
    uint16_t *role = &s->phases[s->phase_count - 1].roles[use.field];
    phase *source = last_source(s, use.field, s->phase_count - 1);
    bool operand = stage_reads_operand(stage) && use.field == stage->in;
    bool fills = !operand && use.access != RIFFLE_OUT && !(*role & ROLE_HELD);

    if (source && (operand || fills))
        source->roles[use.field] |= ROLE_TO_CHIP;
    if (fills)
        *role |= source ? ROLE_FROM_CHIP : ROLE_FROM_MATRIX;
    *role |= operand ? ROLE_OPERAND : ROLE_HELD;
    if (use.access != RIFFLE_IN)
        *role |= ROLE_WRITES;
}

/* Marks the value that `source` leaves on chip, if each point's is read only by that point. */
static void find_own_value(schedule *s, phase *source, size_t field)
{
    phase *end = source + 1;
    for (bool replaced = false; !replaced && end < s->phases + s->phase_count; end++) {
        unsigned role = end->roles[field];
        if (role & ROLE_OPERAND || (role & ROLE_FROM_CHIP && end->space != source->space))
            return;
        replaced = role & ROLE_WRITES;
    }
    source->roles[field] |= ROLE_OWN_OUT;
    for (phase *p = source + 1; p < end; p++)
        if (p->roles[field] & ROLE_FROM_CHIP)
            p->roles[field] |= ROLE_OWN_IN;
}

bool phase_starts_loop(const schedule *s, const phase *p)
{
    return p->loop && (p == s->phases || p[-1].loop != p->loop);
}

const phase *phase_at_loop_end(const schedule *s, const phase *p)
{
    while (p + 1 < s->phases + s->phase_count && p[1].loop == p->loop)
        p++;
    return p;
}

/* A loop's condition, and whatever it changes, can come from before it or from its last turn. Both
 * must then leave the value in one place, which is on chip. Returns whether any loop needs that. */
static bool carry_round_loops(schedule *s, size_t field)
{
    bool carried = false;
    for (const phase *p = s->phases; p < s->phases + s->phase_count; p++) {
        if (!phase_starts_loop(s, p))
            continue;
        phase *before = last_source(s, field, (size_t)(p - s->phases));
        phase *last = last_source(s, field, (size_t)(phase_at_loop_end(s, p) - s->phases) + 1);
        if (before && (last != before || p->loop->condition == field)) {
            before->roles[field] |= ROLE_TO_CHIP;
            last->roles[field] |= ROLE_TO_CHIP;
            carried = true;
        }
    }
    return carried;
}

riffle_status schedule_create(const element_plan *plan, const term_list *terms, bool stages,
                              schedule *s)
{
    size_t most = plan->space_count + plan->stage_count;
    s->plan = plan;
    s->terms = terms;
    TRY(host_allocate(most, sizeof *s->phases, &s->phases));
    TRY(host_allocate(most * plan->field_count, sizeof *s->all_roles, &s->all_roles));

    add_loading_phases(s, stages);
    phase *last = NULL;
    for (size_t i = 0; i < plan->stage_count; i++) {
        const plan_stage *stage = &plan->stages[i];
        const term_sum *sum = term_sum_of(terms, i);
        bool product = sum && sum->ahead && sum->first_stage == i;
        if (product ? !product_can_join(s, last, sum) : !can_join(s, last, stage))
            last = add_phase(s, stage->space, i);
        last->loop = stage->loop;
        if (product)
            last->roles[sum->out] |= ROLE_PRODUCT;
        last->stage_count++;
        for (size_t u = 0; u < stage->use_count; u++)
            add_use(s, stage, stage->uses[u]);
    }

    for (size_t f = 0; f < plan->field_count; f++)
        if (plan->fields[f].written && !plan->fields[f].temporary)
            last_source(s, f, s->phase_count)->roles[f] |= ROLE_TO_MATRIX;
    for (size_t f = 0; f < plan->field_count; f++) {
        bool carried = carry_round_loops(s, f);
        for (phase *p = s->phases; !carried && p < s->phases + s->phase_count; p++)
            if (p->roles[f] & ROLE_TO_CHIP)
                find_own_value(s, p, f);
    }
    return RIFFLE_OK;
}

void schedule_free(schedule *s)
{
    free(s->phases);
    free(s->all_roles);
}
