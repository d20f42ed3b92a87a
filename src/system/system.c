/* What a system says before it has met a config: its variables, and what it offers. */
#include "system/system.h"

#include "system/sources.h"

#include <math.h>
#include <string.h>

static const char *text_of(const description *d, const char *key, const char *fallback)
{
    section *s = description_find(d, "system", key);
    const char *text = value_given(s, key) ? value_text(s, key, REQUIRED) : NULL;
    return text ? text : fallback;
}

static GStrv list_names(const equation_system *system, const char *const *names)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (; *names; names++)
        if (!system->absent || !g_strv_contains((const char **)system->absent, *names))
            g_strv_builder_add(kept, *names);
    return g_strv_builder_end(kept);
}

static GStrv read_names(const equation_system *system, const char *key)
{
    statement said = {description_find(system->description, "system", key), key};
    g_auto(GStrv) names =
        value_given(said.section, key) ? statement_parts(said) : g_new0(char *, 1);
    return list_names(system, (const char **)names);
}

static GStrv read_variables(const equation_system *system, const char *section_name)
{
    g_autoptr(GArray) list = description_list(system->description, section_name);
    g_autofree const char **names = g_new0(const char *, list->len + 1);
    for (guint i = 0; i < list->len; i++)
        names[i] = g_array_index(list, statement, i).key;
    return list_names(system, names);
}

static void check_variables(const equation_system *system)
{
    const description *d = system->description;
    document *own = d->documents->pdata[0];
    int primitives = (int)g_strv_length(system->primitive);
    if (system->vars < 1 || system->vars > SYSTEM_MAX_VARS)
        document_problem(own, document_section(own, "conservative")->line,
                         "[conservative] must list 1 to %d variables, such as u = u",
                         SYSTEM_MAX_VARS);
    else if (primitives != system->vars)
        document_problem(own, document_section(own, "primitive")->line,
                         "there are %d conservative variables, but %d primitive ones", system->vars,
                         primitives);

    bool whole = !*system->velocity || (int)g_strv_length(system->velocity) == system->dims;
    for (char **name = system->velocity; *name; name++)
        whole &= g_strv_contains((const char **)system->primitive, *name);
    if (!whole)
        value_problem(description_find(d, "system", "velocity"), "velocity",
                      "this must list %d primitive variables", system->dims);
}

/* Writes the number of each conservative variable that a key names, and returns how many. */
static int read_conservative(const equation_system *system, const char *key, char *const *names,
                             int numbers[SYSTEM_MAX_VARS])
{
    G_STATIC_ASSERT(SYSTEM_MAX_VARS <= 32);
    uint32_t seen = 0;
    int count = 0;
    for (char *const *name = names; *name; name++) {
        int var = 0;
        while (var < system->vars && !g_str_equal(system->conservative[var], *name))
            var++;
        if (var >= MIN(system->vars, SYSTEM_MAX_VARS)) {
            value_problem(description_find(system->description, "system", key), key,
                          "'%.60s' is not a conservative variable", *name);
        } else if (!(seen >> var & 1)) {
            seen |= UINT32_C(1) << var;
            numbers[count++] = var;
        }
    }
    return count;
}

static void read_constraints(equation_system *system)
{
    g_auto(GStrv) names = read_names(system, "constraints");
    int numbers[SYSTEM_MAX_VARS];
    for (int i = read_conservative(system, "constraints", names, numbers); i--;)
        system->constraints |= UINT32_C(1) << numbers[i];
}

/* The variables that came after the last word on vectors, which cannot have known of them. */
static int count_unclassified(const equation_system *system)
{
    const GPtrArray *documents = system->description->documents;
    guint newer = 0;
    while (newer < documents->len &&
           !value_given(document_section(documents->pdata[newer], "system"), "vectors"))
        newer++;
    int count = 0;
    for (char **name = system->conservative; *name; name++) {
        bool known = false;
        for (guint i = newer; i < documents->len; i++)
            known |= value_given(document_section(documents->pdata[i], "conservative"), *name);
        count += !known;
    }
    return count;
}

static void read_vectors(equation_system *system)
{
    g_auto(GStrv) names = read_names(system, "vectors");
    int listed = (int)g_strv_length(names);
    if (listed == 1 && g_str_equal(*names, "none"))
        listed = 0;
    int count = listed ? read_conservative(system, "vectors", names, system->vector_components) : 0;
    if (count != listed || count % system->dims)
        value_problem(description_find(system->description, "system", "vectors"), "vectors",
                      "this must be none, or list %d different variables for each vector",
                      system->dims);
    system->vector_count = count_unclassified(system) < system->dims ? count / system->dims : -1;
}

static bool read_outline(equation_system *system, GError **error)
{
    description *d = system->description;
    document *own = d->documents->pdata[0];
    g_autofree char *name = g_path_get_basename(((system_folder *)d->folders->pdata[0])->label);
    const char *title = text_of(d, "title", name);
    system->title = g_strdup(value_given(document_section(own, "system"), "title") ? title : name);
    system->gas = value_flag(description_find(d, "system", "gas"), "gas", "false");

    GStrv only_3d = read_names(system, "only-3d");
    if (system->dims == 3)
        g_clear_pointer(&only_3d, g_strfreev);
    system->absent = only_3d ? only_3d : g_new0(char *, 1);
    system->velocity = read_names(system, "velocity");
    system->conservative = read_variables(system, "conservative");
    system->primitive = read_variables(system, "primitive");
    system->vars = (int)g_strv_length(system->conservative);
    if (!*system->primitive) {
        g_strfreev(system->primitive);
        system->primitive = g_strdupv(system->conservative);
    }

    section *s = description_find(d, "system", "dimensions");
    int dims = value_given(s, "dimensions") ? value_integer(s, "dimensions", REQUIRED, 2, 3) : 0;
    if (dims && dims != system->dims)
        return description_verdict(d, error) &&
               fail(error, "%s needs a %dD mesh", system->title, dims);
    check_variables(system);
    read_constraints(system);
    read_vectors(system);
    return description_verdict(d, error);
}

/* The solver has a Rusanov flux for any system. It comes first, as the default. */
static GStrv list_riemann_solvers(const description *d)
{
    g_auto(GStrv) files = description_files(d, sources_sharing_flux(d), "riemann/");
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add(names, "rusanov");
    for (char **name = files; *name; name++)
        if (!g_str_equal(*name, "rusanov"))
            g_strv_builder_add(names, *name);
    return g_strv_builder_end(names);
}

static void boundary_type_clear(void *type)
{
    g_free(((boundary_type *)type)->name);
    g_array_unref(((boundary_type *)type)->keys);
    g_array_unref(((boundary_type *)type)->constants);
}

static GArray *array_of(size_t item_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(false, false, item_size);
    g_array_set_clear_func(array, clear);
    return array;
}

static void quantity_clear(void *q)
{
    g_free(((quantity *)q)->text);
    g_free(((quantity *)q)->fault);
}

equation_system *system_open(const char *name, int dims, const system_origin *origin,
                             GError **error)
{
    g_autoptr(equation_system) system = g_new(equation_system, 1);
    *system = (equation_system){
        .description = description_open(name, origin, error),
        .dims = dims,
        .boundary_types = array_of(sizeof(boundary_type), boundary_type_clear),
        .boundary_keys = g_ptr_array_new(),
        .constants = array_of(sizeof(system_value), NULL),
        .exports = array_of(sizeof(exported_field), NULL),
        .quantities = array_of(sizeof(quantity), quantity_clear),
        .formulas = {g_ptr_array_new_with_free_func((GDestroyNotify)formula_free),
                     g_ptr_array_new_with_free_func((GDestroyNotify)formula_free)},
        .switches = g_ptr_array_new_with_free_func(g_free)};
    if (!system->description || !read_outline(system, error))
        return NULL;
    const description *d = system->description;
    system->riemann_solvers = list_riemann_solvers(d);
    system->volume_fluxes = description_files(d, sources_sharing_flux(d), "volume/");
    return g_steal_pointer(&system);
}

void system_free(equation_system *system)
{
    if (!system)
        return;
    relations *made[] = {system->to_primitive,          system->to_conservative,
                         system->primitive_changes,     system->positives,
                         system->positive_changes,      system->waves,
                         system->positives_of_primitive};
    for (size_t i = 0; i < G_N_ELEMENTS(made); i++)
        relations_free(made[i]);
    GStrv lists[] = {system->conservative,   system->primitive,       system->absent,
                     system->velocity,       system->riemann_solvers, system->volume_fluxes,
                     system->positive_names, system->positive_words};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_array_unref(system->boundary_types);
    g_ptr_array_unref(system->boundary_keys);
    g_array_unref(system->constants);
    g_array_unref(system->exports);
    g_array_unref(system->quantities);
    g_ptr_array_unref(system->formulas[FROM_CONSERVATIVE]);
    g_ptr_array_unref(system->formulas[FROM_PRIMITIVE]);
    g_ptr_array_unref(system->switches);
    description_free(system->description);
    g_free(system->title);
    g_free(system);
}

equation_system *system_of_solution(const char *path, const char *config, GHashTable *stored,
                                    int dims, GError **error)
{
    g_autofree char *label = g_strconcat(path, "'s config", NULL);
    g_autoptr(document) doc = document_parse(label, config, strlen(config), error);
    if (!doc)
        return NULL;
    const char *name = value_text(document_section(doc, "solver"), "system", REQUIRED);
    if (!name) {
        document_verdict(doc, error);
        return NULL;
    }
    g_autoptr(equation_system) system =
        system_open(name, dims, &(system_origin){.stored = stored, .only_stored = true}, error);
    if (system && system_bind(system, doc, true, error))
        return g_steal_pointer(&system);
    g_prefix_error(error, "%s: its system: ", path);
    return NULL;
}

void system_store(const equation_system *system, GHashTable *stored)
{
    const GPtrArray *folders = system->description->folders;
    for (guint depth = 0; depth < folders->len; depth++)
        if (!((system_folder *)folders->pdata[depth])->built_in)
            folder_store(folders->pdata[depth], (int)depth, stored);
}

bool system_is_built_in(const equation_system *system)
{
    return ((system_folder *)system->description->folders->pdata[0])->built_in;
}

bool system_exerts_force(const equation_system *system)
{
    const description *d = system->description;
    if (!sources_have(d, "force.cl"))
        return system->gas;
    return sources_may_define(d, "force.cl", "PRESSURE_FORCE") &&
           (!system->viscous || sources_may_define(d, "force.cl", "VISCOUS_FORCE"));
}

const char *system_name(const equation_system *system)
{
    return ((system_folder *)system->description->folders->pdata[0])->label;
}

const char *system_description_name(const equation_system *system)
{
    return ((document *)system->description->documents->pdata[0])->name;
}

double system_constant(const equation_system *system, const char *name)
{
    for (guint i = 0; i < system->constants->len; i++)
        if (g_str_equal(g_array_index(system->constants, system_value, i).name, name))
            return g_array_index(system->constants, system_value, i).value;
    return NAN;
}

const char *system_advice(const equation_system *system, const char *name)
{
    section *s = description_find(system->description, "advice", name);
    return value_given(s, name) ? value_text(s, name, REQUIRED) : NULL;
}
