#include "element/geometry.h"

#include "element/sparse.h"

#include <float.h>
#include <math.h>
#include <string.h>

struct geometry {
    int dims, point_count, solution_order;
    basis *nodal;      /* on the element's nodes */
    sparse *positions; /* nodes to points */

    int corner_count, corner_nodes[SHAPE_MAX_CORNERS];
    double centre[3];
    sparse *corner_slopes[3]; /* corners to derivatives at the points */
    sparse *centre_slopes[3]; /* corners to derivatives at the centre */

    /* The equispaced grid that curved metrics are interpolated from. */
    int grid_count;
    sparse *to_grid, *grid_slopes[3], *from_grid;
    /* A rational pyramid has these instead: nodes, by way of that grid, to derivatives. */
    sparse *node_slopes[3];
};

static void prepare_grid(geometry *map, const dense *points)
{
    g_autoptr(basis) grid = basis_new_equispaced(map->nodal->family, MAX(map->solution_order, 1));
    g_autoptr(dense) to_grid = basis_interpolation(map->nodal, grid->points);
    if (grid->family == BASIS_RATIONAL_PYR) {
        for (int axis = 0; axis < map->dims; axis++) {
            g_autoptr(dense) slopes = basis_derivative(grid, points, axis);
            map->node_slopes[axis] = sparse_take(dense_multiply(slopes, to_grid));
        }
        return;
    }
    map->grid_count = grid->count;
    map->to_grid = sparse_take(g_steal_pointer(&to_grid));
    map->from_grid = sparse_interpolation(grid, points);
    for (int axis = 0; axis < map->dims; axis++)
        map->grid_slopes[axis] = sparse_take(basis_derivative(grid, grid->points, axis));
}

geometry *geometry_new(basis_family family, int node_order, int solution_order, const dense *points)
{
    shape_type type = basis_shape(family);
    const shape_info *shape = shape_get(type);
    geometry *map = g_new(geometry, 1);
    *map = (geometry){.dims = shape->dims,
                      .point_count = points->rows,
                      .solution_order = solution_order,
                      .corner_count = shape->corner_count};
    map->nodal = basis_new_equispaced(family, node_order);
    map->positions = sparse_take(basis_interpolation(map->nodal, points));

    shape_corner_nodes(type, node_order, map->corner_nodes);
    for (int corner = 0; corner < shape->corner_count; corner++)
        for (int axis = 0; axis < shape->dims; axis++)
            map->centre[axis] += shape->corners[corner][axis] / shape->corner_count;
    g_autoptr(dense) centre = dense_from(1, shape->dims, map->centre);

    g_autoptr(basis) corners = basis_new_equispaced(family, 1);
    for (int axis = 0; axis < shape->dims; axis++) {
        map->corner_slopes[axis] = sparse_take(basis_derivative(corners, points, axis));
        map->centre_slopes[axis] = sparse_take(basis_derivative(corners, centre, axis));
    }
    prepare_grid(map, points);
    return map;
}

void geometry_free(geometry *map)
{
    if (!map)
        return;
    basis_free(map->nodal);
    sparse_free(map->positions);
    sparse_free(map->to_grid);
    sparse_free(map->from_grid);
    for (int axis = 0; axis < map->dims; axis++) {
        sparse_free(map->corner_slopes[axis]);
        sparse_free(map->centre_slopes[axis]);
        sparse_free(map->grid_slopes[axis]);
        sparse_free(map->node_slopes[axis]);
    }
    g_free(map);
}

void geometry_coordinates(const geometry *map, const double *nodes, double *coordinates)
{
    sparse_apply(map->positions, map->dims, nodes, coordinates, NULL);
}

/* Doubles per grid point in interpolated_metrics: position, tangents, metric, determinant, and two
 * vectors for the curl. */
enum { GRID_SCRATCH = 3 + 9 + 9 + 1 + 6 };

size_t geometry_scratch_size(const geometry *map)
{
    if (!map->from_grid)
        return 3 * (size_t)map->nodal->count + 9 * (size_t)map->point_count;
    size_t curved = 3 * (size_t)map->nodal->count + GRID_SCRATCH * (size_t)map->grid_count +
                    9 * sparse_scratch_size(map->from_grid);
    return MAX(curved, 9 * (size_t)map->point_count);
}

static void cross(const double *a, const double *b, double *restrict product)
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

/* From the tangents along each reference axis, `stride` apart. Returns the determinant. */
static double adjugate(int dims, const double *tangents, size_t stride, double *restrict metric)
{
    const double *a = tangents, *b = a + stride;
    if (dims == 2) {
        metric[0] = b[1];
        metric[1] = -b[0];
        metric[2] = -a[1];
        metric[3] = a[0];
        return a[0] * b[1] - a[1] * b[0];
    }
    const double *c = b + stride;
    cross(b, c, metric);
    cross(c, a, metric + 3);
    cross(a, b, metric + 6);
    return a[0] * metric[0] + a[1] * metric[1] + a[2] * metric[2];
}

/* Metrics at `count` points from derivative operators. Leaves tangents[axis][point][dims]. */
static void differentiate(int dims, sparse *const slopes[3], int count, const double *positions,
                          double *tangents, double *metrics, double *determinants)
{
    size_t stride = (size_t)count * dims;
    for (int axis = 0; axis < dims; axis++)
        sparse_apply(slopes[axis], dims, positions, tangents + axis * stride, NULL);

    double unwanted[9];
    for (int i = 0; i < count; i++) {
        double determinant = adjugate(dims, tangents + i * dims, stride,
                                      metrics ? metrics + i * dims * dims : unwanted);
        if (determinants)
            determinants[i] = determinant;
    }
}

/* Positions are taken from the first node, so that distance from the origin costs no digits. */
static void relative_corners(const geometry *map, const double *nodes, double *corners)
{
    for (int corner = 0; corner < map->corner_count; corner++)
        for (int axis = 0; axis < map->dims; axis++)
            *corners++ = nodes[map->corner_nodes[corner] * map->dims + axis] - nodes[axis];
}

/* Row i of the metric is (d_j (x cross x_k) - d_k (x cross x_j)) / 2, for i, j, k in cyclic order.
 */
static void curl_metrics(const geometry *map, const double *positions, const double *tangents,
                         double *scratch, double *metrics)
{
    int count = map->grid_count;
    double *moments = scratch, *slopes = scratch + 3 * count;
    memset(metrics, 0, sizeof(double) * 9 * count);
    for (int k = 0; k < 3; k++) {
        for (int point = 0; point < count; point++)
            cross(positions + 3 * point, tangents + 3 * (k * count + point), moments + 3 * point);
        for (int step = 1; step <= 2; step++) {
            int i = (k + step) % 3, j = 3 - i - k;
            double half = step == 1 ? 0.5 : -0.5;
            sparse_apply(map->grid_slopes[j], 3, moments, slopes, NULL);
            for (int point = 0; point < count; point++)
                for (int axis = 0; axis < 3; axis++)
                    metrics[9 * point + 3 * i + axis] += half * slopes[3 * point + axis];
        }
    }
}

/* A polynomial pyramid's space lacks some of its own derivatives, so its curl form depends on the
 * origin, and PyFR's answer needs the mesh's. */
static void relative_nodes(const geometry *map, const double *nodes, double *relative)
{
    bool shift = map->nodal->family != SHAPE_PYR;
    for (int i = 0; i < map->nodal->count * map->dims; i++)
        relative[i] = nodes[i] - (shift ? nodes[i % map->dims] : 0);
}

static void interpolated_metrics(const geometry *map, const double *nodes, double *scratch,
                                 double *metrics, double *determinants)
{
    int dims = map->dims, count = map->grid_count;
    double *relative = scratch, *positions = relative + 3 * map->nodal->count;
    double *tangents = positions + 3 * count, *grid_metrics = tangents + 9 * count;
    double *grid_determinants = grid_metrics + 9 * count, *rest = grid_determinants + count;

    relative_nodes(map, nodes, relative);
    sparse_apply(map->to_grid, dims, relative, positions, NULL);
    differentiate(dims, map->grid_slopes, count, positions, tangents, grid_metrics,
                  grid_determinants);

    if (metrics && dims == 3)
        curl_metrics(map, positions, tangents, rest, grid_metrics);
    if (metrics)
        sparse_apply(map->from_grid, dims * dims, grid_metrics, metrics, rest);
    if (determinants)
        sparse_apply(map->from_grid, 1, grid_determinants, determinants, rest);
}

void geometry_metrics(const geometry *map, const double *nodes, bool curved, double *scratch,
                      double *metrics, double *determinants)
{
    if (!curved && map->solution_order >= 2) {
        double corners[3 * SHAPE_MAX_CORNERS];
        relative_corners(map, nodes, corners);
        differentiate(map->dims, map->corner_slopes, map->point_count, corners, scratch, metrics,
                      determinants);
    } else if (map->from_grid) {
        interpolated_metrics(map, nodes, scratch, metrics, determinants);
    } else {
        relative_nodes(map, nodes, scratch);
        differentiate(map->dims, map->node_slopes, map->point_count, scratch,
                      scratch + 3 * map->nodal->count, metrics, determinants);
    }
}

/* The rounding error of a position, which grows with the element's distance from the origin. Near
 * the origin it does not vanish, for a mesher works the position out from larger numbers. */
static double position_noise(const geometry *map, const double *nodes)
{
    double largest = 0, thinnest = INFINITY;
    for (int axis = 0; axis < map->dims; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int corner = 0; corner < map->corner_count; corner++) {
            low = MIN(low, nodes[map->corner_nodes[corner] * map->dims + axis]);
            high = MAX(high, nodes[map->corner_nodes[corner] * map->dims + axis]);
        }
        largest = MAX(largest, MAX(-low, high));
        thinnest = MIN(thinnest, high - low);
    }
    return MAX(32 * DBL_EPSILON * largest, 1e-12 * thinnest);
}

bool geometry_affine(const geometry *map, const double *nodes, double *metric, double *determinant)
{
    int dims = map->dims;
    double corners[3 * SHAPE_MAX_CORNERS], tangents[9] = {0};
    relative_corners(map, nodes, corners);
    for (int axis = 0; axis < dims; axis++)
        sparse_apply(map->centre_slopes[axis], dims, corners, tangents + axis * dims, NULL);

    double tolerance = position_noise(map, nodes);
    for (int node = 1; node < map->nodal->count; node++) {
        const double *reference = DENSE_ROW(map->nodal->points, node);
        for (int axis = 0; axis < dims; axis++) {
            double gap = nodes[node * dims + axis] - nodes[axis];
            for (int along = 0; along < dims; along++)
                gap -= tangents[along * dims + axis] * (reference[along] + 1);
            if (!(fabs(gap) <= tolerance))
                return false;
        }
    }
    *determinant = adjugate(dims, tangents, dims, metric);
    return true;
}
