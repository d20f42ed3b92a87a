#include "space/reference.h"

/* to[row + i][col + j] += factor * from[i][j] */
static void add_into(dense *to, int row, int col, double factor, const dense *from)
{
    for (int i = 0; i < from->rows; i++)
        for (int j = 0; j < from->cols; j++)
            DENSE_AT(to, row + i, col + j) += factor * DENSE_AT(from, i, j);
}

/* The integral of each mode at `points` against each column of `values`, by a rule's weights. */
static dense *moments(const basis *nodal, const dense *points, const point_set *rule,
                      const dense *values)
{
    g_autoptr(dense) modes = basis_modes_at(nodal->family, nodal->order, points);
    g_autoptr(dense) weighted = dense_transpose(modes);
    for (int mode = 0; mode < weighted->rows; mode++)
        for (int q = 0; q < rule->count; q++)
            DENSE_AT(weighted, mode, q) *= rule->weights[q];
    return dense_multiply(weighted, values);
}

dense *reference_projection(const basis *nodal, const point_set *rule)
{
    g_autoptr(dense) identity = dense_identity(rule->count);
    g_autoptr(dense) modal = moments(nodal, rule->points, rule, identity);
    return dense_clean(dense_multiply(nodal->vandermonde, modal));
}

/* With the points' own weights as the mass matrix, a face lifts to the points that lie on it. */
static dense *lumped_lift(const reference *ref, int face)
{
    const point_set *on_face = ref->face_sets[face];
    dense *lift = dense_new(ref->points->count, on_face->count);
    for (int p = 0; p < lift->rows; p++)
        for (int q = 0; q < lift->cols; q++)
            DENSE_AT(lift, p, q) = DENSE_AT(ref->trace, ref->face_first[face] + q, p) *
                                   on_face->weights[q] / ref->points->weights[p];
    return dense_clean(lift);
}

/* The polynomial whose integral against any other equals that of the face's data on the face. */
static dense *lift_of_face(const reference *ref, const settings *config, int face)
{
    shape_type type = ref->shape->faces[face].type;
    const shape_settings *sets = &config->shapes[type];
    g_autoptr(basis) on_face = basis_new(type, sets->flux->points);

    /* PyFR's choice of rules, which matters where they are inexact: on pyramids from order 5. */
    g_autoptr(point_set) rule = type == SHAPE_TRI
                                    ? points_find(type, "williams-shunn", 36, 0, NULL)
                                    : points_of_order(type, "gauss-legendre", config->order, NULL);
    g_autoptr(dense) values = basis_interpolation(on_face, rule->points);
    g_autoptr(dense) points = shape_face_points(ref->type, face, rule->points);
    g_autoptr(dense) modal = moments(ref->basis, points, rule, values);
    g_autoptr(dense) lift = dense_multiply(ref->basis->vandermonde, modal);
    if (!sets->surface_quadrature)
        return dense_clean(g_steal_pointer(&lift));

    g_autoptr(dense) projection = reference_projection(on_face, sets->surface_quadrature);
    return dense_clean(dense_multiply(lift, projection));
}

static void place_face_points(reference *ref, const settings *config)
{
    for (int f = 0; f < ref->shape->face_count; f++) {
        const shape_settings *sets = &config->shapes[ref->shape->faces[f].type];
        ref->face_sets[f] = sets->surface_quadrature ? sets->surface_quadrature : sets->flux;
        ref->face_first[f + 1] = ref->face_first[f] + ref->face_sets[f]->count;
    }
    ref->face_points = dense_new(ref->face_first[ref->shape->face_count], ref->shape->dims);
    for (int f = 0; f < ref->shape->face_count; f++) {
        g_autoptr(dense) points = shape_face_points(ref->type, f, ref->face_sets[f]->points);
        add_into(ref->face_points, ref->face_first[f], 0, 1, points);
    }
}

static void build_operators(reference *ref, const settings *config)
{
    int dims = ref->shape->dims, n = ref->points->count, on_faces = ref->face_points->rows;
    ref->trace = basis_interpolation(ref->basis, ref->face_points);
    ref->gradient = dense_new(dims * n, n);
    ref->lift_gradient = dense_new(dims * n, on_faces);
    ref->divergence = dense_new(n, dims * n);
    ref->lift = dense_new(n, on_faces);

    for (int d = 0; d < dims; d++) {
        g_autoptr(dense) derivative = basis_derivative(ref->basis, ref->points->points, d);
        add_into(ref->gradient, d * n, 0, 1, derivative);
        add_into(ref->divergence, 0, d * n, 1, derivative);
    }
    /* Taking the element's own normal flux out here leaves only the common flux to be lifted. */
    for (int f = 0; f < ref->shape->face_count; f++) {
        int first = ref->face_first[f];
        g_autoptr(dense) lift =
            settings_lumps(config, ref->type) ? lumped_lift(ref, f) : lift_of_face(ref, config, f);
        g_autoptr(dense) trace = dense_from(lift->cols, n, DENSE_ROW(ref->trace, first));
        g_autoptr(dense) own = dense_multiply(lift, trace);
        add_into(ref->lift, 0, first, 1, lift);
        for (int d = 0; d < dims; d++) {
            add_into(ref->lift_gradient, d * n, first, ref->shape->faces[f].normal[d], lift);
            add_into(ref->divergence, 0, d * n, -ref->shape->faces[f].normal[d], own);
        }
    }
    /* A constant has no weak divergence, which cleaning cannot tell from round-off alone. */
    if (config->order == 0)
        memset(ref->divergence->values, 0, dims * sizeof(double));
    dense_clean(ref->divergence);
}

/* `op` along one axis of a box of points, with `before` points to a step along it. */
static dense *along_axis(const dense *op, int before, int after)
{
    dense *whole = dense_new(before * op->rows * after, before * op->cols * after);
    for (int outer = 0; outer < after; outer++)
        for (int i = 0; i < op->rows; i++)
            for (int j = 0; j < op->cols; j++)
                for (int k = 0; k < before; k++)
                    DENSE_AT(whole, (outer * op->rows + i) * before + k,
                             (outer * op->cols + j) * before + k) = DENSE_AT(op, i, j);
    return whole;
}

/* A tensor-product set has factors, the fastest first. Other sets have none. */
static int factor_count(const point_set *set)
{
    return !set->line ? 0 : set->triangle ? 2 : shape_get(set->type)->dims;
}

static const point_set *factor_of(const point_set *set, int i)
{
    return i == 0 && set->triangle ? set->triangle : set->line;
}

static void build_antialiasing(reference *ref)
{
    int count = MIN(factor_count(ref->points), factor_count(ref->quadrature));
    int before = 1, after = ref->points->count;
    for (int i = 0; i < count; i++) {
        const point_set *own = factor_of(ref->points, i), *rule = factor_of(ref->quadrature, i);
        g_autoptr(basis) nodal = basis_new(own->type, own->points);
        g_autoptr(dense) up = basis_interpolation(nodal, rule->points);
        g_autoptr(dense) down = reference_projection(nodal, rule);
        after /= own->count;
        ref->interpolate.factors[i] = along_axis(up, before, after);
        ref->project.factors[count - 1 - i] = along_axis(down, before, after);
        before *= rule->count;
    }
    ref->interpolate.count = ref->project.count = count;
    if (count)
        return;

    ref->interpolate =
        (operator_chain){1, {basis_interpolation(ref->basis, ref->quadrature->points)}};
    g_autoptr(dense) down = reference_projection(ref->basis, ref->quadrature);
    g_autoptr(dense) each_component = along_axis(down, 1, ref->shape->dims);
    g_autoptr(dense) divergence = ref->divergence;
    ref->divergence = dense_clean(dense_multiply(divergence, each_component));
}

/* Rational modes' derivatives and metrics lie outside their space, so the weak divergence is
 * integrated as it stands. The rule has as many points a side as a hexahedron's would. */
static void build_rational_divergence(reference *ref)
{
    const basis *nodal = ref->basis;
    int degree = MAX(2 * nodal->order, ref->quadrature ? ref->quadrature->degree : 0);
    const point_set *rule = ref->quadrature = ref->own_rule = points_collapsed(degree - 2, NULL);
    ref->interpolate = (operator_chain){1, {basis_interpolation(nodal, rule->points)}};

    g_autoptr(dense) modal = dense_new(nodal->count, 3 * rule->count);
    for (int d = 0; d < 3; d++) {
        g_autoptr(dense) slopes =
            basis_mode_derivatives_at(nodal->family, nodal->order, rule->points, d);
        for (int mode = 0; mode < nodal->count; mode++)
            for (int q = 0; q < rule->count; q++)
                DENSE_AT(modal, mode, d * rule->count + q) =
                    -rule->weights[q] * DENSE_AT(slopes, q, mode);
    }
    dense_free(ref->divergence);
    ref->divergence = dense_clean(dense_multiply(nodal->vandermonde, modal));
}

reference *reference_new(const settings *config, basis_family family)
{
    shape_type type = basis_shape(family);
    reference *ref = g_new0(reference, 1);
    ref->type = type;
    ref->shape = shape_get(type);
    ref->points = config->shapes[type].solution;
    ref->basis = basis_new(family, ref->points->points);
    place_face_points(ref, config);
    build_operators(ref, config);

    ref->quadrature = config->order ? config->shapes[type].volume_quadrature : NULL;
    if (family == BASIS_RATIONAL_PYR && config->order)
        build_rational_divergence(ref);
    else if (ref->quadrature)
        build_antialiasing(ref);
    return ref;
}

void reference_free(reference *ref)
{
    if (!ref)
        return;
    for (int i = 0; i < 3; i++) {
        dense_free(ref->interpolate.factors[i]);
        dense_free(ref->project.factors[i]);
    }
    dense_free(ref->lift);
    dense_free(ref->divergence);
    dense_free(ref->lift_gradient);
    dense_free(ref->gradient);
    dense_free(ref->trace);
    dense_free(ref->face_points);
    points_free(ref->own_rule);
    basis_free(ref->basis);
    g_free(ref);
}
