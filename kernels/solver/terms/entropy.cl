/* What the entropy filter bounds in a gas. The solver defines DENSITY_FLOOR and PRESSURE_FLOOR. */
#ifndef TERMS_ENTROPY_CL
#define TERMS_ENTROPY_CL

/* Density, pressure and entropy. The last is infinite unless the others are positive. */
INLINE void measure_state(const real u[VARS], real measures[3])
{
    quantities q = quantities_of(u);
    measures[0] = q.rho;
    measures[1] = q.p;
    measures[2] = q.rho > 0 && q.p > 0 ? q.entropy : (real)INFINITY;
}

INLINE real entropy_of(const real u[VARS])
{
    real measures[3];
    measure_state(u, measures);
    return measures[2];
}

/* Minus infinity where the density or pressure is too low, so that one minimum tests all three. */
INLINE real entropy_above_floors(const real u[VARS])
{
    real measures[3];
    measure_state(u, measures);
    return measures[0] < DENSITY_FLOOR || measures[1] < PRESSURE_FLOOR ? (real)-INFINITY
                                                                       : measures[2];
}

/* 1 or 0, given the lowest of those in an element. */
INLINE real is_broken(real lowest, real least)
{
    return lowest < least || lowest == (real)-INFINITY ? (real)1 : (real)0;
}

#endif
