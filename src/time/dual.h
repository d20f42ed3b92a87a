/* formulation = dual: a diagonally implicit Runge-Kutta method, whose stages are solved in
 * pseudo-time. A new one is a file under steppers/ with its tableau. */
#ifndef RIFFLE_TIME_DUAL_H
#define RIFFLE_TIME_DUAL_H

#include "time/stepper.h"

enum { DUAL_MAX_STAGES = 3 };

typedef struct {
    int stages;
    double a[DUAL_MAX_STAGES][DUAL_MAX_STAGES]; /* with one value along the diagonal */
    double b[DUAL_MAX_STAGES];                  /* all 0 if the last stage is the result */
} dual_tableau;

/* For a stepper_class. */
void *dual_new(space *s, const void *options, const dual_tableau *method);
bool dual_solve(void *self, run_clock *clock, double dt, solve_record *record, GError **error);
void dual_resume(void *self, bool new_state);
#define DUAL_CALLS .solve = dual_solve, .resume = dual_resume, .course = &dual_course

#endif
