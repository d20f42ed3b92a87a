/* The words in which a system is written; docs/systems.md explains them.
 *
 * The code is lanewise: `real` may be a vector across elements, so it chooses with `?:` and
 * branches only on ANY(). The solver defines DIMS and VARS. */
#ifndef SPACE_LANGUAGE_CL
#define SPACE_LANGUAGE_CL

#define FOR(i, n) _Pragma("unroll") for (int i = 0; i < (n); i++)
#define INLINE static inline __attribute__((always_inline))

/* Sets the flux through n, which need not be of unit length. */
#define FLUX INLINE void inviscid_flux(const real u[VARS], const real n[DIMS], real flux[VARS])

/* Adds the viscous flux through such an n. */
#define VISCOUS_FLUX                                                                               \
    INLINE void add_viscous_flux(const real u[VARS], real grad[DIMS][VARS], const real n[DIMS],    \
                                 real flux[VARS])

/* Sets the flux through the unit normal n, which points from left to right. Either element may call
 * itself the left, so exchanging the sides and reversing n must reverse the flux. */
#define RIEMANN_FLUX                                                                               \
    INLINE void riemann_flux(const real ul[VARS], const real ur[VARS], const real n[DIMS],         \
                             real flux[VARS])

/* Sets a flux through n that is symmetric in two sets of primitive variables. */
#define TWO_POINT_FLUX(name)                                                                       \
    INLINE void name##_flux(const real left[VARS], const real right[VARS], const real n[DIMS],     \
                            real flux[VARS])

INLINE real inner(const real a[DIMS], const real b[DIMS])
{
    real sum = a[0] * b[0];
    FOR (i, DIMS - 1)
        sum += a[i + 1] * b[i + 1];
    return sum;
}

/* For a positive base; far cheaper than pow(). */
INLINE real power(real base, real exponent)
{
    return rf_power(base, exponent);
}

INLINE void copy_state(const real from[VARS], real to[VARS])
{
    FOR (v, VARS)
        to[v] = from[v];
}

#endif
