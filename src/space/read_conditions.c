/* Initial and boundary conditions. */
#include "config/suggest.h"
#include "space/settings.h"

#include <string.h>

#define BOUNDARY_PREFIX "soln-bcs-"
#define MATCHING_KEY "matching-height"

static bool is_constant(const formula *f)
{
    return f && formula_is_constant(f);
}

static void read_initial_condition(reader *r, settings *config)
{
    const equation_system *system = config->system;
    section *s = document_section(r->doc, "soln-ics");
    if (r->context->restart) {
        reader_pass_over(s);
        return;
    }
    for (int v = 0; v < config->vars; v++) {
        const char *name = system->primitive[v];
        const formula *f = config->initial[v] = reader_formula(r, s, name, REQUIRED, OF_SPACE);
        for (int i = 0; is_constant(f) && i < system->positive_count; i++)
            if (g_str_equal(system->positive_names[i], name) && formula_evaluate(f, NULL) <= 0)
                value_problem(s, name, "the %s must be above zero, but is %g",
                              system->positive_words[i], formula_evaluate(f, NULL));
    }
    for (char **name = system->absent; *name; name++)
        value_allow(s, *name);

    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        config->shapes[type].initial_quadrature =
            settings_read_quadrature(r, s, type, config->shapes[type].solution);
}

/* A gas's far field has a second name, under which monitor/mass_flow.c steers its pressure. */
static void read_boundary_type(const equation_system *system, section *s,
                               boundary_settings *boundary)
{
    const boundary_type *types = (boundary_type *)system->boundary_types->data;
    g_autofree const char **names = g_new0(const char *, system->boundary_types->len + 2);
    int count = (int)system->boundary_types->len, far_field = -1;
    for (int i = 0; i < count; i++) {
        names[i] = types[i].name;
        for (guint v = 0;
             system->gas && g_str_equal(names[i], "char-riem-inv") && v < types[i].keys->len; v++)
            if (g_str_equal(g_array_index(types[i].keys, requirement, v).key, "p")) {
                names[count] = "char-riem-inv-mass-flow";
                far_field = i;
                boundary->steered = (int)v;
            }
    }

    const char *text = value_text(s, "type", REQUIRED);
    g_autofree char *lower = text ? g_ascii_strdown(text, -1) : NULL;
    const char *advice =
        lower && !g_strv_contains(names, lower) ? system_advice(system, lower) : NULL;
    if (advice)
        value_problem(s, "type", "%s %s", lower, advice);
    int choice = text && !advice ? value_choice(s, "type", REQUIRED, names) : -1;
    boundary->is_steered = choice == count;
    boundary->type = choice < 0 ? NULL : &types[boundary->is_steered ? far_field : choice];
}

static const formula *read_boundary_value(reader *r, section *s, const requirement *asked)
{
    const formula *f = reader_formula(r, s, asked->key, asked->fallback, OF_SPACE_AND_TIME);
    if (is_constant(f) && !requirement_is_met(asked, formula_evaluate(f, NULL))) {
        g_autofree char *wanted = requirement_describe(asked);
        value_problem(s, asked->key, "the value must be %s, but is %g", wanted,
                      formula_evaluate(f, NULL));
    }
    return f;
}

static double read_boundary_constant(reader *r, section *s, const requirement *asked)
{
    const formula *f = read_boundary_value(r, s, asked);
    if (f && !is_constant(f))
        value_problem(s, asked->key, "this cannot vary in space or time%s",
                      formula_is_adjustable(f) ? ", or be adjusted" : "");
    return is_constant(f) ? formula_evaluate(f, NULL) : 0;
}

static void read_boundary(reader *r, const settings *config, section *s,
                          boundary_settings *boundary)
{
    read_boundary_type(config->system, s, boundary);
    if (!boundary->type) {
        reader_pass_over(s);
        return;
    }
    for (guint i = 0; i < config->system->boundary_keys->len; i++)
        value_allow(s, config->system->boundary_keys->pdata[i]);

    const GArray *keys = boundary->type->keys;
    boundary->value_count = (int)keys->len;
    boundary->values = reader_keep(r, g_new(const formula *, keys->len), g_free);
    for (guint v = 0; v < keys->len; v++)
        boundary->values[v] = read_boundary_value(r, s, &g_array_index(keys, requirement, v));
    if (boundary->is_steered && boundary->values[boundary->steered] &&
        !is_constant(boundary->values[boundary->steered]))
        value_problem(s, "p", "this is the pressure to start from, and cannot vary");
    for (guint v = 0; settings_boundary_changes(boundary) && v < keys->len; v++)
        reader_note_device_formula(r, s, boundary->values[v]);

    const GArray *constants = boundary->type->constants;
    boundary->constants = reader_keep(r, g_new(double, constants->len), g_free);
    for (guint i = 0; i < constants->len; i++) {
        const requirement *asked = &g_array_index(constants, requirement, i);
        boundary->constants[i] = read_boundary_constant(r, s, asked);
        if (g_str_equal(asked->key, MATCHING_KEY))
            boundary->matching_height = boundary->constants[i];
    }
    if (boundary->matching_height > 1)
        value_problem(s, MATCHING_KEY, "this is a share of the wall's element, up to 1, but is %g",
                      boundary->matching_height);
}

bool settings_boundary_is_unsteady(const boundary_settings *boundary)
{
    for (int v = 0; v < boundary->value_count; v++)
        if (boundary->values[v] && formula_uses(boundary->values[v], VARIABLE_T, 1))
            return true;
    return boundary->is_steered;
}

bool settings_boundary_changes(const boundary_settings *boundary)
{
    for (int v = 0; v < boundary->value_count; v++)
        if (boundary->values[v] && formula_is_adjustable(boundary->values[v]))
            return true;
    return settings_boundary_is_unsteady(boundary);
}

static GHashTable *sections_by_lower_name(const document *doc)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = doc->sections->len; i-- > 0;) {
        section *s = doc->sections->pdata[i];
        g_hash_table_insert(table, g_ascii_strdown(s->name, -1), s);
    }
    return table;
}

/* Gmsh's group names may be in any letter case, so a section's may too. It takes the mesh's. */
static section *claim_boundary_section(reader *r, GHashTable *by_lower_name, const char *boundary)
{
    g_autofree char *name = g_strconcat(BOUNDARY_PREFIX, boundary, NULL);
    section *found = document_find(r->doc, name);
    if (!found) {
        g_autofree char *lower = g_ascii_strdown(name, -1);
        found = g_hash_table_lookup(by_lower_name, lower);
        found = found && !found->used ? found : NULL;
    }
    if (found) {
        found->used = true;
        g_strlcpy(found->name, name, strlen(found->name) + 1);
    }
    return found;
}

static char *describe_boundaries(const settings_context *context)
{
    GString *text = g_string_new(context->boundary_count ? "its boundaries are " : "it has none");
    for (size_t b = 0; b < context->boundary_count; b++)
        g_string_append_printf(text, "%s%s", b ? ", " : "", context->boundary_names[b]);
    return g_string_free(text, false);
}

static void report_stray_boundaries(reader *r)
{
    const settings_context *context = r->context;
    g_autofree char *known = describe_boundaries(context);
    for (guint i = 0; i < r->doc->sections->len; i++) {
        section *s = r->doc->sections->pdata[i];
        if (s->used || !g_str_has_prefix(s->name, BOUNDARY_PREFIX))
            continue;
        const char *name = s->name + strlen(BOUNDARY_PREFIX);
        const char *nearest =
            suggest_nearest(name, context->boundary_names, context->boundary_count);
        g_autofree char *guess =
            nearest ? g_strdup_printf(" (did you mean '%s'?)", nearest) : g_strdup("");
        document_problem(r->doc, s->line, "[%.80s]: the mesh has no boundary '%.80s'%s; %.300s",
                         s->name, name, guess, known);
        reader_pass_over(s);
    }
}

static bool share_code(const boundary_settings *a, const boundary_settings *b)
{
    bool same = a->type == b->type;
    for (guint i = 0; same && i < b->type->constants->len; i++)
        same = a->constants[i] == b->constants[i];
    return same;
}

/* A kind is its type's row, so that programs do not depend on the order of the mesh's boundaries.
 * Each further set of constants takes one after the rows. */
static void choose_kinds(reader *r, settings *config)
{
    const GArray *types = config->system->boundary_types;
    const boundary_settings *first[SYSTEM_MAX_BOUNDARY_TYPES] = {0};
    for (size_t b = 0; b < config->boundary_count; b++) {
        boundary_settings *boundary = &config->boundaries[b];
        if (!boundary->type)
            continue;
        int row = (int)(boundary->type - (boundary_type *)types->data), kind = row;
        while (kind < SYSTEM_MAX_BOUNDARY_TYPES && first[kind] &&
               !share_code(first[kind], boundary))
            kind = kind == row ? (int)types->len : kind + 1;
        if (kind >= SYSTEM_MAX_BOUNDARY_TYPES) {
            document_problem(r->doc, 0, "the boundaries have too many different sets of constants");
            return;
        }
        boundary->kind = kind;
        first[kind] = boundary;
    }
}

static void read_boundaries(reader *r, settings *config)
{
    config->boundary_count = r->context->boundary_count;
    config->boundaries = reader_keep(r, g_new0(boundary_settings, config->boundary_count), g_free);
    g_autoptr(GHashTable) by_lower_name = sections_by_lower_name(r->doc);
    bool complete = true;
    for (size_t b = 0; b < config->boundary_count; b++) {
        const char *name = r->context->boundary_names[b];
        section *s = claim_boundary_section(r, by_lower_name, name);
        if (s) {
            read_boundary(r, config, s, &config->boundaries[b]);
        } else {
            document_problem(r->doc, 0, "the mesh's boundary '%s' needs a section [%s%s]", name,
                             BOUNDARY_PREFIX, name);
            g_ptr_array_add(r->expected, g_strconcat(BOUNDARY_PREFIX, name, NULL));
            complete = false;
        }
    }
    choose_kinds(r, config);
    /* A spare section is harmless, unless it may be the missing one under a wrong name. */
    if (!complete)
        report_stray_boundaries(r);
}

void settings_read_conditions(reader *r, settings *config)
{
    read_initial_condition(r, config);
    read_boundaries(r, config);
}
