/* What a run's advice knows of a gas. */
#ifndef RIFFLE_BATCH_GAS_H
#define RIFFLE_BATCH_GAS_H

#include "run/job.h"

/* Collective. Tells of the signs of a shock in a flow, or is NULL if it shows none or is no gas.
 * Free it with g_free. */
char *gas_describe_shock(const job *j, const element_values *flow);

#endif
