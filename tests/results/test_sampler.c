/* `riffle sampler`, on the known flow of the tests of export. */
#include "export/sample.h"

#include "results/fields.h"

#include <string.h>

static sandbox *box_new(int dims)
{
    sandbox *box = sandbox_new();
    assert_true(sample_write(box->folder, dims, false, NULL));
    sandbox_write(box, "taps.csv",
                  dims == 2 ? "x,y\n0.3,0.7\n\n1,0.5\n0.01,0.02\n" : "0.3 0.7 0.1\n1\t0.5\t1\n");
    return box;
}

/* Checks every row that has values, and counts them. */
static size_t check_flow(const sandbox *box, const char *name, int dims)
{
    const char *const headings[] = {"Density", "Velocity_x", "Velocity_y", "Velocity_z",
                                    "Pressure"};
    g_autoptr(GArray) rows = sandbox_column(box, name, "x");
    size_t inside = 0;
    for (guint row = 0; row < rows->len; row++) {
        double x[3] = {0}, flow[5], gradient[5][3];
        for (int d = 0; d < dims; d++)
            x[d] = case_cell(box, name, (char[]){"xyz"[d], 0}, row);
        if (x[0] > 1) {
            assert_true(isnan(case_cell(box, name, "Density", row)));
            continue;
        }
        inside++;
        sample_flow(dims, x, flow);
        sample_gradient(dims, x, gradient);
        for (int v = 0; v < 5; v++)
            if (v != 3 || dims == 3)
                assert_near(case_cell(box, name, headings[v], row), flow[v], 1e-11);
        assert_near(case_cell(box, name, "Grad_Velocity_xy", row), gradient[1][1], 1e-9);
    }
    return inside;
}

static void points_lines_and_planes_hold_the_flow(void **state)
{
    (void)state;
    g_autoptr(sandbox) flat = box_new(2), deep = box_new(3);
    sandbox_succeed(flat, 1,
                    "riffle sampler points box.msh late.pyfrs taps.csv a.csv -f gradients");
    assert_int_equal(check_flow(flat, "a.csv", 2), 3);
    sandbox_succeed(
        flat, 1,
        "riffle sampler line box.msh late.pyfrs b.csv --from '(0, 0)' --to 1.2,0.9 -n 5 "
        "-f gradients");
    assert_matches(flat->err, "1 of 5 points are outside");
    assert_int_equal(check_flow(flat, "b.csv", 2), 4);
    assert_near(case_last(flat, "b.csv", "s"), 1.5, 1e-15);
    g_autofree char *text = sandbox_read(flat, "b.csv");
    assert_matches(text, "^x,y,s,Density,Velocity_x,Velocity_y,Velocity_z,Pressure,");

    sandbox_succeed(deep, 1,
                    "riffle sampler plane box.msh late.pyfrs c.csv --at y=0.3 -n 7,4 -f gradients");
    assert_int_equal(check_flow(deep, "c.csv", 3), 28);
    assert_near(case_cell(deep, "c.csv", "x", 6), 1, 0);
    assert_near(case_cell(deep, "c.csv", "z", 7), 1.0 / 3, 1e-15);
    assert_near(case_last(deep, "c.csv", "y"), 0.3, 0);
}

static void a_grid_leaves_out_the_cells_beyond_the_mesh(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = box_new(2);
    sandbox_succeed(box, 1,
                    "riffle sampler plane box.msh mean.pyfrs a.vtu --from -0.5,0 --to 1,0 "
                    "--across -0.5,1 -n 4,3");
    g_autofree char *text = sandbox_read(box, "a.vtu");
    assert_matches(text, "NumberOfPoints=\"12\" NumberOfCells=\"4\".*Name=\"rhou\"");
}

/* The corner at x = 1.5 is outside, and with it one of the four small triangles. */
static void an_stl_surface_holds_the_flow(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = box_new(3);
    sandbox_write(box, "sail.stl",
                  "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0.25\nvertex 1.5 0.5 0.5\n"
                  "vertex 0.25 1 0.75\nendloop\nendfacet\nendsolid\n");
    sandbox_succeed(box, 1,
                    "riffle export stl box.msh late.pyfrs a.csv sail.stl -d 2 -f gradients");
    assert_int_equal(check_flow(box, "a.csv", 3), 5);
    assert_near(case_cell(box, "a.csv", "z", 1), 0.375, 0);

    sandbox_refuse(box, 1, "riffle export stl box.msh late.pyfrs a.vtu sail", "riffle import");
    sandbox_refuse(box, 1, "riffle export stl box.msh late.pyfrs a.vtu", "usage");
    sandbox_succeed(box, 1, "riffle import box.msh box.pyfrm");
    sandbox_succeed(box, 1, "riffle region add box.pyfrm sail.stl sail");
    sandbox_succeed(box, 1, "riffle export stl box.pyfrm late.pyfrs a.vtu sail sail.stl -d 2");
    g_autofree char *text = sandbox_read(box, "a.vtu");
    assert_matches(text, "NumberOfPoints=\"12\" NumberOfCells=\"6\"");
}

static void variables_are_printed_as_pyfr_prints_them(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = box_new(2);
    fields_write(box, (field_file){"box.msh", "gas.pyfrs", quadratic_gas, .order = 2});
    double u[5];
    quadratic_gas(2, (double[]){0.3, 0.7, 0}, u);
    sandbox_succeed(box, 1, "riffle sampler sample box.msh gas.pyfrs -p taps.csv --skip 1");
    assert_matches(box->out, "^x\ty\trho\trhou\trhov\tE\n0.3\t0.7\t2.06");
    g_autofree char *alone = g_strdup(box->out);

    sandbox_succeed(box, 1,
                    "riffle sampler sample box.msh gas.pyfrs -p taps.csv -f primitive -s ,");
    sandbox_write(box, "out.csv", box->out);
    assert_near(case_cell(box, "out.csv", "u", 0), u[1] / u[0], 1e-13);
    assert_near(case_cell(box, "out.csv", "p", 0),
                0.4 * (u[3] - 0.5 * (u[1] * u[1] + u[2] * u[2]) / u[0]), 1e-13);

    /* The conservative variables of this flow are of a higher degree than the elements. */
    sandbox_succeed(box, 1,
                    "riffle sampler sample box.msh gradients.pyfrs -p taps.csv -f primitive -s ,");
    sandbox_write(box, "out.csv", box->out);
    assert_near(case_cell(box, "out.csv", "grad_u_y", 0), SAMPLE_STORED_SCALE * 1.4, 1e-4);

    sandbox_succeed(box, 3, "riffle sampler sample box.msh gas.pyfrs -p taps.csv");
    assert_string_equal(box->out, alone);
}

static void sets_of_points_are_kept_in_a_mesh(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = box_new(2);
    sandbox_refuse(box, 1, "riffle sampler add box.msh taps.csv", "riffle import");
    sandbox_succeed(box, 1, "riffle import box.msh box.pyfrm");
    sandbox_succeed(box, 1, "riffle sampler add box.pyfrm taps.csv");
    sandbox_refuse(box, 1, "riffle sampler add box.pyfrm taps.csv", "-f replaces it");
    sandbox_succeed(box, 1, "riffle sampler add box.pyfrm taps.csv few --skip 2");
    sandbox_succeed(box, 1, "riffle sampler add box.pyfrm taps.csv few --skip 4 -f");
    sandbox_succeed(box, 1, "riffle sampler list box.pyfrm");
    assert_string_equal(box->out, "name\tnpts\nfew\t1\ntaps\t3\n");
    sandbox_succeed(box, 1, "riffle sampler dump box.pyfrm taps -s ,");
    assert_string_equal(box->out, "x,y\n0.3,0.7\n1.0,0.5\n0.01,0.02\n");

    sandbox_succeed(box, 1, "riffle sampler sample box.pyfrm late.pyfrs -p taps.csv");
    g_autofree char *from_file = g_strdup(box->out);
    sandbox_succeed(box, 1, "riffle sampler sample box.pyfrm late.pyfrs -n taps");
    assert_string_equal(box->out, from_file);

    /* A monitor's points are found before anything is compiled. */
    sandbox_write_config(box, "case.ini", fields_config,
                         "soln-bcs-inlet/type=sup-out-fn\nsoln-plugin-sampler/nsteps=1\n"
                         "soln-plugin-sampler/file=p.csv\nsoln-plugin-sampler/samp-pts=few");
    const char *reading = "riffle resample box.pyfrm late.pyfrs box.pyfrm case.ini new.pyfrs";
    sandbox_succeed(box, 1, reading);
    sandbox_succeed(box, 1, "riffle sampler remove box.pyfrm few");
    sandbox_refuse(box, 1, reading, "samp-pts.*no set of points 'few'; it has taps");
    sandbox_refuse(box, 1, "riffle sampler remove box.pyfrm few", "no set of points");
    sandbox_refuse(box, 1, "riffle sampler add box.pyfrm taps.csv a/b", "only letters");
}

#define LINE "riffle sampler line box.msh late.pyfrs out.csv "
#define POINTS "riffle sampler points box.msh late.pyfrs bad.csv "

static void bad_input_is_refused_and_loses_nothing(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = box_new(2);
    sandbox_write(box, "out.csv", "precious");
    sandbox_refuse(box, 1, "riffle sampler", "too few");
    sandbox_refuse(box, 1, "riffle sampler lien", "did you mean 'line'");
    sandbox_refuse(box, 1, LINE "--from 0,0", "needs --from and --to");
    sandbox_refuse(box, 1, LINE "--from 0,0,0 --to 1,1", "--from takes 2 numbers");
    sandbox_refuse(box, 1, LINE "--from 0,0 --to 0,0", "some distance");
    sandbox_refuse(box, 1, LINE "--from 0,0 --to 1,1 -n 1", "from 2");
    sandbox_refuse(box, 1, LINE "--from 0,0 --to 1,1 -n 1e12", "more than");
    sandbox_refuse(box, 1, LINE "--from 0,0 --to 1,1 -f mac", "did you mean 'mach'");
    sandbox_refuse(box, 1, LINE "--from 2,0 --to 3,1", "whole line is outside");
    sandbox_refuse(box, 1, "riffle sampler plane box.msh late.pyfrs out.csv --at z=0", "3D");
    sandbox_refuse(
        box, 1,
        "riffle sampler plane box.msh late.pyfrs out.csv --from 0,0 --to 1,1 --across 0.3,0.3",
        "off the line");
    sandbox_refuse(box, 1, "riffle sampler sample box.msh late.pyfrs", "either --pts");
    sandbox_refuse(box, 1, "riffle sampler sample box.msh mean.pyfrs -p taps.csv -f primitive",
                   "needs a flow's state");
    sandbox_refuse(box, 1, "riffle sampler sample box.msh late.pyfrs -p late.pyfrs", "not text");
    sandbox_refuse(box, 1, "riffle sampler sample box.msh late.pyfrs -p /dev/zero", "not text");
    sandbox_refuse(box, 1, POINTS "out.csv", "cannot read bad.csv");

    sandbox_write(box, "bad.csv", "0.1,0.2\n3,0.2\n");
    sandbox_refuse(box, 1, POINTS "out.csv", "point 2, \\(3, 0.2\\), is outside");
    sandbox_refuse(box, 1, POINTS "bad.csv", "would replace bad.csv");
    sandbox_refuse(box, 1, POINTS "out.txt", ".csv or .vtu");
    g_autofree char *kept = sandbox_read(box, "out.csv");
    assert_string_equal(kept, "precious");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_lines_and_planes_hold_the_flow),
        cmocka_unit_test(a_grid_leaves_out_the_cells_beyond_the_mesh),
        cmocka_unit_test(an_stl_surface_holds_the_flow),
        cmocka_unit_test(variables_are_printed_as_pyfr_prints_them),
        cmocka_unit_test(sets_of_points_are_kept_in_a_mesh),
        cmocka_unit_test(bad_input_is_refused_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
