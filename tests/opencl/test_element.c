/* Element kernels on both paths, against element_model.c. */
#include "opencl/element_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const size_t sizes[] = {0, 1, 7, 67};
#define SIZE_COUNT (sizeof sizes / sizeof *sizes)

enum { U, GRAD, OWN, OTHER, NORMAL, WEIGHT, SCALE, EXTRA, RATE };

static void jump_body(model_point f, double s)
{
    for (int v = 0; v < 2; v++)
        f[OWN][v] = f[NORMAL][0] * (f[OTHER][v] > 0 ? f[OTHER][v] : s * f[OWN][v]) * f[SCALE][0];
}

static void flux_body(model_point f, double s)
{
    for (int i = 0; i < 4; i++)
        f[GRAD][i] = f[GRAD][i] * f[WEIGHT][0] + s * f[U][i % 2];
}

static void update_body(model_point f, double s)
{
    for (int v = 0; v < 2; v++) {
        f[U][v] += s * f[RATE][v] + f[EXTRA][0];
        f[RATE][v] = fabs(f[RATE][v]);
    }
    f[EXTRA][0] = f[SCALE][0];
}

/* A step of a made-up conservation law on quadrilaterals or, with dense operators, on anything. */
static model *scheme_new(rig *r, size_t elements, bool lines, bool gaps, bool has_extra)
{
    model *m = model_new(r, elements, lines);
    size_t volume = model_space(m, lines ? 9 : 5), one = model_space(m, 1);
    size_t faces =
        model_faces(m, lines ? 4 : 3, lines ? (size_t[]){3, 3, 3, 3} : (size_t[]){2, 4, 3}, gaps);
    stored(m, "u", volume, 2);
    model_field(m, (riffle_field){"grad", volume, 4, .groups = 2}, false);
    temporary(m, "own", faces, 2);
    temporary(m, "other", faces, 2);
    model_field(m, (riffle_field){"normal", faces, 1, .flags = RIFFLE_FIELD_PER_FACE}, true);
    model_field(m, (riffle_field){"weight", volume, 1, .flags = RIFFLE_FIELD_PER_POINT}, true);
    stored(m, "scale", one, 1);
    model_field(m, (riffle_field){"extra", volume, 1, .flags = RIFFLE_FIELD_OPTIONAL}, has_extra);
    stored(m, "rate", volume, 2);

    operator_kind inner = lines ? OPERATOR_LINES : OPERATOR_DENSE;
    operator_kind outer = lines ? OPERATOR_SPARSE : OPERATOR_DENSE;
    model_add_operator(m, RIFFLE_STAGE_APPLY, "u", "own", 1, 1, outer);
    model_add(m, RIFFLE_STAGE_GATHER, NULL, "other");
    model_add_body(m, "own, other, normal, scale", "own",
                   "for (int v = 0; v < 2; v++)\n"
                   "own[v] = normal[0] * (other[v] > 0 ? other[v] : s * own[v]) * scale[0];",
                   jump_body);
    model_add_operator(m, RIFFLE_STAGE_APPLY, "u", "grad", 2, 1, inner);
    model_add_operator(m, RIFFLE_STAGE_APPLY_ADD, "own", "grad", 2, 1, outer);
    model_add_body(m, "grad, u, weight", "grad",
                   "for (int d = 0; d < 2; d++) for (int v = 0; v < 2; v++)\n"
                   "grad[d][v] = grad[d][v] * weight[0] + s * u[v];",
                   flux_body);
    model_add_operator(m, RIFFLE_STAGE_APPLY, "grad", "rate", 1, 2, inner);
    model_add_body(m, "u, rate, extra, scale", "u, rate, extra",
                   "for (int v = 0; v < 2; v++) {\n"
                   "u[v] += s * rate[v] + extra[0];\n"
                   "mask negative = rate[v] < 0;\n"
                   "if (ANY(negative)) rate[v] = negative ? -rate[v] : rate[v];\n"
                   "}\n"
                   "extra[0] = scale[0];",
                   update_body);
    model_add_operator(m, RIFFLE_STAGE_APPLY, "u", "other", 1, 1, outer);
    model_add(m, RIFFLE_STAGE_SCATTER, "other", NULL);
    return m;
}

static void a_lanewise_tensor_product_scheme_matches(void **state)
{
    for (size_t i = 0; i < SIZE_COUNT; i++)
        model_check(scheme_new(*state, sizes[i], true, false, i % 2));
}

static void a_dense_scheme_with_inactive_faces_matches(void **state)
{
    for (size_t i = 0; i < SIZE_COUNT; i++)
        model_check(scheme_new(*state, sizes[i], false, true, true));
}

static void centre_body(model_point f, double s)
{
    for (int v = 0; v < 2; v++)
        f[0][v] -= s * f[2][v];
}

static void spread_body(model_point f, double s)
{
    f[5][0] = s * f[2][1];
}

static void reductions_and_stored_faces_pass_over_gaps(void **state)
{
    for (size_t i = 0; i < SIZE_COUNT; i++) {
        model *m = model_new(*state, sizes[i], true);
        size_t volume = model_space(m, 5), one = model_space(m, 1);
        size_t faces = model_faces(m, 3, (size_t[]){2, 4, 3}, true);
        stored(m, "u", volume, 2);
        stored(m, "trace", faces, 2);
        temporary(m, "total", one, 2);
        stored(m, "least", one, 2);
        stored(m, "most", one, 2);
        stored(m, "spread", one, 1);
        stored(m, "kept", faces, 2);

        model_add_operator(m, RIFFLE_STAGE_APPLY_ADD, "trace", "u", 1, 1, OPERATOR_DENSE);
        model_add(m, RIFFLE_STAGE_SUM, "u", "total");
        model_add_body(m, "u, total", "u", "u[0] -= s * total[0]; u[1] -= s * total[1];",
                       centre_body);
        model_add_body(m, "total", "spread", "spread[0] = s * total[1];", spread_body);
        model_add_operator(m, RIFFLE_STAGE_APPLY_ADD, "u", "trace", 1, 1, OPERATOR_DENSE);
        model_add(m, RIFFLE_STAGE_MIN, "trace", "least");
        model_add(m, RIFFLE_STAGE_GATHER, NULL, "kept");
        model_add(m, RIFFLE_STAGE_MAX, "kept", "most");
        model_check(m);
    }
}

static void scratch_body(model_point f, double s)
{
    f[1][0] = s * f[0][0];
    f[1][1] = 0;
}

static void sum_body(model_point f, double s)
{
    (void)s;
    f[0][1] += f[0][0] + f[1][0];
}

static void a_body_works_on_its_own_copies(void **state)
{
    for (int lanewise = 0; lanewise < 2; lanewise++) {
        model *m = model_new(*state, 7, lanewise);
        size_t volume = model_space(m, 3);
        stored(m, "u", volume, 2);
        stored(m, "fmax", volume, 2);
        stored(m, "most", model_space(m, 1), 2);
        model_add_body(m, "u", "fmax", "u[0] *= s; fmax[0] += u[0];", scratch_body);
        model_add_body(m, "u, fmax", "u", "u[1] += u[0] + fmax[0];", sum_body);
        model_add(m, RIFFLE_STAGE_MAX, "fmax", "most");
        m->desc.code.prelude.text = "#define points 3\n#define elements 7";
        model_check(m);
    }
}

static void fields_may_share_a_matrix(void **state)
{
    model *m = model_new(*state, 21, false);
    model_alias(m, "after", stored(m, "before", model_space(m, 5), 2));
    model_add_operator(m, RIFFLE_STAGE_APPLY, "before", "after", 1, 1, OPERATOR_DENSE);
    model_check(m);
}

static void random_chains_of_operators_match(void **state)
{
    rig *r = *state;
    for (int trial = 0; trial < 3; trial++) {
        model *m = model_new(r, 1 + rig_below(r, 40), trial % 2);
        size_t first = 1 + rig_below(r, 3), second = 1 + rig_below(r, 3);
        size_t volume = model_space(m, 2 + rig_below(r, 12));
        stored(m, "in", volume, first);
        temporary(m, "middle", model_faces(m, 2, (size_t[]){1 + rig_below(r, 5), 3}, trial),
                  second);
        stored(m, "out", volume, 1);
        model_add_operator(m, RIFFLE_STAGE_APPLY, "in", "middle", second, first, OPERATOR_SPARSE);
        model_add_operator(m, RIFFLE_STAGE_APPLY_ADD, "middle", "out", 1, second, OPERATOR_SPARSE);
        model_check(m);
    }
}

/* A CPU takes long rows several at a time, so these counts leave some rows over. */
static void long_dense_operators_match(void **state)
{
    rig *r = *state;
    for (size_t run = 1; run <= 7; run += 3) {
        model *m = model_new(r, 11, run > 1);
        size_t volume = model_space(m, 23);
        stored(m, "u", volume, run);
        temporary(m, "trace", model_faces(m, 3, (size_t[]){22, 3, 29}, true), 2 * run);
        stored(m, "out", volume, run);
        model_add_operator(m, RIFFLE_STAGE_APPLY, "u", "trace", 2, 1, OPERATOR_DENSE);
        model_add_operator(m, RIFFLE_STAGE_APPLY_ADD, "trace", "out", 1, 2, OPERATOR_DENSE);
        /* A GPU pads the odd count of points, which a reduction must not see. */
        stored(m, "total", model_space(m, 1), run);
        model_add(m, RIFFLE_STAGE_SUM, "out", "total");
        model_check(m);
    }
}

static void long_reductions_match(void **state)
{
    model *m = model_new(*state, 11, true);
    size_t one = model_space(m, 1);
    stored(m, "u", model_space(m, 45), 2);
    stored(m, "trace", model_faces(m, 3, (size_t[]){7, 2, 13}, true), 2);
    static const char *const results[] = {"a", "b", "c", "d"};
    for (int i = 0; i < 4; i++) {
        stored(m, results[i], one, 2);
        model_add(m, RIFFLE_STAGE_SUM + i % 3, i % 2 ? "trace" : "u", results[i]);
    }
    model_check(m);
}

static void powers_are_as_good_as_exp_and_log(void **state)
{
    static const double special[][2] = {{0, 2},   {0, -2},  {0, 0},        {-1, 2},
                                        {NAN, 1}, {2, NAN}, {INFINITY, 1}, {INFINITY, -1},
                                        {1, 1e9}, {9, 1e9}, {9, -1e9}};
    static const double odd_bases[] = {0, -1, NAN, INFINITY};
    enum { COUNT = 4000, SPECIAL = sizeof special / sizeof *special, RUN = 64 };
    rig *r = *state;
    double(*given)[2] = (void *)rig_random(r, 2 * COUNT);
    for (int i = 0; i < COUNT; i++) {
        int range = r->precision == RIFFLE_DOUBLE ? 300 : 30;
        given[i][0] = ldexp(1.5 + given[i][0] / 2, i % 2 ? -1 + i % 3 : i % (2 * range) - range);
        given[i][1] *= 3;
    }
    memcpy(given, special, sizeof special);
    /* Negative thirds, quarters and fifths have a way of their own, if a vector's lanes agree. */
    for (int d = 3, i = RUN; d <= 5; d++)
        for (int n = 1; n < 2 * d; n++)
            for (int k = 0; k < RUN; k++, i++) {
                given[i][0] = k < 4 ? odd_bases[k] : given[i][0];
                given[i][1] = r->precision == RIFFLE_DOUBLE ? -(double)n / d : -(float)n / d;
            }

    riffle_field fields[] = {{"x", .matrix = rig_matrix(r, 1, 2, COUNT, *given)},
                             {"y", .matrix = rig_matrix(r, 1, 1, COUNT, NULL)}};
    riffle_stage stage = {RIFFLE_STAGE_BODY, "x", "y",
                          .body = RIFFLE_SOURCE("y[0] = rf_power(x[0], x[1]);")};
    riffle_element_desc desc = {
        sizeof desc, "power", COUNT,        1, 2, 1, 0, &(riffle_space){.points = 1},
        fields,      &stage,  .lanewise = 1};
    riffle_kernel *kernel;
    assert_ok(r, r->api->element_create(r->context, &desc, &kernel));
    rig_run(r, rig_own_kernel(r, kernel));

    const double *got = rig_download(r, fields[1].matrix);
    for (int i = 0; i < COUNT; i++) {
        double t = given[i][1] * log(given[i][0]);
        if (i < SPECIAL || !isfinite(t))
            assert_true(isnan(t) ? isnan(got[i]) : got[i] == exp(t));
        else
            assert_true(fabs(got[i] / pow(given[i][0], given[i][1]) - 1) <
                        (3 + 3 * fabs(t)) * r->epsilon);
    }
}

/* Adds 1 to zeros, on as many elements as a fused kernel does not skip. */
static double *gated_run(rig *r, size_t elements, const double *gate, bool *fused)
{
    riffle_space spaces[] = {{.points = 2}, {.points = 1}};
    riffle_field fields[] = {
        {"u", 0, 1, .matrix = rig_matrix(r, 2, 1, elements, NULL)},
        {"gate", 1, 1, .matrix = rig_matrix(r, 1, 1, elements, gate), .flags = RIFFLE_FIELD_GATE}};
    riffle_stage stage = {RIFFLE_STAGE_BODY, "u", "u", .body = RIFFLE_SOURCE("u[0] += 1;")};
    riffle_element_desc desc = {sizeof desc, "gated", elements,     2, 2, 1, 0, spaces,
                                fields,      &stage,  .lanewise = 1};
    riffle_kernel *kernel;
    assert_ok(r, r->api->element_create(r->context, &desc, &kernel));
    rig_run(r, rig_own_kernel(r, kernel));

    riffle_kernel_info info = {.size = sizeof info};
    assert_ok(r, r->api->kernel_info(kernel, &info));
    *fused = !strcmp(info.provider, "fused");
    return rig_download(r, fields[0].matrix);
}

static void a_gate_skips_only_shut_elements(void **state)
{
    rig *r = *state;
    /* Enough that a GPU's work-groups each take several turns. */
    size_t count = r->emulated ? 5003 : 600011;
    double *gate = rig_allocate(r, count, sizeof *gate);
    bool fused;
    const double *u = gated_run(r, count, gate, &fused);
    for (size_t i = 0; i < 2 * count; i++)
        assert_true(u[i] == !fused);

    gate[3] = 1, gate[count / 2] = -0.5, gate[count - 1] = 2;
    u = gated_run(r, count, gate, &fused);
    for (size_t e = 0; e < count; e++)
        assert_true(u[2 * e] == u[2 * e + 1] && (u[2 * e] == 1 || (u[2 * e] == 0 && !gate[e])));
}

static void a_gate_cannot_be_written(void **state)
{
    rig *r = *state;
    riffle_space space = {.points = 1};
    riffle_matrix *m = rig_matrix(r, 1, 1, 5, NULL);
    riffle_field fields[] = {{"gate", .matrix = m, .flags = RIFFLE_FIELD_GATE},
                             {"twin", .matrix = m}};
    for (size_t f = 0; f < 2; f++) {
        riffle_stage stage = {RIFFLE_STAGE_BODY, .out = fields[f].name, .body = RIFFLE_SOURCE("")};
        riffle_element_desc desc = {sizeof desc, "gated", 5,      1,      2,
                                    1,           0,       &space, fields, .stages = &stage};
        riffle_kernel *kernel;
        assert_refused(r, r->api->element_create(r->context, &desc, &kernel), "'gate' is a gate");
    }
}

static uint64_t allocated_bytes(rig *r)
{
    riffle_device_info info = {.size = sizeof info};
    assert_ok(r, r->api->context_device(r->context, &info));
    return info.allocated_bytes;
}

static void kernels_in_order_share_their_temporaries(void **state)
{
    (void)state;
    rig *r = rig_open(RIFFLE_DOUBLE, false, "fusion=off gemm=generated");
    model *m = scheme_new(r, 500, true, false, true);
    uint64_t before = allocated_bytes(r);
    riffle_kernel *kernel = model_check(m);
    uint64_t first = allocated_bytes(r) - before;
    model_check(m);
    assert_true(allocated_bytes(r) - before - first < first / 10);

    riffle_kernel_info info = {.size = sizeof info};
    assert_ok(r, r->api->kernel_info(kernel, &info));
    assert_string_equal(info.name, "model");
    assert_string_equal(info.provider, "separate");
    assert_in_range(info.bytes, 500 * 8 * (72 + 24), 500 * 8 * 2 * (72 + 24));
    rig_close(r);
}

static void fused_kernels_share_equal_tables(void **state)
{
    (void)state;
    rig *r = rig_open(RIFFLE_DOUBLE, false, "fusion=require");
    model *m = scheme_new(r, 50, true, false, true);
    uint64_t before = allocated_bytes(r);
    riffle_kernel *first;
    assert_ok(r, r->api->element_create(r->context, &m->desc, &first));
    uint64_t with_one = allocated_bytes(r);
    assert_true(with_one > before);

    riffle_kernel *second;
    assert_ok(r, r->api->element_create(r->context, &m->desc, &second));
    r->api->kernel_destroy(first);
    assert_int_equal(allocated_bytes(r), with_one);
    model_check(m);
    assert_int_equal(allocated_bytes(r), with_one);
    r->api->kernel_destroy(second);
    rig_close(r);
}

static void split_body(model_point f, double s)
{
    for (int v = 0; v < 4; v++) {
        f[1][v] = s * f[0][0] + v;
        f[2][v] = f[0][0] * f[0][0] - v;
    }
}

static void join_body(model_point f, double s)
{
    for (int v = 0; v < 4; v++)
        f[0][0] += s * (f[1][v] - f[3][v]) * (f[2][v] - f[4][v]) / 8;
}

/* Two temporaries that each take most of local memory, and more elements than groups that run. */
static void temporaries_beyond_local_memory_spill(void **state)
{
    (void)state;
    rig *r = rig_open(RIFFLE_DOUBLE, false, "fusion=require layout=gpu");
    riffle_device_info device = {.size = sizeof device};
    assert_ok(r, r->api->context_device(r->context, &device));
    size_t points = device.local_memory_bytes * 3 / 5 / (4 * sizeof(double));
    size_t units = strtoul(strstr(device.details, "compute units:") + 14, NULL, 10);

    model *m = model_new(r, 4 * units + 3, false);
    size_t volume = model_space(m, points), one = model_space(m, 1);
    stored(m, "u", volume, 1);
    temporary(m, "a", volume, 4);
    temporary(m, "b", volume, 4);
    stored(m, "most", one, 4);
    stored(m, "least", one, 4);
    model_add_body(m, "u", "a, b",
                   "for (int v = 0; v < 4; v++) {\n"
                   "a[v] = s * u[0] + v;\n"
                   "b[v] = u[0] * u[0] - v;\n"
                   "}",
                   split_body);
    model_add(m, RIFFLE_STAGE_MAX, "a", "most");
    model_add(m, RIFFLE_STAGE_MIN, "b", "least");
    model_add_body(m, "u, a, b, most, least", "u",
                   "for (int v = 0; v < 4; v++)\n"
                   "u[0] += s * (a[v] - most[v]) * (b[v] - least[v]) / 8;",
                   join_body);

    uint64_t before = allocated_bytes(r);
    model_check(m);
    assert_true(allocated_bytes(r) - before >= 4 * points * sizeof(double));
    rig_close(r);
}

static void senseless_descriptions_are_refused(void **state)
{
    rig *r = *state;
    riffle_kernel *kernel;
    model *m = scheme_new(r, 3, true, false, true);
    riffle_matrix *small = rig_matrix(r, 1, 1, 9, NULL);
    assert_broken(m->stages[2].in = "own, typo", "'model': stage 2: there is no field 'typo'");
    assert_broken(m->stages[2].in = "own, u", "'u' is on space 0");
    assert_broken(m->stages[2].out = "normal", "read only");
    assert_broken(m->stages[3].kind = RIFFLE_STAGE_APPLY_ADD, "'grad' is read before");
    assert_broken(m->stages[3].out = "rate", "cannot map the 2 variables");
    assert_broken(m->stages[3].out = "u", "input and output");
    assert_broken(m->stages[0].in = "weight", "only bodies");
    assert_broken(m->stages[0].matrix = m->stages[3].matrix, "blocks of 12 by 9");
    assert_broken(m->stages[0].matrix = small, "must be constant");
    assert_broken(m->stages[1].matrix = small, "but it has 9");
    assert_broken(m->stages[1].out = "rate", "has no faces");
    assert_broken(m->stages[0].kind = RIFFLE_STAGE_SUM, "one-point space");
    assert_broken(m->fields[U].matrix = small, "needs a matrix of 9 points");
    assert_broken(m->fields[NORMAL].matrix = NULL, "has no matrix");
    assert_broken(m->fields[RATE].matrix = m->fields[U].matrix, "share a matrix");
    assert_broken(m->fields[RATE].space = 3, "there are 3 spaces");
    assert_broken(m->fields[RATE].name = "s", "given twice");
    assert_broken(m->stages[1].flags = 1, "reserved");
    assert_broken(m->desc.reserved = 1, "reserved");
    assert_broken(m->desc.elements = 4, "have 3 elements");
}

static void senseless_faces_are_refused(void **state)
{
    rig *r = *state;
    riffle_faces *faces;
    riffle_link link = {0, 1, 0};
    riffle_faces_desc desc = {sizeof desc, 1, 1, {2}, &link, 1, (int32_t[]){1, 1}};
    assert_refused(r, r->api->faces_create(r->context, &desc, &faces), "does not permute");
    link.permutation = 2;
    assert_refused(r, r->api->faces_create(r->context, &desc, &faces), "permutation 2 of 1");
    link.offset = -2;
    assert_refused(r, r->api->faces_create(r->context, &desc, &faces), "negative");
    desc.face_count = RIFFLE_MAX_FACES + 1;
    assert_refused(r, r->api->faces_create(r->context, &desc, &faces), "face_count");
}

/* An argument picks one path: "off" or "require". A second picks tests by a pattern. */
int main(int argc, char **argv)
{
    const struct CMUnitTest paths[] = {
        cmocka_unit_test(a_lanewise_tensor_product_scheme_matches),
        cmocka_unit_test(a_dense_scheme_with_inactive_faces_matches),
        cmocka_unit_test(reductions_and_stored_faces_pass_over_gaps),
        cmocka_unit_test(a_body_works_on_its_own_copies),
        cmocka_unit_test(fields_may_share_a_matrix),
        cmocka_unit_test(random_chains_of_operators_match),
        cmocka_unit_test(long_dense_operators_match),
        cmocka_unit_test(long_reductions_match),
        cmocka_unit_test(powers_are_as_good_as_exp_and_log),
        cmocka_unit_test(a_gate_skips_only_shut_elements),
        cmocka_unit_test(a_gate_cannot_be_written),
        cmocka_unit_test(senseless_descriptions_are_refused),
        cmocka_unit_test(senseless_faces_are_refused),
    };
    const struct CMUnitTest once[] = {cmocka_unit_test(kernels_in_order_share_their_temporaries)};
    const struct CMUnitTest fused[] = {cmocka_unit_test(temporaries_beyond_local_memory_spill),
                                       cmocka_unit_test(fused_kernels_share_equal_tables)};

    int failures = 0;
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    unsetenv("RIFFLE_FUSION");
    if (argc < 2 || *argv[1] == 'o')
        failures += rig_run_tests(paths, "fusion=off gemm=generated") +
                    cmocka_run_group_tests(once, NULL, NULL);
    if (argc < 2 || *argv[1] == 'r')
        failures +=
            rig_run_tests(paths, "fusion=require") + cmocka_run_group_tests(fused, NULL, NULL);
    return failures != 0;
}
