/* A user's device code is compiled once on its own, before anything is allocated. */
#include "space/inside.h"
#include "space/kernels.h"
#include "space/recipe.h"
#include "system/sources.h"

/* A compiler's log blames the solver's files for an open brace, and knows nothing of lanes. */
static bool explain(const equation_system *system, const char *log, GError **error)
{
    g_autofree char *brace = sources_find_open_brace(system->description);
    if (brace)
        return fail_as(error, RIFFLE_ERROR_BUILD, "%s: this { is not closed, and %s", brace, log);
    if (!g_regex_match_simple("ext_vector_type|\\b(double|float)(2|4|8|16)\\b", log, G_REGEX_RAW,
                              0))
        return fail_as(error, RIFFLE_ERROR_BUILD, "%s", log);
    return fail_as(
        error, RIFFLE_ERROR_BUILD,
        "%s\nA `real` holds several elements' values at once. Choose with `a > b ? c : d`, "
        "not with `if`; keep results in `real`; and cast a lone number, as in `(real)0`.",
        log);
}

bool space_check_code(space *s, GError **error)
{
    if (system_is_built_in(s->config->system))
        return true;
    uint64_t types = 0;
    for (size_t i = 0; i < s->config->boundary_count; i++)
        types |= UINT64_C(1) << s->config->boundaries[i].kind;

    engine *e = s->engine;
    space unbuilt = *s;
    unbuilt.terms = s->config->terms;
    g_autofree char *prelude = kernel_flux_prelude(&unbuilt, types);
    recipe *r = recipe_new(e, "system", 1, prelude);
    recipe_field(r, (riffle_field){"u", RECIPE_ELEMENT, 1, .matrix = engine_matrix(e, 1, 1, 1)});
    recipe_body(r, "u", "u", "u[0] = -u[0];");
    recipe_build(r);
    return engine_ok(e, NULL) || explain(s->config->system, e->failure->message, error);
}
