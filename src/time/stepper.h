/* A way to take one step in time. A new one is a file under steppers/ and its row in local.mk. */
#ifndef RIFFLE_TIME_STEPPER_H
#define RIFFLE_TIME_STEPPER_H

#include "space/residual.h"
#include "time/course.h"

/* What a stepper with an embedded method leaves after each step. */
typedef struct {
    const field *before, *error; /* the old state, and an estimate of the new one's error */
} step_error;

typedef struct {
    const char *name; /* as `scheme` gives it */
    int order, stages;
    /* The longest stable step times the spectral radius: for waves; and for diffusion, if it is
     * not 0. For most methods both are about where stability ends on the negative real axis. */
    double reach, viscous_reach;
    bool estimates_error;

    /* Optional. Reads keys of its own from [solver-time-integrator]; see reader_keep. */
    const void *(*read)(reader *r, section *s, const settings *config);
    /* Makes its registers with field_new or space_scratch, and its residuals. Its own memory goes
     * to space_keep. `wanted` is NULL unless a controller asks for the error. */
    void *(*create)(space *s, const void *options, step_error *wanted);
    /* Collective. Queues the step of the space's state from time t. */
    void (*step)(void *self, double t, double dt);
    /* Optional. Two registers that others may use when they interrupt it, in place of scratch. */
    void (*spares)(void *self, const field *spares[2]);
    /* Collective. In place of `step`, for one that iterates. It adds its iterations to the record,
     * and may use the clock's memory. It has no reach. It gives up through the record's outcome. */
    bool (*solve)(void *self, run_clock *clock, double dt, solve_record *record, GError **error);
    /* Optional. Before the step after a program has changed the equations, or also the state. */
    void (*resume)(void *self, bool new_state);
    const course *course; /* NULL for timed_course */
} stepper_class;

#endif
