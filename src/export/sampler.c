/* Primitive variables are formed at the solution points and then interpolated, as PyFR's export
 * does. Dividing by an extrapolated variable would put spikes at the corners of shocked elements.
 */
#include "export/sampler.h"

#include "base/keeper.h"
#include "element/geometry.h"
#include "element/sparse.h"

#include <string.h>

struct field_sampler {
    const field_plan *plan;
    keeper *kept, *kept_for_points;
    basis *basis;
    size_t count, sample_count;
    size_t vars, columns; /* the variables; and those with their gradients, as [axis][variable] */
    sparse *interpolation;
    double *nodal, *sampled; /* [point][column] */
    double *rows, *pair;     /* [column][point]; and a state with one change of it */
    double *table, *derived, *scratch;
    size_t metric_scratch;

    /* For differentiating, at the solution points. */
    geometry *map;
    sparse *derivatives[3];
    double *metrics, *determinants, *values, *slopes;
};

static double *doubles(keeper *kept, size_t count)
{
    return keeper_add(kept, g_new0(double, count), g_free);
}

static size_t prepare_to_differentiate(field_sampler *s, const basis *nodal, int node_order)
{
    s->map = keeper_add(
        s->kept,
        geometry_new(nodal->family, node_order, MAX(nodal->order, node_order), nodal->points),
        (GDestroyNotify)geometry_free);
    for (int axis = 0; axis < s->plan->dims; axis++)
        s->derivatives[axis] =
            keeper_add(s->kept, sparse_take(basis_derivative(nodal, nodal->points, axis)),
                       (GDestroyNotify)sparse_free);
    s->metrics = doubles(s->kept, 9 * s->count);
    s->determinants = doubles(s->kept, s->count);
    s->values = doubles(s->kept, s->vars * s->count);
    s->slopes = doubles(s->kept, 3 * s->vars * s->count);
    return geometry_scratch_size(s->map);
}

void field_sampler_aim(field_sampler *s, const dense *points)
{
    g_clear_pointer(&s->kept_for_points, keeper_free);
    keeper *kept = s->kept_for_points = keeper_new();
    s->sample_count = points->rows;
    size_t most = MAX(s->count, s->sample_count);
    s->interpolation =
        keeper_add(kept, sparse_interpolation(s->basis, points), (GDestroyNotify)sparse_free);
    s->sampled = doubles(kept, s->sample_count * s->columns);
    s->rows = doubles(kept, most * s->columns);
    s->pair = doubles(kept, most * 2 * s->vars);
    s->table = doubles(kept, s->sample_count * (field_plan_vortex_row(s->plan) + VORTEX_ROWS));
    s->derived = doubles(kept, s->sample_count * s->plan->sources->len);
    s->scratch =
        doubles(kept, MAX(s->columns * sparse_scratch_size(s->interpolation), s->metric_scratch));
}

field_sampler *field_sampler_new(const field_plan *plan, basis_family family, int node_order,
                                 const dense *points)
{
    field_sampler *s = g_new(field_sampler, 1);
    *s =
        (field_sampler){.plan = plan,
                        .kept = keeper_new(),
                        .basis = basis_new(family, plan->reader->types[basis_shape(family)].points),
                        .vars = plan->system ? plan->system->vars : plan->stored_count};
    s->count = s->basis->count;
    s->columns = s->vars * (1 + (plan->differentiates ? plan->dims : 0));
    s->nodal = doubles(s->kept, s->count * s->columns);
    if (plan->differentiates && !plan->has_gradient)
        s->metric_scratch = prepare_to_differentiate(s, s->basis, node_order);
    field_sampler_aim(s, points);
    return s;
}

void field_sampler_free(field_sampler *s)
{
    if (!s)
        return;
    keeper_free(s->kept_for_points);
    keeper_free(s->kept);
    basis_free(s->basis);
    g_free(s);
}

/* The first `rows` rows of `from`, of `cols` numbers, become columns of `to`. */
static void transpose(const double *from, size_t rows, size_t cols, double *to, size_t to_width)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < cols; j++)
            to[j * to_width + i] = from[i * cols + j];
}

/* A file holds gradients as [variable][axis]. */
static void to_primitive(field_sampler *s, const double *stored)
{
    const field_plan *plan = s->plan;
    size_t n = s->count, block = s->vars * n;
    relations_evaluate(plan->system->to_primitive, n, stored, s->rows);
    for (int axis = 0; plan->has_gradient && axis < plan->dims; axis++) {
        memcpy(s->pair, stored, block * sizeof *stored);
        for (size_t v = 0; v < s->vars; v++)
            memcpy(s->pair + block + v * n, stored + block + (v * plan->dims + axis) * n,
                   n * sizeof *stored);
        relations_evaluate(plan->system->primitive_changes, n, s->pair,
                           s->rows + (1 + axis) * block);
    }
    transpose(s->rows, plan->has_gradient ? s->columns : s->vars, n, s->nodal, s->columns);
}

static void differentiate(field_sampler *s, const double *nodes, bool curved)
{
    size_t dims = s->plan->dims, count = s->count, vars = s->vars;
    geometry_metrics(s->map, nodes, curved, s->scratch, s->metrics, s->determinants);
    transpose(s->rows, vars, count, s->values, vars);
    for (size_t along = 0; along < dims; along++)
        sparse_apply(s->derivatives[along], (int)vars, s->values, s->slopes + vars * count * along,
                     NULL);

    for (size_t p = 0; p < count; p++) {
        const double *metric = s->metrics + p * dims * dims, scale = 1 / s->determinants[p];
        for (size_t axis = 0; axis < dims; axis++)
            for (size_t v = 0; v < vars; v++) {
                double sum = 0;
                for (size_t along = 0; along < dims; along++)
                    sum += metric[along * dims + axis] * s->slopes[vars * (count * along + p) + v];
                s->nodal[p * s->columns + (1 + axis) * vars + v] = scale * sum;
            }
    }
}

static void measure_vortices(field_sampler *s)
{
    const field_plan *plan = s->plan;
    size_t n = s->sample_count;
    for (size_t p = 0; p < n; p++) {
        double g[3][3] = {{0}}, *out = s->table + field_plan_vortex_row(plan) * n + p;
        for (int i = 0; i < plan->dims; i++)
            for (int axis = 0; axis < plan->dims; axis++)
                g[i][axis] = s->sampled[p * s->columns + (1 + axis) * s->vars + plan->velocity[i]];
        for (int i = 0; i < 3; i++)
            out[(ROW_VORTICITY + i) * n] =
                g[(i + 2) % 3][(i + 1) % 3] - g[(i + 1) % 3][(i + 2) % 3];
        out[ROW_Q * n] = -(g[0][0] * g[0][0] + g[1][1] * g[1][1] + g[2][2] * g[2][2]) / 2 -
                         (g[0][1] * g[1][0] + g[0][2] * g[2][0] + g[1][2] * g[2][1]);
    }
}

static void fill_table(field_sampler *s)
{
    const field_plan *plan = s->plan;
    size_t n = s->sample_count, block = s->vars * n;
    transpose(s->sampled, n, s->columns, s->rows, n);
    relations_evaluate(plan->values, n, s->rows, s->table);
    for (int axis = 0; plan->changes && axis < plan->dims; axis++) {
        memcpy(s->pair, s->rows, block * sizeof *s->rows);
        memcpy(s->pair + block, s->rows + (1 + axis) * block, block * sizeof *s->rows);
        relations_evaluate(plan->changes, n, s->pair,
                           s->table + (1 + axis) * plan->quantity_count * n);
    }
    if (plan->differentiates && *plan->system->velocity)
        measure_vortices(s);
}

const double *field_sampler_run(field_sampler *s, const double *stored, const double *nodes,
                                bool curved)
{
    const field_plan *plan = s->plan;
    if (plan->system)
        to_primitive(s, stored);
    else
        transpose(stored, s->columns, s->count, s->nodal, s->columns);
    if (s->map)
        differentiate(s, nodes, curved);
    sparse_apply(s->interpolation, (int)s->columns, s->nodal, s->sampled, s->scratch);
    if (!plan->system)
        return s->sampled;

    fill_table(s);
    double *out = s->derived;
    for (size_t p = 0; p < s->sample_count; p++)
        for (guint i = 0; i < plan->sources->len; i++) {
            field_source row = g_array_index(plan->sources, field_source, i);
            *out++ = row < 0 ? 0 : s->table[row * s->sample_count + p];
        }
    return s->derived;
}
