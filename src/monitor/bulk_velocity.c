/* Sets a body force so as to hold the mean velocity. Each new force is the drag that the fluid has
 * just met, and what would close half of its shortfall by the next time. */
#include "monitor/csv.h"
#include "monitor/keys.h"
#include "monitor/memory.h"
#include "space/dial.h"
#include "space/integral.h"
#include "terms/bulk_force.h"
#include "terms/terms.h"

#include <math.h>

static const double shortfall_closed = 0.5;
/* Of the usual interval. After less, the drag would be lost in rounding. */
static const double least_interval = 0.25;
/* Local steps remember their last four rates, so a change of force takes that long to show. */
enum { LEAST_LOCAL_STEPS = 5 };

typedef struct {
    bool held[3];
    double targets[3];
    const point_set *rules[SHAPE_ELEMENT_TYPES];
} bulk_settings;

typedef struct {
    double begun, since, momentum[3], force[3]; /* the last two in a unit of volume */
} bulk_memory;

typedef struct {
    const monitor_host *host;
    const monitor_settings *options;
    sweep *totals; /* the volume, the mass, and the momentum */
    csv *table;
    bulk_memory last;
} bulk_velocity;

static bool bulk_takes(const monitor_keys *keys)
{
    return keys->section->line && g_str_equal(keys->section->name, BULK_SECTION);
}

static void bulk_read(const monitor_keys *keys)
{
    section *s = keys->section;
    const equation_system *system = keys->config->system;
    bulk_settings *own = KEYS_OWN(keys, bulk_settings);
    if (terms_momentum(system) < 0) {
        document_problem(s->owner, s->line,
                         "[%s] needs a gas or an incompressible fluid, and %.60s is neither",
                         s->name, system->title);
        reader_pass_over(s);
        return;
    }
    keys_refuse_steady(keys, "holds its velocity by steps in time");
    for (int d = 0; d < system->dims; d++)
        if ((own->held[d] = value_given(s, system->velocity[d])))
            own->targets[d] = keys_read_constant(keys, system->velocity[d], REQUIRED);
    if (!own->held[0] && !own->held[1] && !own->held[2])
        document_problem(s->owner, s->line, "[%s] needs a velocity to hold, such as %s = 1",
                         s->name, system->velocity[0]);
    keys->options->nsteps = value_integer(s, "nsteps", "10", 1, G_MAXINT);
    if (keys_want_table(keys))
        keys_read_table(keys);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        own->rules[type] = keys_read_rule(keys, type, keys->config->shapes[type].solution);
}

static void apply_force(const bulk_velocity *self)
{
    for (int d = 0; d < 3; d++)
        space_dial(self->host->space, BULK_DIALS, d)->value = self->last.force[d];
}

static csv *make_table(const monitor_host *host, const monitor_settings *options)
{
    const char *columns[8] = {"t"};
    for (int d = 0, dims = host->config->dims == 3 ? 3 : 2; d < dims; d++) {
        columns[1 + d] = host->config->system->velocity[d];
        columns[1 + dims + d] = (const char *[]){"fx", "fy", "fz"}[d];
    }
    return csv_new(host, options, columns);
}

static void *bulk_create(const monitor_host *host, const monitor_settings *options)
{
    const bulk_settings *own = options->own;
    const equation_system *system = host->config->system;
    g_autofree char *body =
        g_strdup_printf("term[0] = 1;\nterm[1] = %s;\nFOR (d, DIMS) term[2 + d] = u[%d + d];",
                        system->gas ? "u[0]" : "1", terms_momentum(system));
    const integration *in = integration_new(host->space, (integral_desc){.rules = own->rules});
    bulk_velocity *self = g_new(bulk_velocity, 1);
    *self = (bulk_velocity){
        host, options, integration_sweep(in, "#include \"sizes.cl\"\n", body, 2 + system->dims),
        .table = options->file ? make_table(host, options) : NULL};
    memory_recall(host, options, &self->last, sizeof self->last);
    memory_keep(host, options, &self->last, sizeof self->last);
    for (int d = 0; d < 3; d++)
        self->last.force[d] *= own->held[d];
    apply_force(self);
    return self;
}

static bool bulk_visit(void *data, GError **error)
{
    bulk_velocity *self = data;
    const bulk_settings *own = self->options->own;
    const run_clock *clock = self->host->clock;
    bulk_memory *last = &self->last;
    bool local = time_plan_is_local(self->host->integrator->plan);
    int steps = MAX(self->options->nsteps, local ? LEAST_LOCAL_STEPS : 1),
        dims = self->host->config->dims;
    double span = clock->t - last->since, usual = steps * clock->dt;
    if (last->begun && (clock->accepted % steps || span < least_interval * usual))
        return true;

    double totals[5] = {0}, row[7] = {clock->t};
    if (!sweep_measure(self->totals, totals, error))
        return false;
    for (int d = 0; d < dims; d++) {
        double now = totals[2 + d] / totals[0], wanted = own->targets[d] * totals[1] / totals[0];
        if (last->begun && own->held[d])
            last->force[d] += (last->momentum[d] - now) / span +
                              shortfall_closed * (wanted - now) / fmax(span, usual);
        last->momentum[d] = now;
        row[1 + d] = totals[2 + d] / totals[1];
        row[1 + dims + d] = last->force[d];
    }
    last->begun = 1;
    last->since = clock->t;
    apply_force(self);
    if (!self->table)
        return true;
    csv_add_numbers(self->table, row, 1 + 2 * dims);
    csv_end_row(self->table);
    return csv_flush(self->table, error);
}

static void bulk_take_new_state(void *data, bool diverged)
{
    bulk_velocity *self = data;
    if (!diverged)
        return;
    self->last = (bulk_memory){0};
    apply_force(self);
}

static void bulk_free(void *data)
{
    bulk_velocity *self = data;
    memory_release(self->host, self->options);
    csv_free(self->table);
    g_free(self);
}

const monitor_class bulk_velocity_monitor = {"bulk_velocity",
                                             bulk_read,
                                             .create = bulk_create,
                                             .visit = bulk_visit,
                                             .free = bulk_free,
                                             .takes = bulk_takes,
                                             .take_new_state = bulk_take_new_state};
