/* What Riffle adds to format 1, for a mesh that PyFR cannot run.
 *
 * No other program may run such a mesh as if it were an ordinary one. Its version is therefore
 * PYFRM_ADDED_VERSION, which Riffle 1.0 refuses. PyFR 3.1 looks at no version, so the codec also
 * lists a boundary without faces, for which PyFR demands a section in the config. */
#ifndef RIFFLE_IO_PYFRM_ADDITIONS_H
#define RIFFLE_IO_PYFRM_ADDITIONS_H

#include "io/pyfrm_records.h"
#include "mesh/mesh.h"

#define PYFRM_GUARD "bc/only-riffle-can-run-this-mesh"

bool pyfrm_needs_additions(const mesh_part *part);

/* Once the rest of the file is written. */
bool pyfrm_additions_write(hid_t file, const mesh *whole, GError **error);

/* Fills in an outline that has its dimensions, and an empty table of turns with direct keys. */
bool pyfrm_additions_read(hid_t file, mesh_part *outline, GHashTable *turns, GError **error);

/* The `turn` of the link to a neighbour's face. */
int pyfrm_turn_to(GHashTable *turns, pyfrm_face neighbour);

#endif
