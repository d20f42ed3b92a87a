#include "solver/shocks.h"

#include "solver/prelude.h"

#include <math.h>

bool shocks_filtered(const settings *config)
{
    return config->shocks.method == SHOCKS_ENTROPY_FILTER && config->order > 0;
}

/* ---- Artificial viscosity ---- */

/* 1 for each mode that the order below lacks, and otherwise 0. */
static riffle_matrix *top_modes(engine *e, const basis *nodal)
{
    g_autofree basis_degree *degrees = basis_mode_degrees(nodal->type, nodal->order);
    g_autofree basis_degree *lower = basis_mode_degrees(nodal->type, nodal->order - 1);
    g_autofree double *top = g_new(double, nodal->count);
    for (int mode = 0; mode < nodal->count; mode++) {
        top[mode] = 1;
        for (int i = 0; i < shape_point_count(nodal->type, nodal->order - 1); i++)
            top[mode] *= memcmp(&lower[i], &degrees[mode], sizeof *lower) != 0;
    }
    return engine_constant(e, nodal->count, 1, 1, top);
}

void shocks_add_viscosity(const draft *d)
{
    recipe *r = d->recipe;
    engine *e = d->solver->engine;
    const basis *nodal = d->block->ref->basis;
    const shock_settings *shocks = &d->solver->config->shocks;
    recipe_field(
        r, (riffle_field){"top", d->volume, 1, 0, top_modes(e, nodal), RIFFLE_FIELD_PER_POINT});
    recipe_temporary(r, "density", d->volume, 1, 0);
    recipe_temporary(r, "mode", d->volume, 1, 0);
    recipe_temporary(r, "squares", d->volume, 2, 0);
    recipe_temporary(r, "energies", RECIPE_ELEMENT, 2, 0);
    recipe_temporary(r, "artificial", RECIPE_ELEMENT, 1, 0);
    recipe_scalar(r, "threshold", log10(shocks->s0 / pow(nodal->order, 4)));
    recipe_scalar(r, "width", shocks->kappa);
    recipe_scalar(r, "strongest", shocks->max_viscosity);

    recipe_body(r, "density", "u", "density[0] = u[0];");
    recipe_stage(r, RIFFLE_STAGE_APPLY, "mode", engine_operator(e, nodal->inverse), "density");
    recipe_body(r, "squares", "mode, top",
                "squares[0] = mode[0] * mode[0];\nsquares[1] = top[0] * squares[0];");
    recipe_stage(r, RIFFLE_STAGE_SUM, "energies", NULL, "squares");
    recipe_body(
        r, "artificial", "energies",
        "artificial[0] = strongest * roughness(energies[1], energies[0], threshold, width);");
}

/* ---- The entropy filter ---- */

char *shocks_prelude(const settings *config)
{
    g_autofree char *gas = prelude_for_gas(config);
    GString *text = g_string_new(gas);
    if (shocks_filtered(config)) {
        prelude_define(text, "DENSITY_FLOOR", config->shocks.d_min);
        prelude_define(text, "PRESSURE_FLOOR", config->shocks.p_min);
    }
    g_string_append(text, "#include \"shocks.cl\"\n");
    return g_string_free(text, false);
}

static void add_entropy_field(const draft *d, const char *name, size_t variable, unsigned flags)
{
    riffle_matrix *slice = engine_vars(d->solver->engine, d->block->entropy, variable, 1);
    recipe_field(d->recipe, (riffle_field){name, RECIPE_ELEMENT, 1, 0, slice, flags});
}

/* Reads the neighbours' entropies into `across`, on a new space that it returns. */
static size_t add_across(const draft *d, riffle_faces *faces)
{
    size_t space = recipe_faces(d->recipe, faces);
    recipe_temporary(d->recipe, "across", space, 1, 0);
    recipe_stage(d->recipe, RIFFLE_STAGE_GATHER, "across", d->solver->slots, NULL);
    return space;
}

/* Sets a variable of the block's `entropy`, as `bound`, to the lowest of those. */
static void add_lowest_across(const draft *d, size_t variable)
{
    add_entropy_field(d, "bound", variable, 0);
    recipe_stage(d->recipe, RIFFLE_STAGE_MIN, "bound", NULL, "across");
}

/* Writes the field `own_entropy` to the slots of a space's faces. */
static void add_offer(const draft *d, size_t space)
{
    recipe_temporary(d->recipe, "offered", space, 1, 0);
    recipe_body(d->recipe, "offered", "own_entropy", "offered[0] = own_entropy[0];");
    recipe_stage(d->recipe, RIFFLE_STAGE_SCATTER, NULL, d->solver->slots, "offered");
}

void shocks_add_owned_trade(const draft *d)
{
    add_entropy_field(d, "own_entropy", ENTROPY_OWN, 0);
    add_offer(d, add_across(d, d->block->owned_bounds));
}

void shocks_add_owned_bound(const draft *d)
{
    recipe *r = d->recipe;
    if (!d->block->boundary_types) {
        add_lowest_across(d, ENTROPY_ACROSS_OWNED);
        return;
    }
    recipe_temporary(r, "ghost_entropy", d->faces, 1, 0);
    recipe_temporary(r, "ghost_bound", RECIPE_ELEMENT, 1, 0);
    recipe_body(r, "ghost_entropy", "other, kind",
                "ghost_entropy[0] = INFINITY;\n"
                "if (ANY(kind[0] > 0))\n"
                "ghost_entropy[0] = kind[0] > 0 ? entropy_of(other) : ghost_entropy[0];");
    add_lowest_across(d, ENTROPY_ACROSS_OWNED);
    recipe_stage(r, RIFFLE_STAGE_MIN, "ghost_bound", NULL, "ghost_entropy");
    recipe_body(r, "bound", "bound, ghost_bound", "bound[0] = fmin(bound[0], ghost_bound[0]);");
}

static bool face_points_are_solution_points(const reference *ref)
{
    int weights = 0;
    for (int i = 0; i < ref->trace->rows * ref->trace->cols; i++)
        weights += ref->trace->values[i] != 0;
    return weights == ref->trace->rows;
}

/* The filter watches the solution points, and then the face points. A second visit to a point could
 * lower the strength again, so face points that are all solution points are left out. */
static dense *to_watched_points(const reference *ref)
{
    int n = ref->points->count;
    int on_faces = face_points_are_solution_points(ref) ? 0 : ref->trace->rows;
    dense *op = dense_new(n + on_faces, n);
    for (int p = 0; p < n; p++)
        DENSE_AT(op, p, p) = 1;
    memcpy(DENSE_ROW(op, n), ref->trace->values, sizeof(double) * on_faces * n);
    return op;
}

/* Sets a variable of `entropy`, as `own_entropy`, to the least of `measure` over those points. */
static void add_lowest_inside(const draft *d, size_t variable, const char *measure)
{
    recipe *r = d->recipe;
    g_autoptr(dense) op = to_watched_points(d->block->ref);
    size_t space = recipe_points(r, op->rows);
    add_entropy_field(d, "own_entropy", variable, 0);
    recipe_temporary(r, "watched", space, d->vars, 0);
    recipe_temporary(r, "measured", space, 1, 0);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "watched", engine_operator(d->solver->engine, op), "u");
    recipe_body(r, "measured", "watched", "measured[0] = %s(watched);", measure);
    recipe_stage(r, RIFFLE_STAGE_MIN, "own_entropy", NULL, "measured");
}

void shocks_add_update(const draft *d)
{
    size_t space = add_across(d, d->block->provided_bounds);
    add_lowest_inside(d, ENTROPY_UPDATED, "entropy_above_floors");
    add_lowest_across(d, ENTROPY_ACROSS_PROVIDED);
    add_offer(d, space);
}

riffle_kernel *shocks_publish_kernel(solver *s, const block *b, register_name u, bool only_filtered)
{
    g_autofree char *prelude = shocks_prelude(s->config);
    draft d = draft_start(s, b, "publish", prelude, b->provided);
    draft_register(&d, "u", u, 0);
    if (only_filtered)
        add_entropy_field(&d, "filtered", ENTROPY_FILTERED, RIFFLE_FIELD_GATE);
    draft_publish(&d);
    add_lowest_inside(&d, ENTROPY_OWN, "entropy_of");
    add_offer(&d, recipe_faces(d.recipe, b->provided_bounds));
    return recipe_build(d.recipe);
}

/* The operators to and from modes, with those sorted by degree. `ends` lists where each stops. */
static void sorted_modes(const reference *ref, dense **to_modes, dense **from_modes, GString *ends)
{
    const basis *nodal = ref->basis;
    g_autofree basis_degree *degrees = basis_mode_degrees(nodal->type, nodal->order);
    g_autoptr(dense) order = dense_new(nodal->count, nodal->count);
    for (int degree = 0, place = 0; degree <= nodal->order; degree++) {
        for (int mode = 0; mode < nodal->count; mode++) {
            const int *index = degrees[mode].index;
            if (MAX(index[0], MAX(index[1], index[2])) == degree)
                DENSE_AT(order, place++, mode) = 1;
        }
        g_string_append_printf(ends, "%d, ", place);
    }
    g_autoptr(dense) disorder = dense_transpose(order);
    g_autoptr(dense) at_points = dense_multiply(nodal->vandermonde, disorder);
    g_autoptr(dense) watch = to_watched_points(ref);
    *to_modes = dense_multiply(order, nodal->inverse);
    *from_modes = dense_multiply(watch, at_points);
}

riffle_kernel *shocks_filter_kernel(solver *s, const block *b, register_name u, bool has_history)
{
    engine *e = s->engine;
    const shock_settings *shocks = &s->config->shocks;
    g_autofree char *measures = shocks_prelude(s->config);
    g_autoptr(GString) prelude = g_string_new(measures);
    g_autoptr(dense) to_modes = NULL, from_modes = NULL;
    g_string_append(prelude, "#define DEGREE_ENDS ");
    sorted_modes(b->ref, &to_modes, &from_modes, prelude);
    g_string_append_printf(prelude,
                           "\n#define ORDER %d\n#define POINTS %d\n#define WATCHED %d\n"
                           "#define AFFINE %d\n#define ITERATIONS %d\n",
                           s->config->order, to_modes->rows, from_modes->rows, b->affine,
                           shocks->iterations);
    prelude_define(prelude, "ENTROPY_TOLERANCE", shocks->e_tol);
    prelude_define(prelude, "FILTER_TOLERANCE", shocks->f_tol);
    g_string_append(prelude, "#include \"filter.cl\"\n");

    riffle_arg args[] = {
        {"u", RIFFLE_INOUT, RIFFLE_COLUMN, .matrix = b->registers[u]},
        {"geometry", RIFFLE_IN, RIFFLE_COLUMN, .matrix = b->geometry},
        {"own", RIFFLE_INOUT, .matrix = engine_vars(e, b->entropy, ENTROPY_OWN, 1)},
        {"across", .matrix = engine_vars(e, b->entropy, ENTROPY_ACROSS_OWNED, 2)},
        {"updated", .matrix = engine_vars(e, b->entropy, ENTROPY_UPDATED, 1)},
        {"acted", RIFFLE_OUT, .matrix = engine_vars(e, b->entropy, ENTROPY_FILTERED, 1)},
        {"to_modes", .scope = RIFFLE_TABLE, .matrix = engine_operator(e, to_modes)},
        {"from_modes", .scope = RIFFLE_TABLE, .matrix = engine_operator(e, from_modes)},
        {"has_history", .scope = RIFFLE_SCALAR, .value = has_history},
    };
    return engine_pointwise(e, (riffle_pointwise_desc){
                                   .name = "entropy filter",
                                   .elements = b->count,
                                   .arg_count = G_N_ELEMENTS(args),
                                   .args = args,
                                   .body = {"#include \"filter_body.cl\"\n", "body", 1},
                                   .code = engine_code(prelude->str),
                               });
}
