/* Rusanov's flux, with the wave speed of the two sides' mean. */
#include "sides.cl"

#define RIEMANN_MOVES_NO_MASS_BY_PRESSURE

RIEMANN_FLUX
{
    side l = side_of(ul, n), r = side_of(ur, n);
    real pressure = GAMMA / 4 * (l.gas.pressure + r.gas.pressure);
    real half_sound = pressure * rsqrt(pressure * (ul[0] + ur[0]));
    real damping = fabs(half_sound) + 0.25 * fabs(l.speed + r.speed);
    FOR (v, VARS)
        flux[v] = 0.5 * (l.flux[v] + r.flux[v]) + damping * (ul[v] - ur[v]);
}
