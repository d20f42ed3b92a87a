/* rf_power(x, y) is exp(y*log(x)), and as accurate. A CPU driver's own two functions are long chains
 * of dependent steps in double precision, so vectors of doubles get short series instead. They take
 * numbers below 1e-307 or so as zero, and those above 1e307 as infinite. */
#if RF_WIDTH > 1 && RF_DOUBLE

#define RF_BITS RF_JOIN(ulong, RF_WIDTH)
#define RF_AS_BITS RF_JOIN(as_ulong, RF_WIDTH)
#define RF_AS_REAL RF_JOIN(as_double, RF_WIDTH)
/* The first has few bits, so that its products with exponents are exact. */
#define RF_LN2_HIGH 0x1.62e42fep-1
#define RF_LN2_LOW 0x1.f473de6af278fp-30

/* x is 2^k m, with m between sqrt(1/2) and sqrt(2), and log m is 2 atanh s. */
static inline __attribute__((always_inline)) real rf_log_series(real x)
{
    const RF_BITS biased = (RF_AS_BITS(x) + (as_ulong(1.0) - as_ulong(M_SQRT1_2))) >> 52;
    const real k = RF_AS_REAL(biased | as_ulong(0x1p52)) - (0x1p52 + 1023);
    const real m = RF_AS_REAL(RF_AS_BITS(x) + as_ulong(1.0) - (biased << 52));
    const real s = (m - 1) / (m + 1), z = s * s, z2 = z * z;
    const real even = 2 / 3. + z2 * (2 / 7. + z2 * (2 / 11. + z2 * (2 / 15. + z2 * (2 / 19.))));
    const real odd = 2 / 5. + z2 * (2 / 9. + z2 * (2 / 13. + z2 * (2 / 17.)));
    const real sum = (k * M_LN2 + 2 * s) + s * z * (even + z * odd);
    const real low = x < 0 ? (real)NAN : (real)-INFINITY;
    return x < DBL_MIN ? low : x <= DBL_MAX ? sum : x;
}

/* t is n log 2 + r. Adding a large number rounds to n, far sooner than PoCL's rint() does. */
static inline __attribute__((always_inline)) real rf_exp_series(real t)
{
    const real shifted = t * M_LOG2E + (0x1p52 + 1023), n = shifted - (0x1p52 + 1023);
    const real r = t - n * RF_LN2_HIGH - n * RF_LN2_LOW;
    const real r2 = r * r, r4 = r2 * r2;
    const real first = (1 / 2. + r * (1 / 6.)) + r2 * (1 / 24. + r * (1 / 120.));
    const real second = (1 / 720. + r * (1 / 5040.)) + r2 * (1 / 40320. + r * (1 / 362880.));
    const real third = (1 / 3628800. + r * (1 / 39916800.)) + r2 * (1 / 479001600. + r * (1 / 6227020800.));
    const real scale = RF_AS_REAL(RF_AS_BITS(shifted) << 52);
    const real result = (1 + (r + r2 * (first + r4 * (second + r4 * third)))) * scale;
    return t < -708 ? (real)0 : t > 709 ? (real)INFINITY : result;
}

#define rf_power(x, y) rf_exp_series((y) * rf_log_series(x))
#else
#define rf_power(x, y) exp((real)(y) * log((real)(x)))
#endif
