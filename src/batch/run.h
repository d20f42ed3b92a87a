/* What the commands run, restart and check do. */
#ifndef RIFFLE_BATCH_RUN_H
#define RIFFLE_BATCH_RUN_H

#include "base/comm.h"
#include "run/options.h"

/* Collective. A run that stops on request, with a checkpoint, has succeeded. */
bool run_case(const comm *world, const run_options *options, GError **error);

/* Collective. Validates a case and describes it, without compiling or running. */
bool run_check(const comm *world, const run_options *options, GError **error);

#endif
