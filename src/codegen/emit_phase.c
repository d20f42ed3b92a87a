/* A phase: its products, and its loop over points. */
#include "codegen/emit.h"

#include "codegen/ways.h"

static void emit_on_chip(const emitter *e, const phase *p, size_t f, unsigned role)
{
    if (group_keeps(e->group, p, f, role))
        text_add(e->out, "rf_kept_%zu[rf_v]", f);
    else
        text_add(e->out, "RF_HOME(%zu, %s, rf_v)", f,
                 e->plan->fields[f].space == p->space ? "rf_n" : "rf_g");
}

/* On a face, idle vector lanes leave a matrix as it is, and are zero on chip. */
static void emit_store(const emitter *e, const phase *p, size_t f, bool to_matrix)
{
    bool on_face = e->plan->spaces[p->space].faces && e->group->width > 1;
    if (to_matrix && e->plan->fields[f].flags & RIFFLE_FIELD_OPTIONAL)
        text_add(e->out, "if (RF_PRESENT(rf_field_%zu)) ", f);
    emit_each_variable(e, f);
    if (to_matrix) {
        text_add(e->out, "RF_STORE(");
        emit_in_matrix(e, p, f, "RF_REAL_AT");
    } else {
        emit_on_chip(e, p, f, ROLE_TO_CHIP);
    }
    text_add(e->out, "%s", to_matrix ? ", " : " = ");
    if (on_face)
        text_add(e->out, "RF_IF_ACTIVE(%zu, rf_face, ", p->space);
    emit_variable(e, f, "rf_v");
    if (on_face) {
        text_add(e->out, ", %s", to_matrix ? "" : "0");
        if (to_matrix)
            emit_in_matrix(e, p, f, "RF_REAL_AT");
        text_add(e->out, ")");
    }
    text_add(e->out, "%s;\n", to_matrix ? ")" : "");
}

static void emit_loads(const emitter *e, const phase *p, size_t f)
{
    if (p->roles[f] & ROLE_FROM_CHIP) {
        emit_each_variable(e, f);
        emit_variable(e, f, "rf_v");
        text_add(e->out, " = ");
        emit_on_chip(e, p, f, ROLE_FROM_CHIP);
        text_add(e->out, ";\n");
    } else {
        emit_load(e, p, f);
    }
}

static void emit_point(const emitter *e, const phase *p)
{
    emit_place(e, p);
    for (size_t f = 0; f < e->plan->field_count; f++) {
        if (p->roles[f] & ROLE_HELD) {
            emit_declaration(e, f);
            emit_loads(e, p, f);
        }
    }
    for (size_t i = opening_gather(e, p) != PLAN_NONE; i < p->stage_count; i++)
        emit_stage(e, p->first_stage + i);
    for (size_t f = 0; f < e->plan->field_count; f++) {
        if (p->roles[f] & ROLE_TO_MATRIX)
            emit_store(e, p, f, true);
        if (p->roles[f] & ROLE_TO_CHIP)
            emit_store(e, p, f, false);
    }
    text_add(e->out, "}\n");
}

static void emit_trays(const emitter *e, const phase *p, bool before)
{
    for (size_t i = p->first_stage; i < p->first_stage + p->stage_count; i++) {
        const plan_stage *stage = &e->plan->stages[i];
        if (!stage_uses_buffer(stage))
            continue;
        bool gather = stage->kind == RIFFLE_STAGE_GATHER;
        size_t vars = e->plan->fields[gather ? stage->out : stage->in].vars;
        if (before)
            text_add(e->out, "real rf_tray_%zu[RF_PITCH_%zu][%zu];\n", i, p->space, vars);
        if (before == gather)
            text_add(e->out, "RF_%s_TRAY(%zu, rf_buffer_%zu, rf_tray_%zu, %zu)\n",
                     gather ? "FILL" : "EMPTY", p->space, i, i, vars);
    }
}

/* Whether its products leave a phase's loop nothing to do but copy them to where they are. */
static bool loop_is_idle(const emitter *e, const phase *p)
{
    for (size_t i = p->first_stage; i < p->first_stage + p->stage_count; i++) {
        const term_sum *sum = term_sum_of(e->terms, i);
        if (!sum || !sum->ahead || !product_is_whole(e->plan, sum) ||
            p->roles[sum->out] & ROLE_TO_MATRIX || group_keeps(e->group, p, sum->out, ROLE_TO_CHIP))
            return false;
    }
    return p->stage_count && !e->plan->spaces[p->space].faces;
}

static riffle_status emit_products(const emitter *e, const phase *p, bool *any)
{
    for (size_t i = p->first_stage; i < p->first_stage + p->stage_count; i++) {
        const term_sum *sum = term_sum_of(e->terms, i);
        if (!sum || !sum->ahead || sum->first_stage != i)
            continue;
        text_add(e->out, "if (rf_open) { /* %s by %s */\n", e->plan->fields[sum->out].name,
                 sum->ahead->name);
        TRY(sum->ahead->emit_product(e, sum));
        text_add(e->out, "}\n");
        *any = true;
    }
    return RIFFLE_OK;
}

static void emit_points(const emitter *e, const phase *p)
{
    bool face_by_face = !target_has_warps(e->target) && e->plan->spaces[p->space].faces;
    if (face_by_face) {
        text_add(e->out, "RF_EACH_FACE(%zu) {\n", p->space);
        emit_trays(e, p, true);
    }
    for (size_t i = p->first_stage; i < p->first_stage + p->stage_count; i++)
        for (size_t w = 0; w < WAY_COUNT && term_sum_of(e->terms, i); w++)
            if (ways[w]->declare)
                ways[w]->declare(e, term_sum_of(e->terms, i), i);
    text_add(e->out, "RF_EACH_%sPOINT(%zu) {\n", face_by_face ? "FACE_" : "", p->space);
    emit_point(e, p);
    text_add(e->out, "}\n");
    if (face_by_face) {
        emit_trays(e, p, false);
        text_add(e->out, "}\n");
    }
}

static riffle_status emit_phase(const emitter *e, const phase *p)
{
    bool products = false;
    TRY(emit_products(e, p, &products));
    if (loop_is_idle(e, p))
        return RIFFLE_OK;
    if (products)
        text_add(e->out, "RF_SYNC\n");
    emit_points(e, p);
    return RIFFLE_OK;
}

static void emit_loop_start(const emitter *e, const plan_loop *loop)
{
    text_add(
        e->out,
        "RF_ROLLED for (uint rf_turn = 0; rf_turn < %zu; rf_turn++) {\nRF_END_UNLESS(%zu, %zu)\n",
        loop->turns, loop->condition, e->plan->fields[loop->condition].space);
}

riffle_status emit_phases(const emitter *e)
{
    const phase *phases = e->schedule->phases, *end = phases + e->schedule->phase_count;
    const phase *second = phases + 1;
    while (second < end && !second->stage_count)
        second++;
    /* A barrier comes before that phase, so from there the records' copies take their names. */
    bool copies = target_has_warps(e->target) && second < end && !phases->loop;
    emit_first_loads(e);
    for (const phase *p = phases; p < end; p++) {
        text_add(e->out, "\n/* Phase %td */\n", p - phases);
        if (copies && p == second) {
            text_add(e->out, "{\n");
            emit_for_records(e, "USE_COPIED");
        }
        emit_phase_loads(e, p);
        if (p->loop && phase_starts_loop(e->schedule, p))
            emit_loop_start(e, p->loop);
        TRY(emit_phase(e, p));
        bool both_load = p + 1 < end && !p->stage_count && !p[1].stage_count;
        if ((e->group->most_running || p + 1 < end) && !both_load)
            text_add(e->out, "RF_SYNC\n");
        if (p->loop && p == phase_at_loop_end(e->schedule, p))
            text_add(e->out, "%s}\n", p + 1 < end ? "" : "RF_SYNC\n");
    }
    text_add(e->out, "%s", copies ? "}\n" : "");
    return RIFFLE_OK;
}
