/* Periodic boundaries: two lists of faces, of which one is the other translated or rotated. */
#ifndef RIFFLE_MESH_PERIODIC_H
#define RIFFLE_MESH_PERIODIC_H

#include "mesh/mesh.h"

typedef struct {
    const char *name;
    GArray *faces; /* of mesh_face; not empty */
} mesh_periodic_side;

/* Checks that the sides match, node for node, links their faces, and fills in the pair. A rotation
 * is added to the part's. */
bool mesh_periodic_join(mesh *whole, const mesh_periodic_side sides[2], mesh_periodic *pair,
                        GError **error);

#endif
