/* The time loop: steps, checks of the state, and monitors. All calls are collective. */
#ifndef RIFFLE_RUN_LOOP_H
#define RIFFLE_RUN_LOOP_H

#include "run/job.h"

typedef struct {
    job *job;
    monitor_set *monitors;
    bool begun;
    int stop_reason; /* why the last advance was interrupted, or 0 */

    /* In steps tried: where it began, last paused, and will next pause and check the state. */
    int64_t first, paused, next_pause, next_check;
    int64_t paused_at; /* g_get_monotonic_time */
} run_loop;

/* After job_prepare. Makes the monitors, and opens their tables. */
run_loop *loop_new(job *j, GError **error);
void loop_free(run_loop *l);

/* Goes on until it has taken so many steps, or reached the time or the end, or is interrupted. It
 * fails if the stepper gives up. */
bool loop_advance(run_loop *l, int64_t steps, double time, GError **error);

/* After the last advance. */
bool loop_finish(run_loop *l, GError **error);

#endif
