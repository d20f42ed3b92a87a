#include "element/geometry.h"
#include "element/inverse.h"
#include "element/points.h"
#include "element/sparse.h"
#include "support/check.h"

#include <string.h>

#define EACH_ELEMENT(type)                                                                         \
    shape_type type = 0;                                                                           \
    (type) < SHAPE_LINE;                                                                           \
    (type)++

static void assert_dense_near(const dense *a, const dense *b, double tolerance)
{
    assert_int_equal(a->rows, b->rows);
    assert_int_equal(a->cols, b->cols);
    for (int i = 0; i < a->rows * a->cols; i++)
        assert_near(a->values[i], b->values[i], tolerance);
}

/* Random mixtures of the corners. */
static dense *random_points(GRand *random, shape_type type, int count)
{
    const shape_info *shape = shape_get(type);
    dense *points = dense_new(count, shape->dims);
    for (int i = 0; i < count; i++) {
        for (int corner = 0; corner < shape->corner_count; corner++) {
            double share = corner ? g_rand_double(random) / 2 : 1;
            for (int axis = 0; axis < shape->dims; axis++)
                DENSE_AT(points, i, axis) +=
                    share * (shape->corners[corner][axis] - DENSE_AT(points, i, axis));
        }
    }
    return points;
}

static void solves_and_knows_singular_matrices(void **state G_GNUC_UNUSED)
{
    g_autoptr(dense) a = dense_from(2, 2, (double[]){0, 2, 4, 1});
    g_autoptr(dense) inverse = dense_inverse(a);
    g_autoptr(dense) transposed = dense_transpose(inverse);
    g_autoptr(dense) expected = dense_from(2, 2, (double[]){-0.125, 0.5, 0.25, 0});
    assert_dense_near(transposed, expected, 1e-16);

    g_autoptr(dense) singular = dense_from(2, 2, (double[]){0.1, 0.3, 0.3, 0.9});
    assert_null(dense_inverse(singular));
}

static void cleaning_makes_round_off_exact(void **state G_GNUC_UNUSED)
{
    g_autoptr(dense) m = dense_from(1, 5, (double[]){-1e-15, 0.3, -0.3 - 1e-15, 1 - 1e-15, 1e-10});
    const double *v = dense_clean(m)->values;
    assert_true(v[0] == 0 && v[1] == -v[2] && v[3] == 1 && v[4] == 1e-10);
    assert_near(v[1], 0.3, 2e-15);
}

static void nodes_hold_the_corners(void **state G_GNUC_UNUSED)
{
    for (shape_type type = 0; type <= SHAPE_LINE; type++) {
        const shape_info *shape = shape_get(type);
        for (int order = 1; order <= 5; order++) {
            g_autoptr(dense) nodes = shape_nodes(type, order);
            assert_int_equal(shape_order_from_count(type, nodes->rows), order);
            int corners[SHAPE_MAX_CORNERS];
            shape_corner_nodes(type, order, corners);
            for (int c = 0; c < shape->corner_count; c++)
                assert_memory_equal(DENSE_ROW(nodes, corners[c]), shape->corners[c],
                                    sizeof(double) * shape->dims);
        }
    }
    assert_int_equal(shape_order_from_count(SHAPE_HEX, 20), -1);
}

/* The flux of x through the faces is dims times the volume, and beyond each face is outside. */
static void faces_enclose_the_shape(void **state G_GNUC_UNUSED)
{
    for (EACH_ELEMENT(type)) {
        const shape_info *shape = shape_get(type);
        double flux = 0;
        for (int f = 0; f < shape->face_count; f++) {
            const shape_face *face = &shape->faces[f];
            g_autoptr(dense) own = shape_nodes(face->type, 1);
            g_autoptr(dense) corners = shape_face_points(type, f, own);
            double beyond[3] = {0};
            for (int axis = 0; axis < shape->dims; axis++) {
                for (int c = 0; c < corners->rows; c++) {
                    assert_true(DENSE_AT(corners, c, axis) ==
                                shape->corners[face->corners[c]][axis]);
                    beyond[axis] += DENSE_AT(corners, c, axis) / corners->rows;
                }
                flux += beyond[axis] * face->normal[axis] * shape_get(face->type)->volume;
                beyond[axis] += 1e-6 * face->normal[axis];
            }
            assert_true(shape_contains(type, beyond, 1e-5) && !shape_contains(type, beyond, 1e-7));
        }
        assert_near(flux, shape->dims * shape->volume, 1e-14);
    }
}

static double line_moment(int power)
{
    return power % 2 ? 0 : 2.0 / (power + 1);
}

/* The integral of a monomial; along a simplex's axes it is in (x + 1) / 2, and up a pyramid in
 * (1 - z) / 2. */
static double moment(shape_type type, const int power[3])
{
    int a = power[0], b = power[1], c = power[2];
    double triangle = 4 * tgamma(a + 1) * tgamma(b + 1) / tgamma(a + b + 3);
    switch (type) {
    case SHAPE_TRI:
        return triangle;
    case SHAPE_PRI:
        return triangle * line_moment(c);
    case SHAPE_TET:
        return 2 * triangle * tgamma(c + 1) * tgamma(a + b + 3) / tgamma(a + b + c + 4);
    case SHAPE_PYR:
        return 2 * line_moment(a) * line_moment(b) / (a + b + c + 3);
    default:
        return line_moment(a) * line_moment(b) * line_moment(c) / (8 >> shape_get(type)->dims);
    }
}

static double integrate(const point_set *rule, const int power[3])
{
    shape_type type = rule->type;
    double sum = 0;
    for (int i = 0; i < rule->count; i++) {
        double term = rule->weights[i];
        for (int axis = 0; axis < MIN(rule->points->cols, 3); axis++) {
            double x = DENSE_AT(rule->points, i, axis);
            if (type == SHAPE_TRI || type == SHAPE_TET || (type == SHAPE_PRI && axis < 2))
                x = (x + 1) / 2;
            else if (type == SHAPE_PYR && axis == 2)
                x = (1 - x) / 2;
            term *= pow(x, power[axis]);
        }
        sum += term;
    }
    return sum;
}

static void check_rule(const point_set *rule)
{
    int side = rule->degree + 1, dims = rule->points->cols;
    /* As published, this one rule has negative weights. */
    bool signed_weights = rule->type == SHAPE_TET && rule->count == 172;
    for (int i = 0; i < rule->count; i++)
        assert_true((rule->weights[i] > 0 || signed_weights) &&
                    shape_contains(rule->type, DENSE_ROW(rule->points, i), 1e-14));
    for (int i = 0; i < pow(side, dims); i++) {
        int power[3] = {i % side, i / side % side, i / side / side};
        if (power[0] + power[1] + power[2] <= rule->degree)
            assert_near(integrate(rule, power), moment(rule->type, power), 2e-13);
    }
}

static void every_rule_has_its_degree(void **state G_GNUC_UNUSED)
{
    int checked = 0;
    for (shape_type type = 0; type <= SHAPE_LINE; type++) {
        for (const char *const *name = points_names(type); *name; name++) {
            for (int degree = 1;; checked++) {
                g_autoptr(point_set) rule = points_find(type, *name, 0, degree, NULL);
                if (!rule)
                    break;
                check_rule(rule);
                degree = rule->degree + 1;
            }
        }
    }
    assert_int_equal(checked, 223);
}

/* Every set made for interpolation is inside its shape and has a modest Lebesgue constant. */
static void solution_points_interpolate(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (EACH_ELEMENT(type)) {
        g_autoptr(dense) points = random_points(random, type, 20);
        for (const char *const *name = points_names(type); !strstr(*name, "witherden"); name++) {
            for (int order = 1; order <= 5; order++) {
                g_autoptr(point_set) set = points_of_order(type, *name, order, NULL);
                for (int i = 0; i < set->count; i++)
                    assert_true(shape_contains(type, DENSE_ROW(set->points, i), 1e-14));
                g_autoptr(basis) nodal = basis_new(type, set->points);
                g_autoptr(dense) weights = basis_interpolation(nodal, points);
                for (int i = 0; i < weights->rows * weights->cols; i++)
                    assert_true(fabs(weights->values[i]) < 5);
            }
        }
    }
}

/* Stored solutions depend on these; the figures are from files that PyFR 3.1 wrote. */
static void points_keep_their_order(void **state G_GNUC_UNUSED)
{
    static const struct {
        shape_type type;
        const char *name;
        int order, index;
        double point[3];
    } cases[] = {
        {SHAPE_QUAD, NULL, 3, 1, {-0.339981, -0.861136}},
        {SHAPE_TRI, NULL, 3, 5, {-0.859489, -0.408933}},
        {SHAPE_TRI, "alpha-opt", 4, 3, {-0.551584, 0.103167}},
        {SHAPE_TET, "alpha-opt", 3, 12, {0.447214, -1, -0.447214}},
        {SHAPE_TET, NULL, 4, 2, {0.839579, -0.946526, -0.946526}},
        {SHAPE_PRI, NULL, 1, 3, {-0.666667, 0.333333, 0.577350}},
        {SHAPE_PYR, NULL, 2, 10, {0.288675, -0.288675, 0}},
        {SHAPE_PYR, "gauss-legendre-lobatto", 2, 0, {0, 0, 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(point_set) set =
            points_of_order(cases[i].type, cases[i].name, cases[i].order, NULL);
        for (int axis = 0; axis < set->points->cols; axis++)
            assert_near(DENSE_AT(set->points, cases[i].index, axis), cases[i].point[axis], 1e-6);
    }
}

static void takes_the_smallest_rule_or_says_why_not(void **state G_GNUC_UNUSED)
{
    g_autoptr(point_set) any = points_find(SHAPE_HEX, NULL, 0, 4, NULL);
    g_autoptr(point_set) named = points_find(SHAPE_HEX, "gauss-legendre", 0, 4, NULL);
    g_autoptr(point_set) antialiasing = points_for_antialiasing(SHAPE_TET, 2, NULL);
    assert_true(any->count == 14 && named->count == 27 && antialiasing->count == 14);
    assert_int_equal(named->line->count, 3);

    g_autoptr(GError) unknown = NULL, too_high = NULL, unweighted = NULL, no_order = NULL;
    assert_null(points_find(SHAPE_TRI, "gauss", 3, 0, &unknown));
    assert_matches(unknown->message, "'gauss'; choose from williams-shunn");
    assert_null(points_find(SHAPE_TET, "shunn-ham", 0, 10, &too_high));
    assert_matches(too_high->message, "the highest is 9");
    assert_null(points_find(SHAPE_PYR, "gauss-legendre", 0, 2, &unweighted));
    assert_matches(unweighted->message, "no quadrature weights");
    assert_null(points_of_order(SHAPE_QUAD, "gauss-legendre-lobatto", 0, &no_order));
    assert_matches(no_order->message, "no order 0; their orders are: 1, 2");
}

static void modes_are_orthonormal(void **state G_GNUC_UNUSED)
{
    for (shape_type type = 0; type <= SHAPE_LINE; type++) {
        g_autoptr(point_set) rule = points_find(type, NULL, 0, 18, NULL);
        g_autoptr(dense) modes = basis_modes_at(type, 3, rule->points);
        g_autoptr(dense) weighted = dense_transpose(modes);
        for (int i = 0; i < weighted->rows * weighted->cols; i++)
            weighted->values[i] *= rule->weights[i % rule->count];
        g_autoptr(dense) mass = dense_multiply(weighted, modes);
        g_autoptr(dense) identity = dense_identity(mass->rows);
        assert_dense_near(mass, identity, 1e-13);
    }
}

/* The nodes include the collapsed vertices. */
static void derivatives_match_differences(void **state G_GNUC_UNUSED)
{
    for (shape_type type = 0; type <= SHAPE_LINE; type++) {
        g_autoptr(dense) points = shape_nodes(type, 3);
        for (int axis = 0; axis < points->cols; axis++) {
            g_autoptr(dense) ahead = dense_copy(points), behind = dense_copy(points);
            for (int i = 0; i < points->rows; i++) {
                DENSE_AT(ahead, i, axis) += 1e-6;
                DENSE_AT(behind, i, axis) -= 1e-6;
            }
            g_autoptr(dense) high = basis_modes_at(type, 4, ahead);
            g_autoptr(dense) low = basis_modes_at(type, 4, behind);
            g_autoptr(dense) slopes = basis_mode_derivatives_at(type, 4, points, axis);
            for (int i = 0; i < slopes->rows * slopes->cols; i++)
                assert_near(slopes->values[i], (high->values[i] - low->values[i]) / 2e-6, 1e-6);
        }
    }
}

static void tensor_operators_are_sparse_and_factor(void **state G_GNUC_UNUSED)
{
    g_autoptr(point_set) set = points_of_order(SHAPE_HEX, NULL, 4, NULL);
    g_autoptr(basis) nodal = basis_new(SHAPE_HEX, set->points);
    g_autoptr(dense) along_y = basis_derivative(nodal, set->points, 1);
    for (int i = 0; i < 125; i++)
        for (int j = 0; j < 125; j++)
            assert_true(DENSE_AT(along_y, i, j) ==
                        (i % 5 == j % 5 && i / 25 == j / 25
                             ? DENSE_AT(along_y, i % 25 / 5 * 5, j % 25 / 5 * 5)
                             : 0));

    g_autoptr(dense) points = shape_nodes(SHAPE_HEX, 3), values = dense_new(points->rows, 125);
    g_autoptr(dense) identity = dense_identity(125), expected = basis_interpolation(nodal, points);
    g_autoptr(sparse) op = sparse_interpolation(nodal, points);
    assert_true(sparse_scratch_size(op) > 0);
    g_autofree double *scratch = g_new(double, 125 * sparse_scratch_size(op));
    sparse_apply(op, 125, identity->values, values->values, scratch);
    assert_dense_near(values, expected, 1e-13);
}

static dense *jittered_nodes(GRand *random, shape_type type, int order, double jitter)
{
    dense *nodes = shape_nodes(type, order);
    for (int i = 0; i < nodes->rows; i++) {
        double *x = DENSE_ROW(nodes, i);
        x[0] = 2 * x[0] + 0.5 * x[1] + 7;
        for (int axis = 0; axis < nodes->cols; axis++)
            x[axis] += jitter * g_rand_double(random);
    }
    return nodes;
}

/* A row per point. */
static dense *metrics_of(const geometry *map, const dense *nodes, bool curved, dense *determinants)
{
    dense *metrics = dense_new(determinants->rows, nodes->cols * nodes->cols);
    g_autofree double *scratch = g_new(double, geometry_scratch_size(map));
    geometry_metrics(map, nodes->values, curved, scratch, metrics->values, determinants->values);
    return metrics;
}

static void affine_elements_have_one_metric(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (EACH_ELEMENT(type)) {
        g_autoptr(dense) points = random_points(random, type, 5), determinants = dense_new(5, 1);
        g_autoptr(dense) nodes = jittered_nodes(random, type, 3, 0);
        g_autoptr(geometry) map = geometry_new(type, 3, 2, points);
        int size = nodes->cols * nodes->cols;
        const double *expected =
            size == 4 ? (double[]){1, -0.5, 0, 2} : (double[]){1, -0.5, 0, 0, 2, 0, 0, 0, 2};

        double metric[9], determinant = 0;
        assert_true(geometry_affine(map, nodes->values, metric, &determinant));
        assert_near(determinant, 2, 1e-14);
        for (int curved = 0; curved < 2; curved++) {
            g_autoptr(dense) metrics = metrics_of(map, nodes, curved, determinants);
            for (int i = 0; i < 5 * size; i++) {
                assert_near(metric[i % size], expected[i % size], 1e-14);
                assert_near(metrics->values[i], expected[i % size], 1e-12);
                assert_near(determinants->values[i / size], 2, 1e-12);
            }
        }
        DENSE_AT(nodes, 1, 1) += 1e-11;
        assert_false(geometry_affine(map, nodes->values, metric, &determinant));
    }
}

static void a_meshers_rounding_leaves_a_cell_at_the_origin_affine(void **state G_GNUC_UNUSED)
{
    g_autoptr(dense) points = shape_nodes(SHAPE_QUAD, 1);
    g_autoptr(geometry) map = geometry_new(SHAPE_QUAD, 1, 2, points);
    double nodes[] = {0, 0, 1e-3, 0, 0, 1e-3, 1e-3, 1e-3 + DBL_EPSILON}, metric[4], determinant;
    assert_true(geometry_affine(map, nodes, metric, &determinant));
    nodes[7] += 1e-13;
    assert_false(geometry_affine(map, nodes, metric, &determinant));
}

static void straight_metrics_agree_with_interpolated_ones(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (EACH_ELEMENT(type)) {
        g_autoptr(dense) points = shape_nodes(type, 4),
                         nodes = jittered_nodes(random, type, 1, 0.3);
        g_autoptr(dense) exact = dense_new(points->rows, 1), interpolated = dense_copy(exact);
        g_autoptr(geometry) map = geometry_new(type, 1, 3, points);
        g_autoptr(dense) a = metrics_of(map, nodes, false, exact);
        g_autoptr(dense) b = metrics_of(map, nodes, true, interpolated);
        assert_dense_near(a, b, 1e-12);
        assert_dense_near(exact, interpolated, 1e-12);
    }
}

/* This identity is what keeps a uniform flow uniform. A pyramid's space cannot hold it exactly. */
static void curved_metrics_have_no_divergence(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (EACH_ELEMENT(type)) {
        for (int order = 1; type != SHAPE_PYR && order <= 4; order++) {
            g_autoptr(point_set) set = points_of_order(type, NULL, order, NULL);
            g_autoptr(basis) nodal = basis_new(type, set->points);
            g_autoptr(geometry) map = geometry_new(type, 3, order, set->points);
            g_autoptr(dense) nodes = jittered_nodes(random, type, 3, 0.1);
            g_autoptr(dense) determinants = dense_new(set->count, 1);
            g_autoptr(dense) metrics = metrics_of(map, nodes, true, determinants);

            int dims = nodes->cols;
            g_autoptr(dense) divergence = dense_new(set->count, dims),
                             zero = dense_copy(divergence);
            for (int axis = 0; axis < dims; axis++) {
                g_autoptr(dense) derivative = basis_derivative(nodal, set->points, axis);
                g_autoptr(dense) slopes = dense_multiply(derivative, metrics);
                for (int i = 0; i < set->count * dims; i++)
                    divergence->values[i] += DENSE_AT(slopes, i / dims, axis * dims + i % dims);
            }
            assert_dense_near(divergence, zero, 1e-11);
        }
    }
}

static void locating_inverts_the_map(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (EACH_ELEMENT(type)) {
        g_autoptr(dense) points = random_points(random, type, 30);
        g_autoptr(dense) physical = dense_copy(points), found = dense_new(30, points->cols);
        g_autoptr(dense) nodes = jittered_nodes(random, type, 3, 0.05);
        g_autoptr(geometry) map = geometry_new(type, 3, 1, points);
        geometry_coordinates(map, nodes->values, physical->values);
        g_autoptr(inverse_map) inverse = inverse_map_new(type, 3);
        inverse_map_load(inverse, nodes->values);
        for (int i = 0; i < points->rows; i++) {
            inverse_point here = inverse_map_find(inverse, DENSE_ROW(physical, i));
            assert_true(here.inside);
            memcpy(DENSE_ROW(found, i), here.reference, sizeof(double) * found->cols);
        }
        assert_dense_near(found, points, 1e-11);
    }
}

static void rational_modes_are_orthonormal(void **state G_GNUC_UNUSED)
{
    for (int order = 0; order <= 6; order++) {
        g_autoptr(point_set) rule = points_collapsed(2 * order, NULL);
        g_autoptr(dense) modes = basis_modes_at(BASIS_RATIONAL_PYR, order, rule->points);
        g_autoptr(dense) weighted = dense_transpose(modes);
        for (int i = 0; i < weighted->rows * weighted->cols; i++)
            weighted->values[i] *= rule->weights[i % rule->count];
        g_autoptr(dense) products = dense_multiply(weighted, modes);
        g_autoptr(dense) identity = dense_identity(modes->cols);
        assert_dense_near(products, identity, 1e-13);
    }
}

static void solution_points_suit_both_kinds_of_pyramid_or_neither(void **state G_GNUC_UNUSED)
{
    int sets = 0;
    for (const char *const *name = points_names(SHAPE_PYR); *name; name++)
        for (int order = 0; order <= SHAPE_MAX_ORDER; order++) {
            g_autoptr(point_set) set = points_of_order(SHAPE_PYR, *name, order, NULL);
            g_autoptr(basis) nodal = set ? basis_new(BASIS_RATIONAL_PYR, set->points) : NULL;
            g_autoptr(basis) polynomial = set ? basis_new(SHAPE_PYR, set->points) : NULL;
            assert_int_equal(!nodal, !polynomial);
            sets += nodal != NULL;
        }
    assert_true(sets >= 13);
}

static void a_rational_pyramid_has_its_neighbours_faces(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int order = 1; order <= 6; order++) {
        g_autoptr(basis) solid = basis_new_equispaced(BASIS_RATIONAL_PYR, order);
        for (int f = 0; f < 5; f++) {
            g_autoptr(basis) face =
                basis_new_equispaced(shape_get(SHAPE_PYR)->faces[f].type, order);
            g_autoptr(dense) flat = random_points(random, face->type, 20);
            g_autoptr(dense) points = shape_face_points(SHAPE_PYR, f, flat);
            g_autoptr(dense) nodes = shape_face_points(SHAPE_PYR, f, face->points);
            g_autoptr(dense) to_nodes = basis_interpolation(solid, nodes);
            g_autoptr(dense) along = basis_interpolation(face, flat);
            g_autoptr(dense) through_face = dense_multiply(along, to_nodes);
            g_autoptr(dense) direct = basis_interpolation(solid, points);
            assert_dense_near(through_face, direct, 1e-11);
        }
    }
}

static void a_skewed_pyramid_is_inverted_up_to_its_apex(void **state G_GNUC_UNUSED)
{
    const double nodes[] = {0, 0, 0, 1, 0, 0.1, 0, 1, -0.1, 1.6, 1.3, 0.2, 0.4, 0.6, 1};
    g_autoptr(inverse_map) inverse = inverse_map_new(BASIS_RATIONAL_PYR, 1);
    inverse_map_load(inverse, nodes);
    for (int digits = 0; digits <= 17; digits++) {
        double t = pow(10, -digits), a = 0.9, b = -0.7, x[3];
        for (int d = 0; d < 3; d++) {
            x[d] = (1 - t) * nodes[12 + d];
            for (int c = 0; c < 4; c++)
                x[d] +=
                    t * (c & 1 ? 1 + a : 1 - a) * (c & 2 ? 1 + b : 1 - b) / 4 * nodes[3 * c + d];
        }
        inverse_point found = inverse_map_find(inverse, x);
        double expected[] = {a * t, b * t, 1 - 2 * t};
        assert_true(found.inside);
        for (int d = 0; d < 3; d++)
            assert_near(found.reference[d], expected[d], 1e-10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_and_knows_singular_matrices),
        cmocka_unit_test(cleaning_makes_round_off_exact),
        cmocka_unit_test(nodes_hold_the_corners),
        cmocka_unit_test(faces_enclose_the_shape),
        cmocka_unit_test(every_rule_has_its_degree),
        cmocka_unit_test(solution_points_interpolate),
        cmocka_unit_test(points_keep_their_order),
        cmocka_unit_test(takes_the_smallest_rule_or_says_why_not),
        cmocka_unit_test(modes_are_orthonormal),
        cmocka_unit_test(derivatives_match_differences),
        cmocka_unit_test(tensor_operators_are_sparse_and_factor),
        cmocka_unit_test(affine_elements_have_one_metric),
        cmocka_unit_test(a_meshers_rounding_leaves_a_cell_at_the_origin_affine),
        cmocka_unit_test(straight_metrics_agree_with_interpolated_ones),
        cmocka_unit_test(curved_metrics_have_no_divergence),
        cmocka_unit_test(locating_inverts_the_map),
        cmocka_unit_test(rational_modes_are_orthonormal),
        cmocka_unit_test(solution_points_suit_both_kinds_of_pyramid_or_neither),
        cmocka_unit_test(a_rational_pyramid_has_its_neighbours_faces),
        cmocka_unit_test(a_skewed_pyramid_is_inverted_up_to_its_apex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
