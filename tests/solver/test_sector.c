/* Rotational periodicity, in sectors of the ring between radii 1 and 2. */
#include "support/cases.h"

#define TIME "solver-time-integrator/"
#define WALLS                                                                                      \
    {                                                                                              \
        "inner", "outer"                                                                           \
    }

/* The box's x is the radius, and its y the angle. */
static void bend(double x[3])
{
    double r = x[0], angle = x[1] + 0.2 * (r - 1);
    x[0] = r * cos(angle);
    x[1] = r * sin(angle);
}

/* Cells grow round each third of the ring, so the smallest meet the largest at the seam. */
static void crowd_and_bend(double x[3])
{
    double thirds = x[1] * 3 / (2 * G_PI), part = thirds - floor(thirds);
    x[1] += 0.98 * (part * part - part) * 2 * G_PI / 3;
    bend(x);
}

/* The axis then runs along (2, -1, 2), through (1, 0, 0). */
static void bend_and_tilt(double x[3])
{
    bend(x);
    double a = x[0], b = x[1], c = x[2];
    x[0] = (2 * a - b + 2 * c) / 3 + 1;
    x[1] = (2 * a + 2 * b - c) / 3;
    x[2] = (2 * b - a + 2 * c) / 3;
}

/* A flow that repeats three times round the axis, in the ring's own X, Y and Z. */
static const char swirl[] =
    "[constants]\ngamma = 1.4\nmu = 0.002\nPr = 0.72\n"
    "[DEFAULT]\nX = x\nY = y\n"
    "lobe = (%(X)s*(%(X)s*%(X)s - 3*%(Y)s*%(Y)s)/8)\n"
    "U = (0.1*%(lobe)s*%(X)s - 0.3*%(Y)s)\nV = (0.1*%(lobe)s*%(Y)s + 0.3*%(X)s)\n"
    "[solver]\nsystem = navier-stokes\norder = 2\n"
    "[solver-time-integrator]\ntend = 0.125\ndt = 0.0009765625\n"
    "[soln-ics]\nrho = 1 + 0.2*%(lobe)s\nu = %(U)s\nv = %(V)s\np = 1 + 0.3*%(lobe)s\n"
    "[soln-bcs-inner]\ntype = no-slp-adia-wall\n[soln-bcs-outer]\ntype = no-slp-adia-wall\n"
    "[soln-plugin-sampler]\nnsteps = 1\nfile = probes.csv\nsample-gradients = true\n"
    "samp-pts = [(1.5, 0.2), (1.1, 0.1), (-0.8, 1.25)]\n"
    "[soln-plugin-writer]\ndt-out = 0.125\nbasename = out-{n}\n";

/* Both sides of a face own a share of it. */
static const char tilted[] =
    "DEFAULT/X=((2*(x - 1) + 2*y - z)/3)\nDEFAULT/Y=((2*y + 2*z - (x - 1))/3)\n"
    "soln-ics/u=(2*%(U)s - %(V)s + 0.4*%(lobe)s)/3\nsoln-ics/v=(2*%(U)s + 2*%(V)s - "
    "0.2*%(lobe)s)/3\n"
    "soln-ics/w=(2*%(V)s - %(U)s + 0.4*%(lobe)s)/3\nsolver/order=1\n"
    "solver-interfaces/ldg-beta=0.2\n"
    "soln-plugin-sampler/samp-pts=[(2.1, 1.05, -0.15)]\n";

static sandbox *run_thirds(boxmesh mesh, int thirds, int ranks, const char *changes)
{
    mesh.cells[1] *= thirds;
    mesh.high[1] = thirds * 2 * G_PI / 3;
    sandbox *box = case_new(&mesh, swirl, changes);
    sandbox_succeed(box, 1, "riffle import mesh.msh mesh.pyfrm");
    sandbox_succeed(box, ranks, "riffle run mesh.pyfrm case.ini");
    return box;
}

static sandbox *sector_like_the_ring(boxmesh mesh, const char *changes)
{
    sandbox *sector = run_thirds(mesh, 1, 1, changes);
    g_autoptr(sandbox) ring = run_thirds(mesh, 3, 1, changes);
    assert_same_table(sector, ring, "probes.csv", 1e-11);
    assert_true(sandbox_difference(sector, "out-0.pyfrs", sector, "out-1.pyfrs") > 1e-2);
    return sector;
}

static const boxmesh plane = {SHAPE_QUAD,       .cells = {4, 4}, .low = {1},  .high = {2},
                              .sides = {WALLS}, .order = 2,      .move = bend};

static const boxmesh solid = {SHAPE_HEX,         .cells = {2, 4, 2}, .low = {1},
                              .high = {2, 0, 1}, .sides = {WALLS},   .move = bend_and_tilt};

static void a_sector_about_any_axis_is_a_part_of_the_ring(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) sector = sector_like_the_ring(solid, tilted);
    assert_matches(sector->out, "by 120 degrees about \\(0.666667, -0.333333, 0.666667\\)");
}

static void three_ranks_equal_one(void **state G_GNUC_UNUSED)
{
    boxmesh shuffled = solid;
    shuffled.seed = 3;
    g_autoptr(sandbox) one = run_thirds(shuffled, 1, 1, tilted);
    g_autoptr(sandbox) three = run_thirds(shuffled, 1, 3, tilted);
    assert_near(sandbox_difference(one, "out-1.pyfrs", three, "out-1.pyfrs"), 0, 1e-13);
    case_run(three, 3);
    assert_near(sandbox_difference(one, "out-1.pyfrs", three, "out-1.pyfrs"), 0, 1e-13);
}

/* Between a cylinder that turns at unit speed and one at rest, the speed is (4/r - r)/3. */
static double taylor_couette_error(int cells)
{
    static const char config[] =
        "[constants]\nnu = 0.1\nac-zeta = 4\n"
        "[solver]\nsystem = ac-navier-stokes\norder = 2\n"
        "[solver-time-integrator]\nformulation = steady\n"
        "[soln-ics]\np = 0\nu = 0\nv = 0\n"
        "[soln-bcs-inner]\ntype = no-slp-wall\nu = -y\nv = x\n[soln-bcs-outer]\ntype = "
        "no-slp-wall\n"
        "[soln-plugin-integrate]\nnsteps = 1\nfile = error.csv\nquad-deg = 8\n"
        "spin = ((4/(x*x + y*y) - 1)/3)\n"
        "int-error = pow(u + %(spin)s*y, 2) + pow(v - %(spin)s*x, 2)\n";
    boxmesh mesh = plane;
    mesh.cells[0] = mesh.cells[1] = cells;
    mesh.high[1] = G_PI / 6;
    g_autoptr(sandbox) box = case_new(&mesh, config, NULL);
    case_run(box, 1);
    return sqrt(case_last(box, "error.csv", "int-error"));
}

static void taylor_couette_flow_has_the_design_order(void **state G_GNUC_UNUSED)
{
    double coarse = taylor_couette_error(4), fine = taylor_couette_error(8);
    assert_near(fine, 0, 3e-5);
    assert_near(log2(coarse / fine), 3, 0.1);
}

static void a_system_must_name_its_vectors(void **state G_GNUC_UNUSED)
{
    static const char *const descriptions[][2] = {
        {"", "rotationally periodic, so .*own/system.ini must say which variables turn"},
        {"vectors = rhou, rhov, a\n", "vectors.*list 2 different variables for each"},
        {"vectors = rhou, rhov, a, a\n", "vectors.*list 2 different variables for each"},
        {"vectors = u, v\n", "'u' is not a conservative variable"},
        {"vectors = rhou, rhov, rhow, a, b\n", NULL},
        {"vectors = none\n", NULL}};
    boxmesh mesh = plane;
    mesh.high[1] = 2 * G_PI / 3;
    g_autoptr(sandbox) box =
        case_new(&mesh, swirl, "solver/system=./own\nsoln-ics/a=0\nsoln-ics/b=0");
    sandbox_succeed(box, 1, "mkdir own");
    sandbox_write(box, "own/flux.cl", "#include \"navier-stokes/flux.cl\"\n");
    for (size_t i = 0; i < G_N_ELEMENTS(descriptions); i++) {
        g_autofree char *text =
            g_strdup_printf("[system]\nextends = navier-stokes\n%s[conservative]\na = a\nb = b\n"
                            "[primitive]\na = a\nb = b\n",
                            descriptions[i][0]);
        sandbox_write(box, "own/system.ini", text);
        assert_int_equal(sandbox_run(box, 1, "riffle check mesh.msh case.ini"),
                         !!descriptions[i][1]);
        if (descriptions[i][1])
            assert_matches(box->err, descriptions[i][1]);
    }
}

static void local_steps_cross_between_levels(void **state G_GNUC_UNUSED)
{
    static const char local[] = TIME "stepping=local\n" TIME "launch-cost=0\n"
                                     "solver/order=1\nsoln-plugin-sampler/sample-gradients=false";
    boxmesh graded = plane;
    graded.cells[0] = 2;
    graded.cells[1] = 8;
    graded.move = crowd_and_bend;
    g_autoptr(sandbox) one = sector_like_the_ring(graded, local);
    assert_matches(one->out, "by 120 degrees about \\(0, 0, 1\\).*Levels: +[2-9]");
    g_autoptr(sandbox) three = run_thirds(graded, 1, 3, local);
    assert_near(sandbox_difference(one, "out-1.pyfrs", three, "out-1.pyfrs"), 0, 1e-13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sector_about_any_axis_is_a_part_of_the_ring),
        cmocka_unit_test(three_ranks_equal_one),
        cmocka_unit_test(taylor_couette_flow_has_the_design_order),
        cmocka_unit_test(a_system_must_name_its_vectors),
        cmocka_unit_test(local_steps_cross_between_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
