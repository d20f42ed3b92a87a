#include "toolkit/suite.h"

#include <riffle/random.h>
#include <riffle/warnings.h>

#include <math.h>
#include <string.h>

static const uint64_t seed = 0x0123456789abcdef;

static riffle_kernel *make(rig *r, riffle_random_desc desc)
{
    const riffle_random_api *random = EXTENSION(RANDOM);
    riffle_kernel *kernel;
    desc.size = sizeof desc;
    assert_ok(r, random->create(r->context, &desc, &kernel));
    return rig_own_kernel(r, kernel);
}

static void philox(uint32_t x[4], uint64_t key)
{
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t a = 0xD2511F53ULL * x[0], b = 0xCD9E8D57ULL * x[2];
        x[0] = (uint32_t)(b >> 32) ^ x[1] ^ ((uint32_t)key + round * 0x9E3779B9U);
        x[2] = (uint32_t)(a >> 32) ^ x[3] ^ ((uint32_t)(key >> 32) + round * 0xBB67AE85U);
        x[1] = (uint32_t)b;
        x[3] = (uint32_t)a;
    }
}

/* At least `count` words of the stream, which moves the counter on. */
static uint32_t *reference_words(rig *r, uint32_t counter[4], size_t count)
{
    uint32_t *words = rig_allocate(r, count + 3, sizeof *words);
    for (size_t i = 0; i < count; i += 4) {
        philox(memcpy(words + i, counter, 4 * sizeof *words), seed);
        for (size_t w = 0; w < 4 && ++counter[w] == 0;)
            w++;
    }
    return words;
}

static double *reference_fractions(rig *r, size_t count)
{
    uint32_t *words = reference_words(r, (uint32_t[4]){0}, 2 * count);
    double *u = rig_allocate(r, count, sizeof *u);
    for (size_t i = 0; i < count; i++)
        u[i] = r->precision == RIFFLE_SINGLE
                   ? (words[i] >> 8) * 0x1p-24
                   : (double)(((uint64_t)words[2 * i + 1] << 32 | words[2 * i]) >> 11) * 0x1p-53;
    return u;
}

/* The known answers that Salmon, Moraes, Dror and Shaw publish with Random123. */
static void random_gives_the_published_answers(void **state)
{
    rig *r = *state;
    const struct {
        uint32_t counter[4];
        uint64_t key;
        int64_t words[4];
    } known[] = {
        {{0}, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{~0U, ~0U, ~0U, ~0U}, UINT64_MAX, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
         0x299f31d0a4093822,
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    const riffle_warnings_api *warnings = EXTENSION(WARNINGS);
    warnings->take(r->context);
    for (size_t n = 0; n < LENGTH(known); n++) {
        riffle_random_desc desc = {.matrix = integer_matrix(r, RIFFLE_UINT32, 4, NULL),
                                   .distribution = RIFFLE_RANDOM_BITS,
                                   .seed = known[n].key};
        memcpy(desc.counter, known[n].counter, sizeof desc.counter);
        rig_run(r, make(r, desc));
        assert_memory_equal(integer_download(r, desc.matrix), known[n].words, 4 * sizeof(int64_t));
    }
    assert_string_equal(warnings->take(r->context), "");
}

static void random_counter_advances_with_carry(void **state)
{
    rig *r = *state;
    const riffle_random_api *random = EXTENSION(RANDOM);
    for (size_t n = 0; n < LENGTH(edge_sizes); n++) {
        riffle_random_desc desc = {.matrix = integer_matrix(r, RIFFLE_UINT32, edge_sizes[n], NULL),
                                   .distribution = RIFFLE_RANDOM_BITS,
                                   .seed = seed,
                                   .counter = {~0U - 12, ~0U, ~0U, 7}};
        riffle_kernel *kernel = make(r, desc);
        for (int run = 0; run < 2; run++) {
            rig_run(r, kernel);
            int64_t *got = integer_download(r, desc.matrix);
            uint32_t *expected = reference_words(r, desc.counter, edge_sizes[n]), next[4];
            for (size_t i = 0; i < edge_sizes[n]; i++)
                assert_int_equal(got[i], expected[i]);
            assert_ok(r, random->counter(kernel, next));
            assert_memory_equal(next, desc.counter, sizeof next);
        }
    }
}

static void random_uniform_ignores_the_layout(void **state)
{
    rig *r = *state;
    enum { COUNT = 5 * 3 * 37 };
    riffle_matrix *matrices[] = {rig_matrix(r, 1, 1, COUNT, NULL), rig_matrix(r, 5, 3, 37, NULL),
                                 framed_matrix(r, 37, 5, 3, NULL)};
    double *expected = reference_fractions(r, COUNT);
    for (size_t n = 0; n < LENGTH(matrices); n++) {
        rig_run(r, make(r, (riffle_random_desc){.matrix = matrices[n], .seed = seed, .scale = 1}));
        assert_matrix(r, matrices[n], expected, 0);
    }

    riffle_kernel *kernel =
        make(r, (riffle_random_desc){.matrix = matrices[1], .seed = seed, .shift = -1});
    rig_run(r, make(r, (riffle_random_desc){.matrix = matrices[1], .shift = -1}));
    const double *unscaled = rig_download(r, matrices[1]);
    for (size_t i = 0; i < COUNT; i++)
        assert_true(unscaled[i] == -1);

    assert_ok(r, r->api->kernel_bind(kernel, "scale", 2));
    rig_run(r, kernel);
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = 2 * expected[i] - 1;
    assert_matrix(r, matrices[1], expected, 0);
}

static void random_normal_has_its_mean_and_spread(void **state)
{
    rig *r = *state;
    enum { COUNT = 4099 };
    riffle_matrix *m = rig_matrix(r, 1, 1, COUNT, NULL);
    rig_run(r, make(r, (riffle_random_desc){.matrix = m,
                                            .distribution = RIFFLE_RANDOM_NORMAL,
                                            .seed = seed,
                                            .scale = 2,
                                            .shift = 20}));
    double *u = reference_fractions(r, COUNT + 1), *got = rig_download(r, m);
    double *expected = rig_allocate(r, COUNT, sizeof *expected), mean = 0, variance = 0;
    for (size_t i = 0; i < COUNT; i++) {
        double radius = sqrt(-2 * log(1 - u[i / 2 * 2])), angle = 2 * M_PI * u[i | 1];
        expected[i] = 20 + 2 * radius * (i % 2 ? sin(angle) : cos(angle));
        mean += got[i] / COUNT;
        variance += (got[i] - 20) * (got[i] - 20) / COUNT;
    }
    assert_matrix(r, m, expected, 16);
    /* Four standard errors. */
    assert_true(fabs(mean - 20) < 4 * 2 / sqrt(COUNT));
    assert_true(fabs(variance - 4) < 4 * 4 * sqrt(2.0 / COUNT));
}

static void random_refuses_bad_requests(void **state)
{
    rig *r = *state;
    const riffle_random_api *random = EXTENSION(RANDOM);
    riffle_kernel *kernel;
    riffle_random_desc desc = {sizeof desc, .matrix = integer_matrix(r, RIFFLE_INT32, 4, NULL)};
    assert_refused(r, random->create(r->context, &desc, &kernel), "reals");
    desc.distribution = RIFFLE_RANDOM_BITS;
    desc.scale = 2;
    assert_refused(r, random->create(r->context, &desc, &kernel), "scale");
    desc.matrix = rig_matrix(r, 1, 1, 4, NULL);
    assert_refused(r, random->create(r->context, &desc, &kernel), "integers");
    desc.distribution++;
    assert_refused(r, random->create(r->context, &desc, &kernel), "distribution");
}

SUITE(random, cmocka_unit_test(random_gives_the_published_answers),
      cmocka_unit_test(random_counter_advances_with_carry),
      cmocka_unit_test(random_uniform_ignores_the_layout),
      cmocka_unit_test(random_normal_has_its_mean_and_spread),
      cmocka_unit_test(random_refuses_bad_requests));
