#include "mesh/jacobian.h"

#include "element/basis.h"
#include "mesh/nodes.h"

#include <math.h>
#include <string.h>

/* The lattice is shrunk by this, so that a corner of 180 degrees, where no solver looks, passes. */
#define INSET 0.95

/* A determinant this small beside the terms that it sums is rounding error. */
#define FLATNESS 1e-15

/* Points are taken two at a time, which halves the cost of checking a mesh. */
typedef double pair __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double))));

typedef struct {
    int pair_count, node_count;
    int nodes[MESH_MAX_ELEMENT_NODES];
    pair *gradients; /* [pair][node][3] */
} sampler;

struct mesh_jacobian {
    const mesh_part *part;
    shape_type type;
    sampler straight, curved; /* the second is made when first needed */
};

static dense *sample_points(shape_type type, int order)
{
    const shape_info *shape = shape_get(type);
    dense *points = shape_nodes(type, shape->dims == 2 && order > 1 ? 2 * order : order);
    for (int d = 0; d < shape->dims; d++) {
        double centre = 0;
        for (int c = 0; c < shape->corner_count; c++)
            centre += shape->corners[c][d] / shape->corner_count;
        for (int p = 0; p < points->rows; p++)
            DENSE_AT(points, p, d) = centre + INSET * (DENSE_AT(points, p, d) - centre);
    }
    bool constant = order == 1 && shape->corner_count == shape->dims + 1;
    if (constant)
        points->rows = 1;
    return points;
}

static void sampler_init(sampler *samples, basis_family family, int order)
{
    g_autoptr(dense) points = sample_points(basis_shape(family), order);
    g_autoptr(basis) nodal = basis_new_equispaced(family, order);
    samples->pair_count = (points->rows + 1) / 2;
    samples->node_count = nodal->count;
    samples->gradients = g_new0(pair, 3 * samples->pair_count * nodal->count);
    for (int axis = 0; axis < points->cols; axis++) {
        g_autoptr(dense) derivative = basis_derivative(nodal, points, axis);
        for (int p = 0; p < 2 * samples->pair_count; p++)
            for (int n = 0; n < nodal->count; n++)
                samples->gradients[3 * (p / 2 * nodal->count + n) + axis][p % 2] =
                    DENSE_AT(derivative, p % points->rows, n);
    }
    for (int n = 0; n < nodal->count; n++)
        samples->nodes[n] = n;
}

mesh_jacobian *mesh_jacobian_new(const mesh_part *part, shape_type type)
{
    mesh_jacobian *jacobian = g_new0(mesh_jacobian, 1);
    jacobian->part = part;
    jacobian->type = type;
    sampler_init(&jacobian->straight, mesh_part_family(part, type), 1);
    shape_corner_nodes(type, part->blocks[type].order, jacobian->straight.nodes);
    return jacobian;
}

void mesh_jacobian_free(mesh_jacobian *jacobian)
{
    if (!jacobian)
        return;
    g_free(jacobian->straight.gradients);
    g_free(jacobian->curved.gradients);
    g_free(jacobian);
}

static pair determinants(int dims, int node_count, const pair *gradients, double (*nodes)[3])
{
    pair x[3] = {0}, y[3] = {0}, z[3] = {[2] = {dims == 2, dims == 2}};
    for (int n = 0; n < node_count; n++, gradients += 3) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            x[axis] += gradients[axis] * nodes[n][0];
            y[axis] += gradients[axis] * nodes[n][1];
            z[axis] += gradients[axis] * nodes[n][2];
        }
    }
    pair terms[3] = {x[0] * (y[1] * z[2] - y[2] * z[1]), x[1] * (y[2] * z[0] - y[0] * z[2]),
                     x[2] * (y[0] * z[1] - y[1] * z[0])};
    pair sum = terms[0] + terms[1] + terms[2];
    for (int p = 0; p < 2; p++)
        if (!(fabs(sum[p]) >
              FLATNESS * (fabs(terms[0][p]) + fabs(terms[1][p]) + fabs(terms[2][p]))))
            sum[p] = 0;
    return sum;
}

mesh_jacobian_range mesh_jacobian_of(mesh_jacobian *jacobian, mesh_index element)
{
    const mesh_part *part = jacobian->part;
    const mesh_block *block = &part->blocks[jacobian->type];
    sampler *samples = block->curved[element] ? &jacobian->curved : &jacobian->straight;
    if (!samples->gradients)
        sampler_init(samples, mesh_part_family(part, jacobian->type), block->order);

    /* Measured from a corner, so that a small element far from the origin keeps its digits. */
    const mesh_index *indices = mesh_block_nodes(block, element);
    const double *origin = mesh_part_node(part, indices[0]);
    double nodes[MESH_MAX_ELEMENT_NODES][3];
    for (int n = 0; n < samples->node_count; n++) {
        const double *node = mesh_part_node(part, indices[samples->nodes[n]]);
        nodes[n][0] = node[0] - origin[0];
        nodes[n][1] = node[1] - origin[1];
        nodes[n][2] = part->dims == 3 ? node[2] - origin[2] : 0;
    }

    mesh_jacobian_range range = {INFINITY, -INFINITY};
    for (int p = 0; p < samples->pair_count; p++) {
        const pair *gradients = samples->gradients + (size_t)3 * p * samples->node_count;
        pair values = determinants(part->dims, samples->node_count, gradients, nodes);
        range.lowest = MIN(range.lowest, MIN(values[0], values[1]));
        range.highest = MAX(range.highest, MAX(values[0], values[1]));
    }
    return range;
}

bool mesh_jacobian_check(mesh_part *part, shape_type type, bool turn, const int64_t *numbers,
                         GError **error)
{
    mesh_block *block = &part->blocks[type];
    if (block->count == 0)
        return true;
    g_autoptr(mesh_jacobian) jacobian = mesh_jacobian_new(part, type);
    int mirror[MESH_MAX_ELEMENT_NODES];
    mesh_nodes_mirror(type, block->order, mirror);

    for (mesh_index e = 0; e < block->count; e++) {
        mesh_part_prefetch_nodes(part, block, e + MESH_LOOKAHEAD);
        mesh_jacobian_range range = mesh_jacobian_of(jacobian, e);
        if (range.lowest > 0)
            continue;
        if (!turn && range.highest < 0)
            return fail(error, "%s is mirrored; riffle import turns such elements round",
                        mesh_element_text(part, type, e, numbers).text);
        if (range.highest >= 0)
            return fail(error, "%s is tangled or flat: its Jacobian runs from %.3g to %.3g; %s",
                        mesh_element_text(part, type, e, numbers).text, range.lowest, range.highest,
                        block->curved[e]
                            ? "refine the mesh there, or set Mesh.HighOrderOptimize = 2"
                            : "move its nodes, or mesh that region again");
        mesh_index *nodes = mesh_block_nodes(block, e), before[MESH_MAX_ELEMENT_NODES];
        memcpy(before, nodes, block->node_count * sizeof *nodes);
        for (int n = 0; n < block->node_count; n++)
            nodes[n] = before[mirror[n]];
    }
    return true;
}
