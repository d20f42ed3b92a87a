#include "mesh/order.h"

#include "mesh/nodes.h"
#include "mesh/sort.h"

#include <math.h>
#include <string.h>

enum { AXIS_BITS = 21 };

/* A cube around the part. Equal sides keep the curve's cells round in a long, thin domain. */
typedef struct {
    double low[3], side;
} cube;

static cube enclose(const mesh_part *part)
{
    cube box = {0};
    for (int d = 0; d < part->dims; d++) {
        mesh_extent extent = mesh_nodes_extent(part, d);
        box.low[d] = extent.low;
        box.side = MAX(box.side, extent.high - extent.low);
    }
    return box;
}

/* Moves bit i to bit 3i. */
static uint64_t spread_bits(uint64_t bits)
{
    bits = (bits | bits << 32) & UINT64_C(0x001f00000000ffff);
    bits = (bits | bits << 16) & UINT64_C(0x001f0000ff0000ff);
    bits = (bits | bits << 8) & UINT64_C(0x100f00f00f00f00f);
    bits = (bits | bits << 4) & UINT64_C(0x10c30c30c30c30c3);
    return (bits | bits << 2) & UINT64_C(0x1249249249249249);
}

static uint64_t place_on_curve(const cube *box, const double point[3])
{
    uint64_t key = 0;
    for (int d = 0; d < 3; d++) {
        double share = (point[d] - box->low[d]) / box->side;
        if (share > 0)
            key |= spread_bits((uint64_t)(MIN(share, 1) * ((1 << AXIS_BITS) - 1))) << d;
    }
    return key;
}

/* The new place of each element. Keys are sorted by their low half, and then by their high one. */
static mesh_index *find_places(const mesh_part *part, const mesh_block *block, const cube *box)
{
    g_autofree sort_item *list = g_new(sort_item, block->count);
    g_autofree uint32_t *high_halves = g_new(uint32_t, block->count);
    for (mesh_index e = 0; e < block->count; e++) {
        double centre[3];
        mesh_part_prefetch_nodes(part, block, e + MESH_LOOKAHEAD);
        mesh_nodes_centre(part, mesh_block_nodes(block, e), block->node_count, centre);
        uint64_t key = place_on_curve(box, centre);
        list[e] = (sort_item){(uint32_t)key, e};
        high_halves[e] = (uint32_t)(key >> 32);
    }
    sort_by_key(list, block->count);
    for (mesh_index i = 0; i < block->count; i++)
        list[i].key = high_halves[list[i].value];
    sort_by_key(list, block->count);

    mesh_index *places = g_new(mesh_index, block->count);
    for (mesh_index i = 0; i < block->count; i++)
        places[list[i].value] = i;
    return places;
}

/* Frees `rows`, and returns them in their new places. */
static void *move_rows(void *rows, size_t row_bytes, const mesh_index *places, mesh_index count)
{
    char *moved = g_malloc0_n(count, row_bytes);
    for (mesh_index i = 0; i < count; i++) {
        __builtin_prefetch(moved + places[MIN(i + MESH_LOOKAHEAD, count - 1)] * row_bytes);
        memcpy(moved + places[i] * row_bytes, (char *)rows + i * row_bytes, row_bytes);
    }
    g_free(rows);
    return moved;
}

static void move_elements(mesh_block *b, const mesh_index *own, mesh_index *const *places)
{
    b->global = move_rows(b->global, sizeof *b->global, own, b->count);
    b->curved = move_rows(b->curved, sizeof *b->curved, own, b->count);
    b->nodes = move_rows(b->nodes, b->node_count * sizeof *b->nodes, own, b->count);
    b->links = move_rows(b->links, b->face_count * sizeof *b->links, own, b->count);
    for (size_t i = 0; i < (size_t)b->count * b->face_count; i++)
        if (b->links[i].local >= 0)
            b->links[i].local = places[b->links[i].type][b->links[i].local];
}

/* A part has no unused nodes, so each gets a place. */
static void move_nodes(mesh_part *part)
{
    g_autofree mesh_index *places = g_new(mesh_index, part->node_count);
    memset(places, -1, part->node_count * sizeof *places);
    mesh_index placed = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        mesh_block *block = &part->blocks[type];
        for (size_t i = 0; i < (size_t)block->count * block->node_count; i++) {
            mesh_index *place = &places[block->nodes[i]];
            if (*place < 0)
                *place = placed++;
            block->nodes[i] = *place;
        }
    }
    part->coordinates =
        move_rows(part->coordinates, part->dims * sizeof(double), places, part->node_count);
}

void mesh_order_by_position(mesh_part *part)
{
    cube box = enclose(part);
    mesh_index *places[SHAPE_ELEMENT_TYPES];
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        places[type] = find_places(part, &part->blocks[type], &box);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        move_elements(&part->blocks[type], places[type], places);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        g_free(places[type]);
    move_nodes(part);
}
