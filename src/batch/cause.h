/* Why a run diverged, as far as that can be told. */
#ifndef RIFFLE_BATCH_CAUSE_H
#define RIFFLE_BATCH_CAUSE_H

#include "batch/casualty.h"

/* Collective. From the flow before the bad step, and that step's size. Free it with g_free. */
char *cause_describe(const job *j, const casualty *first, const element_values *flow, double dt);

#endif
