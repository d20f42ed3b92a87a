/* Solutions as files for ParaView and other readers of VTK's formats. */
#ifndef RIFFLE_EXPORT_EXPORT_H
#define RIFFLE_EXPORT_EXPORT_H

#include "base/error.h"
#include "export/options.h"
#include "export/vtk.h"
#include "io/solution.h"
#include "mesh/part.h"

/* Writes one solution to a .vtu, or its boundaries to a .csv. The mesh must be whole. */
bool export_solution(const mesh_part *mesh, const char *solution, const char *path,
                     const export_options *options, GError **error);

/* Opens a solution that must be of this mesh, or of part of it. */
solution_reader *export_open(const mesh_part *mesh, const char *solution, GError **error);
/* What a .vtu of that would hold. */
vtk_arrays *export_arrays(const mesh_part *mesh, const solution_reader *reader,
                          const export_options *options, GError **error);

/* Writes NAME.pvd and, beside it, NAME-0000.vtu and so on, in the order of the solutions' times.
 * Every solution is checked against the mesh before any file is written. */
bool export_series(const mesh_part *mesh, const char *const *solutions, size_t count,
                   const char *path, const export_options *options, GError **error);

#endif
