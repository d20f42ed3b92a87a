/* Where a run stands in time: all that, beside the fields, a restart needs to go on unchanged. */
#ifndef RIFFLE_TIME_CLOCK_H
#define RIFFLE_TIME_CLOCK_H

#include "io/solution.h"
#include "time/settings.h"

typedef struct {
    double t, dt; /* where it started, and its size */
    double error; /* over the tolerance; only with the pi controller */
    bool accepted;
} step_attempt;

enum { CLOCK_MEMORY = 40 };

typedef struct {
    const time_settings *time;
    double t;
    double stop;                 /* the time that the steps are heading for */
    double dt, previous_error;   /* the controller's */
    double memory[CLOCK_MEMORY]; /* whatever else it must remember; all finite, and 0 at first */
    int64_t accepted, rejected;
    double origin; /* fixed steps are counted from this time, so that rounding cannot add up */
    int64_t origin_step; /* `accepted` then */
    GArray *attempts;    /* the step_attempts that led from the last state to this one */
    bool restarted;      /* the state did not come from the config's formulas */
    bool finished;       /* the run ends before `end` */
    int64_t started;     /* g_get_monotonic_time */
} run_clock;

/* At tstart, or where `restart` (which may be NULL) left off. */
run_clock *clock_new(const time_settings *time, const solution_reader *restart);
void clock_free(run_clock *clock);

/* origin + count*interval, worked out in decimals if both are short ones: three times 0.1 is 0.3.
 */
double clock_multiple(double origin, double count, double interval);

/* Heads for a time, such as the monitors' next, or for the end. */
void clock_aim(run_clock *clock, double next_output);

/* The size of the next attempt. A step that would end beside `stop` ends on it. */
double clock_next_size(const run_clock *clock);

/* Moves on by an accepted step of that size. */
void clock_advance(run_clock *clock, double dt);

/* Times that differ by no more than this count as one. */
double clock_tolerance(const run_clock *clock);

static inline int64_t clock_tries(const run_clock *clock)
{
    return clock->accepted + clock->rejected;
}

bool clock_has_ended(const run_clock *clock);

/* Records the clock as clock_new reads it. */
void clock_store(const run_clock *clock, solution_header *header);

#endif
