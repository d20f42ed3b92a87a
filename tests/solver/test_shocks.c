/* Shock capturing, mostly on Sod's tube against its exact solution (Toro 2009, chapter 4). */
#include "support/cases.h"
#include "system/system.h"

enum { SAMPLES = 400 };

/* The pressure and velocity at the contact. Only they need a root finder. */
static const double star_pressure = 0.30313018, star_velocity = 0.92745262, heat_ratio = 1.4;

static double exact_density(double x, double t)
{
    double speed = (x - 0.5) / t, sound = sqrt(heat_ratio), k = (heat_ratio - 1) / 2;
    if (speed < star_velocity) {
        double velocity = CLAMP((sound + speed) / (1 + k), 0, star_velocity);
        return pow(1 - k * velocity / sound, 1 / k);
    }
    double shock = (star_pressure - 0.1) / (0.125 * star_velocity);
    return speed < shock ? 0.125 * shock / (shock - star_velocity) : 0.125;
}

static sandbox *tube_new(const char *changes, int ranks)
{
    g_autoptr(GString) all = g_string_new(changes);
    g_string_append(all, "\nsoln-plugin-sampler/nsteps=1000\nsoln-plugin-sampler/samp-pts=[");
    for (int i = 0; i < SAMPLES; i++)
        g_string_append_printf(all, "(%g, 0.004), ", (i + 0.5) / SAMPLES);
    sandbox *box = case_from_sample("sod", g_string_append(all, "]")->str);
    case_run(box, ranks);
    return box;
}

typedef struct {
    double mean_error, lowest, highest;
} densities;

static densities densities_of(const sandbox *box)
{
    g_autoptr(GArray) column = sandbox_column(box, "sod-samples.csv", "rho");
    assert_int_equal(column->len, 2 * SAMPLES);
    densities found = {0, INFINITY, 0};
    for (int i = 0; i < SAMPLES; i++) {
        double density = g_array_index(column, double, SAMPLES + i);
        found.mean_error += fabs(density - exact_density((i + 0.5) / SAMPLES, 0.2)) / SAMPLES;
        found.lowest = -worst_of(-found.lowest, -density);
        found.highest = worst_of(found.highest, density);
    }
    return found;
}

/* A first-order scheme on these 100 cells errs by about 0.02. */
static void assert_sharp(const char *changes)
{
    g_autoptr(sandbox) box = tube_new(changes, 1);
    densities found = densities_of(box);
    assert_near(found.mean_error, 0, 0.006);
    assert_near(found.lowest, 0.125, 0.01);
    assert_near(found.highest, 1, 0.01);
}

static void the_entropy_filter_captures_the_waves(void **state G_GNUC_UNUSED)
{
    assert_sharp("");
}

/* The figure is PyFR 3.1's. A filter that visits the face points a second time gives 44.126. */
static void the_filter_visits_lobatto_points_once(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_from_sample(
        "euler-vortex", "solver/order=2\nsolver/shock-capturing=entropy-filter\n"
                        "solver-interfaces/riemann-solver=rusanov\n"
                        "solver-elements-quad/soln-pts=gauss-legendre-lobatto\n"
                        "solver-interfaces-line/flux-pts=gauss-legendre-lobatto\n"
                        "solver-time-integrator/scheme=tvd-rk3\n"
                        "solver-time-integrator/tend=0.125\nsolver-time-integrator/dt=0.015625\n"
                        "-soln-ics\nsoln-ics/s=(0.5 + 0.5*tanh(50*(x*x + 2*y*y + x*y - 17)))\n"
                        "soln-ics/rho=1 - 0.875*%(s)s\nsoln-ics/p=1 - 0.9*%(s)s\n"
                        "soln-ics/u=0.3\nsoln-ics/v=-0.2\n"
                        "soln-plugin-integrate/nsteps=8\nsoln-plugin-integrate/int-square=rho*rho");
    case_run(box, 1);
    assert_near(case_last(box, "vortex-error.csv", "int-square"), 44.08536200211721, 1e-9);
}

#define ARTIFICIAL                                                                                 \
    "solver/system=navier-stokes\nconstants/mu=1e-8\nconstants/Pr=0.7\n"                           \
    "solver/shock-capturing=artificial-viscosity\nsolver-artificial-viscosity/s0=0.01\n"           \
    "solver-artificial-viscosity/kappa=5\nsolver-artificial-viscosity/max-artvisc=5e-4\n"          \
    "soln-ics/left=(0.5 - 0.5*tanh(300*(x - 0.5)))"

static void artificial_viscosity_captures_the_waves(void **state G_GNUC_UNUSED)
{
    assert_sharp(ARTIFICIAL);
}

static void both_work_across_ranks(void **state G_GNUC_UNUSED)
{
    const char *const methods[] = {"", ARTIFICIAL};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        g_autoptr(sandbox) alone = tube_new(methods[i], 1), split = tube_new(methods[i], 3);
        assert_near(sandbox_difference(alone, "sod-0.2.pyfrs", split, "sod-0.2.pyfrs"), 0, 1e-12);
    }
}

/* At order 0 the Riemann solver is the whole scheme. A new one is tested as soon as it exists. */
static void every_riemann_solver_follows_the_waves_without_overshoot(void **state G_GNUC_UNUSED)
{
    g_autoptr(equation_system) euler = system_open("euler", 2, &(system_origin){0}, NULL);
    for (char **name = euler->riemann_solvers; *name; name++) {
        /* It conserves entropy, which a shock does not. */
        if (g_str_equal(*name, "ranocha"))
            continue;
        g_autofree char *changes =
            g_strconcat("solver/order=0\nsolver-interfaces/riemann-solver=", *name, NULL);
        g_autoptr(sandbox) box = tube_new(changes, 1);
        densities found = densities_of(box);
        assert_near(found.mean_error, 0, 0.03);
        assert_true(found.lowest > 0.125 - 1e-9 && found.highest < 1 + 1e-9);
    }
}

/* Only the shock's angle needs a root finder, and the first assertion checks it. */
static void the_wedge_obeys_the_oblique_shock_relations(void **state G_GNUC_UNUSED)
{
    const double mach = 2, wedge = G_PI / 12, shock = 0.791395, g = heat_ratio;
    double normal = pow(mach * sin(shock), 2), compression = (g + 1) / (g - 1 + 2 / normal);
    assert_near(tan(shock) / tan(shock - wedge), compression, 1e-5);
    double cp = 4 * (normal - 1) / ((g + 1) * mach * mach);
    double slowed = sqrt((2 + (g - 1) * normal) / (2 * g * normal - g + 1)) / sin(shock - wedge);

    g_autoptr(sandbox) box = case_from_sample("wedge", NULL);
    case_run(box, 1);
    assert_near(case_last(box, "wedge-force.csv", "Cd") / (cp * tan(wedge)), 1, 0.015);
    sandbox_succeed(box, 1,
                    "riffle sampler line mesh.msh wedge-1.pyfrs line.csv -f mach -n 401 "
                    "--from 0.45,0.7 --to 0.85,0.7");
    assert_near(case_cell(box, "line.csv", "Density", 0), 1, 1e-3);
    assert_near(case_last(box, "line.csv", "Density") / compression, 1, 0.01);
    assert_near(case_last(box, "line.csv", "Mach") / slowed, 1, 0.01);

    /* A sharp shock with the same mass along the line would lie here. */
    g_autoptr(GArray) density = sandbox_column(box, "line.csv", "Density");
    double x = 0.85;
    for (guint i = 0; i < density->len; i++)
        x -= 0.001 * (g_array_index(density, double, i) - 1) / (compression - 1);
    assert_near(atan2(0.7, x), shock, 0.5 * G_PI / 180);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_entropy_filter_captures_the_waves),
        cmocka_unit_test(the_filter_visits_lobatto_points_once),
        cmocka_unit_test(artificial_viscosity_captures_the_waves),
        cmocka_unit_test(the_wedge_obeys_the_oblique_shock_relations),
        cmocka_unit_test(both_work_across_ranks),
        cmocka_unit_test(every_riemann_solver_follows_the_waves_without_overshoot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
