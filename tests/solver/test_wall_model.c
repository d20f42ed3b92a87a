/* Modelled walls, against their laws solved by bisection. */
#include "results/fields.h"

#include <string.h>

#define WALL "soln-bcs-wall/"

static const char config[] = "[constants]\ngamma = 1.4\nmu = 1e-4\nPr = 0.7\n"
                             "[solver]\nsystem = navier-stokes\norder = 1\n"
                             "[solver-time-integrator]\nscheme = euler\ntend = 1.501\ndt = 0.001\n"
                             "[soln-bcs-wall]\ntype = modelled-isot-wall\ncpTw = 30\n"
                             "[soln-bcs-rest]\ntype = slp-adia-wall\n";

typedef struct {
    double mu, cp_tw; /* the second is 0 if the wall is adiabatic */
    double velocity[3];
} wall;

typedef struct {
    double stress[3], heat;
} load;

static double spalding_height(double u_plus)
{
    double x = 0.41 * u_plus;
    return u_plus + exp(-0.41 * 5.2) * (expm1(x) - x - x * x / 2 - x * x * x / 6);
}

static double spalding_velocity(double reynolds)
{
    double u_plus = 0;
    for (int bit = 7; bit > -60; bit--)
        if ((u_plus + ldexp(1, bit)) * spalding_height(u_plus + ldexp(1, bit)) < reynolds)
            u_plus += ldexp(1, bit);
    return u_plus;
}

static double kader_temperature(double y_plus)
{
    double blend = 0.01 * pow(0.7 * y_plus, 4) / (1 + 5 * pow(0.7, 3) * y_plus);
    double offset = pow(3.85 * cbrt(0.7) - 1.3, 2) + 2.12 * log(0.7);
    return 0.7 * y_plus * exp(-blend) + (2.12 * log(1 + y_plus) + offset) * exp(-1 / blend);
}

/* On the plane y = 0, from the state at a height. */
static load load_of(wall w, int dims, field_function *flow, double height)
{
    double u[5], slip[3] = {0}, kinetic = 0;
    flow(dims, (double[]){0, height, 0}, u);
    for (int d = 0; d < dims; d++) {
        slip[d] = d == 1 ? 0 : u[d + 1] / u[0] - w.velocity[d];
        kinetic += u[d + 1] * u[d + 1] / u[0] / 2;
    }
    double speed = hypot(slip[0], slip[2]), cp_t = 1.4 * (u[dims + 1] - kinetic) / u[0];
    double recovered = cbrt(0.7) * speed * speed / 2, cp_tw = w.cp_tw ? w.cp_tw : cp_t + recovered;
    double density = u[0] * cp_t / cp_tw, transformed = 0;
    for (int side = -1; side <= 1; side += 2) {
        double s = 0.5 + side / sqrt(12);
        transformed += speed / 2 / sqrt(1 + s * (cp_t + (1 - s) * recovered - cp_tw) / cp_tw);
    }
    double u_plus = spalding_velocity(density * transformed * height / w.mu);
    double stress = density * pow(transformed / u_plus, 2);
    double prandtl = kader_temperature(spalding_height(u_plus)) / u_plus;
    double heat = stress / speed * (cp_t + prandtl * speed * speed / 2 - cp_tw) / prandtl;
    return (load){{stress * slip[0] / speed, 0, stress * slip[2] / speed}, w.cp_tw ? heat : 0};
}

static void sheared(int dims, const double x[3], double *values)
{
    values[0] = 1.2 - 0.3 * x[1];
    values[1] = 0.5 + 2 * x[1];
    values[2] = 0.2 * x[1];
    values[3] = 0.3 - 3 * x[1];
    values[dims + 1] = 20 + 3 * x[1];
}

static sandbox *exported(const boxmesh *mesh, field_function *flow, int order, const char *changes)
{
    sandbox *box = case_new(mesh, config, changes);
    g_autofree char *text = sandbox_read(box, "case.ini");
    fields_write(box, (field_file){"mesh.msh", "flow.pyfrs", flow, order, .config = text});
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh flow.pyfrs wall.csv wall");
    return box;
}

/* The lowest cells are a quarter high, and their elements are turned every way. */
static void assert_law(shape_type shape, wall w, double height, const char *changes)
{
    boxmesh mesh = {.shape = shape,
                    .cells = {3, 2, 2},
                    .high = {2, 0.5, 1},
                    .sides = {{"rest", "rest"}, {"wall", "rest"}, {"rest", "rest"}},
                    .seed = 1};
    int dims = shape_get(shape)->dims;
    g_autoptr(sandbox) box = exported(&mesh, sheared, 1, changes);
    load exact = load_of(w, dims, sheared, height);
    assert_all_of_wall(box, "WallShear_x", exact.stress[0]);
    assert_all_of_wall(box, "WallShear_y", 0);
    if (dims == 3)
        assert_all_of_wall(box, "WallShear_z", exact.stress[2]);
    assert_all_of_wall(box, "HeatFlux", exact.heat);
}

static void every_element_follows_the_law(void **state G_GNUC_UNUSED)
{
    for (shape_type shape = 0; shape < (shape_type)SHAPE_ELEMENT_TYPES; shape++)
        assert_law(shape, (wall){1e-4, 30, {0}}, 0.75 * (shape == SHAPE_PYR ? 0.125 : 0.25), NULL);
}

static void an_adiabatic_wall_may_slide(void **state G_GNUC_UNUSED)
{
    assert_law(SHAPE_QUAD, (wall){1e-4, 0, {2}}, 0.25,
               WALL "type=modelled-adia-wall\n" WALL "u=2\n" WALL "v=1\n" WALL
                    "matching-height=1\nsolver/anti-alias=surf-flux\n"
                    "solver-interfaces-line/quad-deg=5");
}

static const boxmesh strip = {.shape = SHAPE_QUAD,
                              .cells = {24, 2},
                              .high = {24, 0.5},
                              .sides = {{"rest", "rest"}, {"wall", "rest"}}};

/* The wall's own velocity takes the matching point from y+ of 0, through 0.4, to 30,000. */
static void the_law_holds_at_any_reynolds_number(void **state G_GNUC_UNUSED)
{
    double u[4];
    sheared(2, (double[]){0, 0.1875, 0}, u);
    g_autofree char *changes =
        g_strdup_printf(WALL "u=%.17g - pow(2, floor(x) - 14)*min(floor(x), 1)", u[1] / u[0]);
    g_autoptr(sandbox) box = exported(&strip, sheared, 1, changes);
    g_autoptr(GArray) places = sandbox_column(box, "wall.csv", "x");
    for (guint i = 0; i < places->len; i++) {
        double cell = floor(g_array_index(places, double, i));
        wall w = {1e-4, 30, {u[1] / u[0] - pow(2, cell - 14)}};
        load exact = load_of(w, 2, sheared, 0.1875);
        assert_near(case_cell(box, "wall.csv", "WallShear_x", i), cell ? exact.stress[0] : 0,
                    1e-9 * exact.stress[0]);
        assert_near(case_cell(box, "wall.csv", "HeatFlux", i), exact.heat,
                    (cell ? 1e-8 : 1e-4) * fabs(exact.heat));
    }
}

/* A quarter of a ring, from the radius 1 to 1.5. */
static void bend(double x[3])
{
    double radius = 1 + x[1];
    x[1] = radius * cos(x[0]);
    x[0] = radius * sin(x[0]);
}

static const boxmesh ring = {.shape = SHAPE_QUAD,
                             .cells = {12, 2},
                             .high = {G_PI / 2, 0.5},
                             .sides = {{"rest", "rest"}, {"wall", "rest"}},
                             .order = 2,
                             .seed = 1,
                             .move = bend};

static void turning(int dims G_GNUC_UNUSED, const double x[3], double *values)
{
    memcpy(values, (double[]){1, x[1], -x[0], 20}, 4 * sizeof *values);
}

static void turning_above_a_plane(int dims, const double x[3], double *values)
{
    turning(dims, (double[]){0, 1 + x[1], 0}, values);
}

/* Its parabolas are within 3e-6 of the circles. */
static void a_curved_wall_follows_it(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = exported(&ring, turning, 2, "solver/order=2");
    load exact = load_of((wall){1e-4, 30, {0}}, 2, turning_above_a_plane, 0.1875);
    g_autoptr(GArray) heats = sandbox_column(box, "wall.csv", "HeatFlux");
    for (guint i = 0; i < heats->len; i++) {
        double torque =
            case_cell(box, "wall.csv", "WallShear_x", i) * case_cell(box, "wall.csv", "y", i) -
            case_cell(box, "wall.csv", "WallShear_y", i) * case_cell(box, "wall.csv", "x", i);
        assert_near(torque / exact.stress[0], 1, 1e-5);
        assert_near(g_array_index(heats, double, i) / exact.heat, 1, 1e-5);
    }
}

static double change_of(const sandbox *box, const char *heading)
{
    return (case_last(box, "totals.csv", heading) - case_cell(box, "totals.csv", heading, 0)) /
           0.001;
}

/* Two kinds of wall, one of which slides at 0.25, in a rough flow with the subgrid model. */
static void the_flow_loses_what_is_reported(void **state G_GNUC_UNUSED)
{
    boxmesh mesh = {.shape = SHAPE_QUAD,
                    .cells = {4, 3},
                    .high = {2, 1},
                    .sides = {[1] = {"wall", "rest"}},
                    .warp = 0.2,
                    .seed = 1};
    g_autoptr(sandbox) box = case_new(
        &mesh, config,
        "solver/subgrid-model=vreman\nsolver-time-integrator/tend=0.001\n" WALL "u=0.25\n"
        "soln-bcs-rest/type=modelled-adia-wall\nsoln-bcs-rest/matching-height=0.5\n"
        "soln-ics/rho=1 + 0.1*sin(9*x)\nsoln-ics/u=1 + y*cos(7*x)\nsoln-ics/v=0.1*x\nsoln-ics/p=9\n"
        "soln-plugin-fluidforce-wall/nsteps=1\nsoln-plugin-fluidforce-wall/file=a.csv\n"
        "soln-plugin-fluidforce-rest/nsteps=1\nsoln-plugin-fluidforce-rest/file=b.csv\n"
        "soln-plugin-integrate/nsteps=1\nsoln-plugin-integrate/file=totals.csv\n"
        "soln-plugin-integrate/int-mass=rho\nsoln-plugin-integrate/int-momentum=rho*u\n"
        "soln-plugin-integrate/int-energy=p/0.4 + rho*(u*u + v*v)/2\n"
        "soln-plugin-writer/dt-out=1\nsoln-plugin-writer/basename=out-{n}");
    case_run(box, 3);
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh out-0.pyfrs wall.csv wall");
    double floor = case_cell(box, "a.csv", "vx", 0), roof = case_cell(box, "b.csv", "vx", 0);
    assert_true(floor > 1e-3 && roof > 1e-3);
    assert_near(wall_integral(box, "WallShear_x", NULL), floor, 1e-14);
    assert_near(change_of(box, "int-mass"), 0, 1e-11);
    assert_near(change_of(box, "int-momentum"), -floor - roof, 1e-11);
    assert_near(change_of(box, "int-energy"), -wall_integral(box, "HeatFlux", NULL) - 0.25 * floor,
                1e-10);
}

static void forces_hold_in_single_precision(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box =
        case_new(&strip, config,
                 "backend/precision=single\nsolver-time-integrator/tend=0.001\n"
                 "soln-ics/rho=1.2 - 0.3*y\nsoln-ics/u=(0.5 + 2*y)/(1.2 - "
                 "0.3*y)\nsoln-ics/v=0.2*y/(1.2 - 0.3*y)\n"
                 "soln-ics/p=0.4*(20 + 3*y - (pow(0.5 + 2*y, 2) + 0.04*y*y)/(2.4 - 0.6*y))\n"
                 "soln-plugin-fluidforce-wall/nsteps=1\nsoln-plugin-fluidforce-wall/file=a.csv");
    case_run(box, 1);
    load exact = load_of((wall){1e-4, 30, {0}}, 2, sheared, 0.1875);
    assert_near(case_cell(box, "a.csv", "vx", 0) / (24 * exact.stress[0]), 1, 1e-5);
    assert_near(case_cell(box, "a.csv", "py", 0) / (24 * 0.4 * (20 - 0.25 / 2.4)), -1, 1e-5);
}

static void incompressible_shear(int dims G_GNUC_UNUSED, const double x[3], double *values)
{
    memcpy(values, (double[]){1, 0.5 + 2 * x[1], 0.2 * x[1]}, 3 * sizeof *values);
}

static void an_incompressible_average_follows_it(void **state G_GNUC_UNUSED)
{
    static const char text[] =
        "[constants]\nac-zeta = 3\nnu = 1e-4\n[solver]\nsystem = ac-navier-stokes\norder = 1\n"
        "[solver-time-integrator]\nformulation = dual\ntend = 2\ndt = 0.5\n"
        "pseudo-niters-max = 3\npseudo-resid-tol = 1e-3\n"
        "[soln-bcs-wall]\ntype = modelled-wall\nu = 0.125\n[soln-bcs-rest]\ntype = slp-wall\n"
        "[soln-plugin-tavg]\nnsteps = 1\ndt-out = 2\nbasename = mean\n"
        "avg-p = p\navg-u = u\navg-v = v\n";
    g_autoptr(sandbox) box = case_new(&strip, text, NULL);
    fields_write(box, (field_file){"mesh.msh", "mean.pyfrs", incompressible_shear, 1,
                                   "avg-p,avg-u,avg-v", text, .range = "[(0, 1.5)]"});
    sandbox_succeed(box, 1, "riffle export boundary mesh.msh mean.pyfrs wall.csv wall");
    assert_all_of_wall(box, "WallShear_x", pow(0.75 / spalding_velocity(0.75 * 0.1875 / 1e-4), 2));
}

static void the_sample_channel_is_sound(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_from_sample("channel", NULL);
    sandbox_succeed(box, 1, "riffle check mesh.msh case.ini");
}

static void a_point_outside_the_element_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(&ring, config,
                                      WALL "matching-height=1.5\nsoln-ics/rho=1\nsoln-ics/u=0\n"
                                           "soln-ics/v=0\nsoln-ics/p=1");
    sandbox_refuse(box, 1, "riffle run mesh.msh case.ini", "matching-height.*up to 1, but is 1.5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_element_follows_the_law),
        cmocka_unit_test(an_adiabatic_wall_may_slide),
        cmocka_unit_test(the_law_holds_at_any_reynolds_number),
        cmocka_unit_test(a_curved_wall_follows_it),
        cmocka_unit_test(the_flow_loses_what_is_reported),
        cmocka_unit_test(forces_hold_in_single_precision),
        cmocka_unit_test(an_incompressible_average_follows_it),
        cmocka_unit_test(the_sample_channel_is_sound),
        cmocka_unit_test(a_point_outside_the_element_is_refused),
    };
    sandboxes_save_no_binaries();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
