/* `riffle resample`, which needs no device. */
#include "results/fields.h"

#define RESAMPLE "riffle resample old.msh old.pyfrs new.msh new.ini new.pyfrs"

static boxmesh unit_box(int dims, int cells, uint32_t seed)
{
    return (boxmesh){.shape = dims == 3 ? SHAPE_HEX : SHAPE_QUAD,
                     .mixed = true,
                     .cells = {cells},
                     .high = {1, 1, 1},
                     .sides = {{"wall", "wall"}, {"wall", "wall"}, {"wall", "wall"}},
                     .seed = seed};
}

static sandbox *pair_new(boxmesh from, int order, field_function *function, boxmesh to)
{
    sandbox *box = sandbox_new();
    fields_write_mesh(box, "old.msh", from);
    fields_write_mesh(box, "new.msh", to);
    fields_write(box, (field_file){"old.msh", "old.pyfrs", function, .order = order});
    sandbox_write_config(box, "new.ini", fields_config, "solver/order=3");
    return box;
}

/* On a curved element of order 2, a quadratic is of order 4 in the reference shape. */
static void a_polynomial_is_moved_exactly(void **state)
{
    (void)state;
    for (int dims = 2; dims <= 3; dims++)
        for (int order = 1; order <= 2; order++) {
            boxmesh from = unit_box(dims, 2, 1), to = unit_box(dims, 3, 2);
            from.order = to.order = order;
            from.warp = to.warp = 0.1 * (order - 1);
            g_autoptr(sandbox) box = pair_new(from, 2 * order, quadratic_gas, to);
            sandbox_succeed(box, 1, RESAMPLE);
            assert_string_equal(box->out, "");
            assert_near(fields_error(box, "new.msh", "new.pyfrs", quadratic_gas), 0, 1e-11);

            g_autoptr(solution_reader) file = sandbox_open_solution(box, "new.pyfrs");
            assert_near(file->time, 1.5, 0);
            assert_int_equal(file->types[from.shape].order, 3);
            assert_matches(file->header->config, "order = 3.*soln-pts = ");
        }
}

/* PyFR's polynomials on a pyramid would not hold a quadratic over such bases. */
static void so_it_is_between_pyramids_with_any_bases(void **state G_GNUC_UNUSED)
{
    boxmesh from = unit_box(3, 2, 1), to = unit_box(3, 3, 2);
    from.jitter = to.jitter = 0.12;
    g_autoptr(sandbox) box = pair_new(from, 2, quadratic_gas, to);
    sandbox_succeed(box, 1, RESAMPLE);
    assert_near(fields_error(box, "new.msh", "new.pyfrs", quadratic_gas), 0, 1e-11);

    sandbox_succeed(box, 1, "riffle sampler plane new.msh new.pyfrs a.csv --at z=0.45 -n 9,9");
    for (size_t row = 0; row < 81; row++) {
        double x[3] = {case_cell(box, "a.csv", "x", row), case_cell(box, "a.csv", "y", row), 0.45};
        double exact[5];
        quadratic_gas(3, x, exact);
        assert_near(case_cell(box, "a.csv", "Density", row), exact[0], 1e-11);
    }
}

static void extruded_gas(int dims, const double x[3], double *values)
{
    quadratic_gas(dims, (double[]){x[0], x[1], 0}, values);
}

static void a_plane_flow_is_extruded(void **state)
{
    (void)state;
    boxmesh to = unit_box(3, 2, 2);
    to.low[2] = 3;
    to.high[2] = 7;
    g_autoptr(sandbox) box = pair_new(unit_box(2, 3, 1), 2, quadratic_gas, to);
    sandbox_succeed(box, 1, RESAMPLE " -i idw --iopt n:4 -P 1");
    assert_near(fields_error(box, "new.msh", "new.pyfrs", extruded_gas), 0, 1e-12);
    sandbox_refuse(box, 1, "riffle resample new.msh new.pyfrs old.msh new.ini flat.pyfrs",
                   "new.msh is 3D and old.msh is 2D");
}

static void clamped_gas(int dims, const double x[3], double *values)
{
    quadratic_gas(dims, (double[]){CLAMP(x[0], 0, 1), CLAMP(x[1], 0, 1), CLAMP(x[2], 0, 1)},
                  values);
}

static void points_outside_take_the_nearest_value(void **state)
{
    (void)state;
    for (int dims = 2; dims <= 3; dims++) {
        boxmesh from = unit_box(dims, 3, 1), to = unit_box(dims, 3, 2);
        from.sides[0][0] = from.sides[0][1] = NULL;
        to.low[0] = -0.1;
        to.high[1] = 5;
        g_autoptr(sandbox) box = pair_new(from, 2, quadratic_gas, to);
        sandbox_succeed(box, 1, RESAMPLE);
        assert_matches(box->out, "points lie outside the old solution, by up to 3.9");
        assert_near(fields_error(box, "new.msh", "new.pyfrs", clamped_gas), 0, 1e-8);
    }
}

static void left_gas(int dims, const double x[3], double *values)
{
    quadratic_gas(dims, (double[]){fmin(x[0], 0.5), x[1], 0}, values);
}

static void a_solution_of_a_region_ends_at_its_edge(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = pair_new(unit_box(2, 4, 1), 2, quadratic_gas, unit_box(2, 4, 1));
    fields_write(box, (field_file){"old.msh", "old.pyfrs", quadratic_gas, 2, .left_half = true});
    sandbox_succeed(box, 1, RESAMPLE);
    assert_near(fields_error(box, "new.msh", "new.pyfrs", left_gas), 0, 1e-8);
}

static void shocked_gas(int dims G_GNUC_UNUSED, const double x[3], double *values)
{
    values[0] = x[0] < 0.4 ? 1 : 0.001;
    values[1] = values[2] = 0;
    values[3] = 2.5 * values[0];
}

static void a_shock_stays_physical(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = pair_new(unit_box(2, 3, 1), 3, shocked_gas, unit_box(2, 5, 2));
    sandbox_succeed(box, 1, RESAMPLE);
    assert_matches(box->out, "not physical at \\d+ of the new points");
    g_autoptr(GArray) values = sandbox_values(box, "new.pyfrs");
    for (guint i = 0; i < values->len; i++)
        assert_true(g_array_index(values, double, i) >= 0);
}

static void stepped_gas(int dims, const double x[3], double *values)
{
    quadratic_gas(dims, x, values);
    values[0] = x[0] < 0.5 ? 1 : 2;
}

static void jumps_between_elements_outlast_a_change_of_points(void **state)
{
    (void)state;
    boxmesh mesh = unit_box(2, 2, 1);
    mesh.mixed = false;
    g_autoptr(sandbox) box = pair_new(mesh, 2, stepped_gas, mesh);
    sandbox_write_config(box, "new.ini", fields_config,
                         "solver-elements-quad/soln-pts=gauss-legendre-lobatto");
    sandbox_write(box, "old.ini", fields_config);
    sandbox_succeed(box, 1, RESAMPLE);
    sandbox_succeed(box, 1, "riffle resample new.msh new.pyfrs old.msh old.ini back.pyfrs");
    assert_near(fields_error(box, "old.msh", "back.pyfrs", stepped_gas), 0, 1e-13);
}

static void an_average_keeps_its_fields(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = pair_new(unit_box(2, 2, 1), 2, quadratic_gas, unit_box(2, 3, 2));
    fields_write(
        box,
        (field_file){
            "old.msh", "old.pyfrs", quadratic_gas, 2, "avg-a,avg-b,fun-avg-c",
            "[constants]\nk = 3\n[soln-plugin-tavg]\navg-a = rho\navg-b = u\nfun-avg-c = k*a\n",
            .range = "[(1, 1.5)]"});
    sandbox_succeed(box, 1, RESAMPLE);
    assert_near(fields_error(box, "new.msh", "new.pyfrs", quadratic_gas), 0, 1e-12);
    g_autoptr(solution_reader) file = sandbox_open_solution(box, "new.pyfrs");
    assert_string_equal(file->header->prefix, "tavg");
    assert_string_equal(file->header->fields[1], "avg-b");
    sandbox_succeed(box, 1, "riffle tavg profile new.msh new.pyfrs mean.csv --over x,y");
    assert_near(case_last(box, "mean.csv", "fun-avg-c"), 3 * (2 + 0.3 / 4), 1e-12);
}

static void bad_input_is_refused_and_loses_nothing(void **state)
{
    (void)state;
    boxmesh far = unit_box(2, 2, 2);
    far.low[0] = 100;
    far.high[0] = 200;
    g_autoptr(sandbox) box = pair_new(unit_box(2, 2, 1), 2, quadratic_gas, far);
    sandbox_write(box, "new.pyfrs", "precious");
    sandbox_refuse(box, 1, RESAMPLE, "no solution point of new.msh lies in old.msh");
    sandbox_refuse(box, 1, RESAMPLE " -i weno", "no interpolator 'weno'");
    sandbox_refuse(box, 1, "riffle resample old.msh old.pyfrs new.msh new.ini ./old.pyfrs",
                   "would replace old.pyfrs");
    sandbox_refuse(box, 1, "riffle resample old.msh old.pyfrs new.pyfrs new.ini new.msh",
                   "ends in .pyfrs");
    sandbox_refuse(box, 1, "riffle resample old.msh old.pyfrs old.msh new.ini none/new.pyfrs",
                   "none");
    sandbox_refuse(box, 1, "riffle resample new.msh old.pyfrs old.msh new.ini new.pyfrs",
                   "belongs to another mesh");
    sandbox_write_config(box, "new.ini", fields_config,
                         "solver/system=burgers\nconstants/nu=1\nsoln-bcs-wall/type=outflow");
    sandbox_refuse(box, 1, RESAMPLE, "state of Euler, and lacks the variable u of");
    g_autofree char *kept = sandbox_read(box, "new.pyfrs");
    assert_string_equal(kept, "precious");
    assert_near(fields_error(box, "old.msh", "old.pyfrs", quadratic_gas), 0, 0);
}

static void three_ranks_write_what_one_does(void **state)
{
    (void)state;
    boxmesh to = unit_box(2, 24, 2);
    to.high[0] = 1.2;
    g_autoptr(sandbox) box = pair_new(unit_box(2, 4, 1), 3, shocked_gas, to);
    sandbox_succeed(box, 1, RESAMPLE);
    g_autofree char *notes = g_strdup(box->out);
    sandbox_succeed(box, 3, "riffle resample old.msh old.pyfrs new.msh new.ini three.pyfrs");
    assert_string_equal(box->out, notes);
    assert_near(sandbox_difference(box, "new.pyfrs", box, "three.pyfrs"), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_polynomial_is_moved_exactly),
        cmocka_unit_test(so_it_is_between_pyramids_with_any_bases),
        cmocka_unit_test(a_plane_flow_is_extruded),
        cmocka_unit_test(points_outside_take_the_nearest_value),
        cmocka_unit_test(a_solution_of_a_region_ends_at_its_edge),
        cmocka_unit_test(a_shock_stays_physical),
        cmocka_unit_test(jumps_between_elements_outlast_a_change_of_points),
        cmocka_unit_test(an_average_keeps_its_fields),
        cmocka_unit_test(bad_input_is_refused_and_loses_nothing),
        cmocka_unit_test(three_ranks_write_what_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
