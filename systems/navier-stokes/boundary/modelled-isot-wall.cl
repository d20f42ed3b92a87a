/* An isothermal wall under a turbulent layer that the mesh does not resolve. Given: cp times its
 * temperature, its velocity. */
#include "wall_layer.cl"

#define BOUNDARY_GRADIENT zero_gradient
#define BOUNDARY_PENALTY 0

BOUNDARY
{
    slide_along_wall(u, n, ghost, viscous);
}

WALL_MODEL
{
    wall_layer layer = layer_above(u, given + 1, n);
    find_drag(u, height, given[0], &layer);
    pass_to_wall(&layer, heat_into_wall(u, &layer, given[0]), given + 1, flux, load);
}
