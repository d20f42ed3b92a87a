/* What Riffle adds to format 1, for a mesh that PyFR cannot run.
 *
 * No other program may run such a mesh as if it were an ordinary one. Its version is therefore
 * PYFRM_ADDED_VERSION, which Riffle 1.0 refuses. PyFR 3.1 looks at no version, so the codec also
 * lists a boundary without faces, for which PyFR demands a section in the config. */
#ifndef RIFFLE_IO_PYFRM_ADDITIONS_H
#define RIFFLE_IO_PYFRM_ADDITIONS_H

#include "io/pyfrm_file.h"
#include "mesh/mesh.h"

#define PYFRM_GUARD "bc/only-riffle-can-run-this-mesh"

bool pyfrm_needs_additions(const mesh_part *part);

/* Once the rest of the file is written. */
bool pyfrm_additions_write(hid_t file, const mesh *whole, GError **error);

/* Into the outline and `turns`, once the codec and the elements' counts are known. */
bool pyfrm_additions_read(pyfrm_file *file, GError **error);

/* The `turn` of a face's link; `element` is its row in the file. */
int pyfrm_turn_of(const pyfrm_file *file, shape_type type, mesh_index element, int face);

#endif
