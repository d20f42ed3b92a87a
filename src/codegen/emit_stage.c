#include "codegen/emit.h"

#include "codegen/body.h"
#include "codegen/ways.h"

#include <stdio.h>

static void emit_fill(const emitter *e, size_t field, const char *value)
{
    emit_each_variable(e, field);
    emit_variable(e, field, "rf_v");
    text_add(e->out, " = %s;\n", value);
}

/* A sum starts from its product, in the runs of variables that have one. */
static void emit_sum_start(const emitter *e, const term_sum *sum)
{
    emit_fill(e, sum->out, "0");
    for (size_t v = 0; sum->ahead && v < e->plan->fields[sum->out].vars; v++) {
        if (product_has_variable(e->plan, sum, v)) {
            emit_variable(e, sum->out, "%zu", v);
            text_add(e->out, " = RF_HOME(%zu, rf_n, %zu);\n", sum->out, v);
        }
    }
}

static void emit_operator(const emitter *e, size_t stage)
{
    const term_sum *sum = term_sum_of(e->terms, stage);
    if (e->plan->stages[stage].kind == RIFFLE_STAGE_APPLY)
        emit_sum_start(e, sum);
    for (size_t w = 0; w < WAY_COUNT; w++)
        if (ways[w]->emit_at_point)
            ways[w]->emit_at_point(e, sum, stage);
}

/* Each point of the output takes every so many of the input's; see reductions.h. */
static void emit_reduction(const emitter *e, const plan_stage *stage)
{
    bool sum = stage->kind == RIFFLE_STAGE_SUM, min = stage->kind == RIFFLE_STAGE_MIN;
    const char *identity = sum ? "0" : min ? "(scalar)INFINITY" : "(scalar)-INFINITY";
    const char *choice = min ? "RF_LESSER" : "RF_GREATER";
    size_t s = e->plan->fields[stage->in].space;
    text *t = e->out;

    emit_fill(e, stage->out, identity);
    if (!sum && !e->plan->spaces[s].faces && !target_has_warps(e->target)) {
        emit_each_variable(e, stage->out);
        text_add(t, "RF_EXTREME(%s, %zu, %zu, ", choice, stage->in, s);
        emit_variable(e, stage->out, "rf_v");
        text_add(t, ")\n");
        return;
    }
    if (e->plan->spaces[s].faces)
        text_add(t,
                 "for (int rf_f = 0; rf_f < RF_FACES_%1$zu; rf_f++) if (RF_HAS(%1$zu, rf_f))\n"
                 "RF_EACH_REDUCED(RF_COUNT_%1$zu(rf_f), RF_PITCH_%1$zu, RF_ROWS_%5$zu) "
                 "RF_FOR(rf_v, %2$zu) {\n"
                 "const real rf_x = RF_IF_ACTIVE(%1$zu, rf_f, "
                 "RF_HOME(%3$zu, RF_SLOT(%1$zu, rf_f) * RF_PITCH_%1$zu + rf_m, rf_v), %4$s);\n",
                 s, e->plan->fields[stage->in].vars, stage->in, identity, stage->space);
    else
        text_add(t,
                 "RF_EACH_REDUCED(RF_ROWS_%1$zu, RF_ROWS_%1$zu, RF_ROWS_%4$zu) RF_FOR(rf_v, %2$zu) "
                 "{\nconst real rf_x = RF_HOME(%3$zu, rf_g * RF_PITCH_%1$zu + rf_m, rf_v);\n",
                 s, e->plan->fields[stage->in].vars, stage->in, stage->space);
    emit_variable(e, stage->out, "rf_v");
    text_add(t, " = %s(", sum ? "" : choice);
    emit_variable(e, stage->out, "rf_v");
    text_add(t, "%s rf_x);\n}\n", sum ? " +" : ",");
}

static bool read_after(const element_plan *plan, size_t field, const plan_stage *stage)
{
    while (++stage < plan->stages + plan->stage_count)
        for (size_t u = 0; u < stage->use_count; u++)
            if (stage->uses[u].field == field)
                return true;
    return false;
}

/* Variable rf_v of a field, as a body knows it. */
static void emit_named_variable(const emitter *e, const plan_field *f)
{
    if (f->groups)
        text_add(e->out, "%1$s[rf_v / %2$zu][rf_v %% %2$zu]", f->name, f->vars / f->groups);
    else
        text_add(e->out, "%s[rf_v]", f->name);
}

static void emit_copy_in(const emitter *e, plan_use use)
{
    const plan_field *f = &e->plan->fields[use.field];
    text_add(e->out, "real %s", f->name);
    source_add_dimensions(e->out, f->vars, f->groups);
    text_add(e->out, ";\n");
    emit_each_variable(e, use.field);
    emit_named_variable(e, f);
    text_add(e->out, " = ");
    if (use.access == RIFFLE_OUT)
        text_add(e->out, "0");
    else
        emit_variable(e, use.field, "rf_v");
    text_add(e->out, ";\n");
}

static void emit_copy_out(const emitter *e, size_t field)
{
    emit_each_variable(e, field);
    emit_variable(e, field, "rf_v");
    text_add(e->out, " = ");
    emit_named_variable(e, &e->plan->fields[field]);
    text_add(e->out, ";\n");
}

/* A body works on copies, as it would in a kernel of its own. The compiler removes them. */
static void emit_body(const emitter *e, const plan_stage *stage)
{
    const plan_use *end = stage->uses + stage->use_count;
    text_add(e->out, "{\n");
    for (size_t i = 0; i < e->plan->scalar_count; i++)
        text_add(e->out, "const %2$s %1$s = rf_scalar_%1$s;\n", e->plan->scalars[i].name,
                 e->plan->scalars[i].type_name);
    for (const plan_use *use = stage->uses; use < end; use++)
        emit_copy_in(e, *use);
    body_add(e->out, &stage->body, &e->plan->code, CONTINUE_ENDS_BODY);
    for (const plan_use *use = stage->uses; use < end; use++)
        if (use->access != RIFFLE_IN)
            emit_copy_out(e, use->field);
    text_add(e->out, "}\n");

    for (const plan_use *use = stage->uses; use < end; use++) {
        if (use->access != RIFFLE_IN && e->plan->fields[use->field].flags & RIFFLE_FIELD_OPTIONAL &&
            read_after(e->plan, use->field, stage)) {
            text_add(e->out, "if (!RF_PRESENT(rf_field_%zu)) ", use->field);
            emit_fill(e, use->field, "0");
        }
    }
}

void emit_stage(const emitter *e, size_t index)
{
    const plan_stage *stage = &e->plan->stages[index];
    char value[96];
    switch (stage->kind) {
    case RIFFLE_STAGE_BODY:
        emit_body(e, stage);
        break;
    case RIFFLE_STAGE_APPLY:
    case RIFFLE_STAGE_APPLY_ADD:
        emit_operator(e, index);
        break;
    case RIFFLE_STAGE_GATHER:
        snprintf(value, sizeof value, "RF_GATHER(%zu, rf_buffer_%zu, rf_tray_%zu, rf_v)",
                 stage->space, index, index);
        emit_fill(e, stage->out, value);
        break;
    case RIFFLE_STAGE_SCATTER:
        text_add(e->out, "RF_FOR(rf_v, %zu) RF_SCATTER(%zu, rf_buffer_%zu, rf_tray_%zu, rf_v, ",
                 e->plan->fields[stage->in].vars, stage->space, index, index);
        emit_variable(e, stage->in, "rf_v");
        text_add(e->out, ");\n");
        break;
    default:
        emit_reduction(e, stage);
    }
}
