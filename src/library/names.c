/* What a program asks for by name: monitors and constants. */
#include "library/flow.h"

#include "config/number.h"
#include "config/suggest.h"
#include "monitor/rows.h"

#include <math.h>
#include <string.h>

static GPtrArray *new_list(riffle_flow *flow)
{
    return keeper_add(flow->kept, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

bool flow_list_names(riffle_flow *flow, GError **error)
{
    const job *j = flow->job;
    flow->monitor_names = new_list(flow);
    for (guint i = 0; i < j->host.rows->len; i++)
        g_ptr_array_add(flow->monitor_names, ((kept_rows *)j->host.rows->pdata[i])->name);

    flow->constant_names = new_list(flow);
    const char *text = j->flow->text;
    flow->config = keeper_add(flow->kept, document_parse("the config", text, strlen(text), error),
                              (GDestroyNotify)document_free);
    if (!flow->config)
        return false;
    const GPtrArray *constants = document_section(flow->config, "constants")->entries;
    for (guint i = 0; i < constants->len; i++) {
        const entry *constant = constants->pdata[i];
        if (number_is_plain(constant->raw->str, &(double){0}))
            g_ptr_array_add(flow->constant_names, constant->key);
    }
    return true;
}

static riffle_status list(const riffle_flow *flow, bool monitors, riffle_names *wanted)
{
    riffle_status status = flow_enter(flow);
    if (status != RIFFLE_OK)
        return status;
    const GPtrArray *all = monitors ? flow->monitor_names : flow->constant_names;
    riffle_names names = {.count = all->len, .names = (const char *const *)all->pdata};
    GError *error = NULL;
    CLIENT_WRITE(riffle_names, wanted, &names, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_ARGUMENT);
}

riffle_status riffle_flow_list_monitors(const riffle_flow *flow, riffle_names *names)
{
    return list(flow, true, names);
}

riffle_status riffle_flow_list_constants(const riffle_flow *flow, riffle_names *names)
{
    return list(flow, false, names);
}

static bool get_monitor(const riffle_flow *flow, const char *name, riffle_table *wanted,
                        GError **error)
{
    GPtrArray *names = flow->monitor_names;
    guint place = 0;
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &place)) {
        g_autofree char *advice = suggest_advice(name, (const char **)names->pdata, names->len);
        return fail(error, "no monitor that makes a table is called '%.80s'; %s", name, advice);
    }
    const kept_rows *rows = flow->job->host.rows->pdata[place];
    riffle_table table = {.column_count = rows->width,
                          .columns = (const char *const *)rows->columns,
                          .row_count = rows->count,
                          .latest_count = rows->latest,
                          .values = rows_values(rows)};
    return CLIENT_WRITE(riffle_table, wanted, &table, error);
}

static riffle_status enter_with_name(const riffle_flow *flow, const char *name)
{
    return name ? flow_enter(flow) : client_refuse("the name is NULL");
}

riffle_status riffle_flow_get_monitor(const riffle_flow *flow, const char *name,
                                      riffle_table *table)
{
    riffle_status status = enter_with_name(flow, name);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    get_monitor(flow, name, table, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_ARGUMENT);
}

riffle_status riffle_flow_get_constant(const riffle_flow *flow, const char *name, double *value)
{
    riffle_status status =
        value ? enter_with_name(flow, name) : client_refuse("there is no place for the value");
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    const entry *constant = flow_config_constant(flow->config, name, &error);
    if (constant && !number_is_plain(constant->raw->str, value))
        fail(&error, "the constant '%.80s' is no number, but '%.80s'", name, constant->raw->str);
    return client_leave(flow->client, error, RIFFLE_ERROR_ARGUMENT);
}

/* As when the config was read, this judges the values that are the same everywhere and always. */
static bool check_boundaries(const job *j, GError **error)
{
    for (size_t b = 0; b < j->config->boundary_count; b++) {
        const boundary_settings *boundary = &j->config->boundaries[b];
        for (int v = 0; v < boundary->value_count; v++) {
            const requirement *asked = &g_array_index(boundary->type->keys, requirement, v);
            if (formula_uses(boundary->values[v], 0, VARIABLE_COUNT))
                continue;
            double value = formula_evaluate(boundary->values[v], NULL);
            if (requirement_is_met(asked, value))
                continue;
            g_autofree char *wanted = requirement_describe(asked);
            return fail(error, "[soln-bcs-%s] would give %s = %g, which must be %s",
                        j->mesh->boundary_names[b], asked->key, value, wanted);
        }
    }
    return true;
}

static bool set_constant(riffle_flow *flow, const char *name, double value, GError **error)
{
    job *j = flow->job;
    entry *stored = flow_config_constant(flow->config, name, error);
    if (!stored)
        return false;
    adjustable *constant = adjustable_find(j->options->adjustables, name);
    if (!constant)
        return fail(error, "'%.80s' is compiled in; list it as adjustable when the case is opened",
                    name);
    if (!(fabs(value) <= (space_engine(j->space)->single ? FLT_MAX : DBL_MAX)))
        return fail(error, "%.80s = %g is not finite in the case's precision", name, value);
    double before = constant->value;
    constant->value = value;
    if (!check_boundaries(j, error)) {
        constant->value = before;
        return false;
    }
    j->options->adjustables->changes++;

    /* So that a solution file goes on with it. */
    g_string_assign(stored->raw, number_format(value).text);
    g_free(flow->text);
    j->host.text = flow->text = document_write(flow->config);
    return flow_resume(flow, false, error);
}

riffle_status riffle_flow_set_constant(riffle_flow *flow, const char *name, double value)
{
    riffle_status status = enter_with_name(flow, name);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    set_constant(flow, name, value, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_ARGUMENT);
}
