#include "batch/quality_file.h"
#include "export/vtk.h"
#include "run/stable_step.h"

#include <string.h>

static const vtk_field fields[] = {{"Element", 1},      {"StableStep", 1}, {"ViscosityLimits", 1},
                                   {"ShortestEdge", 1}, {"Thickness", 1},  {"ScaledJacobian", 1},
                                   {"AspectRatio", 1}};
enum { FIELD_COUNT = G_N_ELEMENTS(fields) };

/* An element travels to rank 0 as its fields, and then its nodes. */
static size_t record_length(const mesh_part *mesh, shape_type type)
{
    return FIELD_COUNT + (size_t)mesh->blocks[type].node_count * mesh->dims;
}

static double *make_records(const job *j, const element_values *rates, shape_type type)
{
    const mesh_block *block = &j->mesh->blocks[type];
    if (!block->count)
        return NULL;
    g_autoptr(mesh_jacobian) jacobian = mesh_jacobian_new(j->mesh, type);
    size_t length = record_length(j->mesh, type);
    double *records = g_new(double, length * block->count);
    for (mesh_index e = 0; e < block->count; e++) {
        mesh_element_quality shape = mesh_quality_of(j->mesh, jacobian, type, e);
        element_step step = stable_step_of(j, rates, type, e);
        const double values[FIELD_COUNT] = {block->global[e], step.dt,         step.viscous,
                                            shape.size,       shape.thickness, shape.jacobian,
                                            shape.aspect};
        memcpy(records + e * length, values, sizeof values);
        mesh_part_gather(j->mesh, type, e, records + e * length + FIELD_COUNT);
    }
    return records;
}

static cell_pattern *pattern_of(const mesh_part *mesh, shape_type type)
{
    int order = mesh->blocks[type].order;
    return cell_pattern_new(type, order, order > 1);
}

static void add_records(vtk_grid *grid, const mesh_part *mesh, shape_type type,
                        const double *records, mesh_index count)
{
    g_autoptr(cell_pattern) pattern = pattern_of(mesh, type);
    int nodes = mesh->blocks[type].node_count;
    g_autofree double *values = g_new(double, (size_t)nodes *FIELD_COUNT);
    for (mesh_index e = 0; e < count; e++) {
        const double *record = records + e * record_length(mesh, type);
        for (int n = 0; n < nodes; n++)
            memcpy(values + n * FIELD_COUNT, record, FIELD_COUNT * sizeof *record);
        vtk_grid_add(grid, pattern, nodes, mesh->dims, record + FIELD_COUNT, values, 0);
    }
}

/* Collective. Rank 0, which has the grid, holds one rank's elements at a time. */
static void add_type(const job *j, const element_values *rates, vtk_grid *grid, shape_type type)
{
    const comm *world = j->world;
    size_t bytes = record_length(j->mesh, type) * sizeof(double);
    g_autofree mesh_index *counts = g_new(mesh_index, world->size);
    comm_gather_all(world, &j->mesh->blocks[type].count, counts, sizeof *counts);
    g_autofree double *own = make_records(j, rates, type);
    if (world->rank != 0) {
        comm_message send = {0, own, bytes * counts[world->rank]};
        comm_transfer_finish(comm_transfer_start(world, &send, send.bytes > 0, NULL, 0));
        return;
    }

    add_records(grid, j->mesh, type, own, counts[0]);
    for (int rank = 1; rank < world->size; rank++) {
        g_autofree double *theirs = g_malloc(bytes * counts[rank]);
        comm_message receive = {rank, theirs, bytes * counts[rank]};
        comm_transfer_finish(comm_transfer_start(world, NULL, 0, &receive, counts[rank] > 0));
        add_records(grid, j->mesh, type, theirs, counts[rank]);
    }
}

static vtk_grid *open_grid(const job *j, const char *path, GError **error)
{
    vtk_contents contents = {
        .field_count = FIELD_COUNT, .fields = fields, .time = j->flow->plan.time.start};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        int64_t count = j->mesh->blocks[type].global_count;
        if (!count)
            continue;
        g_autoptr(cell_pattern) pattern = pattern_of(j->mesh, type);
        contents.points += count * j->mesh->blocks[type].node_count;
        contents.cells += count * pattern->types->len;
        contents.cell_points += count * pattern->points->len;
    }
    return vtk_grid_new(path, &contents, error);
}

bool quality_file_write(const job *j, const element_values *rates, const char *path, GError **error)
{
    bool writes = j->world->rank == 0;
    g_autoptr(vtk_grid) grid = writes ? open_grid(j, path, error) : NULL;
    if (!comm_agree(j->world, !writes || grid, error))
        return false;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (j->mesh->blocks[type].global_count)
            add_type(j, rates, grid, type);
    return comm_agree(j->world, !writes || vtk_grid_commit(grid, error), error);
}
