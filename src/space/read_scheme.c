/* The equations, and the choices that hold for every element and face. */
#include "config/suggest.h"
#include "space/settings.h"

static equation_system *open_system(reader *r, const system_origin *origin, GError **error)
{
    section *s = document_section(r->doc, "solver");
    const char *name = value_text(s, "system", REQUIRED);
    if (!name)
        return NULL;
    g_autoptr(GError) why = NULL;
    equation_system *system = system_open(name, r->context->dims, origin, &why);
    if (!system && description_names_folder(name))
        fail(error, "%s", why->message);
    else if (!system)
        value_problem(s, "system", "%s", why->message);
    else if (system_is_built_in(system))
        value_tidy(s, "system", system_name(system));
    return reader_keep(r, system, (GDestroyNotify)system_free);
}

bool settings_read_system(reader *r, settings *config, const system_origin *origin, GError **error)
{
    equation_system *system = open_system(r, origin, error);
    if (!system)
        return false;
    config->system = system;
    config->dims = system->dims;
    config->vars = system->vars;
    r->conservative = (const char *const *)system->conservative;
    r->primitive = (const char *const *)system->primitive;
    reader_read_constants(r);
    return system_bind(system, r->doc, false, error);
}

static void read_antialiasing(settings *config, section *solver)
{
    const char *const *kinds = CHOICES("none", "flux", "surf-flux");
    const char *text = value_text(solver, "anti-alias", "none");
    g_autofree char *lower = g_ascii_strdown(text ? text : "none", -1);
    value_tidy(solver, "anti-alias", lower);

    g_auto(GStrv) words = g_strsplit(lower, ",", 8);
    for (char **word = words; *word; word++) {
        config->antialias_flux |= g_str_equal(g_strstrip(*word), "flux");
        config->antialias_surface |= g_str_equal(*word, "surf-flux");
        if (!g_strv_contains(kinds, *word)) {
            g_autofree char *advice = suggest_advice(*word, kinds, 3);
            value_problem(solver, "anti-alias", "'%.60s' is not supported; %s", *word, advice);
        }
    }
}

static void read_interfaces(reader *r, settings *config)
{
    interface_settings *faces = &config->interfaces;
    const char *const *solvers = (const char *const *)config->system->riemann_solvers;
    section *s = document_section(r->doc, "solver-interfaces");
    int riemann = value_choice(s, "riemann-solver", solvers[0], solvers);
    faces->riemann_solver = solvers[MAX(riemann, 0)];

    value_allow(s, "ldg-beta ldg-tau");
    if (config->system->viscous) {
        faces->ldg_beta = value_real(s, "ldg-beta", "0.5");
        faces->ldg_tau = value_real(s, "ldg-tau", "0.1");
    }
}

void settings_read_scheme(reader *r, settings *config)
{
    section *s = document_section(r->doc, "solver");
    config->order = value_integer(s, "order", REQUIRED, 0, SHAPE_MAX_ORDER);
    if (r->context->rotates && config->system->vector_count < 0)
        value_problem(s, "system",
                      "the mesh is rotationally periodic, so %.200s must say which variables turn; "
                      "under [system], list the components of all its vectors as vectors = ..., or "
                      "write vectors = none",
                      system_description_name(config->system));
    read_antialiasing(config, s);
    read_interfaces(r, config);
}
