/* Newtonian stress and Fourier's law, from the gradient of the state. */
#ifndef NAVIER_STOKES_VISCOUS_CL
#define NAVIER_STOKES_VISCOUS_CL

#include "gas.cl"

/* Gradients of velocity, as [direction][component], and of specific internal energy and what the
 * gas carries, as [variable][direction]. Each is times the density. */
typedef struct {
    real velocity[DIMS][DIMS], energy[DIMS], carried[VARS][DIMS];
} slopes;

INLINE slopes slopes_of(const real u[VARS], const gas *g, real grad[DIMS][VARS])
{
    slopes s;
    real total_energy = g->volume * u[ENERGY];
    FOR (d, DIMS) {
        s.energy[d] = grad[d][ENERGY] - total_energy * grad[d][0];
        FOR (i, DIMS) {
            s.velocity[d][i] = grad[d][i + 1] - g->velocity[i] * grad[d][0];
            s.energy[d] -= g->velocity[i] * s.velocity[d][i];
        }
        FOR_CARRIED (v)
            s.carried[v][d] = grad[d][v] - g->primitive[v] * grad[d][0];
    }
    return s;
}

/* Adds the heat flux through n, and minus the stress and its work. The conductivity is over cp. */
INLINE void add_transport(const real u[VARS], real grad[DIMS][VARS], real viscosity,
                          real conductivity, const real n[DIMS], real flux[VARS])
{
    gas g = gas_of(u);
    slopes s = slopes_of(u, &g, grad);
    real minus_nu = -viscosity * g.volume, minus_alpha = -GAMMA * conductivity * g.volume;
    real expansion = s.velocity[0][0];
    FOR (d, DIMS - 1)
        expansion += s.velocity[d + 1][d + 1];

    FOR (d, DIMS) {
        real push[DIMS];
        FOR (i, DIMS) {
            real strain = i == d ? 2 * s.velocity[d][d] - 2.0 / 3 * expansion
                                 : s.velocity[min(d, i)][max(d, i)] + s.velocity[max(d, i)][min(d, i)];
            push[i] = minus_nu * strain;
            flux[i + 1] += n[d] * push[i];
        }
        flux[ENERGY] += n[d] * (minus_alpha * s.energy[d] + inner(g.velocity, push));
    }
}

INLINE void add_stress_and_heat(const real u[VARS], real grad[DIMS][VARS], const real n[DIMS],
                                real flux[VARS])
{
    real viscosity = quantities_of(u).viscosity;
    add_transport(u, grad, viscosity, 1 / PR * viscosity, n, flux);
}

INLINE void add_stress_and_heat_with_eddies(const real u[VARS], real grad[DIMS][VARS], real eddy,
                                            scalar prandtl, const real n[DIMS], real flux[VARS])
{
    real viscosity = quantities_of(u).viscosity;
    add_transport(u, grad, viscosity + eddy, 1 / PR * viscosity + 1 / prandtl * eddy, n, flux);
}

#endif
