/* A case through the library: its inputs, steps, state and monitors. */
#include "support/cases.h"

#include "library/program.h"

#include <unistd.h>

static void steps_in_any_pieces_are_the_commands_run(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) whole = channel_new(NULL), box = channel_new(NULL);
    sandbox_succeed(whole, 1, RUN);

    riffle_flow *flow = program_open(box, (riffle_flow_desc){0});
    assert_ok(riffle_flow_step(flow, 3));
    assert_int_equal(program_clock(flow).steps, 3);
    assert_ok(riffle_flow_run(flow, 0.05));
    assert_true(sandbox_has(box, "out-1.pyfrs"));
    assert_ok(riffle_flow_run(flow, 0.01));
    assert_int_equal(program_clock(flow).steps, 5);

    /* Nor does putting the same state back change anything. */
    g_autoptr(GArray) u = program_state(flow, RIFFLE_CONSERVATIVE);
    assert_ok(riffle_flow_set_state(flow, RIFFLE_CONSERVATIVE, NUMBERS(u), u->len));
    assert_ok(riffle_flow_run(flow, 3 * 0.05));
    assert_false(program_clock(flow).ended);
    assert_ok(riffle_flow_step(flow, 1000));
    assert_true(program_clock(flow).ended);
    assert_near(program_clock(flow).time, 0.2, 0);

    g_autoptr(GArray) last = program_state(flow, RIFFLE_CONSERVATIVE),
                      written = sandbox_values(whole, "out-4.pyfrs");
    assert_near(numbers_difference(written, last), 0, 0);
    assert_ok(riffle_flow_finish(flow));
    assert_refused(riffle_flow_step(flow, 1), "has been finished");
    program_close(flow);
    assert_same_results(whole, box);
}

static int after_four_askings(void *count)
{
    return ++*(int *)count == 5 ? -1 : 0;
}

static void a_run_ends_on_its_time_or_when_asked(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(NULL);
    int askings = 0;
    g_autoptr(riffle_flow) flow =
        program_open(box, (riffle_flow_desc){.interrupt = after_four_askings, .user = &askings});
    assert_ok(riffle_flow_run(flow, INFINITY));
    assert_true(program_clock(flow).interrupted);
    assert_int_equal(program_clock(flow).steps, 4);

    assert_ok(riffle_flow_run(flow, 0.125));
    riffle_flow_clock clock = program_clock(flow);
    assert_false(clock.interrupted);
    assert_near(clock.time, 0.125, 0);
    assert_near(clock.dt, 0.01, 0);
    assert_int_equal(clock.steps, 13);
}

static void files_may_be_bytes(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(NULL);
    sandbox_succeed(box, 1, "riffle import mesh.msh mesh.pyfrm");
    g_autofree char *gmsh = NULL, *native = NULL, *config = NULL, *solution = NULL;
    g_autoptr(riffle_flow) first =
        program_open(box, (riffle_flow_desc){.mesh = program_bytes(box, "mesh.msh", &gmsh),
                                             .config = program_bytes(box, "case.ini", &config)});
    assert_ok(riffle_flow_step(first, 4));
    assert_ok(riffle_flow_write(first, "half.pyfrs"));
    assert_ok(riffle_flow_step(first, 4));

    riffle_flow_desc desc = {.mesh = program_bytes(box, "mesh.pyfrm", &native),
                             .solution = program_bytes(box, "half.pyfrs", &solution),
                             .folder = "new/folder"};
    g_autoptr(riffle_flow) second = program_open(box, desc);
    assert_int_equal(chdir("/"), 0);
    assert_ok(riffle_flow_step(second, 4));
    assert_near(program_difference(first, second), 0, 0);
    assert_near(program_clock(second).time, 0.08, 0);
    assert_true(sandbox_has(box, "new/folder/mean.csv"));

    riffle_flow *none = first;
    desc.solution = (riffle_input){"cut.pyfrs", solution, desc.solution.length / 2};
    assert_refused(program_try(box, desc, &none), "^cut.pyfrs: ");
    assert_null(none);
    desc.mesh.length = 0;
    assert_refused(program_try(box, desc, &none), "^the mesh: .*empty");
    desc = (riffle_flow_desc){.config = {"mine.ini", "[solver]\nsystem = burger\nJUNK", 25}};
    assert_refused(program_try(box, desc, &none), "^mine.ini:2: .*burgers");
}

/* A strip of two squares, whose ends and sides are periodic. */
static const double strip_nodes[][2] = {{0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}};
#define CELLS(...)                                                                                 \
    (const int64_t[])                                                                              \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

static void a_mesh_may_be_arrays(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new("soln-ics/u=3*x\nsoln-plugin-integrate/int-mean=u");
    int64_t quads[] = {0, 1, 4, 3, 1, 2, 5, 4};
    riffle_cells groups[] = {{"quad", NULL, 2, 4, quads},
                             {"line", "periodic_0_l", 1, 2, CELLS(0, 3)},
                             {"line", "periodic_0_r", 1, 2, CELLS(2, 5)},
                             {"line", "periodic_1_l", 2, 2, CELLS(0, 1, 1, 2)},
                             {"line", "periodic_1_r", 2, 2, CELLS(3, 4, 4, 5)}};
    riffle_mesh_desc mesh = {sizeof mesh, 2, 6, *strip_nodes, 5, groups};
    riffle_flow_desc desc = {.mesh_arrays = &mesh};
    g_autoptr(riffle_flow) flow = program_open(box, desc);
    assert_ok(riffle_flow_step(flow, 0));
    assert_near(program_latest(flow, "integrate", "int-mean"), 6, 1e-14);

    riffle_flow *none = NULL;
    quads[5] = 6;
    assert_refused(program_try(box, desc, &none), "group 0, row 1 has node 6, but there are 6");
    quads[5] = 2;
    groups[0].nodes_each = 5;
    assert_refused(program_try(box, desc, &none), "no quad has 5 nodes");
    groups[0] = (riffle_cells){"tet", NULL, 2, 4, quads};
    assert_refused(program_try(box, desc, &none), "a tet cannot be an element in 2 dimensions");
    groups[0] = (riffle_cells){"quad", NULL, SIZE_MAX, 4, quads};
    assert_refused(program_try(box, desc, &none), "more than [0-9]+ elements");
    groups[0].count = 2;
    mesh.group_count = 3;
    assert_refused(program_try(box, desc, &none), "^the mesh: .*face");
}

static void the_state_lies_at_its_coordinates(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(NULL);
    g_autoptr(riffle_flow) flow = program_open(box, (riffle_flow_desc){0});
    riffle_layout layout = program_layout(flow);
    assert_int_equal(layout.block_count, 2);
    assert_string_equal(layout.variables[3], "E");
    assert_string_equal(layout.primitive[3], "p");
    g_autoptr(GArray) places = numbers_new(2 * layout.point_count),
                      wanted = numbers_new(4 * layout.point_count);
    assert_ok(riffle_flow_get_coordinates(flow, NUMBERS(places), places->len));
    for (const riffle_block *b = layout.blocks; b < layout.blocks + 2; b++)
        for (size_t e = 0, n = b->points; e < b->elements; e++) {
            assert_int_equal(b->numbers[e], e);
            const double *x = NUMBERS(places) + 2 * (b->first_point + e * n), *y = x + n;
            double *to = NUMBERS(wanted) + 4 * (b->first_point + e * n);
            for (size_t p = 0; p < n; p++) {
                to[p] = 1 + 0.1 * sin(x[p]) * cos(y[p]);
                to[n + p] = 0.1 * (1 + cos(y[p]));
                to[2 * n + p] = 0.05 * sin(x[p]) * sin(y[p]);
                to[3 * n + p] = 1;
            }
        }
    g_autoptr(GArray) found = program_state(flow, RIFFLE_PRIMITIVE);
    assert_near(numbers_difference(wanted, found), 0, 1e-14);

    /* A case that starts at rest, and is then given that state, is the same case. */
    channel_write_config(box, "rest.ini", "soln-ics/rho=1\nsoln-ics/u=0\nsoln-ics/v=0");
    g_autoptr(riffle_flow) other =
        program_open(box, (riffle_flow_desc){.config.name = "rest.ini", .folder = "other"});
    assert_ok(riffle_flow_set_state(other, RIFFLE_PRIMITIVE, NUMBERS(wanted), wanted->len));
    NUMBERS(wanted)[wanted->len - 1] = -1;
    assert_refused(riffle_flow_set_state(other, RIFFLE_PRIMITIVE, NUMBERS(wanted), wanted->len),
                   "p = -1 at point [0-9]+ of (tri|quad) element [0-9]+");
    NUMBERS(wanted)[0] = NAN;
    assert_refused(riffle_flow_set_state(other, RIFFLE_CONSERVATIVE, NUMBERS(wanted), wanted->len),
                   "rho = nan at point 0");
    assert_ok(riffle_flow_step(flow, 5));
    assert_ok(riffle_flow_step(other, 5));
    assert_near(program_difference(flow, other), 0, 1e-13);
}

static void monitors_keep_the_rows_of_their_files(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(
        "soln-plugin-dtstats/file=steps.csv\n"
        "soln-plugin-sampler-two/nsteps=2\nsoln-plugin-sampler-two/file=two.h5\n"
        "soln-plugin-sampler-two/file-format=hdf5\nsoln-plugin-sampler-two/file-dataset=u\n"
        "soln-plugin-sampler-two/samp-pts=[(0.1, 0.2), (1, 2)]");
    g_autoptr(riffle_flow) flow = program_open(box, (riffle_flow_desc){.kept_rows = 4});
    assert_int_equal(program_table(flow, "integrate").row_count, 0);
    assert_ok(riffle_flow_step(flow, 21));

    riffle_table means = program_table(flow, "integrate");
    g_autoptr(GArray) written = sandbox_column(box, "mean.csv", "int-gap");
    assert_int_equal(means.row_count, 5);
    for (size_t row = 0; row < 5; row++)
        assert_near(program_cell(means, row, "int-gap"), NUMBERS(written)[17 + row], 0);
    assert_near(program_latest(flow, "dtstats", "action"), 1, 0);
    assert_true(isnan(program_latest(flow, "dtstats", "error")));

    riffle_table samples = program_table(flow, "sampler-two");
    assert_int_equal(samples.latest_count, 2);
    assert_near(program_cell(samples, 5, "t"), 0.2, 0);
    assert_near(program_cell(samples, 5, "y"), 2, 1e-12);
    assert_true(sandbox_has(box, "two.h5"));

    riffle_names names = {.size = sizeof names};
    assert_ok(riffle_flow_list_monitors(flow, &names));
    assert_int_equal(names.count, 3);
    assert_refused(riffle_flow_get_monitor(flow, "sampler-to", &samples), "sampler-two");

    sandbox_write_config(box, "bare.ini", program_layout(flow).config,
                         "-soln-plugin-integrate/file");
    riffle_flow_desc desc = {
        .config.name = "bare.ini", .folder = "bare", .kept_rows = RIFFLE_REST, .no_tables = true};
    g_autoptr(riffle_flow) quiet = program_open(box, desc);
    assert_ok(riffle_flow_step(quiet, 21));
    assert_int_equal(program_table(quiet, "integrate").row_count, 22);
    assert_near(program_latest(quiet, "sampler-two", "u"), program_cell(samples, 5, "u"), 0);
    assert_int_equal(rmdir("bare"), 0);
}

/* The source is infinite for u > 50, and otherwise draws the mean from 1 to 3 at the rate 2. */
static void a_case_goes_on_from_a_new_state_after_it_has_diverged(void **state G_GNUC_UNUSED)
{
    const char *const kinds[] = {"", LOCAL, DUAL, STEADY};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *changes =
            g_strconcat(kinds[i], "solver-plugin-source/u=2*(3 - u) + 0*sqrt(50 - u)", NULL);
        g_autoptr(sandbox) box = drawn_new(changes);
        g_autoptr(riffle_flow) flow = program_open(box, (riffle_flow_desc){0});
        g_autoptr(GArray) sound = program_state(flow, RIFFLE_CONSERVATIVE),
                          wild = g_array_copy(sound);
        for (guint k = 0; k < sound->len; k++) {
            NUMBERS(sound)[k] = 1;
            NUMBERS(wild)[k] = 60;
        }
        assert_ok(riffle_flow_step(flow, 1));
        assert_ok(riffle_flow_set_state(flow, RIFFLE_CONSERVATIVE, NUMBERS(wild), wild->len));
        assert_fails(riffle_flow_step(flow, 2), RIFFLE_ERROR_DIVERGED, "not finite|diverged");
        assert_fails(riffle_flow_step(flow, 1), RIFFLE_ERROR_DIVERGED, "has already failed");

        assert_ok(riffle_flow_set_state(flow, RIFFLE_CONSERVATIVE, NUMBERS(sound), sound->len));
        bool steady = g_str_equal(kinds[i], STEADY);
        double span = steady ? INFINITY : 0.2;
        assert_ok(riffle_flow_run(flow, program_clock(flow).time + span));
        assert_near(program_latest(flow, "integrate", "int-mean"), 3 - 2 * exp(-2 * span), 1e-3);
    }
}

/* Makes every variable the same everywhere. */
static void set_uniform(riffle_flow *flow, const double *primitive)
{
    riffle_layout layout = program_layout(flow);
    g_autoptr(GArray) u = numbers_new(layout.point_count * layout.variable_count);
    for (guint i = 0; i < u->len; i++)
        NUMBERS(u)[i] = primitive[i / layout.blocks->points % layout.variable_count];
    assert_ok(riffle_flow_set_state(flow, RIFFLE_PRIMITIVE, NUMBERS(u), u->len));
}

#define AVERAGE                                                                                    \
    "soln-plugin-tavg/nsteps=1\nsoln-plugin-tavg/dt-out=1\nsoln-plugin-tavg/basename=mean\n"       \
    "soln-plugin-tavg/precision=double\nsoln-plugin-tavg/avg-u=u\n"

static void assert_average(const sandbox *box, double wanted)
{
    g_auto(GStrv) files = sandbox_list(box, "mean-until-*.pyfrs");
    assert_non_null(files[0]);
    g_autoptr(GArray) means = sandbox_values(box, files[0]);
    for (guint i = 0; i < means->len; i++)
        assert_near(NUMBERS(means)[i], wanted, 1e-13);
}

static void an_average_starts_from_the_state_that_was_set(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(AVERAGE "soln-ics/u=7");
    riffle_flow *flow = program_open(box, (riffle_flow_desc){0});
    set_uniform(flow, (double[]){1});
    assert_ok(riffle_flow_run(flow, 0.1));
    program_close(flow);
    assert_average(box, 1);
}

#define STREAM "rho = 1\nu = 0.5\nv = 0\np = 1\n"

/* Only a pressure of 0 or less at the inlet can upset this stream. */
static void all_that_steers_or_sums_recovers_from_a_divergence(void **state G_GNUC_UNUSED)
{
    static const char config[] =
        "[constants]\ngamma = 1.4\nfall = 0\n"
        "[solver]\nsystem = euler\norder = 1\n"
        "[solver-time-integrator]\ntend = 1\ndt = 0.01\n"
        "[soln-ics]\n" STREAM "[soln-bcs-in]\ntype = char-riem-inv\n" STREAM
        "[soln-bcs-out]\ntype = char-riem-inv-mass-flow\n" STREAM
        "mass-flow-rate = 0.25\nalpha = 0.8\neta = 0.5\nnsteps = 1\n"
        "[solver-plugin-bulk-velocity]\nu = 0.5\nnsteps = 1\n";
    const boxmesh duct = {SHAPE_QUAD, .cells = {3, 2}, .high = {1, 0.5}, .sides = {{"in", "out"}}};
    g_autoptr(sandbox) box = case_new(&duct, config, AVERAGE "soln-bcs-in/p=1 - fall*(1 + y)");
    riffle_flow *flow = program_open(box, (riffle_flow_desc){ADJUSTING("fall")});
    /* Early steps are each checked before the monitors see them. */
    assert_ok(riffle_flow_step(flow, 34));
    assert_ok(riffle_flow_set_constant(flow, "fall", 2));
    assert_fails(riffle_flow_step(flow, 3), RIFFLE_ERROR_DIVERGED, "not finite");

    /* The state may be mended before the constant is. */
    set_uniform(flow, (double[]){1, 0.5, 0, 1});
    assert_ok(riffle_flow_set_constant(flow, "fall", 0));
    assert_ok(riffle_flow_step(flow, 10));
    program_close(flow);
    assert_average(box, 0.5);
}

static void a_write_that_fails_leaves_the_case_usable(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(NULL);
    g_autoptr(riffle_flow) flow = program_open(box, (riffle_flow_desc){0});
    assert_fails(riffle_flow_write(flow, "absent/u.pyfrs"), RIFFLE_ERROR_OUTPUT, "absent/u.pyfrs");
    assert_ok(riffle_flow_step(flow, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_in_any_pieces_are_the_commands_run),
        cmocka_unit_test(a_run_ends_on_its_time_or_when_asked),
        cmocka_unit_test(files_may_be_bytes),
        cmocka_unit_test(a_mesh_may_be_arrays),
        cmocka_unit_test(the_state_lies_at_its_coordinates),
        cmocka_unit_test(monitors_keep_the_rows_of_their_files),
        cmocka_unit_test(a_case_goes_on_from_a_new_state_after_it_has_diverged),
        cmocka_unit_test(an_average_starts_from_the_state_that_was_set),
        cmocka_unit_test(all_that_steers_or_sums_recovers_from_a_divergence),
        cmocka_unit_test(a_write_that_fails_leaves_the_case_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
