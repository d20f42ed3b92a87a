/* Derivatives against finite differences, and batches against single points. */
#include "config/formula_nodes.h"
#include "system/system.h"

#include "support/check.h"

#include <fenv.h>
#include <string.h>

enum { VARIABLES = 3 };

static const char *const names[VARIABLES] = {"a", "b", "c"};
static const formula_scope scope = {.variable_count = VARIABLES, .variables = names};

/* By central differences. NaN where two step sizes disagree, as they do beside a kink, and where
 * some part of the formula has no value. */
static double change_by_differences(const formula *f, const double *at)
{
    assert_int_equal(feclearexcept(FE_INVALID), 0);
    double estimates[2], middle = formula_evaluate(f, at);
    bool smooth = fabs(middle) < 1e3;
    for (int k = 0; k < 2; k++) {
        double step = k ? 1e-5 : 1e-6, ahead[VARIABLES], behind[VARIABLES];
        for (int i = 0; i < VARIABLES; i++) {
            ahead[i] = at[i] + step * at[VARIABLES + i];
            behind[i] = at[i] - step * at[VARIABLES + i];
        }
        double high = formula_evaluate(f, ahead), low = formula_evaluate(f, behind);
        estimates[k] = (high - low) / (2 * step);
        smooth &= fabs(high + low - 2 * middle) < 1e-6;
    }
    smooth &= fabs(estimates[0] - estimates[1]) < 1e-6 && !fetestexcept(FE_INVALID);
    return smooth ? estimates[1] : NAN;
}

/* Returns the number of points at which the derivative could be judged. */
static int assert_derivative(const char *text, GRand *random)
{
    g_autoptr(formula) f = formula_parse(text, &scope, NULL);
    g_autoptr(formula) change = f ? formula_differentiate(f, VARIABLES, NULL) : NULL;
    if (!change)
        return 0;
    formula_batch batch[2 * VARIABLES];
    double results[FORMULA_BATCH];
    for (int i = 0; i < 2 * VARIABLES; i++)
        for (int p = 0; p < FORMULA_BATCH; p++)
            batch[i][p] = g_rand_double_range(random, -1, 2);
    formula_evaluate_batch(change, FORMULA_BATCH, batch, results);

    int judged = 0;
    for (int p = 0; p < FORMULA_BATCH; p++) {
        double at[2 * VARIABLES];
        for (int i = 0; i < 2 * VARIABLES; i++)
            at[i] = batch[i][p];
        double single = formula_evaluate(change, at), expected = change_by_differences(f, at);
        assert_true(single == results[p] || (isnan(single) && isnan(results[p])));
        if (isfinite(single + expected) && fabs(single - expected) > 1e-5)
            fail_msg("%s changes by %g, not %g", text, expected, single);
        judged += isfinite(single + expected);
    }
    return judged;
}

static void add_random_formula(GString *text, const GPtrArray *functions, GRand *random, int depth)
{
    int kind = g_rand_int_range(random, 0, depth ? 8 : 2);
    if (kind < 2) {
        g_string_append(text, g_rand_int_range(random, 0, 4)
                                  ? names[g_rand_int_range(random, 0, VARIABLES)]
                                  : "1.5");
        return;
    }
    const char *name = functions->pdata[g_rand_int_range(random, 0, (int)functions->len)];
    g_string_append_printf(text, "%s(", kind < 5 ? name : kind == 5 ? "-" : "");
    add_random_formula(text, functions, random, depth - 1);
    if (kind >= 5 || formula_operation_find(name)->binary) {
        g_string_append_c(text, kind < 5 ? ',' : "+-*/"[g_rand_int_range(random, 0, 4)]);
        add_random_formula(text, functions, random, depth - 1);
    }
    g_string_append_c(text, ')');
}

static void derivatives_agree_with_differences(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) all = g_ptr_array_new(), smooth = g_ptr_array_new();
    formula_list_functions(all);
    for (guint i = 0; i < all->len; i++) {
        const char *name = all->pdata[i];
        g_autofree char *text =
            g_strconcat(name, formula_operation_find(name)->binary ? "(a, b)" : "(a)", NULL);
        if (assert_derivative(text, random))
            g_ptr_array_add(smooth, (char *)name);
    }
    assert_int_equal(smooth->len, 34);

    int judged = 0;
    for (int i = 0; i < 1000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        add_random_formula(text, smooth, random, 4);
        judged += assert_derivative(text->str, random);
    }
    assert_true(judged > 500 * FORMULA_BATCH);
}

static void a_function_without_a_derivative_is_named(void **state G_GNUC_UNUSED)
{
    g_autoptr(formula) f = formula_parse("a + tgamma(b)", &scope, NULL);
    g_autoptr(GError) error = NULL;
    assert_null(formula_differentiate(f, VARIABLES, &error));
    assert_matches(error->message, "derivative of tgamma");
}

enum { POINTS = 2 * FORMULA_BATCH + 5 };

static void assert_relations(const equation_system *system, GRand *random)
{
    int vars = system->vars;
    double primitive[SYSTEM_MAX_VARS][POINTS], back[SYSTEM_MAX_VARS][POINTS];
    double state[2 * SYSTEM_MAX_VARS][POINTS], changes[SYSTEM_MAX_VARS][POINTS];
    for (int v = 0; v < vars; v++)
        for (int p = 0; p < POINTS; p++) {
            primitive[v][p] = g_rand_double_range(random, 0.5, 2);
            state[vars + v][p] = g_rand_double_range(random, -1, 1);
        }
    relations_evaluate(system->to_conservative, POINTS, (double *)primitive, (double *)state);
    relations_evaluate(system->to_primitive, POINTS, (double *)state, (double *)back);
    relations_evaluate(system->primitive_changes, POINTS, (double *)state, (double *)changes);

    for (int p = 0; p < POINTS; p++) {
        double moved[3][SYSTEM_MAX_VARS];
        for (int k = 0; k < 3; k++) {
            for (int v = 0; v < vars; v++)
                moved[k][v] = state[v][p] + (k - 1) * 1e-6 * state[vars + v][p];
            relations_evaluate(system->to_primitive, 1, moved[k], moved[k]);
        }
        for (int v = 0; v < vars; v++) {
            assert_near(back[v][p], primitive[v][p], 1e-14);
            assert_near(back[v][p], moved[1][v], 0);
            assert_near(changes[v][p], (moved[2][v] - moved[0][v]) / 2e-6, 1e-8);
        }
    }
}

static void every_built_in_system_s_relations_agree(void **state G_GNUC_UNUSED)
{
    static const char text[] =
        "[constants]\ngamma = 1.3\nmu = 0.1\nPr = 0.7\nSc = 2\nnu = 0.1\nac-zeta = 2.5\n";
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_auto(GStrv) systems = folder_built_in_names();
    int tried = 0;
    for (char **name = systems; *name; name++)
        for (int dims = 2; dims <= 3; dims++) {
            g_autoptr(document) config = document_parse("config", text, strlen(text), NULL);
            g_autoptr(equation_system) system = system_open(*name, dims, &(system_origin){0}, NULL);
            if (!system)
                continue;
            assert_true(system_bind(system, config, false, NULL) && document_verdict(config, NULL));
            assert_relations(system, random);
            tried++;
        }
    assert_true(tried >= 13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_agree_with_differences),
        cmocka_unit_test(a_function_without_a_derivative_is_named),
        cmocka_unit_test(every_built_in_system_s_relations_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
