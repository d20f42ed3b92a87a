/* Reference shapes, with the corners, faces and node order of PyFR's file formats.
 * Each lies in [-1, 1]^dims with a corner at (-1, -1, -1); the pyramid's apex is (0, 0, 1). */
#ifndef RIFFLE_ELEMENT_SHAPE_H
#define RIFFLE_ELEMENT_SHAPE_H

#include "element/dense.h"

#include <stdbool.h>

/* The element types come first, in the order of their names. */
typedef enum {
    SHAPE_HEX,
    SHAPE_PRI,
    SHAPE_PYR,
    SHAPE_QUAD,
    SHAPE_TET,
    SHAPE_TRI,
    SHAPE_LINE
} shape_type;

enum {
    SHAPE_ELEMENT_TYPES = SHAPE_LINE,
    SHAPE_TYPES = SHAPE_LINE + 1,
    SHAPE_MAX_CORNERS = 8,
    SHAPE_MAX_FACES = 6,
    SHAPE_MAX_FACE_CORNERS = 4,
    SHAPE_MAX_ORDER = 20
};

typedef struct {
    shape_type type;
    int corners[SHAPE_MAX_FACE_CORNERS]; /* the element's corner at each corner of `type` */
    double normal[3]; /* outward; its length is the face's area over that of `type` */
} shape_face;

typedef struct {
    const char *name;
    int dims, corner_count, face_count; /* a line has no faces here */
    double volume;
    double corners[SHAPE_MAX_CORNERS][3]; /* x varies fastest: the nodes of order 1 */
    shape_face faces[SHAPE_MAX_FACES];
} shape_info;

const shape_info *shape_get(shape_type type);

/* False if no shape has this name. */
bool shape_from_name(const char *name, shape_type *type);

/* The number of points (and of modes) of an order from 0, and its inverse, which is -1 if no order
 * up to SHAPE_MAX_ORDER has that many. */
int shape_point_count(shape_type type, int order);
int shape_order_from_count(shape_type type, int count);

/* Equispaced nodes of an order from 1, one per row: x varies fastest, then y, then z. */
dense *shape_nodes(shape_type type, int order);

/* The number of those nodes along an axis: in row j of layer k for x, and in layer k for y. */
int shape_lattice_extent(shape_type type, int order, int axis, int j, int k);

/* Where each corner is among those nodes. */
void shape_corner_nodes(shape_type type, int order, int nodes[SHAPE_MAX_CORNERS]);

/* 1 if a face's own axes give the outward normal by the right-hand rule, else -1. */
int shape_face_handedness(shape_type type, int index);

/* Maps points (rows) from a face's own coordinates to the element's. The map is affine. */
dense *shape_face_points(shape_type type, int face, const dense *points);

/* How far a point is inside a face's plane, and the most that any is; times its normal's length. */
double shape_height_above(shape_type type, int face, const double *point);
double shape_height(shape_type type, int face);

/* Whether a point is inside, or outside by no more than `tolerance` in reference units. */
bool shape_contains(shape_type type, const double *point, double tolerance);

#endif
