#include "run/warnings.h"
#include "config/document.h"
#include "config/number.h"
#include "run/local_gain.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The share of an element's width by which rounding may move its points. */
static const double tolerable_blur = 1e-3;

/* A mesh of more elements gets a full estimate only if dt is above this share of a rough one. */
enum { SMALL_MESH = 20000 };
static const double share_in_doubt = 0.75;

/* Collective. The spacing of single-precision numbers over an element's width, at its worst. */
static mesh_extreme worst_blur(const job *j, int axis)
{
    mesh_extreme worst = {0};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &j->mesh->blocks[type];
        for (mesh_index e = 0; e < block->count; e++) {
            double low = INFINITY, high = -INFINITY;
            for (int n = 0; n < block->node_count; n++) {
                double x = mesh_part_node(j->mesh, mesh_block_nodes(block, e)[n])[axis];
                low = MIN(low, x);
                high = MAX(high, x);
            }
            double blur = FLT_EPSILON * fmax(fabs(low), fabs(high)) / (high - low);
            mesh_extreme_consider(&worst, MESH_HIGHEST, blur, j->mesh, type, e);
        }
    }
    mesh_extreme_agree(&worst, MESH_HIGHEST, j->world);
    return worst;
}

/* The host works out the metrics, and the formulas that it can, in double precision. */
static void warn_of_coordinate(const job *j, int axis)
{
    const char *section_name = j->flow->device_readers[axis];
    if (!section_name)
        return;
    mesh_extreme blur = worst_blur(j, axis);
    if (blur.value > tolerable_blur)
        job_warn(j,
                 "Warning:  [%s] reads %c, which single precision resolves only to %.2g times the "
                 "width of %s; use precision = double, or move the mesh nearer the origin\n",
                 section_name, "xyz"[axis], blur.value,
                 mesh_extreme_text(&blur, j->mesh->dims).text);
}

static void warn_of_other_constants(const job *j)
{
    const char *text = j->restart->header->config;
    g_autoptr(document) stored = document_parse(j->options->solution, text, strlen(text), NULL);
    const section *constants = stored ? document_find(stored, "constants") : NULL;
    const GArray *now = j->config->system->constants;
    for (guint i = 0; constants && i < now->len; i++) {
        const system_value *constant = &g_array_index(now, system_value, i);
        const entry *before = g_hash_table_lookup(constants->by_key, constant->name);
        double was = 0;
        if (before && number_is_plain(before->raw->str, &was) && was != constant->value)
            job_warn(j,
                     "Warning:  %s is %s, but %s was made with %s; its conservative variables are "
                     "taken as they are\n",
                     constant->name, number_format(constant->value).text, j->options->solution,
                     number_format(was).text);
    }
}

/* Collective. */
static void warn_of_pyramids(const job *j)
{
    const mesh_block *block = &j->mesh->blocks[SHAPE_PYR];
    int64_t curved = 0;
    for (mesh_index e = 0; e < block->count; e++)
        curved += block->curved[e];
    comm_reduce_counts(j->world, COMM_SUM, &curved, 1);
    if (curved && !j->mesh->rational_pyramids)
        job_warn(
            j,
            "Warning:  %" G_GINT64_FORMAT
            " pyramids are curved, and in PyFR's basis disturb a uniform stream; "
            "to mend that, run what `riffle import --rational-pyramids` makes of the Gmsh file\n",
            curved);
}

/* A degree alone gets the smallest rule, which on a tensor-product shape can be far too small. */
static void warn_of_antialiasing(const job *j, shape_type type)
{
    const shape_settings *sets = &j->config->shapes[type];
    const point_set *rule = sets->volume_quadrature;
    if (rule && rule->count < sets->solution->count)
        job_warn(j,
                 "Warning:  the %s rule of [solver-elements-%s] has %d points, fewer than the "
                 "solution's %d, "
                 "so the run may diverge; leave out quad-deg and quad-npts, or ask for more\n",
                 rule->name, shape_get(type)->name, rule->count, sets->solution->count);
}

void warn_of_case(const job *j)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        warn_of_antialiasing(j, type);
    warn_of_pyramids(j);
    if (j->config->backend.precision == RIFFLE_SINGLE)
        for (int axis = 0; axis < j->mesh->dims; axis++)
            warn_of_coordinate(j, axis);
    if (j->restart)
        warn_of_other_constants(j);
}

void warn_of_step(const job *j, const step_limit *limit)
{
    const time_settings *time = &j->flow->plan.time;
    double ratio = time->dt / limit->least.value;
    if (time->adaptive || !(ratio > STABLE_STEP_RESERVE))
        return;
    g_autofree char *reason = stable_step_describe(j, limit);
    job_warn(j,
             "Warning:  dt = %g is %.3g times the estimate of the stable step, so the run may "
             "diverge; that step is about %.2g, set by %s\n",
             time->dt, ratio, limit->least.value, reason);
}

bool warn_of_first_step(const job *j, GError **error)
{
    if (time_plan_is_local(&j->flow->plan) || j->flow->plan.stepper->solve)
        return true;
    g_autoptr(element_values) means =
        j->restart ? element_means(j->space, space_state(j->space), error) : NULL;
    if (j->restart && !means)
        return false;

    bool large = mesh_part_global_count(j->mesh) > SMALL_MESH;
    g_autoptr(element_values) rates = stiffness_estimate(j->mesh, j->config, means, large);
    local_gain_advise(j, rates);
    step_limit limit = stable_step_limit(j, rates);
    const time_settings *time = &j->flow->plan.time;
    if (large && !time->adaptive && time->dt > share_in_doubt * limit.least.value)
        limit = stable_step_for(j, means);
    warn_of_step(j, &limit);
    return true;
}
