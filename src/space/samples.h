/* Values worked out from the state at given points. The space owns them. */
#ifndef RIFFLE_SPACE_SAMPLES_H
#define RIFFLE_SPACE_SAMPLES_H

#include "mesh/locate.h"
#include "space/space.h"

typedef struct samples samples;

typedef struct {
    const location *found; /* it must outlast the space */
    size_t count, vars;
    bool gradients;
    const char *prelude, *body; /* it sets sample[vars] from u and, with `gradients`, grad */
    const int *faces; /* NULL, or each point's, as probe.h takes them; it must outlast the space */
} samples_desc;

samples *samples_new(space *s, samples_desc desc);

/* Collective. Gives every rank values[count][vars], at time t. */
bool samples_take(const samples *all, double t, double *values, GError **error);

#endif
