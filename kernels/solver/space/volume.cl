/* Work at the points inside an element. A metric is the adjugate of the map's Jacobian: row k is
 * the gradient of reference coordinate k, times the determinant. */
#ifndef SPACE_VOLUME_CL
#define SPACE_VOLUME_CL

#include "space/diffusion.cl"

INLINE void make_gradient_physical(real metric[DIMS][DIMS], real inverse_det, real grad[DIMS][VARS])
{
    FOR (v, VARS) {
        real along[DIMS];
        FOR (k, DIMS)
            along[k] = inverse_det * grad[k][v];
        FOR (d, DIMS) {
            grad[d][v] = metric[0][d] * along[0];
            FOR (k, DIMS - 1)
                grad[d][v] += metric[k + 1][d] * along[k + 1];
        }
    }
}

/* Sets `vector` to the flux along each reference axis, without its inviscid part if a term takes
 * that elsewhere. With viscosity it comes in holding the gradient, so that the two share their
 * memory on chip. */
INLINE void volume_flux(const real u[VARS], real metric[DIMS][DIMS], bool with_inviscid,
                        real artificial, const real *cell, real vector[DIMS][VARS])
{
    real flux[DIMS][VARS];
#ifdef VISCOUS
    real eddy = eddy_viscosity(u, vector, cell);
#endif
    FOR (k, DIMS) {
        FOR (v, VARS)
            flux[k][v] = 0;
        if (with_inviscid)
            inviscid_flux(u, metric[k], flux[k]);
#ifdef VISCOUS
        add_diffusion(u, vector, artificial, eddy, metric[k], flux[k]);
#endif
    }
    FOR (k, DIMS)
        copy_state(flux[k], vector[k]);
}

#endif
