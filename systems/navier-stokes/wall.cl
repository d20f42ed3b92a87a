/* What cannot cross a wall. */
#ifndef NAVIER_STOKES_WALL_CL
#define NAVIER_STOKES_WALL_CL

#include "viscous.cl"

GHOST_RULE(at_the_same_pressure)
{
    gas g = gas_of(ghost);
    state_of(g.density, g.velocity, gas_of(u).pressure, CARRIED(g), ghost);
}

GRADIENT_RULE(impermeable)
{
    gas g = gas_of(u);
    slopes s = slopes_of(u, &g, grad);
    FOR_CARRIED (v)
        FOR (d, DIMS)
            grad[d][v] -= inner(s.carried[v], n) * n[d];
}

GRADIENT_RULE(adiabatic)
{
    gas g = gas_of(u);
    slopes s = slopes_of(u, &g, grad);
    FOR (d, DIMS)
        grad[d][ENERGY] -= inner(s.energy, n) * n[d];
    impermeable(u, n, grad);
}

#endif
