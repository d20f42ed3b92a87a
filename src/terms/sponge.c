/* [solver-plugin-sponge]: draws the state towards a given one, so that waves die before they leave.
 */
#include "space/term.h"
#include "terms/terms.h"

typedef struct {
    const term_class *class;
    int count;
    const formula *formulas[SYSTEM_MAX_VARS + 1]; /* the primitive variables, then the strength */
    const field *coordinates;
} sponge;

static bool sponge_read(void *data, reader *r, settings *config)
{
    sponge *self = data;
    const equation_system *system = config->system;
    section *s = document_section(r->doc, "solver-plugin-sponge");
    if (!s->line)
        return false;
    self->count = config->vars + 1;
    for (int v = 0; v < self->count; v++) {
        const char *key = v < config->vars ? system->primitive[v] : "strength";
        bool is_free = v < config->vars && system->constraints >> v & 1;
        const formula *f = self->formulas[v] =
            reader_formula(r, s, key, is_free ? "0" : REQUIRED, OF_SPACE_AND_TIME);
        reader_note_device_formula(r, s, f);
        for (int i = 0; f && formula_is_constant(f) && i < system->positive_count; i++)
            if (g_str_equal(system->positive_names[i], key) && formula_evaluate(f, NULL) <= 0)
                value_problem(s, key, "the %s must be above zero", system->positive_words[i]);
    }
    for (char **name = system->absent; *name; name++)
        value_allow(s, *name);
    return true;
}

static bool sponge_is_unsteady(const void *data)
{
    const sponge *self = data;
    return terms_use_time(self->formulas, self->count);
}

static void sponge_start(void *self, space *s)
{
    ((sponge *)self)->coordinates = space_coordinates(s);
}

static void add_damping(const void *data, draft *d)
{
    const sponge *self = data;
    draft_field(d, "sponge_x", self->coordinates, 0);
    g_autofree char *values = draft_assignments("given", self->formulas, self->count);
    g_autofree char *in = g_strconcat("rate, u, sponge_x", draft_adjustables(d), NULL);
    recipe_body(d->recipe, "rate", in,
                "real x[DIMS], given[VARS + 1], wanted[VARS];\n"
                "FOR (d, DIMS) x[d] = sponge_x[d];\n"
                "%sto_conservative(given, wanted);\n"
                "FOR (v, VARS)\n"
                "if (!(%uU >> v & 1))\n"
                "rate[v] += given[VARS] > 0 ? given[VARS] * (wanted[v] - u[v]) : (real)0;",
                values, d->space->config->system->constraints);
}

const term_class sponge_term = {sizeof(sponge),         sponge_read,
                                .at_every_order = true, .is_unsteady = sponge_is_unsteady,
                                .start = sponge_start,  .at[PLACE_RATE] = add_damping};

const formula *sponge_strength(const settings *config)
{
    const sponge *found = terms_find(config, &sponge_term);
    return found ? found->formulas[found->count - 1] : NULL;
}
