/* A progress bar on the standard error, if that is a terminal, and a line now and then on the
 * standard output, if that is not. */
#ifndef RIFFLE_BATCH_PROGRESS_H
#define RIFFLE_BATCH_PROGRESS_H

#include "run/job.h"

typedef struct {
    double t, work;    /* the latter as the integrator counts it */
    int64_t steps, at; /* tried so far, and g_get_monotonic_time */
} progress_mark;

typedef struct {
    const job *job;
    bool shown, logged;
    progress_mark start, last_line;
    int64_t drawn; /* g_get_monotonic_time */
} progress;

progress_mark progress_now(const job *j);
double progress_seconds(progress_mark from, progress_mark to);

progress progress_start(const job *j);
/* After each step. Redraws at most ten times a second. */
void progress_update(progress *bar);
/* Shows the last state, in both ways. */
void progress_end(progress *bar);

#endif
