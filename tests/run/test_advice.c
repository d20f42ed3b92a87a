/* What `check` says of the step, and the warnings that it shares with `run`. */
#include "run/channel.h"
#include "support/cases.h"

#include <string.h>

#define CHECK "riffle check mesh.msh case.ini"

static void check_needs_no_dt_and_names_what_limits_the_step(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_with_sliver("-" TIME "dt");
    sandbox_succeed(box, 1, CHECK);
    assert_matches(box->out, "Least thickness +0.002, in tri element 2 .*Step: +the initial state "
                             "[^\n]* viscosity in tri element 2 [^\n]*nearly flat.*are valid");
    assert_null(strstr(box->out, "Warning"));

    channel_write_config(box, "case.ini", "constants/mu=1e-6");
    sandbox_succeed(box, 1, CHECK);
    assert_matches(box->out, "Step: +dt = 0.01;[^\n]* waves in tri element 2 .*Warning");
}

/* A field of doubles out of a file's appended data. */
static GArray *exported(const sandbox *box, const char *field)
{
    g_autofree char *path = sandbox_path(box, "quality.vtu"), *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autofree char *name = g_strdup_printf("\"Float64\" Name=\"%s\"", field);
    const char *declared = strstr(text, name);
    assert_non_null(declared);
    const char *data =
        strstr(text, "\n_") + 2 +
        g_ascii_strtoll(strstr(declared, "offset=\"") + strlen("offset=\""), NULL, 10);
    uint64_t bytes = 0;
    memcpy(&bytes, data, sizeof bytes);
    return g_array_append_vals(g_array_new(false, false, sizeof(double)), data + sizeof bytes,
                               bytes / sizeof(double));
}

static void assert_export_shows_the_sliver(int ranks)
{
    g_autoptr(sandbox) box = channel_with_sliver(NULL);
    sandbox_succeed(box, ranks, CHECK " --export quality.vtu");
    double least = g_ascii_strtod(strstr(box->out, "up to about ") + strlen("up to about "), NULL);
    g_autoptr(GArray) numbers = exported(box, "Element"), steps = exported(box, "StableStep");
    g_autoptr(GArray) thickness = exported(box, "Thickness");
    assert_int_equal(numbers->len, 4 * 3);
    double sum = 0;
    for (guint i = 0; i < numbers->len; i++) {
        sum += g_array_index(numbers, double, i);
        if (g_array_index(numbers, double, i) == 2) {
            assert_near(g_array_index(steps, double, i), least, 0.05 * least);
            assert_near(g_array_index(thickness, double, i), 0.002, 1e-15);
        } else {
            assert_true(g_array_index(steps, double, i) > 100 * least);
        }
    }
    assert_near(sum, 3 * (1 + 2 + 3), 0);
}

static void check_exports_each_elements_step(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(NULL);
    sandbox_refuse(box, 1, CHECK " --export mesh.msh", "ends in .vtu");
    sandbox_refuse(box, 1, CHECK " --export missing/quality.vtu", "missing");
    assert_export_shows_the_sliver(1);
    assert_export_shows_the_sliver(2);
}

static void a_restart_warns_of_another_gas_and_of_its_step(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(NULL);
    sandbox_succeed(box, 1, RUN);
    assert_null(strstr(box->out, "Warning"));
    sandbox_succeed(box, 1, RESTART "out-3.pyfrs case.ini");
    assert_null(strstr(box->out, "Warning"));

    channel_write_config(box, "other.ini", "constants/mu=1\n" TIME "dt=0.1\n-soln-ics");
    sandbox_succeed(box, 1, RESTART "out-4.pyfrs other.ini");
    assert_matches(box->out, "Warning: +mu is 1.0, but out-4.pyfrs was made with 0.01.*"
                             "Warning: +dt = 0.1 is [^\n]*set by viscosity");
    assert_null(strstr(box->out, "gamma"));
}

static void a_large_mesh_gets_the_same_warning_from_run_and_check(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(TIME "tend=0\n-soln-plugin-writer");
    g_autofree char *path = sandbox_path(box, "mesh.msh");
    const boxmesh mesh = {.shape = SHAPE_TRI, .cells = {101}, .sides = {[1] = {"floor", "lid"}}};
    assert_true(boxmesh_write(&mesh, path, NULL));
    sandbox_succeed(box, 1, CHECK);
    assert_matches(box->out, "Warning");
    const char *start = strstr(box->out, "Warning");
    g_autofree char *warning = g_strndup(start, strcspn(start, "\n"));
    sandbox_succeed(box, 1, RUN);
    assert_non_null(strstr(box->out, warning));
}

static bool warns_of_coordinates(double offset, const char *changes)
{
    g_autoptr(sandbox) box = channel_new(changes);
    g_autofree char *path = sandbox_path(box, "mesh.msh");
    const boxmesh mesh = {.shape = SHAPE_QUAD,
                          .cells = {4},
                          .low = {0, offset},
                          .high = {1, offset + 1},
                          .sides = {[1] = {"floor", "lid"}}};
    assert_true(boxmesh_write(&mesh, path, NULL));
    sandbox_succeed(box, 1, CHECK);
    return strstr(box->out, "reads y, which single precision") != NULL;
}

#define SINGLE "backend/precision=single\n"
#define MOMENT                                                                                     \
    "soln-plugin-integrate/nsteps=1\nsoln-plugin-integrate/file=sum.csv\n"                         \
    "soln-plugin-integrate/int-a=rho*"

static void coordinates_beyond_single_precision_get_a_warning(void **state G_GNUC_UNUSED)
{
    assert_true(warns_of_coordinates(1e5, SINGLE MOMENT "y"));
    assert_true(warns_of_coordinates(-1e5, SINGLE "soln-bcs-lid/u=0.1*sin(y*t)"));
    assert_false(warns_of_coordinates(1e5, SINGLE MOMENT "x"));
    assert_false(warns_of_coordinates(1e5, MOMENT "y"));
    assert_false(warns_of_coordinates(10, SINGLE MOMENT "y"));
}

static void a_rule_with_too_few_points_gets_a_warning(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new("solver/anti-alias=flux");
    sandbox_succeed(box, 1, CHECK);
    assert_null(strstr(box->out, "Warning"));
    channel_write_config(box, "case.ini",
                         "solver/anti-alias=flux\nsolver-elements-quad/quad-deg=2");
    sandbox_succeed(box, 1, CHECK);
    assert_matches(box->out, "Warning: .*solver-elements-quad. has [0-9] points, fewer than");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_needs_no_dt_and_names_what_limits_the_step),
        cmocka_unit_test(check_exports_each_elements_step),
        cmocka_unit_test(a_restart_warns_of_another_gas_and_of_its_step),
        cmocka_unit_test(a_large_mesh_gets_the_same_warning_from_run_and_check),
        cmocka_unit_test(coordinates_beyond_single_precision_get_a_warning),
        cmocka_unit_test(a_rule_with_too_few_points_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
