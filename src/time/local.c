/* The tick follows the state, so levels that have grown old are never unsafe, only wasteful. New
 * ones cost about as much as starting a run, and are taken once that much has been wasted. */
#include "time/local.h"

#include "space/term.h"
#include "time/levels.h"
#include "time/pace.h"

#include <math.h>

/* In residuals on the whole mesh. */
static const double renewal_cost = 500, least_between_reviews = 200;
/* A change of the pace's unevenness that calls for a review, and a loss too small to count. */
static const double notable_change = 1.05, tolerable_loss = 0.1;

/* The clock's memory. */
enum { REVIEWED = PACE_MEMORY, SINCE_REVIEW, LOSS, WASTE, MEMORY };
G_STATIC_ASSERT((int)MEMORY <= (int)CLOCK_MEMORY);

typedef struct {
    controller_host host;
    pace *pace;
} local;

static const void *local_read(reader *r, section *s, const settings *config, time_settings *time)
{
    if (TERMS_ANY(config, alters_state))
        value_problem(s, "stepping",
                      "local steps cannot be used with the entropy filter; use dt = auto, or "
                      "shock-capturing = artificial-viscosity");
    time->adaptive = true;
    time->dt_max = value_limit(s, "dt-max", "inf");
    double *launch_cost = READER_NEW(r, double);
    *launch_cost =
        value_given(s, "launch-cost") ? value_nonnegative(s, "launch-cost", REQUIRED) : NAN;
    return launch_cost;
}

double local_launch_cost(const space *s, const void *options)
{
    const double *given = options;
    return given && !isnan(*given) ? *given : levels_launch_cost(s);
}

static void *local_create(const controller_host *host)
{
    local *self = SPACE_NEW(host->space, local);
    *self = (local){*host, pace_new(host)};
    return self;
}

/* Sets the share of the work that the best levels would save, and returns them. */
static mesh_levels *review(const local *self, double *loss)
{
    space *s = self->host.space;
    g_autoptr(GError) shows_later = NULL;
    g_autoptr(element_values) rates = element_means(s, pace_rates(self->pace), &shows_later);
    *loss = 0;
    if (!rates)
        return NULL;
    level_inquiry ask = {space_world(s),    space_mesh(s),
                         space_settings(s), rates,
                         self->host.global, local_launch_cost(s, self->host.options)};
    mesh_levels *best = levels_choose(&ask);
    double saved = 1 - levels_cost(&ask, best) / levels_cost(&ask, space_levels(s));
    *loss = saved > tolerable_loss ? saved : 0;
    return best;
}

static mesh_levels *local_choose(void *data, run_clock *clock)
{
    const local *self = data;
    double *m = clock->memory;
    pace_choose(self->pace, clock);
    m[SINCE_REVIEW] += self->host.work;
    m[WASTE] += m[LOSS] * self->host.work;

    double unevenness = pace_unevenness(self->pace);
    double change = fmax(unevenness / m[REVIEWED], m[REVIEWED] / unevenness);
    bool overdue = m[WASTE] > renewal_cost;
    if (!(unevenness > 0) ||
        !(overdue || (change > notable_change && m[SINCE_REVIEW] > least_between_reviews)))
        return NULL;

    g_autoptr(mesh_levels) best = review(self, &m[LOSS]);
    m[REVIEWED] = unevenness;
    m[SINCE_REVIEW] = 0;
    if (!overdue)
        return NULL;
    bool pays = m[LOSS] > 0;
    m[WASTE] = m[LOSS] = 0;
    return pays ? g_steal_pointer(&best) : NULL;
}

const controller_class local_controller = {"local",
                                           "rk4-wave",
                                           "dt-max launch-cost",
                                           .read = local_read,
                                           .create = local_create,
                                           .choose = local_choose,
                                           .forget = pace_forget};
