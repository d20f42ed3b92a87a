/* The backend writes other code for a GPU than for a CPU, and either runs on any device. The other
 * tests hold these same cases to exact solutions in the device's own layout. */
#include "support/cases.h"

/* Returns with the results of the GPU's layout in the sandbox. */
static void assert_layouts_agree(sandbox *box, const char *result)
{
    g_autofree char *set_aside = g_strdup_printf("mv %s cpu.pyfrs", result);
    sandbox_succeed(box, 1, "env RIFFLE_LAYOUT=cpu riffle run mesh.msh case.ini");
    sandbox_succeed(box, 1, set_aside);
    sandbox_succeed(box, 1, "find . ( -name *.csv -o -name *-*.pyfrs ) -delete");
    sandbox_succeed(box, 1,
                    "env RIFFLE_LAYOUT=gpu RIFFLE_FUSION=require riffle run mesh.msh case.ini");
    assert_near(sandbox_difference(box, "cpu.pyfrs", box, result), 0, 1e-12);
}

#define BRIEF                                                                                      \
    "solver-time-integrator/tend=0.02\nsoln-plugin-integrate/nsteps=4\n"                           \
    "soln-plugin-writer/dt-out=1\nsoln-plugin-writer/basename=out-{n}\n"

/* A wave that stood still would err by more than `most`. */
static void assert_manufactured(const boxmesh *mesh, const char *changes, double most)
{
    g_autofree char *config = case_read_config("validation/manufactured.ini");
    g_autoptr(sandbox) box = case_new(mesh, config, changes);
    assert_layouts_agree(box, "out-1.pyfrs");
    assert_near(case_last(box, "error.csv", "t"), 0.02, 1e-12);
    assert_near(sqrt(case_last(box, "error.csv", "int-error")), 0, most);
}

static void viscous_flow_on_hexahedra(void **state G_GNUC_UNUSED)
{
    const boxmesh mesh = {.shape = SHAPE_HEX, .cells = {11}, .warp = 0.1, .seed = 1};
    assert_manufactured(&mesh, BRIEF, 2e-3);
}

static void viscous_flow_on_tetrahedra(void **state G_GNUC_UNUSED)
{
    const boxmesh mesh = {.shape = SHAPE_TET, .cells = {11}, .warp = 0.1, .seed = 1};
    assert_manufactured(&mesh, BRIEF, 2e-3);
}

static void walls_on_triangles_and_quadrilaterals(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_from_sample("couette", "-soln-plugin-writer\n" BRIEF);
    assert_layouts_agree(box, "out-1.pyfrs");
}

#define SHORT_TUBE "solver-time-integrator/tend=0.005\nsoln-plugin-writer/basename=out-{n}\n"

static void the_entropy_filter(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_from_sample("sod", SHORT_TUBE);
    assert_layouts_agree(box, "out-1.pyfrs");
}

/* See RF_SAME_EACH_TURN in fused.cl. */
static void the_entropy_filter_at_order_4(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_from_sample("sod", SHORT_TUBE "solver/order=4");
    assert_layouts_agree(box, "out-1.pyfrs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(viscous_flow_on_hexahedra),
        cmocka_unit_test(viscous_flow_on_tetrahedra),
        cmocka_unit_test(walls_on_triangles_and_quadrilaterals),
        cmocka_unit_test(the_entropy_filter),
        cmocka_unit_test(the_entropy_filter_at_order_4),
    };
    sandboxes_save_no_binaries();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
