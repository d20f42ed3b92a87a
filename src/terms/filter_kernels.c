#include "system/code.h"
#include "terms/entropy_filter.h"

/* An element with more parts than this works them out in each round, and keeps only its modes. */
enum { MOST_KEPT_PARTS = 3500 };

static bool face_points_are_solution_points(const reference *ref)
{
    int weights = 0;
    for (int i = 0; i < ref->trace->rows * ref->trace->cols; i++)
        weights += ref->trace->values[i] != 0;
    return weights == ref->trace->rows;
}

/* The filter watches the solution points, and then the face points. A second visit to a point could
 * lower the strength again, so face points that are all solution points are left out. */
dense *filter_to_watched_points(const reference *ref)
{
    int n = ref->points->count;
    int on_faces = face_points_are_solution_points(ref) ? 0 : ref->trace->rows;
    dense *op = dense_new(n + on_faces, n);
    for (int p = 0; p < n; p++)
        DENSE_AT(op, p, p) = 1;
    memcpy(DENSE_ROW(op, n), ref->trace->values, sizeof(double) * on_faces * n);
    return op;
}

/* An element's modes, sorted by degree. */
typedef struct {
    int count, watched, order;
    dense *from_points;
    dense *to_parts; /* at the watched points, with a block of rows for each degree */
    dense *to_mean;  /* from the solution points */
} modes;

static void modes_clear(modes *m)
{
    dense_free(m->from_points);
    dense_free(m->to_parts);
    dense_free(m->to_mean);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(modes, modes_clear)

static modes modes_of(const basis *nodal, const dense *watch)
{
    int n = nodal->count, watched = watch->rows;
    g_autofree basis_degree *degrees = basis_mode_degrees(nodal->type, nodal->order);
    g_autoptr(dense) at_watched = dense_multiply(watch, nodal->vandermonde);
    modes m = {n,
               watched,
               nodal->order,
               dense_new(n, n),
               dense_new((nodal->order + 1) * watched, n),
               dense_new(1, n)};
    for (int degree = 0, place = 0; degree <= nodal->order; degree++) {
        for (int mode = 0; mode < n; mode++) {
            const int *index = degrees[mode].index;
            if (MAX(index[0], MAX(index[1], index[2])) != degree)
                continue;
            memcpy(DENSE_ROW(m.from_points, place), DENSE_ROW(nodal->inverse, mode),
                   sizeof(double) * n);
            for (int p = 0; p < watched; p++)
                DENSE_AT(m.to_parts, degree * watched + p, place) = DENSE_AT(at_watched, p, mode);
            place++;
        }
    }
    for (int p = 0; p < n; p++)
        m.to_mean->values[p] = m.to_parts->values[0] * m.from_points->values[p];
    return m;
}

static GString *prelude_of(const filter_job *job, const modes *m)
{
    GString *prelude = g_string_new(job->prelude);
    g_string_append_printf(prelude, "#define ORDER %d\n#define WATCHED %d\n#define ITERATIONS %d\n",
                           m->order, m->watched, job->limits->iterations);
    code_define(prelude, "FILTER_TOLERANCE", job->limits->f_tol);
    return g_string_append(prelude, "#include \"terms/filter.cl\"\n");
}

static void add_number(const draft *d, const char *name, riffle_matrix *matrix, unsigned flags)
{
    recipe_field(d->recipe, (riffle_field){name, RECIPE_ELEMENT, 1, 0, matrix, flags});
}

static void add_table(const draft *d, const char *name, size_t space, int count,
                      const double *values)
{
    riffle_matrix *table = engine_constant(d->space->engine, count, 1, 1, values);
    recipe_field(d->recipe, (riffle_field){name, space, 1, 0, table, RIFFLE_FIELD_PER_POINT});
}

static void add_apply(const draft *d, const char *out, const dense *op, const char *in)
{
    recipe_stage(d->recipe, RIFFLE_STAGE_APPLY, out, engine_operator(d->space->engine, op), in);
}

/* Sets a field of the solution points from `state`. */
static void add_solution_points(const draft *d, const modes *m, const char *name)
{
    g_autoptr(dense) pick = dense_new(m->count, m->watched);
    for (int p = 0; p < m->count; p++)
        DENSE_AT(pick, p, p) = 1;
    recipe_temporary(d->recipe, name, d->volume, d->vars, 0);
    add_apply(d, name, pick, "state");
}

/* Sets `state` to u at the strength that a visit to each point in turn would find, and `lowest` to
 * its least entropy. In a round, every point that is left finds the strength that it would leave.
 * The first to lower it is where those visits would have got to, and the next round starts after
 * it. The last round lowers nothing, so its states stand. */
static void add_search(const draft *d, const modes *m, size_t watched)
{
    recipe *r = d->recipe;
    size_t degrees = m->order + 1;
    bool keeps_parts = m->to_parts->rows * d->vars <= MOST_KEPT_PARTS;
    g_autofree double *places = g_new(double, m->watched);
    for (int p = 0; p < m->watched; p++)
        places[p] = p;
    add_table(d, "place", watched, m->watched, places);
    recipe_temporary(r, "modes", d->volume, d->vars, 0);
    recipe_temporary(r, "parts", watched, degrees * d->vars, degrees);
    recipe_temporary(r, "bid", watched, 3, 0);
    recipe_temporary(r, "first_bid", RECIPE_ELEMENT, 3, 0);
    recipe_temporary(r, "strength", RECIPE_ELEMENT, 1, 0);
    recipe_temporary(r, "left", RECIPE_ELEMENT, 1, 0);
    recipe_temporary(r, "untried", RECIPE_ELEMENT, 1, 0);

    recipe_body(r, "strength, left, untried, lowest", "broken",
                "strength[0] = 1;\nuntried[0] = broken[0];\nleft[0] = broken[0] * WATCHED;");
    add_apply(d, "modes", m->from_points, "u");
    if (keeps_parts)
        add_apply(d, "parts", m->to_parts, "modes");
    /* Zeros, since a loop may take no turn. */
    recipe_body(r, "state", "place", "state[0] = 0;");

    recipe_loop(r, "untried", m->watched + 1);
    if (!keeps_parts)
        add_apply(d, "parts", m->to_parts, "modes");
    recipe_body(r, "state, bid", "parts, place, least, strength, left",
                "make_bid(parts, place[0], least[0], strength[0], left[0], state, bid);");
    recipe_stage(r, RIFFLE_STAGE_MIN, "first_bid", NULL, "bid");
    recipe_body(r, "strength, left, untried, lowest", "first_bid, strength",
                "untried[0] = take_bid(first_bid, strength, left);\nlowest[0] = first_bid[2];");
    recipe_end_loop(r);
}

/* Where the Jacobian varies, filtering moves the mean. This finds `mean`, and brings it back. */
static void add_curved_mean(const draft *d, const modes *m)
{
    recipe *r = d->recipe;
    draft_inverse_det(d);
    draft_weights(d);
    recipe_temporary(r, "share", d->volume, 2 * d->vars + 1, 0);
    recipe_temporary(r, "total", RECIPE_ELEMENT, 2 * d->vars + 1, 0);
    recipe_temporary(r, "shift", RECIPE_ELEMENT, d->vars, 0);
    add_solution_points(d, m, "smooth");
    recipe_body(r, "share", "u, smooth, weight, inverse_det",
                "real size = share[2 * VARS] = weight[0] / inverse_det[0];\n"
                "FOR (v, VARS) {\n"
                "share[v] = size * u[v];\n"
                "share[VARS + v] = size * (u[v] - smooth[v]);\n"
                "}");
    recipe_stage(r, RIFFLE_STAGE_SUM, "total", NULL, "share");
    recipe_body(r, "mean, shift", "total",
                "FOR (v, VARS) {\n"
                "mean[v] = total[v] / total[2 * VARS];\n"
                "shift[v] = total[VARS + v] / total[2 * VARS];\n"
                "}");
    recipe_body(r, "state", "state, shift", "FOR (v, VARS)\nstate[v] += shift[v];");
}

static void add_lowest(const draft *d, const char *measure)
{
    recipe_body(d->recipe, "measure", "state", "measure[0] = %s;", measure);
    recipe_stage(d->recipe, RIFFLE_STAGE_MIN, "lowest", NULL, "measure");
}

/* Whatever still breaks a bound is drawn towards the mean, for each bound in turn. */
static void add_pulls(const draft *d, const modes *m)
{
    static const char *const measures[] = {"measure_of(state, 0)", "measure_of(state, 1)",
                                           "entropy_of(state)"};
    recipe *r = d->recipe;
    recipe_temporary(r, "still_broken", RECIPE_ELEMENT, 1, 0);
    recipe_temporary(r, "pull", RECIPE_ELEMENT, 1, 0);
    recipe_body(r, "still_broken", "lowest, least, broken",
                "still_broken[0] = broken[0] * is_broken(lowest[0], least[0]);");

    recipe_loop(r, "still_broken", 1);
    if (d->block->affine)
        add_apply(d, "mean", m->to_mean, "u");
    for (int bound = 0; bound < 3; bound++) {
        add_lowest(d, measures[bound]);
        recipe_body(r, "pull", "lowest, mean, least",
                    "pull[0] = pull_needed(lowest[0], mean, least[0], %d);", bound);
        recipe_body(r, "state", "state, mean, pull",
                    "FOR (v, %s)\nstate[v] += pull[0] * (mean[v] - state[v]);",
                    bound ? "VARS" : "1");
    }
    add_lowest(d, "entropy_of(state)");
    recipe_end_loop(r);
}

draft filter_draft(const filter_job *job)
{
    g_autoptr(dense) watch = filter_to_watched_points(job->block->ref);
    g_auto(modes) m = modes_of(job->block->ref->basis, watch);
    g_autoptr(GString) prelude = prelude_of(job, &m);
    draft d = draft_start(job->space, job->block, "filter", prelude->str, job->block->provided);
    recipe *r = d.recipe;
    size_t watched = recipe_points(r, m.watched);
    draft_field(&d, "u", job->u, 0);
    add_number(&d, "broken", job->broken, RIFFLE_FIELD_GATE);
    add_number(&d, "least", job->least, 0);
    recipe_temporary(r, "mean", RECIPE_ELEMENT, d.vars, 0);
    recipe_temporary(r, "state", watched, d.vars, 0);
    recipe_temporary(r, "measure", watched, 1, 0);
    recipe_temporary(r, "lowest", RECIPE_ELEMENT, 1, 0);

    if (job->limits->linearised)
        add_apply(&d, "state", watch, "u");
    else
        add_search(&d, &m, watched);
    if (!job->block->affine)
        add_curved_mean(&d, &m);
    if (job->limits->linearised || !job->block->affine)
        add_lowest(&d, "entropy_above_floors(state)");
    add_pulls(&d, &m);
    add_solution_points(&d, &m, "filtered");
    recipe_body(r, "u", "u, filtered, broken",
                "FOR (v, VARS)\nu[v] = broken[0] != 0 ? filtered[v] : u[v];");
    return d;
}
