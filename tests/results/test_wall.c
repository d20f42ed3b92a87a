/* Wall fields of `riffle export boundary`. */
#include "results/fields.h"

#include <string.h>

/* Couette flow with the heat of its own friction, between y = 0 and 1: u = 3y, and cp T is
 * 20 + Pr u (3 - u)/2. Density is uniform here, so that the elements hold it exactly. Its mesh and
 * scheme are those of the monitors' exact tests, and so are most of its kernels. */
static const char couette[] =
    "[constants]\ngamma = 1.4\nmu = 0.1\nPr = 0.7\n"
    "[solver]\nsystem = navier-stokes\norder = 4\n"
    "[solver-time-integrator]\nscheme = euler\ncontroller = none\ntend = 1.5\ndt = 0.001\n"
    "[soln-bcs-wall]\ntype = no-slp-adia-wall\n[soln-bcs-rest]\ntype = sup-out-fn\n"
    "[reference]\nrho = 2\nu = 3\np = 5\n"
    "[soln-plugin-tavg]\nnsteps = 1\ndt-out = 1\nbasename = mean\n"
    "avg-pressure = p\navg-uu = u*u\navg-u = u\navg-v = v\navg-r = rho\n";

static double couette_pressure(double y)
{
    return 2 * (20 + 0.7 * 9 * y * (1 - y) / 2) * 0.4 / 1.4;
}

static void couette_state(int dims, const double x[3], double *values)
{
    values[0] = 2;
    values[1] = 6 * x[1];
    values[2] = values[3] = 0;
    values[dims + 1] = couette_pressure(x[1]) / 0.4 + 9 * x[1] * x[1];
}

static void couette_means(int dims G_GNUC_UNUSED, const double x[3], double *values)
{
    memcpy(values, (double[]){couette_pressure(x[1]), 77, 3 * x[1], 0, 2}, 5 * sizeof *values);
}

static const boxmesh curved = {.shape = SHAPE_QUAD,
                               .mixed = true,
                               .cells = {3, 6},
                               .high = {2, 1},
                               .sides = {{"rest", "rest"}, {"wall", "rest"}},
                               .order = 2,
                               .warp = 0.2,
                               .seed = 1};

static sandbox *couette_new(boxmesh mesh, int order)
{
    g_autofree char *changes = g_strdup_printf("solver/order=%d\nreference/area=1", order);
    sandbox *box = case_new(&mesh, couette, changes);
    g_autofree char *config = sandbox_read(box, "case.ini");
    fields_write(box,
                 (field_file){"mesh.msh", "flow.pyfrs", couette_state, order, .config = config});
    return box;
}

/* All the work of the moving wall, mu U^2, leaves as heat, half through each wall. */
static void assert_couette(const sandbox *box)
{
    assert_all_of_wall(box, "Normal_y", -1);
    assert_all_of_wall(box, "WallShear_x", 0.3);
    assert_all_of_wall(box, "WallShear_y", 0);
    assert_all_of_wall(box, "HeatFlux", 0.1 * 9 / 2);
    assert_all_of_wall(box, "Cf", 0.3 / 9);
    assert_all_of_wall(box, "Cp", (couette_pressure(0) - 5) / 9);
    assert_near(wall_integral(box, "WallShear_x", NULL), 0.6, 1e-9);
}

static void couette_flow_has_its_shear_and_heat(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = couette_new(curved, 4);
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh flow.pyfrs wall.csv wall");
    assert_couette(box);
    g_autoptr(GArray) along = sandbox_column(box, "wall.csv", "s");
    for (guint i = 0; i < along->len; i++) {
        assert_near(g_array_index(along, double, i), case_cell(box, "wall.csv", "x", i), 1e-12);
        assert_true(!i || g_array_index(along, double, i) > g_array_index(along, double, i - 1));
    }

    sandbox_succeed(box, 1, "riffle export boundary mesh.msh flow.pyfrs wall.vtu wall -f mach");
    g_autofree char *text = sandbox_read(box, "wall.vtu");
    assert_matches(text, "\"Mach\".*\"Cp\".*\"WallShear\" NumberOfComponents=\"3\".*\"YPlus\"");
}

static void an_average_gives_the_same(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = couette_new(curved, 4);
    field_file file = {
        "mesh.msh", "mean.pyfrs",         couette_means, 4, "avg-pressure,avg-uu,avg-u,avg-v,avg-r",
        couette,    .range = "[(0, 1.5)]"};
    fields_write(box, file);
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh mean.pyfrs wall.csv wall");
    assert_couette(box);
    assert_all_of_wall(box, "avg-uu", 77);

    file.fields = "avg-pressure,avg-uu,avg-u";
    fields_write(box, file);
    sandbox_refuse(box, 1, "riffle export boundary mesh.msh mean.pyfrs wall.csv -f wall",
                   "needs avg-rho = rho, avg-v = v");
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh mean.pyfrs wall.vtu");
    assert_matches(box->out, "no wall fields, since mean.pyfrs lacks");
}

/* The first of three Gauss points lies 0.1127 of the way across an element. */
static void y_plus_is_that_of_the_first_solution_point(void **state G_GNUC_UNUSED)
{
    boxmesh mesh = {.shape = SHAPE_HEX,
                    .cells = {2, 4, 2},
                    .high = {2, 1, 1},
                    .sides = {{"rest", "rest"}, {"wall", "rest"}, {"rest", "rest"}},
                    .seed = 2};
    g_autoptr(sandbox) box = couette_new(mesh, 2);
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh flow.pyfrs wall.csv wall");
    assert_couette(box);
    assert_all_of_wall(box, "YPlus", 0.25 * (1 - sqrt(0.6)) / 2 * sqrt(0.3 * 2) / 0.1);
}

/* It slips on the wall and jumps between elements, so the correction changes its gradients. */
static void rough_state(int dims G_GNUC_UNUSED, const double x[3], double *values)
{
    memcpy(values, (double[]){1.5 + 0.3 * sin(9 * x[0]), cos(7 * x[0] + x[1]), x[0] * x[1], 9},
           4 * sizeof *values);
}

static void a_closed_wall_adds_up_to_the_force_of_the_monitor(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = couette_new(curved, 4);
    fields_write(box, (field_file){"mesh.msh", "flow.pyfrs", rough_state, 4, .config = couette});
    g_autofree char *with_forces = config_changed(
        couette, "-soln-plugin-tavg\nsolver-time-integrator/tend=1.500001\n"
                 "soln-plugin-fluidforce-wall/nsteps=1\nsoln-plugin-fluidforce-wall/file=a.csv\n"
                 "soln-plugin-fluidforce-rest/nsteps=1\nsoln-plugin-fluidforce-rest/file=b.csv");
    sandbox_write(box, "case.ini", with_forces);
    sandbox_succeed(box, 1, "riffle restart mesh.msh flow.pyfrs case.ini");
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh final-1.pyfrs wall.csv");

    const char *const pairs[][3] = {{"px", "WallPressure", "Normal_x"},
                                    {"py", "WallPressure", "Normal_y"},
                                    {"vx", "WallShear_x", NULL},
                                    {"vy", "WallShear_y", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        double force = case_last(box, "a.csv", pairs[i][0]) + case_last(box, "b.csv", pairs[i][0]);
        assert_true(fabs(force) > 1e-3);
        assert_near(wall_integral(box, pairs[i][1], pairs[i][2]), force, 1e-11);
    }
    /* One loop, which starts at (2, 0) and goes up. */
    assert_all_of_wall(box, "part", 1);
    assert_near(case_cell(box, "wall.csv", "s", 0), case_cell(box, "wall.csv", "y", 0), 1e-12);
    assert_near(case_last(box, "wall.csv", "s"), 4 + case_last(box, "wall.csv", "x"), 1e-12);
}

/* The part up to x = 0.5 holds one layer of cells along the wall, and then two. */
static void a_region_gives_what_it_can(void **state G_GNUC_UNUSED)
{
    boxmesh mesh = curved;
    mesh.sides[0][0] = "wall";
    mesh.sides[1][0] = "rest";
    mesh.mixed = false;
    mesh.order = 1;
    mesh.warp = 0;
    for (int layers = 1; layers <= 2; layers++) {
        mesh.high[0] = 1.5 / layers;
        g_autoptr(sandbox) box = couette_new(mesh, 4);
        field_file file = {"mesh.msh", "flow.pyfrs", rough_state, 4, .config = couette};
        fields_write(box, file);
        sandbox_succeed(box, 1, "riffle export boundary mesh.msh flow.pyfrs whole.csv wall");
        file.left_half = true;
        fields_write(box, file);
        sandbox_succeed(box, 1, "riffle export boundary mesh.msh flow.pyfrs wall.csv wall");
        assert_matches(box->out, layers == 1 ? "no friction.*region-expand = 1" : "^$");

        g_autofree char *text = sandbox_read(box, "wall.csv");
        assert_matches(text, layers == 1 ? ",Cp\n" : ",YPlus\n");
        const char *heading = layers == 1 ? "Cp" : "Cf";
        g_autoptr(GArray) whole = sandbox_column(box, "whole.csv", heading);
        for (guint i = 0; i < whole->len; i++)
            assert_near(case_cell(box, "wall.csv", heading, i), g_array_index(whole, double, i),
                        1e-11);
    }
}

static void no_device_is_needed_unless_they_are_wanted(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = couette_new(curved, 4);
    g_autofree char *plain = config_changed(couette, "-reference");
    fields_write(box, (field_file){"mesh.msh", "plain.pyfrs", couette_state, 4, .config = plain});
    sandbox_succeed(box, 1,
                    "riffle export boundary mesh.msh plain.pyfrs wall.csv wall -c case.ini");
    assert_couette(box);

    box->environment = g_environ_setenv(box->environment, "RIFFLE_DEVICE_ID", "99", true);
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh plain.pyfrs wall.vtu");
    sandbox_refuse(box, 1, "riffle export boundary mesh.msh plain.pyfrs wall.csv", "device");
    assert_couette(box);
    sandbox_refuse(box, 1, "riffle export boundary mesh.msh flow.pyfrs wall wall.csv",
                   "no solution wall; .*names come after");
    sandbox_refuse(box, 1, "riffle export boundary mesh.msh flow.pyfrs wall.csv -d 2",
                   "a table has no cells");
    sandbox_refuse(box, 1, "riffle export volume mesh.msh flow.pyfrs all.csv", "only a boundary");
    sandbox_refuse(box, 1, "riffle export volume mesh.msh flow.pyfrs all.vtu -f wall",
                   "only a boundary");
    sandbox_refuse(box, 1, "riffle export boundary mesh.msh flow.pyfrs wall.csv -c none.ini",
                   "cannot read the config none.ini");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(couette_flow_has_its_shear_and_heat),
        cmocka_unit_test(an_average_gives_the_same),
        cmocka_unit_test(y_plus_is_that_of_the_first_solution_point),
        cmocka_unit_test(a_closed_wall_adds_up_to_the_force_of_the_monitor),
        cmocka_unit_test(a_region_gives_what_it_can),
        cmocka_unit_test(no_device_is_needed_unless_they_are_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
