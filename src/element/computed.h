/* The point sets that are computed, not read from tables. For points.c. */
#ifndef RIFFLE_ELEMENT_COMPUTED_H
#define RIFFLE_ELEMENT_COMPUTED_H

#include "element/shape.h"

/* Gauss-Legendre or Gauss-Legendre-Lobatto points, ascending and exactly symmetric. */
void computed_gauss(bool lobatto, int count, double *points, double *weights);

/* Squares of Gauss points, one smaller at each Gauss height. Lobatto's apex comes first. */
dense *computed_pyramid(bool lobatto, int order);

enum { COMPUTED_WARP_MAX_ORDER = 9 };

/* Moves equispaced points of a triangle or tetrahedron to the alpha-optimised ones of T. Warburton,
 * "An explicit construction of interpolation nodes on the simplex", J. Eng. Math. 56 (2006). */
void computed_warp_and_blend(dense *points, int order);

#endif
