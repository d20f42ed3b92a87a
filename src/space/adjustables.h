/* The device's copy of the adjustable constants. A case that has none has no copy. */
#ifndef RIFFLE_SPACE_ADJUSTABLES_H
#define RIFFLE_SPACE_ADJUSTABLES_H

#include "space/recipe.h"
#include "space/space.h"

/* For each arrangement; and before kernels that may read it. */
void adjustables_create(space *s);
void adjustables_update(space *s);

/* Gives a recipe the field that formulas read. */
void adjustables_offer(const space *s, recipe *r);
/* What to append to the inputs of a body that has formulas. */
const char *adjustables_input(const space *s);

#endif
