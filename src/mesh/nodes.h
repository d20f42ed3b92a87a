/* Where things are among an element's equispaced nodes. */
#ifndef RIFFLE_MESH_NODES_H
#define RIFFLE_MESH_NODES_H

#include "mesh/part.h"

enum { MESH_MAX_FACE_NODES = (MESH_MAX_ORDER + 1) * (MESH_MAX_ORDER + 1) };

/* The row of `nodes` (from shape_nodes) that is at a reference point, which one must be. */
int mesh_nodes_find(const dense *nodes, const double *point);

/* Writes the nodes on a face, in the order of the face's own shape_nodes, and returns how many. */
int mesh_nodes_on_face(shape_type type, int order, int face, int nodes[MESH_MAX_FACE_NODES]);

/* Writes the node that takes each one's place in the element's mirror image. */
void mesh_nodes_mirror(shape_type type, int order, int nodes[MESH_MAX_ELEMENT_NODES]);

double mesh_distance(int dims, const double *a, const double *b);

/* The mean of some nodes' coordinates, with 0 beyond the part's dimensions. */
void mesh_nodes_centre(const mesh_part *part, const mesh_index *nodes, int count, double centre[3]);

/* The range of all a part's nodes along an axis. */
typedef struct {
    double low, high;
} mesh_extent;

mesh_extent mesh_nodes_extent(const mesh_part *part, int axis);

/* Pieces of messages, to use within one expression: mesh_point_text(2, x).text is "(1, 2)". */
typedef struct {
    char text[160];
} mesh_text;

mesh_text mesh_point_text(int dims, const double *point);

/* "quad element 12 at (1, 2)", with its number out of `numbers` or else its global one. */
mesh_text mesh_element_text(const mesh_part *part, shape_type type, mesh_index element,
                            const int64_t *numbers);

#endif
