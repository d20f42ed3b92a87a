/* A way to choose the steps' sizes. A new one is a file under controllers/ and its row in local.mk.
 * Every function may be NULL, and all but `read` are collective. */
#ifndef RIFFLE_TIME_CONTROLLER_H
#define RIFFLE_TIME_CONTROLLER_H

#include "time/clock.h"
#include "time/stepper.h"

typedef struct {
    space *space;
    const void *options;
    const stepper_class *stepper, *global; /* the one in use, and the one for a single level */
    void *stepper_self;
    double work; /* of a step, in residuals on the whole mesh */
    step_error error;
} controller_host;

typedef struct {
    const char *name;   /* as `controller` gives it */
    const char *scheme; /* the default with it */
    const char *keys;   /* its own, with spaces between; idle if another controller is chosen */
    bool needs_error;
    const char *altered_scheme; /* the default if terms alter the state, unless it is NULL */

    /* Reads those keys; see reader_keep. */
    const void *(*read)(reader *r, section *s, const settings *config, time_settings *time);
    /* Its memory goes to space_keep. */
    void *(*create)(const controller_host *host);
    /* Before a step: sets the clock's size. It may return new levels, which the caller owns; the
     * controller is then made anew, and asked again. */
    mesh_levels *(*choose)(void *self, run_clock *clock);
    /* After a step: sets its `error` and whether it is `accepted`, and the clock's next size. */
    void (*judge)(void *self, run_clock *clock, step_attempt *step);
    /* Puts back the state from before a step that was not accepted. */
    void (*take_back)(void *self);
    /* After a program has set the state: drops what the clock remembers of the old one. */
    void (*forget)(run_clock *clock);
} controller_class;

/* For `read`: the key dt, or NaN if it is `auto` or left out. */
double time_read_step(section *s);

#endif
