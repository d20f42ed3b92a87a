/* Monitors that steer a flow: to a mass flow through a boundary, and to a bulk velocity. */
#include "support/cases.h"

#define TIME "solver-time-integrator/"
#define OFTEN "soln-plugin-writer/dt-out="
#define STREAM "rho = 1\nu = 0.3\nv = 0\np = 1\n"

static const char duct[] =
    "[constants]\ngamma = 1.4\nwanted = 0.165\n"
    "[solver]\nsystem = euler\norder = 1\n"
    "[solver-time-integrator]\ntend = 24\ndt = 0.03125\n"
    "[soln-ics]\n" STREAM "[soln-bcs-in]\ntype = char-riem-inv\n" STREAM
    "[soln-bcs-out]\ntype = char-riem-inv-mass-flow\n" STREAM
    "mass-flow-rate = wanted\nalpha = 0.8\neta = 0.5\nnsteps = 7\nfile = steered.csv\n"
    "[soln-plugin-integrate]\nnsteps = 768\nfile = mean.csv\nint-flow = rho*u\n"
    "[soln-plugin-writer]\ndt-out = 100\nbasename = out-{n}\n";

static const boxmesh duct_mesh = {
    .shape = SHAPE_QUAD, .cells = {3, 2}, .high = {1, 0.5}, .sides = {{"in", "out"}}};

static const char channel[] =
    "[constants]\ngamma = 1.4\nmu = 0.4\nPr = 0.7\n"
    "[solver]\nsystem = navier-stokes\norder = 2\n"
    "[solver-time-integrator]\ntend = 8\ndt = 0.00390625\n"
    "[soln-ics]\nrho = 2\nu = 0\nv = 0\np = 20\n"
    "[soln-bcs-wall]\ntype = no-slp-isot-wall\ncpTw = 35\n"
    "[solver-plugin-bulk-velocity]\nu = 1/10\nfile = steered.csv\n"
    "[soln-plugin-sampler]\nnsteps = 2048\nfile = centre.csv\nsamp-pts = [(1, 0)]\n"
    "[soln-plugin-writer]\ndt-out = 100\nbasename = out-{n}\n";

static const boxmesh channel_mesh = {.shape = SHAPE_QUAD,
                                     .cells = {2, 3},
                                     .low = {0, -1},
                                     .high = {4, 1},
                                     .sides = {[1] = {"wall", "wall"}}};

/* The restart is from out-1, at time t. */
static void assert_ranks_and_restarts_agree(const boxmesh *mesh, const char *config,
                                            const char *sooner, double t)
{
    g_autoptr(sandbox) whole = case_new(mesh, config, sooner), box = case_new(mesh, config, sooner);
    case_run(whole, 1);
    case_run(box, 3);
    assert_same_table(whole, box, "steered.csv", 1e-9);
    case_spoil_rows_after(box, "steered.csv", t);
    sandbox_succeed(box, 1, "riffle restart mesh.msh out-1.pyfrs");
    assert_same_table(whole, box, "steered.csv", 1e-9);
}

static void an_outlet_reaches_its_mass_flow(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(&duct_mesh, duct, NULL);
    case_run(box, 1);
    assert_near(case_last(box, "steered.csv", "mf"), 0.165, 1e-5);
    assert_near(case_last(box, "mean.csv", "int-flow"), 0.165, 1e-5);
    assert_ranks_and_restarts_agree(&duct_mesh, duct, TIME "tend=0.75\n" OFTEN "0.25", 0.25);
}

static void it_does_so_from_rest_and_with_local_steps(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(&duct_mesh, duct,
                                      "soln-ics/u=0\nsoln-bcs-out/nsteps=1\n"
                                      "soln-bcs-out/eta=0.25\n" TIME "stepping=local\n" TIME
                                      "tend=40\n" TIME "dt-max=0.1");
    case_run(box, 1);
    assert_near(case_last(box, "steered.csv", "mf"), 0.165, 1e-5);
}

/* Poiseuille's flow, at a Mach number of 0.04. */
static void a_gain_of_the_wrong_sign_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(&duct_mesh, duct, "constants/wanted=-0.1");
    sandbox_refuse(box, 1, "riffle check mesh.msh case.ini", "eta: this must have the sign");
}

static void a_channel_reaches_its_bulk_velocity(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(&channel_mesh, channel, NULL);
    case_run(box, 1);
    assert_near(case_last(box, "steered.csv", "u"), 0.1, 1e-7);
    assert_near(case_last(box, "steered.csv", "fx"), 3 * 0.4 * 0.1, 1e-4);
    assert_near(case_last(box, "steered.csv", "fy"), 0, 0);
    assert_near(case_last(box, "centre.csv", "u"), 0.15, 1e-4);
    /* The force's work heats the centre by (3/4) Pr U^2 in cp*T. */
    double cp_t = 3.5 * case_last(box, "centre.csv", "p") / case_last(box, "centre.csv", "rho");
    assert_near(cp_t - 35, 0.75 * 0.7 * 0.01, 1e-4);
    assert_ranks_and_restarts_agree(&channel_mesh, channel, TIME "tend=0.25\n" OFTEN "0.125",
                                    0.125);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outlet_reaches_its_mass_flow),
        cmocka_unit_test(it_does_so_from_rest_and_with_local_steps),
        cmocka_unit_test(a_gain_of_the_wrong_sign_is_refused),
        cmocka_unit_test(a_channel_reaches_its_bulk_velocity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
