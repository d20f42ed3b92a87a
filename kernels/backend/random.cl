/* Random fill by Philox4x32-10: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as
 * 1, 2, 3" (SC11). The host defines RF_TYPE, RF_PER_BLOCK (the items in 16 bytes), RF_FACTOR (the
 * type of scale and shift), RF_DISTRIBUTION and RF_ALIGNED (whether blocks can be stored whole). */

/* Rounding must not depend on how the compiler schedules each layout. */
#pragma OPENCL FP_CONTRACT OFF

/* As riffle_distribution. */
#define RF_NORMAL 1
#define RF_BITS 2

#define RF_BLOCK RF_JOIN(RF_TYPE, RF_PER_BLOCK)

static uint4 philox(uint4 x, uint2 key)
{
    RF_UNROLL for (int round = 0; round < 10; round++)
    {
        const ulong a = (ulong)0xD2511F53u * x.s0, b = (ulong)0xCD9E8D57u * x.s2;
        x = (uint4)((uint)(b >> 32) ^ x.s1 ^ key.s0, (uint)b, (uint)(a >> 32) ^ x.s3 ^ key.s1,
                    (uint)a);
        key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
    }
    return x;
}

static uint4 counter_add(ulong low, ulong high, ulong blocks)
{
    low += blocks;
    high += low < blocks;
    return (uint4)((uint)low, (uint)(low >> 32), (uint)high, (uint)(high >> 32));
}

/* A fraction takes as many of an item's high bits as the type holds exactly. */
#if RF_PER_BLOCK == 4
#define RF_WORDS(bits) (bits)
#define RF_FRACTIONS(bits) (convert_float4(RF_WORDS(bits) >> 8) * 0x1p-24f)
#else
#define RF_WORDS(bits) upsample((bits).odd, (bits).even)
#define RF_FRACTIONS(bits) (convert_double2(RF_WORDS(bits) >> 11) * (double)0x1p-53f)
#endif

static RF_BLOCK draw(uint4 bits, RF_FACTOR scale, RF_FACTOR shift)
{
#if RF_DISTRIBUTION == RF_BITS
    return RF_JOIN(as_, RF_BLOCK)(RF_WORDS(bits));
#else
    RF_BLOCK x = RF_FRACTIONS(bits);
#if RF_DISTRIBUTION == RF_NORMAL
    /* Box and Muller's transform, on each pair. */
    const RF_BLOCK u = x;
    x.even = x.odd = sqrt(-2 * log(1 - u.even));
    x.even *= cospi(2 * u.odd);
    x.odd *= sinpi(2 * u.odd);
#endif
    return shift + scale * x;
#endif
}

RF_KERNEL random_fill(ulong low, ulong high, ulong seed, RF_FACTOR scale, RF_FACTOR shift,
                      RF_MATRIX(RF_TYPE, out), ulong points, ulong vars, ulong count)
{
    const uint2 key = (uint2)((uint)seed, (uint)(seed >> 32));
    RF_FOR_BATCHES(block, (count + RF_PER_BLOCK - 1) / RF_PER_BLOCK)
    {
        const union {
            RF_BLOCK whole;
            RF_TYPE items[RF_PER_BLOCK];
        } x = {draw(philox(counter_add(low, high, block), key), scale, shift)};

        const ulong first = block * RF_PER_BLOCK;
        if (RF_ALIGNED && first + RF_PER_BLOCK <= count) {
            *(global RF_BLOCK *)&RF_ITEM(out, first, points, vars) = x.whole;
            continue;
        }
        RF_UNROLL for (int k = 0; k < RF_PER_BLOCK; k++)
        {
            if (first + k < count)
                RF_ITEM(out, first + k, points, vars) = x.items[k];
        }
    }
}
