/* A stepper and its controller, which move a space and a clock on. All calls are collective. */
#ifndef RIFFLE_TIME_INTEGRATOR_H
#define RIFFLE_TIME_INTEGRATOR_H

#include "space/health.h"
#include "time/plan.h"

typedef struct {
    space *space;
    const time_plan *plan;
    run_clock *clock;
    const stepper_class *method; /* the plan's, unless the space has several levels */
    const course *course;
    void *stepper, *controller;
    double step_work, work; /* of a step, and of all so far, in residuals on the whole mesh */
    solve_record record;    /* of a stepper that iterates */

    int64_t sound_step; /* the latest at which a check found the state physical */
    bool diverged;      /* a check has failed */
} integrator;

/* Allocates and compiles, once the space is built. The space owns the result. */
integrator *integrator_new(space *s, const time_plan *plan, run_clock *clock, GError **error);

/* Takes one accepted step towards the clock's stop, and lists its attempts in the clock. With a
 * fixed step on one rank this only queues work. On several, a device's fault may show only in the
 * next check. */
bool integrator_step(integrator *it, GError **error);

standing integrator_standing(const integrator *it);

/* Whether a stepper that iterates has given up; and then the failure, as its course words it. */
bool integrator_has_given_up(const integrator *it);
bool integrator_explain(const integrator *it, const char *kept, GError **error);

/* Call it after a change to the equations, or to the state, between steps. A run that has converged
 * or failed then goes on. */
void integrator_resume(integrator *it, bool new_state);
/* Makes the stepper and its controller anew, as after a failure they may hold NaNs. */
bool integrator_renew(integrator *it, GError **error);

/* Collective. Gives the space other levels, which it takes over. */
bool integrator_arrange(integrator *it, mesh_levels *levels, GError **error);

/* Queues a step of this size from t, and leaves the clock and the controller out of it. */
void integrator_repeat(integrator *it, double t, double dt);

/* Waits for queued steps, and fails, naming the step and the time, if the state is worse. */
bool integrator_check(integrator *it, health needed, GError **error);

#endif
