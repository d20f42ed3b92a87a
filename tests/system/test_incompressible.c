/* The two incompressible systems and their boundaries, against exact and published flows. */
#include "support/cases.h"

/* Each test gives the flow as P, U and V, and the types of the four sides. */
// clang-format off
#define SIDE(name) "[soln-bcs-" name "]\nac-zeta = 5\np = %(P)s\nu = %(U)s\nv = %(V)s\n"
#define TYPES(left, right, floor, roof)                                                            \
    "soln-bcs-left/type=" left "\nsoln-bcs-right/type=" right "\n"                                 \
    "soln-bcs-floor/type=" floor "\nsoln-bcs-roof/type=" roof "\n"
// clang-format on

static const char config[] =
    "[constants]\nac-zeta = 3\nnu = 0.05\n"
    "[solver]\nsystem = ac-navier-stokes\norder = 2\n"
    "[solver-time-integrator]\nformulation = steady\nresid-drop = 1e-10\n"
    "[soln-ics]\np = 0\nu = 0.5\nv = 0\n"
    "[soln-plugin-fluidforce-floor]\nnsteps = 1000\nfile = force.csv\n"
    "[soln-plugin-integrate]\nnsteps = 1000\nfile = error.csv\nquad-deg = 8\n"
    "int-velocity = pow(u - %(U)s, 2) + pow(v - %(V)s, 2)\n"
    "int-pressure = pow(p - %(P)s, 2)\n" SIDE("left") SIDE("right") SIDE("floor") SIDE("roof");

/* On the unit square. */
static sandbox *solve(shape_type shape, int cells, const char *changes)
{
    const boxmesh mesh = {.shape = shape,
                          .cells = {cells},
                          .high = {1, 1},
                          .sides = {{"left", "right"}, {"floor", "roof"}}};
    sandbox *box = case_new(&mesh, config, changes);
    case_run(box, 1);
    return box;
}

static double error_of(const sandbox *box, const char *column)
{
    return sqrt(case_last(box, "error.csv", column));
}

static void an_inviscid_stream_turns_a_corner(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box =
        solve(SHAPE_QUAD, 3,
              "solver/system=ac-euler\nDEFAULT/U=x\nDEFAULT/V=(-y)\nDEFAULT/P=(2 - (x*x + "
              "y*y)/2)\n" TYPES("slp-wall", "ac-char-riem-inv", "slp-wall", "ac-char-riem-inv"));
    assert_near(error_of(box, "int-velocity"), 0, 1e-7);
    assert_near(error_of(box, "int-pressure"), 0, 1e-7);
    assert_near(case_last(box, "force.csv", "py"), -11.0 / 6, 1e-7);
}

static void pressure_and_a_sliding_roof_drive_a_channel(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box =
        solve(SHAPE_QUAD, 3,
              "DEFAULT/U=(3*y - 2*y*y)\nDEFAULT/V=0\nDEFAULT/P=(1 - 4*nu*x)\n" TYPES(
                  "ac-in-fv", "ac-out-fp", "no-slp-wall", "no-slp-wall"));
    assert_near(error_of(box, "int-velocity"), 0, 1e-7);
    assert_near(error_of(box, "int-pressure"), 0, 1e-7);
    assert_near(case_last(box, "force.csv", "vx"), 3 * 0.05, 1e-7);
    assert_near(case_last(box, "force.csv", "py"), -0.9, 1e-7);
}

/* The viscous flux through the floor is not zero, but the stress is. */
static void a_rigid_rotation_has_no_stress(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = solve(SHAPE_QUAD, 3,
                                   "DEFAULT/U=(0.5 - y)\nDEFAULT/V=(x - 0.5)\nDEFAULT/P=0\n" TYPES(
                                       "no-slp-wall", "no-slp-wall", "no-slp-wall", "no-slp-wall"));
    assert_near(error_of(box, "int-velocity"), 0, 1e-7);
    assert_near(case_last(box, "force.csv", "vx"), 0, 1e-7);
}

static void the_wake_of_a_grid_is_as_kovasznay_says(void **state G_GNUC_UNUSED)
{
    double errors[2];
    for (int i = 0; i < 2; i++) {
        g_autoptr(sandbox) box = solve(
            SHAPE_TRI, 6 << i,
            "constants/k=0.5/nu - sqrt(0.25/(nu*nu) + 4*pi*pi)\n"
            "DEFAULT/U=(1 - exp(k*x)*cos(2*pi*y))\nDEFAULT/V=(k/(2*pi)*exp(k*x)*sin(2*pi*y))\n"
            "DEFAULT/P=(-exp(2*k*x)/2)\n" TYPES("fixed-value", "fixed-value", "fixed-value",
                                                "fixed-value"));
        errors[i] = error_of(box, "int-velocity");
    }
    assert_near(log2(errors[0] / errors[1]), 3, 0.3);
}

/* Cells grow from the start of a plate at x = 0, and from its surface. */
static void crowd_towards_the_plate(double x[3])
{
    x[0] = 16 * sinh(7.5 * x[0]);
    x[1] = 1.2 * sinh(7.5 * x[1]);
}

/* Ahead of the plate, the floor moves with the stream. Blasius's solution holds neither near the
 * leading edge nor near the outflow. */
static void a_flat_plate_has_the_friction_of_blasius(void **state G_GNUC_UNUSED)
{
    const boxmesh mesh = {.shape = SHAPE_QUAD,
                          .cells = {35, 18},
                          .low = {-0.75},
                          .high = {1, 1},
                          .sides = {{"left", "right"}, {"floor", "roof"}},
                          .move = crowd_towards_the_plate};
    g_autoptr(sandbox) box =
        case_new(&mesh, config,
                 "DEFAULT/U=1\nDEFAULT/V=0\nDEFAULT/P=0\nsoln-ics/u=1\nreference/u=1\n"
                 "soln-bcs-floor/u=0.5 - copysign(0.5, x)\n-soln-plugin-integrate\n"
                 "-soln-plugin-fluidforce-floor\nsolver-time-integrator/resid-drop=1e-6\n"
                 "soln-plugin-writer/basename=plate\n" TYPES("ac-in-fv", "ac-out-fp", "no-slp-wall",
                                                             "ac-out-fp"));
    case_run(box, 1);
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh plate.pyfrs wall.csv floor");

    g_autoptr(GArray) along = sandbox_column(box, "wall.csv", "x");
    double worst = 0;
    int count = 0;
    for (guint i = 0; i < along->len; i++) {
        double reynolds = g_array_index(along, double, i) / 0.05;
        double ratio = case_cell(box, "wall.csv", "Cf", i) * sqrt(reynolds) / 0.664115;
        bool judged = reynolds > 1e4 && reynolds < 1e5;
        count += judged;
        worst = judged ? worst_of(worst, fabs(ratio - 1)) : worst;
    }
    print_message("the worst error in Cf is %.2f%%\n", 100 * worst);
    assert_true(count > 10);
    assert_near(worst, 0, 0.02);
}

/* A column's last rows, which hold the sampler's points in order. */
static double sampled(const sandbox *box, const char *table, const char *column, guint from_end)
{
    g_autoptr(GArray) values = sandbox_column(box, table, column);
    return g_array_index(values, double, values->len - from_end);
}

static void the_cavity_has_the_published_peaks(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_from_sample("cavity", NULL);
    case_run(box, 1);
    assert_near(sampled(box, "cavity-samples.csv", "u", 3) / -0.38857, 1, 0.005);
    assert_near(sampled(box, "cavity-samples.csv", "v", 2) / 0.37694, 1, 0.005);
    assert_near(sampled(box, "cavity-samples.csv", "v", 1) / -0.52708, 1, 0.005);
}

static void the_cylinder_in_a_channel_has_the_published_drag(void **state G_GNUC_UNUSED)
{
    const char *force = "channel-cylinder-force.csv", *samples = "channel-cylinder-samples.csv";
    g_autoptr(sandbox) box = case_from_sample("channel-cylinder", NULL);
    case_run(box, 1);
    double drag = 500 * (case_last(box, force, "px") + case_last(box, force, "vx"));
    assert_near(drag / 5.5795, 1, 0.002);
    assert_near((sampled(box, samples, "p", 2) - sampled(box, samples, "p", 1)) / 0.11752, 1,
                0.005);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inviscid_stream_turns_a_corner),
        cmocka_unit_test(pressure_and_a_sliding_roof_drive_a_channel),
        cmocka_unit_test(a_rigid_rotation_has_no_stress),
        cmocka_unit_test(the_wake_of_a_grid_is_as_kovasznay_says),
        cmocka_unit_test(a_flat_plate_has_the_friction_of_blasius),
        cmocka_unit_test(the_cavity_has_the_published_peaks),
        cmocka_unit_test(the_cylinder_in_a_channel_has_the_published_drag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
