#include "toolkit/suite.h"

#include <riffle/elementwise.h>

static riffle_status try_make(rig *r, size_t count, const riffle_operand *operands,
                              const riffle_stride *indices, riffle_kernel **kernel)
{
    const riffle_elementwise_api *elementwise = EXTENSION(ELEMENTWISE);
    riffle_elementwise_desc desc = {sizeof desc, .operand_count = count, .operands = operands,
                                    .indices = indices,
                                    .code.prelude = RIFFLE_SOURCE("#define TWICE(x) (2*(x))")};
    return elementwise->create(r->context, &desc, kernel);
}

static riffle_kernel *make(rig *r, size_t count, const riffle_operand *operands,
                           const riffle_stride *indices)
{
    riffle_kernel *kernel;
    assert_ok(r, try_make(r, count, operands, indices, &kernel));
    return rig_own_kernel(r, kernel);
}

typedef struct {
    size_t points, vars, elements;
    bool framed;
    riffle_stride indices;
    int64_t x_offset, z_offset;
} trial;

/* z takes the old y, which shows that all outputs change at once. */
static void check(rig *r, trial t)
{
    size_t count = t.points * t.vars * t.elements;
    double *data[3];
    riffle_matrix *m[3];
    for (size_t n = 0; n < 3; n++) {
        data[n] = rig_random(r, count);
        m[n] = (t.framed ? framed_matrix : rig_matrix)(r, t.points, t.vars, t.elements, data[n]);
    }
    riffle_operand operands[] = {{"x", m[0], .offset = t.x_offset},
                                 {"y", m[1], .expression = "max*x + TWICE(y)"},
                                 {"z", m[2], "y + i", .offset = t.z_offset},
                                 {"max", .value = 9}}; /* hides a built-in function */
    riffle_kernel *kernel = make(r, LENGTH(operands), operands, t.indices.step ? &t.indices : NULL);
    assert_ok(r, r->api->kernel_bind(kernel, "max", 0.5));
    rig_run(r, kernel);

    riffle_stride s = t.indices.step ? t.indices : (riffle_stride){0, count, 1};
    for (int64_t k = 0, i = (int64_t)s.first; k < (int64_t)s.count; k++, i += s.step) {
        data[2][i + t.z_offset] = data[1][i] + (double)i;
        data[1][i] = 0.5 * data[0][i + t.x_offset] + 2 * data[1][i];
    }
    for (size_t n = 0; n < 3; n++)
        assert_matrix(r, m[n], data[n], 1);
}

static void elementwise_covers_whole_matrices(void **state)
{
    rig *r = *state;
    for (size_t n = 0; n < LENGTH(edge_sizes); n++) {
        check(r, (trial){1, 1, .elements = edge_sizes[n]});
        check(r, (trial){3, 2, .elements = edge_sizes[n]});
    }
}

static void elementwise_follows_strides_and_offsets(void **state)
{
    rig *r = *state;
    for (int n = 0; n < 24; n++) {
        trial t = {1, 1, 20 + rig_below(r, 300), .framed = n % 2};
        if (n % 3) {
            t.points += rig_below(r, 5);
            t.vars += rig_below(r, 3);
        }
        t.x_offset = (int64_t)rig_below(r, 7) - 3;
        t.z_offset = (int64_t)rig_below(r, 7) - 3;
        size_t span = t.points * t.vars * t.elements - 7, step = 1 + rig_below(r, 4);
        t.indices = (riffle_stride){3, rig_below(r, span / step + 1), (int64_t)step};
        if (rig_below(r, 2))
            t.indices = (riffle_stride){3 + span, t.indices.count, -t.indices.step};
        check(r, t);
    }
}

static void elementwise_leaves_neighbours_of_a_slice(void **state)
{
    rig *r = *state;
    enum { COLUMN = 3 * 2, ELEMENTS = 24, USED = 11 };
    double *values = rig_random(r, COLUMN * ELEMENTS);
    riffle_matrix *whole = rig_matrix(r, 3, 2, ELEMENTS, values);
    riffle_operand y = {"y", rig_slice(r, whole, RIFFLE_ALL, RIFFLE_ALL, (riffle_range){0, USED}),
                        .expression = "7"};
    rig_run(r, make(r, 1, &y, NULL));
    for (size_t i = 0; i < COLUMN * USED; i++)
        values[i] = 7;
    assert_matrix(r, whole, values, 0);
}

static void elementwise_takes_the_rest_and_a_wait_list(void **state)
{
    rig *r = *state;
    riffle_matrix *x = integer_matrix(r, RIFFLE_INT64, 6, (int64_t[]){0, 1, 0, 2, 0, 1L << 40});
    riffle_operand operands[] = {{"even", x, .expression = "odd + 1"}, {"odd", x, .offset = 1}};
    riffle_kernel *kernel = make(r, 2, operands, &(riffle_stride){0, RIFFLE_REST, 2});
    riffle_event *gate = rig_gate(r);
    rig_assert_held(r, rig_run_after(r, kernel, gate));
    assert_ok(r, r->api->event_signal(gate));
    int64_t expected[] = {2, 1, 3, 2, (1L << 40) + 1, 1L << 40};
    assert_memory_equal(integer_download(r, x), expected, sizeof expected);

    riffle_kernel_info info = {.size = sizeof info};
    assert_ok(r, r->api->kernel_info(kernel, &info));
    assert_int_equal(info.bytes, 3 * 2 * sizeof(int64_t));
}

static void elementwise_refuses_bad_requests(void **state)
{
    rig *r = *state;
    riffle_matrix *x = rig_matrix(r, 2, 1, 3, NULL), *y = rig_matrix(r, 2, 1, 3, NULL);
    const struct {
        riffle_operand second;
        riffle_stride indices;
        const char *words;
    } cases[] = {
        {{"x", .matrix = rig_matrix(r, 3, 1, 2, NULL)}, {0, 1, 1}, "shape"},
        {{"y", .matrix = x}, {0, 1, 1}, "two operands"},
        {{"i", .matrix = x}, {0, 1, 1}, "index"},
        {{"x", .expression = "1"}, {0, 1, 1}, "no matrix"},
        {{"x", .matrix = x}, {0, 7, 1}, "0 <= i < 6"},
        {{"x", .matrix = x}, {1, 3, -1}, "outside"},
        {{"x", .matrix = x}, {1, 2, INT64_MIN}, "outside"},
        {{"x", x, .offset = -1}, {0, RIFFLE_REST, 1}, "1 <= i < 6"},
        {{"x", x, .offset = INT64_MIN}, {0, 1, 1}, "offset"},
        {{"x", y, .offset = 1}, {0, 2, 1}, "overlaps"},
        {{"x", y, .expression = "1"}, {0, 1, 1}, "overlaps"},
    };
    riffle_kernel *kernel;
    riffle_operand operands[2] = {{"y", y, .expression = "x"}};
    for (size_t n = 0; n < LENGTH(cases); n++) {
        operands[1] = cases[n].second;
        assert_refused(r, try_make(r, 2, operands, &cases[n].indices, &kernel), cases[n].words);
        assert_null(kernel);
    }
    assert_refused(r, try_make(r, 0, NULL, NULL, &kernel), "no operand");
    assert_fails(r, try_make(r, 1, operands, NULL, &kernel), RIFFLE_ERROR_BUILD,
                 "the expression for y:1");
}

SUITE(elementwise, cmocka_unit_test(elementwise_covers_whole_matrices),
      cmocka_unit_test(elementwise_follows_strides_and_offsets),
      cmocka_unit_test(elementwise_leaves_neighbours_of_a_slice),
      cmocka_unit_test(elementwise_takes_the_rest_and_a_wait_list),
      cmocka_unit_test(elementwise_refuses_bad_requests));
