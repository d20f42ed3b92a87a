/* Every polynomial mode is a product of one factor per axis, t^n P_n(x / t), where P is the Jacobi
 * polynomial of weight (alpha, 0) and x and t are affine in the point. Along a collapsed axis x / t
 * is the Duffy coordinate; elsewhere t is 1. The recurrence is run on the product itself, so
 * nothing is ever divided by t, and vertices need no special case. */
#include "element/basis.h"

#include <math.h>
#include <string.h>

/* A value and its derivative along one axis. */
typedef struct {
    double value, slope;
} dual;

typedef struct {
    double x[4], t[4]; /* coefficients of the three coordinates, then a constant */
    bool weighted;     /* by the collapse of all the axes before it */
} axis_factor;

#define PLAIN_X                                                                                    \
    {                                                                                              \
        {1, 0, 0, 0}, {0, 0, 0, 1}, false                                                          \
    }
#define PLAIN_Y(weighted)                                                                          \
    {                                                                                              \
        {0, 1, 0, 0}, {0, 0, 0, 1}, weighted                                                       \
    }
#define PLAIN_Z(weighted)                                                                          \
    {                                                                                              \
        {0, 0, 1, 0}, {0, 0, 0, 1}, weighted                                                       \
    }
#define TRIANGLE_X                                                                                 \
    {                                                                                              \
        {1, 0.5, 0, 0.5}, {0, -0.5, 0, 0.5}, false                                                 \
    }

static const axis_factor FACTORS[SHAPE_TYPES][3] = {
    [SHAPE_HEX] = {PLAIN_X, PLAIN_Y(false), PLAIN_Z(false)},
    [SHAPE_PRI] = {TRIANGLE_X, PLAIN_Y(true), PLAIN_Z(false)},
    [SHAPE_PYR] = {{{1, 0, 0, 0}, {0, 0, -0.5, 0.5}, false},
                   {{0, 1, 0, 0}, {0, 0, -0.5, 0.5}, false},
                   PLAIN_Z(true)},
    [SHAPE_QUAD] = {PLAIN_X, PLAIN_Y(false)},
    [SHAPE_TET] = {{{1, 0.5, 0.5, 1}, {0, -0.5, -0.5, 0}, false},
                   {{0, 1, 0.5, 0.5}, {0, 0, -0.5, 0.5}, true},
                   PLAIN_Z(true)},
    [SHAPE_TRI] = {TRIANGLE_X, PLAIN_Y(true)},
    [SHAPE_LINE] = {PLAIN_X},
};

static dual dual_product(dual a, dual b)
{
    return (dual){a.value * b.value, a.value * b.slope + a.slope * b.value};
}

static dual dual_combine(double s, dual a, double t, dual b)
{
    return (dual){s * a.value + t * b.value, s * a.slope + t * b.slope};
}

/* Where, and along which axis, the modes are being evaluated. */
typedef struct {
    shape_type type;
    int order, slope_axis;
    const double *point;
} mode_query;

static dual affine_at(const double coefficients[4], const mode_query *query)
{
    dual result = {coefficients[3], coefficients[query->slope_axis]};
    for (int axis = 0; axis < shape_get(query->type)->dims; axis++)
        result.value += coefficients[axis] * query->point[axis];
    return result;
}

/* How many degrees an axis has, given degrees i and j along the axes before it. */
static int degree_count(shape_type type, int order, int axis, int i, int j)
{
    if (axis >= shape_get(type)->dims)
        return 1;
    if (!FACTORS[type][axis].weighted)
        return order + 1;
    return order + 1 - (type == SHAPE_PYR ? MAX(i, j) : i + j);
}

/* Writes an axis's normalised factors, given the degrees before it, and returns their number. */
static int factors_at(const mode_query *query, int axis, int i, int j, dual *factors)
{
    factors[0] = (dual){1, 0};
    if (axis >= shape_get(query->type)->dims)
        return 1;

    const axis_factor *form = &FACTORS[query->type][axis];
    int count = degree_count(query->type, query->order, axis, i, j);
    double alpha = form->weighted ? 2 * (i + j) + axis : 0;
    dual x = affine_at(form->x, query), t = affine_at(form->t, query), tt = dual_product(t, t);

    factors[1] = dual_combine(alpha / 2 + 1, x, alpha / 2, t);
    for (int n = 2; n < count; n++) {
        double m = 2 * n + alpha, divisor = 2 * n * (n + alpha) * (m - 2);
        dual linear = dual_combine(m * (m - 2), x, alpha * alpha, t);
        factors[n] = dual_combine((m - 1) / divisor, dual_product(linear, factors[n - 1]),
                                  -2 * (n + alpha - 1) * (n - 1) * m / divisor,
                                  dual_product(tt, factors[n - 2]));
    }
    for (int n = 0; n < count; n++)
        factors[n] = dual_product(factors[n], (dual){sqrt(n + (alpha + 1) / 2), 0});
    return count;
}

static void modes_at_point(const mode_query *query, bool slopes, double *row)
{
    dual first[SHAPE_MAX_ORDER + 1], second[SHAPE_MAX_ORDER + 1], third[SHAPE_MAX_ORDER + 1];
    for (int i = 0, ni = factors_at(query, 0, 0, 0, first); i < ni; i++) {
        for (int j = 0, nj = factors_at(query, 1, i, 0, second); j < nj; j++) {
            dual plane = dual_product(first[i], second[j]);
            for (int k = 0, nk = factors_at(query, 2, i, j, third); k < nk; k++) {
                dual mode = dual_product(plane, third[k]);
                *row++ = slopes ? mode.slope : mode.value;
            }
        }
    }
}

/* The Legendre polynomials of a pyramid's x/t or y/t, with their slopes times t. */
static void rational_factors(const mode_query *query, int axis, dual t, dual *factors)
{
    /* The ratio is within 1 inside. Just outside the apex it could be anything. */
    double ratio = fabs(t.value) > 1e-14 ? CLAMP(query->point[axis] / t.value, -2, 2) : 0;
    double on_line[3] = {ratio};
    int count = factors_at(&(mode_query){SHAPE_LINE, query->order, 0, on_line}, 0, 0, 0, factors);
    for (int n = 0; n < count; n++)
        factors[n].slope *= (query->slope_axis == axis) - ratio * t.slope;
}

/* These have t to the power max(i, j), where the polynomial ones have i + j. */
static void rational_modes_at_point(const mode_query *query, bool slopes, double *row)
{
    dual first[SHAPE_MAX_ORDER + 1] = {0}, second[SHAPE_MAX_ORDER + 1] = {0};
    dual third[SHAPE_MAX_ORDER + 1], t = affine_at(FACTORS[SHAPE_PYR][0].t, query);
    rational_factors(query, 0, t, first);
    rational_factors(query, 1, t, second);
    for (int i = 0; i <= query->order; i++) {
        for (int j = 0; j <= query->order; j++) {
            int power = MAX(i, j);
            dual across = dual_product(first[i], second[j]), plane = {across.value, 0};
            if (power)
                plane = dual_product(
                    (dual){pow(t.value, power - 1), 0},
                    (dual){t.value * across.value, across.slope + power * t.slope * across.value});
            for (int k = 0, nk = factors_at(query, 2, power, 0, third); k < nk; k++) {
                dual mode = dual_product(plane, third[k]);
                *row++ = slopes ? mode.slope : mode.value;
            }
        }
    }
}

static dense *modes_at(basis_family family, int order, const dense *points, bool slopes, int axis)
{
    shape_type type = basis_shape(family);
    g_assert(order <= SHAPE_MAX_ORDER && points->cols == shape_get(type)->dims);
    dense *modes = dense_new(points->rows, shape_point_count(type, order));
    for (int i = 0; i < points->rows; i++) {
        mode_query query = {type, order, axis, DENSE_ROW(points, i)};
        if (family == BASIS_RATIONAL_PYR)
            rational_modes_at_point(&query, slopes, DENSE_ROW(modes, i));
        else
            modes_at_point(&query, slopes, DENSE_ROW(modes, i));
    }
    return modes;
}

dense *basis_modes_at(basis_family family, int order, const dense *points)
{
    return modes_at(family, order, points, false, 0);
}

dense *basis_mode_derivatives_at(basis_family family, int order, const dense *points, int axis)
{
    return modes_at(family, order, points, true, axis);
}

basis_degree *basis_mode_degrees(shape_type type, int order)
{
    basis_degree *degrees = g_new0(basis_degree, shape_point_count(type, order)), *next = degrees;
    for (int i = 0; i <= order; i++)
        for (int j = 0; j < degree_count(type, order, 1, i, 0); j++)
            for (int k = 0; k < degree_count(type, order, 2, i, j); k++)
                *next++ = (basis_degree){{i, j, k}};
    return degrees;
}

basis *basis_new(basis_family family, const dense *points)
{
    shape_type type = basis_shape(family);
    int order = shape_order_from_count(type, points->rows);
    if (order < 0)
        return NULL;

    g_autoptr(basis) nodal = g_new(basis, 1);
    *nodal = (basis){.type = type, .family = family, .order = order, .count = points->rows};
    nodal->points = dense_copy(points);
    nodal->vandermonde = basis_modes_at(family, order, points);
    nodal->inverse = dense_inverse(nodal->vandermonde);
    return nodal->inverse ? g_steal_pointer(&nodal) : NULL;
}

basis *basis_new_equispaced(basis_family family, int order)
{
    g_autoptr(dense) nodes = shape_nodes(basis_shape(family), order);
    return basis_new(family, nodes);
}

void basis_free(basis *nodal)
{
    if (!nodal)
        return;
    dense_free(nodal->points);
    dense_free(nodal->vandermonde);
    dense_free(nodal->inverse);
    g_free(nodal);
}

dense *basis_interpolation(const basis *nodal, const dense *points)
{
    g_autoptr(dense) modes = basis_modes_at(nodal->family, nodal->order, points);
    return dense_clean(dense_multiply(modes, nodal->inverse));
}

dense *basis_derivative(const basis *nodal, const dense *points, int axis)
{
    g_autoptr(dense) slopes = basis_mode_derivatives_at(nodal->family, nodal->order, points, axis);
    return dense_clean(dense_multiply(slopes, nodal->inverse));
}
