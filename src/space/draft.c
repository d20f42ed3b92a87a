#include "space/draft.h"

#include "space/adjustables.h"

draft draft_start(space *s, const block *b, const char *job, const char *prelude,
                  riffle_faces *faces)
{
    g_autofree char *name = g_strdup_printf("%s %s%s%s", job, b->ref->shape->name,
                                            b->affine ? " affine" : "", b->outer ? " outer" : "");
    g_autofree char *whole = g_strconcat("#include \"sizes.cl\"\n", prelude, NULL);
    draft d = {.space = s,
               .block = b,
               .ops = &s->operators[b->type],
               .recipe = recipe_new(s->engine, name, b->count, whole),
               .dims = s->config->dims,
               .vars = s->config->vars};
    d.volume = recipe_points(d.recipe, b->ref->points->count);
    d.faces = faces ? recipe_faces(d.recipe, faces) : RECIPE_ELEMENT;
    return d;
}

void draft_field(const draft *d, const char *name, const field *f, unsigned flags)
{
    recipe_field(d->recipe, (riffle_field){name, d->volume, f ? f->vars : d->vars, 0,
                                           field_on(f, d->block), flags});
}

static void add_geometry(const draft *d, riffle_field part, riffle_matrix *geometry, size_t first)
{
    part.space = d->block->affine ? RECIPE_ELEMENT : part.space;
    part.matrix = engine_vars(d->space->engine, geometry, first, part.vars);
    recipe_field(d->recipe, part);
}

void draft_metric(const draft *d, const char *name, size_t space, riffle_matrix *geometry)
{
    add_geometry(d, (riffle_field){name, space, d->dims * d->dims, .groups = d->dims}, geometry, 0);
}

void draft_inverse_det(const draft *d)
{
    add_geometry(d, (riffle_field){"inverse_det", d->volume, .vars = 1}, d->block->geometry,
                 d->dims * d->dims);
}

/* Only the first mode, a constant, has an integral. */
static riffle_matrix *reference_weights(engine *e, const basis *nodal)
{
    g_autofree double *weights = g_new(double, nodal->count);
    for (int p = 0; p < nodal->count; p++)
        weights[p] = DENSE_AT(nodal->inverse, 0, p) / DENSE_AT(nodal->vandermonde, 0, 0);
    return engine_constant(e, nodal->count, 1, 1, weights);
}

void draft_weights(const draft *d)
{
    engine *e = d->space->engine;
    const block *b = d->block;
    riffle_matrix *weights = b->mass ? engine_vars(e, b->mass, b->ref->points->count, 1)
                                     : reference_weights(e, b->ref->basis);
    recipe_field(d->recipe, (riffle_field){"weight", d->volume, 1, 0, weights,
                                           b->mass ? 0 : RIFFLE_FIELD_PER_POINT});
}

/* An operator is the same for all elements, so each point reads all of its element's values. */
void draft_apply_mass(const draft *d, const char *name)
{
    if (!d->block->mass)
        return;
    engine *e = d->space->engine;
    int n = d->block->ref->points->count;
    g_autoptr(dense) identity = dense_identity(n);
    recipe_field(d->recipe, (riffle_field){"mass_row", d->volume, n,
                                           .matrix = engine_vars(e, d->block->mass, 0, n)});
    recipe_temporary(d->recipe, "all_points", RECIPE_ELEMENT, n * d->vars, n);
    recipe_stage(d->recipe, RIFFLE_STAGE_APPLY, "all_points", engine_operator(e, identity), name);
    recipe_body(d->recipe, name, "mass_row, all_points",
                "FOR (v, VARS) {\n"
                "real sum = 0;\n"
                "FOR (p, %d) sum += mass_row[p] * all_points[p][v];\n"
                "%s[v] = sum;\n"
                "}",
                n, name);
}

void draft_publish(const draft *d, const char *name)
{
    recipe_temporary(d->recipe, "trace", d->faces, d->vars, 0);
    recipe_stage(d->recipe, RIFFLE_STAGE_APPLY, "trace", d->ops->trace, name);
    recipe_stage(d->recipe, RIFFLE_STAGE_SCATTER, NULL, d->space->slots, "trace");
}

riffle_kernel *draft_build(draft *d)
{
    engine *e = d->space->engine;
    riffle_kernel *kernel = recipe_build(g_steal_pointer(&d->recipe));
    riffle_kernel_info info = {.size = sizeof info};
    const char **path = &d->space->paths[d->block->type];
    if (ENGINE_CALL(e, e->api->kernel_info(kernel, &info)) &&
        (!*path || g_str_equal(*path, "fused")))
        *path = g_intern_string(info.provider);
    return kernel;
}

char *draft_assignments(const char *array, const formula *const *formulas, int count)
{
    const char *variables[VARIABLE_GRADIENT] = {"x[0]", "x[1]", "x[2]", "t"};
    char state[SYSTEM_MAX_VARS][sizeof "u[99]"];
    for (int v = 0; v < SYSTEM_MAX_VARS; v++) {
        g_snprintf(state[v], sizeof state[v], "u[%d]", v);
        variables[VARIABLE_FIELD + v] = state[v];
    }
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        g_autofree char *value = formula_emit(formulas[i], variables);
        g_string_append_printf(text, "%s[%d] = %s;\n", array, i, value);
    }
    return g_string_free(text, false);
}

const char *draft_adjustables(draft *d)
{
    if (!d->has_adjustables)
        adjustables_offer(d->space, d->recipe);
    d->has_adjustables = true;
    return adjustables_input(d->space);
}
