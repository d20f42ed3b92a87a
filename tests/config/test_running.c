/* What it takes a run, or another program, to show of a config. */
#include "config/formula_nodes.h"
#include "config/pattern.h"
#include "support/cases.h"

#include "run/channel.h"

#include <locale.h>

static bool is_among(const char *name, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    return g_strv_contains((const char **)list, name);
}

/* A sum of every function, with arguments that differ from point to point. */
static char *sum_of_functions(void)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    formula_list_functions(names);
    GString *sum = g_string_new("0.001*(fma(x, y, 1)/9 + ldexp(y, x/3) + x//0.77");
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i], *scale = "2.7*";
        if (is_among(name, "sqrt log log2 log10 log1p acosh tgamma lgamma pow powr"))
            scale = "2.1 + ";
        else if (is_among(name, "asin acos atanh tan"))
            scale = "0.9*";
        g_string_append_printf(sum, " + %s(%ssin(x + 2*y + %u.1)%s)", name, scale, i,
                               formula_operation_find(name)->binary ? ", cos(y)/2 - 1.2" : "");
    }
    return g_string_free(g_string_append_c(sum, ')'), false);
}

/* The host evaluates the initial condition, and the device the integrand. */
static void functions_mean_the_same_on_the_device(void **state G_GNUC_UNUSED)
{
    g_autofree char *sum = sum_of_functions();
    g_autofree char *changes = g_strdup_printf(
        "solver-time-integrator/tend=0.01\nsoln-ics/u=%s\nsoln-plugin-integrate/nsteps=1\n"
        "soln-plugin-integrate/file=sum.csv\nsoln-plugin-integrate/norm=inf\n"
        "soln-plugin-integrate/int-u=u\nsoln-plugin-integrate/int-gap=u - %s",
        sum, sum);
    g_autoptr(sandbox) box = channel_new(changes);
    case_run(box, 1);
    assert_true(case_cell(box, "sum.csv", "int-u", 0) > 0.01);
    assert_near(case_cell(box, "sum.csv", "int-gap", 0), 0, 1e-14);
}

static void a_run_and_its_restart_each_give_one_note(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box =
        channel_new("solver-time-integrator/tend=0.01\nbackend/rank-allocator=linear\n"
                    "soln-bcs-floor/cpTw=1\nconstants/title=first try");
    const char *const commands[] = {"riffle run mesh.msh case.ini",
                                    "riffle restart mesh.msh out-0.pyfrs"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        sandbox_succeed(box, 1, commands[i]);
        g_auto(GStrv) parts = g_strsplit(box->out, "no effect", -1);
        assert_int_equal(g_strv_length(parts), 2);
        assert_matches(parts[1], "^[^\n]*title[^\n]*cpTw[^\n]*rank-allocator\n");
    }
}

static void numbers_keep_their_point_in_any_locale(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new();
    sandbox_succeed(box, 1, "localedef -i de_DE -f ISO-8859-1 ./comma");
    g_setenv("LOCPATH", box->folder, true);
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    g_unsetenv("LOCPATH");
    g_autofree char *local = g_strdup_printf("%.1f", 0.5);
    g_autofree char *name = pattern_expand("{t:.2f}-{t:.2}-{t}", 0, 0.5, NULL);
    g_autoptr(formula) f = formula_parse("1.5 + 1", &(formula_scope){0}, NULL);
    g_autofree char *code = formula_emit(f, NULL);
    assert_non_null(setlocale(LC_NUMERIC, "C"));

    assert_string_equal(local, "0,5");
    assert_string_equal(name, "0.50-0.5-0.5");
    assert_string_equal(code, "((real)(2.5))");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_mean_the_same_on_the_device),
        cmocka_unit_test(a_run_and_its_restart_each_give_one_note),
        cmocka_unit_test(numbers_keep_their_point_in_any_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
