/* What a stepper says of its way to the end. Texts are for the caller to g_free. */
#ifndef RIFFLE_TIME_COURSE_H
#define RIFFLE_TIME_COURSE_H

#include "space/settings.h"
#include "time/clock.h"
#include "time/solve_record.h"

typedef struct {
    const settings *config;
    const run_clock *clock;
    const solve_record *record;
} standing;

enum { COURSE_LABELS = 3 };

typedef struct {
    /* How much of the way from the time `start` lies behind, from 0 to 1. */
    double (*share)(standing now, double start);
    /* Optional. The rest of the way, over the stretch since `start`. It may not be finite. */
    double (*rest)(standing now, double start);
    /* Where it is, for a progress bar and for a log; and where it has ended. */
    char *(*brief)(standing now);
    char *(*position)(standing now);
    char *(*ending)(standing now);
    /* Optional. A labelled line on what the iterations have left, or NULL. */
    char *(*doubt)(standing now);
    /* Whether the state must be physical. Early on, a change of order may have left an undershoot.
     */
    bool (*is_result)(standing now);

    /* The rest is for a stepper that iterates. Why it gave up, where `kept` is NULL or ends the
     * sentence "The state ..."; and what a file of that state is called. */
    char *(*failure)(standing now, const char *kept);
    const char *failed_state;
    /* The columns that tell one iteration from another, and their values. */
    struct {
        const char *name;
        bool counts;
    } labels[COURSE_LABELS];
    void (*label)(const solve_row *row, double values[COURSE_LABELS]);
} course;

/* Of steps in time, without iterations and with them; and of iterations alone. */
extern const course timed_course, dual_course, steady_course;

#endif
