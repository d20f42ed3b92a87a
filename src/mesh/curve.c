#include "mesh/curve.h"

#include "element/basis.h"
#include "mesh/nodes.h"

#include <math.h>

#define STRAIGHTNESS 1e-5

enum { SQUARE_NODES = 9, SQUARE_CENTRE = 4, CUBE_NODES = 27, CUBE_CENTRE = 13 };

typedef struct {
    mesh_part *part;
    GArray *coordinates;
    GHashTable *centres; /* of squares, plus one, by square_key */
} completion;

/* Weighs the corners of a square or cube by -1/4 and its mid-edge nodes by `edge_weight`. */
static mesh_index add_centre(completion *work, const mesh_index *nodes, int count,
                             double edge_weight)
{
    int dims = work->part->dims;
    double centre[3] = {0};
    for (int n = 0; n < count; n++) {
        int middles = (n % 3 == 1) + (n / 3 % 3 == 1) + (n / 9 == 1);
        for (int d = 0; middles < 2 && d < dims; d++)
            centre[d] += (middles ? edge_weight : -0.25) *
                         g_array_index(work->coordinates, double, (size_t)nodes[n] * dims + d);
    }
    g_array_append_vals(work->coordinates, centre, 1);
    return work->part->node_count++;
}

/* A square's lowest mid-edge node and the opposite one, which no other square shares. */
static gpointer square_key(const mesh_index *nodes)
{
    G_STATIC_ASSERT(sizeof(gpointer) == sizeof(uint64_t));
    int lowest = 1;
    for (int n = 3; n < SQUARE_NODES; n += 2)
        lowest = nodes[n] < nodes[lowest] ? n : lowest;
    return GSIZE_TO_POINTER((uint64_t)nodes[SQUARE_NODES - 1 - lowest] << 32 |
                            (uint64_t)nodes[lowest]);
}

/* Notes the centres that one square of each element has or, with `fill`, adds those it lacks. */
static void visit_squares(completion *work, mesh_block *block, const int *square, bool fill)
{
    for (mesh_index e = 0; e < block->count; e++) {
        mesh_index *element = mesh_block_nodes(block, e), nodes[SQUARE_NODES];
        mesh_index *centre = &element[square[SQUARE_CENTRE]];
        if ((*centre < 0) != fill)
            continue;
        for (int n = 0; n < SQUARE_NODES; n++)
            nodes[n] = element[square[n]];
        if (fill)
            *centre = GPOINTER_TO_INT(g_hash_table_lookup(work->centres, square_key(nodes))) - 1;
        if (*centre < 0)
            *centre = add_centre(work, nodes, SQUARE_NODES, 0.5);
        g_hash_table_insert(work->centres, square_key(nodes), GINT_TO_POINTER(*centre + 1));
    }
}

static void visit_block(completion *work, shape_type type, bool fill)
{
    mesh_block *block = &work->part->blocks[type];
    if (block->count == 0 || block->order != 2)
        return;
    int square[MESH_MAX_FACE_NODES] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    if (type == SHAPE_QUAD)
        visit_squares(work, block, square, fill);
    for (int f = 0; f < block->face_count; f++)
        if (mesh_nodes_on_face(type, 2, f, square) == SQUARE_NODES)
            visit_squares(work, block, square, fill);
    for (mesh_index e = 0; fill && type == SHAPE_HEX && e < block->count; e++) {
        mesh_index *nodes = mesh_block_nodes(block, e);
        if (nodes[CUBE_CENTRE] < 0)
            nodes[CUBE_CENTRE] = add_centre(work, nodes, CUBE_NODES, 0.25);
    }
}

static bool lacks_nodes(const mesh_part *part)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &part->blocks[type];
        for (size_t i = 0; block->order == 2 && i < (size_t)block->count * block->node_count; i++)
            if (block->nodes[i] < 0)
                return true;
    }
    return false;
}

void mesh_curve_complete(mesh_part *part)
{
    if (!lacks_nodes(part))
        return;
    g_autoptr(GHashTable) centres = g_hash_table_new(NULL, NULL);
    completion work = {part, g_array_new(false, false, part->dims * sizeof(double)), centres};
    g_array_append_vals(work.coordinates, part->coordinates, part->node_count);
    for (int fill = 0; fill < 2; fill++)
        for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
            visit_block(&work, type, fill);
    g_free(part->coordinates);
    part->coordinates = (double *)g_array_free(work.coordinates, false);
}

typedef struct {
    mesh_part *part;
    int corners[SHAPE_MAX_CORNERS];
    const dense *weights; /* [node][corner] */
} straight_shape;

static double straight_coordinate(const straight_shape *shape, const mesh_index *nodes, int node,
                                  int axis)
{
    double sum = 0;
    for (int c = 0; c < shape->weights->cols; c++)
        sum += DENSE_AT(shape->weights, node, c) *
               mesh_part_node(shape->part, nodes[shape->corners[c]])[axis];
    return sum;
}

static bool is_straight(const straight_shape *shape, const mesh_index *nodes)
{
    for (int d = 0; d < shape->part->dims; d++) {
        double low = INFINITY, high = -INFINITY, departure = 0;
        for (int n = 0; n < shape->weights->rows; n++) {
            double x = mesh_part_node(shape->part, nodes[n])[d];
            double gap = fabs(x - straight_coordinate(shape, nodes, n, d));
            low = MIN(low, x);
            high = MAX(high, x);
            departure = MAX(departure, gap);
        }
        if (!(departure < STRAIGHTNESS * (high - low)))
            return false;
    }
    return true;
}

static void linearise_block(mesh_part *part, shape_type type)
{
    mesh_block *block = &part->blocks[type];
    g_autoptr(basis) linear = basis_new_equispaced(mesh_part_family(part, type), 1);
    g_autoptr(dense) points = shape_nodes(type, block->order);
    g_autoptr(dense) weights = basis_interpolation(linear, points);
    straight_shape shape = {.part = part, .weights = weights};
    shape_corner_nodes(type, block->order, shape.corners);

    for (mesh_index e = 0; e < block->count; e++)
        block->curved[e] = !is_straight(&shape, mesh_block_nodes(block, e));
    for (mesh_index e = 0; e < block->count; e++) {
        const mesh_index *nodes = mesh_block_nodes(block, e);
        for (int n = 0; !block->curved[e] && n < block->node_count; n++)
            for (int d = 0; d < part->dims; d++)
                mesh_part_node(part, nodes[n])[d] = straight_coordinate(&shape, nodes, n, d);
    }
}

void mesh_curve_linearise(mesh_part *part)
{
    /* Snapping moves shared nodes, so the order can tip a verdict. This one agrees with PyFR. */
    static const shape_type order[] = {SHAPE_TRI, SHAPE_QUAD, SHAPE_TET,
                                       SHAPE_HEX, SHAPE_PRI,  SHAPE_PYR};
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        mesh_block *block = &part->blocks[order[i]];
        for (mesh_index e = 0; e < block->count; e++)
            block->curved[e] = false;
        if (block->count > 0 && block->order > 1)
            linearise_block(part, order[i]);
    }
}
