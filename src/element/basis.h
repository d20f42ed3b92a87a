/* Bases on the reference shapes. Points are the rows of a (count x dims) matrix, and
 * every operator has a row per point and a column per mode or node. */
#ifndef RIFFLE_ELEMENT_BASIS_H
#define RIFFLE_ELEMENT_BASIS_H

#include "element/shape.h"

/* A shape_type, for PyFR's polynomials on that shape; or the rational functions on a pyramid of
 * Bergot, Cohen and Duruflé (2010). Those are as many, but on each face they are a neighbour's
 * polynomials, so they can map a pyramid onto any base. */
typedef int basis_family;
enum { BASIS_RATIONAL_PYR = SHAPE_TYPES };

static inline shape_type basis_shape(basis_family family)
{
    return family == BASIS_RATIONAL_PYR ? SHAPE_PYR : (shape_type)family;
}

/* The shape_point_count(type, order) orthonormal modes, or their derivatives along a reference
 * axis. Mode 0 is the constant. Any point will do, vertices included. At the apex, a rational
 * mode's derivatives are their limits along the axis. */
dense *basis_modes_at(basis_family family, int order, const dense *points);
dense *basis_mode_derivatives_at(basis_family family, int order, const dense *points, int axis);

/* A mode's degree in each (collapsed) direction, 0 beyond the shape's dimensions. A mode with the
 * same indices is the same function at every order. */
typedef struct {
    int index[3];
} basis_degree;

/* One per mode; g_free it. */
basis_degree *basis_mode_degrees(shape_type type, int order);

/* The Lagrange basis on a set of points. Read-only once made, so threads can share it. */
typedef struct {
    shape_type type;
    basis_family family;
    int order, count;
    dense *points;
    dense *vandermonde; /* [point][mode]: takes modal coefficients to nodal values */
    dense *inverse;     /* [mode][point]: takes nodal values to modal coefficients */
} basis;

/* Copies the points, whose count gives the order. NULL if they do not determine a polynomial. */
basis *basis_new(basis_family family, const dense *points);
basis *basis_new_equispaced(basis_family family, int order); /* on shape_nodes */
void basis_free(basis *nodal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(basis, basis_free)

/* Cleaned operators from nodal values to values, or derivatives along an axis, at `points`. */
dense *basis_interpolation(const basis *nodal, const dense *points);
dense *basis_derivative(const basis *nodal, const dense *points, int axis);

#endif
