/* How elements talk across faces.
 *
 * An element that *owns* a face works out the flux there; the element across it *provides* its
 * trace. The two share a slot in one buffer, with points in the owner's order. The provider writes
 * its trace there, the owner replaces that with the flux, and the provider takes the flux.
 *
 * With ldg-beta = ±0.5, or no viscosity, one side knows all that the flux needs, so an interface
 * has one owner and one slot. Otherwise it has two of each, and the two fluxes add up.
 * Between two levels there is always one owner: the finer element.
 * A boundary face is owned, and its slot holds the config's values for it.
 * A term may ask for one more number at the end of each interface's slot: its bound. */
#ifndef RIFFLE_SPACE_LINKS_H
#define RIFFLE_SPACE_LINKS_H

#include "space/block.h"

bool links_two_sided(const settings *config);

/* A bit for each face that an element of the block owns. */
unsigned links_owned_set(const space *s, const block *b, size_t index);

/* Makes the slot buffer, each block's faces, kinds and turns, the halo and the boundaries' values
 * at time t. */
bool links_create(space *s, double t, GError **error);

#endif
