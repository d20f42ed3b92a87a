/* The entropy filter (Dzanic and Witherden 2022) holds each element of a gas above the lowest
 * entropy that it and its neighbours had a stage earlier. Those numbers ride along in the slots. */
#include "terms/entropy_filter.h"

#include "space/term.h"
#include "system/code.h"
#include "terms/terms.h"

/* The variables of `entropy`. filter_job explains the last two. */
enum { ENTROPY_OWN, ENTROPY_ACROSS_OWNED, ENTROPY_BROKEN, ENTROPY_LEAST, ENTROPY_VARS };

enum { CORE_BATCH = 4 };

typedef struct {
    const term_class *class;
    filter_limits limits;
    const field *entropy; /* one point an element */
} entropy_filter;

static bool filter_read(void *data, reader *r, settings *config)
{
    entropy_filter *self = data;
    section *solver = document_section(r->doc, "solver");
    section *s = document_section(r->doc, "solver-entropy-filter");
    value_allow(s, "d-min p-min e-tol f-tol niters formulation");
    if (!terms_capture_shocks_by(r, "entropy-filter") ||
        !terms_need_gas(config, solver, "shock-capturing", "the entropy filter"))
        return false;

    self->limits.d_min = value_positive(s, "d-min", "1e-06");
    self->limits.p_min = value_positive(s, "p-min", "1e-06");
    self->limits.e_tol = value_nonnegative(s, "e-tol", "1e-06");
    self->limits.linearised =
        value_choice(s, "formulation", "nonlinear", CHOICES("nonlinear", "linearised")) == 1;
    if (!self->limits.linearised) {
        self->limits.f_tol = value_nonnegative(s, "f-tol", "0.0001");
        self->limits.iterations = value_integer(s, "niters", "2", 0, 1000);
    }
    if (config->antialias_flux || config->antialias_surface)
        value_problem(solver, "anti-alias", "the entropy filter cannot be used with anti-aliasing");
    return config->order > 0;
}

static void filter_start(void *self, space *s)
{
    ((entropy_filter *)self)->entropy = field_new_per_element(s, ENTROPY_VARS);
}

static void filter_define(const void *data, GString *prelude)
{
    const entropy_filter *self = data;
    code_define(prelude, "DENSITY_FLOOR", self->limits.d_min);
    code_define(prelude, "PRESSURE_FLOOR", self->limits.p_min);
    code_define(prelude, "ENTROPY_TOLERANCE", self->limits.e_tol);
    g_string_append(prelude, "#include \"system.cl\"\n#include \"terms/entropy.cl\"\n");
}

static riffle_matrix *entropies(const entropy_filter *self, const space *s, const block *b,
                                size_t variable)
{
    return engine_vars(s->engine, field_on(self->entropy, b), variable, 1);
}

static void add_entropy_field(const entropy_filter *self, const draft *d, const char *name,
                              size_t variable)
{
    riffle_matrix *slice = entropies(self, d->space, d->block, variable);
    recipe_field(d->recipe, (riffle_field){name, RECIPE_ELEMENT, 1, 0, slice, 0});
}

/* Reads the neighbours' entropies into `across`, on a new space that it returns. */
static size_t add_across(const draft *d, riffle_faces *faces)
{
    size_t points = recipe_faces(d->recipe, faces);
    recipe_temporary(d->recipe, "across", points, 1, 0);
    recipe_stage(d->recipe, RIFFLE_STAGE_GATHER, "across", d->space->slots, NULL);
    return points;
}

/* Writes the field `own_entropy` to the slots of a space's faces. */
static void add_offer(const draft *d, size_t points)
{
    recipe_temporary(d->recipe, "offered", points, 1, 0);
    recipe_body(d->recipe, "offered", "own_entropy", "offered[0] = own_entropy[0];");
    recipe_stage(d->recipe, RIFFLE_STAGE_SCATTER, NULL, d->space->slots, "offered");
}

static void add_owned_trade(const void *self, draft *d)
{
    add_entropy_field(self, d, "own_entropy", ENTROPY_OWN);
    add_offer(d, add_across(d, d->block->owned_bounds));
}

/* A boundary's entropy is that of its ghost state. */
static void add_owned_bound(const void *self, draft *d)
{
    recipe *r = d->recipe;
    add_entropy_field(self, d, "bound", ENTROPY_ACROSS_OWNED);
    if (!d->block->boundary_types) {
        recipe_stage(r, RIFFLE_STAGE_MIN, "bound", NULL, "across");
        return;
    }
    recipe_temporary(r, "ghost_entropy", d->faces, 1, 0);
    recipe_temporary(r, "ghost_bound", RECIPE_ELEMENT, 1, 0);
    recipe_body(r, "ghost_entropy", "other, kind",
                "ghost_entropy[0] = INFINITY;\n"
                "if (ANY(kind[0] > 0))\n"
                "ghost_entropy[0] = kind[0] > 0 ? entropy_of(other) : ghost_entropy[0];");
    recipe_stage(r, RIFFLE_STAGE_MIN, "bound", NULL, "across");
    recipe_stage(r, RIFFLE_STAGE_MIN, "ghost_bound", NULL, "ghost_entropy");
    recipe_body(r, "bound", "bound, ghost_bound", "bound[0] = fmin(bound[0], ghost_bound[0]);");
}

/* Sets a field to the least of `measure` over the points that the filter watches. An entropy is a
 * long chain of dependent operations, so a core is given several at a time to overlap. */
static void add_lowest_inside(const entropy_filter *self, const draft *d, const char *name,
                              const char *measure)
{
    recipe *r = d->recipe;
    engine *e = d->space->engine;
    int batch = engine_shape(e, field_on(self->entropy, d->block)).lanes > 1 ? CORE_BATCH : 1;
    g_autoptr(dense) watch = filter_to_watched_points(d->block->ref);
    int batches = (watch->rows + batch - 1) / batch;
    g_autoptr(dense) op = dense_new(batches * batch, watch->cols);
    for (int row = 0; row < op->rows; row++)
        memcpy(DENSE_ROW(op, row), DENSE_ROW(watch, MIN(row, watch->rows - 1)),
               sizeof(double) * op->cols);

    size_t points = recipe_points(r, batches);
    recipe_temporary(r, "watched", points, batch * d->vars, batch);
    recipe_temporary(r, "measured", points, 1, 0);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "watched", engine_operator(e, op), "u");
    recipe_body(r, "measured", "watched",
                "FOR (i, %d) {\n"
                "real one = %s(watched[i]);\n"
                "measured[0] = i ? fmin(measured[0], one) : one;\n"
                "}",
                batch, measure);
    recipe_stage(r, RIFFLE_STAGE_MIN, name, NULL, "measured");
}

/* Tests u against its bounds. The entropy that it offers stands unless the filter acts. */
static void add_after_update(const void *self, draft *d)
{
    recipe *r = d->recipe;
    recipe_scalar(r, "has_history", 1);
    add_entropy_field(self, d, "own_entropy", ENTROPY_OWN);
    add_entropy_field(self, d, "across_owned", ENTROPY_ACROSS_OWNED);
    add_entropy_field(self, d, "broken", ENTROPY_BROKEN);
    add_entropy_field(self, d, "least", ENTROPY_LEAST);
    recipe_temporary(r, "updated", RECIPE_ELEMENT, 1, 0);
    recipe_temporary(r, "across_provided", RECIPE_ELEMENT, 1, 0);

    size_t points = add_across(d, d->block->provided_bounds);
    add_lowest_inside(self, d, "updated", "entropy_above_floors");
    recipe_stage(r, RIFFLE_STAGE_MIN, "across_provided", NULL, "across");
    recipe_body(r, "own_entropy, least, broken",
                "own_entropy, across_owned, across_provided, updated",
                "real before = fmin(own_entropy[0], fmin(across_owned[0], across_provided[0]));\n"
                "least[0] = has_history != 0 ? before - ENTROPY_TOLERANCE : (real)-INFINITY;\n"
                "broken[0] = is_broken(updated[0], least[0]);\n"
                "own_entropy[0] = updated[0];");
    add_offer(d, points);
}

static void add_published(const void *self, draft *d)
{
    add_entropy_field(self, d, "own_entropy", ENTROPY_OWN);
    add_lowest_inside(self, d, "own_entropy", "entropy_of");
    add_offer(d, recipe_faces(d->recipe, d->block->provided_bounds));
}

/* A state that has not been stepped has no bounds on its entropy, and is only kept positive. */
static void filter_follow(const void *data, space *s, const block *b, const field *u, bool stepped,
                          GPtrArray *kernels)
{
    const entropy_filter *self = data;
    engine_bind(s->engine, kernels->pdata[0], "has_history", stepped);

    g_autoptr(GString) prelude = g_string_new(NULL);
    filter_define(self, prelude);
    filter_job job = {.space = s,
                      .block = b,
                      .u = u,
                      .limits = &self->limits,
                      .prelude = prelude->str,
                      .broken = entropies(self, s, b, ENTROPY_BROKEN),
                      .least = entropies(self, s, b, ENTROPY_LEAST)};
    draft d = filter_draft(&job);
    draft_publish(&d, "u");
    add_entropy_field(self, &d, "own_entropy", ENTROPY_OWN);
    recipe_body(d.recipe, "own_entropy", "own_entropy, lowest, broken",
                "own_entropy[0] = broken[0] != 0 ? lowest[0] : own_entropy[0];");
    add_offer(&d, recipe_faces(d.recipe, b->provided_bounds));
    g_ptr_array_add(kernels, draft_build(&d));
}

const term_class entropy_filter_term = {
    sizeof(entropy_filter),
    filter_read,
    .alters_state = true,
    .bounds_faces = true,
    /* On a GPU its kernel is a long chain of stages, however few elements it filters. */
    .pays_for_each_block = true,
    .shock_remedy = "the entropy filter needs a smaller dt there",
    .start = filter_start,
    .define = filter_define,
    .at = {[PLACE_FIRST] = add_owned_trade,
           [PLACE_FACES_DONE] = add_owned_bound,
           [PLACE_UPDATED] = add_after_update,
           [PLACE_PUBLISHED] = add_published},
    .follow = filter_follow,
};
