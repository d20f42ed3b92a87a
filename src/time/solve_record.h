/* What a stepper that iterates tells of its latest step. */
#ifndef RIFFLE_TIME_SOLVE_RECORD_H
#define RIFFLE_TIME_SOLVE_RECORD_H

#include "system/system.h"

typedef struct {
    int64_t number; /* since the run first began, from 1 */
    int in_stage;   /* likewise */
    int order;
    bool measured;
    double norms[SYSTEM_MAX_VARS]; /* of each variable's residual */
    double drop;                   /* of a steady run: its residual over the first one */
    double t;                      /* of a dual run: where its step began */
} solve_row;

typedef enum {
    SOLVE_GOING,
    SOLVE_DROPPED,
    SOLVE_AT_ROUNDING,
    SOLVE_SETTLED,
    SOLVE_STALLED, /* this and the rest are failures */
    SOLVE_DIVERGED,
    SOLVE_OUT_OF_ITERATIONS,
    SOLVE_UNSTABLE
} solve_outcome;

typedef struct {
    GArray *rows; /* a solve_row for each iteration */
    double work;  /* of all steps so far, in residuals on the whole mesh */

    /* A dual run's: its stages, those that ended at the limit on iterations, and their worst norm.
     */
    int64_t stages, cut_short;
    double worst_norm;

    bool undone; /* it gave up, and put back the state from before its step */

    /* Optional, and collective. A step that takes long asks it now and then. */
    bool (*must_stop)(void *user);
    void *user;

    /* A steady run's. Monitors that are to settle count themselves in and out. */
    solve_outcome outcome;
    double wanted_drop, growth; /* the second is an unstable state's rate */
    int watched, settled;
    int64_t resumptions; /* see integrator_resume */
} solve_record;

#endif
