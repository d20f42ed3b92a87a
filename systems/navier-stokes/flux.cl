#include "euler/flux.cl"
#include "viscous.cl"

/* A system that extends this one and has more variables must diffuse those too. */
#if VARS == DIMS + 2
#define VISCOUS_FLUX_WITH_EDDIES add_stress_and_heat_with_eddies
#endif

VISCOUS_FLUX
{
    add_stress_and_heat(u, grad, n, flux);
}
