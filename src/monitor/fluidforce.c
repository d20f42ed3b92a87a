/* The force and moment of a fluid on a boundary. */
#include "monitor/table.h"
#include "space/surface.h"

#include <string.h>

typedef struct {
    int boundary; /* its index in the mesh */
    int moments;  /* 0, 1 or 3 */
    double origin[3];
    const point_set *rules[SHAPE_TYPES];
    wind *wind; /* or NULL */
} force_settings;

typedef struct {
    table_monitor table;
    sweep *loads;
} fluidforce;

static int find_boundary(const reader *r, section *s)
{
    char *suffix = s->name + strlen("soln-plugin-fluidforce");
    suffix += *suffix == '-';
    g_autofree char *advice = NULL;
    int found = reader_find_boundary(r, suffix, &advice);
    if (found < 0)
        document_problem(s->owner, s->line,
                         "[%.80s] must end in the name of a boundary of the mesh; %s", s->name,
                         advice);
    else
        g_strlcpy(suffix, r->context->boundary_names[found], strlen(suffix) + 1);
    return MAX(found, 0);
}

static void fluidforce_read(const monitor_keys *keys)
{
    section *s = keys->section;
    const settings *config = keys->config;
    force_settings *own = KEYS_OWN(keys, force_settings);
    if (!system_exerts_force(config->system))
        document_problem(
            s->owner, s->line,
            "[%.80s] needs a gas, or a system whose force.cl defines PRESSURE_FORCE%s; "
            "%.60s is neither",
            s->name, config->system->viscous ? " and VISCOUS_FORCE" : "", config->system->title);
    table_monitor_read(keys);
    own->boundary = find_boundary(keys->reader, s);
    own->wind = keys->wind;
    if (own->wind)
        memcpy(own->origin, own->wind->centre, sizeof own->origin);
    if (value_given(s, "morigin")) {
        own->moments = config->dims == 3 ? 3 : 1;
        value_point(s, "morigin", config->dims, own->origin);
    }
    keys_read_face_rules(keys, own->rules);
}

static void add_columns(GStrvBuilder *columns, char kind, int dims, int moments)
{
    for (int d = 0; d < dims; d++)
        g_strv_builder_add(columns, (char[]){kind, "xyz"[d], 0});
    for (int d = 3 - moments; d < 3; d++)
        g_strv_builder_add(columns, (char[]){'m', kind, "xyz"[d], 0});
}

/* The device's loads are the pressure's, any friction's, and for coefficients a unit pressure's. */
static int moments_measured(const force_settings *own, int dims)
{
    return own->wind ? (dims == 3 ? 3 : 1) : own->moments;
}

static wind_load about_centre(const force_settings *own, int dims, const double *measured)
{
    wind_load load = {.force = {0}};
    int moments = moments_measured(own, dims);
    memcpy(load.force, measured, dims * sizeof *measured);
    memcpy(load.moment + 3 - moments, measured + dims, moments * sizeof *measured);
    for (int d = 0; d < 3; d++) {
        int i = (d + 1) % 3, j = (d + 2) % 3;
        load.moment[d] += (own->origin[i] - own->wind->centre[i]) * load.force[j] -
                          (own->origin[j] - own->wind->centre[j]) * load.force[i];
    }
    return load;
}

static bool fluidforce_measure(table_monitor *table, double *values, GError **error)
{
    const force_settings *own = table->options->own;
    bool viscous = table->host->config->system->viscous;
    int dims = table->host->config->dims, size = dims + moments_measured(own, dims);
    double loads[3 * 6] = {0};
    if (viscous)
        space_update_gradient(table->host->space, table->host->clock->t);
    if (!sweep_measure(((fluidforce *)table)->loads, loads, error))
        return false;
    for (int kind = 0; kind <= viscous; kind++, values += dims + own->moments)
        memcpy(values, loads + kind * size, (dims + own->moments) * sizeof *loads);
    if (!own->wind)
        return true;

    for (int i = 0; i < size; i++)
        loads[i] -= own->wind->pressure * loads[(1 + viscous) * size + i];
    wind_note(own->wind, own->boundary, about_centre(own, dims, loads),
              viscous ? about_centre(own, dims, loads + size) : (wind_load){.force = {0}}, values);
    return true;
}

static void *fluidforce_create(const monitor_host *host, const monitor_settings *options)
{
    const force_settings *own = options->own;
    bool viscous = host->config->system->viscous;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    add_columns(names, 'p', host->config->dims, own->moments);
    if (viscous)
        add_columns(names, 'v', host->config->dims, own->moments);
    if (own->wind)
        g_strv_builder_addv(names, (const char **)own->wind->names);
    g_auto(GStrv) columns = g_strv_builder_end(names);

    int dims = host->config->dims, moments = moments_measured(own, dims);
    size_t count = (size_t)(dims + moments) * (1 + viscous + (own->wind != NULL));
    g_autofree char *prelude =
        g_strdup_printf("#define MOMENTS %d\n%s#include \"monitor/force.cl\"\n", moments,
                        own->wind ? "#define UNIT_LOAD\n" : "");
    /* Totals are in double precision, whatever `real` is. */
    g_autofree char *body = g_strdup_printf(
        "real loads[%1$zu];\nloads_of(u, grad, modelled, piece[0], piece[1], loads);\n"
        "FOR (v, %1$zu)\n    total[v] = loads[v];",
        count);
    surface_desc desc = {
        "fluidforce", own->boundary, own->rules, {own->origin[0], own->origin[1], own->origin[2]},
        viscous,      count,         prelude,    .body = body};
    fluidforce *self = g_new(fluidforce, 1);
    *self = (fluidforce){{host, options, fluidforce_measure, .rows = 1},
                         surface_sweep(host->space, desc)};
    return table_monitor_open(&self->table, (const char **)columns);
}

const monitor_class fluidforce_monitor = {"fluidforce", fluidforce_read,
                                          .create = fluidforce_create, .visit = table_monitor_visit,
                                          .free = table_monitor_free};
