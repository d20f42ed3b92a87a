/* [solver-plugin-source]: formulas that add to the rate of change. */
#include "space/term.h"
#include "terms/terms.h"

typedef struct {
    const term_class *class;
    const formula *formulas[SYSTEM_MAX_VARS]; /* of x, y, z, t and the conservative variables */
    const field *coordinates;                 /* NULL unless they use them */
} source;

static bool source_read(void *self, reader *r, settings *config)
{
    section *s = document_section(r->doc, "solver-plugin-source");
    for (int v = 0; s->line && v < config->vars; v++)
        ((source *)self)->formulas[v] =
            reader_formula(r, s, config->system->conservative[v], "0", OF_CONSERVATIVE_STATE);
    for (char **name = config->system->absent; s->line && *name; name++)
        value_allow(s, *name);
    return s->line > 0;
}

static bool source_is_unsteady(const void *self)
{
    return terms_use_time(((const source *)self)->formulas, SYSTEM_MAX_VARS);
}

static void source_start(void *data, space *s)
{
    source *self = data;
    for (int v = 0; v < s->config->vars; v++)
        if (formula_uses(self->formulas[v], VARIABLE_X, 3))
            self->coordinates = space_coordinates(s);
}

static void add_to_rate(const void *data, draft *d)
{
    const source *self = data;
    if (self->coordinates)
        draft_field(d, "x", self->coordinates, 0);
    g_autofree char *values = draft_assignments("source", self->formulas, (int)d->vars);
    g_autofree char *in =
        g_strconcat(self->coordinates ? "rate, u, x" : "rate, u", draft_adjustables(d), NULL);
    recipe_body(d->recipe, "rate", in, "real source[VARS];\n%sFOR (v, VARS) rate[v] += source[v];",
                values);
}

const term_class source_term = {sizeof(source),         source_read,
                                .at_every_order = true, .is_unsteady = source_is_unsteady,
                                .start = source_start,  .at[PLACE_RATE] = add_to_rate};

const formula *const *source_formulas(const settings *config)
{
    const source *found = terms_find(config, &source_term);
    return found ? found->formulas : NULL;
}
