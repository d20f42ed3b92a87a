/* A Runge-Kutta stage on one block, in two kernels.
 *
 * The flux kernel takes the traces that neighbours provide, leaves them the common flux, and finds
 * all of the rate of change but what the faces that it provides will add. The update kernel adds
 * that, and publishes the new traces. Gradients and volume fluxes never leave the chip.
 *
 * Each kernel also takes a linear combination of registers, where REGISTER_NONE reads as zero and
 * drops writes. So every stage of every stepper runs the same two programs. */
#ifndef RIFFLE_SOLVER_SCHEME_H
#define RIFFLE_SOLVER_SCHEME_H

#include "solver/recipe.h"
#include "solver/state.h"

/* With the rate taken at u, and d = u - base:
 *     next = base + u_share*d + extra_share*extra + span*rate
 *     keep = extra + keep_share*d
 * `span` and the time `t` are scalars. */
typedef struct {
    register_name u, base, extra, next, keep;
    double u_share, extra_share, keep_share;
} flux_wiring;

/* With the rate = partial + what the provided faces add:
 *     u = start + span*rate,  new_sum = sum + sum_span*rate,  new_error = error + error_span*rate
 * The three spans are scalars. While `span` is 0, u = start whatever the slots hold. */
typedef struct {
    register_name partial, start, u, sum, new_sum, error, new_error;
} update_wiring;

/* A recipe for one block, with its spaces. */
typedef struct {
    solver *solver;
    const block *block;
    const device_operators *ops;
    recipe *recipe;
    size_t dims, vars;
    size_t volume, faces;
} draft;

/* The kernel is named for its job and the block. */
draft draft_start(solver *s, const block *b, const char *job, const char *prelude,
                  riffle_faces *faces);
void draft_register(const draft *d, const char *name, register_name which, unsigned flags);
/* Adds stages that write the traces of the field u to the faces' slots. */
void draft_publish(const draft *d);

void scheme_upload_operators(solver *s, shape_type type);

riffle_kernel *scheme_flux_kernel(solver *s, const block *b, flux_wiring wiring);
riffle_kernel *scheme_update_kernel(solver *s, const block *b, update_wiring wiring);
/* From the state and the published traces to the block's `gradient`. */
riffle_kernel *scheme_gradient_kernel(solver *s, const block *b);

#endif
