/* A phase's reads of device memory, and how far ahead of their use a GPU asks for them. */
#include "codegen/emit.h"

/* A GPU asks for some phases' device memory at the start, so that it waits only once: that of the
 * first two large ones, and then as much as there are registers to spare for. In reals a point. */
enum { EARLY_LARGE_PHASES = 2, SMALL_PHASE = 2, EARLY_SPARE = 6 };
/* For each compute unit: time for memory to answer, but not for the cache to forget. The groups of
 * a kernel that streams last longer. */
enum { GROUPS_AHEAD = 6, SLOW_GROUPS_AHEAD = 2 };

void emit_in_matrix(const emitter *e, const phase *p, size_t f, const char *access)
{
    const plan_field *field = &e->plan->fields[f];
    const char *row = field->flags & RIFFLE_FIELD_PER_FACE ? "rf_face" : "rf_p";
    row = field->space == p->space ? row : "0";
    if (field->flags & RIFFLE_FIELD_PER_POINT)
        text_add(e->out, "RF_AT(rf_field_%zu, %s, rf_v, 0)", f, row);
    else
        text_add(e->out, "%s(rf_field_%zu, %s, rf_v, rf_e)", access, f, row);
}

void emit_declaration(const emitter *e, size_t f)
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

size_t opening_gather(const emitter *e, const phase *p)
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

static bool has_products(const emitter *e, const phase *p)
{
    for (size_t f = 0; f < e->plan->field_count; f++)
        if (p->roles[f] & ROLE_PRODUCT)
            return true;
    return false;
}

/* A phase that is not early can still wait for device memory while its products are made. Later
 * phases may share what it reads, so it must be sure to run. */
static bool loads_ahead(const emitter *e, const phase *p)
{
    return is_early(e, p) || (has_products(e, p) && !p->loop && target_has_warps(e->target));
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

void emit_place(const emitter *e, const phase *p)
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

/* Has the cache fetch what a phase will read at this work-item's first point: with `all`, also what
 * points share. */
static void emit_fetches(const emitter *e, const phase *p, bool all)
{
    text_add(e->out, "if (rf_open && rf_item < RF_SPAN_%zu) {\nconst uint rf_n = rf_item;\n",
             p->space);
    emit_place(e, p);
    for (size_t f = 0; f < e->plan->field_count; f++) {
        const plan_field *field = &e->plan->fields[f];
        bool is_own = field->space == p->space && !(field->flags & ~RIFFLE_FIELD_OPTIONAL);
        if (!is_first_to_load(e, p, f) || !(all || is_own))
            continue;
        if (field->flags & RIFFLE_FIELD_OPTIONAL)
            text_add(e->out, "if (RF_PRESENT(rf_field_%zu)) ", f);
        emit_each_variable(e, f);
        text_add(e->out, "RF_FETCH(&");
        if (f == opening_gather(e, p))
            text_add(e->out, "RF_FAR(%zu, rf_buffer_%zu, rf_v)", p->space, p->first_stage);
        else
            emit_in_matrix(e, p, f, "RF_AT");
        text_add(e->out, ");\n");
    }
    text_add(e->out, "}\n}\n");
}

void emit_load(const emitter *e, const phase *p, size_t f)
{
    if (!comes_from_memory(e, p, f))
        return;
    if (!loads_ahead(e, p)) {
        emit_memory_load(e, p, f);
        return;
    }
    text_add(e->out, "if (rf_pass == 0) {\n");
    emit_each_variable(e, f);
    emit_variable(e, f, "rf_v");
    text_add(e->out, " = rf_early_%zu_%zu[rf_v];\n} else {\n", early_number(e, p, f), f);
    emit_memory_load(e, p, f);
    text_add(e->out, "}\n");
}

void emit_for_records(const emitter *e, const char *action)
{
    if (e->group->members)
        text_add(e->out, "RF_%s_MEMBERS\n", action);
    for (size_t s = 0; s < e->plan->space_count; s++)
        if (e->plan->spaces[s].faces)
            text_add(e->out, "RF_%s_LINKS(%zu)\n", action, s);
}

/* Has the cache fetch what the early phases of a group that starts later will read. That needs the
 * group's records, so they are fetched twice as far ahead. */
static void emit_look_ahead(const emitter *e)
{
    const phase *phases = e->schedule->phases, *end = phases + e->schedule->phase_count;
    const approach *how = e->group->approach;
    int distance = (how->streams ? SLOW_GROUPS_AHEAD : GROUPS_AHEAD) * (int)e->target->units;
    text_add(e->out,
             "const uint rf_soon = rf_group + %1$d, rf_later = rf_soon + %1$d;\n"
             "if (rf_later < rf_shape.rf_groups) {\n",
             how->backwards ? -distance : distance);
    emit_for_records(e, "FETCH");
    text_add(e->out, "const uint rf_group = rf_soon;\n");
    emit_for_records(e, "FIND");
    for (const phase *p = phases; p < end; p++)
        if (is_early(e, p))
            emit_fetches(e, p, true);
    text_add(e->out, "}\n");
}

void emit_first_loads(const emitter *e)
{
    const phase *phases = e->schedule->phases, *end = phases + e->schedule->phase_count;
    emit_for_records(e, "FIND");
    for (const phase *p = phases; p < end; p++)
        if (is_early(e, p))
            emit_early_loads(e, p);
    if (e->group->approach->looks_ahead && !e->group->most_running)
        emit_look_ahead(e);
    if (target_has_warps(e->target))
        emit_for_records(e, "COPY");
}

static bool is_late_but_ahead(const emitter *e, const phase *p)
{
    return p < e->schedule->phases + e->schedule->phase_count && loads_ahead(e, p) &&
           !is_early(e, p);
}

/* Reads come back in order, so a product's weights would wait behind any from device memory. A
 * phase without products can take on the next one's. */
static bool loads_for_next(const emitter *e, const phase *p)
{
    return e->group->approach->writes_out && p->stage_count && !p->loop && !has_products(e, p) &&
           is_late_but_ahead(e, p + 1);
}

void emit_phase_loads(const emitter *e, const phase *p)
{
    const phase *phases = e->schedule->phases, *end = phases + e->schedule->phase_count;
    bool is_first = p->stage_count && (p == phases || !p[-1].stage_count);
    for (const phase *later = p + 1; is_first && later < end; later++)
        if (e->group->approach->writes_out && is_late_but_ahead(e, later))
            emit_fetches(e, later, false);

    if (is_late_but_ahead(e, p) && (p == phases || !loads_for_next(e, p - 1)))
        emit_early_loads(e, p);
    if (loads_for_next(e, p))
        emit_early_loads(e, p + 1);
}
