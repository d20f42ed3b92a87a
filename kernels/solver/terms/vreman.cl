/* Vreman's eddy viscosity. The solver defines SUBGRID_VELOCITY as the place of the first component among the
 * variables, and for a gas TURBULENT_PRANDTL. */
#ifndef TERMS_VREMAN_CL
#define TERMS_VREMAN_CL

#define SUBGRID

/* The dynamic viscosity. `cell` holds the cofactors of the model's constant times the squares of the
 * filter's widths; see src/terms/vreman.c. The invariant of a product of two symmetric matrices is
 * the inner product of their cofactors, which saves forming it. */
INLINE real eddy_viscosity(const real u[VARS], real grad[DIMS][VARS], const real *cell)
{
    real q[VARS], slope[DIMS][DIMS], gram[DIMS][DIMS], squares = 0;
    to_primitive(u, q);
    FOR (d, DIMS)
        FOR (i, DIMS) {
            slope[d][i] = grad[d][SUBGRID_VELOCITY + i];
#ifdef TURBULENT_PRANDTL
            slope[d][i] = slope[d][i] - q[i + 1] * grad[d][0]; /* times the density */
#endif
        }
    FOR (d, DIMS) {
        FOR (e, DIMS)
            gram[d][e] = inner(slope[min(d, e)], slope[max(d, e)]);
        squares += gram[d][d];
    }
#if DIMS == 2
    real invariant = cell[0] * (gram[0][0] * gram[1][1] - gram[0][1] * gram[0][1]);
#else
    real invariant = 0;
    FOR (k, 3) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        invariant += cell[k] * (gram[i][i] * gram[j][j] - gram[i][j] * gram[i][j]);
        invariant += cell[3 + k] * (gram[i][k] * gram[j][k] - gram[i][j] * gram[k][k]);
    }
#endif
    real product = invariant * squares;
    return product > 0 ? invariant * rsqrt(product) : (real)0;
}

/* For a system that cannot take the viscosity into its own flux. */
INLINE void add_subgrid_flux(const real u[VARS], real grad[DIMS][VARS], real viscosity,
                             const real n[DIMS], real flux[VARS])
{
    real q[VARS], slope[DIMS][VARS], push[DIMS], expansion = 0;
    to_primitive(u, q);
    FOR (d, DIMS)
        to_primitive_change(u, grad[d], slope[d]);
#ifdef TURBULENT_PRANDTL
    FOR (d, DIMS)
        expansion += slope[d][SUBGRID_VELOCITY + d];
#endif

    FOR (i, DIMS) {
        real strain = -2.0 / 3 * expansion * n[i];
        FOR (d, DIMS)
            strain += n[d] * (slope[d][SUBGRID_VELOCITY + i] + slope[i][SUBGRID_VELOCITY + d]);
        push[i] = -viscosity * strain;
        flux[SUBGRID_VELOCITY + i] += push[i];
    }

#ifdef TURBULENT_PRANDTL
    /* Heat, and whatever the gas carries. */
    real volume = 1 / q[0], across[VARS] = {0};
    FOR (v, VARS)
        FOR (d, DIMS)
            across[v] += n[d] * slope[d][v];
    across[DIMS + 1] =
        GAMMA / (GAMMA - 1) * volume * (across[DIMS + 1] - q[DIMS + 1] * volume * across[0]);
    flux[DIMS + 1] += inner(q + SUBGRID_VELOCITY, push);
    FOR (v, VARS)
        if (v > DIMS)
            flux[v] -= viscosity * (1 / TURBULENT_PRANDTL) * across[v];
#endif
}

#endif
