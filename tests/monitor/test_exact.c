/* Integrals, forces and samples of Couette flow under a linear pressure, in the box from the origin
 * to (2, 1, 1). The elements hold this flow exactly, so the answers are known to rounding. */
#include "support/cases.h"

static const char couette[] = "[constants]\ngamma = 1.4\nmu = 0.1\nPr = 0.7\n"
                              "[solver]\nsystem = navier-stokes\norder = 2\n"
                              "[solver-time-integrator]\nscheme = euler\ncontroller = none\n"
                              "tstart = 3\ntend = 3.00001\ndt = 0.00001\n"
                              "[soln-ics]\nrho = 2\nu = 3*y\nv = 0\nw = 0\np = 5 + x + 2*y\n"
                              "[soln-bcs-wall]\ntype = no-slp-adia-wall\n"
                              "[soln-bcs-rest]\ntype = sup-out-fn\n"
                              "[soln-plugin-integrate]\nnsteps = 1\nfile = integrals.csv\n"
                              "quad-deg = 4\nint-one = 1\nint-mixed = t*x*p\nint-energy = rho*u*u\n"
                              "int-slopes = grad_u_y + 10*grad_p_x + 100*grad_p_y + grad_rho_x\n"
                              "[soln-plugin-fluidforce-wall]\nnsteps = 1\nfile = wall.csv\n"
                              "morigin = (0.5, 0.25, 2)\n"
                              "[soln-plugin-fluidforce-rest]\nnsteps = 1\nfile = rest.csv\n"
                              "morigin = (0.5, 0.25, 2)\n"
                              "[soln-plugin-sampler]\nnsteps = 1\nfile = samples.csv\n"
                              "sample-gradients = true\n"
                              "[reference]\nrho = 2\nu = 4\nv = 3\np = 5\narea = 2\n"
                              "length = 0.5\ncentre = (1, 1, 1)\n";

static const char flat[] = "solver/order=4\n-soln-ics/w\nreference/centre=(1, 1)\n"
                           "soln-plugin-integrate/quad-deg=14\n"
                           "soln-plugin-fluidforce-wall/morigin=(0.5, 0.25)\n"
                           "soln-plugin-fluidforce-rest/morigin=(0.5, 0.25)\n";

enum { POINTS = 60 };
static const double tolerance = 1e-10;

/* Two corners of the box, a corner of several elements, and then points at random. */
static char *choose_points(int dims)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(dims);
    GString *text = g_string_new("soln-plugin-sampler/samp-pts=[");
    for (int i = 0; i < POINTS; i++)
        for (int d = 0; d < dims; d++) {
            double fraction = i < 3 ? 0.5 * i : g_rand_double(random);
            g_string_append_printf(text, "%s%.17g%s", d ? "" : "(", d ? fraction : 2 * fraction,
                                   d + 1 < dims ? ", " : "), ");
        }
    return g_string_free(g_string_append(text, "]"), false);
}

static sandbox *couette_new(boxmesh mesh, const char *changes)
{
    int dims = shape_get(mesh.shape)->dims;
    for (int d = 0; d < dims; d++) {
        mesh.high[d] = d ? 1 : 2;
        mesh.sides[d][0] = d == 1 ? "wall" : "rest";
        mesh.sides[d][1] = "rest";
    }
    g_autofree char *points = choose_points(dims);
    g_autofree char *all = g_strconcat(dims == 2 ? flat : "", changes, points, NULL);
    return case_new(&mesh, couette, all);
}

static void assert_first(const sandbox *box, const char *name, const char *heading, double value)
{
    assert_near(case_cell(box, name, heading, 0), value, tolerance);
}

static void assert_integrals(const sandbox *box)
{
    assert_first(box, "integrals.csv", "t", 3);
    assert_first(box, "integrals.csv", "int-one", 2);
    assert_first(box, "integrals.csv", "int-mixed", 3 * (6 * 2 + 8.0 / 3));
    assert_first(box, "integrals.csv", "int-energy", 12);
    assert_first(box, "integrals.csv", "int-slopes", 2 * 213);
}

static void assert_forces(const sandbox *box, int dims)
{
    /* The wall feels the pressure 5 + x and the shear stress 0.3. */
    assert_first(box, "wall.csv", "px", 0);
    assert_first(box, "wall.csv", "py", -12);
    assert_first(box, "wall.csv", "vx", 0.6);
    assert_first(box, "wall.csv", "vy", 0);
    assert_first(box, "wall.csv", "mpz", -(10 + 8.0 / 3) + 0.5 * 12);
    assert_first(box, "wall.csv", "mvz", 0.25 * 0.6);
    if (dims == 3) {
        assert_first(box, "wall.csv", "mpx", -1.5 * 12);
        assert_first(box, "wall.csv", "mvy", -1.5 * 0.6);
    }

    /* With the rest it makes a closed surface, which feels the pressure's gradient and no shear. */
    assert_first(box, "rest.csv", "px", 2);
    assert_first(box, "rest.csv", "py", 4 + 12);
    assert_first(box, "rest.csv", "vx", -0.6);
}

/* The stream runs along (0.8, 0.6), and its dynamic pressure times the area is 50. Above that of
 * the stream, the wall's pressure gives the force (0, -2) at (4/3, 0, 0.5). */
static void assert_coefficients(const sandbox *box, int dims, int ranks)
{
    assert_first(box, "wall.csv", "Clp", -2 * 0.8 / 50);
    assert_first(box, "wall.csv", "Cdp", -2 * 0.6 / 50);
    assert_first(box, "wall.csv", "Cmp", 2.0 / 3 / 25);
    assert_first(box, "wall.csv", "Clf", -0.6 * 0.6 / 50);
    assert_first(box, "wall.csv", "Cdf", 0.6 * 0.8 / 50);
    assert_first(box, "wall.csv", "Cmf", -0.6 / 25);
    assert_first(box, "wall.csv", "Cd", (-2 * 0.6 + 0.6 * 0.8) / 50);
    if (dims == 3) {
        /* The moments' first two components are -1 and -0.3. */
        assert_first(box, "wall.csv", "Cs", 0);
        assert_first(box, "wall.csv", "Croll", (0.8 + 0.3 * 0.6) / 25);
        assert_first(box, "wall.csv", "Cyaw", (-0.6 + 0.3 * 0.8) / 25);
    }
    double drag = case_last(box, "wall.csv", "Cd") + case_last(box, "rest.csv", "Cd");
    /* mpirun gives its ranks a terminal, which gets no lines of progress. */
    g_autofree char *line =
        g_strdup_printf("%s: [^\n]*, Cd = %.5g, ", ranks == 1 ? "Progress" : "Forces", drag);
    assert_matches(box->out, line);
}

static void assert_samples(const sandbox *box)
{
    for (size_t row = 0; row < POINTS; row++) {
        double x = case_cell(box, "samples.csv", "x", row);
        double y = case_cell(box, "samples.csv", "y", row);
        assert_near(case_cell(box, "samples.csv", "u", row), 3 * y, tolerance);
        assert_near(case_cell(box, "samples.csv", "p", row), 5 + x + 2 * y, tolerance);
        assert_near(case_cell(box, "samples.csv", "grad_u_y", row), 3, 100 * tolerance);
        assert_near(case_cell(box, "samples.csv", "grad_p_x", row), 1, 100 * tolerance);
    }
    assert_near(case_cell(box, "samples.csv", "x", 2), 2, 0);
}

static void assert_exact(boxmesh mesh, int ranks)
{
    g_autoptr(sandbox) box = couette_new(mesh, "");
    case_run(box, ranks);
    assert_integrals(box);
    assert_forces(box, shape_get(mesh.shape)->dims);
    assert_coefficients(box, shape_get(mesh.shape)->dims, ranks);
    assert_samples(box);
}

static const boxmesh curved = {
    .shape = SHAPE_QUAD, .mixed = true, .cells = {3, 6}, .order = 2, .warp = 0.2, .seed = 1};

static void curved_quadrilaterals_and_triangles(void **state G_GNUC_UNUSED)
{
    assert_exact(curved, 1);
}

static void some_ranks_have_none_of_the_wall(void **state G_GNUC_UNUSED)
{
    assert_exact(curved, 3);
}

static void all_solid_types(void **state G_GNUC_UNUSED)
{
    assert_exact((boxmesh){.shape = SHAPE_HEX, .mixed = true, .cells = {2}, .seed = 2}, 1);
}

static void norms_and_conservative_samples(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = couette_new(curved, "soln-plugin-integrate/norm=3\n"
                                                 "soln-plugin-integrate/int-energy=-y\n"
                                                 "soln-plugin-sampler/format=conservative\n");
    case_run(box, 1);
    assert_first(box, "integrals.csv", "int-one", cbrt(2));
    assert_first(box, "integrals.csv", "int-energy", cbrt(0.5));
    assert_near(case_cell(box, "samples.csv", "rhou", 2), 6, tolerance);
    assert_near(case_cell(box, "samples.csv", "E", 2), 9 / 0.4 + 9, tolerance);
    assert_near(case_cell(box, "samples.csv", "grad_E_y", 2), 2 / 0.4 + 18, 100 * tolerance);
}

static void the_largest_magnitude_shows_a_nan(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = couette_new(curved, "soln-plugin-integrate/norm=inf\n"
                                                 "soln-plugin-integrate/int-energy=sqrt(x - 1)\n");
    for (int ranks = 1; ranks <= 3; ranks += 2) {
        case_run(box, ranks);
        assert_first(box, "integrals.csv", "int-one", 1);
        assert_true(isinf(case_cell(box, "integrals.csv", "int-energy", 0)));
        sandbox_succeed(box, 1, "rm integrals.csv");
    }
}

static void a_point_outside_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = couette_new(curved, "");
    g_autofree char *config = sandbox_read(box, "case.ini");
    sandbox_write_config(box, "case.ini", config,
                         "soln-plugin-sampler/samp-pts=[(1, 0.5), (1, 1.001), (9, 9)]");
    for (int ranks = 1; ranks <= 2; ranks++)
        sandbox_refuse(box, ranks, "riffle run mesh.msh case.ini",
                       "soln-plugin-sampler.*point 2, \\(1, 1.001\\), is outside the mesh.*1 more");
    assert_false(sandbox_has(box, "samples.csv"));
}

static void mistakes_in_the_reference_values_are_named(void **state G_GNUC_UNUSED)
{
    const char *const mistakes[][2] = {
        {"reference/u=0\nreference/v=0", "needs a free stream that moves"},
        {"reference/u=x", "u: .*'x'"},
        {"reference/area=-mu", "area: this must be above zero, but is -0.1"},
        {"reference/area=1/0", "area: .*not a finite number"},
        {"reference/u=1e200", "out of range.*by inf"},
        {"reference/area=1e-200\nreference/length=1e-200", "out of range.*by 0"},
        {"reference/chord=2", "unknown key 'chord'; the choices are .*length"},
        {"-reference/rho", "\\[reference\\] needs the key 'rho'"},
        {"reference/lenght=1\n-reference/length", "did you mean 'length'"},
        {"reference/free-stream=wal", "no boundary 'wal'; did you mean 'wall'"},
        {"reference/free-stream=rest\n-reference/p\nsoln-bcs-rest/type=sub-out-fp\n"
         "soln-bcs-rest/p=5 + x",
         "varies in space or time, so give p here"}};
    g_autoptr(sandbox) box = couette_new(curved, "");
    g_autofree char *config = sandbox_read(box, "case.ini");
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        sandbox_write_config(box, "case.ini", config, mistakes[i][0]);
        sandbox_refuse(box, 1, "riffle check mesh.msh case.ini", mistakes[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curved_quadrilaterals_and_triangles),
        cmocka_unit_test(some_ranks_have_none_of_the_wall),
        cmocka_unit_test(all_solid_types),
        cmocka_unit_test(norms_and_conservative_samples),
        cmocka_unit_test(the_largest_magnitude_shows_a_nan),
        cmocka_unit_test(a_point_outside_is_refused),
        cmocka_unit_test(mistakes_in_the_reference_values_are_named),
    };
    sandboxes_save_no_binaries();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
