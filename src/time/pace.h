/* The step that the state allows.
 *
 * Every few steps the device estimates each element's stiffness. That says how the limit moves, but
 * only roughly where it lies, so now and then the spectral radius is measured too. All that is
 * remembered lies in the clock, so a restart goes on as the run would have. */
#ifndef RIFFLE_TIME_PACE_H
#define RIFFLE_TIME_PACE_H

#include "space/stiffness.h"
#include "time/controller.h"

/* The entries of the clock's memory that it uses come before this one. */
enum { PACE_MEMORY = 11 };

typedef struct pace pace;
pace *pace_new(const controller_host *host);

/* Collective. Sets the clock's `dt`, so that equal steps end on its stop. */
void pace_choose(pace *p, run_clock *clock);

/* For a controller_class. */
void pace_forget(run_clock *clock);

/* If that call has just looked at the state: the highest pace of any element over the mean one,
 * with the former times 2^level. Otherwise 0. */
double pace_unevenness(const pace *p);
/* The stiffness that it found then. */
const field *pace_rates(const pace *p);

#endif
