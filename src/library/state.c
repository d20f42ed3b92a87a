/* A case's state, as a program's arrays. */
#include "library/flow.h"

#include "space/health.h"

#include <math.h>
#include <string.h>

static int by_number(const void *a, const void *b, void *numbers)
{
    const mesh_index *global = numbers;
    return global[*(const mesh_index *)a] - global[*(const mesh_index *)b];
}

/* In the order of the mesh's file, whatever order the solver prefers. */
static mesh_index *members_in_order(const mesh_block *block)
{
    mesh_index *members = g_new(mesh_index, block->count + 1);
    for (mesh_index e = 0; e < block->count; e++)
        members[e] = e;
    qsort_r(members, block->count, sizeof *members, by_number, block->global);
    return members;
}

void flow_lay_out_state(riffle_flow *flow)
{
    const job *j = flow->job;
    layout *l = flow->layout = layout_new(j->mesh);
    l->shown.variable_count = j->config->vars;
    l->shown.variables = (const char *const *)j->config->system->conservative;
    l->shown.primitive = (const char *const *)j->config->system->primitive;
    l->shown.config = j->flow->text;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &j->mesh->blocks[type];
        if (block->global_count)
            layout_add(l,
                       (layout_block){type, j->config->shapes[type].solution->points,
                                      members_in_order(block)},
                       j->config->order, block->count);
    }
}

riffle_status riffle_flow_get_layout(const riffle_flow *flow, riffle_layout *wanted)
{
    riffle_status status = flow_enter(flow);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    CLIENT_WRITE(riffle_layout, wanted, &flow->layout->shown, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_ARGUMENT);
}

riffle_status riffle_flow_get_coordinates(const riffle_flow *flow, double *coordinates,
                                          size_t count)
{
    riffle_status status = flow_enter(flow);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    layout_coordinates(flow->layout, coordinates, count, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_ARGUMENT);
}

static bool check_request(const riffle_flow *flow, riffle_variables variables, const double *values,
                          size_t count, GError **error)
{
    if (variables != RIFFLE_CONSERVATIVE && variables != RIFFLE_PRIMITIVE)
        return fail(error, "the variables must be RIFFLE_CONSERVATIVE or RIFFLE_PRIMITIVE");
    return layout_check_values(flow->layout, values, count, error);
}

/* Copies one element's values, through some relations unless they are NULL. */
static void convert(const layout *l, size_t block, const relations *how, const double *from,
                    double *to)
{
    size_t points = l->blocks[block].points;
    if (how)
        relations_evaluate(how, points, from, to);
    else
        memcpy(to, from, l->shown.variable_count * points * sizeof *to);
}

static double *element_of(const layout *l, const snapshot *copy, size_t block, size_t element)
{
    size_t width = l->shown.variable_count * l->blocks[block].points;
    const layout_block *inner = &l->inner[block];
    return (double *)copy->blocks[inner->type].values + inner->members[element] * width;
}

static bool get_state(riffle_flow *flow, riffle_variables variables, double *values, size_t count,
                      GError **error)
{
    const job *j = flow->job;
    const layout *l = flow->layout;
    if (!comm_agree(j->world, check_request(flow, variables, values, count, error), error))
        return false;
    g_autoptr(snapshot) copy = snapshot_of_state(j->space, j->clock->t, false, error);
    const relations *how = variables == RIFFLE_PRIMITIVE ? j->config->system->to_primitive : NULL;
    for (size_t b = 0; copy && b < l->shown.block_count; b++)
        for (size_t e = 0; e < l->blocks[b].elements; e++)
            convert(l, b, how, element_of(l, copy, b, e), values + layout_place(l, b, e));
    return copy != NULL;
}

riffle_status riffle_flow_get_state(riffle_flow *flow, riffle_variables variables, double *values,
                                    size_t count)
{
    riffle_status status = flow_enter(flow);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    get_state(flow, variables, values, count, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_ARGUMENT);
}

/* Most elements pass a test of all their points at once. */
static bool is_plainly_sound(const settings *config, size_t points, const double *u,
                             double *scratch)
{
    double most = config->backend.precision == RIFFLE_SINGLE ? FLT_MAX : DBL_MAX;
    bool sound = true;
    for (size_t i = 0; i < config->vars * points; i++)
        sound &= fabs(u[i]) <= most;
    relations_evaluate(config->system->positives, points, u, scratch);
    for (size_t i = 0; i < config->system->positive_count * points; i++)
        sound &= scratch[i] > 0;
    return sound;
}

static bool check_points(const settings *config, const riffle_block *block, size_t element,
                         const double *values, GError **error)
{
    for (size_t p = 0; p < block->points; p++) {
        double u[SYSTEM_MAX_VARS];
        for (int v = 0; v < config->vars; v++) {
            u[v] = values[v * block->points + p];
            if (config->backend.precision == RIFFLE_SINGLE && fabs(u[v]) > FLT_MAX)
                u[v] = copysign(INFINITY, u[v]);
        }
        point_health found = health_at_point(config, u);
        if (found.level != HEALTH_GOOD)
            return fail(error, "the state has %s = %g at point %zu of %s element %" G_GINT64_FORMAT,
                        found.variable, found.value, p, block->shape, block->numbers[element]);
    }
    return true;
}

static bool take_values(const riffle_flow *flow, riffle_variables variables, const double *values,
                        snapshot *copy, GError **error)
{
    const settings *config = flow->job->config;
    const layout *l = flow->layout;
    const relations *how = variables == RIFFLE_PRIMITIVE ? config->system->to_conservative : NULL;
    for (size_t b = 0; b < l->shown.block_count; b++) {
        const riffle_block *block = &l->blocks[b];
        copy->blocks[l->inner[b].type].values =
            g_new(double, block->elements * config->vars * block->points);
        g_autofree double *scratch = g_new(double, SYSTEM_MAX_VARS * block->points);
        for (size_t e = 0; e < block->elements; e++) {
            double *u = element_of(l, copy, b, e);
            convert(l, b, how, values + layout_place(l, b, e), u);
            if (!is_plainly_sound(config, block->points, u, scratch) &&
                !check_points(config, block, e, u, error))
                return false;
        }
    }
    return true;
}

static bool set_state(riffle_flow *flow, riffle_variables variables, const double *values,
                      size_t count, GError **error)
{
    const job *j = flow->job;
    g_autoptr(snapshot) copy = g_new0(snapshot, 1);
    bool ok = check_request(flow, variables, values, count, error) &&
              take_values(flow, variables, values, copy, error);
    bool diverged = j->integrator->diverged;
    if (!comm_agree(j->world, ok, error) || !flow_resume(flow, true, error) ||
        !snapshot_restore(j->space, copy, error))
        return false;
    if (!flow->halt && !flow->finished)
        monitors_take_new_state(flow->loop->monitors, diverged);
    return true;
}

riffle_status riffle_flow_set_state(riffle_flow *flow, riffle_variables variables,
                                    const double *values, size_t count)
{
    riffle_status status = flow_enter(flow);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    set_state(flow, variables, values, count, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_ARGUMENT);
}
