/* Monitors over time, on the density wave 1 + 0.2*sin(x - t). */
#include "support/cases.h"

#define AVERAGES                                                                                   \
    "nsteps = 3\ntstart = 0.5\ndt-out = 1\nstd-mode = all\nprecision = double\n"                   \
    "avg-x = x\navg-rho = rho\navg-square = rho*rho\navg-high = 1000 + rho\n"                      \
    "fun-avg-variance = square - rho*rho\nfun-avg-sum = 3*rho - 4*(high - 1000)\n"

static const char wave[] =
    "[constants]\ngamma = 1.4\n"
    "[solver]\nsystem = euler\norder = 4\n"
    "[solver-time-integrator]\nscheme = rk4\ncontroller = none\n"
    "tstart = 0\ntend = 2.5\ndt = 0.00390625\n"
    "[soln-ics]\nrho = 1 + 0.2*sin(x)\nu = 1\nv = 0\np = 1\n"
    "[soln-plugin-writer]\ndt-out = 1.5\nbasename = state-{n}\n"
    "[soln-plugin-integrate]\nnsteps = 50\nfile = peak.csv\nnorm = inf\nint-dip = 0.5 - rho\n"
    "[soln-plugin-residual]\nnsteps = 50\nfile = residual.csv\n"
    "[soln-plugin-residual-peak]\nnsteps = 50\nfile = fastest.csv\nnorm = inf\n"
    "[soln-plugin-sampler]\nnsteps = 50\nfile = samples.csv\n"
    "samp-pts = [(0, 0), (1.5707963267948966, 0), (-1.5707963267948966, 1), (0.785398163397, 2)]\n"
    "[soln-plugin-tavg]\nbasename = window-{n}\n" AVERAGES
    "[soln-plugin-tavg-whole]\nbasename = whole-{n}\nmode = continuous\n" AVERAGES;

static const boxmesh mesh = {.shape = SHAPE_QUAD, .cells = {8, 2}, .seed = 3};
static const char *const tables[] = {"peak.csv", "residual.csv", "fastest.csv", "samples.csv"};

enum { ELEMENTS = 16, POINTS = 25, ROWS = 13 };
enum { X, RHO, SQUARE, HIGH, VARIANCE, SUM, QUANTITIES };

static int run_reference(void **state)
{
    *state = case_new(&mesh, wave, NULL);
    case_run(*state, 1);
    return 0;
}

static int free_reference(void **state)
{
    g_clear_pointer((sandbox **)state, sandbox_free);
    return 0;
}

static void assert_description(const sandbox *box, const char *name, const char *range, double most,
                               double mean)
{
    g_autoptr(solution_reader) reader = sandbox_open_solution(box, name);
    GKeyFile *stats = reader->header->stats;
    g_autofree char *fields = g_strjoinv(",", reader->header->fields);
    g_autofree char *stored = g_key_file_get_value(stats, "tavg", "range", NULL);
    assert_string_equal(reader->header->prefix, "tavg");
    assert_string_equal(fields, "avg-x,avg-rho,avg-square,avg-high,fun-avg-variance,fun-avg-sum,"
                                "std-x,std-rho,std-square,std-high,std-fun-avg-variance,"
                                "std-fun-avg-sum");
    assert_string_equal(stored, range);
    assert_near(g_key_file_get_double(stats, "tavg", "max-std-rho", NULL), most, 1e-12);
    assert_near(g_key_file_get_double(stats, "tavg", "avg-std-rho", NULL), mean, 1e-7);
}

static void assert_average(const sandbox *box, const char *name, double from, double to,
                           double rounding)
{
    const double tolerance = 3e-5; /* the scheme's own error */
    g_autoptr(GArray) values = sandbox_values(box, name);
    assert_int_equal(values->len, ELEMENTS * 2 * QUANTITIES * POINTS);
    double(*fields)[2 * QUANTITIES][POINTS] = (void *)values->data;
    double most = 0, total = 0;
    for (int i = 0; i < ELEMENTS * POINTS; i++) {
        double mean[2 * QUANTITIES], *deviation = mean + QUANTITIES;
        for (int f = 0; f < 2 * QUANTITIES; f++)
            mean[f] = fields[i / POINTS][f][i % POINTS];
        double early = mean[X] - from, late = mean[X] - to;
        double sine = (cos(late) - cos(early)) / (to - from);
        double square = 0.5 + (sin(2 * late) - sin(2 * early)) / (4 * (to - from));
        double spread = 0.2 * sqrt(square - sine * sine);

        assert_near(mean[RHO], 1 + 0.2 * sine, tolerance);
        assert_near(mean[HIGH], 1000 + mean[RHO], 2000 * rounding);
        assert_near(mean[VARIANCE], spread * spread, tolerance);
        assert_near(deviation[X], 0, 0);
        assert_near(deviation[RHO], spread, tolerance);
        assert_near(deviation[HIGH], deviation[RHO], 1000 * rounding);
        assert_near(deviation[SUM], 5 * deviation[RHO], 100 * sqrt(rounding));
        most = worst_of(most, deviation[RHO]);
        total += deviation[RHO];
    }
    g_autofree char *range = g_strdup_printf("[(%g, %g)]", from, to);
    assert_description(box, name, range, most, total / (ELEMENTS * POINTS));
}

static void assert_tables(const sandbox *box)
{
    for (size_t row = 1; row < ROWS; row++) {
        double t = case_cell(box, "peak.csv", "t", row);
        assert_near(t, row * 50.0 / 256, 1e-14);
        assert_near(case_cell(box, "peak.csv", "int-dip", row), 0.7, 2e-3);
        assert_near(case_cell(box, "residual.csv", "t", row - 1), t, 0);
        assert_near(case_cell(box, "residual.csv", "rho", row - 1),
                    0.2 * sqrt(ELEMENTS * POINTS / 2.0), 1e-3);
        assert_near(case_cell(box, "fastest.csv", "E", row - 1), 0.1, 2e-3);
        for (size_t i = 4 * row; i < 4 * row + 4; i++)
            assert_near(case_cell(box, "samples.csv", "rho", i),
                        1 + 0.2 * sin(case_cell(box, "samples.csv", "x", i) - t), 3e-5);
    }
}

static void tables_follow_the_wave(void **state)
{
    assert_tables(*state);
}

static void averages_follow_the_wave(void **state)
{
    assert_average(*state, "window-0.pyfrs", 0.5, 1.5, 1e-15);
    assert_average(*state, "window-1.pyfrs", 1.5, 2.5, 1e-15);
    assert_average(*state, "whole-1.pyfrs", 0.5, 2.5, 1e-15);
    assert_false(sandbox_has(*state, "window-2.pyfrs"));
}

static void single_precision_does_too(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(&mesh, wave, "backend/precision=single");
    case_run(box, 1);
    assert_tables(box);
    assert_average(box, "whole-1.pyfrs", 0.5, 2.5, 6e-8);
}

/* The sample points lie on faces, where the solution jumps. */
static void ranks_make_no_difference(void **state)
{
    g_autoptr(sandbox) box = case_new(&mesh, wave, NULL);
    case_run(box, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        assert_same_table(*state, box, tables[i], 1e-11);
    assert_average(box, "whole-1.pyfrs", 0.5, 2.5, 1e-15);
}

static void a_restart_makes_no_difference(void **state)
{
    g_autoptr(sandbox) box = case_new(&mesh, wave, NULL);
    case_run(box, 1);
    sandbox_succeed(box, 1, "rm window-1.pyfrs");
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        case_spoil_rows_after(box, tables[i], 1.5);
    sandbox_succeed(box, 1, "riffle restart mesh.msh state-1.pyfrs");
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        assert_same_table(*state, box, tables[i], 1e-11);
    assert_near(sandbox_difference(*state, "window-1.pyfrs", box, "window-1.pyfrs"), 0, 1e-12);
    assert_average(box, "whole-1.pyfrs", 1.5, 2.5, 1e-15);
}

/* The first run ends within a window and between two samples, and the second just after a file. */
static void averages_outlast_a_stop(void **state)
{
    g_autoptr(sandbox) box = case_new(&mesh, wave, "solver-time-integrator/tend=1.25");
    case_run(box, 1);
    sandbox_write_config(box, "case.ini", wave, "solver-time-integrator/tend=1.5");
    sandbox_succeed(box, 3, "riffle restart mesh.msh state-1.pyfrs case.ini");
    assert_matches(box->out, "tavg-whole\\] goes on from ./tavg-whole-320.sums");
    sandbox_write_config(box, "case.ini", wave, NULL);
    sandbox_succeed(box, 1, "riffle restart mesh.msh state-2.pyfrs case.ini");
    assert_near(sandbox_difference(*state, "window-0.pyfrs", box, "window-0.pyfrs"), 0, 1e-10);
    assert_near(sandbox_difference(*state, "whole-1.pyfrs", box, "whole-1.pyfrs"), 0, 1e-10);

    sandbox_succeed(box, 1, "riffle tavg merge window-0.pyfrs window-1.pyfrs merged.pyfrs");
    assert_near(sandbox_difference(*state, "whole-1.pyfrs", box, "merged.pyfrs"), 0, 1e-9);

    sandbox_write_config(box, "case.ini", wave, "soln-plugin-tavg-whole/tstart=0");
    sandbox_succeed(box, 1, "riffle restart mesh.msh state-2.pyfrs case.ini");
    assert_matches(box->out, "tavg-whole\\] starts afresh");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_follow_the_wave),        cmocka_unit_test(averages_follow_the_wave),
        cmocka_unit_test(single_precision_does_too),     cmocka_unit_test(ranks_make_no_difference),
        cmocka_unit_test(a_restart_makes_no_difference), cmocka_unit_test(averages_outlast_a_stop),
    };
    sandboxes_save_no_binaries();
    return cmocka_run_group_tests(tests, run_reference, free_reference);
}
