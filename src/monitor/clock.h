/* Where a run stands in time: all that, beside the fields, a restart needs to go on unchanged. */
#ifndef RIFFLE_MONITOR_CLOCK_H
#define RIFFLE_MONITOR_CLOCK_H

#include "config/settings.h"
#include "io/solution.h"

typedef struct {
    double t, dt; /* where it started, and its size */
    double error; /* over the tolerance; only with the pi controller */
    bool accepted;
} step_attempt;

typedef struct {
    const time_settings *time;
    double t;
    double stop;               /* the time that the steps are heading for */
    double dt, previous_error; /* the controller's */
    int64_t accepted, rejected;
    GArray *attempts; /* the step_attempts that led from the last state to this one */
    int64_t started;  /* g_get_monotonic_time */
} run_clock;

/* At tstart, or where `restart` (which may be NULL) left off. */
run_clock *clock_new(const time_settings *time, const solution_reader *restart);
void clock_free(run_clock *clock);

/* Times that differ by no more than this count as one. */
double clock_tolerance(const run_clock *clock);

bool clock_has_ended(const run_clock *clock);

/* Records the clock as clock_new reads it. */
void clock_store(const run_clock *clock, solution_header *header);

#endif
