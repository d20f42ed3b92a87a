#include "time/pace.h"

#include "space/spectrum.h"
#include "space/sweep.h"
#include "space/term.h"
#include "time/reach.h"

#include <float.h>
#include <math.h>

/* The share of the limit that a step may take. */
static const double safety = 0.95;
/* A step is kept while it is between these shares of that, and is otherwise set to the second. */
static const double keep_above = 0.93, set_to = 0.97;
/* An impulsive start can double the speeds within a step or two. */
static const double first_share = 0.1, most_growth = 1.5;

/* In residuals on the whole mesh: the most between looks, which cost about a third of one; and the
 * least and the most between measurements of the radius. */
static const double between_looks = 32, least_between = 1500, most_between = 10000;
/* The changes of the estimate that call for a look at every step, for a measurement when one is
 * due, and for one at once. */
static const double quick_change = 1.03, slight_change = 1.05, great_change = 1.3;
/* A measured radius further than this from the estimate is not believed. A term's viscosity may be
 * off now, and on a step later. */
static const double least_belief = 0.35, least_with_switches = 0.55, most_belief = 20;

/* The clock's memory. */
enum {
    METHOD, /* a hash of all else that the radius depends on */
    KNOWN_PACE,
    KNOWN_TOP,
    KNOWN_NORM,  /* at the last measurement: the ticks needed, and the estimates */
    SINCE_KNOWN, /* work */
    ALLOWED,
    TICK, /* the longest tick, and the one in use */
    WAIT,
    PATIENCE, /* steps: until the next look, and between the last two */
    LEG_END,  /* the stop that `dt` was fitted to */
    LEG_TICK,
    MEMORY
};
G_STATIC_ASSERT((int)MEMORY == (int)PACE_MEMORY);

/* Results of a look, of each element's pace or sum of rates times 2^level. */
enum { TOP, TOP_RATE, TOP_BELIEVED, POWERS, SUM, RESULTS };

struct pace {
    controller_host host;
    stiffness estimate;
    sweep *survey;
    spectrum *spectrum;
    double method, unevenness;
};

/* No element's rate can be above the radius, nor by much above its own estimate. */
static const char survey_body[] =
    "real pace = fmax(rates[0] * per_wave + rates[1] * per_viscosity, (real)0);\n"
    "real rate = stride * fmax(rates[0] + rates[1], (real)0), share = scale * stride * pace;\n"
    "highest[0] = stride * pace;\n"
    "highest[1] = rate;\n"
    "highest[2] = stride * pace * fmin(radius / rate, (real)1);\n"
    "sums[0] = pown(share, 8);\n"
    "sums[1] = pace;";

static double hash_method(const controller_host *host)
{
    const settings *config = space_settings(host->space);
    g_autofree char *text =
        g_strdup_printf("%s %s %d %d %d %d %a %a %d %a", host->stepper->name,
                        config->interfaces.riemann_solver, config->order, config->antialias_flux,
                        config->antialias_surface, config->lumped, config->interfaces.ldg_beta,
                        config->interfaces.ldg_tau, space_levels(host->space)->top, host->work);
    guint hash = g_str_hash(text);
    const GArray *constants = config->system->constants;
    for (guint i = 0; i < constants->len; i++)
        hash = 33 * hash + g_double_hash(&g_array_index(constants, system_value, i).value);
    return 1.0 + hash;
}

pace *pace_new(const controller_host *host)
{
    space *s = host->space;
    pace *p = SPACE_NEW(s, pace);
    *p = (pace){*host, stiffness_new(s, stiffness_of_scheme), .method = hash_method(host)};
    p->survey = sweep_new(
        s, (sweep_desc){"pace", NULL, survey_body,
                        .args = {{"rates", .field = p->estimate.rates},
                                 {"stride", .is_stride = true},
                                 {.name = "per_wave"},
                                 {.name = "per_viscosity"},
                                 {.name = "scale"},
                                 {.name = "radius"}},
                        .outputs = {{"highest", RIFFLE_REDUCE_MAX, .vars = POWERS},
                                    {"sums", RIFFLE_REDUCE_SUM, .vars = RESULTS - POWERS}}});
    sweep_bind(p->survey, "per_wave", 1 / host->stepper->reach);
    sweep_bind(p->survey, "per_viscosity", 1 / reach_of_viscosity(host->stepper));

    const field *spares[2];
    if (host->stepper->spares)
        host->stepper->spares(host->stepper_self, spares);
    else
        for (int i = 0; i < 2; i++)
            spares[i] = space_scratch(s, i);
    p->spectrum = spectrum_new(s, p->estimate.rates, spares);
    return p;
}

/* Leaves the 8-norm in POWERS. It also sees elements that are catching up with the fastest. */
static void survey(const pace *p, double usual, double radius, double found[RESULTS])
{
    sweep_bind(p->survey, "scale", usual > 0 ? 1 / usual : 0);
    sweep_bind(p->survey, "radius", radius);
    sweep_run(p->survey);
    sweep_read(p->survey, found);
    found[POWERS] = usual * pow(found[POWERS], 1.0 / 8);
}

static void measure_radius(const pace *p, run_clock *clock, double found[RESULTS])
{
    double *m = clock->memory, guess = found[TOP_RATE];
    double least =
        terms_diffusivity(space_settings(p->host.space)) > 0 ? least_with_switches : least_belief;
    double radius = guess > 0 ? spectrum_radius(p->spectrum, clock->t, guess) : NAN;
    radius = isnan(radius) ? guess : CLAMP(radius, least * guess, most_belief * guess);
    space_interrupt(p->host.space);
    survey(p, found[TOP], radius, found);
    m[METHOD] = p->method;
    m[KNOWN_PACE] = found[TOP_BELIEVED] * fmax(radius / guess, 1);
    m[KNOWN_TOP] = found[TOP];
    m[KNOWN_NORM] = found[POWERS];
    m[SINCE_KNOWN] = 0;
}

static double drift_of(const double *m, const double found[RESULTS])
{
    return fmax(found[TOP] / m[KNOWN_TOP], found[POWERS] / m[KNOWN_NORM]);
}

static void look(pace *p, run_clock *clock)
{
    double *m = clock->memory, found[RESULTS];
    sweep_run(p->estimate.measure);
    survey(p, m[KNOWN_TOP], 0, found);
    double drift = drift_of(m, found), change = fmax(drift, 1 / drift);
    if (m[METHOD] != p->method || !(drift < great_change) || m[SINCE_KNOWN] > most_between ||
        (change > slight_change && m[SINCE_KNOWN] > least_between))
        measure_radius(p, clock, found);

    double allowed = found[TOP] > 0 ? safety / (m[KNOWN_PACE] * drift_of(m, found)) : DBL_MAX;
    bool calm = quick_change * allowed > m[ALLOWED] && most_growth * m[TICK] > allowed;
    m[WAIT] = m[PATIENCE] =
        calm ? fmin(2 * m[PATIENCE] + 1, floor(between_looks / p->host.work)) : 0;
    m[ALLOWED] = isfinite(allowed) ? allowed : 0;
    p->unevenness =
        found[TOP] * (double)mesh_part_global_count(space_mesh(p->host.space)) / found[SUM];
}

static double next_tick(const run_clock *clock, double ticks)
{
    const double *m = clock->memory;
    const time_settings *time = clock->time;
    double longest = time->dt_max / ticks;
    if (m[TICK] <= fmin(m[ALLOWED], longest) && m[TICK] >= fmin(keep_above * m[ALLOWED], longest))
        return m[TICK];
    if (m[TICK] > 0)
        return fmin(fmin(set_to * m[ALLOWED], most_growth * m[TICK]), longest);
    /* A state without any waves sets no scale at all. */
    double first =
        m[ALLOWED] < DBL_MAX ? first_share * m[ALLOWED] : 1e-3 * fmin(time->end - time->start, 1);
    return fmin(first, longest);
}

void pace_choose(pace *p, run_clock *clock)
{
    double *m = clock->memory, ticks = 1 << space_levels(p->host.space)->top;
    p->unevenness = 0;
    double leg_end = fmin(clock->stop, DBL_MAX);
    if (m[METHOD] != p->method || leg_end != m[LEG_END] || --m[WAIT] < 0)
        look(p, clock);
    m[SINCE_KNOWN] += p->host.work;
    m[TICK] = next_tick(clock, ticks);

    /* A restart cannot take up a multistep method, so no step from a stop does. */
    if (leg_end != m[LEG_END])
        space_interrupt(p->host.space);

    /* Even an unchanged step is fitted again, so that rounding cannot add up. */
    double size = m[TICK] * ticks, rest = clock->stop - clock->t;
    bool unchanged =
        leg_end == m[LEG_END] && m[LEG_TICK] == m[TICK] && clock->dt <= size * (1 + 1e-6);
    double steps = unchanged ? fmax(round(rest / clock->dt), 1) : ceil(rest / size * (1 - 1e-9));
    clock->dt = isfinite(steps) ? rest / steps : size;
    m[LEG_END] = leg_end;
    m[LEG_TICK] = m[TICK];
}

void pace_forget(run_clock *clock)
{
    clock->memory[WAIT] = 0;
}

double pace_unevenness(const pace *p)
{
    return p->unevenness;
}

const field *pace_rates(const pace *p)
{
    return p->estimate.rates;
}
