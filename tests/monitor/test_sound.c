/* The far field of a pulse of mass in a stream at Mach 0.3, where the speed of sound is 1. The box
 * is periodic, since a closed surface passes on nothing of the sound that comes from outside it. */
#include "support/cases.h"

#define FWH "soln-plugin-fwh/"
#define TIME "solver-time-integrator/"
#define STREAM "rho = 1\nu = 0.3\nv = 0\nw = 0\np = 1/gamma\n"

static const double mach = 0.3, mass = 1e-5, radius = 0.2, duration = 0.4, peak = 1.2;

static const char config[] =
    "[constants]\ngamma = 1.4\n"
    "pulse = 1e-5*exp(-(x*x + y*y + z*z)/0.04 - pow((t - 1.2)/0.4, 2))/pow(0.04*pi, 1.5)\n"
    "[solver]\nsystem = euler\norder = 3\n"
    "[solver-time-integrator]\ntend = 4\ndt = 0.0125\n"
    "[soln-ics]\n" STREAM
    "[solver-plugin-source]\nrho = pulse\nrhou = 0.3*pulse\nE = (2.5 + 0.045)*pulse\n"
    "[soln-plugin-fwh]\nsurface = box((-0.5, -0.5, -0.5), (0.5, 0.5, 0.5))\ndt = 0.1\n"
    "retarded-time = true\nfile = sound.csv\n"
    "observer-pts = [(1000, 0, 0), (-300, 400, 0), (0, 0, 2000)]\n" STREAM
    "[soln-plugin-writer]\ndt-out = 3.5\nbasename = out-{n}\n";

/* The surface goes round the middle four cells each way. */
static const boxmesh mesh = {
    .shape = SHAPE_HEX, .cells = {6}, .low = {-1.05, -1.05, -1.05}, .high = {1.05, 1.05, 1.05}};

enum { OBSERVERS = 3, ROWS = 41 * OBSERVERS };

/* The source's own size lengthens the pulse. Sets the greatest pressure too. */
static double exact_pressure(const double x[3], double t, double *greatest)
{
    double squeeze = 1 - mach * mach, across = hypot(x[1], x[2]);
    double reach = sqrt(x[0] * x[0] + squeeze * across * across);
    double slowness = (x[0] / reach - mach) / squeeze;
    double width = hypot(duration, radius * hypot(slowness, across / reach));
    double phase = (t - peak - (reach - mach * x[0]) / squeeze) / width;
    double size = (1 - mach * slowness) * mass * duration / (width * width) / (4 * G_PI * reach);
    *greatest = size * sqrt(2 / G_E);
    return -2 * size * phase * exp(-phase * phase);
}

static int run_pulse(void **state)
{
    *state = case_new(&mesh, config, NULL);
    case_run(*state, 1);
    return 0;
}

static int free_pulse(void **state)
{
    g_clear_pointer((sandbox **)state, sandbox_free);
    return 0;
}

static void a_monopole_is_heard_to_two_per_cent(void **state)
{
    double worst = 0, loudest[OBSERVERS] = {0};
    for (size_t row = 0; row < ROWS; row++) {
        double x[3], greatest = 0, heard = case_cell(*state, "sound.csv", "mag", row);
        for (int d = 0; d < 3; d++)
            x[d] = case_cell(*state, "sound.csv", (char[]){"xyz"[d], 0}, row);
        double exact = exact_pressure(x, case_cell(*state, "sound.csv", "arrival", row), &greatest);
        worst = worst_of(worst, fabs(heard - exact) / greatest);
        loudest[row % OBSERVERS] = fmax(loudest[row % OBSERVERS], -heard / greatest);
    }
    print_message("the worst error is %.2f%% of the peak\n", 100 * worst);
    assert_near(worst, 0, 0.02);
    for (int i = 0; i < OBSERVERS; i++)
        assert_near(loudest[i], 1, 0.04);
}

static void a_restart_on_other_ranks_keeps_the_sound_on_its_way(void **state)
{
    g_autoptr(GArray) before = sandbox_column(*state, "sound.csv", "mag");
    case_spoil_rows_after(*state, "sound.csv", 3.5);
    sandbox_succeed(*state, 3, "riffle restart mesh.msh out-1.pyfrs");
    g_autoptr(GArray) after = sandbox_column(*state, "sound.csv", "mag");
    assert_int_equal(after->len, ROWS);
    assert_near(relative_difference((double *)before->data, (double *)after->data, ROWS), 0, 1e-7);
}

/* In gas that expands at the rate e, the pressure falls at gamma*p*e. The force's rate on a volume
 * V then gives gamma*p*e*V/(4 pi r^2), and the slowing of the outflow -2*e*r times that. */
static void without_delays_a_row_sums_the_present_state(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(&mesh, config,
                                      FWH "retarded-time=false\n" FWH "u=0\n" TIME "tend=0.05\n" FWH
                                          "dt=0.02\nsoln-ics/u=1e-5*x");
    case_run(box, 1);
    double expected = 1e-5 * (1 - 2 * 1e-5 * 2000) * pow(1.4, 3) / (4 * G_PI * 2000 * 2000);
    assert_near(case_cell(box, "sound.csv", "mag", 2) / expected, 1, 1e-3);
    assert_near(case_cell(box, "sound.csv", "t", OBSERVERS), 0.025, 1e-12);
}

/* A steady force F on the gas is felt as F/(4 pi r^2) along its line. */
static void a_wall_is_heard_by_its_force(void **state G_GNUC_UNUSED)
{
    boxmesh walled = mesh;
    walled.cells[0] = 2;
    walled.sides[1][0] = "floor";
    walled.sides[1][1] = "lid";
    g_autoptr(sandbox) box = case_new(
        &walled, config,
        "-solver-plugin-source\nsolver/order=1\nsoln-bcs-floor/type=slp-adia-wall\nsoln-bcs-lid/"
        "type=slp-adia-wall\n" TIME "tend=0.05\n" FWH "dt=0.0125\n" FWH "surface=floor\n" FWH
        "u=0\n" FWH "p=1/gamma - 0.1\n" FWH "observer-pts=[(0, 998.95, 0)]");
    case_run(box, 1);
    assert_near(case_last(box, "sound.csv", "mag") * 4 * G_PI * 1e6, 0.1 * 2.1 * 2.1, 1e-5);
}

static const char duct_at_rest[] =
    "[constants]\nac-zeta = 3\n[solver]\nsystem = ac-euler\norder = 1\n"
    "[solver-time-integrator]\nformulation = dual\ntend = 1\ndt = 0.125\n"
    "pseudo-niters-max = 100\npseudo-resid-tol = 1e-10\n"
    "[soln-ics]\np = 0\nu = 0\nv = 0\n"
    "[soln-bcs-in]\ntype = ac-in-fv\nu = 0\nv = 0\n[soln-bcs-out]\ntype = ac-out-fp\np = 0\n"
    "[soln-plugin-fwh]\nsurface = box((0.4, -1), (0.6, 2))\ndt = 0.125\nfile = sound.csv\n"
    "observer-pts = [(1e9, 0)]\nrho = 2\nc = 50\nu = 0\nv = 0\np = 0\n"
    "[solver-plugin-source]\nu = 3*t*t\n"
    "[soln-plugin-writer]\ndt-out = 0.5\nbasename = out-{n}\n";

/* A body force of 3 t^2 on fluid at rest is met by the pressure. That on the middle third is a
 * dipole, heard as its rate over 4 pi c r. */
static void an_incompressible_force_is_heard_by_its_rate(void **state G_GNUC_UNUSED)
{
    const boxmesh duct = {
        .shape = SHAPE_QUAD, .cells = {3, 2}, .high = {1, 1}, .sides = {{"in", "out"}}};
    g_autoptr(sandbox) box = case_new(&duct, duct_at_rest, NULL);
    case_run(box, 1);
    case_spoil_rows_after(box, "sound.csv", 0.5);
    sandbox_succeed(box, 1, "riffle restart mesh.msh out-1.pyfrs");
    for (size_t row = 2; row <= 8; row++)
        assert_near(case_cell(box, "sound.csv", "mag", row) * 4 * G_PI * 50 * 1e9,
                    2 * 6 * (0.125 * (double)row) / 3, 1e-4);
}

static void an_observer_inside_the_surface_gets_a_warning(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(&mesh, config, FWH "observer-pts=[(9, 0, 0), (0.4, 0, 0)]");
    sandbox_succeed(box, 1, "riffle check mesh.msh case.ini");
    assert_matches(box->err, "Warning: .* 1 of the observers lie inside");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_monopole_is_heard_to_two_per_cent),
        cmocka_unit_test(a_restart_on_other_ranks_keeps_the_sound_on_its_way),
        cmocka_unit_test(without_delays_a_row_sums_the_present_state),
        cmocka_unit_test(a_wall_is_heard_by_its_force),
        cmocka_unit_test(an_incompressible_force_is_heard_by_its_rate),
        cmocka_unit_test(an_observer_inside_the_surface_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, run_pulse, free_pulse);
}
