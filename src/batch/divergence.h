/* Explaining a run that has diverged, by running its last steps again without monitors. A healthy
 * run keeps nothing for this: it starts from the last solution written, or from the first state. */
#ifndef RIFFLE_BATCH_DIVERGENCE_H
#define RIFFLE_BATCH_DIVERGENCE_H

#include "run/job.h"

/* Collective, after a check has set the job's `health.diverged` and `error`. Writes the first bad
 * state, and rewrites the error to say when, where and why. The job cannot go on afterwards. */
void divergence_explain(job *j, const monitor_set *monitors, GError **error);

#endif
