/* Element faces, and how two of them meet. */
#ifndef RIFFLE_MESH_FACE_H
#define RIFFLE_MESH_FACE_H

#include "mesh/part.h"

typedef struct {
    mesh_index element; /* local */
    uint8_t type, face;
} mesh_face;

/* Look-up tables for the faces of one part's elements. */
typedef struct {
    mesh_part *part;
    struct {
        int corner_count;
        int nodes[SHAPE_MAX_FACE_CORNERS]; /* among the element's */
        int handedness;                    /* see shape_face_handedness */
    } of[SHAPE_ELEMENT_TYPES][SHAPE_MAX_FACES];
} mesh_faces;

void mesh_faces_init(mesh_faces *faces, mesh_part *part);

static inline mesh_link *mesh_face_link(const mesh_faces *faces, mesh_face face)
{
    return mesh_block_links(&faces->part->blocks[face.type], face.element) + face.face;
}

/* Writes the nodes at a face's corners, then -1, and returns how many corners it has. */
static inline int mesh_face_corners(const mesh_faces *faces, mesh_face face,
                                    mesh_index corners[SHAPE_MAX_FACE_CORNERS])
{
    const mesh_index *nodes = mesh_block_nodes(&faces->part->blocks[face.type], face.element);
    int count = faces->of[face.type][face.face].corner_count;
    for (int c = 0; c < SHAPE_MAX_FACE_CORNERS; c++)
        corners[c] = c < count ? nodes[faces->of[face.type][face.face].nodes[c]] : -1;
    return count;
}

void mesh_face_centre(const mesh_faces *faces, mesh_face face, double centre[3]);

/* The outward normal times the area, as if the face were straight. */
vector mesh_face_area(const mesh_faces *faces, mesh_face face);

/* A vector on the far side of a link with this turn. */
vector mesh_face_turned(const mesh_part *part, int turn, vector v);

/* How far apart two points may be and still count as the same corner of this face. */
double mesh_face_tolerance(const mesh_faces *faces, mesh_face face);

typedef enum {
    MESH_JOIN_DONE,
    MESH_JOIN_UNLIKE, /* the faces differ, even after the turn */
    MESH_JOIN_FOLDED  /* both elements lie on the same side of the face */
} mesh_join;

/* Links two faces to each other, on rank 0. Corners are matched by node or, failing that, by their
 * positions about each face's centre. `turn` is that of a's link. */
mesh_join mesh_faces_join(const mesh_faces *faces, mesh_face a, mesh_face b, int turn);

#endif
