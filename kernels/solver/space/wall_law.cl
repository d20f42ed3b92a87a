/* The law of the wall, for a system's modelled walls. */
#ifndef SPACE_WALL_LAW_CL
#define SPACE_WALL_LAW_CL

/* A point of the profile, in wall units. */
typedef struct {
    real velocity, height;
} wall_units;

/* Spalding's (1961) law at the point whose velocity times height is `reynolds`. Below the range
 * that this is held to the profile is straight, to 2 parts in 1e7, so that only their ratio counts.
 * Within it, three of Newton's steps on the logarithm come within 3e-11 of the root. Functions are
 * slow on a CPU, so a step takes log(a/b) as 2(a - b)/(a + b), and the last exponential is the one
 * before times a series. */
INLINE wall_units law_of_the_wall(real reynolds)
{
    const scalar kappa = 0.41, share = 0.11859985678092198; /* exp(-5.2 kappa) */
    reynolds = fmin(fmax(reynolds, (real)0.01), (real)1e15);
    real u = fmin(sqrt(reynolds), 2.25 * log(reynolds + 2) - 0.8), growth = 0, change = 0;
    FOR (step, 3) {
        real x = kappa * u, d = kappa * change;
        growth = step < 2 ? exp(x) : growth * (1 + d * (1 + d * (0.5 + d * (1.0 / 6 + 1.0 / 24 * d))));
        real tail = growth - 1 - x * (1 + 0.5 * x), slope = 1 + share * kappa * tail;
        real y = u + share * (tail - 1.0 / 6 * x * x * x), reached = u * y;
        change = 2 * (reynolds - reached) * reached / ((reynolds + reached) * (y + u * slope));
        u += change;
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
