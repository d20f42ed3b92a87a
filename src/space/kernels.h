/* A residual on one block, in two kernels.
 *
 * The flux kernel takes the traces that neighbours provide, leaves them the common flux, and finds
 * all of the rate of change but what the faces that it provides will add. The update kernel adds
 * that, and publishes the new traces. Gradients and volume fluxes never leave the chip. */
#ifndef RIFFLE_SPACE_KERNELS_H
#define RIFFLE_SPACE_KERNELS_H

#include "space/combination.h"
#include "space/draft.h"

/* The two kernels, for others to finish. The first has u, the time `t`, and in `rate` all of R but
 * what the provided faces add. The second has that part, as `gain` times `inverse_det`. */
draft kernel_rate(space *s, const block *b, const field *u);
draft kernel_gain(space *s, const block *b);

/* Its scalars are `span`, the time `t`, and `kept_extra`, a factor on `extra` in `keep`. */
riffle_kernel *kernel_flux(space *s, const block *b, combination wiring);

/* The system's code as that kernel has it, with a bit for each type of boundary. */
char *kernel_flux_prelude(const space *s, uint64_t boundary_types);

/* From the state and the published traces. It also fills the block's `wall_loads`. */
riffle_kernel *kernel_gradient(space *s, const block *b, const field *gradient);

/* R is `partial` plus what the provided faces add; wiring.u and wiring.copy are not used. Its
 * scalars are the spans. Only a space that `accumulates` has `partial` and the sums. While `span`
 * is 0, next = start whatever the slots hold. */
riffle_kernel *kernel_update(space *s, const block *b, const field *partial, accumulation wiring);

/* Writes a field's traces to the slots, with whatever terms send along. */
riffle_kernel *kernel_publish(space *s, const block *b, const field *u);

#endif
