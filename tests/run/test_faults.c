/* Runs that go wrong say why, and leave good files as they were. */
#include "run/channel.h"
#include "support/boxmesh.h"
#include "support/cases.h"

#include <sys/resource.h>
#include <unistd.h>

static void a_bad_initial_condition_is_refused(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = channel_new("soln-ics/p=1 + y");
    sandbox_refuse(box, 1, RUN, "p = -.*\\(-?\\d.*pressure");
    sandbox_refuse(box, 1, "riffle check mesh.msh case.ini", "pressure");
    channel_write_config(box, "case.ini", "soln-ics/rho=sqrt(x)");
    sandbox_refuse(box, 1, RUN, "rho = -?nan.*finite");
    channel_write_config(box, "case.ini", "soln-ics/rho=x");
    sandbox_refuse(box, 1, RUN, "density");
    assert_false(sandbox_has(box, "out-0.pyfrs"));
}

static void divergence_is_placed_and_replaces_no_file(void **state)
{
    (void)state;
    g_autoptr(sandbox) good = channel_new(NULL), box = channel_new(NULL);
    sandbox_succeed(good, 1, RUN);
    sandbox_succeed(box, 1, RUN);

    channel_write_config(box, "case.ini", TIME "dt=2\n" TIME "tend=100\n" WRITER "dt-out=20");
    sandbox_refuse(box, 1, RUN, "step \\d+, t = \\d.*(rho|E|p) .* element \\d+.*\\(-?\\d");
    g_auto(GStrv) outputs = sandbox_list(good, "out-*");
    for (char **name = outputs; *name; name++)
        assert_same_file(good, box, *name);
}

static void a_step_that_cannot_shrink_is_an_error(void **state)
{
    (void)state;
    g_autoptr(sandbox) box =
        channel_new(ADAPTIVE TIME "dt-min=0.05\n" WRITER "dt-out=1\n" TIME "tend=1");
    sandbox_refuse(box, 1, RUN, "dt-min");
}

static void bad_destinations_are_found_before_compiling(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = channel_new(WRITER "basedir=missing");
    sandbox_refuse(box, 1, RUN, "soln-plugin-writer.*no folder missing");
    assert_string_equal(box->out, "");
    channel_write_config(box, "case.ini", "soln-plugin-dtstats/file=/proc/steps.csv");
    sandbox_refuse(box, 1, RUN, "soln-plugin-dtstats.*/proc/steps.csv");
    assert_string_equal(box->out, "");
}

/* A limit on the size of files fails writes part of the way through, as a full disk does. */
static void fill_disk_during_run(sandbox *box, const char *after)
{
    sandbox_start(box, 1, RUN);
    channel_await(box, after);
    assert_int_equal(prlimit(box->child, RLIMIT_FSIZE, &(struct rlimit){9000, 9000}, NULL), 0);
    assert_int_equal(sandbox_wait(box), 1);
}

static void a_full_disk_stops_a_table(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = channel_new(ENDLESS);
    fill_disk_during_run(box, "out-0.pyfrs");
    assert_matches(box->err, "^riffle: cannot write steps.csv[^\n]*\n$");
    g_autofree char *table = sandbox_read(box, "steps.csv");
    assert_true(g_str_has_suffix(table, "\n"));
}

static void a_full_disk_leaves_outputs_whole(void **state)
{
    (void)state;
    const char *often = TIME "tend=1e6\n-soln-plugin-dtstats";
    g_autoptr(sandbox) box = channel_new(often);
    fill_disk_during_run(box, "out-2.pyfrs");
    assert_matches(box->err, "^riffle: [^\n]*out-\\d+.pyfrs[^\n]*\n$");

    g_auto(GStrv) files = sandbox_list(box, "*.pyfrs*");
    g_autofree char *so_far =
        g_strdup_printf("%s\n" TIME "tend=%g", often, 0.05 * g_strv_length(files));
    g_autoptr(sandbox) roomy = channel_new(so_far);
    sandbox_succeed(roomy, 1, RUN);
    for (char **name = files; *name; name++)
        assert_same_file(roomy, box, *name);
}

static void use_a_device_of_one_gibibyte(sandbox *box)
{
    box->environment = g_environ_setenv(box->environment, "RIFFLE_DEVICE_TYPE", "cpu", true);
    box->environment = g_environ_setenv(box->environment, "POCL_MEMORY_LIMIT", "1", true);
}

static void a_case_too_large_for_the_device_is_refused(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = channel_new("-soln-bcs-floor\n-soln-bcs-lid\n"
                                         "soln-ics/w=0\nsolver/order=8");
    g_autofree char *path = sandbox_path(box, "mesh.msh");
    assert_true(boxmesh_write(&(boxmesh){.shape = SHAPE_HEX, .cells = {28}}, path, NULL));
    use_a_device_of_one_gibibyte(box);
    sandbox_refuse(box, 1, RUN, "needs \\d{10} bytes.* has 1073741824");
    sandbox_refuse(box, 1, "riffle check mesh.msh case.ini", "needs \\d{10} bytes");
}

static void a_monitor_too_large_for_one_buffer_is_refused(void **state)
{
    (void)state;
    g_autoptr(GString) changes =
        g_string_new("-soln-bcs-floor\n-soln-bcs-lid\n"
                     "soln-ics/w=0\nsolver/order=3\nsoln-plugin-tavg/nsteps=1\n"
                     "soln-plugin-tavg/dt-out=1\nsoln-plugin-tavg/basename=mean-{n}");
    for (int i = 0; i < 35; i++)
        g_string_append_printf(changes, "\nsoln-plugin-tavg/avg-m%d=u*%d", i, i);
    g_autoptr(sandbox) box = channel_new(changes->str);
    g_autofree char *path = sandbox_path(box, "mesh.msh");
    assert_true(boxmesh_write(&(boxmesh){.shape = SHAPE_HEX, .cells = {16}}, path, NULL));
    use_a_device_of_one_gibibyte(box);
    sandbox_refuse(box, 1, "riffle check mesh.msh case.ini", "needs 293601280 bytes.* one buffer");
}

/* CLBlast needs work-groups of 64. */
static void a_device_too_small_for_clblast_still_runs(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = case_from_sample("sod", "solver/order=1\n" TIME "tend=1e-3");
    const char *const variables[][2] = {{"RIFFLE_DEVICE_TYPE", "cpu"},
                                        {"POCL_MAX_WORK_GROUP_SIZE", "32"},
                                        {"RIFFLE_FUSION", "off"},
                                        {"RIFFLE_CACHE", "cache"}};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        box->environment =
            g_environ_setenv(box->environment, variables[i][0], variables[i][1], true);
    sandbox_succeed(box, 1, "env RIFFLE_GEMM=auto " RUN);
    sandbox_succeed(box, 1, "env RIFFLE_GEMM=clblast " RUN " --profile");
    assert_matches(box->out, " plain +[0-9]");
}

static void a_damaged_kernel_cache_is_rebuilt(void **state)
{
    (void)state;
    g_autoptr(sandbox) clean = channel_new(NULL), box = channel_new(NULL);
    sandbox_succeed(clean, 1, RUN);

    /* PoCL keeps its own cache, so that this test compiles little. */
    g_autofree char *pocl = g_build_filename(g_get_user_cache_dir(), "pocl", "kcache", NULL);
    box->environment = g_environ_setenv(box->environment, "POCL_CACHE_DIR", pocl, false);
    box->environment = g_environ_setenv(box->environment, "XDG_CACHE_HOME", box->folder, true);
    sandbox_succeed(box, 1, RUN);

    const char *const damages[] = {
        "find ./riffle -type f -size +2 -print -exec dd if=/dev/zero of={} bs=64 seek=9 count=4 "
        "conv=notrunc ;",
        "find ./riffle -type f -print -exec truncate -s 20 {} ;",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(damages); i++) {
        sandbox_succeed(box, 1, damages[i]);
        assert_matches(box->out, "riffle/");
        sandbox_succeed(box, 1, "find . -name out-*.pyfrs -delete");
        sandbox_succeed(box, 1, RUN);
        assert_near(sandbox_difference(clean, "out-4.pyfrs", box, "out-4.pyfrs"), 0, 1e-13);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_initial_condition_is_refused),
        cmocka_unit_test(divergence_is_placed_and_replaces_no_file),
        cmocka_unit_test(a_step_that_cannot_shrink_is_an_error),
        cmocka_unit_test(bad_destinations_are_found_before_compiling),
        cmocka_unit_test(a_full_disk_stops_a_table),
        cmocka_unit_test(a_full_disk_leaves_outputs_whole),
        cmocka_unit_test(a_case_too_large_for_the_device_is_refused),
        cmocka_unit_test(a_monitor_too_large_for_one_buffer_is_refused),
        cmocka_unit_test(a_device_too_small_for_clblast_still_runs),
        cmocka_unit_test(a_damaged_kernel_cache_is_rebuilt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
