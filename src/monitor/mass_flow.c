/* Steers the pressure of a char-riem-inv-mass-flow boundary, by PyFR 3.1's law: it changes at the
 * rate eta*(1 - wanted/flow), where the flow is a running mean. */
#include "monitor/csv.h"
#include "monitor/keys.h"
#include "monitor/memory.h"
#include "space/arrange.h"
#include "space/dial.h"
#include "space/residual.h"
#include "space/surface.h"

#include <math.h>
#include <string.h>

#define PREFIX "soln-bcs-"

/* The law has a pole at no flow, and the wrong sign beyond it. */
static const double least_share = 0.1;

typedef struct {
    int boundary;
    double wanted, alpha, eta, start;
    const point_set *rules[SHAPE_TYPES];
} flow_settings;

typedef struct {
    double begun, count, mean;
    dial pressure;
} flow_memory;

typedef struct {
    const monitor_host *host;
    const monitor_settings *options;
    const flow_settings *own;
    double given; /* the config's pressure */
    bool at_stages;
    GHashTable *meters; /* from a field to the sweep that finds its flow */
    csv *table;
    flow_memory last;
    int64_t arrangement; /* that the meters were made for */
} mass_flow;

static int steered_boundary(const monitor_keys *keys)
{
    const char *name = keys->section->name;
    for (size_t b = 0; g_str_has_prefix(name, PREFIX) && b < keys->config->boundary_count; b++)
        if (keys->config->boundaries[b].is_steered &&
            g_str_equal(name + strlen(PREFIX), keys->reader->context->boundary_names[b]))
            return (int)b;
    return -1;
}

static bool flow_takes(const monitor_keys *keys)
{
    return steered_boundary(keys) >= 0;
}

static void flow_read(const monitor_keys *keys)
{
    section *s = keys->section;
    flow_settings *own = KEYS_OWN(keys, flow_settings);
    keys_refuse_steady(keys, "is a char-riem-inv-mass-flow, and so moves its pressure in time");
    own->boundary = steered_boundary(keys);
    own->wanted = keys_read_constant(keys, "mass-flow-rate", REQUIRED);
    if (own->wanted == 0)
        value_problem(s, "mass-flow-rate", "this cannot be 0; a wall lets nothing through");
    own->alpha = keys_read_constant(keys, "alpha", REQUIRED);
    if (own->alpha <= 0 || own->alpha > 1)
        value_problem(s, "alpha", "this must be above 0 and at most 1, but is %g", own->alpha);
    own->eta = keys_read_constant(keys, "eta", REQUIRED);
    if (own->eta * own->wanted < 0 && !keys->reader->context->stored)
        value_problem(s, "eta",
                      "this must have the sign of mass-flow-rate, which is negative at an inlet; "
                      "otherwise it steers away from that flow");
    own->start = value_real(s, "tstart", "0.0");
    keys->options->nsteps = value_integer(s, "nsteps", "100", 1, G_MAXINT);
    if (keys_want_table(keys))
        keys_read_table(keys);
    keys_read_face_rules(keys, own->rules);
}

/* A stepper's own fields do not outlast an arrangement, so neither do the meters. */
static sweep *meter_of(mass_flow *self, const field *u)
{
    space *s = self->host->space;
    if (self->arrangement != space_arrangements(s))
        g_hash_table_remove_all(self->meters);
    self->arrangement = space_arrangements(s);
    sweep *meter = g_hash_table_lookup(self->meters, u);
    if (meter)
        return meter;
    space_make_in_passing(s, true);
    meter = surface_sweep(s, (surface_desc){"mass flow", self->own->boundary, self->own->rules,
                                            .count = 1, "#include \"sizes.cl\"\n",
                                            "total[0] = inner(u + 1, piece[0]);", .of = u});
    space_make_in_passing(s, false);
    g_hash_table_insert(self->meters, (void *)u, meter);
    return meter;
}

static double flow_of(mass_flow *self, const field *u)
{
    double flow = 0;
    sweep_run(meter_of(self, u));
    sweep_read(meter_of(self, u), &flow);
    return flow;
}

static void apply_pressure(const mass_flow *self)
{
    dial *offset = space_dial(self->host->space, BOUNDARY_DIALS, self->own->boundary);
    *offset = self->last.pressure;
    offset->value -= self->given;
}

/* As in PyFR, the mean starts at the first time that is not 0. */
static void observe(const field *u, double t, void *data)
{
    mass_flow *self = data;
    const flow_settings *own = self->own;
    flow_memory *last = &self->last;
    bool due = fmod(++last->count, self->options->nsteps) == 0 && t > last->pressure.since;
    if (t < own->start || (last->begun ? !due : t == 0))
        return;
    double flow = flow_of(self, u), span = t - last->pressure.since;
    if (!isfinite(flow))
        return;
    if (!last->begun) {
        *last = (flow_memory){1, last->count, flow, {self->given, .since = t}};
        return;
    }
    last->mean += own->alpha * (flow - last->mean);
    double rate = own->eta * (1 - 1 / fmax(last->mean / own->wanted, least_share));
    last->pressure = (dial){dial_at(&last->pressure, t), t, rate};
    apply_pressure(self);
    if (self->table) {
        csv_add_numbers(self->table, (double[]){t, last->mean, dial_at(&last->pressure, t + span)},
                        3);
        csv_end_row(self->table);
    }
}

static void *flow_create(const monitor_host *host, const monitor_settings *options)
{
    const flow_settings *own = options->own;
    const boundary_settings *boundary = &host->config->boundaries[own->boundary];
    const time_plan *plan = host->integrator->plan;
    mass_flow *self = g_new(mass_flow, 1);
    *self = (mass_flow){host,
                        options,
                        own,
                        formula_evaluate(boundary->values[boundary->steered], NULL),
                        plan->time.formulation == FORMULATION_EXPLICIT && !time_plan_is_local(plan),
                        g_hash_table_new(NULL, NULL),
                        .table = options->file ? csv_new(host, options, CHOICES("t", "mf", "pbc"))
                                               : NULL};
    meter_of(self, space_state(host->space));
    memory_recall(host, options, &self->last, sizeof self->last);
    memory_keep(host, options, &self->last, sizeof self->last);
    if (self->last.begun)
        apply_pressure(self);
    if (self->at_stages)
        space_observe(host->space, observe, self);
    return self;
}

static bool flow_visit(void *data, GError **error)
{
    mass_flow *self = data;
    if (!self->at_stages)
        observe(space_state(self->host->space), self->host->clock->t, self);
    return !self->table || csv_flush(self->table, error);
}

/* The pressure stays where it has got to, for its rate is bounded. */
static void flow_take_new_state(void *data, bool diverged)
{
    mass_flow *self = data;
    if (diverged)
        self->last.mean = self->own->wanted;
}

static void flow_free(void *data)
{
    mass_flow *self = data;
    space_stop_observing(self->host->space, self);
    memory_release(self->host, self->options);
    csv_free(self->table);
    g_hash_table_unref(self->meters);
    g_free(self);
}

const monitor_class mass_flow_monitor = {"mass_flow",
                                         flow_read,
                                         .create = flow_create,
                                         .visit = flow_visit,
                                         .free = flow_free,
                                         .takes = flow_takes,
                                         .take_new_state = flow_take_new_state};
