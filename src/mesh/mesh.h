/* A whole mesh, assembled from a mesh generator's lists of nodes, elements and marked faces. */
#ifndef RIFFLE_MESH_MESH_H
#define RIFFLE_MESH_MESH_H

#include "base/error.h"
#include "mesh/face.h"

/* A face that the generator put in a named group. */
typedef struct {
    mesh_index corners[SHAPE_MAX_FACE_CORNERS]; /* in any order, then -1 */
    int group;                                  /* into group_names */
    int64_t number;                             /* the generator's, for messages */
    mesh_face face; /* once connected; its type is MESH_BOUNDARY for a repeated mark */
} mesh_mark;

typedef struct {
    char *name;    /* the 0 of periodic_0_l */
    GArray *faces; /* of mesh_face[2]: left and right */
    int turn;      /* of the left side's links */
} mesh_periodic;

typedef struct {
    /* A reader fills in the part's dims, coordinates and blocks, less curved flags and links, and
     * may ask for rational pyramids, */
    mesh_part *part;
    /* and these, which assembly uses up. */
    int64_t *numbers[SHAPE_ELEMENT_TYPES]; /* the generator's for each element, for messages */
    GPtrArray *group_names;                /* distinct, in lower case, each with marks */
    GArray *marks;

    GArray *periodic; /* of mesh_periodic, from assembly */
} mesh;

mesh *mesh_new(void);
void mesh_free(mesh *whole);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mesh, mesh_free)

/* Gives the mesh its UUID; completes, straightens, turns round and checks its elements; links every
 * face; and drops unused nodes. An error gives the element, where it is, and the remedy. */
bool mesh_assemble(mesh *whole, GError **error);

/* Frees the lists that only mesh_assemble needs. */
void mesh_drop_reader_lists(mesh *whole);

#endif
