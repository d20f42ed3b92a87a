#include "batch/formula_audit.h"
#include "element/geometry.h"
#include "mesh/nodes.h"
#include "terms/terms.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    geometry *map;
    int count;
} point_list;

struct formula_audit {
    const job *job;
    shape_type type;
    bool single;
    point_list inside, faces[SHAPE_MAX_FACES];
};

static point_list list_points(const job *j, shape_type type, const dense *points)
{
    return (point_list){geometry_new(mesh_part_family(j->mesh, type), j->mesh->blocks[type].order,
                                     j->config->order, points),
                        points->rows};
}

formula_audit *formula_audit_new(const job *j, shape_type type)
{
    const shape_settings *shapes = j->config->shapes;
    formula_audit *audit = g_new(formula_audit, 1);
    *audit = (formula_audit){j, type, j->config->backend.precision == RIFFLE_SINGLE,
                             .inside = list_points(j, type, shapes[type].solution->points)};
    for (int f = 0; f < shape_get(type)->face_count; f++) {
        const shape_settings *face = &shapes[shape_get(type)->faces[f].type];
        const point_set *set = face->surface_quadrature ? face->surface_quadrature : face->flux;
        g_autoptr(dense) points = shape_face_points(type, f, set->points);
        audit->faces[f] = list_points(j, type, points);
    }
    return audit;
}

void formula_audit_free(formula_audit *audit)
{
    geometry_free(audit->inside.map);
    for (int f = 0; f < SHAPE_MAX_FACES; f++)
        geometry_free(audit->faces[f].map);
    g_free(audit);
}

static double *positions_of(const formula_audit *audit, const point_list *points, mesh_index e)
{
    const mesh_part *mesh = audit->job->mesh;
    double nodes[3 * MESH_MAX_ELEMENT_NODES];
    mesh_part_gather(mesh, audit->type, e, nodes);
    double *positions = g_new(double, (size_t)points->count * mesh->dims);
    geometry_coordinates(points->map, nodes, positions);
    return positions;
}

static bool is_number(const formula_audit *audit, double value)
{
    return fabs(value) <= (audit->single ? FLT_MAX : DBL_MAX);
}

static char *blame(const formula_audit *audit, const char *section, const char *key, double value,
                   const double *at, const char *remark)
{
    return g_strdup_printf("[%.100s] gives %s = %g at %s and t = %.10g, %s", section, key,
                           isnan(value) ? NAN : value,
                           mesh_point_text(audit->job->mesh->dims, at).text, at[VARIABLE_T],
                           is_number(audit, value) ? remark
                           : isnan(value)          ? "which is not a number"
                                                   : "which is not finite in this precision");
}

static char *audit_face(const formula_audit *audit, mesh_index e, int face, int index, double t)
{
    const job *j = audit->job;
    const boundary_settings *boundary = &j->config->boundaries[index];
    int dims = j->mesh->dims;
    g_autofree char *section = g_strconcat("soln-bcs-", j->mesh->boundary_names[index], NULL);
    g_autofree double *positions = positions_of(audit, &audit->faces[face], e);
    for (int p = 0; p < audit->faces[face].count; p++) {
        double at[VARIABLE_COUNT] = {[VARIABLE_T] = t};
        memcpy(at, positions + p * dims, dims * sizeof *at);
        for (int v = 0; v < boundary->value_count; v++) {
            const requirement *asked = &g_array_index(boundary->type->keys, requirement, v);
            double value = formula_evaluate(boundary->values[v], at);
            if (is_number(audit, value) && requirement_is_met(asked, value))
                continue;
            g_autofree char *wanted = requirement_describe(asked);
            g_autofree char *remark = g_strconcat("which must be ", wanted, NULL);
            return blame(audit, section, asked->key, value, at, remark);
        }
    }
    return NULL;
}

static char *audit_source(const formula_audit *audit, const solution_block *state, mesh_index e,
                          double t, double dt)
{
    const job *j = audit->job;
    int dims = j->config->dims, vars = j->config->vars;
    g_autofree double *positions = positions_of(audit, &audit->inside, e);
    for (int p = 0; p < audit->inside.count; p++) {
        double at[VARIABLE_COUNT] = {[VARIABLE_T] = t}, *u = at + VARIABLE_FIELD;
        memcpy(at, positions + p * dims, dims * sizeof *at);
        snapshot_point(state, vars, e, p, u);
        for (int v = 0; v < vars; v++) {
            double value = formula_evaluate(source_formulas(j->config)[v], at), unforced = u[v];
            u[v] += dt * value;
            if (!is_number(audit, value) ||
                (value != 0 && health_at_point(j->config, u).level != HEALTH_GOOD))
                return blame(audit, "solver-plugin-source", j->config->system->conservative[v],
                             value, at, "which by itself makes the state unphysical in one step");
            u[v] = unforced;
        }
    }
    return NULL;
}

/* No explicit scheme follows a decay that is much faster than its step. */
static char *audit_sponge(const formula_audit *audit, mesh_index e, double t, double dt)
{
    const formula *strength = sponge_strength(audit->job->config);
    int dims = audit->job->config->dims;
    g_autofree double *positions = positions_of(audit, &audit->inside, e);
    for (int p = 0; strength && p < audit->inside.count; p++) {
        double at[VARIABLE_COUNT] = {[VARIABLE_T] = t};
        memcpy(at, positions + p * dims, dims * sizeof *at);
        double value = formula_evaluate(strength, at);
        if (value * dt > 2)
            return blame(audit, "solver-plugin-sponge", "strength", value, at,
                         "which is too strong for the step; keep it below 1/dt");
    }
    return NULL;
}

static char *audit_at(const formula_audit *audit, const solution_block *state, mesh_index e,
                      double t, double dt)
{
    const mesh_block *block = &audit->job->mesh->blocks[audit->type];
    const mesh_link *links = mesh_block_links(block, e);
    char *fault = NULL;
    for (int f = 0; !fault && f < block->face_count; f++)
        if (mesh_link_is_boundary(&links[f]))
            fault = audit_face(audit, e, f, links[f].boundary, t);
    fault = fault ? fault : audit_sponge(audit, e, t, dt);
    return fault || !source_formulas(audit->job->config) ? fault
                                                         : audit_source(audit, state, e, t, dt);
}

char *formula_audit_element(const formula_audit *audit, const solution_block *state,
                            mesh_index element, double t, double dt)
{
    /* The device rounds in its own way, and so may meet a fault a moment before the host does. */
    double moment = 4 * (audit->single ? FLT_EPSILON : DBL_EPSILON) * fabs(t);
    char *fault = audit_at(audit, state, element, t, dt);
    return fault ? fault : audit_at(audit, state, element, t + moment, dt);
}
