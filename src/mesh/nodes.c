#include "mesh/nodes.h"

#include <math.h>

double mesh_distance(int dims, const double *a, const double *b)
{
    g_assert(dims <= 3);
    double sum = 0;
    for (int d = 0; d < dims; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sqrt(sum);
}

int mesh_nodes_find(const dense *nodes, const double *point)
{
    for (int row = 0; row < nodes->rows; row++)
        if (mesh_distance(nodes->cols, DENSE_ROW(nodes, row), point) < 1e-9)
            return row;
    g_assert_not_reached();
}

int mesh_nodes_on_face(shape_type type, int order, int face, int nodes[MESH_MAX_FACE_NODES])
{
    g_autoptr(dense) all = shape_nodes(type, order);
    g_autoptr(dense) flat = shape_nodes(shape_get(type)->faces[face].type, order);
    g_autoptr(dense) points = shape_face_points(type, face, flat);
    for (int n = 0; n < points->rows; n++)
        nodes[n] = mesh_nodes_find(all, DENSE_ROW(points, n));
    return points->rows;
}

void mesh_nodes_mirror(shape_type type, int order, int nodes[MESH_MAX_ELEMENT_NODES])
{
    g_autoptr(dense) all = shape_nodes(type, order);
    for (int n = 0; n < all->rows; n++) {
        const double *point = DENSE_ROW(all, n);
        double image[3] = {point[1], point[0], all->cols == 3 ? point[2] : 0};
        nodes[n] = mesh_nodes_find(all, image);
    }
}

void mesh_nodes_centre(const mesh_part *part, const mesh_index *nodes, int count, double centre[3])
{
    for (int d = 0; d < 3; d++) {
        centre[d] = 0;
        for (int n = 0; d < part->dims && n < count; n++)
            centre[d] += mesh_part_node(part, nodes[n])[d];
        centre[d] /= count;
    }
}

mesh_extent mesh_nodes_extent(const mesh_part *part, int axis)
{
    mesh_extent extent = {INFINITY, -INFINITY};
    for (mesh_index n = 0; n < part->node_count; n++) {
        extent.low = MIN(extent.low, mesh_part_node(part, n)[axis]);
        extent.high = MAX(extent.high, mesh_part_node(part, n)[axis]);
    }
    return extent;
}

mesh_text mesh_point_text(int dims, const double *point)
{
    mesh_text out;
    if (dims == 2)
        g_snprintf(out.text, sizeof out.text, "(%g, %g)", point[0], point[1]);
    else
        g_snprintf(out.text, sizeof out.text, "(%g, %g, %g)", point[0], point[1], point[2]);
    return out;
}

mesh_text mesh_element_text(const mesh_part *part, shape_type type, mesh_index element,
                            const int64_t *numbers)
{
    const mesh_block *block = &part->blocks[type];
    double centre[3];
    mesh_nodes_centre(part, mesh_block_nodes(block, element), block->node_count, centre);
    mesh_text out;
    g_snprintf(out.text, sizeof out.text, "%s element %" G_GINT64_FORMAT " at %s",
               shape_get(type)->name, numbers ? numbers[element] : block->global[element],
               mesh_point_text(part->dims, centre).text);
    return out;
}
