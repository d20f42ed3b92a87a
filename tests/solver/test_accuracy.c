/* Smooth flows against their exact solutions. */
#include "support/cases.h"

/* The column `int-error` holds a square. */
static double error_of(const boxmesh *mesh, const char *path, const char *changes, double end)
{
    g_autofree char *config = case_read_config(path);
    g_autoptr(sandbox) box = case_new(mesh, config, changes);
    case_run(box, 1);
    assert_near(case_last(box, "error.csv", "t"), end, 1e-12);
    return sqrt(case_last(box, "error.csv", "int-error"));
}

static double vortex_error(int order, int cells)
{
    g_autofree char *changes = g_strdup_printf(
        "solver/order=%d\nsolver-interfaces/riemann-solver=hllc\n-soln-plugin-writer\n"
        "solver-time-integrator/tend=2\nsolver-time-integrator/dt=0.0078125\n"
        "soln-plugin-integrate/nsteps=256\nsoln-plugin-integrate/file=error.csv\n"
        "soln-plugin-integrate/quad-deg=9\n"
        "soln-plugin-integrate/exact=pow(1 - (gamma - 1)/(8*gamma*pi*pi)*strength*strength"
        "*exp(1 - (x - t)*(x - t) - y*y), 1/(gamma - 1))",
        order);
    boxmesh mesh = {.shape = SHAPE_QUAD, .cells = {cells}, .low = {-8, -8}, .high = {10, 8}};
    return error_of(&mesh, "meshes/euler-vortex/euler-vortex.ini", changes, 2);
}

static void the_vortex_converges_at_order_p_plus_one(void **state G_GNUC_UNUSED)
{
    for (int order = 1; order <= 3; order++)
        assert_near(log2(vortex_error(order, 32) / vortex_error(order, 64)), order + 1, 0.3);
}

static void couette_flow_settles_on_its_profiles(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_from_sample("couette", "solver-time-integrator/tend=40");
    case_run(box, 1);
    /* The velocity reaches 1, and friction adds 0.09 to cp T. */
    assert_near(sqrt(case_last(box, "couette-error.csv", "int-velocity")), 0, 1e-4);
    assert_near(sqrt(case_last(box, "couette-error.csv", "int-temperature")), 0, 1e-4);

    /* The shear is mu U, and half of the moving wall's work leaves through each wall as heat. */
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh couette-40.pyfrs wall.csv");
    g_autoptr(GArray) heights = sandbox_column(box, "wall.csv", "y");
    for (guint i = 0; i < heights->len; i++) {
        double shear = g_array_index(heights, double, i) < 0.5 ? 0.05 : -0.05;
        assert_near(case_cell(box, "wall.csv", "WallShear_x", i) / shear, 1, 0.003);
        assert_near(case_cell(box, "wall.csv", "HeatFlux", i) / 0.025, 1, 0.003);
    }
}

/* At order 2, on warped and shuffled cells. On such meshes theory promises only p + 1/2. */
static void assert_order_on(boxmesh mesh, int fine)
{
    int coarse = mesh.cells[0];
    const char *changes = shape_get(mesh.shape)->dims == 2
                              ? "constants/dims=2\nconstants/W=0\nDEFAULT/place=(x + y)"
                              : "";
    double before = error_of(&mesh, "validation/manufactured.ini", changes, 0.5);
    mesh.cells[0] = fine;
    double after = error_of(&mesh, "validation/manufactured.ini", changes, 0.5);
    assert_near(log(before / after) / log((double)fine / coarse), 3, 0.5);
}

static void assert_manufactured_order(shape_type shape, int coarse, int fine)
{
    assert_order_on((boxmesh){.shape = shape, .cells = {coarse}, .warp = 0.1, .seed = 1}, fine);
}

static void triangles_converge(void **state G_GNUC_UNUSED)
{
    assert_manufactured_order(SHAPE_TRI, 8, 16);
}

static void quadrilaterals_converge(void **state G_GNUC_UNUSED)
{
    assert_manufactured_order(SHAPE_QUAD, 8, 16);
}

static void tetrahedra_converge(void **state G_GNUC_UNUSED)
{
    assert_manufactured_order(SHAPE_TET, 4, 7);
}

static void prisms_converge(void **state G_GNUC_UNUSED)
{
    assert_manufactured_order(SHAPE_PRI, 5, 8);
}

static void pyramids_converge(void **state G_GNUC_UNUSED)
{
    assert_manufactured_order(SHAPE_PYR, 4, 6);
}

/* However fine the mesh is, these come no nearer to being affine. */
static void pyramids_with_random_bases_converge(void **state G_GNUC_UNUSED)
{
    assert_order_on((boxmesh){.shape = SHAPE_PYR, .cells = {4}, .jitter = 0.1, .seed = 1}, 6);
}

static void hexahedra_converge(void **state G_GNUC_UNUSED)
{
    assert_manufactured_order(SHAPE_HEX, 5, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vortex_converges_at_order_p_plus_one),
        cmocka_unit_test(couette_flow_settles_on_its_profiles),
        cmocka_unit_test(triangles_converge),
        cmocka_unit_test(quadrilaterals_converge),
        cmocka_unit_test(tetrahedra_converge),
        cmocka_unit_test(prisms_converge),
        cmocka_unit_test(pyramids_converge),
        cmocka_unit_test(pyramids_with_random_bases_converge),
        cmocka_unit_test(hexahedra_converge),
    };
    sandboxes_save_no_binaries();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
