/* rf_power(x, y) is exp(y*log(x)), and as accurate. In double precision those are long chains of
 * dependent steps, so vectors get short series instead, and some exponents need neither. Both take
 * numbers below 1e-307 or so as zero, and the series those above 1e307 as infinite. */
#if RF_WIDTH > 1
#define RF_PATTERN RF_JOIN(ulong, RF_WIDTH)
#define RF_AS_PATTERN RF_JOIN(as_ulong, RF_WIDTH)
#define RF_AS_REAL RF_JOIN(as_double, RF_WIDTH)
#define RF_FIRST_LANE(x) (x).s0
#else
#define RF_PATTERN ulong
#define RF_AS_PATTERN as_ulong
#define RF_AS_REAL as_double
#define RF_FIRST_LANE(x) (x)
#endif

#if RF_WIDTH > 1 && RF_DOUBLE
/* The first has few bits, so that its products with exponents are exact. */
#define RF_LN2_HIGH 0x1.62e42fep-1
#define RF_LN2_LOW 0x1.f473de6af278fp-30

/* x is 2^k m, with m between sqrt(1/2) and sqrt(2), and log m is 2 atanh s. */
static inline __attribute__((always_inline)) real rf_log_series(real x)
{
    const RF_PATTERN biased = (RF_AS_PATTERN(x) + (as_ulong(1.0) - as_ulong(M_SQRT1_2))) >> 52;
    const real k = RF_AS_REAL(biased | as_ulong(0x1p52)) - (0x1p52 + 1023);
    const real m = RF_AS_REAL(RF_AS_PATTERN(x) + as_ulong(1.0) - (biased << 52));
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
    const real scale = RF_AS_REAL(RF_AS_PATTERN(shifted) << 52);
    const real result = (1 + (r + r2 * (first + r4 * (second + r4 * third)))) * scale;
    return t < -708 ? (real)0 : t > 709 ? (real)INFINITY : result;
}

#define RF_ANY_POWER(x, y) rf_exp_series((y) * rf_log_series(x))
#else
#define RF_ANY_POWER(x, y) exp((real)(y) * log((real)(x)))
#endif

/* A raw program's options can define any name, even those of these functions' variables. */
#if RF_DOUBLE && !defined(RF_RAW)
/* For n below 16. */
RF_STATIC __attribute__((always_inline)) real rf_whole_power(real x, int n)
{
    const real x2 = x * x, x4 = x2 * x2, one = 1;
    return (n & 1 ? x : one) * (n & 2 ? x2 : one) * (n & 4 ? x4 : one) * (n & 8 ? x4 * x4 : one);
}

/* x^(-n/d). Dividing the bits of x gives r, which is x^(-1/d) to 4%. Then x r^d is 1 - e, and the
 * binomial series of (1 - e)^-a corrects first r and then its power. */
RF_STATIC __attribute__((always_inline)) real rf_power_by_root(real x, int n, int d)
{
    const double a = 1. / d, b = (double)n / d;
    const ulong bias = (ulong)((1 + a) * (1023 - 0.05) * 0x1p52);
    real r = RF_AS_REAL(bias - (RF_AS_PATTERN(x) >> 32) * (ulong)(UINT_MAX / d));
    real e = 1 - x * r * rf_whole_power(r, d - 1);
    const double a2 = a * (a + 1) / 2, a3 = a2 * (a + 2) / 3, a4 = a3 * (a + 3) / 4;
    r += r * e * ((a + a2 * e) + e * e * (a3 + a4 * e));

    e = 1 - x * r * rf_whole_power(r, d - 1);
    const double b2 = b * (b + 1) / 2, b3 = b2 * (b + 2) / 3;
    const real result = rf_whole_power(r, n) * (1 + e * (b + e * (b2 + e * b3)));
    const real low = x < 0 ? (real)NAN : (real)INFINITY;
    return x < DBL_MIN ? low : x > DBL_MAX ? (real)0 : result;
}

RF_STATIC __attribute__((always_inline)) bool rf_is_in_parts(double y, int d)
{
    return y < -0.1 && y > -2 && fabs((int)(0.5 - y * d) + y * d) <= -y * d * DBL_EPSILON;
}

/* Where y is a constant, the compiler makes the choice. */
RF_STATIC __attribute__((always_inline)) real rf_power(real x, real y)
{
    const double first = RF_FIRST_LANE(y);
    const int d = rf_is_in_parts(first, 3) ? 3 : rf_is_in_parts(first, 4) ? 4 : 5;
    if (rf_is_in_parts(first, d) && !ANY(y != first))
        return rf_power_by_root(x, (int)(0.5 - first * d), d);
    return RF_ANY_POWER(x, y);
}
#else
#define rf_power RF_ANY_POWER
#endif
