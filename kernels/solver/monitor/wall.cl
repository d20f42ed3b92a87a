/* What a fluid does to a wall, whichever way that faces. The solver defines HEAT as 0 or 1. */
#ifndef MONITOR_WALL_CL
#define MONITOR_WALL_CL

#define MOMENTS 0
#include "monitor/force.cl"

/* The state, and its pressure. Then in a viscous flow, for a unit normal along each axis: the
 * force of friction, and the heat that is conducted; and last what PROBE_WALL gives. */
INLINE void wall_sample(const real u[VARS], real grad[DIMS][VARS], const real modelled[DIMS + 2],
                        real sample[])
{
#ifdef VISCOUS
    FOR (i, DIMS + 2)
        sample[VARS + 1 + DIMS * (DIMS + 1) + i] = modelled[i];
#endif
    FOR (v, VARS)
        sample[v] = u[v];
    FOR (axis, DIMS) {
        real n[DIMS], force[DIMS];
        FOR (d, DIMS)
            n[d] = d == axis;
        pressure_force(u, n, force);
        sample[VARS] = force[axis];
#ifdef VISCOUS
        real heat = 0;
        viscous_force(u, grad, n, force);
#if HEAT
        real flux[VARS] = {0};
        add_viscous_flux(u, grad, n, flux);
        heat = flux[DIMS + 1];
        FOR (d, DIMS)
            heat -= u[d + 1] / u[0] * flux[d + 1];
#endif
        FOR (d, DIMS)
            sample[VARS + 1 + axis * (DIMS + 1) + d] = force[d];
        sample[VARS + 1 + axis * (DIMS + 1) + DIMS] = heat;
#endif
    }
}

#endif
