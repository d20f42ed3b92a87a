#include "solver/boundary.h"

#include "solver/metrics.h"
#include "solver/prelude.h"
#include "solver/recipe.h"
#include "solver/state.h"

#include <math.h>

/* Finds the coordinates of the points on faces. */
typedef struct {
    const solver *solver;
    geometry *maps[SHAPE_ELEMENT_TYPES][SHAPE_MAX_FACES];
    GArray *coordinates;
} locator;

static void locator_clear(locator *l)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        for (int f = 0; f < SHAPE_MAX_FACES; f++)
            geometry_free(l->maps[type][f]);
    g_array_unref(l->coordinates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(locator, locator_clear)

static const point_set *points_of(const boundary_face *face)
{
    return face->block->ref->face_sets[face->face];
}

/* As [point][dims], until the next call. */
static const double *locate(locator *l, const boundary_face *face)
{
    const block *b = face->block;
    geometry **map = &l->maps[b->type][face->face];
    if (!*map) {
        g_autoptr(dense) points = shape_face_points(b->type, face->face, points_of(face)->points);
        *map = block_geometry(l->solver, b, points);
    }
    double nodes[3 * MESH_MAX_ELEMENT_NODES];
    mesh_part_gather(l->solver->mesh, b->type, b->members[face->index], nodes);
    g_array_set_size(l->coordinates, points_of(face)->count * l->solver->config->dims);
    geometry_coordinates(*map, nodes, (double *)l->coordinates->data);
    return (double *)l->coordinates->data;
}

static bool evaluate(locator *l, const boundary_face *face, double t, double *slot, GError **error)
{
    const settings *config = l->solver->config;
    const boundary_settings *boundary = &config->boundaries[face->boundary];
    int count = points_of(face)->count;
    const double *coordinates = boundary->value_count ? locate(l, face) : NULL;

    for (int p = 0; coordinates && p < count; p++) {
        double at[VARIABLE_COUNT] = {[VARIABLE_T] = t};
        memcpy(at, coordinates + p * config->dims, config->dims * sizeof *at);
        const boundary_key *key = boundary->type->keys;
        for (int v = 0; v < boundary->value_count; v++, key++) {
            key += key->only_3d && config->dims == 2;
            double value = slot[v * count + p] = formula_evaluate(boundary->values[v], at);
            if (isfinite(value) && (value > 0 || !key->positive))
                continue;
            g_autofree char *where = block_describe(l->solver, face->block, face->index);
            return fail(error, "[soln-bcs-%s] gives %s = %g on %s",
                        l->solver->mesh->boundary_names[face->boundary], key->name, value, where);
        }
    }
    return true;
}

static bool store_first_values(solver *s, locator *l, const GArray *faces, double t, GError **error)
{
    const boundary_face *first = (boundary_face *)faces->data, *last = first + faces->len - 1;
    size_t size = last->offset - first->offset + (size_t)points_of(last)->count * s->config->vars;
    g_autofree double *values = g_new0(double, size);
    for (const boundary_face *face = first; face <= last; face++)
        if (!evaluate(l, face, t, values + (face->offset - first->offset), error))
            return false;
    engine_upload(s->engine, s->slots, first->offset, size, values);
    return true;
}

/* To this kernel, each boundary face is an element with one face. */
static riffle_kernel *formula_kernel(solver *s, const boundary_settings *boundary, size_t points,
                                     const GArray *links, const GArray *coordinates)
{
    engine *e = s->engine;
    int dims = s->config->dims;
    g_autofree char *prelude = prelude_for_gas(s->config);
    recipe *r = recipe_new(e, "boundary values", links->len, prelude);
    size_t face = recipe_faces(r, engine_faces(e, (riffle_faces_desc){
                                                      .elements = links->len,
                                                      .face_count = 1,
                                                      .face_points = {points},
                                                      .links = (riffle_link *)links->data,
                                                  }));
    riffle_matrix *x = engine_constant(e, points, dims, links->len, (double *)coordinates->data);
    recipe_field(r, (riffle_field){.name = "x", .space = face, .vars = dims, .matrix = x});
    recipe_temporary(r, "given", face, boundary->value_count, 0);
    recipe_scalar(r, "t", 0);

    g_autofree char *body = prelude_assignments("given", boundary->values, boundary->value_count);
    recipe_body(r, "given", "x", "%s", body);
    recipe_stage(r, RIFFLE_STAGE_SCATTER, NULL, s->slots, "given");
    return recipe_build(r);
}

static void add_unsteady(solver *s, locator *l, const GArray *faces, int boundary, shape_type type,
                         GPtrArray *kernels)
{
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(riffle_link));
    g_autoptr(GArray) coordinates = g_array_new(false, false, sizeof(double));
    int points = 0, dims = s->config->dims;
    for (size_t i = 0; i < faces->len; i++) {
        const boundary_face *face = &g_array_index(faces, boundary_face, i);
        if (face->boundary != boundary || points_of(face)->type != type)
            continue;
        points = points_of(face)->count;
        g_array_append_vals(links, &(riffle_link){.offset = face->offset}, 1);
        const double *x = locate(l, face);
        for (int d = 0; d < dims; d++)
            for (int p = 0; p < points; p++)
                g_array_append_val(coordinates, x[p * dims + d]);
    }
    if (links->len)
        g_ptr_array_add(kernels, formula_kernel(s, &s->config->boundaries[boundary], points, links,
                                                coordinates));
}

static bool is_unsteady(const boundary_settings *boundary)
{
    for (int v = 0; v < boundary->value_count; v++)
        if (formula_uses(boundary->values[v], VARIABLE_T, 1))
            return true;
    return false;
}

bool boundary_values_create(solver *s, const GArray *faces, double t, GError **error)
{
    g_auto(locator) l = {.solver = s, .coordinates = g_array_new(false, false, sizeof(double))};
    if (faces->len && !store_first_values(s, &l, faces, t, error))
        return false;

    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    for (size_t i = 0; i < s->config->boundary_count; i++)
        for (int type = 0; is_unsteady(&s->config->boundaries[i]) && type < SHAPE_TYPES; type++)
            add_unsteady(s, &l, faces, (int)i, type, kernels);
    if (kernels->len)
        s->boundary_values = engine_ordered(s->engine, kernels);
    return engine_ok(s->engine, error);
}
