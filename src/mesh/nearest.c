/* A search, nearest box first, of a tree of the elements on the mesh's outside. */
#include "mesh/nearest.h"

#include "element/inverse.h"

#include <math.h>
#include <string.h>

typedef struct {
    double low[3], high[3];
} box;

typedef struct {
    box bounds;
    shape_type type;
    mesh_index member;
} leaf;

/* A branch is a run of leaves. Branch b has the children 2b and 2b + 1, and the root is 1. */
typedef struct {
    size_t number, first, count;
} branch;

typedef struct {
    const mesh_part *mesh;
    GArray *leaves;
    box *boxes;
    inverse_map *maps[SHAPE_ELEMENT_TYPES];
    int corners[SHAPE_ELEMENT_TYPES][SHAPE_MAX_CORNERS];
    double nodes[3 * MESH_MAX_ELEMENT_NODES];
} tree;

static const box empty = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static void include(box *bounds, const double *point, int dims)
{
    for (int d = 0; d < dims; d++) {
        bounds->low[d] = MIN(bounds->low[d], point[d]);
        bounds->high[d] = MAX(bounds->high[d], point[d]);
    }
}

static mesh_index face_corner(const tree *t, shape_type type, mesh_index member, int face,
                              int corner)
{
    int node = t->corners[type][shape_get(type)->faces[face].corners[corner]];
    return mesh_block_nodes(&t->mesh->blocks[type], member)[node];
}

/* A periodic face has a neighbour, but not the same nodes. */
static bool is_on_outside(const tree *t, shape_type type, mesh_index member)
{
    const shape_info *shape = shape_get(type);
    for (int f = 0; f < shape->face_count; f++) {
        const mesh_link *link = &mesh_block_links(&t->mesh->blocks[type], member)[f];
        if (link->local < 0)
            return true;
        for (int c = 0; c < shape_get(shape->faces[f].type)->corner_count; c++)
            if (face_corner(t, type, member, f, c) !=
                face_corner(t, link->type, link->local, link->face, mesh_link_corner(link, c)))
                return true;
    }
    return false;
}

static void add_leaves(tree *t, shape_type type)
{
    const mesh_block *block = &t->mesh->blocks[type];
    for (mesh_index e = 0; e < block->count; e++) {
        if (!is_on_outside(t, type, e))
            continue;
        leaf outer = {empty, type, e};
        for (int n = 0; n < block->node_count; n++)
            include(&outer.bounds, mesh_part_node(t->mesh, mesh_block_nodes(block, e)[n]),
                    t->mesh->dims);
        g_array_append_val(t->leaves, outer);
    }
}

static branch child(branch parent, int side)
{
    size_t half = parent.count / 2;
    return (branch){2 * parent.number + side, parent.first + side * half,
                    side ? parent.count - half : half};
}

static int compare_centres(const void *left, const void *right, void *axis)
{
    const box *a = &((const leaf *)left)->bounds, *b = &((const leaf *)right)->bounds;
    int d = *(int *)axis;
    double ahead = a->low[d] + a->high[d] - b->low[d] - b->high[d];
    return (ahead > 0) - (ahead < 0);
}

static void grow(tree *t, branch b)
{
    leaf *leaves = &g_array_index(t->leaves, leaf, b.first);
    box *bounds = &t->boxes[b.number];
    int dims = t->mesh->dims, widest = 0;
    *bounds = empty;
    for (size_t i = 0; i < b.count; i++) {
        include(bounds, leaves[i].bounds.low, dims);
        include(bounds, leaves[i].bounds.high, dims);
    }
    if (b.count == 1)
        return;
    for (int d = 1; d < dims; d++)
        if (bounds->high[d] - bounds->low[d] > bounds->high[widest] - bounds->low[widest])
            widest = d;
    g_qsort_with_data(leaves, (int)b.count, sizeof *leaves, compare_centres, &widest);
    grow(t, child(b, 0));
    grow(t, child(b, 1));
}

static double distance_to(const tree *t, branch b, const double *point)
{
    const box *bounds = &t->boxes[b.number];
    double square = 0;
    for (int d = 0; d < t->mesh->dims; d++) {
        double gap = point[d] - CLAMP(point[d], bounds->low[d], bounds->high[d]);
        square += gap * gap;
    }
    return sqrt(square);
}

static void try_element(tree *t, const leaf *element, const double *point, location *best)
{
    inverse_map *map = t->maps[element->type];
    mesh_part_gather(t->mesh, element->type, element->member, t->nodes);
    inverse_map_load(map, t->nodes);
    inverse_point here = inverse_map_find(map, point);
    double distance = hypot(hypot(here.gap[0], here.gap[1]), here.gap[2]);
    if (best->member >= 0 && !(distance < best->distance))
        return;
    *best = (location){element->type, element->member, .distance = distance};
    memcpy(best->reference, here.reference, sizeof here.reference);
}

static void search(tree *t, branch b, const double *point, location *best)
{
    if (b.count == 1) {
        try_element(t, &g_array_index(t->leaves, leaf, b.first), point, best);
        return;
    }
    double distances[] = {distance_to(t, child(b, 0), point), distance_to(t, child(b, 1), point)};
    for (int turn = 0; turn < 2; turn++) {
        int side = turn ^ (distances[1] < distances[0]);
        if (best->member < 0 || distances[side] < best->distance)
            search(t, child(b, side), point, best);
    }
}

void nearest_locate(const mesh_part *mesh, const dense *points, location *found)
{
    int row = 0;
    while (row < points->rows && found[row].member >= 0)
        row++;
    if (row == points->rows)
        return;

    g_autoptr(GArray) leaves = g_array_new(false, false, sizeof(leaf));
    tree t = {mesh, .leaves = leaves};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (mesh->blocks[type].count) {
            shape_corner_nodes(type, mesh->blocks[type].order, t.corners[type]);
            t.maps[type] = inverse_map_new(mesh_part_family(mesh, type), mesh->blocks[type].order);
        }
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        add_leaves(&t, type);
    branch root = {1, 0, leaves->len};
    g_autofree box *boxes = g_new(box, 4 * root.count);
    t.boxes = boxes;
    grow(&t, root);

    for (; row < points->rows; row++)
        if (found[row].member < 0)
            search(&t, root, DENSE_ROW(points, row), &found[row]);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        inverse_map_free(t.maps[type]);
}
