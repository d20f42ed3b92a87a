#include "space/kernels.h"
#include "space/term.h"

static draft start_on_provided_faces(space *s, const block *b, const char *job, term_place place)
{
    g_autoptr(GString) prelude = g_string_new(NULL);
    terms_define(s, place, prelude);
    return draft_start(s, b, job, prelude->str, b->provided);
}

draft kernel_gain(space *s, const block *b)
{
    draft d = start_on_provided_faces(s, b, "update", PLACE_UPDATED);
    draft_inverse_det(&d);
    recipe_temporary(d.recipe, "inflow", d.faces, d.vars, 0);
    recipe_temporary(d.recipe, "gain", d.volume, d.vars, 0);
    recipe_stage(d.recipe, RIFFLE_STAGE_GATHER, "inflow", s->slots, NULL);
    recipe_stage(d.recipe, RIFFLE_STAGE_APPLY, "gain", d.ops->lift, "inflow");
    draft_apply_mass(&d, "gain");
    return d;
}

static void add_accumulation(const draft *d, const field *partial, accumulation wiring)
{
    recipe *r = d->recipe;
    draft_field(d, "partial", partial, RIFFLE_FIELD_OPTIONAL);
    draft_field(d, "sum", wiring.sum, RIFFLE_FIELD_OPTIONAL);
    draft_field(d, "new_sum", wiring.new_sum, RIFFLE_FIELD_OPTIONAL);
    draft_field(d, "error", wiring.error, RIFFLE_FIELD_OPTIONAL);
    draft_field(d, "new_error", wiring.new_error, RIFFLE_FIELD_OPTIONAL);
    recipe_scalar(r, "sum_span", 0);
    recipe_scalar(r, "error_span", 0);
    recipe_body(r, "u, new_sum, new_error", "gain, inverse_det, partial, start, sum, error",
                "FOR (v, VARS) {\n"
                "real rate = span == 0 ? (real)0 : partial[v] + inverse_det[0] * gain[v];\n"
                "u[v] = start[v] + span * rate;\n"
                "new_sum[v] = sum[v] + sum_span * rate;\n"
                "new_error[v] = error[v] + error_span * rate;\n"
                "}");
}

/* Even absent fields take registers, so only a space that accumulates has those for it. */
riffle_kernel *kernel_update(space *s, const block *b, const field *partial, accumulation wiring)
{
    draft d = kernel_gain(s, b);
    draft_field(&d, "start", wiring.start, RIFFLE_FIELD_OPTIONAL);
    draft_field(&d, "u", wiring.next, 0);
    recipe_scalar(d.recipe, "span", 0);
    if (s->accumulates)
        add_accumulation(&d, partial, wiring);
    else
        recipe_body(d.recipe, "u", "gain, inverse_det, start",
                    "FOR (v, VARS)\n"
                    "u[v] = start[v] + span * (span == 0 ? (real)0 : inverse_det[0] * gain[v]);");
    terms_at(PLACE_UPDATED, &d);
    draft_publish(&d, "u");
    return draft_build(&d);
}

riffle_kernel *kernel_publish(space *s, const block *b, const field *u)
{
    /* An update by nothing does the same, and is compiled already. */
    if (!terms_stand_at(s, PLACE_PUBLISHED))
        return kernel_update(s, b, NULL, (accumulation){.start = u, .next = u});

    draft d = start_on_provided_faces(s, b, "publish", PLACE_PUBLISHED);
    draft_field(&d, "u", u, 0);
    draft_publish(&d, "u");
    terms_at(PLACE_PUBLISHED, &d);
    return draft_build(&d);
}
