/* Paths for what a program gives. Bytes and arrays become files in memory, so that every reader
 * takes them, and can come back to them. */
#ifndef RIFFLE_LIBRARY_INPUTS_H
#define RIFFLE_LIBRARY_INPUTS_H

#include "base/keeper.h"
#include "library/client.h"

/* The path, and any such file, last as long as `kept`. Messages call bytes that have no name
 * `usual`. The path is NULL if nothing is given. */
bool input_path(client *c, keeper *kept, riffle_input input, const char *usual, const char **path,
                GError **error);

/* A mesh must be given. Without `reads_arrays`, the file for those is empty. */
bool input_mesh_path(client *c, keeper *kept, riffle_input input, const riffle_mesh_desc *arrays,
                     bool reads_arrays, const char **path, GError **error);

#endif
