/* From what a reader has gathered to a checked, connected mesh. */
#include "mesh/connect.h"
#include "mesh/curve.h"
#include "mesh/groups.h"
#include "mesh/jacobian.h"
#include "mesh/nodes.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

/* How far a pyramid's base may be from a parallelogram, relative to its diagonal. */
#define BASE_TOLERANCE 1e-7

static void absorb(XXH128_hash_t *hash, const void *data, size_t bytes)
{
    XXH128_hash_t chain[2] = {*hash, XXH3_128bits(data, bytes)};
    *hash = XXH3_128bits(chain, sizeof chain);
}

/* From what was read, before any arithmetic, so that every machine gives the same. */
static void name_by_content(mesh *whole, bool rational_by_choice)
{
    mesh_part *part = whole->part;
    XXH128_hash_t hash = {0};
    absorb(&hash, part->coordinates, (size_t)part->node_count * part->dims * sizeof(double));
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &part->blocks[type];
        absorb(&hash, block->nodes, (size_t)block->count * block->node_count * sizeof(mesh_index));
    }
    for (guint i = 0; i < whole->marks->len; i++) {
        const mesh_mark *mark = &g_array_index(whole->marks, mesh_mark, i);
        const char *name = whole->group_names->pdata[mark->group];
        absorb(&hash, mark->corners, sizeof mark->corners);
        absorb(&hash, name, strlen(name));
    }
    if (rational_by_choice)
        absorb(&hash, "rational", strlen("rational"));
    g_snprintf(part->uuid, sizeof part->uuid, "%08x-%04x-%04x-%04x-%04x%08x",
               (uint32_t)(hash.high64 >> 32), (uint16_t)(hash.high64 >> 16), (uint16_t)hash.high64,
               (uint16_t)(hash.low64 >> 48), (uint16_t)(hash.low64 >> 32), (uint32_t)hash.low64);
}

static bool check_corners(const mesh *whole, shape_type type, GError **error)
{
    const mesh_block *block = &whole->part->blocks[type];
    int corners[SHAPE_MAX_CORNERS], count = shape_get(type)->corner_count;
    shape_corner_nodes(type, MAX(block->order, 1), corners);
    for (mesh_index e = 0; e < block->count; e++) {
        const mesh_index *nodes = mesh_block_nodes(block, e);
        for (int a = 1; a < count; a++)
            for (int b = 0; b < a; b++)
                if (nodes[corners[a]] == nodes[corners[b]])
                    return fail(error,
                                "%s is collapsed: it lists a node twice; use the element type "
                                "that has its true shape",
                                mesh_element_text(whole->part, type, e, whole->numbers[type]).text);
    }
    return true;
}

/* The pyramid's polynomial map has flat sides only over a parallelogram. */
static bool needs_rational_pyramids(const mesh_part *part)
{
    const mesh_block *block = &part->blocks[SHAPE_PYR];
    int corners[SHAPE_MAX_CORNERS];
    shape_corner_nodes(SHAPE_PYR, MAX(block->order, 1), corners);
    for (mesh_index e = 0; e < block->count; e++) {
        const double *base[4];
        for (int c = 0; c < 4; c++)
            base[c] = mesh_part_node(part, mesh_block_nodes(block, e)[corners[c]]);
        double fourth[3];
        for (int d = 0; d < 3; d++)
            fourth[d] = base[1][d] + base[2][d] - base[0][d];
        if (mesh_distance(3, fourth, base[3]) > BASE_TOLERANCE * mesh_distance(3, base[0], base[3]))
            return true;
    }
    return false;
}

bool mesh_assemble(mesh *whole, GError **error)
{
    mesh_part *part = whole->part;
    bool needed = needs_rational_pyramids(part);
    bool chosen = part->rational_pyramids && part->blocks[SHAPE_PYR].count && !needed;
    part->rational_pyramids = needed || chosen;
    name_by_content(whole, chosen);
    mesh_curve_complete(part);
    mesh_curve_linearise(part);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (!check_corners(whole, type, error) ||
            !mesh_jacobian_check(part, type, true, whole->numbers[type], error))
            return false;
    if (!mesh_connect(whole, error) || !mesh_groups_apply(whole, error))
        return false;
    mesh_drop_reader_lists(whole);
    mesh_part_take_nodes(part, part->coordinates, part->node_count);
    return true;
}
