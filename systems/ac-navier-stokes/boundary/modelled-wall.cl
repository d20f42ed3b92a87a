/* A wall under a turbulent layer that the mesh does not resolve. Given: its velocity. */
#include "space/wall_law.cl"

#define BOUNDARY_GRADIENT zero_gradient
#define BOUNDARY_PENALTY 0

BOUNDARY
{
    along_wall(u + 1, n, viscous + 1);
    FOR (i, DIMS)
        ghost[i + 1] = 2 * viscous[i + 1] - u[i + 1];
}

WALL_MODEL
{
    real slip[DIMS];
    wall_units at = law_of_the_wall(slip_past(given, u + 1, n, slip) * height / NU);
    FOR (i, DIMS)
        load[i] = flux[i + 1] = NU * at.height / (height * at.velocity) * slip[i];
}
