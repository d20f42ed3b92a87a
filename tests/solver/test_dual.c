/* formulation = dual: each scheme's order, and what the limits and tolerances mean. */
#include "solver/manufactured.h"

#include <stdio.h>

#define DUAL                                                                                       \
    TIME "formulation=dual\n" TIME "tend=1\n" TIME "pseudo-niters-max=100\n" TIME                  \
         "pseudo-resid-tol=1e-12\n"                                                                \
         "soln-plugin-writer/dt-out=1\nsoln-plugin-pseudostats/file=stats.csv\n"

/* The source depends on time, so that each stage's own time counts. */
#define UNSTEADY "solver-plugin-source/u=0.2*sin(x - 2*t) - 0.5*u*cos(t)\n"

static sandbox *run_with(int ranks, const char *scheme, double dt, const char *changes)
{
    g_autofree char *all =
        g_strdup_printf(DUAL UNSTEADY TIME "scheme=%s\n" TIME "dt=%g\n%s", scheme, dt, changes);
    return manufactured_run(4, ranks, all);
}

static void each_scheme_has_its_order(void **state G_GNUC_UNUSED)
{
    const struct {
        const char *name;
        int order;
        double dt;
    } schemes[] = {
        {"backward-euler", 1, 1. / 64}, {"sdirk33", 3, 1. / 64}, {"sdirk43", 4, 1. / 128}};
    g_autoptr(sandbox) exact =
        run_with(1, "rk4", 1. / 2048, TIME "formulation=std\n-soln-plugin-pseudostats");
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        g_autoptr(sandbox) coarse = run_with(1, schemes[i].name, schemes[i].dt, "");
        g_autoptr(sandbox) fine = run_with(1, schemes[i].name, schemes[i].dt / 2, "");
        assert_near(log2(sandbox_difference(exact, "out-1.pyfrs", coarse, "out-1.pyfrs") /
                         sandbox_difference(exact, "out-1.pyfrs", fine, "out-1.pyfrs")),
                    schemes[i].order, 0.15);
    }
}

static void ranks_and_restarts_change_nothing(void **state G_GNUC_UNUSED)
{
    const char *halves = "soln-plugin-writer/dt-out=0.5";
    g_autoptr(sandbox) one = run_with(1, "sdirk33", 0.25, halves),
                       three = run_with(3, "sdirk33", 0.25, halves);
    assert_near(sandbox_difference(one, "out-2.pyfrs", three, "out-2.pyfrs"), 0, 1e-11);

    g_autofree char *last = sandbox_path(three, "out-2.pyfrs");
    assert_int_equal(remove(last), 0);
    sandbox_succeed(three, 1, "riffle restart mesh.msh out-1.pyfrs");
    assert_near(sandbox_difference(one, "out-2.pyfrs", three, "out-2.pyfrs"), 0, 1e-11);
    g_autoptr(GArray) numbers = sandbox_column(three, "stats.csv", "n");
    for (guint i = 0; i < numbers->len; i++)
        assert_near(g_array_index(numbers, double, i), i + 1, 0);
}

static void a_stage_ends_at_its_tolerance(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = run_with(1, "sdirk33", 0.5, TIME "pseudo-resid-tol-u=1e-7");
    g_autoptr(GArray) counts = sandbox_column(box, "stats.csv", "i"),
                      norms = sandbox_column(box, "stats.csv", "u");
    int stages = 0;
    for (guint i = 0; i < counts->len; i++) {
        bool ends = i + 1 == counts->len || g_array_index(counts, double, i + 1) == 1;
        assert_int_equal(g_array_index(norms, double, i) < 1e-7, ends);
        stages += ends;
    }
    assert_int_equal(stages, 6);
}

static void the_limits_on_iterations_hold(void **state G_GNUC_UNUSED)
{
    const char *limits[] = {TIME "pseudo-niters-min=2\n" TIME "pseudo-resid-tol=1000",
                            TIME "pseudo-niters-min=2\n" TIME "pseudo-niters-max=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autoptr(sandbox) box = run_with(1, "backward-euler", 0.5, limits[i]);
        assert_int_equal(strstr(box->out, "2 of 2 stages ended at pseudo-niters-max") != NULL, i);
        g_autofree char *table = sandbox_read(box, "stats.csv");
        assert_matches(
            table, "^n,t,i,u\n1,0.0,1,-\n2,0.0,2,[0-9][^\n]*\n3,0.5,1,-\n4,0.5,2,[0-9][^\n]*\n$");
    }
}

/* The true solution is infinite at t = 0.05. */
static void a_solution_that_blows_up_is_a_failure(void **state G_GNUC_UNUSED)
{
    for (int most = 3; most < 100; most *= 16) {
        g_autofree char *changes =
            g_strdup_printf(DUAL TIME "dt=0.1\n" TIME "pseudo-niters-max=%d\n"
                                      "soln-ics/u=1\nsolver-plugin-source/u=20*u*u",
                            most);
        g_autoptr(sandbox) box = manufactured_new(4, changes);
        sandbox_refuse(box, 1, "riffle run mesh.msh case.ini",
                       "diverged in step.*is in .*before-divergence-[0-9].pyfrs");

        /* The failed step has its rows. */
        g_auto(GStrv) saved = sandbox_list(box, "before-divergence-*");
        g_autoptr(solution_reader) before = sandbox_open_solution(box, saved[0]);
        assert_near(case_last(box, "stats.csv", "t"), before->time, 0);
    }
}

/* The first step takes the density so low that going on at its rate would make it negative. */
static void a_guess_that_is_not_physical_is_dropped(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_from_sample(
        "sod", "-soln-plugin-sampler\nsolver/shock-capturing=none\nsolver/"
               "order=0\n"
               "solver-interfaces/riemann-solver=hll\nsoln-ics/rho=1\nsoln-ics/p=0.4\nsoln-ics/"
               "u=2*tanh(1000*(x - 0.5))\n" DUAL TIME "scheme=backward-euler\n" TIME
               "dt=0.01\n" TIME "tend=0.03\n" TIME "pseudo-resid-tol=1e-8");
    case_run(box, 1);
    assert_near(case_last(box, "stats.csv", "rho"), 0, 1e-8);
}

static void mismatched_keys_are_refused(void **state G_GNUC_UNUSED)
{
    const char *faults[][2] = {
        {DUAL TIME "dt=0.1\n" TIME "scheme=rk4", "rk4 is explicit"},
        {DUAL TIME "dt=0.1\n" TIME "scheme=sdirk33\n" TIME "formulation=std",
         "sdirk33 is implicit"},
        {DUAL TIME "dt=0.1\n" TIME "formulation=std",
         "pseudostats. needs formulation = dual or steady"},
        {DUAL TIME "dt=auto", "needs a number"},
        {DUAL TIME "dt=0.1\n" TIME "pseudo-niters-min=101", "101 is above pseudo-niters-max"},
        {DUAL TIME "dt=0.1\nsolver-dual-time-integrator-multip/cycle=2", "cycle"}};
    manufactured_assert_refused(faults, G_N_ELEMENTS(faults));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_scheme_has_its_order),
        cmocka_unit_test(ranks_and_restarts_change_nothing),
        cmocka_unit_test(a_stage_ends_at_its_tolerance),
        cmocka_unit_test(the_limits_on_iterations_hold),
        cmocka_unit_test(mismatched_keys_are_refused),
        cmocka_unit_test(a_solution_that_blows_up_is_a_failure),
        cmocka_unit_test(a_guess_that_is_not_physical_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
