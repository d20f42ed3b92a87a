/* Times a case's steps, without monitors or output. */
#ifndef RIFFLE_BATCH_BENCH_H
#define RIFFLE_BATCH_BENCH_H

#include "run/job.h"

/* Collective, after job_prepare. Prints "name: number" lines. */
bool bench_run(job *j, GError **error);

#endif
