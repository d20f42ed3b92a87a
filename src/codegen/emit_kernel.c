#include "codegen/emit.h"

#include "codegen/face_table.h"
#include "codegen/source.h"
#include "codegen/ways.h"

/* A macro that gives values[face] by arithmetic alone, for a compiler makes branches of choices. */
static void define_by_face(text *t, const char *name, size_t space, const size_t *values,
                           size_t faces)
{
    ptrdiff_t step = faces > 1 ? (ptrdiff_t)(values[1] - values[0]) : 0;
    text_add(t, "#define RF_%s_%zu(f) (%zu + (f) * %td", name, space, values[0], step);
    for (size_t f = 2; f < faces; f++) {
        ptrdiff_t more = (ptrdiff_t)(values[f] - values[f - 1]) - step;
        if (more)
            text_add(t, " + ((f) >= %zu) * %td", f, more);
    }
    text_add(t, ")\n");
}

static bool has_permutations(const plan_faces *faces)
{
    for (size_t i = 0; i < faces->elements * faces->face_count; i++)
        if (faces->links[i].offset >= 0 && faces->links[i].permutation)
            return true;
    return false;
}

static size_t table_count(const element_plan *plan)
{
    size_t count = 2;
    for (size_t s = 0; s < plan->space_count; s++)
        count += plan->spaces[s].faces ? 2 : 0;
    return count;
}

static void emit_sizes(const emitter *e)
{
    text *t = e->out;
    text_add(t, "#define RF_CPU %d\n#define RF_ELEMENTS %zu\n#define RF_ITEMS %zu\n",
             !target_has_warps(e->target), e->group->elements, e->group->items);
    text_add(t, "#define RF_DEALT %d\n", e->group->members != NULL);
    if (e->target->matrix)
        text_add(t, "#define RF_UNIT %d\n",
                 e->target->matrix == MATRIX_UNIT_PTX_16  ? 16
                 : e->target->matrix == MATRIX_UNIT_PTX_8 ? 8
                                                          : 0);
    text_add(t, "#define RF_PTX %d\n", e->target->takes_ptx);
    text_add(t, "#define RF_STREAMS %d\n", e->group->approach->streams && e->target->can_stream);
    text_add(t, "#define RF_TABLES %zu\n", table_count(e->plan));
    text_add(t, "#define RF_MATRICES %zu\n", size_max(plan_matrix_count(e->plan), 1));
    for (size_t s = 0; s < e->plan->space_count; s++) {
        const plan_faces *faces = e->plan->spaces[s].faces;
        text_add(t, "#define RF_ROWS_%zu %zu\n#define RF_SPAN_%zu %zu\n", s,
                 space_rows(&e->plan->spaces[s]), s, e->group->spaces[s].span);
        text_add(t, "#define RF_PITCH_%zu %zu\n", s, e->group->spaces[s].pitch);
        if (!faces)
            continue;
        text_add(t, "#define RF_FACES_%zu %zu\n", s, faces->face_count);
        text_add(t, "#define RF_LINKS_%zu %zu\n#define RF_WORDS_%zu %zu\n", s,
                 face_table_links(e->group, s), s, face_table_words(e->group, s));
        text_add(t, "#define RF_PERMUTES_%zu %d\n", s, has_permutations(faces));
        define_by_face(t, "COUNT", s, faces->face_points, faces->face_count);
        define_by_face(t, "FIRST", s, faces->face_first, faces->face_count);
    }
}

size_t plan_matrix_count(const element_plan *plan)
{
    size_t count = 0;
    for (size_t f = 0; f < plan->field_count; f++)
        count += !plan->fields[f].temporary;
    for (size_t i = 0; i < plan->stage_count; i++)
        count += stage_uses_buffer(&plan->stages[i]);
    return count;
}

size_t field_first_in_memory(const element_plan *plan, size_t field)
{
    size_t first = plan->fields[field].memory ? 0 : field;
    while (plan->fields[first].memory != plan->fields[field].memory)
        first++;
    return first;
}

size_t stage_first_in_memory(const element_plan *plan, size_t stage)
{
    size_t first = 0;
    while (plan->stages[first].memory != plan->stages[stage].memory)
        first++;
    return first;
}

static void emit_signature(const emitter *e)
{
    const element_plan *plan = e->plan;
    text *t = e->out;
    /* NVIDIA's compiler ignores a limit on registers if it knows the size of a group. */
    if (!e->group->approach->registers || !e->target->takes_ptx)
        text_add(t, "__attribute__((reqd_work_group_size(RF_ITEMS, 1, 1)))\n");
    text_add(t, "kernel void " FUSED_ENTRY "(const global uint4 *restrict rf_tables,\n");
    if (e->group->spilled_size)
        text_add(t, "global real *rf_spill,\n");
    for (size_t f = 0; f < plan->field_count; f++)
        if (!plan->fields[f].temporary && field_first_in_memory(plan, f) == f)
            text_add(t, "global scalar *rf_field_%zu_data, /* %s */\n", f, plan->fields[f].name);
    for (size_t i = 0; i < plan->stage_count; i++)
        if (stage_uses_buffer(&plan->stages[i]) && stage_first_in_memory(plan, i) == i)
            text_add(t, "global scalar *rf_buffer_%zu_data,\n", i);
    text_add(t, "const rf_shapes rf_shape");
    for (size_t i = 0; i < plan->scalar_count; i++)
        text_add(t, ",\nconst %s rf_scalar_%s", plan->scalars[i].type_name, plan->scalars[i].name);
    text_add(t, ")\n");
}

static void emit_tables(const emitter *e)
{
    text_add(e->out,
             "const global scalar *const rf_weights = (const global scalar "
             "*)rf_tables;\nRF_TABLE(uint, rf_columns, 0)\nRF_TABLE(uint, rf_members, 1)\n");
    for (size_t s = 0, n = 2; s < e->plan->space_count; s++) {
        if (e->plan->spaces[s].faces) {
            text_add(e->out, "RF_TABLE(uint, rf_links_%zu, %zu)\n", s, n++);
            text_add(e->out, "RF_TABLE(int, rf_permutations_%zu, %zu)\n", s, n++);
        }
    }
}

static void emit_layout(const emitter *e, const char *kind, size_t own, size_t first, size_t place)
{
    if (first != own)
        text_add(e->out, "global scalar *const rf_%1$s_%2$zu_data = rf_%1$s_%3$zu_data;\n", kind,
                 own, first);
    text_add(e->out, "RF_LAYOUT(rf_%s_%zu, %zu)\n", kind, own, place);
}

static void emit_layouts(const emitter *e)
{
    size_t count = 0;
    for (size_t f = 0; f < e->plan->field_count; f++)
        if (!e->plan->fields[f].temporary)
            emit_layout(e, "field", f, field_first_in_memory(e->plan, f), count++);
    for (size_t i = 0; i < e->plan->stage_count; i++)
        if (stage_uses_buffer(&e->plan->stages[i]))
            emit_layout(e, "buffer", i, stage_first_in_memory(e->plan, i), count++);
}

static bool is_ever_kept(const emitter *e, size_t f)
{
    for (size_t p = 0; p < e->schedule->phase_count; p++)
        if (group_keeps(e->group, &e->schedule->phases[p], f, ROLE_TO_CHIP))
            return true;
    return false;
}

static void emit_homes(const emitter *e)
{
    if (e->group->chip_size)
        text_add(e->out, "RF_CHIP real rf_chip[%zu] __attribute__((aligned(%d)));\n",
                 e->group->chip_size, e->target->lanes > 1 ? 128 : 16);
    if (target_has_warps(e->target))
        emit_for_records(e, "MAKE_ROOM_FOR");
    for (size_t f = 0; f < e->plan->field_count; f++) {
        const plan_field *field = &e->plan->fields[f];
        const field_home *home = &e->group->homes[f];
        if (home->stored && home->spilled)
            text_add(e->out,
                     "global real *const rf_home_%zu = rf_spill + get_group_id(0) * %zu + %zu;", f,
                     e->group->spilled_size, home->offset);
        else if (home->stored)
            text_add(e->out, "RF_CHIP real *const rf_home_%zu = rf_chip + %zu;", f, home->offset);
        if (home->stored)
            text_add(e->out, " /* %s */\nenum { rf_vars_%zu = %zu, rf_stride_%zu = %zu };\n",
                     field->name, f, field->vars, f, e->group->spaces[field->space].stride);
        if (is_ever_kept(e, f))
            text_add(e->out, "real rf_kept_%zu[%zu];\n", f, field->vars);
    }
}

static void emit_libraries(const emitter *e)
{
    source_add_library(e->out, "fused.cl");
    for (size_t w = 0; w < WAY_COUNT; w++) {
        bool used = false;
        for (size_t i = 0; i < e->terms->term_count; i++)
            used |= e->terms->terms[i].way == ways[w];
        if (used)
            text_add(e->out, "#define RF_BY_%s\n", ways[w]->name);
        if (used && ways[w]->library)
            source_add_library(e->out, ways[w]->library);
    }
}

/* A work-group that takes turns passes over shut groups without meeting their barriers. */
static void emit_gates(const emitter *e)
{
    text_add(e->out, "#define RF_GATES(group, open)");
    for (size_t f = 0; f < e->plan->field_count; f++)
        if (e->plan->fields[f].flags & RIFFLE_FIELD_GATE)
            text_add(e->out, " RF_GATE(rf_field_%zu, group, open)", f);
    bool skips = e->group->most_running && plan_is_gated(e->plan);
    text_add(e->out, "\nbool rf_open = true;\n%s\n",
             skips ? "RF_FIND_OPEN" : "RF_GATES(rf_group, rf_open)");
}

static void emit_constants(const emitter *e)
{
    if (!e->tables->constant_count)
        return;
    text_add(e->out, "\nconstant uint rf_constants[] = {");
    for (size_t i = 0; i < e->tables->constant_count; i++)
        text_add(e->out, "%s%u,", i % 12 ? " " : "\n", e->tables->constants[i]);
    text_add(e->out, "\n};\nuint rf_constant(uint rf_i)\n{\nreturn rf_constants[rf_i];\n}\n");
}

riffle_status emit_kernel(const emitter *e)
{
    text *t = e->out;
    source_start(t, e->target, e->group->width);
    emit_sizes(e);
    emit_libraries(e);
    source_add_user(t, &e->plan->code.prelude, &e->plan->code);

    bool turns = e->group->most_running;
    emit_signature(e);
    text_add(t, "{\n%s uint rf_item = get_local_id(0);\nRF_ENTER\n",
             turns || plan_has_loops(e->plan) ? "RF_SAME_EACH_TURN" : "const");
    emit_tables(e);
    emit_layouts(e);
    emit_homes(e);

    if (turns)
        text_add(
            t, "for (uint rf_group = get_group_id(0), rf_gates = 1; rf_group < rf_shape.rf_groups; "
               "rf_group += get_num_groups(0)) {\n");
    else
        text_add(t, "{\nconst uint rf_group = %sget_group_id(0);\n",
                 e->group->approach->backwards ? "rf_shape.rf_groups - 1 - " : "");
    emit_gates(e);
    TRY(emit_phases(e));
    text_add(t, "}\n}\n");
    emit_constants(e);
    return RIFFLE_OK;
}
