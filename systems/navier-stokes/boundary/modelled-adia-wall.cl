/* An adiabatic wall under a turbulent layer that the mesh does not resolve. Given: its velocity. */
#include "wall_layer.cl"

#define BOUNDARY_GRADIENT zero_gradient
#define BOUNDARY_PENALTY 0

BOUNDARY
{
    slide_along_wall(u, n, ghost, viscous);
}

WALL_MODEL
{
    wall_layer layer = layer_above(u, given, n);
    find_drag(u, height, layer.temperature + layer.recovered, &layer);
    pass_to_wall(&layer, (real)0, given, flux, load);
}
