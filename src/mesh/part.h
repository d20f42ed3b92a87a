/* One rank's share of a mesh. On a single rank that is the whole mesh. */
#ifndef RIFFLE_MESH_PART_H
#define RIFFLE_MESH_PART_H

#include "element/basis.h"
#include "mesh/rotation.h"

#include <stdint.h>

/* An element's number among those of its type, or a node's. */
typedef int32_t mesh_index;

enum {
    MESH_MAX_ELEMENTS = 350000000, /* of all types together; their faces fit an int32_t */
    MESH_MAX_ORDER = 8,            /* of the geometry */
    MESH_MAX_ELEMENT_NODES = (MESH_MAX_ORDER + 1) * (MESH_MAX_ORDER + 1) * (MESH_MAX_ORDER + 1),
    MESH_MAX_BOUNDARIES = 30000,
    MESH_MAX_ROTATIONS = 63,
    MESH_UUID_SIZE = 37,
    MESH_BOUNDARY = UINT8_MAX /* the `type` of a link that has no neighbour */
};

/* What lies across one face of an element. Periodic faces are links like any other, so an element
 * can be its own neighbour. */
typedef struct {
    union {
        mesh_index global; /* the neighbour's number in the whole mesh */
        int32_t boundary;  /* into boundary_names, if type is MESH_BOUNDARY */
    };
    mesh_index local; /* the neighbour's index here; -1 on another rank or at a boundary */
    int32_t rank;     /* the neighbour's; this rank at a boundary */
    uint8_t type;     /* the neighbour's shape_type, or MESH_BOUNDARY */
    uint8_t face;     /* the neighbour's */
    uint8_t corners;  /* the orientation, for mesh_link_corner; equal bytes mean equal maps */
    bool curved : 1;  /* the neighbour's */
    /* n if the part's nth rotation takes this face to the neighbour's, -n if its reverse does, and
     * otherwise 0. */
    signed turn : 7;
} mesh_link;

/* The elements of one type. `order` and `node_count` are set on every rank if global_count > 0. */
typedef struct {
    mesh_index global_count, count;
    int order, node_count, face_count;
    mesh_index *global; /* [count]: rows in the mesh file; they ascend until order.h sorts them */
    bool *curved;       /* [count] */
    mesh_index *nodes;  /* [count][node_count]: into `coordinates`, in the order of shape_nodes */
    mesh_link *links;   /* [count][face_count] */
} mesh_block;

typedef struct {
    int dims;
    char uuid[MESH_UUID_SIZE];
    int boundary_count;
    char **boundary_names; /* NULL-terminated, the same on every rank; each has faces somewhere */
    int rotation_count;    /* one for each rotated periodic pair, the same on every rank */
    mesh_rotation rotations[MESH_MAX_ROTATIONS];
    bool rational_pyramids; /* see mesh_part_family */
    mesh_index node_count;
    double *coordinates; /* [node_count][dims] */
    mesh_block blocks[SHAPE_ELEMENT_TYPES];
} mesh_part;

/* A part with the dimensions, UUID, boundaries, rotations and global counts of `model`, and no
 * elements. */
mesh_part *mesh_part_new_like(const mesh_part *model);

void mesh_part_free(mesh_part *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mesh_part, mesh_part_free)

/* The number of elements in the whole mesh. */
int64_t mesh_part_global_count(const mesh_part *part);

/* Numbers this part's elements type after type: where each type starts, and last the total. */
void mesh_part_offsets(const mesh_part *part, mesh_index offsets[SHAPE_ELEMENT_TYPES + 1]);

/* The same for the whole mesh's elements. */
void mesh_part_global_offsets(const mesh_part *part, mesh_index offsets[SHAPE_ELEMENT_TYPES + 1]);

/* Renumbers the elements' nodes to count only those in use, keeping their order. Sets node_count
 * and returns the old number of each (g_free it); the caller sees to the coordinates. */
mesh_index *mesh_part_renumber_nodes(mesh_part *part, mesh_index old_count);

/* Gives a part the nodes that it uses out of a table, which may be its own. */
void mesh_part_take_nodes(mesh_part *part, const double *coordinates, mesh_index count);

/* Sets a block's sizes and allocates its arrays, unfilled. */
void mesh_block_allocate(mesh_block *block, shape_type type, int order, mesh_index count);

/* The functions of both the geometry and any solution. Pyramids keep PyFR's wherever it can import
 * the mesh, so that its answers and files hold. */
static inline basis_family mesh_part_family(const mesh_part *part, shape_type type)
{
    return type == SHAPE_PYR && part->rational_pyramids ? BASIS_RATIONAL_PYR : (basis_family)type;
}

static inline bool mesh_link_is_boundary(const mesh_link *link)
{
    return link->type == MESH_BOUNDARY;
}

/* The corner of the neighbour's face that meets `corner` of this face. Both count as in
 * shape_face.corners. */
static inline int mesh_link_corner(const mesh_link *link, int corner)
{
    return (link->corners >> (2 * corner)) & 3;
}

static inline mesh_link *mesh_block_links(const mesh_block *block, mesh_index element)
{
    return block->links + (size_t)element * block->face_count;
}

static inline mesh_index *mesh_block_nodes(const mesh_block *block, mesh_index element)
{
    return block->nodes + (size_t)element * block->node_count;
}

static inline double *mesh_part_node(const mesh_part *part, mesh_index node)
{
    return part->coordinates + (size_t)node * part->dims;
}

/* In a file's order, neighbours may lie anywhere in memory. Passes over a mesh in that order ask
 * for what they will need this many elements ahead, or a large mesh would keep them waiting. */
enum { MESH_LOOKAHEAD = 8 };

/* GCC drops a call to a function that only prefetches, unless it is inlined early. */
#define MESH_PREFETCHER static inline __attribute__((always_inline)) void

/* These do nothing past the last element. */
MESH_PREFETCHER mesh_block_prefetch(const mesh_block *block, mesh_index element)
{
    if (element >= block->count)
        return;
    __builtin_prefetch(mesh_block_nodes(block, element));
    __builtin_prefetch(mesh_block_nodes(block, element + 1) - 1);
    __builtin_prefetch(mesh_block_links(block, element));
    __builtin_prefetch(mesh_block_links(block, element + 1) - 1);
    __builtin_prefetch(block->global + element);
    __builtin_prefetch(block->curved + element);
}

MESH_PREFETCHER mesh_part_prefetch_nodes(const mesh_part *part, const mesh_block *block,
                                         mesh_index element)
{
    for (int n = 0; element < block->count && n < block->node_count; n++)
        __builtin_prefetch(mesh_part_node(part, mesh_block_nodes(block, element)[n]));
}

/* Writes an element's coordinates as [node_count][dims]. */
static inline void mesh_part_gather(const mesh_part *part, shape_type type, mesh_index element,
                                    double *coordinates)
{
    const mesh_block *block = &part->blocks[type];
    const mesh_index *nodes = mesh_block_nodes(block, element);
    for (int n = 0; n < block->node_count; n++)
        for (int d = 0; d < part->dims; d++)
            *coordinates++ = mesh_part_node(part, nodes[n])[d];
}

#endif
