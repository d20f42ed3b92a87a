/* Parts of the entropy filter. `least` is an element's bound on its entropy. */
#include "terms/entropy.cl"

/* The bounds are numbered as measure_state orders them. */
INLINE real floor_of(real least, int bound)
{
    return bound == 0 ? (real)DENSITY_FLOOR : bound == 1 ? (real)PRESSURE_FLOOR : least;
}

INLINE real measure_of(const real u[VARS], int bound)
{
    real measures[3];
    measure_state(u, measures);
    return measures[bound];
}

/* `parts` is the state at a point, split by degree. The filter of strength f scales degree k by
 * f^(k*k). */
INLINE void filter_state(real parts[ORDER + 1][VARS], real f, real u[VARS])
{
    real factor = 1, ratio = f;
    copy_state(parts[0], u);
    FOR (k, ORDER) {
        factor *= ratio;
        ratio *= f * f;
        FOR (v, VARS)
            u[v] += factor * parts[k + 1][v];
    }
}

INLINE mask breaks_when_filtered(real parts[ORDER + 1][VARS], real f, real least)
{
    real u[VARS], measures[3];
    filter_state(parts, f, u);
    measure_state(u, measures);
    return measures[0] < floor_of(least, 0) || measures[1] < floor_of(least, 1) ||
           measures[2] < least;
}

/* A visit to a point lowers f, by bisection, until the point keeps its bounds. */
INLINE real strength_after_visit(real parts[ORDER + 1][VARS], real least, real f, mask visited)
{
    real trial = f, safe = visited ? (real)0 : f;
    _Pragma("nounroll") for (int halvings = 0; halvings <= ITERATIONS && ANY(visited); halvings++)
    {
        mask breaks = breaks_when_filtered(parts, trial, least);
        f = visited && breaks ? trial : f;
        safe = visited && !breaks ? trial : safe;
        visited = visited && f - safe > FILTER_TOLERANCE;
        trial = 0.5 * (safe + f);
    }
    return safe;
}

/* A point that would lower the strength bids its place, plus the new strength as a fraction. So one
 * minimum finds both the first such point and its strength. The place takes some of a number's
 * bits, so the strength is spread over two. */
#define BID_SCALE 4096

INLINE void make_bid(real parts[ORDER + 1][VARS], real place, real least, real f, real left,
                     real bid[2])
{
    mask is_due = place + left >= WATCHED;
    bid[0] = bid[1] = WATCHED;
    if (ANY(is_due)) {
        real lowered = strength_after_visit(parts, least, f, is_due);
        real leading = floor(lowered * BID_SCALE);
        bid[0] = lowered < f ? place + leading / BID_SCALE : bid[0];
        bid[1] = lowered < f ? place + (lowered * BID_SCALE - leading) : bid[1];
    }
}

/* Sets the strength, and how many points are left to visit. */
INLINE void take_bid(const real bid[2], real f[1], real left[1])
{
    real place = floor(bid[0]);
    f[0] = place < WATCHED ? (bid[0] - place) + (bid[1] - place) / BID_SCALE : f[0];
    left[0] = place < WATCHED && f[0] > 0 ? WATCHED - 1 - place : (real)0;
}

/* How far towards the mean an element must go for its `lowest` measure to reach a bound. */
INLINE real pull_needed(real lowest, const real mean[VARS], real least, int bound)
{
    real wanted = floor_of(least, bound), pull = 0;
    if (ANY(lowest < wanted)) {
        real share = (lowest - wanted) / (lowest - measure_of(mean, bound));
        pull = lowest < wanted ? clamp(share, (real)0, (real)1) : pull;
    }
    return pull;
}
