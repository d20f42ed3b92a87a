/* An isothermal wall. Given: cp times its temperature, its velocity. */
#include "wall.cl"

#define BOUNDARY_GRADIENT impermeable
#define BOUNDARY_PENALTY 0

/* Other solvers would answer the ghost's pressure with a flow through the wall, which also makes
 * sound between two walls grow. */
#ifndef RIEMANN_MOVES_NO_MASS_BY_PRESSURE
#define BOUNDARY_GHOST at_the_same_pressure
#endif

BOUNDARY
{
    gas g = gas_of(u);
    real pressure = (GAMMA - 1) / GAMMA * u[0] * given[0], reflected[DIMS];
    FOR (i, DIMS)
        reflected[i] = 2 * given[i + 1] - g.velocity[i];
    state_of(u[0], reflected, pressure, CARRIED(g), ghost);
    state_of(u[0], given + 1, pressure, CARRIED(g), viscous);
}
