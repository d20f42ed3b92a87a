#include "mesh/part.h"

#include "mesh/index_set.h"

#include <string.h>

mesh_part *mesh_part_new_like(const mesh_part *model)
{
    mesh_part *part = g_new0(mesh_part, 1);
    part->dims = model->dims;
    memcpy(part->uuid, model->uuid, sizeof part->uuid);
    part->boundary_count = model->boundary_count;
    part->boundary_names = g_strdupv(model->boundary_names);
    part->rational_pyramids = model->rational_pyramids;
    part->rotation_count = model->rotation_count;
    memcpy(part->rotations, model->rotations, sizeof part->rotations);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &model->blocks[type];
        part->blocks[type] = (mesh_block){.global_count = block->global_count,
                                          .order = block->order,
                                          .node_count = block->node_count,
                                          .face_count = block->face_count};
    }
    return part;
}

void mesh_part_free(mesh_part *part)
{
    if (!part)
        return;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        mesh_block *block = &part->blocks[type];
        g_free(block->global);
        g_free(block->curved);
        g_free(block->nodes);
        g_free(block->links);
    }
    g_strfreev(part->boundary_names);
    g_free(part->coordinates);
    g_free(part);
}

int64_t mesh_part_global_count(const mesh_part *part)
{
    int64_t count = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        count += part->blocks[type].global_count;
    return count;
}

void mesh_part_offsets(const mesh_part *part, mesh_index offsets[SHAPE_ELEMENT_TYPES + 1])
{
    offsets[0] = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        offsets[type + 1] = offsets[type] + part->blocks[type].count;
}

void mesh_part_global_offsets(const mesh_part *part, mesh_index offsets[SHAPE_ELEMENT_TYPES + 1])
{
    offsets[0] = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        offsets[type + 1] = offsets[type] + part->blocks[type].global_count;
}

mesh_index *mesh_part_renumber_nodes(mesh_part *part, mesh_index old_count)
{
    g_autoptr(index_set) used = index_set_new(old_count);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &part->blocks[type];
        for (size_t i = 0; i < (size_t)block->count * block->node_count; i++)
            index_set_add(used, block->nodes[i]);
    }
    index_set_seal(used);

    part->node_count = index_set_count_below(used, old_count);
    for (int type = 0; part->node_count < old_count && type < SHAPE_ELEMENT_TYPES; type++) {
        mesh_block *block = &part->blocks[type];
        for (size_t i = 0; i < (size_t)block->count * block->node_count; i++)
            block->nodes[i] = index_set_count_below(used, block->nodes[i]);
    }
    mesh_index *old_numbers = g_new(mesh_index, part->node_count);
    index_set_list(used, 0, old_count, old_numbers);
    return old_numbers;
}

void mesh_part_take_nodes(mesh_part *part, const double *coordinates, mesh_index count)
{
    g_autofree mesh_index *old_numbers = mesh_part_renumber_nodes(part, count);
    if (coordinates == part->coordinates && count == part->node_count)
        return;
    G_GNUC_UNUSED g_autofree double *replaced = part->coordinates;
    part->coordinates = g_new(double, (size_t)part->node_count * part->dims);
    for (mesh_index n = 0; n < part->node_count; n++)
        memcpy(mesh_part_node(part, n), coordinates + (size_t)old_numbers[n] * part->dims,
               part->dims * sizeof(double));
}

void mesh_block_allocate(mesh_block *block, shape_type type, int order, mesh_index count)
{
    block->count = count;
    block->order = order;
    block->node_count = shape_point_count(type, order);
    block->face_count = shape_get(type)->face_count;
    block->global = g_new(mesh_index, count);
    block->curved = g_new(bool, count);
    block->nodes = g_new(mesh_index, (size_t)count * block->node_count);
    block->links = g_new(mesh_link, (size_t)count * block->face_count);
}
