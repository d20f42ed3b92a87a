/* Sorting a space's elements into levels, and doing so again while it is in use. */
#ifndef RIFFLE_SPACE_ARRANGE_H
#define RIFFLE_SPACE_ARRANGE_H

#include "space/space.h"

/* Collective. Takes over balanced levels, and builds the space anew for them, as at time t. Fields
 * from field_new keep their values, and whatever was made on the space works on, apart from what
 * was made in passing. */
bool space_arrange(space *s, mesh_levels *levels, double t, GError **error);
/* How often that has been done. */
int64_t space_arrangements(const space *s);

/* While this is set, what is made on the space, or kept with it, lasts only until the next
 * arrangement. That is for things that depend on the levels. */
void space_make_in_passing(space *s, bool passing);

#endif
