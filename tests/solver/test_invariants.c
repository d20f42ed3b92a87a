/* What the scheme keeps to rounding, on periodic boxes of curved and shuffled cells. */
#include "support/cases.h"

static const char stream[] = "[constants]\ngamma = 1.4\nmu = 0.02\nPr = 0.72\n"
                             "[solver]\nsystem = navier-stokes\n"
                             "[solver-time-integrator]\ntend = 0.15625\ndt = 0.0078125\n"
                             "[soln-ics]\nrho = 1.1\nu = 0.3\nv = -0.2\nw = 0.1\np = 1\n"
                             "[soln-plugin-writer]\ndt-out = 1\nbasename = out-{n}\n";

/* With parallelograms for bases, pyramids have PyFR's polynomials. Only straight ones then keep a
 * free stream, and only order 1 conserves to rounding. */
static const char *order_for(const boxmesh *mesh)
{
    return mesh->shape == SHAPE_PYR ? "solver/order=1" : "solver/order=2";
}

static void assert_free_stream(const boxmesh *mesh)
{
    g_autoptr(sandbox) box = case_new(mesh, stream, order_for(mesh));
    case_run(box, 1);
    assert_near(sandbox_difference(box, "out-0.pyfrs", box, "out-1.pyfrs"), 0, 1e-13);
}

/* The bump is not periodic, so it also jumps at some faces. */
static void assert_conservation(const boxmesh *mesh)
{
    bool solid = shape_get(mesh->shape)->dims == 3;
    g_autofree char *changes = g_strdup_printf(
        "%s\nsoln-ics/bump=exp(-0.3*(x - 1)*(x - 1) - 0.2*y*y %s)\n"
        "soln-ics/rho=1 + 0.3*%%(bump)s\nsoln-ics/v=0.4*%%(bump)s\nsoln-ics/p=1 + 0.5*%%(bump)s\n"
        "soln-plugin-integrate/nsteps=20\nsoln-plugin-integrate/file=totals.csv\n"
        "soln-plugin-integrate/int-mass=rho\n"
        "soln-plugin-integrate/int-x=rho*u\n"
        "soln-plugin-integrate/int-last=rho*%s\n"
        "soln-plugin-integrate/int-energy=p/(gamma - 1) + rho*(u*u + v*v %s)/2",
        order_for(mesh), solid ? "- 0.1*z*z" : "", solid ? "w" : "v", solid ? "+ w*w" : "");
    g_autoptr(sandbox) box = case_new(mesh, stream, changes);
    case_run(box, 1);
    assert_true(sandbox_difference(box, "out-0.pyfrs", box, "out-1.pyfrs") > 1e-3);

    static const char *const totals[] = {"int-mass", "int-x", "int-last", "int-energy"};
    for (size_t i = 0; i < G_N_ELEMENTS(totals); i++)
        assert_near(case_cell(box, "totals.csv", totals[i], 1) /
                        case_cell(box, "totals.csv", totals[i], 0),
                    1, 1e-13);
}

static const boxmesh meshes[] = {
    {.shape = SHAPE_QUAD, .mixed = true, .cells = {4}, .order = 4, .warp = 0.2, .seed = 1},
    {.shape = SHAPE_PYR, .cells = {3}, .warp = 0.2, .seed = 2},
    {.shape = SHAPE_HEX, .cells = {3}, .order = 3, .warp = 0.2, .seed = 3},
    {.shape = SHAPE_PRI, .cells = {3}, .order = 2, .warp = 0.2, .seed = 4},
    {.shape = SHAPE_TET, .cells = {3}, .order = 2, .warp = 0.2, .seed = 5},
    {.mixed = true, .cells = {4, 2, 4}, .order = 3, .warp = 0.2, .any_bases = true, .seed = 6},
    {.mixed = true, .cells = {2}, .jitter = 0.12, .seed = 7},
};

static void a_free_stream_stays_as_it_is(void **state G_GNUC_UNUSED)
{
    for (size_t i = 0; i < G_N_ELEMENTS(meshes); i++)
        assert_free_stream(&meshes[i]);
}

static void mass_momentum_and_energy_are_conserved(void **state G_GNUC_UNUSED)
{
    for (size_t i = 0; i < G_N_ELEMENTS(meshes); i++)
        assert_conservation(&meshes[i]);
}

static void curved_polynomial_pyramids_get_a_warning(void **state G_GNUC_UNUSED)
{
    const boxmesh mesh = {.shape = SHAPE_PYR, .cells = {3}, .order = 2, .warp = 0.2};
    g_autoptr(sandbox) box = case_new(&mesh, stream, "solver/order=2");
    sandbox_succeed(box, 1, "riffle check mesh.msh case.ini");
    assert_matches(box->out, "Warning: +162 pyramids are curved.*--rational-pyramids");
    sandbox_succeed(box, 1, "riffle import --rational-pyramids mesh.msh mesh.pyfrm");
    sandbox_succeed(box, 1, "riffle check mesh.pyfrm case.ini");
    assert_null(strstr(box->out, "Warning"));
}

static void points_that_miss_a_mode_are_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(
        &meshes[1], stream, "solver/order=1\nsolver-elements-pyr/soln-pts=witherden-vincent");
    sandbox_refuse(box, 1, "riffle check mesh.msh case.ini", "do not determine a polynomial");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_stream_stays_as_it_is),
        cmocka_unit_test(mass_momentum_and_energy_are_conserved),
        cmocka_unit_test(curved_polynomial_pyramids_get_a_warning),
        cmocka_unit_test(points_that_miss_a_mode_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
