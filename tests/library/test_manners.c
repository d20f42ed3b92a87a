/* The library as a guest: what it leaves alone, and what it puts up with. */
#include "support/cases.h"

#include "library/program.h"

#include <fcntl.h>
#include <fenv.h>
#include <hdf5.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define WRITES "soln-plugin-writer/dt-out=0.5\nsoln-plugin-writer/basename=out-{t:.1f}\n"

static void ignore_signal(int number G_GNUC_UNUSED)
{
}

/* It comes first, since a driver sets its handlers only once. */
static void signals_stay_the_programs(void **state G_GNUC_UNUSED)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXFSZ};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        (void)signal(numbers[i], ignore_signal);
    g_autoptr(sandbox) box = drawn_new(NULL);
    g_autoptr(riffle_flow) flow = program_open(box, (riffle_flow_desc){0});
    assert_ok(riffle_flow_step(flow, 2));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        assert_true(signal(numbers[i], SIG_DFL) == ignore_signal);
}

static herr_t count_error(hid_t stack G_GNUC_UNUSED, void *count)
{
    ++*(int *)count;
    return 0;
}

static void messages_go_to_the_listener_alone(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(TIME "dt=5\n" TIME "tend=5000");
    g_autofree char *path = sandbox_path(box, "printed");
    int hdf5_errors = 0, printed = open(path, O_WRONLY | O_CREAT, 0666);
    H5Eset_auto2(H5E_DEFAULT, count_error, &hdf5_errors);
    (void)fflush(NULL);
    int out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO);
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);

    g_autoptr(GString) said = g_string_new(NULL);
    riffle_flow *heard = NULL, *unheard = NULL, *none = NULL;
    riffle_status statuses[5];
    statuses[0] =
        program_try(box, (riffle_flow_desc){.listener = program_listen, .user = said}, &heard);
    statuses[1] = program_try(box, (riffle_flow_desc){.no_tables = true}, &unheard);
    statuses[2] = riffle_flow_run(unheard, INFINITY);
    statuses[3] =
        program_try(box, (riffle_flow_desc){.mesh = {"cut", "\211HDF\r\n\32\n", 8}}, &none);
    statuses[4] = riffle_flow_close(heard) | riffle_flow_close(unheard);

    (void)fflush(NULL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    close(out), close(err), close(printed);
    const riffle_status wanted[] = {RIFFLE_OK, RIFFLE_OK, RIFFLE_ERROR_DIVERGED,
                                    RIFFLE_ERROR_ARGUMENT, RIFFLE_OK};
    assert_memory_equal(statuses, wanted, sizeof wanted);
    g_autofree char *text = sandbox_read(box, "printed");
    assert_string_equal(text, "");
    assert_matches(said->str, "Device:   [^\n]*\\)\nScheme: .*\nW Warning:  dt = 5 [^\n]*\n\\z");

    assert_int_equal(hdf5_errors, 0);
    H5Fclose(H5I_INVALID_HID);
    assert_int_equal(hdf5_errors, 1);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static void a_fault_of_the_mesh_is_a_warning_too(void **state G_GNUC_UNUSED)
{
    static const char config[] = "[constants]\nnu = 0\nax = 1\nay = 0\naz = 0\n"
                                 "[solver]\nsystem = burgers\norder = 1\n"
                                 "[solver-time-integrator]\ntend = 1\ndt = 0.001\n"
                                 "[soln-ics]\nu = 1\n";
    const boxmesh mesh = {.shape = SHAPE_PYR, .cells = {3}, .order = 2, .warp = 0.2};
    g_autoptr(sandbox) box = case_new(&mesh, config, NULL);
    g_autoptr(GString) said = g_string_new(NULL);
    program_close(program_open(box, (riffle_flow_desc){.listener = program_listen, .user = said}));
    assert_matches(said->str, "\nW Warning: +162 pyramids are curved");
}

/* A system need have no locale but C, so this one is made here. */
static void use_decimal_commas(sandbox *box)
{
    sandbox_write(box, "map",
                  "<code_set_name> TINY\n<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\n"
                  "END CHARMAP\n");
    sandbox_write(box, "source",
                  "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\ngrouping 3\n"
                  "END LC_NUMERIC\n");
    sandbox_run(box, 1, "localedef -c -f ./map -i ./source ./commas");
    g_setenv("LOCPATH", box->folder, true);
    assert_non_null(setlocale(LC_NUMERIC, "commas"));
    g_unsetenv("LOCPATH");
}

static int note_half(void *text)
{
    g_string_printf(text, "%.1f", 0.5);
    return 0;
}

static void the_programs_locale_and_arithmetic_change_nothing(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) whole = drawn_new(WRITES), box = drawn_new(WRITES);
    sandbox_succeed(whole, 1, RUN);
    use_decimal_commas(box);
    sandbox_write(box, "bad.ini", "[constants]\nnu = 1/0\n[solver]\nsystem = burgers");
    g_autoptr(GString) half = g_string_new(NULL);

    /* As a Fortran program may have them. */
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    int traps = fegetexcept();
    riffle_flow *none = NULL;
    assert_refused(program_try(box, (riffle_flow_desc){.config.name = "bad.ini"}, &none),
                   "not a finite number");
    riffle_flow *flow = program_open(box, (riffle_flow_desc){.interrupt = note_half, .user = half});
    assert_ok(riffle_flow_run(flow, INFINITY));
    program_close(flow);
    assert_int_equal(fegetround(), FE_UPWARD);
    assert_int_equal(fegetexcept(), traps);
    fesetenv(FE_DFL_ENV);

    assert_string_equal(half->str, "0,5");
    channel_write_config(box, "bad.ini", TIME "dt=-0.5");
    assert_refused(program_try(box, (riffle_flow_desc){.config.name = "bad.ini"}, &none),
                   "dt: [^\n]*-0\\.5");
    note_half(half);
    assert_string_equal(half->str, "0,5");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    assert_same_results(whole, box);
}

typedef struct {
    const char *folder;
    double goal;
    riffle_flow *flow;
    riffle_status status;
} errand;

static void *run_errand(void *data)
{
    errand *e = data;
    riffle_flow_desc desc = {sizeof desc, .mesh.name = "mesh.msh", .config.name = "case.ini",
                             .folder = e->folder, ADJUSTING("goal")};
    e->status = riffle_flow_open(&desc, &e->flow);
    e->status = e->status ? e->status : riffle_flow_set_constant(e->flow, "goal", e->goal);
    e->status = e->status ? e->status : riffle_flow_run(e->flow, INFINITY);
    return NULL;
}

static void two_cases_keep_apart(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(WRITES);
    g_autoptr(riffle_flow)
        one = program_open(box, (riffle_flow_desc){ADJUSTING("goal")}),
        two = program_open(box, (riffle_flow_desc){ADJUSTING("goal"), .folder = "two"});
    assert_ok(riffle_flow_set_constant(two, "goal", 2));
    while (!program_clock(one).ended) {
        assert_ok(riffle_flow_step(one, 7));
        assert_ok(riffle_flow_step(two, 7));
    }
    assert_near(program_latest(two, "integrate", "int-gap"), exp(-2), 1e-8);

    errand errands[] = {{"three", .goal = 1}, {"four", .goal = 2}};
    GThread *thread = g_thread_new("other", run_errand, &errands[0]);
    run_errand(&errands[1]);
    g_thread_join(thread);
    for (int i = 0; i < 2; i++) {
        assert_ok(errands[i].status);
        assert_near(program_difference(i ? two : one, errands[i].flow), 0, 0);
        program_close(errands[i].flow);
    }
}

static int close_from_within(void *flow)
{
    assert_refused(riffle_flow_close(*(riffle_flow **)flow), "during a callback");
    return 1;
}

static void structures_and_handles_follow_the_abis_rules(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(NULL);
    riffle_flow *flow = NULL, *none = NULL;
    flow = program_open(box, (riffle_flow_desc){.interrupt = close_from_within, .user = &flow});
    assert_ok(riffle_flow_step(flow, 1));

    struct {
        riffle_flow_desc desc;
        size_t newer;
    } longer = {{sizeof longer, .mesh.name = "mesh.msh", .config.name = "case.ini"}, 1};
    assert_refused(riffle_flow_open(&longer.desc, &none), "sets members that revision");
    longer.newer = 0;
    longer.desc.backend = "absent";
    assert_refused(riffle_flow_open(&longer.desc, &none), "no backend 'absent'");
    longer.desc.size = offsetof(riffle_flow_desc, config);
    assert_refused(riffle_flow_open(&longer.desc, &none), "neither a config nor a solution");
    longer.desc.size = 0;
    assert_refused(riffle_flow_open(&longer.desc, &none), "set the `size` of the riffle_flow_desc");
    assert_refused(riffle_flow_open(NULL, &none), "is NULL");
    assert_refused(program_try(box, (riffle_flow_desc){.adjustable_count = 1}, &none), "1 names");
    int64_t handle = 0;
    assert_int_not_equal(program_try(box, (riffle_flow_desc){.communicator = &handle}, &none), 0);
    assert_matches(riffle_flow_error(), "MPI");

    riffle_flow_clock shorter = {offsetof(riffle_flow_clock, dt), .dt = -1};
    assert_ok(riffle_flow_get_clock(flow, &shorter));
    assert_near(shorter.end_time, 1, 0);
    assert_near(shorter.dt, -1, 0);
    assert_int_equal(shorter.size, offsetof(riffle_flow_clock, dt));

    double one = 0;
    assert_refused(riffle_flow_get_state(flow, RIFFLE_PRIMITIVE, &one, 1),
                   "1 numbers, but needs 48");
    assert_refused(riffle_flow_set_state(flow, RIFFLE_PRIMITIVE, NULL, 48), "NULL");
    assert_refused(riffle_flow_get_coordinates(flow, &one, 1), "needs 96");
    assert_refused(riffle_flow_get_layout(flow, NULL), "NULL");
    assert_refused(riffle_flow_get_monitor(flow, NULL, NULL), "NULL");
    assert_refused(riffle_flow_get_constant(flow, "nu", NULL), "no place");
    assert_refused(riffle_flow_write(flow, NULL), "NULL");
    assert_refused(riffle_flow_step(flow, -1), "negative");
    assert_refused(riffle_flow_run(flow, NAN), "not a number");
    assert_refused(riffle_flow_run(NULL, 1), "the handle is NULL");
    assert_ok(riffle_flow_close(NULL));
    program_close(flow);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signals_stay_the_programs),
        cmocka_unit_test(messages_go_to_the_listener_alone),
        cmocka_unit_test(a_fault_of_the_mesh_is_a_warning_too),
        cmocka_unit_test(the_programs_locale_and_arithmetic_change_nothing),
        cmocka_unit_test(two_cases_keep_apart),
        cmocka_unit_test(structures_and_handles_follow_the_abis_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
