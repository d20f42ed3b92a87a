/* Where the device's time went, for --profile and --trace. Without those, both calls do nothing. */
#ifndef RIFFLE_BATCH_PROFILE_H
#define RIFFLE_BATCH_PROFILE_H

#include "run/job.h"

/* Collective. Forgets the set-up's kernels, and checks that the trace can be written. */
bool profile_start(const job *j, GError **error);

/* Collective. Prints rank 0's table, and writes all ranks' runs to the trace. */
bool profile_report(const job *j, GError **error);

#endif
