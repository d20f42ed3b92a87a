/* Open boundaries must turn the gas in a duct into the stream that their values describe,
 * and walls must hold it. */
#include "support/cases.h"

#define IN "soln-bcs-in/"
#define OUT "soln-bcs-out/"

static const char duct[] = "[constants]\ngamma = 1.4\n"
                           "[solver]\nsystem = euler\norder = 0\n"
                           "[solver-time-integrator]\ntend = 200\ndt = 0.0625\n"
                           "[soln-ics]\nrho = 1.2\nu = 0.2\nv = 0\np = 1.1\n"
                           "[soln-plugin-sampler]\nnsteps = 3200\nfile = middle.csv\n"
                           "samp-pts = [(0.4, 0.4)]\n";

/* Always with a density of 1.4 and a pressure of 1, so that the speed of sound is 1. */
static void assert_stream(const char *changes, double u, double v)
{
    const boxmesh mesh = {
        .shape = SHAPE_QUAD, .cells = {3}, .high = {1, 1}, .sides = {{"in", "out"}}};
    g_autoptr(sandbox) box = case_new(&mesh, duct, changes);
    case_run(box, 1);
    assert_near(case_last(box, "middle.csv", "rho"), 1.4, 1e-8);
    assert_near(case_last(box, "middle.csv", "u"), u, 1e-8);
    assert_near(case_last(box, "middle.csv", "v"), v, 1e-8);
    assert_near(case_last(box, "middle.csv", "p"), 1, 1e-8);
}

// clang-format off
#define STATE(side, u) side "rho=1.4\n" side "u=" u "\n" side "v=0.3\n"
#define FAR_FIELD(side, u) side "type=char-riem-inv\n" side "p=1\n" STATE(side, u)
#define BACK_PRESSURE OUT "type=sub-out-fp\n" OUT "p=1\n"
// clang-format on

static void far_fields_let_any_stream_through(void **state G_GNUC_UNUSED)
{
    assert_stream(FAR_FIELD(IN, "0.4") FAR_FIELD(OUT, "0.4"), 0.4, 0.3);
    assert_stream(FAR_FIELD(IN, "-0.4") FAR_FIELD(OUT, "-0.4"), -0.4, 0.3);
    assert_stream(FAR_FIELD(IN, "1.5") FAR_FIELD(OUT, "1.5"), 1.5, 0.3);
}

static void an_inflow_may_change_in_time(void **state G_GNUC_UNUSED)
{
    assert_stream(IN "type=sub-in-frv\n" STATE(IN, "0.2 + 0.2*tanh(t)") BACK_PRESSURE, 0.4, 0.3);
}

static void total_conditions_give_the_isentropic_stream(void **state G_GNUC_UNUSED)
{
    assert_stream(IN "type=sub-in-ftpttang\n" IN "pt=pow(1.05, 3.5)\n" IN "cpTt=2.5*1.05\n" IN
                     "theta=atan2(3, 4)*180/pi\n" BACK_PRESSURE,
                  0.4, 0.3);
}

static void a_supersonic_inflow_sets_everything(void **state G_GNUC_UNUSED)
{
    assert_stream(IN "type=sup-in-fa\n" IN "p=1\n" STATE(IN, "2") OUT
                  "type=sup-out-fn\nsoln-ics/u=1.5",
                  2, 0.3);
}

/* The gas is hotter than the walls, and sound rings between them. */
static void isothermal_walls_keep_mass_and_damp_sound(void **state G_GNUC_UNUSED)
{
    const boxmesh mesh = {
        .shape = SHAPE_QUAD, .cells = {2, 16}, .high = {8, 1}, .sides = {[1] = {"wall", "wall"}}};
    g_autoptr(sandbox) box = case_new(
        &mesh,
        "[constants]\ngamma = 1.4\nmu = 1e-3\nPr = 0.7\n"
        "[solver]\nsystem = navier-stokes\norder = 2\n[solver-interfaces]\nriemann-solver = roe\n"
        "[solver-time-integrator]\ntend = 10\ndt = 0.005\n"
        "[soln-ics]\nrho = 1.4\nu = 0\nv = 0.001*sin(pi*y)\np = 1\n"
        "[soln-bcs-wall]\ntype = no-slp-isot-wall\ncpTw = 2.499\n"
        "[soln-plugin-integrate]\nnsteps = 2000\nfile = totals.csv\nint-mass = rho\n"
        "int-sound = v*sin(pi*y)\n",
        NULL);
    case_run(box, 1);
    assert_near(case_last(box, "totals.csv", "int-mass"), 8 * 1.4, 1e-11);
    /* Kirchhoff's rates, in the gas and in the layer of heat on each wall, over five periods.
     * The second also lowers the frequency by as much. */
    double nu = 1e-3 / 1.4;
    double in_gas = G_PI * G_PI * nu / 2 * (4.0 / 3 + 0.4 / 0.7);
    double at_walls = 2 * 0.4 * sqrt(G_PI * nu / 0.7 / 2);
    assert_near(case_last(box, "totals.csv", "int-sound") / 0.004,
                exp(-10 * (in_gas + at_walls)) * cos(10 * at_walls), 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_fields_let_any_stream_through),
        cmocka_unit_test(an_inflow_may_change_in_time),
        cmocka_unit_test(total_conditions_give_the_isentropic_stream),
        cmocka_unit_test(a_supersonic_inflow_sets_everything),
        cmocka_unit_test(isothermal_walls_keep_mass_and_damp_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
