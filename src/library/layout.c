#include "library/layout.h"

#include "element/geometry.h"

layout *layout_new(const mesh_part *mesh)
{
    layout *l = g_new(layout, 1);
    *l = (layout){mesh, .shown = {.dims = mesh->dims, .blocks = l->blocks}};
    return l;
}

void layout_free(layout *l)
{
    for (size_t b = 0; l && b < l->shown.block_count; b++) {
        g_free(l->inner[b].members);
        g_free((void *)l->blocks[b].numbers);
    }
    g_free(l);
}

void layout_add(layout *l, layout_block block, int order, size_t count)
{
    int64_t *numbers = g_new(int64_t, count);
    for (size_t e = 0; e < count; e++)
        numbers[e] = l->mesh->blocks[block.type].global[block.members[e]];
    size_t b = l->shown.block_count++;
    l->inner[b] = block;
    l->blocks[b] = (riffle_block){.shape = shape_get(block.type)->name,
                                  .order = order,
                                  .points = block.points->rows,
                                  .elements = count,
                                  .first_point = l->shown.point_count,
                                  .numbers = numbers,
                                  .reference = block.points->values};
    l->shown.point_count += count * block.points->rows;
}

static void block_coordinates(const layout *l, size_t b, double *to)
{
    const layout_block *block = &l->inner[b];
    size_t dims = l->shown.dims, points = l->blocks[b].points;
    g_autoptr(geometry) map = geometry_new(mesh_part_family(l->mesh, block->type),
                                           l->mesh->blocks[block->type].order, 1, block->points);
    g_autofree double *by_point = g_new(double, points *dims);
    for (size_t e = 0; e < l->blocks[b].elements; e++) {
        double nodes[3 * MESH_MAX_ELEMENT_NODES];
        mesh_part_gather(l->mesh, block->type, block->members[e], nodes);
        geometry_coordinates(map, nodes, by_point);
        for (size_t d = 0; d < dims; d++)
            for (size_t p = 0; p < points; p++)
                *to++ = by_point[p * dims + d];
    }
}

bool layout_coordinates(const layout *l, double *coordinates, size_t count, GError **error)
{
    if (!client_check_array(coordinates, count, l->shown.dims * l->shown.point_count, error))
        return false;
    for (size_t b = 0; b < l->shown.block_count; b++)
        if (l->blocks[b].elements)
            block_coordinates(l, b, coordinates + l->shown.dims * l->blocks[b].first_point);
    return true;
}

bool layout_check_values(const layout *l, const double *values, size_t count, GError **error)
{
    return client_check_array(values, count, l->shown.variable_count * l->shown.point_count, error);
}

size_t layout_place(const layout *l, size_t block, size_t element)
{
    const riffle_block *b = &l->blocks[block];
    return l->shown.variable_count * (b->first_point + element * b->points);
}
