/* Vreman's model in flows whose velocity is linear, so that its viscosity is the same everywhere.
 * It then exerts no force, and heats the gas by a known amount. */
#include "support/cases.h"

#define GAS "solver/system=navier-stokes"

enum { CELLS = 5 };

static const char config[] = "[constants]\ngamma = 1.4\nmu = 0.01\nPr = 0.7\n"
                             "[solver]\nsystem = navier-stokes\norder = 2\nsubgrid-model = vreman\n"
                             "[solver-time-integrator]\nscheme = euler\ntend = 0.001\ndt = 0.001\n"
                             "[soln-ics]\nrho = 2\np = 10 + 0.01*x*x\n";

static const double sides[3] = {1, 0.5, 2};

/* The grid is turned about z by this cosine and sine. */
static const double turn[3][3] = {{0.8, -0.6, 0}, {0.6, 0.8, 0}, {0, 0, 1}};

static void turn_grid(double x[3])
{
    double was = x[0];
    x[0] = turn[0][0] * was + turn[0][1] * x[1];
    x[1] = turn[1][0] * was + turn[1][1] * x[1];
}

/* Vreman's formula, along the grid's axes. slope[i][d] is that of component i along x[d]. */
static double viscosity_of(const double slope[3][3])
{
    double beta[3][3] = {0}, squares = 0;
    for (int m = 0; m < 3; m++) {
        double along[3] = {0};
        for (int i = 0; i < 9; i++)
            along[i / 3] += slope[i / 3][i % 3] * turn[i % 3][m];
        for (int i = 0; i < 9; i++)
            beta[i / 3][i % 3] += pow(sides[m] / 3, 2) * along[i / 3] * along[i % 3];
        squares += along[0] * along[0] + along[1] * along[1] + along[2] * along[2];
    }
    double invariant = 0;
    for (int i = 0, j = 1; i < 3; i++, j = (j + 1) % 3)
        invariant += beta[i][i] * beta[j][j] - beta[i][j] * beta[i][j];
    return 2 * 0.07 * sqrt(invariant / squares);
}

static GArray *after_a_step(int dims, const double slope[3][3], const char *changes)
{
    boxmesh mesh = {
        .shape = dims == 3 ? SHAPE_HEX : SHAPE_QUAD, .cells = {CELLS}, .move = turn_grid};
    g_autoptr(GString) all = g_string_new(changes);
    for (int i = 0; i < dims; i++) {
        mesh.high[i] = CELLS * sides[i];
        g_string_append_printf(all, "\nsoln-ics/%c=%g*x + %g*y", "uvw"[i], slope[i][0],
                               slope[i][1]);
        if (dims == 3)
            g_string_append_printf(all, " + %g*z", slope[i][2]);
    }
    g_autoptr(sandbox) box = case_new(&mesh, config, all->str);
    case_run(box, 1);
    return sandbox_values(box, "final-1.pyfrs");
}

/* In the middle element. `system` is a change to the config, and it has `vars` variables. */
static void assert_heats_at(int dims, const char *system, int vars, const double slope[3][3],
                            double rate)
{
    g_autofree char *off = g_strconcat(system, "\nsolver-subgrid-model/constant=0", NULL);
    g_autoptr(GArray) with = after_a_step(dims, slope, system),
                      without = after_a_step(dims, slope, off);
    int points = (int)pow(3, dims), middle = (int)pow(CELLS, dims) / 2;
    for (int i = middle * vars * points; i < (middle + 1) * vars * points; i++)
        assert_near((g_array_index(with, double, i) - g_array_index(without, double, i)) / 0.001,
                    i / points % vars == dims + 1 ? rate : 0, 1e-8);
}

static double heating_of(const double slope[3][3])
{
    double expansion = slope[0][0] + slope[1][1] + slope[2][2];
    double heating = 3.5 * 0.02 / 2 / 0.9 - 2.0 / 3 * expansion * expansion;
    for (int i = 0; i < 9; i++)
        heating += slope[i / 3][i % 3] * (slope[i / 3][i % 3] + slope[i % 3][i / 3]);
    assert_true(viscosity_of(slope) > 1e-3);
    return viscosity_of(slope) * heating;
}

static void strain_is_turned_into_heat(void **state G_GNUC_UNUSED)
{
    const double slope[3][3] = {{0.1, 0.3, -0.2}, {-0.1, 0.2, 0.15}, {0.25, 0.05, -0.1}};
    assert_heats_at(3, GAS, 5, slope, heating_of(slope));
}

/* Unlike navier-stokes, this system does not take the eddies into its own flux. */
static void so_it_is_in_a_plane_and_with_a_scalar(void **state G_GNUC_UNUSED)
{
    const double slope[3][3] = {{0.1, 0.3}, {-0.1, 0.2}};
    assert_heats_at(2, "solver/system=passive-scalar\nconstants/Sc=1\nsoln-ics/Y=0.5", 5, slope,
                    heating_of(slope));
}

static void plain_shear_and_rest_are_left_alone(void **state G_GNUC_UNUSED)
{
    assert_heats_at(3, GAS, 5, (const double[3][3]){{0, 0.3, 0}}, 0);
    assert_heats_at(3, GAS, 5, (const double[3][3]){{0}}, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strain_is_turned_into_heat),
        cmocka_unit_test(so_it_is_in_a_plane_and_with_a_scalar),
        cmocka_unit_test(plain_shear_and_rest_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
