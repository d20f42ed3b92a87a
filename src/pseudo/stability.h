/* Whether a steady state would last. Mixing converges to unstable ones too, such as the symmetric
 * wake of a cylinder that really sheds vortices.
 *
 * A small disturbance is followed on a lower rung, for which a force makes the state an exact root.
 * Plain cycles first leave its most stubborn part. Unless they damp that too, it is then followed
 * in physical time, which alone can tell. A lower order damps more, so weak growth goes unnoticed.
 */
#ifndef RIFFLE_PSEUDO_STABILITY_H
#define RIFFLE_PSEUDO_STABILITY_H

#include "pseudo/iteration.h"

typedef struct stability stability;

/* `on` has a rung above it, and `solver` is its own. */
stability *stability_new(rung *on, iteration *solver, const scales *sizes);

/* Collective. For the state of the rung above, which it leaves alone: the disturbance's rate of
 * growth in time, or 0 if none is found; or NaN once `must_stop`, which may be NULL, says so. */
double stability_growth(stability *self, bool (*must_stop)(void *user), void *user);

#endif
