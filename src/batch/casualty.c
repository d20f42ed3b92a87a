/* Damage spreads by an element or two in a stage, so only the first stage that does any shows where
 * it began. */
#include "batch/casualty.h"
#include "batch/formula_audit.h"

#include <math.h>

typedef struct {
    const job *job;
    const snapshot *before, *after;
    double t, dt; /* the stage's time, and the step's size */
} stage_record;

static point_health health_at(const job *j, const solution_block *block, mesh_index e, int point)
{
    double u[SYSTEM_MAX_VARS];
    snapshot_point(block, j->config->vars, e, point, u);
    return health_at_point(j->config, u);
}

static point_health worst_point(const job *j, const solution_block *block, mesh_index e)
{
    point_health worst = health_at(j, block, e, 0);
    for (int p = 1; p < block->points->rows; p++) {
        point_health here = health_at(j, block, e, p);
        if (here.level < worst.level || (here.level == worst.level && here.value < worst.value))
            worst = here;
    }
    return worst;
}

/* From 1 for a uniform element, down to 0 for one that is about to fail at some point. */
static double evenness(const job *j, const solution_block *block, mesh_index e)
{
    double highest = 0;
    for (int p = 0; p < block->points->rows; p++)
        highest = fmax(highest, health_at(j, block, e, p).value);
    return fmax(worst_point(j, block, e).value / highest, 0);
}

/* The lowest is the likeliest origin: where a formula fails; else the least even of the elements
 * that are not finite; else the one that is furthest below zero. */
static double innocence(const stage_record *stage, shape_type type, mesh_index e,
                        point_health worst, bool by_formula)
{
    if (by_formula)
        return -INFINITY;
    if (worst.level == HEALTH_NOT_FINITE)
        return evenness(stage->job, &stage->before->blocks[type], e) - 1;
    return 1 / (1 + fabs(worst.value));
}

static int boundary_of(const mesh_block *block, mesh_index e)
{
    const mesh_link *links = mesh_block_links(block, e);
    for (int f = 0; f < block->face_count; f++)
        if (mesh_link_is_boundary(&links[f]))
            return links[f].boundary;
    return -1;
}

/* Returns the number of bad elements. */
static int64_t search_block(const stage_record *stage, shape_type type, casualty *found)
{
    const job *j = stage->job;
    const mesh_block *block = &j->mesh->blocks[type];
    g_autoptr(formula_audit) audit = formula_audit_new(j, type);
    g_autoptr(mesh_jacobian) jacobian = mesh_jacobian_new(j->mesh, type);
    int64_t count = 0;
    for (mesh_index e = 0; e < block->count; e++) {
        point_health worst = worst_point(j, &stage->after->blocks[type], e);
        if (worst.level == HEALTH_GOOD)
            continue;
        count++;
        g_autofree char *fault =
            formula_audit_element(audit, &stage->before->blocks[type], e, stage->t, stage->dt);
        double score = innocence(stage, type, e, worst, fault != NULL);
        if (!mesh_extreme_consider(&found->place, MESH_LOWEST, score, j->mesh, type, e))
            continue;

        if (worst.level == HEALTH_NOT_FINITE)
            g_snprintf(found->symptom, sizeof found->symptom, "%s is not finite", worst.variable);
        else
            g_snprintf(found->symptom, sizeof found->symptom, "%s = %.3g is not positive",
                       worst.variable, worst.value);
        g_strlcpy(found->formula, fault ? fault : "", sizeof found->formula);
        found->boundary = boundary_of(block, e);
        found->quality = mesh_quality_of(j->mesh, jacobian, type, e);
    }
    return count;
}

/* Collective. False if the stage did no harm. */
static bool search(const stage_record *stage, casualty *found)
{
    const job *j = stage->job;
    *found = (casualty){.place.value = INFINITY};
    int64_t count = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (j->mesh->blocks[type].count)
            count += search_block(stage, type, found);
    comm_reduce_counts(j->world, COMM_SUM, &count, 1);
    comm_broadcast(j->world, mesh_extreme_agree(&found->place, MESH_LOWEST, j->world), found,
                   sizeof *found);
    found->others = count - 1;
    return count > 0;
}

typedef struct {
    const job *job;
    double dt;
    snapshot *before;
    casualty *found;
    bool done;
    GError *error;
} watch;

static void examine_stage(const field *result, double t, void *user)
{
    watch *w = user;
    if (w->done || w->error)
        return;
    snapshot *after = snapshot_of_field(w->job->space, result, &w->error);
    w->done = after && search(&(stage_record){w->job, w->before, after, t, w->dt}, w->found);
    snapshot_free(w->before);
    w->before = after;
}

bool casualty_find(const job *j, const step_attempt *step, casualty *found, GError **error)
{
    watch w = {j, step->dt, snapshot_of_state(j->space, step->t, false, error), .found = found};
    if (!w.before)
        return false;
    space_watch(j->space, examine_stage, &w);
    integrator_repeat(j->integrator, step->t, step->dt);
    space_watch(j->space, NULL, NULL);
    snapshot_free(w.before);
    if (!w.error)
        return w.done || fail(error, "it did not happen again");
    g_propagate_error(error, w.error);
    return false;
}
