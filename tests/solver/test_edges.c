/* A sponge zone and a sliding adiabatic wall, against exact flows. */
#include "support/cases.h"

static const char lap[] =
    "[constants]\ngamma = 1.4\n"
    "[solver]\nsystem = euler\norder = 2\n"
    "[solver-time-integrator]\ntend = 6.283185307179586\ndt = 0.0125\n"
    "[soln-ics]\nrho = 1.1\nu = 1\nv = 0\np = 1\n"
    "[solver-plugin-sponge]\nstrength = 0.5*sin(x)\nrho = 1\nu = 1\nv = 0\np = 1\n"
    "[solver-plugin-source]\nrho = 0*x\n"
    "[soln-plugin-writer]\ndt-out = 10\nbasename = out-{n}\n";

/* In a lap the gas meets a strength that sums to 1, since that is 0 where the sine is negative. */
static void a_sponge_damps_by_its_integral(void **state G_GNUC_UNUSED)
{
    enum { POINTS = 9 };
    g_autoptr(sandbox) box = case_new(&(boxmesh){.shape = SHAPE_QUAD, .cells = {24, 2}}, lap, NULL);
    case_run(box, 1);
    g_autoptr(GArray) values = sandbox_values(box, "out-1.pyfrs");
    for (guint i = 0; i < values->len / 4; i++) {
        const double *u = &g_array_index(values, double, i / POINTS * 4 * POINTS + i % POINTS);
        assert_near(u[0], 1 + 0.1 / G_E, 1e-4);
        assert_near(u[POINTS] / u[0], 1, 1e-12);
    }
}

static void mistakes_in_a_sponge_are_named(void **state G_GNUC_UNUSED)
{
    const boxmesh mesh = {.shape = SHAPE_QUAD, .cells = {24, 2}};
    g_autoptr(sandbox) box = case_new(&mesh, lap, "solver-plugin-sponge/strength=500*sin(x)");
    sandbox_refuse(box, 1, "riffle run mesh.msh case.ini", "sponge. gives strength = .*too strong");
    sandbox_write_config(box, "case.ini", lap, "-solver-plugin-sponge\nsoln-plugin-sponge/p=1");
    sandbox_refuse(box, 1, "riffle check mesh.msh case.ini", "did you mean .solver-plugin-sponge");
}

static const char couette[] = "[constants]\ngamma = 1.4\nmu = 0.2\nPr = 0.7\n"
                              "[solver]\nsystem = navier-stokes\norder = 2\n"
                              "[solver-time-integrator]\ntend = 16\ndt = 0.001953125\n"
                              "[soln-ics]\nrho = 1\nu = 0\nv = 0\np = 10\n"
                              "[soln-bcs-floor]\ntype = no-slp-isot-wall\ncpTw = 35\n"
                              "[soln-bcs-lid]\ntype = no-slp-adia-moving-wall\nu = 0.5\nv = 0.1\n"
                              "[soln-plugin-sampler]\nnsteps = 8192\nfile = profile.csv\n"
                              "samp-pts = [(1, 0.2), (1, 0.6), (1, 1)]\n";

/* The lid's work all leaves through the floor, and the part of its velocity that is normal to it
 * counts for nothing. */
static void a_sliding_wall_works_but_conducts_nothing(void **state G_GNUC_UNUSED)
{
    const boxmesh mesh = {
        .shape = SHAPE_QUAD, .cells = {2, 3}, .high = {4, 1}, .sides = {[1] = {"floor", "lid"}}};
    g_autoptr(sandbox) box = case_new(&mesh, couette, NULL);
    case_run(box, 1);
    for (size_t row = 3; row < 6; row++) {
        double y = case_cell(box, "profile.csv", "y", row);
        double cp_t = 3.5 * case_cell(box, "profile.csv", "p", row) /
                      case_cell(box, "profile.csv", "rho", row);
        assert_near(case_cell(box, "profile.csv", "u", row), 0.5 * y, 1e-4);
        assert_near(cp_t - 35, 0.7 * 0.25 * (y - 0.5 * y * y), 1e-4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sponge_damps_by_its_integral),
        cmocka_unit_test(mistakes_in_a_sponge_are_named),
        cmocka_unit_test(a_sliding_wall_works_but_conducts_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
