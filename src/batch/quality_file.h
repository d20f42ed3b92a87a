/* Each element's quality and stable step, as a file for ParaView. */
#ifndef RIFFLE_BATCH_QUALITY_FILE_H
#define RIFFLE_BATCH_QUALITY_FILE_H

#include "run/job.h"

/* Collective. The steps are those of the initial condition. */
bool quality_file_write(const job *j, const element_values *rates, const char *path,
                        GError **error);

#endif
