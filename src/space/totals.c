#include "space/totals.h"

#include "space/draft.h"

static void add_kernels(sweep *w, space *s, const void *plan)
{
    const field *const *fields = plan;
    size_t count = s->config->vars + 2;
    FOR_BLOCKS (b, s) {
        riffle_matrix *parts = engine_matrix(s->engine, 1, count, b->count);
        draft d = draft_start(s, b, "totals", "", NULL);
        draft_field(&d, "u", fields[0], 0);
        recipe_field(d.recipe,
                     (riffle_field){"rates", RECIPE_ELEMENT, .matrix = field_on(fields[1], b)});
        draft_inverse_det(&d);
        draft_weights(&d);
        recipe_field(d.recipe, (riffle_field){"parts", RECIPE_ELEMENT, .matrix = parts});
        recipe_temporary(d.recipe, "terms", d.volume, count, 0);
        recipe_body(d.recipe, "terms", "u, weight, inverse_det, rates",
                    "terms[VARS] = weight[0] / inverse_det[0];\n"
                    "terms[VARS + 1] = terms[VARS] * (rates[0] + rates[1]);\n"
                    "FOR (v, VARS) terms[v] = terms[VARS] * u[v];");
        recipe_stage(d.recipe, RIFFLE_STAGE_SUM, "parts", NULL, "terms");
        sweep_add_kernel(w, recipe_build(d.recipe));
        sweep_add_reduction(w,
                            (riffle_reduce_desc){.name = "totals",
                                                 .elements = b->count,
                                                 .arg_count = 1,
                                                 .args = &(riffle_arg){"parts", .matrix = parts}});
    }
}

sweep *totals_sweep(space *s, const field *f, const field *rates)
{
    riffle_reduce_output sums = {"sums", RIFFLE_REDUCE_SUM, s->config->vars + 2, "parts[v]"};
    const field *fields[] = {f, rates};
    return sweep_of_kernels(s, sums, add_kernels,
                            space_keep(s, g_memdup2(fields, sizeof fields), g_free));
}
