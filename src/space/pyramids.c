#include "space/pyramids.h"

#include "element/geometry.h"
#include "mesh/nodes.h"

#include <string.h>

/* A face as the base of a hexahedron or prism without height, whose metrics give its normals. */
typedef struct {
    geometry *map;
    int node_count, nodes[MESH_MAX_FACE_NODES];
} side;

struct pyramids {
    const reference *ref;
    int node_order;
    side sides[SHAPE_MAX_FACES];
    dense *closing; /* from a divergence to the least reference flux that cancels it */

    /* The mass matrix's rule is the monitors' usual one, so it is their totals that are kept. */
    point_set *rule;
    geometry *at_rule;
    dense *modes;
};

static void make_side(pyramids *self, int face)
{
    const point_set *set = self->ref->face_sets[face];
    shape_type upright = set->type == SHAPE_QUAD ? SHAPE_HEX : SHAPE_PRI;
    g_autoptr(dense) points = shape_face_points(upright, 0, set->points);
    side *made = &self->sides[face];
    made->map = geometry_new(upright, self->node_order, self->ref->basis->order, points);
    made->node_count = mesh_nodes_on_face(SHAPE_PYR, self->node_order, face, made->nodes);
}

/* The least flux is the gradient of some function. The constant mode has no divergence to cancel,
 * since the faces' normals add up to nothing. */
static dense *make_closing(const reference *ref)
{
    const basis *nodal = ref->basis;
    const point_set *rule = ref->quadrature;
    int modes = nodal->count - 1;
    g_autoptr(dense) to_modes = dense_from(modes, nodal->count, DENSE_ROW(nodal->inverse, 1));
    g_autoptr(dense) divergence = dense_multiply(to_modes, ref->divergence);
    g_autoptr(dense) gradient = dense_transpose(divergence);
    for (int i = 0; i < gradient->rows * modes; i++)
        gradient->values[i] /= rule->weights[i / modes % rule->count];
    g_autoptr(dense) laplacian = dense_multiply(divergence, gradient);
    g_autoptr(dense) inverse = dense_inverse(laplacian);
    g_autoptr(dense) potential = dense_multiply(inverse, to_modes);
    return dense_multiply(gradient, potential);
}

pyramids *pyramids_new(const block *b, int node_order)
{
    const basis *nodal = b->ref->basis;
    if (nodal->family != BASIS_RATIONAL_PYR || b->affine)
        return NULL;
    pyramids *self = g_new(pyramids, 1);
    *self =
        (pyramids){b->ref, node_order, .closing = b->ref->quadrature ? make_closing(b->ref) : NULL,
                   .rule = points_collapsed(2 * nodal->order + 1, NULL)};
    for (int face = 0; face < b->ref->shape->face_count; face++)
        make_side(self, face);
    self->at_rule = geometry_new(nodal->family, node_order, nodal->order, self->rule->points);
    self->modes = basis_modes_at(nodal->family, nodal->order, self->rule->points);
    return self;
}

void pyramids_free(pyramids *self)
{
    if (!self)
        return;
    for (int face = 0; face < SHAPE_MAX_FACES; face++)
        geometry_free(self->sides[face].map);
    dense_free(self->closing);
    points_free(self->rule);
    geometry_free(self->at_rule);
    dense_free(self->modes);
    g_free(self);
}

dense *pyramids_normals(const pyramids *self, const block_element *element)
{
    const reference *ref = self->ref;
    dense *normals = dense_new(ref->face_points->rows, 3);
    for (int face = 0; face < ref->shape->face_count; face++) {
        const side *from = &self->sides[face];
        g_autoptr(dense) nodes = dense_new((self->node_order + 1) * from->node_count, 3);
        for (int n = 0; n < nodes->rows; n++)
            memcpy(DENSE_ROW(nodes, n), element->nodes + 3 * from->nodes[n % from->node_count],
                   3 * sizeof(double));
        g_autoptr(dense) metrics = dense_new(ref->face_sets[face]->count, 9);
        g_autofree double *scratch = g_new(double, geometry_scratch_size(from->map));
        geometry_metrics(from->map, nodes->values, element->curved, scratch, metrics->values, NULL);
        int outward = shape_face_handedness(SHAPE_PYR, face);
        for (int p = 0; p < metrics->rows; p++)
            for (int d = 0; d < 3; d++)
                DENSE_AT(normals, ref->face_first[face] + p, d) =
                    outward * DENSE_AT(metrics, p, 6 + d);
    }
    return normals;
}

void pyramids_close_metrics(const pyramids *self, const block_element *element, double *metrics)
{
    int count = self->ref->quadrature->count;
    g_autoptr(dense) flux = dense_new(3 * count, 3);
    for (int row = 0; row < flux->rows; row++)
        memcpy(DENSE_ROW(flux, row), metrics + 9 * (row % count) + 3 * (row / count),
               3 * sizeof(double));

    g_autoptr(dense) normals = pyramids_normals(self, element);
    g_autoptr(dense) left = dense_multiply(self->ref->divergence, flux);
    g_autoptr(dense) lifted = dense_multiply(self->ref->lift, normals);
    for (int i = 0; i < 3 * left->rows; i++)
        left->values[i] += lifted->values[i];
    g_autoptr(dense) excess = dense_multiply(self->closing, left);
    for (int row = 0; row < flux->rows; row++)
        for (int d = 0; d < 3; d++)
            metrics[9 * (row % count) + 3 * (row / count) + d] -= DENSE_AT(excess, row, d);
}

/* Among the modes. NULL if the element is tangled. */
static dense *mass_matrix(const pyramids *self, const block_element *element)
{
    g_autofree double *sizes = g_new(double, self->rule->count);
    g_autofree double *scratch = g_new(double, geometry_scratch_size(self->at_rule));
    geometry_metrics(self->at_rule, element->nodes, element->curved, scratch, NULL, sizes);
    g_autoptr(dense) weighted = dense_transpose(self->modes);
    for (int q = 0; q < self->rule->count; q++) {
        if (!(sizes[q] > 0))
            return NULL;
        for (int mode = 0; mode < weighted->rows; mode++)
            DENSE_AT(weighted, mode, q) *= self->rule->weights[q] * sizes[q];
    }
    return dense_multiply(weighted, self->modes);
}

bool pyramids_mass(const pyramids *self, const block_element *element, const double *determinants,
                   double *values)
{
    const basis *nodal = self->ref->basis;
    g_autoptr(dense) mass = mass_matrix(self, element);
    g_autoptr(dense) inverse = mass ? dense_inverse(mass) : NULL;
    if (!inverse)
        return false;
    g_autoptr(dense) to_modes = dense_multiply(inverse, nodal->inverse);
    g_autoptr(dense) to_points = dense_multiply(nodal->vandermonde, to_modes);
    int n = nodal->count;
    for (int p = 0; p < n; p++) {
        double volume = 0;
        for (int j = 0; j < n; j++) {
            values[j * n + p] = determinants[p] * DENSE_AT(to_points, p, j);
            volume += DENSE_AT(mass, 0, j) * DENSE_AT(nodal->inverse, j, p);
        }
        values[n * n + p] = volume / (DENSE_AT(self->modes, 0, 0) * determinants[p]);
    }
    return true;
}
