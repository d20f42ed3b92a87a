/* A turbulent layer in equilibrium, between a modelled wall and its matching point. */
#ifndef NAVIER_STOKES_WALL_LAYER_CL
#define NAVIER_STOKES_WALL_LAYER_CL

#include "gas.cl"
#include "space/wall_law.cl"

/* The gas slides along the wall, at its own temperature, and does not cross it. */
INLINE void slide_along_wall(const real u[VARS], const real n[DIMS], real ghost[VARS],
                             real viscous[VARS])
{
    real across = inner(u + 1, n);
    FOR (i, DIMS) {
        ghost[i + 1] -= 2 * across * n[i];
        viscous[i + 1] -= across * n[i];
    }
    viscous[ENERGY] -= 0.5 * across * across / u[0];
}

/* Temperatures are times cp. The first two are the matching point's. */
typedef struct {
    real temperature, speed, slip[DIMS];
    real recovered; /* what friction would add to the temperature of an adiabatic wall */
    real drag;      /* the stress over the slip */
    wall_units at;
} wall_layer;

INLINE wall_layer layer_above(const real u[VARS], const real wall_velocity[DIMS], const real n[DIMS])
{
    gas g = gas_of(u);
    wall_layer layer;
    layer.temperature = quantities_of(u).cpT;
    layer.speed = slip_past(wall_velocity, g.velocity, n, layer.slip);
    layer.recovered = 0.5 * quantities_of(u).wall_recovery * layer.speed * layer.speed;
    return layer;
}

/* Van Driest's transformation weighs the velocity by the root of the density over the wall's. The
 * temperature is Walz's parabola in the velocity, taken at two Gauss points. */
INLINE void find_drag(const real u[VARS], real height, real wall_temperature, wall_layer *layer)
{
    real middle = 0.5 * (wall_temperature + layer->temperature) + 1.0 / 6 * layer->recovered;
    real spread = 0.28867513459481288 * (layer->temperature - wall_temperature);
    real weight = 0.5 * sqrt(wall_temperature) * (rsqrt(middle - spread) + rsqrt(middle + spread));

    gas g = gas_of(u);
    real wall[VARS], density = g.density * layer->temperature / wall_temperature;
    state_of(density, g.velocity, g.pressure, CARRIED(g), wall);
    real viscosity = quantities_of(wall).viscosity;
    layer->at = law_of_the_wall(density * weight * layer->speed * height / viscosity);
    layer->drag = weight * viscosity * layer->at.height / (height * layer->at.velocity);
}

/* Kader's (1981) law of temperature gives the layer's Prandtl number as a whole. */
INLINE real heat_into_wall(const real u[VARS], const wall_layer *layer, real wall_temperature)
{
    real offset = quantities_of(u).wall_intercept;
    real y = layer->at.height, conducted = PR * y, squared = conducted * conducted;
    real blend = 0.01 * squared * (squared / (1 + 5 * PR * PR * conducted));
    real prandtl = (conducted * exp(-blend) + (2.12 * log(1 + y) + offset) * exp(-1 / blend)) /
                   layer->at.velocity;
    return layer->drag * ((layer->temperature - wall_temperature) / prandtl +
                          0.5 * layer->speed * layer->speed);
}

INLINE void pass_to_wall(const wall_layer *layer, real heat, const real wall_velocity[DIMS],
                         real flux[VARS], real load[DIMS + 1])
{
    FOR (i, DIMS)
        load[i] = flux[i + 1] = layer->drag * layer->slip[i];
    load[DIMS] = heat;
    flux[ENERGY] = heat + inner(load, wall_velocity);
}

#endif
