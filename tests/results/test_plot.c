/* What `riffle plot` chooses to draw, and that gnuplot draws it. */
#include "results/plot.h"

#include "support/sandbox.h"

#include <string.h>

static const plot_options usual = {.from = -INFINITY, .to = INFINITY};

/* Such as "Cl(t)[2] Cp(x)[1,down]": each panel's labels, curves and axis. */
static void assert_panels(const char *text, plot_options options, const char *expected)
{
    g_autoptr(sandbox) box = sandbox_new();
    sandbox_write(box, "a.csv", text);
    g_autofree char *path = sandbox_path(box, "a.csv");
    g_autoptr(GPtrArray) panels = plot_panels(&path, 1, &options, NULL);
    assert_non_null(panels);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < panels->len; i++) {
        const figure_panel *panel = panels->pdata[i];
        g_string_append_printf(found, "%s%s(%s)[%u%s%s]", i ? " " : "", panel->y_label,
                               panel->x_label, panel->curves->len, panel->logarithmic ? ",log" : "",
                               panel->upside_down ? ",down" : "");
    }
    assert_string_equal(found->str, expected);
}

static void each_kind_of_table_gets_its_own_panels(void **state G_GNUC_UNUSED)
{
    const char *const cases[][2] = {
        {"t,order,drop,rho,E\n1,1,1,2,3\n2,1,0.5,1,2\n", "residual(iteration)[3,log]"},
        {"n,t,i,p,u\n1,0,1,-,-\n2,0,2,1,2\n", "residual(iteration)[2,log]"},
        {"t,rho,E\n1,1,2\n2,1e-6,-1\n", "rho(t)[1,log] E(t)[1]"},
        {"t,px,py,Cl,Cd,Cm,Clp\n0,1,1,1,1,1,1\n", "Cl(t)[1] Cd(t)[1] Cm(t)[1]"},
        {"alpha,Cl,Cd,Cm\n0,0,1,0\n2,1,2,1\n", "Cl(alpha)[1] Cd(alpha)[1] Cm(alpha)[1] Cl(Cd)[1]"},
        {"t,x,y,u\n0,0,0,1\n0,1,0,2\n1,0,0,3\n1,1,0,4\n", "u(t)[2]"},
        {"t,x,y,z,mag,arrival\n0,9,0,0,1,9\n0,5,0,0,2,5\n", "mag(arrival)[2]"},
        {"x,y,s,part,area,Density,Cp,Cf\n0,0,0,1,1,1,1,1\n", "Cp(x)[1,down] Cf(x)[1]"},
        {"x,y,s,Density,Velocity_z\n0,0,0,1,0\n0,1,1,nan,nan\n", "Density(s)[1]"},
        {"n,t,dt,action,error\n0,0,0.1,accept,None\n", "dt(t)[1]"},
        {"t,\"int-a,b\"\n0,1\n", "int-a,b(t)[1]"},
        {"Run 3\nname;x/c;Cp\ntap 1;0,1;-0,5\n", "Cp(x/c)[1,down]"},
        {"0 1\n1 2\n", "2(1)[1]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_panels(cases[i][0], usual, cases[i][1]);
    assert_panels("t,a,b,c\n0,1,2,3\n",
                  (plot_options){"a", (char *[]){"b,c", "t,b", NULL}, true, -INFINITY, INFINITY},
                  "b,c(a)[2,log] t,b(a)[2,log]");
}

static void curves_hold_the_rows_of_their_own_probe(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new();
    sandbox_write(box, "a.csv", "t,x,y,u\n0,0,0,1\n0,5,0,2\n1,0,0,3\n1,5,0,4\n");
    g_autofree char *path = sandbox_path(box, "a.csv");
    g_autoptr(GPtrArray) panels =
        plot_panels(&path, 1, &(plot_options){.from = 0.5, .to = INFINITY}, NULL);
    const figure_panel *panel = panels->pdata[0];
    figure_curve second = g_array_index(panel->curves, figure_curve, 1);
    assert_string_equal(second.label, "x=5 y=0");
    assert_false(figure_panel_shows(panel, g_array_index(second.points, figure_point, 0)));
    assert_near(g_array_index(second.points, figure_point, 1).x, 1, 0);
    assert_near(g_array_index(second.points, figure_point, 1).y, 4, 0);
}

static void gnuplot_draws_labels_as_plain_text(void **state G_GNUC_UNUSED)
{
    g_autofree char *program = g_find_program_in_path("gnuplot");
    if (!program)
        skip();
    g_autoptr(sandbox) box = sandbox_new();
    g_autoptr(GString) text = g_string_new("t,int-a_b,it's `touch ran` <1>\n");
    for (int i = 0; i < 100000; i++)
        g_string_append_printf(text, "%d,%d,2\n", i, i == 54321 ? 700 : i % 3);
    sandbox_write(box, "a.csv", text->str);
    sandbox_succeed(box, 1, "riffle plot a.csv a.csv a.svg --title '1.5\\n \"@a\" & {b}'");
    g_autofree char *svg = sandbox_read(box, "a.svg");
    assert_matches(
        svg,
        ">1.5\\\\n \"@a\" &amp; \\{b\\}<.*> ?700<.*>int-a_b<.*>it's `touch ran` &lt;1.*</svg>");
    assert_true(strlen(svg) < 1000000);
    assert_false(sandbox_has(box, "ran"));

    sandbox_succeed(box, 1, "riffle plot a.csv a.png -y int-a_b --log --to 10");
    g_autofree char *png = sandbox_read(box, "a.png");
    assert_memory_equal(png, "\x89PNG", 4);
}

static void bad_input_is_refused_and_loses_nothing(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new();
    sandbox_write(box, "a.csv", "t,drag\n0,-1\n1,-2\n");
    sandbox_write(box, "b.csv", "t,lift\n");
    sandbox_write(box, "c.csv", "t,lift\n0,1\n");
    sandbox_write(box, "a.svg", "precious");
    sandbox_refuse(box, 1, "riffle plot a.csv b.csv", "ends in .svg or .png");
    sandbox_refuse(box, 1, "riffle plot a.csv a.svg -y darg", "did you mean 'drag'");
    sandbox_refuse(box, 1, "riffle plot a.csv a.svg -y drag --log", "no values to draw");
    sandbox_refuse(box, 1, "riffle plot a.csv a.svg --from 2", "no values to draw");
    sandbox_refuse(box, 1, "riffle plot b.csv a.svg", "b.csv has no rows");
    sandbox_refuse(box, 1, "riffle plot a.csv c.csv a.svg", "c.csv has no column 'drag'");
    sandbox_write(box, "c.csv", "t,lift\n0,1\n1,1.2.3\n");
    sandbox_refuse(box, 1, "riffle plot c.csv a.svg", "c.csv:3: '1.2.3' is not a number");
    box->environment = g_environ_setenv(box->environment, "PATH", box->folder, true);
    sandbox_refuse(box, 1, "riffle plot a.csv a.svg", "gnuplot-nox");
    g_autofree char *kept = sandbox_read(box, "a.svg");
    assert_string_equal(kept, "precious");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_table_gets_its_own_panels),
        cmocka_unit_test(curves_hold_the_rows_of_their_own_probe),
        cmocka_unit_test(gnuplot_draws_labels_as_plain_text),
        cmocka_unit_test(bad_input_is_refused_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
