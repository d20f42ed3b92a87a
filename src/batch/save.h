/* Solutions that no writer asked for. */
#ifndef RIFFLE_BATCH_SAVE_H
#define RIFFLE_BATCH_SAVE_H

#include "run/job.h"

/* Collective. Writes the state as KIND-STEP.pyfrs in that writer's folder, replacing no file.
 * An episode has names of its own. Returns the path, to g_free. */
char *save_state(const job *j, const char *kind, GError **error);

#endif
