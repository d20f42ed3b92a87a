/* The sound at far points, from the flow on a surface. The device samples the surface, and the host
 * sums in double precision, since the pieces nearly cancel. */
#include "base/voice.h"
#include "config/suggest.h"
#include "monitor/acoustics.h"
#include "monitor/memory.h"
#include "monitor/region.h"
#include "monitor/table.h"
#include "space/surface.h"

#include <math.h>
#include <string.h>

/* A piece's sound arrives between two rows, and a cubic shares it among this many. */
enum { STENCIL = 4 };

typedef struct {
    dense *observers;
    acoustic_medium air;
    double start, interval;
    int velocity, pressure; /* their places among the primitive variables */
    bool incompressible;
    bool retarded;
    bool no_slip, wall; /* of a surface that is named after a boundary */
    const point_set *rules[SHAPE_TYPES];
} fwh_settings;

typedef struct {
    double interval, origin, count, next; /* samples are due at origin + count*interval */
    /* If retarded: for each observer, the least delay; and then its coming rows, so far. After
     * those, if incompressible: the last two samples, each as its time and the integral of its
     * rates. */
    double sound[];
} fwh_memory;

typedef struct {
    table_monitor table;
    const fwh_settings *own;
    residual *rate;
    surface_samples *samples;
    size_t window; /* the coming rows of one observer */
    fwh_memory *memory;
    double *earlier; /* where that holds the last two samples */
} fwh;

static int place_of(const equation_system *system, const char *variable)
{
    return suggest_find(variable, (const char **)system->primitive, system->vars);
}

/* False if the system is no fluid. */
static bool find_variables(const equation_system *system, fwh_settings *own)
{
    own->incompressible = !system->gas;
    own->pressure = place_of(system, "p");
    own->velocity = *system->velocity ? place_of(system, system->velocity[0]) : -1;
    return own->pressure >= 0 && own->velocity >= 0 && (system->gas || system->constraints);
}

static void read_medium(const monitor_keys *keys, acoustic_medium *air)
{
    section *s = keys->section;
    const equation_system *system = keys->config->system;
    air->density = keys_read_constant(keys, "rho", REQUIRED);
    air->pressure = keys_read_constant(keys, "p", REQUIRED);
    double speed = 0;
    for (int d = 0; d < system->dims; d++)
        speed = hypot(speed,
                      air->velocity[d] = keys_read_constant(keys, system->velocity[d], REQUIRED));
    value_allow(s, "w c");
    if (system->gas) {
        air->sound = sqrt(system_constant(system, "gamma") * air->pressure / air->density);
    } else {
        air->sound = keys_read_constant(keys, "c", REQUIRED);
        air->pressure *= air->density;
    }
    if (air->density <= 0)
        value_problem(s, "rho", "this must be above zero");
    else if ((system->gas ? air->pressure : air->sound) <= 0)
        value_problem(s, system->gas ? "p" : "c", "this must be above zero");
    else if (speed >= air->sound)
        value_problem(s, "u", "the stream must be subsonic, but its Mach number is %.3g",
                      speed / air->sound);
}

static void fwh_read(const monitor_keys *keys)
{
    section *s = keys->section;
    const settings *config = keys->config;
    fwh_settings *own = KEYS_OWN(keys, fwh_settings);
    if (!find_variables(config->system, own)) {
        document_problem(s->owner, s->line,
                         "[%.80s] is for a gas or an incompressible fluid, and %.60s is neither",
                         s->name, config->system->title);
        reader_pass_over(s);
        return;
    }
    keys_refuse_steady(keys, "follows sound in time");
    keys->options->nsteps = 1;
    keys_read_numeric_table(keys);
    region_read_surface(keys);
    read_medium(keys, &own->air);
    keys_read_face_rules(keys, own->rules);
    own->observers = reader_keep(keys->reader, value_points(s, "observer-pts", config->dims),
                                 (GDestroyNotify)dense_free);
    own->start = value_real(s, "tstart", "0.0");
    own->interval = value_positive(s, "dt", REQUIRED);
    own->retarded = value_flag(s, "retarded-time", "false");
    if (own->retarded && config->dims != 3)
        value_problem(s, "retarded-time", "this needs a 3D mesh");
    if (own->retarded && own->interval < keys->time->dt_min)
        value_problem(s, "dt", "%g is below dt-min, which is %g", own->interval,
                      keys->time->dt_min);

    int boundary = keys->options->region->boundary;
    const boundary_type *type = boundary < 0 ? NULL : config->boundaries[boundary].type;
    own->no_slip = type && g_str_has_prefix(type->name, "no-slp");
    own->wall = type && g_str_has_suffix(type->name, "wall");
}

static void note_observers_inside(const monitor_settings *options)
{
    const dense *observers = ((const fwh_settings *)options->own)->observers;
    int inside = 0;
    for (int i = 0; options->region->solid && i < observers->rows; i++) {
        double x[3] = {0};
        memcpy(x, DENSE_ROW(observers, i), observers->cols * sizeof *x);
        inside += solid_contains(options->region->solid, x);
    }
    if (inside)
        voice_say(VOICE_WARNING,
                  "Warning:  [%s] %d of the observers lie inside the surface, where the result is "
                  "not the sound; a sampler gives the pressure there\n",
                  options->section, inside);
}

static bool fwh_check(const monitor_settings *options, const comm *world, const mesh_part *mesh,
                      GError **error)
{
    const fwh_settings *own = options->own;
    const region *part = options->region;
    int64_t faces[2] = {0}; /* of the region's outside: between elements, and on boundaries */
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &mesh->blocks[type];
        for (size_t i = 0; i < (size_t)block->count * block->face_count; i++)
            if (mesh_selection_has(part->elements, type, block->global[i / block->face_count]) &&
                !mesh_selection_is_across(part->elements, &block->links[i]))
                faces[mesh_link_is_boundary(&block->links[i])]++;
    }
    comm_reduce_counts(world, COMM_SUM, faces, 2);
    if (world->rank == 0)
        note_observers_inside(options);
    if (!own->retarded && faces[1] && world->rank == 0)
        voice_say(
            VOICE_REPORT,
            "Note:     [%s] as in PyFR, the surface goes round both sides of the fluid beside a "
            "boundary, whose sound then cancels; see retarded-time\n",
            options->section);
    return faces[0] || (faces[1] && !(own->retarded && part->solid)) ||
           fail(error, "the surface has no faces, since it holds the whole mesh");
}

/* An incompressible system's pressure is over the density. */
static acoustic_state state_of(const fwh_settings *own, const double *primitive, int dims)
{
    acoustic_state state = {.pressure = primitive[own->pressure] *
                                        (own->incompressible ? own->air.density : 1)};
    memcpy(state.velocity, primitive + own->velocity, dims * sizeof *primitive);
    return state;
}

/* `sample` has the primitive variables, and then their rates. */
static acoustic_source source_of(const fwh *self, const double *piece, const double *sample)
{
    const fwh_settings *own = self->own;
    const settings *config = self->table.host->config;
    acoustic_state now = state_of(own, sample, config->dims),
                   rate = state_of(own, sample + config->vars, config->dims);
    /* A boundary's own normals point away from the listeners. */
    bool inwards = own->retarded && !self->table.options->region->solid;
    double normal[3] = {0};
    for (int d = 0; d < config->dims; d++)
        normal[d] = inwards ? -piece[d] : piece[d];

    if (own->retarded && own->wall) {
        now = (acoustic_state){.pressure = now.pressure};
        rate = (acoustic_state){.pressure = rate.pressure};
    } else if (own->no_slip) {
        double gamma = system_constant(config->system, "gamma");
        for (int d = 0; d < 3 && !own->incompressible; d++)
            now.pressure += 0.5 * (gamma - 1) * sample[0] * now.velocity[d] * now.velocity[d];
        now = (acoustic_state){.pressure = now.pressure};
    }
    return acoustic_source_of(&own->air, normal, now, rate);
}

static void find_offset(const dense *observers, int observer, const double *piece, double offset[3])
{
    for (int d = 0; d < 3; d++)
        offset[d] =
            d < observers->cols ? DENSE_AT(observers, observer, d) - piece[observers->cols + d] : 0;
}

/* Rows lag one interval behind the nearest piece's sound, so that the cubic has a sample each side.
 */
static void share_out(const fwh *self, double lateness, double pressure, double *rows)
{
    double place =
        CLAMP(lateness / self->own->interval, 0, (double)(self->window - STENCIL + 1) - 1e-9);
    double x = place - floor(place);
    double weights[STENCIL] = {-x * (x - 1) * (x - 2) / 6, (x + 1) * (x - 1) * (x - 2) / 2,
                               -(x + 1) * x * (x - 2) / 2, (x + 1) * x * (x - 1) / 6};
    for (int i = 0; i < STENCIL; i++)
        rows[(size_t)place + i] += weights[i] * pressure;
}

/* Sound has a part that follows the sources, and one that follows their rates. The second is the
 * rate of what the sources themselves would give in their place, which is its integral. */
typedef enum { WHOLE_SOUND, WITHOUT_RATES, INTEGRAL_OF_RATES } sound_part;

static acoustic_source part_of(acoustic_source source, sound_part part)
{
    if (part == WHOLE_SOUND)
        return source;
    acoustic_source kept = {0};
    *(part == WITHOUT_RATES ? &kept.mass : &kept.mass_rate) = source.mass;
    memcpy(part == WITHOUT_RATES ? kept.force : kept.force_rate, source.force, sizeof kept.force);
    return kept;
}

/* Collective. What the present state sends to each observer's coming rows. */
static double *hear(const fwh *self, const double *samples, sound_part part)
{
    const fwh_settings *own = self->own;
    const dense *pieces = surface_samples_pieces(self->samples);
    size_t width = (size_t)2 * self->table.host->config->vars,
           count = own->observers->rows * self->window;
    double *heard = g_new0(double, count), offset[3];
    for (int p = 0; p < pieces->rows; p++) {
        acoustic_source source =
            part_of(source_of(self, DENSE_ROW(pieces, p), samples + p * width), part);
        for (int i = 0; i < own->observers->rows; i++) {
            find_offset(own->observers, i, DENSE_ROW(pieces, p), offset);
            double pressure = acoustic_pressure(&own->air, offset, &source);
            if (own->retarded)
                share_out(self, acoustic_delay(&own->air, offset) - self->memory->sound[i],
                          pressure, heard + i * self->window);
            else
                heard[i] += pressure;
        }
    }
    comm_reduce(self->table.host->world, COMM_SUM, heard, count);
    return heard;
}

/* Collective. An incompressible pressure has no rate of its own, so rates come from a parabola
 * through this sample and the last two, as far as there have been any. */
static double *hear_by_differences(const fwh *self, const double *samples, double t)
{
    size_t count = self->own->observers->rows * self->window;
    double *heard = hear(self, samples, WITHOUT_RATES);
    g_autofree double *integral = hear(self, samples, INTEGRAL_OF_RATES);
    double *last = self->earlier, *before = last + 1 + count, taken = self->memory->count;
    for (size_t i = 0; taken > 1 && i < count; i++) {
        double slope = (integral[i] - last[1 + i]) / (t - *last);
        heard[i] += slope;
        if (taken > 2)
            heard[i] += (slope - (last[1 + i] - before[1 + i]) / (*last - *before)) * (t - *last) /
                        (t - *before);
    }
    memcpy(before, last, (1 + count) * sizeof *last);
    *last = t;
    memcpy(last + 1, integral, count * sizeof *last);
    return heard;
}

static bool fwh_measure(table_monitor *table, double *values, GError **error)
{
    const fwh *self = (fwh *)table;
    const fwh_settings *own = self->own;
    double t = table->host->clock->t;
    if (!own->incompressible)
        residual_run(self->rate, t, (spans){.span = 1}, ALL_BLOCKS);
    g_autofree double *samples = surface_samples_take(self->samples);
    if (!space_ok(table->host->space, error))
        return false;

    g_autofree double *heard = own->incompressible ? hear_by_differences(self, samples, t)
                                                   : hear(self, samples, WHOLE_SOUND);
    int dims = own->observers->cols;
    for (size_t i = 0; i < table->rows; i++, values += table->width) {
        memcpy(values, DENSE_ROW(own->observers, i), dims * sizeof *values);
        values[dims] = heard[i * self->window];
        if (!own->retarded)
            continue;
        double *coming = self->memory->sound + table->rows + i * self->window;
        values[dims] += coming[0];
        values[dims + 1] = t + self->memory->sound[i] - own->interval;
        for (size_t k = 1; k < self->window; k++)
            coming[k - 1] = coming[k] + heard[i * self->window + k];
    }
    return true;
}

/* Collective. Sets each observer's least delay, and returns the most by which any delay exceeds it.
 */
static double find_delays(const fwh *self, double *least)
{
    const dense *observers = self->own->observers, *pieces = surface_samples_pieces(self->samples);
    double spread = 0, offset[3];
    for (int i = 0; i < observers->rows; i++) {
        double extremes[2] = {INFINITY, INFINITY};
        for (int p = 0; p < pieces->rows; p++) {
            find_offset(observers, i, DENSE_ROW(pieces, p), offset);
            double delay = acoustic_delay(&self->own->air, offset);
            extremes[0] = fmin(extremes[0], delay);
            extremes[1] = fmin(extremes[1], -delay);
        }
        comm_reduce(self->table.host->world, COMM_MIN, extremes, 2);
        least[i] = extremes[0];
        spread = fmax(spread, -extremes[1] - extremes[0]);
    }
    return spread;
}

/* A restart takes up the sound that was on its way, if the samples and the delays are the same. */
static void start_memory(fwh *self)
{
    const monitor_host *host = self->table.host;
    const fwh_settings *own = self->own;
    size_t listeners = own->retarded ? own->observers->rows : 0;
    g_autofree double *least = g_new(double, listeners + 1);
    self->window =
        own->retarded ? (size_t)fmin(find_delays(self, least) / own->interval, 1e12) + STENCIL : 1;

    size_t on_its_way = listeners * (1 + self->window);
    size_t earlier = own->incompressible ? 2 * (1 + own->observers->rows * self->window) : 0;
    size_t bytes = sizeof(fwh_memory) + (on_its_way + earlier) * sizeof(double);
    fwh_memory *m = self->memory = g_malloc0(bytes);
    self->earlier = m->sound + on_its_way;
    bool same = memory_recall(host, self->table.options, m, bytes) &&
                m->interval == own->interval && m->count > 0 && m->origin >= own->start &&
                m->next > host->clock->t;
    for (size_t i = 0; same && i < listeners; i++)
        same = fabs(m->sound[i] - least[i]) <= 1e-6 * own->interval;
    if (!same) {
        memset(m, 0, bytes);
        m->interval = own->interval;
        m->next = m->origin = fmax(own->start, host->clock->t);
        /* A restart has no visit before its first step. */
        if (own->retarded && host->restart &&
            m->next <= host->clock->t + clock_tolerance(host->clock))
            m->next = m->origin += own->interval;
        memcpy(m->sound, least, listeners * sizeof *least);
    }
    memory_keep(host, self->table.options, m, bytes);
}

static void *fwh_create(const monitor_host *host, const monitor_settings *options)
{
    const fwh_settings *own = options->own;
    const region *part = options->region;
    space *s = host->space;
    surface_desc desc = {"fwh",
                         part->boundary,
                         own->rules,
                         .count = (size_t)2 * host->config->vars,
                         "#include \"system.cl\"\n",
                         "real q[VARS], change[VARS];\nto_primitive(u, q);\n"
                         "to_primitive_change(u, rate, change);\n"
                         "FOR (v, VARS) {\nsample[v] = q[v];\nsample[VARS + v] = change[v];\n}",
                         .around = own->retarded && !part->solid ? NULL : part->elements,
                         .skips_boundaries = own->retarded};
    fwh *self = g_new(fwh, 1);
    *self = (fwh){{host, options, fwh_measure, .rows = own->observers->rows, own->observers},
                  own,
                  own->incompressible ? NULL : residual_new(s, space_state(s), space_scratch(s, 0)),
                  .samples = surface_samples_new(s, desc, space_scratch(s, 0))};
    start_memory(self);
    return table_monitor_open(&self->table, host->config->dims == 2 ? CHOICES("x", "y", "mag")
                                            : own->retarded
                                                ? CHOICES("x", "y", "z", "mag", "arrival")
                                                : CHOICES("x", "y", "z", "mag"));
}

static bool fwh_visit(void *data, GError **error)
{
    fwh *self = data;
    fwh_memory *m = self->memory;
    const run_clock *clock = self->table.host->clock;
    if (clock->t < m->next - clock_tolerance(clock))
        return true;
    m->count++;
    m->next = self->own->retarded ? clock_multiple(m->origin, m->count, m->interval)
                                  : clock->t + m->interval;
    return table_monitor_visit(self, error);
}

/* Interpolation in time needs even samples. */
static double fwh_next_stop(const void *data)
{
    const fwh *self = data;
    return self->own->retarded ? self->memory->next : INFINITY;
}

static void fwh_free(void *data)
{
    fwh *self = data;
    memory_release(self->table.host, self->table.options);
    g_free(self->memory);
    table_monitor_free(self);
}

const monitor_class fwh_monitor = {"fwh",     fwh_read,      fwh_check,       fwh_create,
                                   fwh_visit, fwh_next_stop, .free = fwh_free};
