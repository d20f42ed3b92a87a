/* Elements of one type and level that share their kernels and matrices. */
#ifndef RIFFLE_SPACE_BLOCK_H
#define RIFFLE_SPACE_BLOCK_H

#include "space/reference.h"
#include "space/space.h"

typedef struct {
    size_t number; /* among the space's */
    shape_type type;
    int level;
    const reference *ref;
    bool affine;  /* every element is, so geometry is stored once for each */
    bool outer;   /* only such blocks hold elements that touch a boundary, a turn or another rank */
    bool claimed; /* by a term */
    size_t count;
    mesh_index *members; /* the elements' places in the mesh part */

    /* The adjugate of the Jacobian, then the inverse of its determinant. */
    riffle_matrix *geometry, *quadrature_geometry;
    riffle_matrix *normals; /* as kernels/solver/space/face.cl describes them */
    /* NULL but for the pyramids of pyramids.h. At each point, a row of the matrix for
     * draft_apply_mass, and then the weight for draft_weights. */
    riffle_matrix *mass;

    /* See links.h. The bounds are one more number a face, if a term asks for it. */
    riffle_faces *owned, *provided, *owned_bounds, *provided_bounds;
    /* With several levels: the provided faces that a finer element owns. The elements that have any
     * come first, and `border` has the faces of those alone. */
    riffle_faces *finer;
    struct {
        size_t count;
        riffle_faces *provided, *finer;
    } border;
    riffle_matrix *kinds;    /* NULL if they would all be 0 */
    riffle_matrix *turns;    /* of the owned faces' links, likewise; see turns.h */
    uint64_t boundary_types; /* a bit for each boundary_settings.kind that is in use */
    const GArray *matchings; /* see matching.h; NULL if none of those is a modelled wall */
} block;

/* Sorts the space's elements into blocks, and takes over their levels. */
void blocks_create(space *s, mesh_levels *levels);

/* One element, as a filler sees it. */
typedef struct {
    size_t index;      /* in the block */
    mesh_index member; /* in the mesh part */
    const double *nodes;
    bool curved;
    double *scratch;
} block_element;

/* Writes one element's values, as [variable][point]. It runs on several threads at once. */
typedef bool block_filler(const block_element *element, double *values, const void *user,
                          GError **error);

typedef struct {
    block_filler *fill;
    const void *user;
    size_t scratch; /* the doubles that it needs to work in */
} block_job;

/* Runs a job over a block, `width` values to an element. The error is the first element's. */
bool block_compute(const space *s, const block *b, block_job job, size_t width, size_t first,
                   size_t count, double *values, GError **error);
/* The same into a matrix with a column for each element, in bounded host memory. */
bool block_fill(space *s, const block *b, block_job job, riffle_matrix *matrix, GError **error);

/* "hex element 12, near (0.5, 1, 2)", counting as the mesh file does. Free it with g_free. */
char *block_describe(const space *s, const block *b, size_t index);

/* How many elements of `width` values to move between host and device at once. */
size_t block_chunk(size_t width);

#endif
