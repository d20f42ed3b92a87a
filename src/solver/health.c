/* Noticing that the state is no longer finite, or no longer that of a gas, and saying where. */
#include "solver/state.h"

#include <math.h>

typedef struct {
    const block *block;
    size_t index;
    int variable; /* one past the last for the pressure */
    const double *position;
} casualty;

typedef enum { HEALTH_NOT_FINITE, HEALTH_NOT_POSITIVE, HEALTH_GOOD } health;

/* The pressure may be below 0 by rounding, as it is where a filter holds it at its floor. */
static const char health_body[] =
    "real momentum = 0, slack = 1 + (sizeof(real) == 8 ? 1e-14 : 1e-5);\n"
    "bool finite = isfinite(u[0]) && isfinite(u[DIMS + 1]);\n"
    "for (int d = 1; d <= DIMS; d++) {\n"
    "    finite = finite && isfinite(u[d]);\n"
    "    momentum += u[d] * u[d];\n"
    "}\n"
    "health[0] = !finite ? 0 : u[0] > 0 && momentum < 2 * slack * u[0] * u[DIMS + 1] ? 2 : 1;";

static riffle_kernel *health_kernel(solver *s, const block *b)
{
    g_autofree char *prelude = g_strdup_printf("#define DIMS %d\n", s->config->dims);
    riffle_arg state = {"u", .matrix = b->registers[REGISTER_STATE]};
    riffle_reduce_output worst = {.name = "health", .op = RIFFLE_REDUCE_MIN};
    return engine_reduction(s->engine, (riffle_reduce_desc){.name = "health",
                                                            .points = b->ref->points->count,
                                                            .elements = b->count,
                                                            .arg_count = 1,
                                                            .output_count = 1,
                                                            .args = &state,
                                                            .outputs = &worst,
                                                            .body = RIFFLE_SOURCE(health_body),
                                                            .code = engine_code(prelude)});
}

static health health_of(solver *s)
{
    for (size_t i = 0; i < s->block_count; i++) {
        if (!s->health[i])
            s->health[i] = health_kernel(s, &s->blocks[i]);
        engine_run(s->engine, s->health[i]);
    }
    double worst = HEALTH_GOOD;
    for (size_t i = 0; i < s->block_count; i++) {
        double result = HEALTH_GOOD;
        engine_read(s->engine, s->health[i], 1, &result);
        worst = fmin(worst, result);
    }
    return (health)worst;
}

/* The first variable of an element that has this fault, or -1. */
static int faulty_variable(const double *values, size_t points, int vars, health fault)
{
    for (size_t k = 0; fault == HEALTH_NOT_FINITE && k < points * vars; k++)
        if (!isfinite(values[k]))
            return (int)(k / points);
    for (const double *u = values; fault == HEALTH_NOT_POSITIVE && u < values + points; u++) {
        double momentum = 0;
        for (int v = 1; v < vars - 1; v++)
            momentum += u[v * points] * u[v * points];
        if (u[0] <= 0 || momentum >= 2 * u[0] * u[(vars - 1) * points])
            return u[0] <= 0 ? 0 : vars;
    }
    return -1;
}

static void list_casualties(solver *s, const block *b, health fault, GArray *list)
{
    const mesh_block *elements = &s->mesh->blocks[b->type];
    size_t points = b->ref->points->count, width = points * s->config->vars;
    size_t chunk = MIN(block_chunk(width), b->count);
    g_autofree double *values = g_new0(double, chunk *width);
    for (size_t i = 0; i < b->count; i++) {
        if (i % chunk == 0)
            engine_download(s->engine, b->registers[REGISTER_STATE], i, MIN(chunk, b->count - i),
                            values);
        int variable = faulty_variable(values + i % chunk * width, points, s->config->vars, fault);
        const double *corner = mesh_part_node(s->mesh, *mesh_block_nodes(elements, b->members[i]));
        if (variable >= 0)
            g_array_append_vals(list, &(casualty){b, i, variable, corner}, 1);
    }
}

/* The damage spreads by an element a stage, so its middle is the best guess at where it began. */
static const casualty *most_central(const GArray *list, int dims)
{
    const casualty *first = (casualty *)list->data, *end = first + list->len, *best = first;
    double middle[3] = {0}, least = INFINITY;
    for (const casualty *c = first; c < end; c++)
        for (int d = 0; d < dims; d++)
            middle[d] += c->position[d] / list->len;
    for (const casualty *c = first; c < end; c++) {
        double distance = 0;
        for (int d = 0; d < dims; d++)
            distance = hypot(distance, c->position[d] - middle[d]);
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    return best;
}

static bool check_here(solver *s, health needed, GError **error)
{
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(casualty));
    health found = health_of(s);
    for (size_t i = 0; found < needed && i < s->block_count; i++)
        list_casualties(s, &s->blocks[i], found, list);
    if (s->engine->failure || !list->len)
        return engine_ok(s->engine, error);

    const casualty *worst = most_central(list, s->config->dims);
    const char *name = settings_conservative_names(s->config->dims)[worst->variable];
    g_autofree char *where = block_describe(s, worst->block, worst->index);
    return fail(error,
                "%s is not %s in %s, and in %u others around it; try a smaller dt (riffle check "
                "estimates one)",
                name ? name : "p", found == HEALTH_NOT_FINITE ? "finite" : "positive", where,
                list->len - 1);
}

bool solver_check(solver *s, GError **error)
{
    return comm_agree(s->world, check_here(s, HEALTH_NOT_POSITIVE, error), error);
}

bool solver_check_physical(solver *s, GError **error)
{
    return comm_agree(s->world, check_here(s, HEALTH_GOOD, error), error);
}
