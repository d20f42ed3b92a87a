/* Matrices, slices, axnpby and copy. */
#include "opencl/window.h"

#include <math.h>

static const size_t sizes[] = {0, 1, 7, 129, 257};

static riffle_range range_draw(rig *r, size_t total)
{
    size_t first = rig_below(r, total);
    return (riffle_range){first, 1 + rig_below(r, total - first)};
}

static void new_matrices_hold_zeros_or_their_data(void **state)
{
    rig *r = *state;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        double *values = rig_random(r, 6 * sizes[i]);
        assert_matrix(r, rig_matrix(r, 3, 2, sizes[i], values), values, 0);
        assert_matrix(r, rig_matrix(r, 1, 6, sizes[i], values), values, 0);
        assert_matrix(r, rig_matrix(r, 3, 2, sizes[i], NULL),
                      rig_allocate(r, 6 * sizes[i], sizeof(double)), 0);
    }
}

static void large_transfers_cross_chunks(void **state)
{
    rig *r = *state;
    window w = window_draw(r, (shape){9, 2, 70001}, true);
    double *fresh = rig_random(r, shape_count(w.inner));
    rig_upload(r, w.slice, fresh);
    for (size_t i = 0; i < shape_count(w.inner); i++)
        *window_at(&w, i) = fresh[i];
    assert_matrix(r, w.whole, w.values, 0);
    assert_matrix(r, w.slice, fresh, 0);
}

static void slices_of_slices_move_only_their_own_entries(void **state)
{
    rig *r = *state;
    for (int trial = 0; trial < 60; trial++) {
        shape s = {1 + rig_below(r, 5), 1 + rig_below(r, 4), 1 + rig_below(r, 50)};
        window w = window_draw(r, s, trial % 4);
        riffle_range p = range_draw(r, s.points), v = range_draw(r, s.vars);
        riffle_range e = range_draw(r, s.elements);
        w.slice = rig_slice(r, w.slice, p, v, e);
        w.inner = (shape){p.count, v.count, e.count};
        w.first_point += p.first;
        w.first_var += v.first;
        w.first_element += e.first;

        double *fresh = rig_random(r, shape_count(w.inner));
        rig_upload(r, w.slice, fresh);
        for (size_t i = 0; i < shape_count(w.inner); i++)
            *window_at(&w, i) = fresh[i];
        assert_matrix(r, w.whole, w.values, 0);
        assert_matrix(r, w.slice, fresh, 0);
    }
}

static void planes_are_aligned_and_counted(void **state)
{
    rig *r = *state;
    riffle_device_info before = {.size = sizeof before}, after = before;
    riffle_matrix_info info = {.size = sizeof info};
    assert_ok(r, r->api->context_device(r->context, &before));
    assert_ok(r, r->api->matrix_info(rig_matrix(r, 3, 2, 5, NULL), &info));
    assert_ok(r, r->api->context_device(r->context, &after));

    size_t size = r->precision == RIFFLE_DOUBLE ? 8 : 4;
    assert_int_equal(info.type, size == 8 ? RIFFLE_FLOAT64 : RIFFLE_FLOAT32);
    assert_true(info.leading_dimension >= 15);
    assert_int_equal(info.leading_dimension * size % after.alignment_bytes, 0);
    assert_int_equal(after.allocated_bytes - before.allocated_bytes, info.bytes);

    rig_clear(r);
    assert_ok(r, r->api->context_device(r->context, &after));
    assert_int_equal(after.allocated_bytes, before.allocated_bytes);
}

static void axnpby_check(rig *r, size_t count, shape s, bool padded)
{
    window w[20];
    riffle_matrix *x[20];
    double *factors = rig_random(r, count);
    for (size_t j = 0; j < count; j++) {
        w[j] = window_draw(r, s, padded);
        x[j] = w[j].slice;
    }

    riffle_kernel *kernel;
    assert_ok(r, r->api->axnpby_create(r->context, count, x, factors, &kernel));
    assert_ok(r, r->api->kernel_bind(kernel, "a0", factors[0] = 0.5));
    rig_run(r, rig_own_kernel(r, kernel));
    for (size_t i = 0; i < shape_count(s); i++) {
        double sum = 0;
        for (size_t j = 0; j < count; j++)
            sum += factors[j] * *window_at(&w[j], i);
        *window_at(&w[0], i) = sum;
    }
    assert_matrix(r, w[0].whole, w[0].values, 4 * count);
}

static void axnpby_matches_the_reference(void **state)
{
    rig *r = *state;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        axnpby_check(r, 3, (shape){3, 2, sizes[i]}, false);
    for (int trial = 0; trial < 40; trial++)
        axnpby_check(r, 3, (shape){1 + rig_below(r, 3), 1 + rig_below(r, 3), rig_below(r, 40)},
                     true);
    axnpby_check(r, 18, (shape){2, 2, 33}, false);
}

static void axnpby_ignores_its_result_while_a0_is_zero(void **state)
{
    rig *r = *state;
    riffle_matrix *y = rig_matrix(r, 1, 1, 2, (double[]){1, 2});
    riffle_matrix *x[] = {rig_matrix(r, 1, 1, 2, (double[]){NAN, INFINITY}), y, y};
    riffle_kernel *kernel;
    assert_ok(r, r->api->axnpby_create(r->context, 3, x, (double[]){0, 2, 1}, &kernel));
    rig_run(r, rig_own_kernel(r, kernel));
    assert_matrix(r, x[0], ((double[]){3, 6}), 0);
    assert_refused(r, r->api->kernel_bind(kernel, "a3", 1), "no scalar named 'a3'");
}

static void copy_matches_the_reference(void **state)
{
    rig *r = *state;
    for (int trial = 0; trial < 40; trial++) {
        shape s = {1 + rig_below(r, 3), 1 + rig_below(r, 3),
                   trial < 5 ? sizes[trial] : rig_below(r, 40)};
        window to = window_draw(r, s, trial >= 5), from = window_draw(r, s, trial % 2);
        riffle_kernel *kernel;
        assert_ok(r, r->api->copy_create(r->context, to.slice, from.slice, &kernel));
        rig_run(r, rig_own_kernel(r, kernel));
        for (size_t i = 0; i < shape_count(s); i++)
            *window_at(&to, i) = *window_at(&from, i);
        assert_matrix(r, to.whole, to.values, 0);
    }
}

static void integers_keep_every_bit(void **state)
{
    rig *r = *state;
    const int64_t values[] = {INT64_MAX, INT64_MIN, -1, 0, 1, (1LL << 53) + 1};
    int64_t got[6];
    riffle_matrix *from, *to;
    riffle_kernel *kernel;
    riffle_matrix_desc desc = {sizeof desc, 2, 1, 3, RIFFLE_INT64, 0, values};
    assert_ok(r, r->api->matrix_create(r->context, &desc, &from));
    desc.data = NULL;
    assert_ok(r, r->api->matrix_create(r->context, &desc, &to));
    assert_ok(r, r->api->copy_create(r->context, rig_own_matrix(r, to), from, &kernel));

    /* The kernel keeps it alive. */
    r->api->matrix_destroy(from);
    rig_run(r, rig_own_kernel(r, kernel));
    assert_ok(r, r->api->matrix_download(to, got));
    assert_memory_equal(got, values, sizeof got);
}

static void senseless_requests_are_refused(void **state)
{
    rig *r = *state;
    const riffle_backend *api = r->api;
    riffle_matrix *m = rig_matrix(r, 2, 2, 8, NULL), *fixed = rig_constant(r, 2, 2, 8, NULL),
                  *out = m;
    riffle_matrix *low = rig_slice(r, m, RIFFLE_ALL, RIFFLE_ALL, (riffle_range){0, 5});
    riffle_matrix *high = rig_slice(r, m, RIFFLE_ALL, RIFFLE_ALL, (riffle_range){3, RIFFLE_REST});
    riffle_kernel *kernel;
    double data[32] = {0};

    assert_refused(r, api->matrix_slice(m, (riffle_range){1, 2}, RIFFLE_ALL, RIFFLE_ALL, &out),
                   "takes 2 points from 1 on");
    assert_null(out);
    assert_refused(r, api->matrix_slice(m, RIFFLE_ALL, RIFFLE_ALL, (riffle_range){9, 0}, &out),
                   "has 8 elements");
    assert_refused(r, api->matrix_upload(fixed, data), "constant");
    assert_refused(r, api->matrix_download(m, NULL), "NULL");
    assert_refused(r, api->copy_create(r->context, fixed, m, &kernel), "constant");
    assert_refused(r, api->copy_create(r->context, m, low, &kernel), "5 elements");
    assert_refused(r, api->copy_create(r->context, high, low, &kernel), "overlaps");
    assert_refused(r, api->matrix_create(r->context, &(riffle_matrix_desc){0}, &out), "size = 0");
    riffle_matrix_desc slip = {.size = sizeof(void *), .elements = 2};
    assert_refused(r, api->matrix_create(r->context, &slip, &out), "the struct's sizeof");

    riffle_matrix_desc desc = {.size = sizeof desc, .elements = 1ULL << 42};
    assert_fails(r, api->matrix_create(r->context, &desc, &out), RIFFLE_ERROR_MEMORY, "available");
    desc.points = desc.elements = SIZE_MAX;
    assert_fails(r, api->matrix_create(r->context, &desc, &out), RIFFLE_ERROR_MEMORY, "too large");
}

static void descriptors_of_other_versions_are_understood(void **state)
{
    rig *r = *state;
    riffle_matrix *m;
    struct {
        riffle_matrix_desc known;
        size_t unknown;
    } newer = {{.size = sizeof newer, .elements = 2}, 0};
    assert_ok(r, r->api->matrix_create(r->context, &newer.known, &m));
    rig_own_matrix(r, m);
    newer.unknown = 1;
    assert_fails(r, r->api->matrix_create(r->context, &newer.known, &m), RIFFLE_ERROR_UNSUPPORTED,
                 "newer backend");

    riffle_matrix_desc older = {
        .size = offsetof(riffle_matrix_desc, data), .elements = 2, .data = (double[]){0.1, 0.2}};
    assert_ok(r, r->api->matrix_create(r->context, &older, &m));
    assert_matrix(r, rig_own_matrix(r, m), ((double[]){0, 0}), 0);

    riffle_matrix_info info = {.size = offsetof(riffle_matrix_info, type), .lanes = 99};
    assert_ok(r, r->api->matrix_info(m, &info));
    assert_int_equal(info.elements, 2);
    assert_int_equal(info.lanes, 99);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_matrices_hold_zeros_or_their_data),
        cmocka_unit_test(large_transfers_cross_chunks),
        cmocka_unit_test(slices_of_slices_move_only_their_own_entries),
        cmocka_unit_test(planes_are_aligned_and_counted),
        cmocka_unit_test(axnpby_matches_the_reference),
        cmocka_unit_test(axnpby_ignores_its_result_while_a0_is_zero),
        cmocka_unit_test(copy_matches_the_reference),
        cmocka_unit_test(integers_keep_every_bit),
        cmocka_unit_test(senseless_requests_are_refused),
        cmocka_unit_test(descriptors_of_other_versions_are_understood),
    };
    return rig_run_tests(tests, NULL) != 0;
}
