#include "export/patch.h"

#include <math.h>

patch_geometry *patch_geometry_new(const mesh_part *mesh, const face_patch *patch, int order)
{
    const mesh_block *block = &mesh->blocks[patch->type];
    size_t dims = mesh->dims, points = patch->points->rows;
    geometry *map =
        geometry_new(mesh_part_family(mesh, patch->type), block->order, order, patch->points);
    patch_geometry *g = g_new(patch_geometry, 1);
    *g = (patch_geometry){mesh,
                          patch,
                          map,
                          g_new(double, dims * block->node_count),
                          g_new(double, geometry_scratch_size(map)),
                          g_new(double, dims *dims *points),
                          g_new(double, points),
                          g_new(double, points),
                          g_new(double, dims *points)};
    return g;
}

void patch_geometry_load(patch_geometry *g, mesh_index element)
{
    const face_patch *patch = g->patch;
    const double *reference = shape_get(patch->type)->faces[patch->face].normal;
    int dims = g->mesh->dims;
    mesh_part_gather(g->mesh, patch->type, element, g->nodes);
    geometry_metrics(g->map, g->nodes, g->mesh->blocks[patch->type].curved[element], g->scratch,
                     g->metrics, g->determinants);
    for (int p = 0; p < patch->points->rows; p++) {
        double *normal = g->normals + p * dims, length = 0;
        for (int d = 0; d < dims; d++) {
            normal[d] = 0;
            for (int k = 0; k < dims; k++)
                normal[d] += reference[k] * g->metrics[(p * dims + k) * dims + d];
            length = hypot(length, normal[d]);
        }
        g->stretches[p] = length;
        for (int d = 0; d < dims; d++)
            normal[d] /= length;
    }
}

void patch_geometry_free(patch_geometry *g)
{
    if (!g)
        return;
    geometry_free(g->map);
    g_free(g->nodes);
    g_free(g->scratch);
    g_free(g->metrics);
    g_free(g->determinants);
    g_free(g->stretches);
    g_free(g->normals);
    g_free(g);
}
