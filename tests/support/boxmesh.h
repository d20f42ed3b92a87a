/* Writes a Gmsh 2.2 mesh of a rectangle or box, for tests and benchmarks. Zero means the default in
 * every field but `shape`, so (boxmesh){.shape = SHAPE_TET, .cells = {4}} will do. */
#ifndef RIFFLE_TESTS_SUPPORT_BOXMESH_H
#define RIFFLE_TESTS_SUPPORT_BOXMESH_H

#include "base/error.h"
#include "element/shape.h"

#include <stdint.h>

typedef struct {
    shape_type shape;        /* a cell is 2 triangles, 2 prisms, 6 tetrahedra or 6 pyramids */
    bool mixed;              /* every type of the shape's dimension, given 2 cells a side */
    int cells[3];            /* along each axis; as along the one before by default */
    double low[3], high[3];  /* -pi and pi where they are equal */
    const char *sides[3][2]; /* names of the low and high boundaries; periodic by default */
    int order;               /* of the geometry; 1 by default */

    /* The steepest slope of a smooth displacement, up to about 0.3. The box keeps its shape, and
     * from 3 cells a side no quadrilateral or hexahedron stays affine. A mesh with pyramids is only
     * graded, and sheared along periodic axes, so that their bases stay parallelograms; unless it
     * has `any_bases`. */
    double warp;
    bool any_bases;

    /* For order 1: moves each node at random, by up to this share of a cell along each axis. */
    double jitter;

    uint32_t seed; /* if not 0, shuffles the nodes and elements, and rotates each element */

    void (*move)(double x[3]); /* if set, has the last word on where each node goes */
} boxmesh;

bool boxmesh_write(const boxmesh *box, const char *path, GError **error);

#endif
