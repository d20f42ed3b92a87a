/* An element kernel leaves each element's part, and a reduction combines those. */
#include "space/integral.h"

#include "space/adjustables.h"
#include "space/inside.h"
#include "space/metrics.h"
#include "space/recipe.h"

/* Those that are not needed are NULL. */
typedef struct {
    const point_set *rule;
    riffle_matrix *interpolation, *coordinates, *weights, *inverse_determinants, *inside;
} block_rule;

struct integration {
    space *space;
    integral_desc desc;
    block_rule blocks[SPACE_MAX_BLOCKS];
};

typedef struct {
    const geometry *map;
    int points;
} measuring;

static bool fill_inverse_determinants(const block_element *element, double *values,
                                      const void *user, GError **error G_GNUC_UNUSED)
{
    const measuring *job = user;
    geometry_metrics(job->map, element->nodes, element->curved, element->scratch, NULL, values);
    for (int p = 0; p < job->points; p++)
        values[p] = 1 / values[p];
    return true;
}

static riffle_matrix *inverse_determinants(space *s, const block *b, const block_rule *on)
{
    if (b->affine || !on->interpolation)
        return engine_vars(s->engine, b->geometry, s->config->dims * s->config->dims, 1);

    g_autoptr(geometry) map = block_geometry(s, b, on->rule->points);
    block_job job = {fill_inverse_determinants, &(measuring){map, on->rule->count},
                     geometry_scratch_size(map)};
    riffle_matrix *matrix = engine_matrix(s->engine, on->rule->count, 1, b->count);
    block_fill(s, b, job, matrix, NULL);
    return matrix;
}

typedef struct {
    const geometry *map;
    const solid *body;
    int points, dims;
} masking;

static bool fill_inside(const block_element *element, double *values, const void *user,
                        GError **error G_GNUC_UNUSED)
{
    const masking *job = user;
    geometry_coordinates(job->map, element->nodes, element->scratch);
    for (int p = 0; p < job->points; p++) {
        double x[3] = {0};
        memcpy(x, element->scratch + p * job->dims, job->dims * sizeof *x);
        values[p] = solid_contains(job->body, x);
    }
    return true;
}

static riffle_matrix *points_inside(space *s, const block *b, const point_set *rule,
                                    const solid *body)
{
    g_autoptr(geometry) map = block_geometry(s, b, rule->points);
    masking job = {map, body, rule->count, s->config->dims};
    riffle_matrix *matrix = engine_matrix(s->engine, rule->count, 1, b->count);
    block_fill(s, b, (block_job){fill_inside, &job, (size_t)job.points * job.dims}, matrix, NULL);
    return matrix;
}

static block_rule rule_on(space *s, const block *b, integral_desc desc)
{
    block_rule on = {.rule = desc.rules[b->type]};
    if (!dense_equal(on.rule->points, b->ref->points->points)) {
        g_autoptr(dense) op = basis_interpolation(b->ref->basis, on.rule->points);
        on.interpolation = engine_operator(s->engine, op);
    }
    if (desc.coordinates)
        on.coordinates = on.interpolation ? block_coordinates(s, b, on.rule->points)
                                          : field_on(space_coordinates(s), b);
    if (desc.within)
        on.inside = points_inside(s, b, on.rule, desc.within);
    if (!desc.maximum) {
        on.weights = engine_matrix(s->engine, on.rule->count, 1, 1);
        engine_upload(s->engine, on.weights, 0, 1, on.rule->weights);
        on.inverse_determinants = inverse_determinants(s, b, &on);
    }
    return on;
}

static void make_rules(space *s, void *data)
{
    integration *in = data;
    FOR_BLOCKS (b, s)
        in->blocks[b->number] = rule_on(s, b, in->desc);
}

integration *integration_new(space *s, integral_desc desc)
{
    integration *in = SPACE_NEW(s, integration);
    in->space = s;
    in->desc = desc;
    if (desc.gradients)
        space_gradient(s);
    space_make(s, make_rules, in);
    return in;
}

/* One block's kernel in the making. */
typedef struct {
    const block *block;
    const block_rule *on;
    recipe *recipe;
    size_t nodes, points; /* the spaces of the solution points and of the rule's */
} making;

/* Makes a field at the solution points into the field `name` at the rule's. */
static void add_nodal_field(const making *m, const char *name, const field *f, size_t groups)
{
    g_autofree char *nodal = g_strconcat(m->on->interpolation ? "nodal_" : "", name, NULL);
    recipe_field(m->recipe,
                 (riffle_field){nodal, m->nodes, f->vars, groups, .matrix = field_on(f, m->block)});
    if (m->on->interpolation) {
        recipe_temporary(m->recipe, name, m->points, f->vars, groups);
        recipe_stage(m->recipe, RIFFLE_STAGE_APPLY, name, m->on->interpolation, nodal);
    }
}

static void add_weights(const making *m)
{
    recipe_field(m->recipe, (riffle_field){"weight", m->points, 1, .matrix = m->on->weights,
                                           .flags = RIFFLE_FIELD_PER_POINT});
    recipe_field(m->recipe,
                 (riffle_field){"inverse_det", m->block->affine ? RECIPE_ELEMENT : m->points, 1,
                                .matrix = m->on->inverse_determinants});
}

static void add_terms(const integration *in, const making *m, const char *body, size_t count)
{
    const space *s = in->space;
    size_t dims = s->config->dims;
    g_autoptr(GString) inputs = g_string_new("u");
    add_nodal_field(m, "u", s->state, 0);
    if (in->desc.gradients) {
        add_nodal_field(m, "grad", s->gradient, dims);
        g_string_append(inputs, ", grad");
    }
    if (in->desc.coordinates) {
        recipe_field(m->recipe, (riffle_field){"x", m->points, dims, .matrix = m->on->coordinates});
        g_string_append(inputs, ", x");
    }
    adjustables_offer(s, m->recipe);
    g_string_append(inputs, adjustables_input(s));
    recipe_scalar(m->recipe, "t", 0);
    recipe_temporary(m->recipe, "term", m->points, count, 0);
    recipe_body(m->recipe, "term", inputs->str, "%s", body);
    if (in->desc.within) {
        recipe_field(m->recipe, (riffle_field){"inside", m->points, 1, .matrix = m->on->inside});
        recipe_body(m->recipe, "term", "term, inside",
                    "FOR (v, %zu) term[v] = inside[0] != 0 ? term[v] : (real)0;", count);
    }
    if (in->desc.maximum)
        return;
    add_weights(m);
    recipe_body(m->recipe, "term", "term, weight, inverse_det",
                "FOR (v, %zu) term[v] *= weight[0] / inverse_det[0];", count);
}

typedef struct {
    const integration *in;
    const char *prelude, *body;
    size_t count;
} integrand;

static void add_kernels(sweep *w, space *s, const void *plan)
{
    const integrand *what = plan;
    const integration *in = what->in;
    size_t count = what->count;
    FOR_BLOCKS (b, s) {
        riffle_arg part = {"part", .matrix = engine_matrix(s->engine, 1, count, b->count)};
        making m = {b, &in->blocks[b->number],
                    .recipe = recipe_new(s->engine, "integrate", b->count, what->prelude)};
        m.nodes = recipe_points(m.recipe, b->ref->points->count);
        m.points = m.on->interpolation ? recipe_points(m.recipe, m.on->rule->count) : m.nodes;
        add_terms(in, &m, what->body, count);
        recipe_field(m.recipe,
                     (riffle_field){"part", RECIPE_ELEMENT, count, .matrix = part.matrix});
        recipe_stage(m.recipe, in->desc.maximum ? RIFFLE_STAGE_MAX : RIFFLE_STAGE_SUM, "part", NULL,
                     "term");
        sweep_add_kernel(w, recipe_build(m.recipe));
        sweep_add_reduction(
            w, (riffle_reduce_desc){
                   .name = "integrate_total", .elements = b->count, .arg_count = 1, .args = &part});
    }
}

sweep *integration_sweep(const integration *in, const char *prelude, const char *body, size_t count)
{
    space *s = in->space;
    integrand *what = SPACE_NEW(s, integrand);
    *what = (integrand){in, space_text(s, prelude), space_text(s, body), count};
    riffle_reduce_output total = {"total", in->desc.maximum ? RIFFLE_REDUCE_MAX : RIFFLE_REDUCE_SUM,
                                  count, "part[v]"};
    return sweep_of_kernels(s, total, add_kernels, what);
}
