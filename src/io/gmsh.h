/* Reads Gmsh meshes: formats 2.2 and 4.1, text or binary. Errors leave the path to the caller. */
#ifndef RIFFLE_IO_GMSH_H
#define RIFFLE_IO_GMSH_H

#include "mesh/mesh.h"

/* Both give an assembled mesh. The data need not end in a NUL. */
mesh *gmsh_read_file(const char *path, GError **error);
mesh *gmsh_read_memory(const char *data, size_t size, GError **error);

/* With `rational`, pyramids are so even if all their bases are parallelograms. */
mesh *gmsh_read_file_as(const char *path, bool rational, GError **error);

#endif
