/* The element in which a step goes bad first. */
#ifndef RIFFLE_BATCH_CASUALTY_H
#define RIFFLE_BATCH_CASUALTY_H

#include "mesh/quality.h"
#include "run/job.h"

/* It has no pointers, so that it can pass between ranks. */
typedef struct {
    mesh_extreme place;
    int64_t others;    /* the elements that went bad in the same stage */
    char symptom[64];  /* "p = -0.5", or "rho is not finite" */
    char formula[320]; /* what a source or boundary did to it; or empty */
    int boundary;      /* one that it touches, or -1 */
    mesh_element_quality quality;
} casualty;

/* Collective. Takes a step that is known to go bad, a stage at a time, from the state before it.
 * The solver is of no use afterwards. */
bool casualty_find(const job *j, const step_attempt *step, casualty *found, GError **error);

#endif
