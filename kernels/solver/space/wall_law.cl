/* The law of the wall, for a system's modelled walls. */
#ifndef SPACE_WALL_LAW_CL
#define SPACE_WALL_LAW_CL

/* A point of the profile, in wall units. */
typedef struct {
    real velocity, height;
} wall_units;

/* Spalding's (1961) law at the point whose velocity times height is `reynolds`. Below the range
 * that this is held to the profile is straight, to 2 parts in 1e7, so that only their ratio counts.
 * Within it, three of Newton's steps on the logarithm reach the root to rounding. */
INLINE wall_units law_of_the_wall(real reynolds)
{
    const scalar kappa = 0.41, share = 0.11859985678092198; /* exp(-5.2 kappa) */
    reynolds = fmin(fmax(reynolds, (real)0.01), (real)1e15);
    real u = fmin(sqrt(reynolds), 2.2 * log(reynolds + 2) - 0.5);
    for (int step = 0; step < 3; step++) {
        real x = kappa * u, tail = exp(x) - 1 - x * (1 + 0.5 * x);
        real y = u + share * (tail - 1.0 / 6 * x * x * x), slope = 1 + share * kappa * tail;
        u -= log(u * y / reynolds) * u * y / (y + u * slope);
    }
    wall_units at = {u, reynolds / u};
    return at;
}

/* Sets `along` to the part of a vector that lies along the wall. */
INLINE void along_wall(const real vector[DIMS], const real n[DIMS], real along[DIMS])
{
    real across = inner(vector, n);
    FOR (i, DIMS)
        along[i] = vector[i] - across * n[i];
}

/* Sets `slip` to the fluid's velocity along a wall that has its own, and returns its size. */
INLINE real slip_past(const real wall[DIMS], const real fluid[DIMS], const real n[DIMS],
                      real slip[DIMS])
{
    FOR (i, DIMS)
        slip[i] = fluid[i] - wall[i];
    along_wall(slip, n, slip);
    return sqrt(inner(slip, slip));
}

#endif
