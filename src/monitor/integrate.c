/* Integrals or norms of formulas over the mesh, or a region. */
#include "monitor/flow.h"
#include "monitor/norm.h"
#include "monitor/region.h"
#include "monitor/table.h"
#include "space/adjustables.h"
#include "space/integral.h"

#include <math.h>

typedef struct {
    double norm;
    formula_list formulas;
    const point_set *rules[SHAPE_ELEMENT_TYPES];
} integrate_settings;

typedef struct {
    table_monitor table;
    const integrate_settings *own;
    bool gradients;
    sweep *batches[];
} integrate;

static void integrate_read(const monitor_keys *keys)
{
    integrate_settings *own = KEYS_OWN(keys, integrate_settings);
    table_monitor_read(keys);
    own->norm = keys_read_norm(keys, "none", true);
    own->formulas = keys_read_formulas(keys, "int-", NULL);
    region_read_points(keys);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        own->rules[type] = keys_read_rule(keys, type, keys->config->shapes[type].solution);
}

static bool integrate_measure(table_monitor *table, double *values, GError **error)
{
    const integrate *self = (integrate *)table;
    double t = table->host->clock->t;
    adjustables_update(table->host->space);
    if (self->gradients)
        space_update_gradient(table->host->space, t);
    for (size_t first = 0; first < table->width; first += FLOW_BATCH) {
        sweep_bind(self->batches[first / FLOW_BATCH], "t", t);
        if (!sweep_measure(self->batches[first / FLOW_BATCH], values + first, error))
            return false;
    }
    norm_finish(self->own->norm, table->width, values);
    return true;
}

static void *integrate_create(const monitor_host *host, const monitor_settings *options)
{
    const integrate_settings *own = options->own;
    size_t count = own->formulas.count;
    flow_needs needs = flow_needs_of(own->formulas);
    integrate *self = g_malloc(sizeof *self + (count / FLOW_BATCH + 1) * sizeof(sweep *));
    *self = (integrate){
        {host, options, integrate_measure, .rows = 1}, own, .gradients = needs.gradients};

    const integration *in = integration_new(
        host->space,
        (integral_desc){own->rules, needs.coordinates, needs.gradients, isinf(own->norm),
                        options->region ? options->region->solid : NULL});
    g_autofree char *term = norm_term(own->norm, "value[v]");
    for (size_t first = 0; first < count; first += FLOW_BATCH) {
        formula_list batch = flow_batch(own->formulas, first);
        g_autofree char *values = flow_evaluate(batch, needs);
        g_autofree char *body =
            g_strdup_printf("%sFOR (v, %zu)\n    term[v] = %s;", values, batch.count, term);
        self->batches[first / FLOW_BATCH] = integration_sweep(in, FLOW_PRELUDE, body, batch.count);
    }

    g_autofree const char **columns = g_new0(const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        columns[i] = own->formulas.items[i].key;
    return table_monitor_open(&self->table, columns);
}

const monitor_class integrate_monitor = {"integrate", integrate_read, .create = integrate_create,
                                         .visit = table_monitor_visit, .free = table_monitor_free};
