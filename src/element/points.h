/* Named point sets and quadrature rules. Names, points and their order are those of PyFR's configs
 * and solution files. */
#ifndef RIFFLE_ELEMENT_POINTS_H
#define RIFFLE_ELEMENT_POINTS_H

#include "base/error.h"
#include "element/shape.h"

typedef struct point_set {
    shape_type type;
    const char *name; /* static */
    int count;
    int degree;      /* integrated exactly; -1 without weights */
    dense *points;   /* count x dims */
    double *weights; /* NULL for sets that are only for interpolation */

    /* For tensor products, else NULL. On a quad or hex, `line` is the factor along every axis, with
     * x varying fastest. On a prism it is the factor along z, and `triangle` varies fastest. */
    struct point_set *line, *triangle;
} point_set;

/* Finds a set by any of: its name (or NULL), its number of points (or 0), and the degree it must
 * reach (or 0). Given a count, takes the highest degree; otherwise the fewest points, and at least
 * one. The error says what there is instead. */
point_set *points_find(shape_type type, const char *name, int count, int degree, GError **error);

/* The solution or flux points of an order; a NULL name means the default. */
point_set *points_of_order(shape_type type, const char *name, int order, GError **error);

/* The rule for anti-aliasing at a solution order when the config says nothing of it. */
point_set *points_for_antialiasing(shape_type type, int order, GError **error);

/* A cube's Gauss rule, with its top drawn into a point. Unlike the others, it suits a pyramid's
 * rational functions. */
point_set *points_collapsed(int degree, GError **error);

void points_free(point_set *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(point_set, points_free)

/* The usual solution or flux points of a shape. */
const char *points_default_name(shape_type type);

/* Every name that a shape has, NULL-terminated and static. */
const char *const *points_names(shape_type type);

#endif
