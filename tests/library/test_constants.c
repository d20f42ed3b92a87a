/* Adjustable constants, with each kind of step. */
#include "library/program.h"

static guint programs_built(const sandbox *box)
{
    g_auto(GStrv) programs = sandbox_list(box, "*.cl");
    return g_strv_length(programs);
}

/* The mean closes its gap from the goal at the rate 2, through a constant that is made of it. */
static void a_source_follows_its_constant(void **state G_GNUC_UNUSED)
{
    const struct {
        const char *changes;
        double tolerance;
    } kinds[] = {{"", 1e-8}, {LOCAL, 1e-3}, {DUAL, 2e-5}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(sandbox) box = drawn_new(kinds[i].changes);
        g_autoptr(GString) said = g_string_new(NULL);
        g_setenv("RIFFLE_DUMP", box->folder, true);
        g_autoptr(riffle_flow) flow = program_open(
            box, (riffle_flow_desc){ADJUSTING("goal"), .listener = program_listen, .user = said});
        g_unsetenv("RIFFLE_DUMP");
        if (g_str_equal(kinds[i].changes, LOCAL))
            assert_matches(said->str, "Levels:   [2-9]");
        assert_ok(riffle_flow_run(flow, 0.1));
        guint built = programs_built(box);
        assert_true(built > 0);

        double mean = program_latest(flow, "integrate", "int-mean");
        for (int leg = 2; leg <= 3; leg++) {
            assert_ok(riffle_flow_set_constant(flow, "goal", leg));
            assert_ok(riffle_flow_run(flow, 0.1 * leg));
            double gap = (leg - mean) * exp(-0.2);
            assert_near(program_latest(flow, "integrate", "int-gap"), gap, kinds[i].tolerance);
            mean = leg - gap;
        }
        assert_int_equal(programs_built(box), built);
    }
}

static void a_sponge_follows_beside_the_source(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new("constants/grip=0\nsolver-plugin-sponge/u=goal\n"
                                       "solver-plugin-sponge/strength=grip");
    riffle_flow_desc desc = {.adjustable_count = 2, .adjustable = (const char *[]){"grip", "goal"}};
    g_autoptr(riffle_flow) flow = program_open(box, desc);
    assert_ok(riffle_flow_set_constant(flow, "goal", 2));
    assert_ok(riffle_flow_set_constant(flow, "grip", 3));
    assert_ok(riffle_flow_run(flow, 0.2));
    assert_near(program_latest(flow, "integrate", "int-gap"), exp(-0.2 * (2 + 3)), 1e-7);
}

static void a_steady_case_converges_again(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(STEADY "soln-plugin-integrate/settle=int-mean\n"
                                              "soln-plugin-integrate/settle-tol=1e-9");
    g_autoptr(riffle_flow) flow = program_open(box, (riffle_flow_desc){ADJUSTING("goal")});
    for (int goal = 2; goal <= 4; goal++) {
        assert_ok(riffle_flow_set_constant(flow, "goal", goal));
        assert_false(program_clock(flow).ended);
        assert_ok(riffle_flow_run(flow, program_clock(flow).time + 0.5));
        assert_near(program_clock(flow).time, (double)program_clock(flow).steps, 0);
        assert_ok(riffle_flow_run(flow, INFINITY));
        assert_true(program_clock(flow).ended);
        assert_near(program_latest(flow, "integrate", "int-mean"), goal, 1e-8);
    }
}

#define LID "constants/speed=0.1\nsoln-bcs-lid/u=speed\nsoln-bcs-lid/cpTw=3.5 + speed\n"

/* The command takes the constant from the file, and compiles it in. */
static void a_boundary_follows_as_a_restart_would(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(LID);
    g_autoptr(riffle_flow) flow =
        program_open(box, (riffle_flow_desc){ADJUSTING("speed"), .folder = "library"});
    assert_ok(riffle_flow_run(flow, 0.1));
    assert_ok(riffle_flow_write(flow, "before.pyfrs"));
    assert_ok(riffle_flow_set_constant(flow, "speed", -0.3));
    assert_refused(riffle_flow_set_constant(flow, "speed", -4), "lid. would give cpTw = -0.5");
    assert_ok(riffle_flow_write(flow, "after.pyfrs"));
    assert_ok(riffle_flow_run(flow, INFINITY));

    sandbox_succeed(box, 1, RESTART "after.pyfrs");
    assert_near(sandbox_difference(box, "out-4.pyfrs", box, "library/out-4.pyfrs"), 0, 1e-14);
    sandbox_succeed(box, 1, RESTART "before.pyfrs");
    assert_true(sandbox_difference(box, "out-4.pyfrs", box, "library/out-4.pyfrs") > 1e-4);
}

static void constants_are_read_by_name(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(NULL);
    g_autoptr(riffle_flow) flow = program_open(box, (riffle_flow_desc){ADJUSTING("goal")});
    riffle_names names = {.size = sizeof names};
    assert_ok(riffle_flow_list_constants(flow, &names));
    assert_int_equal(names.count, 5);
    assert_string_equal(names.names[3], "goal");

    double value = 0;
    assert_ok(riffle_flow_set_constant(flow, "goal", 1. / 3));
    assert_refused(riffle_flow_set_constant(flow, "goal", NAN), "not finite");
    assert_ok(riffle_flow_get_constant(flow, "goal", &value));
    assert_near(value, 1. / 3, 0);
    assert_refused(riffle_flow_get_constant(flow, "force", &value), "no number, but 'pull.goal'");
    assert_refused(riffle_flow_set_constant(flow, "gaol", 1), "no constant 'gaol'.*goal");
    assert_refused(riffle_flow_set_constant(flow, "pull", 1), "list it as adjustable");
}

static void a_constant_that_would_be_left_behind_is_refused(void **state G_GNUC_UNUSED)
{
    const char *const faults[][3] = {
        {"absent", "", "has no constant 'absent'"},
        {"nu", "", "nu: this cannot be adjustable, as the code of"},
        {"goal", "-constants/ax\nconstants/ax=2*goal",
         "ax: .*'goal' is adjustable, but this is fixed"},
        {"goal", "constants/force=2*%(goal)s", "'force' cannot follow %.goal.s; write plain goal"},
        {"idle", "constants/idle=1\nsoln-ics/u=idle", "idle: this is adjustable, but no boundary"},
        {"goal",
         "soln-plugin-tavg/nsteps=1\nsoln-plugin-tavg/dt-out=1\nsoln-plugin-tavg/basename=a\n"
         "soln-plugin-tavg/avg-gap=u - goal",
         "avg-gap: .*adjustable"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(sandbox) box = drawn_new(faults[i][1]);
        riffle_flow *none = NULL;
        assert_refused(program_try(box, (riffle_flow_desc){ADJUSTING(faults[i][0])}, &none),
                       faults[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_source_follows_its_constant),
        cmocka_unit_test(a_sponge_follows_beside_the_source),
        cmocka_unit_test(a_steady_case_converges_again),
        cmocka_unit_test(a_boundary_follows_as_a_restart_would),
        cmocka_unit_test(constants_are_read_by_name),
        cmocka_unit_test(a_constant_that_would_be_left_behind_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
