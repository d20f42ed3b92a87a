/* What a fluid exerts on a piece of a boundary. A normal points out of the fluid and is as long
 * as the piece's area. The solver defines MOMENTS as 0, 1 or 3. */
#ifndef MONITOR_FORCE_CL
#define MONITOR_FORCE_CL

#include "system.cl"
#include "flux.cl"

/* A system's force.cl is written with these. Each sets the force on the piece whose normal is n. */
#define PRESSURE_FORCE                                                                             \
    INLINE void pressure_force(const real u[VARS], const real n[DIMS], real force[DIMS])
#define VISCOUS_FORCE                                                                              \
    INLINE void viscous_force(const real u[VARS], real grad[DIMS][VARS], const real n[DIMS],       \
                              real force[DIMS])
#include "force.cl"

/* A load is a force and then its moment. */
#define LOAD (DIMS + MOMENTS)

INLINE void load_of(const real force[DIMS], const real arm[DIMS], real load[LOAD])
{
    FOR (d, DIMS)
        load[d] = force[d];
    FOR (m, MOMENTS) {
        int i = DIMS == 2 ? 0 : (m + 1) % 3, j = (i + 1) % 3;
        load[DIMS + m] = arm[i] * force[j] - arm[j] * force[i];
    }
}

/* The pressure's, the viscous one if there is any, and with UNIT_LOAD that of a pressure of 1. */
INLINE void loads_of(const real u[VARS], real grad[DIMS][VARS], const real modelled[DIMS + 2],
                     const real normal[DIMS], const real arm[DIMS], real loads[])
{
    real force[DIMS];
    pressure_force(u, normal, force);
    load_of(force, arm, loads);
#ifdef VISCOUS
    viscous_force(u, grad, normal, force);
    if (modelled[DIMS + 1] > 0)
        FOR (d, DIMS)
            force[d] = sqrt(inner(normal, normal)) * modelled[d];
    loads += LOAD;
    load_of(force, arm, loads);
#endif
#ifdef UNIT_LOAD
    load_of(normal, arm, loads + LOAD);
#endif
}

#endif
