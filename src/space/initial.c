#include "space/initial.h"

#include "space/inside.h"
#include "space/metrics.h"
#include "space/residual.h"

#include <math.h>

enum { ROUND_TRIP_SPACING = 61 };

typedef struct {
    const space *space;
    const block *block;
    int points;        /* at which the formulas are evaluated */
    geometry *map;     /* to those */
    dense *projection; /* from those to the solution points; NULL if they are the same */
} initial_job;

static void initial_job_clear(initial_job *job)
{
    geometry_free(job->map);
    dense_free(job->projection);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(initial_job, initial_job_clear)

static initial_job initial_job_for(const space *s, const block *b)
{
    const point_set *rule = s->config->shapes[b->type].initial_quadrature;
    const point_set *set = rule ? rule : b->ref->points;
    return (initial_job){s, b, set->count, block_geometry(s, b, set->points),
                         rule ? reference_projection(b->ref->basis, rule) : NULL};
}

static size_t scratch_size(const initial_job *job)
{
    const equation_system *system = job->space->config->system;
    return (size_t)job->points *
           (system->dims + system->vars + MAX(system->vars, system->positive_count));
}

static bool refuse(const initial_job *job, const block_element *element, const char *name,
                   double value, const char *what, GError **error)
{
    g_autofree char *where = block_describe(job->space, job->block, element->index);
    return fail(error, "[soln-ics] gives %s = %g in %s; the %s must be %s", name, value, where,
                what ? what : "formula", what ? "positive" : "finite everywhere");
}

/* Refuses the first of some rows of values that is not finite, or with `words` not positive. */
static bool check_rows(const initial_job *job, const block_element *element, const double *rows,
                       char *const *names, char *const *words, GError **error)
{
    for (int i = 0; names[i]; i++)
        for (int p = 0; p < job->points; p++, rows++)
            if (words ? !(*rows > 0) : !isfinite(*rows))
                return refuse(job, element, names[i], *rows, words ? words[i] : NULL, error);
    return true;
}

/* Leaves the coordinates, and then the primitive fields as [variable][point], in the scratch. */
static double *evaluate(const initial_job *job, const block_element *element, GError **error)
{
    const settings *config = job->space->config;
    double *fields = element->scratch + job->points * config->dims;
    geometry_coordinates(job->map, element->nodes, element->scratch);
    for (int p = 0; p < job->points; p++) {
        double at[VARIABLE_FIELD] = {0};
        memcpy(at, element->scratch + p * config->dims, config->dims * sizeof *at);
        for (int v = 0; v < config->vars; v++)
            fields[v * job->points + p] = formula_evaluate(config->initial[v], at);
    }
    const equation_system *system = config->system;
    double *positives = fields + job->points * config->vars;
    relations_evaluate(system->positives_of_primitive, job->points, fields, positives);
    bool ok =
        check_rows(job, element, fields, system->primitive, NULL, error) &&
        check_rows(job, element, positives, system->positive_names, system->positive_words, error);
    return ok ? fields : NULL;
}

/* A slip in one of a system's two conversions would show only as wrong results. */
static bool check_round_trip(const initial_job *job, const double *primitive, const double *state,
                             GError **error)
{
    const equation_system *system = job->space->config->system;
    double in[2 * SYSTEM_MAX_VARS] = {0}, back[SYSTEM_MAX_VARS], slack[SYSTEM_MAX_VARS] = {0};
    for (int v = 0; v < system->vars; v++)
        in[v] = state[v * job->points];
    for (int v = 0; v < system->vars; v++) {
        in[system->vars + v] = 1e-9 * in[v];
        relations_evaluate(system->primitive_changes, 1, in, back);
        in[system->vars + v] = 0;
        for (int w = 0; w < system->vars; w++)
            slack[w] += fabs(back[w]);
    }
    relations_evaluate(system->to_primitive, 1, in, back);
    for (int v = 0; v < system->vars; v++) {
        double given = primitive[v * job->points];
        if (fabs(back[v] - given) > slack[v] + 1e-9 * fabs(given))
            return fail(error,
                        "in %s, [primitive] does not undo [conservative]: %s = %g comes back as %g",
                        system_description_name(system), system->primitive[v], given, back[v]);
    }
    return true;
}

static void apply(const dense *op, size_t count, const double *from, double *to)
{
    for (size_t i = 0; i < count; i++, from += op->cols) {
        for (int row = 0; row < op->rows; row++) {
            double sum = 0;
            for (int col = 0; col < op->cols; col++)
                sum += DENSE_AT(op, row, col) * from[col];
            *to++ = sum;
        }
    }
}

static bool fill_state(const block_element *element, double *values, const void *user,
                       GError **error)
{
    const initial_job *job = user;
    const settings *config = job->space->config;
    int n = job->points;
    double *fields = evaluate(job, element, error);
    if (!fields)
        return false;

    double *state = fields + n * config->vars;
    relations_evaluate(config->system->to_conservative, n, fields, state);
    if (!check_rows(job, element, state, config->system->conservative, NULL, error) ||
        (element->index % ROUND_TRIP_SPACING == 0 && !check_round_trip(job, fields, state, error)))
        return false;
    if (job->projection)
        apply(job->projection, config->vars, state, values);
    else
        memcpy(values, state, sizeof *values * n * config->vars);
    return true;
}

static bool begin(space *s, bool ok, GError **error)
{
    if (!comm_agree(s->world, ok, error))
        return false;
    space_settle(s, s->state);
    return space_ok(s, error);
}

bool space_set_initial(space *s, GError **error)
{
    bool ok = true;
    for (const block *b = s->blocks; ok && b < s->blocks + s->block_count; b++) {
        g_auto(initial_job) job = initial_job_for(s, b);
        ok = block_fill(s, b, (block_job){fill_state, &job, scratch_size(&job)},
                        field_on(s->state, b), error);
    }
    return begin(s, ok, error);
}

bool space_examine_initial(space *s, GError **error)
{
    bool ok = true;
    for (const block *b = s->blocks; ok && b < s->blocks + s->block_count; b++) {
        g_auto(initial_job) job = initial_job_for(s, b);
        size_t width = (size_t)b->ref->points->count * s->config->vars;
        size_t chunk = MIN(block_chunk(width), b->count);
        g_autofree double *values = g_new(double, chunk *width);
        for (size_t first = 0; ok && first < b->count; first += chunk)
            ok = block_compute(s, b, (block_job){fill_state, &job, scratch_size(&job)}, width,
                               first, MIN(chunk, b->count - first), values, error);
    }
    return comm_agree(s->world, ok, error);
}

static bool load_block(space *s, const block *b, const solution_reader *reader, GError **error)
{
    const dense *stored = reader->types[b->type].points, *wanted = b->ref->points->points;
    g_autoptr(basis) nodal = basis_new(b->ref->basis->family, stored);
    if (!nodal)
        return fail(error, "%s: its %s points do not determine a polynomial", reader->path,
                    b->ref->shape->name);
    bool same = dense_equal(stored, wanted);
    g_autoptr(dense) interpolation = same ? NULL : basis_interpolation(nodal, wanted);

    size_t vars = s->config->vars;
    size_t chunk = MIN(block_chunk(vars * MAX(stored->rows, wanted->rows)), b->count);
    g_autofree int64_t *rows = g_new(int64_t, chunk);
    g_autofree double *read = g_new(double, chunk *vars * stored->rows);
    g_autofree double *moved = same ? NULL : g_new(double, chunk *vars * wanted->rows);
    for (size_t first = 0; first < b->count; first += chunk) {
        size_t count = MIN(chunk, b->count - first);
        for (size_t i = 0; i < count; i++)
            rows[i] = s->mesh->blocks[b->type].global[b->members[first + i]];
        if (!solution_read(reader, b->type, rows, count, (int)vars, read, error))
            return false;
        if (!same)
            apply(interpolation, count * vars, read, moved);
        engine_upload(s->engine, field_on(s->state, b), first, count, same ? read : moved);
    }
    return engine_ok(s->engine, error);
}

bool space_load(space *s, const solution_reader *reader, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < s->block_count; i++)
        ok = load_block(s, &s->blocks[i], reader, error);
    solution_warn_of_changed_values(reader, s->world);
    return begin(s, ok, error);
}
