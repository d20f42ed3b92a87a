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

/* A visit to a point that breaks its bounds lowers f, by bisection, until it keeps them. */
INLINE real strength_after_visit(real parts[ORDER + 1][VARS], real least, real f, mask broken)
{
    real safe = broken ? (real)0 : f;
    _Pragma("nounroll") for (int halvings = 0; halvings < ITERATIONS; halvings++)
    {
        mask goes_on = f - safe > FILTER_TOLERANCE;
        if (!ANY(goes_on))
            break;
        real trial = 0.5 * (safe + f), u[VARS];
        filter_state(parts, trial, u);
        mask breaks = is_broken(entropy_above_floors(u), least) != 0;
        f = goes_on && breaks ? trial : f;
        safe = goes_on && !breaks ? trial : safe;
    }
    return safe;
}

/* A point that would lower the strength bids its place, plus the new strength as a fraction. So one
 * minimum finds both the first such point and its strength. The place takes some of a number's
 * bits, so the strength is spread over two. The third number is the entropy at the old strength. */
#define BID_SCALE 4096

INLINE void make_bid(real parts[ORDER + 1][VARS], real place, real least, real f, real left,
                     real state[VARS], real bid[3])
{
    filter_state(parts, f, state);
    bid[0] = bid[1] = WATCHED;
    bid[2] = entropy_above_floors(state);
    mask is_due = place + left >= WATCHED && is_broken(bid[2], least) != 0;
    if (ANY(is_due)) {
        real lowered = strength_after_visit(parts, least, f, is_due);
        real leading = floor(lowered * BID_SCALE);
        bid[0] = lowered < f ? place + leading / BID_SCALE : bid[0];
        bid[1] = lowered < f ? place + (lowered * BID_SCALE - leading) : bid[1];
    }
}

/* Sets the strength, and how many points are left to visit. Returns 1 if the strength is new. */
INLINE real take_bid(const real bid[3], real f[1], real left[1])
{
    real place = floor(bid[0]);
    f[0] = place < WATCHED ? (bid[0] - place) + (bid[1] - place) / BID_SCALE : f[0];
    left[0] = place < WATCHED && f[0] > 0 ? WATCHED - 1 - place : (real)0;
    return place < WATCHED ? (real)1 : (real)0;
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
