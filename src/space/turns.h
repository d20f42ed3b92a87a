/* Vectors across the faces of rotationally periodic pairs.
 *
 * A slot holds vectors along its provider's axes. The owner turns the trace that it takes, and
 * turns back the flux that it leaves, so no other kernel knows of rotations. Gradients never cross
 * a face. */
#ifndef RIFFLE_SPACE_TURNS_H
#define RIFFLE_SPACE_TURNS_H

#include "space/draft.h"

/* All do nothing in a block that owns no such face. */

/* Code for the prelude of a kernel on owned faces. */
void turns_define(const space *s, const block *b, GString *prelude);

/* Turns a field that was gathered from the slots to this element's axes. */
void turns_add_inward(const draft *d, const char *name);

/* After that. Returns the name of a field that has another's values along the neighbour's axes. */
const char *turns_add_outward(const draft *d, const char *name);

#endif
