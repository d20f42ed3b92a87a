/* The system's viscous flux, with the eddy and artificial viscosities of a case that has them. */
#ifndef SPACE_DIFFUSION_CL
#define SPACE_DIFFUSION_CL

#ifdef VISCOUS
#ifndef SUBGRID
#define eddy_viscosity(u, grad, cell) (real)0
#endif

INLINE void add_diffusion(const real u[VARS], real grad[DIMS][VARS], real artificial, real eddy,
                          const real n[DIMS], real flux[VARS])
{
#if defined(SUBGRID) && defined(TURBULENT_PRANDTL) && defined(VISCOUS_FLUX_WITH_EDDIES)
    VISCOUS_FLUX_WITH_EDDIES(u, grad, eddy, TURBULENT_PRANDTL, n, flux);
#else
    add_viscous_flux(u, grad, n, flux);
#ifdef SUBGRID
    add_subgrid_flux(u, grad, eddy, n, flux);
#endif
#endif
#ifdef ARTIFICIAL_VISCOSITY
    FOR (d, DIMS)
        FOR (v, VARS)
            flux[v] -= artificial * n[d] * grad[d][v];
#endif
}
#endif

#endif
