#include "run/loop.h"

#include "monitor/series.h"

#include <math.h>

/* The host queues steps ahead, and pauses for the device four times a second, so that a request to
 * stop is prompt. A pause also checks the state, unless the last check was so recent that the
 * cost, up to a fifth of a right-hand side, would near 1%. */
enum { LEAST_STAGES_BETWEEN_CHECKS = 32, MOST_STEPS_BETWEEN_PAUSES = 100 };
static const double seconds_between_pauses = 0.25;

static bool must_stop(void *data)
{
    run_loop *l = data;
    if (!l->stop_reason)
        l->stop_reason = job_stop_reason(l->job);
    return l->stop_reason != 0;
}

run_loop *loop_new(job *j, GError **error)
{
    g_autoptr(monitor_set) monitors = monitors_new(&j->host, j->flow->monitors, error);
    if (!monitors || !monitors_begin(monitors, error))
        return NULL;
    run_loop *l = g_new(run_loop, 1);
    *l = (run_loop){j, g_steal_pointer(&monitors), .first = clock_tries(j->clock)};
    j->integrator->record.must_stop = must_stop;
    j->integrator->record.user = l;
    return l;
}

void loop_free(run_loop *l)
{
    if (l)
        monitors_free(l->monitors);
    g_free(l);
}

/* Most divergence comes early, and then ends the run soon. */
static int64_t shorten_early_gap(const run_loop *l, double steps)
{
    return MIN((int64_t)ceil(steps), 1 + (clock_tries(l->job->clock) - l->first) / 8);
}

static void note_pause(run_loop *l)
{
    l->paused = clock_tries(l->job->clock);
    l->paused_at = g_get_monotonic_time();
}

static bool pause_for_device(run_loop *l, GError **error)
{
    job *j = l->job;
    engine *e = space_engine(j->space);
    int64_t tries = clock_tries(j->clock);
    if (tries < l->next_check) {
        (void)ENGINE_CALL(e, e->api->context_finish(e->context));
    } else {
        if (!monitor_check_state(&j->host, error))
            return false;
        double least = (double)LEAST_STAGES_BETWEEN_CHECKS / j->integrator->step_work;
        l->next_check = tries + shorten_early_gap(l, least);
    }

    double seconds = (double)MAX(g_get_monotonic_time() - l->paused_at, 1) / G_USEC_PER_SEC;
    double pace = (double)(tries - l->paused) / seconds;
    int64_t gap =
        shorten_early_gap(l, fmin(pace * seconds_between_pauses, MOST_STEPS_BETWEEN_PAUSES));
    comm_reduce_counts(j->world, COMM_MIN, &gap, 1);
    note_pause(l);
    l->next_pause = tries + gap;
    return true;
}

static bool take_step(run_loop *l, GError **error)
{
    job *j = l->job;
    if (!integrator_step(j->integrator, error)) {
        if (integrator_has_given_up(j->integrator))
            monitors_note_failure(l->monitors);
        return false;
    }
    return (clock_tries(j->clock) < l->next_pause || pause_for_device(l, error)) &&
           monitors_visit(l->monitors, error);
}

/* A monitor's own time stands for one that differs from it by rounding. */
static void aim(const run_loop *l, double time)
{
    run_clock *clock = l->job->clock;
    double output = monitors_next_stop(l->monitors);
    clock_aim(clock, output - time <= clock_tolerance(clock) ? output : time);
}

static bool await_files(const job *j, GError **error)
{
    for (guint i = 0; i < j->host.series->len; i++)
        if (!series_wait(j->host.series->pdata[i], error))
            return false;
    return true;
}

bool loop_advance(run_loop *l, int64_t steps, double time, GError **error)
{
    job *j = l->job;
    run_clock *clock = j->clock;
    bool needs_first_visit = !l->begun && !j->restart;
    l->begun = true;
    l->stop_reason = 0;
    if (needs_first_visit && !monitors_visit(l->monitors, error))
        return false;

    note_pause(l);
    for (int64_t taken = 0; taken < steps && time - clock->t > clock_tolerance(clock); taken++) {
        if (clock_has_ended(clock) || integrator_has_given_up(j->integrator) || must_stop(l))
            break;
        if (taken == 0 || clock->t >= clock->stop)
            aim(l, time);
        if (!take_step(l, error))
            return false;
    }
    if (!monitor_check_state(&j->host, error))
        return false;
    if (integrator_has_given_up(j->integrator))
        return integrator_explain(j->integrator, NULL, error);
    /* Whoever interrupts may have little time, and needs it for a checkpoint. */
    return l->stop_reason || await_files(j, error);
}

bool loop_finish(run_loop *l, GError **error)
{
    const integrator *it = l->job->integrator;
    if (l->begun && !monitors_finish(l->monitors, error))
        return false;
    g_autofree char *doubt = it->course->doubt && !integrator_has_given_up(it)
                                 ? it->course->doubt(integrator_standing(it))
                                 : NULL;
    if (doubt)
        job_warn(l->job, "%s\n", doubt);
    return true;
}
