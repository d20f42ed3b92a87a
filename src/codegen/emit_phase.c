/* A phase: its reads of device memory, its products, and its loop over points. */
#include "codegen/emit.h"

#include "codegen/ways.h"

/* A GPU asks for some phases' device memory at the start, so that it waits only once: that of the
 * first two large ones, and then as much as there are registers to spare for. In reals a point. */
enum { EARLY_LARGE_PHASES = 2, SMALL_PHASE = 2, EARLY_SPARE = 6 };

/* Variable rf_v of a field at this point, in its matrix or on chip. */
static void emit_in_matrix(const emitter *e, const phase *p, size_t f, const char *access)
{
    const plan_field *field = &e->plan->fields[f];
    const char *row = field->flags & RIFFLE_FIELD_PER_FACE ? "rf_face" : "rf_p";
    row = field->space == p->space ? row : "0";
    if (field->flags & RIFFLE_FIELD_PER_POINT)
        text_add(e->out, "RF_AT(rf_field_%zu, %s, rf_v, 0)", f, row);
    else
        text_add(e->out, "%s(rf_field_%zu, %s, rf_v, rf_e)", access, f, row);
}

static void emit_on_chip(const emitter *e, const phase *p, size_t f, unsigned role)
{
    if (group_keeps(e->group, p, f, role))
        text_add(e->out, "rf_kept_%zu[rf_v]", f);
    else
        text_add(e->out, "RF_HOME(%zu, %s, rf_v)", f,
                 e->plan->fields[f].space == p->space ? "rf_n" : "rf_g");
}

static void emit_declaration(const emitter *e, size_t f)
{
    text_add(e->out, "real rf_held_%s[%zu];\n", e->plan->fields[f].name, e->plan->fields[f].vars);
}

static void emit_matrix_load(const emitter *e, const phase *p, size_t f)
{
    const plan_field *field = &e->plan->fields[f];
    if (field->flags & RIFFLE_FIELD_OPTIONAL) {
        emit_each_variable(e, f);
        emit_variable(e, f, "rf_v");
        text_add(e->out, " = 0;\nif (RF_PRESENT(rf_field_%zu)) ", f);
    }
    emit_each_variable(e, f);
    emit_variable(e, f, "rf_v");
    text_add(e->out, " = ");
    bool each_point = field->space == p->space && !(field->flags & RIFFLE_FIELD_PER_FACE);
    emit_in_matrix(e, p, f, each_point ? "RF_LOAD" : "RF_REAL_AT");
    text_add(e->out, ";\n");
}

/* On a face, idle vector lanes leave a matrix as it is, and are zero on chip. */
static void emit_store(const emitter *e, const phase *p, size_t f, bool to_matrix)
{
    bool on_face = e->plan->spaces[p->space].faces && e->group->width > 1;
    if (to_matrix && e->plan->fields[f].flags & RIFFLE_FIELD_OPTIONAL)
        text_add(e->out, "if (RF_PRESENT(rf_field_%zu)) ", f);
    emit_each_variable(e, f);
    if (to_matrix)
        emit_in_matrix(e, p, f, "RF_REAL_AT");
    else
        emit_on_chip(e, p, f, ROLE_TO_CHIP);
    text_add(e->out, " = ");
    if (on_face)
        text_add(e->out, "RF_IF_ACTIVE(%zu, rf_face, ", p->space);
    emit_variable(e, f, "rf_v");
    if (on_face) {
        text_add(e->out, ", %s", to_matrix ? "" : "0");
        if (to_matrix)
            emit_in_matrix(e, p, f, "RF_REAL_AT");
        text_add(e->out, ")");
    }
    text_add(e->out, ";\n");
}

/* The field of a gather that opens a phase before any scatter, and so can be read early, or
 * PLAN_NONE. */
static size_t opening_gather(const emitter *e, const phase *p)
{
    const plan_stage *stages = e->plan->stages;
    if (!p->stage_count || stages[p->first_stage].kind != RIFFLE_STAGE_GATHER)
        return PLAN_NONE;
    for (size_t i = 0; i < p->first_stage; i++)
        if (stages[i].kind == RIFFLE_STAGE_SCATTER)
            return PLAN_NONE;
    return stages[p->first_stage].out;
}

static bool comes_from_memory(const emitter *e, const phase *p, size_t f)
{
    return p->roles[f] & ROLE_FROM_MATRIX || f == opening_gather(e, p);
}

static bool is_early(const emitter *e, const phase *wanted)
{
    bool early = false;
    size_t large = 0, spare = EARLY_SPARE;
    for (const phase *p = e->schedule->phases; target_has_warps(e->target) && p <= wanted; p++) {
        size_t reals = 0;
        for (size_t f = 0; f < e->plan->field_count; f++)
            reals += comes_from_memory(e, p, f) ? e->plan->fields[f].vars : 0;
        bool stages = !p->stage_count && plan_is_one_point(e->plan, p->space);
        bool granted = stages || (reals > SMALL_PHASE && large++ < EARLY_LARGE_PHASES);
        early = granted || (reals && reals <= spare);
        spare -= early && !granted ? reals : 0;
    }
    return early;
}

/* A phase that is not early can still wait for device memory while its products are made. Later
 * phases may share what it reads, so it must be sure to run. */
static bool loads_ahead(const emitter *e, const phase *p)
{
    bool products = false;
    for (size_t f = 0; f < e->plan->field_count; f++)
        products |= (p->roles[f] & ROLE_PRODUCT) != 0;
    return is_early(e, p) || (products && !p->loop && target_has_warps(e->target));
}

/* Whether a phase loads a field ahead, and no other on its space has done so already. */
static bool is_first_to_load(const emitter *e, const phase *p, size_t f)
{
    const phase *phases = e->schedule->phases;
    for (const phase *q = phases; q < phases + e->schedule->phase_count; q++) {
        bool sooner = is_early(e, q) == is_early(e, p) ? q < p : is_early(e, q);
        if (sooner && q->space == p->space && q->roles[f] & p->roles[f] & ROLE_FROM_MATRIX &&
            loads_ahead(e, q))
            return false;
    }
    return comes_from_memory(e, p, f);
}

/* What follows rf_early_. Phases share a matrix's values, but not a gather's. */
static size_t early_number(const emitter *e, const phase *p, size_t f)
{
    return p->roles[f] & ROLE_FROM_MATRIX ? p->space : e->plan->space_count + p->first_stage;
}

static void emit_memory_load(const emitter *e, const phase *p, size_t f)
{
    if (f == opening_gather(e, p))
        emit_stage(e, p->first_stage);
    else
        emit_matrix_load(e, p, f);
}

static void emit_place(const emitter *e, const phase *p)
{
    text_add(e->out, "RF_PLACE_%sPOINT(%zu)\nif (RF_HERE) {\n",
             e->plan->spaces[p->space].faces ? "FACE_" : "", p->space);
}

/* Reads, into rf_early_*, what a phase's first pass needs from device memory. */
static void emit_early_loads(const emitter *e, const phase *p)
{
    for (size_t f = 0; f < e->plan->field_count; f++)
        if (is_first_to_load(e, p, f))
            text_add(e->out, "real rf_early_%zu_%zu[%zu];\n", early_number(e, p, f), f,
                     e->plan->fields[f].vars);
    text_add(e->out, "if (rf_open && rf_item < RF_SPAN_%zu) {\nconst uint rf_n = rf_item;\n",
             p->space);
    emit_place(e, p);
    for (size_t f = 0; f < e->plan->field_count; f++) {
        if (!is_first_to_load(e, p, f))
            continue;
        emit_declaration(e, f);
        emit_memory_load(e, p, f);
        emit_each_variable(e, f);
        text_add(e->out, "rf_early_%zu_%zu[rf_v] = ", early_number(e, p, f), f);
        emit_variable(e, f, "rf_v");
        text_add(e->out, ";\n");
    }
    text_add(e->out, "}\n}\n");
}

static void emit_loads(const emitter *e, const phase *p, size_t f)
{
    if (p->roles[f] & ROLE_FROM_CHIP) {
        emit_each_variable(e, f);
        emit_variable(e, f, "rf_v");
        text_add(e->out, " = ");
        emit_on_chip(e, p, f, ROLE_FROM_CHIP);
        text_add(e->out, ";\n");
    } else if (comes_from_memory(e, p, f) && loads_ahead(e, p)) {
        text_add(e->out, "if (rf_pass == 0) {\n");
        emit_each_variable(e, f);
        emit_variable(e, f, "rf_v");
        text_add(e->out, " = rf_early_%zu_%zu[rf_v];\n} else {\n", early_number(e, p, f), f);
        emit_memory_load(e, p, f);
        text_add(e->out, "}\n");
    } else if (comes_from_memory(e, p, f)) {
        emit_memory_load(e, p, f);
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

/* Has the cache fetch what a later phase will read at this work-item's first point. */
static void emit_fetches(const emitter *e, const phase *p)
{
    text_add(e->out, "if (rf_open && rf_item < RF_SPAN_%zu) {\nconst uint rf_n = rf_item;\n",
             p->space);
    emit_place(e, p);
    for (size_t f = 0; f < e->plan->field_count; f++) {
        const plan_field *field = &e->plan->fields[f];
        if (!(p->roles[f] & ROLE_FROM_MATRIX) || field->flags & ~RIFFLE_FIELD_OPTIONAL ||
            field->space != p->space)
            continue;
        text_add(e->out, "if (RF_PRESENT(rf_field_%zu)) ", f);
        emit_each_variable(e, f);
        text_add(e->out, "RF_FETCH(&RF_AT(rf_field_%zu, rf_p, rf_v, rf_e));\n", f);
    }
    text_add(e->out, "}\n}\n");
}

static riffle_status emit_phase(const emitter *e, const phase *p)
{
    bool products = false;
    text_add(e->out, "\n/* Phase %td */\n", p - e->schedule->phases);
    if (loads_ahead(e, p) && !is_early(e, p))
        emit_early_loads(e, p);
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
    for (const phase *p = phases; p < end; p++)
        if (is_early(e, p))
            emit_early_loads(e, p);

    /* Reads come back in order, so a product's weights would wait behind any from device memory. */
    bool fetches = e->group->approach->writes_out;
    for (const phase *p = phases; p < end; p++) {
        for (const phase *later = p + 1; fetches && p->stage_count && later < end; later++)
            if (!is_early(e, later) && loads_ahead(e, later))
                emit_fetches(e, later);
        fetches &= !p->stage_count;

        if (phase_starts_loop(e->schedule, p))
            emit_loop_start(e, p->loop);
        TRY(emit_phase(e, p));
        bool both_load = p + 1 < end && !p->stage_count && !p[1].stage_count;
        if ((e->group->most_running || p + 1 < end) && !both_load)
            text_add(e->out, "RF_SYNC\n");
        if (p->loop && p == phase_at_loop_end(e->schedule, p))
            text_add(e->out, "%s}\n", p + 1 < end ? "" : "RF_SYNC\n");
    }
    return RIFFLE_OK;
}
