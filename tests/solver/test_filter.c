/* The entropy filter against a plain search that visits one point after another, and the modal
 * filter against its formula, on a grid of quadrilaterals. */
#include "element/basis.h"
#include "element/points.h"
#include "support/cases.h"

enum { CELLS = 14, ORDER = 3, LINE = ORDER + 1, POINTS = LINE * LINE, WATCHED = POINTS + 4 * LINE };
enum { VARS = 4, VALUES = VARS * POINTS, BOUNDS = 3 };

static const char config[] =
    "[constants]\ngamma = 1.4\n"
    "[solver]\nsystem = euler\norder = 3\n"
    "[solver-time-integrator]\nscheme = euler\ncontroller = none\ntend = 0.03\ndt = 0.03\n"
    "[solver-entropy-filter]\nd-min = 0.02\np-min = 0.02\n"
    "[soln-bcs-wall]\ntype = slp-adia-wall\n"
    "[soln-plugin-writer]\ndt-out = 1\nbasename = out-{n}\n";

static const double taper = 0.2;

/* The Jacobian is then 1 + taper*y. */
static void widen(double x[3])
{
    x[0] *= 1 + taper * x[1];
}

typedef struct {
    point_set *points;
    basis *nodal;
    basis_degree *degrees;
    dense *at_watched; /* the modes */
} quadrilateral;

static quadrilateral quad;

static int make_quadrilateral(void **state G_GNUC_UNUSED)
{
    quad.points = points_of_order(SHAPE_QUAD, NULL, ORDER, NULL);
    quad.nodal = basis_new(SHAPE_QUAD, quad.points->points);
    quad.degrees = basis_mode_degrees(SHAPE_QUAD, ORDER);
    g_autoptr(dense) watched = dense_new(WATCHED, 2);
    memcpy(watched->values, quad.points->points->values, sizeof(double[POINTS][2]));
    for (int face = 0; face < 4; face++) {
        for (int q = 0; q < LINE; q++) {
            double *x = DENSE_ROW(watched, POINTS + face * LINE + q);
            x[face % 2] = quad.points->line->points->values[q];
            x[1 - face % 2] = face == 0 || face == 3 ? -1 : 1;
        }
    }
    quad.at_watched = basis_modes_at(SHAPE_QUAD, ORDER, watched);
    return 0;
}

static int free_quadrilateral(void **state G_GNUC_UNUSED)
{
    points_free(quad.points);
    basis_free(quad.nodal);
    g_free(quad.degrees);
    dense_free(quad.at_watched);
    return 0;
}

static void filtered_at(const double *u, int point, double f, double state[VARS])
{
    memset(state, 0, sizeof(double[VARS]));
    for (int m = 0; m < POINTS; m++) {
        int degree = MAX(quad.degrees[m].index[0], quad.degrees[m].index[1]);
        double weight = pow(f, degree * degree) * DENSE_AT(quad.at_watched, point, m);
        for (int i = 0; i < VALUES; i++)
            state[i / POINTS] += weight * DENSE_AT(quad.nodal->inverse, m, i % POINTS) * u[i];
    }
}

static double measure(const double u[VARS], int bound)
{
    double p = 0.4 * (u[3] - 0.5 * (u[1] * u[1] + u[2] * u[2]) / u[0]);
    return bound == 0 ? u[0] : bound == 1 ? p : u[0] > 0 && p > 0 ? p / pow(u[0], 1.4) : INFINITY;
}

static bool breaks(const double *u, int point, double f, const double floors[BOUNDS])
{
    double state[VARS];
    filtered_at(u, point, f, state);
    return measure(state, 0) < floors[0] || measure(state, 1) < floors[1] ||
           measure(state, 2) < floors[2];
}

static double lowest_of(const double *u, int bound)
{
    double lowest = INFINITY, state[VARS];
    for (int p = 0; p < WATCHED; p++) {
        filtered_at(u, p, 1, state);
        lowest = fmin(lowest, measure(state, bound));
    }
    return lowest;
}

static void mean_of(const double *u, int row, double slope, double mean[VARS])
{
    for (int v = 0; v < VARS; v++) {
        double sum = 0, volume = 0;
        for (int p = 0; p < POINTS; p++) {
            double y = row + (1 + DENSE_AT(quad.points->points, p, 1)) / 2;
            double weight = quad.points->weights[p] * (1 + slope * y);
            sum += weight * u[v * POINTS + p];
            volume += weight;
        }
        mean[v] = sum / volume;
    }
}

typedef struct {
    double slope;
    int iterations;
    bool stepped, linearised;
    int filtered, most_lowerings, pulled; /* what the search met */
} trial;

static double strength_of(trial *t, const double *u, const double floors[BOUNDS])
{
    double f = 1;
    int lowerings = 0;
    for (int p = 0; p < WATCHED && f > 0; p++) {
        if (!breaks(u, p, f, floors))
            continue;
        double safe = 0;
        for (int i = 0; i < t->iterations && f - safe > 1e-4; i++) {
            double middle = (safe + f) / 2;
            *(breaks(u, p, middle, floors) ? &f : &safe) = middle;
        }
        f = safe;
        lowerings++;
    }
    t->filtered += lowerings > 0;
    t->most_lowerings = MAX(t->most_lowerings, lowerings);
    return f;
}

static void filter(trial *t, const double *u, int row, const double floors[BOUNDS], double *out)
{
    double f = strength_of(t, u, floors), state[VARS], mean[VARS], moved[VARS];
    f = t->linearised ? 1 : f;
    for (int p = 0; p < POINTS; p++) {
        filtered_at(u, p, f, state);
        for (int v = 0; v < VARS; v++)
            out[v * POINTS + p] = state[v];
    }
    mean_of(u, row, t->slope, mean);
    mean_of(out, row, t->slope, moved);
    for (int i = 0; i < VALUES; i++)
        out[i] += mean[i / POINTS] - moved[i / POINTS];

    for (int bound = 0; bound < BOUNDS; bound++) {
        double lowest = lowest_of(out, bound);
        if (lowest >= floors[bound])
            continue;
        double pull = CLAMP((lowest - floors[bound]) / (lowest - measure(mean, bound)), 0, 1);
        for (int i = 0; i < (bound ? VALUES : POINTS); i++)
            out[i] += pull * (mean[i / POINTS] - out[i]);
        t->pulled++;
    }
}

static const double *cell(const GArray *values, int column, int row)
{
    size_t index = CLAMP(row, 0, CELLS - 1) * CELLS + CLAMP(column, 0, CELLS - 1);
    return &g_array_index(values, double, index *VALUES);
}

static double least_entropy(const GArray *before, int column, int row)
{
    double least = INFINITY;
    for (int step = -1; step <= 1; step++)
        least = fmin(least, fmin(lowest_of(cell(before, column + step, row), 2),
                                 lowest_of(cell(before, column, row + step), 2)));
    return least - 1e-6;
}

static sandbox *run_trial(const trial *t, const char *changes, const char *capturing)
{
    const boxmesh mesh = {.shape = SHAPE_QUAD,
                          .cells = {CELLS},
                          .high = {CELLS, CELLS},
                          .sides = {{"wall", "wall"}, {"wall", "wall"}},
                          .move = t->slope ? widen : NULL};
    g_autofree char *all =
        g_strdup_printf("%s\nsolver/shock-capturing=%s\nsolver-entropy-filter/niters=%d", changes,
                        capturing, t->iterations);
    sandbox *box = case_new(&mesh, config, all);
    case_run(box, 1);
    return box;
}

/* A run without the filter gives what the filter is given. */
static void assert_as_serial(trial *t, const char *changes)
{
    g_autoptr(sandbox) plain = run_trial(t, changes, "none");
    g_autoptr(sandbox) real = run_trial(t, changes, "entropy-filter");
    const char *name = t->stepped ? "out-1.pyfrs" : "out-0.pyfrs";
    g_autoptr(GArray) before = sandbox_values(plain, "out-0.pyfrs");
    g_autoptr(GArray) given = sandbox_values(plain, name), got = sandbox_values(real, name);
    for (int row = 0; row < CELLS; row++) {
        for (int column = 0; column < CELLS; column++) {
            double floors[BOUNDS] = {0.02, 0.02, -INFINITY}, expected[VALUES];
            if (t->stepped)
                floors[2] = least_entropy(before, column, row);
            filter(t, cell(given, column, row), row, floors, expected);
            assert_near(relative_difference(expected, cell(got, column, row), VALUES), 0, 1e-11);
        }
    }
    assert_in_range(t->filtered, 10, CELLS * CELLS - 10);
}

#define FIRST_STATE                                                                                \
    "solver-time-integrator/tend=0\nsoln-ics/rho=exp(0.12*x*sin(917*x*y + 31*x))\n"                \
    "soln-ics/u=0.3*sin(713*x*x + 57*y)\nsoln-ics/v=0.3*sin(811*y*y + 43*x)\n"                     \
    "soln-ics/p=exp(0.12*x*sin(619*x*y + 71*y))"
/* Waves of one entropy, which get too short for the cells. */
#define ONE_STEP                                                                                   \
    "soln-ics/rho=exp(0.2*sin(0.1*x*y))\nsoln-ics/p=pow(%(rho)s, 1.4)\n"                           \
    "soln-ics/u=0.5*sin(0.08*x*x + y)\nsoln-ics/v=0.5*sin(0.09*y*y - x)"

static void the_first_state_is_made_positive(void **state G_GNUC_UNUSED)
{
    assert_as_serial(&(trial){.iterations = 2}, FIRST_STATE);
}

static void a_step_keeps_its_entropy(void **state G_GNUC_UNUSED)
{
    assert_as_serial(&(trial){.iterations = 2, .stepped = true}, ONE_STEP);
}

static void uneven_cells_keep_their_means(void **state G_GNUC_UNUSED)
{
    trial first = {.slope = taper, .iterations = 20};
    assert_as_serial(&first, FIRST_STATE);
    assert_true(first.pulled > 0);
    assert_as_serial(&(trial){.slope = taper, .iterations = 20, .stepped = true}, ONE_STEP);
}

/* In every fourth cell the density falls from each point to the next, so many lower the strength.
 */
static void a_search_may_take_many_rounds(void **state G_GNUC_UNUSED)
{
    trial t = {.slope = taper, .iterations = 20};
    assert_as_serial(&t,
                     "solver-time-integrator/tend=0\nsoln-ics/u=0\nsoln-ics/v=0\nsoln-ics/p=1\n"
                     "soln-ics/c=(x/(1 + 0.2*y))\n"
                     "soln-ics/rho=0.0201 + 0.001*%(c)s + 0.002*cos(pi*%(c)s) + 0.01*cos(pi*y)");
    assert_in_range(t.most_lowerings, 9, WATCHED);
}

static void the_linearised_form_only_pulls(void **state G_GNUC_UNUSED)
{
#define LINEARISED "\nsolver-entropy-filter/formulation=linearised"
    assert_as_serial(&(trial){.linearised = true}, FIRST_STATE LINEARISED);
    assert_as_serial(&(trial){.stepped = true, .linearised = true}, ONE_STEP LINEARISED);
}

/* The five steps are too short to count, and the filter acts after two of them. */
static void the_modal_filter_damps_by_total_degree(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = run_trial(
        &(trial){0},
        ONE_STEP
        "\nsolver-time-integrator/dt=1e-10\nsolver-time-integrator/tend=5e-10\n"
        "soln-filter/nsteps=2\nsoln-filter/alpha=3\nsoln-filter/order=2\nsoln-filter/cutoff=1",
        "none");
    g_autoptr(GArray) before = sandbox_values(box, "out-0.pyfrs");
    g_autoptr(GArray) after = sandbox_values(box, "out-1.pyfrs");
    for (guint first = 0; first < before->len; first += POINTS) {
        for (int m = 0; m < POINTS; m++) {
            double was = 0, now = 0;
            for (int p = 0; p < POINTS; p++) {
                was +=
                    DENSE_AT(quad.nodal->inverse, m, p) * g_array_index(before, double, first + p);
                now +=
                    DENSE_AT(quad.nodal->inverse, m, p) * g_array_index(after, double, first + p);
            }
            double beyond = MAX(quad.degrees[m].index[0] + quad.degrees[m].index[1] - 1, 0) / 5.0;
            assert_near(now, was * exp(-2 * 3 * beyond * beyond), 1e-8);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_state_is_made_positive),
        cmocka_unit_test(a_step_keeps_its_entropy),
        cmocka_unit_test(uneven_cells_keep_their_means),
        cmocka_unit_test(a_search_may_take_many_rounds),
        cmocka_unit_test(the_linearised_form_only_pulls),
        cmocka_unit_test(the_modal_filter_damps_by_total_degree),
    };
    return cmocka_run_group_tests(tests, make_quadrilateral, free_quadrilateral);
}
