/* The inside of a solver, for its own parts and for monitors. */
#ifndef RIFFLE_SOLVER_STATE_H
#define RIFFLE_SOLVER_STATE_H

#include "solver/block.h"

enum { SOLVER_MAX_BLOCKS = 8 * SHAPE_ELEMENT_TYPES };
/* The numbers that a time average keeps for each mean, as in kernels/solver/monitor/average.cl. */
enum { AVERAGE_SUMS = 4 };

/* A reference element's operators, on the device. */
typedef struct {
    riffle_matrix *trace, *gradient, *lift_gradient, *divergence, *lift;
    riffle_matrix *interpolate[3], *project[3];
} device_operators;

struct solver {
    const comm *world;
    const mesh_part *mesh;
    const settings *config;
    engine *engine;

    reference *references[SHAPE_ELEMENT_TYPES]; /* for each type in the whole mesh */
    device_operators operators[SHAPE_ELEMENT_TYPES];
    size_t block_count;
    block blocks[SOLVER_MAX_BLOCKS];

    riffle_matrix *slots; /* see links.h */
    struct halo *halo;
    riffle_kernel *boundary_values; /* NULL unless some depend on the time */
    struct stepper *stepper;
    struct turbulence *turbulence;
    riffle_kernel *gradient;
    bool gradient_is_current;
    riffle_kernel *health[SOLVER_MAX_BLOCKS]; /* made when first needed */
};

bool solver_source_needs_coordinates(const settings *config);

/* Gives each block its `gradient` matrix: the corrected physical gradient of the conservative
 * variables at the solution points, as [dims][vars]. A second call does nothing. */
void solver_want_gradient(solver *s);

/* Both are collective, and queue work that failures reach through engine_ok. The first fills each
 * `gradient`, unless the state is as it was; the second puts the state's rate of change in
 * REGISTER_STAGE. */
void solver_update_gradient(solver *s, double t);
void solver_update_rate(solver *s, double t);

/* Queues whatever brings the boundaries' values to time t. */
void solver_update_boundaries(solver *s, double t);

/* Copies one matrix of each block, all with the same variables, to the host. Failures reach the
 * caller through engine_ok. */
snapshot *snapshot_take(solver *s, riffle_matrix *const *matrices, size_t vars);

#endif
