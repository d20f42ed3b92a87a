/* A program's mesh as a Gmsh file, so that it is checked and assembled as any other is. */
#ifndef RIFFLE_LIBRARY_MESH_ARRAYS_H
#define RIFFLE_LIBRARY_MESH_ARRAYS_H

#include "base/error.h"

#include <riffle/flow.h>

/* In format 2.2, binary. Elements and faces are numbered from 0 through all the groups. */
GString *mesh_arrays_as_gmsh(const riffle_mesh_desc *given, GError **error);

#endif
