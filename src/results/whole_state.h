/* A state on the whole mesh, from any file: also one of averages, or of a region. */
#ifndef RIFFLE_RESULTS_WHOLE_STATE_H
#define RIFFLE_RESULTS_WHOLE_STATE_H

#include "space/snapshot.h"

/* Finds each primitive variable's field in an average: the one whose formula is just its name. */
bool whole_state_find_means(const solution_reader *file, const equation_system *system,
                            int means[SYSTEM_MAX_VARS], GError **error);

/* For a space on one rank, whose mesh is in the order of its file. `means` is NULL for a state.
 * Elements that the file lacks get a uniform flow, which is that at its first point. */
bool whole_state_load(space *s, const solution_reader *file, const int *means, GError **error);

#endif
