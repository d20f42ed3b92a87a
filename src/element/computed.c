#include "element/computed.h"

#include <math.h>

/* The Legendre polynomial of degree n >= 1, and the one below it. */
static double legendre(int n, double x, double *below)
{
    double value = x;
    *below = 1;
    for (int k = 2; k <= n; k++) {
        double next = ((2 * k - 1) * x * value - (k - 1) * *below) / k;
        *below = value;
        value = next;
    }
    return value;
}

/* Newton's method from Chebyshev points reaches rounding in five steps or so. */
enum { NEWTON_STEPS = 10 };

static double legendre_point(int count, int i, double *weight)
{
    double x = -cos(G_PI * (i + 0.75) / (count + 0.5)), slope = 0, below;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double value = legendre(count, x, &below);
        slope = count * (below - x * value) / (1 - x * x);
        x -= value / slope;
    }
    *weight = 2 / ((1 - x * x) * slope * slope);
    return x;
}

/* The roots of x P_n - P_(n-1), whose derivative is (n + 1) P_n. */
static double lobatto_point(int count, int i, double *weight)
{
    int n = count - 1;
    double x = -cos(G_PI * i / n), value = 0, below;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        value = legendre(n, x, &below);
        x -= (x * value - below) / (count * value);
    }
    *weight = 2 / (n * count * value * value);
    return x;
}

void computed_gauss(bool lobatto, int count, double *points, double *weights)
{
    for (int i = 0, mirror = count - 1; i <= mirror; i++, mirror--) {
        double x = (lobatto ? lobatto_point : legendre_point)(count, i, &weights[i]);
        weights[mirror] = weights[i];
        points[mirror] = -x;
        points[i] = i == mirror ? 0 : x;
    }
}

dense *computed_pyramid(bool lobatto, int order)
{
    double heights[SHAPE_MAX_ORDER + 1] = {0}, across[SHAPE_MAX_ORDER + 1] = {0};
    double weights[SHAPE_MAX_ORDER + 1];
    computed_gauss(lobatto, order + 1, heights, weights);

    dense *points = dense_new(shape_point_count(SHAPE_PYR, order), 3);
    DENSE_AT(points, lobatto ? 0 : points->rows - 1, 2) = heights[order];
    double *next = DENSE_ROW(points, lobatto ? 1 : 0);
    for (int layer = 0; layer < order; layer++) {
        int side = order + 1 - layer;
        double half_width = (1 - heights[layer]) / 2;
        computed_gauss(lobatto, side, across, weights);
        for (int i = 0; i < side * side; i++) {
            *next++ = half_width * across[i % side];
            *next++ = half_width * across[i / side];
            *next++ = heights[layer];
        }
    }
    return points;
}

/* The tetrahedron's, by order, from Hesthaven and Warburton's "Nodal Discontinuous Galerkin
 * Methods" (2008). Triangles use them too, so that their points are those of a tetrahedron's face.
 */
static const double ALPHAS[COMPUTED_WARP_MAX_ORDER + 1] = {[4] = 0.1002, 1.1332, 1.5608,
                                                           1.3413,       1.2577, 1.1603};

typedef struct {
    int order;
    double alpha, lobatto[COMPUTED_WARP_MAX_ORDER + 1];
} warp;

/* The interpolant of each Lobatto point's offset from its equispaced one, over 1 - r^2. */
static double edge_offset(const warp *w, double r)
{
    double sum = 0;
    for (int i = 1; i < w->order; i++) {
        double node = 2.0 * i / w->order - 1, term = (w->lobatto[i] - node) / (1 - node * node);
        for (int j = 1; j < w->order; j++)
            if (j != i)
                term *= (r - (2.0 * j / w->order - 1)) * w->order / (2 * (i - j));
        sum += term;
    }
    return sum;
}

/* Adds `blend` times the warp of one triangle to a shift. Both `at` and it are barycentric. */
static void add_face_warp(const warp *w, const int corners[3], const double *at, double blend,
                          double *shift)
{
    for (int edge = 0; edge < 3; edge++) {
        int from = corners[edge], to = corners[(edge + 1) % 3], facing = corners[(edge + 2) % 3];
        double along = 2 * at[from] * at[to] * edge_offset(w, at[to] - at[from]) *
                       (1 + pow(w->alpha * at[facing], 2));
        shift[to] += blend * along;
        shift[from] -= blend * along;
    }
}

/* A triangle is the face of a tetrahedron on which the last coordinate is zero. */
static void add_simplex_warp(const warp *w, const double at[4], double shift[4])
{
    static const int faces[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
    for (int apex = 0; apex < 4; apex++) {
        if (at[apex] < 1e-10) {
            add_face_warp(w, faces[apex], at, 1, shift);
            return;
        }
    }
    for (int apex = 0; apex < 4; apex++) {
        double blend = 1 + pow(w->alpha * at[apex], 2);
        for (int i = 0; i < 3; i++)
            blend *= at[faces[apex][i]] / (at[faces[apex][i]] + at[apex] / 2);
        add_face_warp(w, faces[apex], at, blend, shift);
    }
}

void computed_warp_and_blend(dense *points, int order)
{
    int dims = points->cols;
    warp w = {.order = order, .alpha = ALPHAS[order]};
    double weights[COMPUTED_WARP_MAX_ORDER + 1];
    computed_gauss(true, order + 1, w.lobatto, weights);

    for (int i = 0; i < points->rows; i++) {
        double *point = DENSE_ROW(points, i), at[4] = {1}, shift[4] = {0};
        for (int axis = 0; axis < dims; axis++) {
            at[axis + 1] = (point[axis] + 1) / 2;
            at[0] -= at[axis + 1];
        }
        add_simplex_warp(&w, at, shift);
        for (int axis = 0; axis < dims; axis++)
            point[axis] += 2 * shift[axis + 1];
    }
}
