/* `riffle sweep`, on incompressible Couette flow, whose drag coefficient is 2 nu/speed. */
#include "support/cases.h"

#define SWEEP "riffle sweep mesh.msh case.ini "

static const char couette[] =
    "[constants]\nac-zeta = 4\nnu = 0.5\nspeed = 7\nlid = 2*speed - speed\n"
    "[solver]\nsystem = ac-navier-stokes\norder = 1\n"
    "[solver-time-integrator]\nformulation = steady\nresid-drop = 1e-10\nniters-max = 200\n"
    "[soln-bcs-floor]\ntype = no-slp-wall\n[soln-bcs-lid]\ntype = no-slp-wall\nu = lid\n"
    "[soln-ics]\np = 0\nu = 0\nv = 0\n"
    "[reference]\nfree-stream = lid\n"
    "[soln-plugin-fluidforce-floor]\nnsteps = 1000\nfile = tables/force.csv\n";

static sandbox *couette_new(const char *changes)
{
    const boxmesh mesh = {
        .shape = SHAPE_QUAD, .cells = {3, 4}, .high = {1, 1}, .sides = {[1] = {"floor", "lid"}}};
    return case_new(&mesh, couette, changes);
}

static void assert_polar(const sandbox *box, const double *speeds, size_t count)
{
    g_autoptr(GArray) column = sandbox_column(box, "polar.csv", "speed");
    assert_int_equal(column->len, count);
    for (size_t i = 0; i < count; i++) {
        assert_near(g_array_index(column, double, i), speeds[i], 0);
        assert_near(case_cell(box, "polar.csv", "Cdf", i), 1 / speeds[i], 1e-7);
    }
}

static void each_value_starts_from_the_last_and_none_is_run_twice(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = couette_new(NULL);
    sandbox_succeed(box, 1, SWEEP "speed=1:0.1:1.2 polar.csv");
    assert_polar(box, (double[]){1, 1.1, 1.2}, 3);
    assert_near(case_last(box, "polar/speed=1.1/tables/force.csv", "Cdf"), 1 / 1.1, 1e-7);
    assert_near(case_cell(box, "polar/speed=1.1/convergence.csv", "t", 0),
                case_last(box, "polar/speed=1.0/convergence.csv", "t") + 1, 0);

    sandbox_succeed(box, 3, SWEEP "speed=1:0.1:1.2 three.csv");
    assert_near(case_last(box, "three.csv", "Cd"), case_last(box, "polar.csv", "Cd"), 1e-9);

    /* A stop leaves the table as it was, and a checkpoint to go on from. */
    sandbox_succeed(box, 1, SWEEP "speed=1:0.1:1.2,2 polar.csv --wall-time 1e-6");
    assert_matches(box->out, "1.2, 3 of 4, is done already.*Stopped: .*the same command");
    assert_true(sandbox_has(box, "polar/speed=2.0/checkpoint.pyfrs"));
    assert_polar(box, (double[]){1, 1.1, 1.2}, 3);
    sandbox_succeed(box, 1, SWEEP "speed=1:0.1:1.2,2 polar.csv");
    assert_matches(box->out, "3 of 4, is done already\nSweep: +speed = 2.0, 4 of 4\n");
    assert_false(sandbox_has(box, "polar/speed=2.0/checkpoint.pyfrs"));
    assert_polar(box, (double[]){1, 1.1, 1.2, 2}, 4);

    /* Another config has other results. */
    sandbox_write_config(box, "case.ini", couette, "reference/area=2");
    sandbox_succeed(box, 1, SWEEP "speed=2 polar.csv");
    assert_near(case_last(box, "polar.csv", "Cdf"), 0.25, 1e-7);

    sandbox_write_config(box, "case.ini", couette, "solver-time-integrator/niters-max=1");
    assert_int_equal(sandbox_run(box, 1, SWEEP "speed=3,4 polar.csv"), 1);
    assert_matches(box->err, "with speed = 3.0, .*no row for speed = 3.0, 4.0");
    assert_true(sandbox_has(box, "polar/speed=4.0/stalled.pyfrs"));
    assert_near(case_last(box, "polar.csv", "Cdf"), 0.25, 1e-7);
}

static void bad_input_is_refused_before_any_run(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = couette_new(NULL);
    sandbox_refuse(box, 1, SWEEP "speed polar.csv", "a constant and its values");
    sandbox_refuse(box, 1, SWEEP "sped=1 polar.csv", "no constant 'sped'; did you mean 'speed'");
    sandbox_refuse(box, 1, SWEEP "speed=1:2 polar.csv", "FIRST:STEP:LAST");
    sandbox_refuse(box, 1, SWEEP "speed=1:-1:2 polar.csv", "do not lead from 1 to 2");
    sandbox_refuse(box, 1, SWEEP "speed=1:8:2 polar.csv", "the step is in the middle");
    sandbox_refuse(box, 1, SWEEP "speed=1:1e-9:2 polar.csv", "at most");
    sandbox_refuse(box, 1, SWEEP "speed=1,2,1 polar.csv", "comes twice");
    sandbox_refuse(box, 1, SWEEP "speed=1 polar.txt", "ends in .csv");
    sandbox_refuse(box, 3, SWEEP "speed=1,0 polar.csv", "with speed = 0.0: .*stream that moves");
    sandbox_write_config(box, "case.ini", couette, "constants/peed=1");
    sandbox_refuse(box, 1, SWEEP "peed=1,2 polar.csv", "peed: no formula has this");
    sandbox_write_config(box, "case.ini", couette, "-reference");
    /* No formula has nu, but the system does, so this gets as far as the next fault. */
    sandbox_refuse(box, 1, SWEEP "nu=1 polar.csv", "needs \\[reference\\]");
    sandbox_refuse(box, 1, SWEEP "speed=1 polar.csv", "needs \\[reference\\]");
    sandbox_write_config(
        box, "case.ini", couette,
        "-solver-time-integrator\nsolver-time-integrator/formulation=dual\n"
        "solver-time-integrator/tend=1\nsolver-time-integrator/dt=1\n"
        "solver-time-integrator/pseudo-niters-max=9\nsolver-time-integrator/pseudo-resid-tol=1");
    sandbox_refuse(box, 1, SWEEP "speed=1 polar.csv", "needs formulation = steady");
    assert_false(sandbox_has(box, "polar"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_value_starts_from_the_last_and_none_is_run_twice),
        cmocka_unit_test(bad_input_is_refused_before_any_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
