/* A stored solution at chosen points. Notes go to the standard error. */
#ifndef RIFFLE_RESULTS_SAMPLE_H
#define RIFFLE_RESULTS_SAMPLE_H

#include "export/options.h"
#include "export/table.h"
#include "results/lattice.h"
#include "results/stored.h"

/* Fails if a point is outside the mesh. */
location *sample_locate(const mesh_part *mesh, const dense *points, GError **error);

/* The file's own fields, as the sampler monitor takes them, or the primitive ones made of those. */
number_table *sample_variables(const stored_solution *stored, const dense *points, bool primitive,
                               GError **error);

/* The fields of an export, as a .csv or a .vtu. Those of a line or a surface are NaN where it is
 * outside the mesh. */
bool sample_to_file(const stored_solution *stored, const lattice *grid,
                    const export_options *options, const char *path, GError **error);

#endif
