#include "export/sample.h"

#include "element/geometry.h"
#include "element/points.h"
#include "io/mesh_file.h"
#include "io/solution.h"
#include "support/boxmesh.h"

#include <math.h>

enum { ORDER = 5 };

void sample_flow(int dims, const double x[3], double primitive[5])
{
    primitive[0] = 1 + pow(0.5 * x[0] - 0.3 * x[1] + 0.4 * x[2], 4);
    primitive[1] = x[1] * x[1] + 2 * x[2];
    primitive[2] = 3 * x[0] - x[1];
    primitive[3] = dims == 3 ? x[0] * x[1] : 0;
    primitive[4] = 2 + x[0] * x[1];
}

static dense *conservative_values(const mesh_part *mesh, shape_type type, const dense *points)
{
    const mesh_block *block = &mesh->blocks[type];
    int dims = mesh->dims, vars = dims + 2;
    g_autoptr(geometry) map = geometry_new(type, block->order, ORDER, points);
    g_autoptr(dense) nodes = dense_new(block->node_count, dims), at = dense_copy(points);
    dense *values = dense_new(block->count * vars, points->rows);
    for (mesh_index e = 0; e < block->count; e++) {
        mesh_part_gather(mesh, type, e, nodes->values);
        geometry_coordinates(map, nodes->values, at->values);
        for (int p = 0; p < points->rows; p++) {
            double w[5], *x = DENSE_ROW(at, p);
            sample_flow(dims, (double[]){x[0], x[1], dims == 3 ? x[2] : 0}, w);
            for (int v = 0; v <= dims; v++)
                DENSE_AT(values, e * vars + v, p) = v ? w[0] * w[v] : w[0];
            DENSE_AT(values, e * vars + dims + 1, p) =
                w[4] / 0.25 + w[0] * (w[1] * w[1] + w[2] * w[2] + w[3] * w[3]) / 2;
        }
    }
    return values;
}

static bool write_file(const char *folder, const char *name, double time, solution_header *header,
                       const solution_block *blocks, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_key_file_set_double(header->stats, SOLUTION_CLOCK, "tcurr", time);
    solution_writer *writer = solution_write_begin(&COMM_ALONE, path, header, blocks, error);
    if (!writer)
        return false;
    solution_write(writer);
    return solution_write_commit(writer, error);
}

static bool write_solutions(const char *folder, const mesh_part *mesh, const solution_block *blocks,
                            GError **error)
{
    g_autoptr(solution_header) header = solution_header_new();
    header->mesh_uuid = g_strdup(mesh->uuid);
    header->prefix = g_strdup("soln");
    header->fields =
        g_strsplit(mesh->dims == 3 ? "rho rhou rhov rhow E" : "rho rhou rhov E", " ", -1);
    header->config = g_strdup("[constants]\ngamma = 1.25\n");
    if (!write_file(folder, "early.pyfrs", 0.5, header, blocks, error) ||
        !write_file(folder, "late.pyfrs", 10, header, blocks, error))
        return false;

    g_free(header->prefix);
    g_free(header->fields[0]);
    header->prefix = g_strdup("tavg");
    header->fields[0] = g_strdup(SAMPLE_ODD_FIELD);
    return write_file(folder, "mean.pyfrs", 10, header, blocks, error);
}

bool sample_write(const char *folder, int dims, bool curved, GError **error)
{
    boxmesh box = {.shape = dims == 3 ? SHAPE_HEX : SHAPE_QUAD,
                   .mixed = true,
                   .cells = {2},
                   .high = {1, 1, 1},
                   .sides = {{"inlet", "wall"}, {"wall", "wall"}, {"wall", "wall"}},
                   .order = curved ? 2 : 1,
                   .warp = curved ? 0.1 : 0,
                   .seed = 1};
    g_autofree char *path = g_build_filename(folder, "box.msh", NULL);
    if (!boxmesh_write(&box, path, error))
        return false;
    g_autoptr(mesh_part) mesh = mesh_file_load(path, &COMM_ALONE, error);
    if (!mesh)
        return false;

    g_autofree int64_t *elements = g_new(int64_t, mesh_part_global_count(mesh));
    for (int64_t i = 0; i < mesh_part_global_count(mesh); i++)
        elements[i] = i;
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)dense_free);
    solution_block blocks[SHAPE_ELEMENT_TYPES] = {0};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        mesh_index count = mesh->blocks[type].count;
        if (!count)
            continue;
        g_autoptr(point_set) set = points_of_order(type, NULL, ORDER, NULL);
        dense *points = dense_copy(set->points), *values = conservative_values(mesh, type, points);
        g_ptr_array_add(owned, points);
        g_ptr_array_add(owned, values);
        blocks[type] = (solution_block){count, points, count, elements, values->values};
    }
    return write_solutions(folder, mesh, blocks, error);
}
