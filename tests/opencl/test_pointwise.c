/* Pointwise kernels, views and build errors. */
#include "opencl/window.h"

#include <math.h>

static riffle_status pointwise_try(rig *r, size_t points, size_t elements, size_t count,
                                   const riffle_arg *args, const char *body, riffle_kernel **kernel)
{
    riffle_pointwise_desc desc = {
        sizeof desc, "trial", points, elements, count, args, .body = {body, "body.cl", 10}};
    return r->api->pointwise_create(r->context, &desc, kernel);
}

static riffle_kernel *pointwise_make(rig *r, size_t points, size_t elements, size_t count,
                                     const riffle_arg *args, const char *body)
{
    riffle_kernel *kernel;
    assert_ok(r, pointwise_try(r, points, elements, count, args, body, &kernel));
    return rig_own_kernel(r, kernel);
}

static void scopes_check(rig *r, size_t elements, bool sliced)
{
    enum { POINTS = 3 };
    window x = window_draw(r, (shape){POINTS, 4, elements}, sliced);
    window y = window_draw(r, (shape){POINTS, 1, elements}, sliced);
    window z = window_draw(r, (shape){POINTS, 2, elements}, sliced);
    window each = window_draw(r, (shape){1, 1, elements}, sliced);
    window weight = window_draw(r, (shape){POINTS, 1, 1}, sliced);
    const riffle_arg args[] = {
        {"x", RIFFLE_IN, .matrix = x.slice, .groups = 2},
        {"y", RIFFLE_INOUT, .matrix = y.slice},
        {"z", RIFFLE_OUT, .matrix = z.slice},
        {"each", RIFFLE_IN, RIFFLE_PER_ELEMENT, .matrix = each.slice},
        {"weight", RIFFLE_IN, RIFFLE_PER_POINT, .matrix = weight.slice},
        {"t", RIFFLE_IN, RIFFLE_SCALAR, .value = 9},
        {"n", RIFFLE_IN, RIFFLE_SCALAR, .value = 3, .type = RIFFLE_INT32},
    };
    riffle_kernel *kernel = pointwise_make(r, POINTS, elements, 7, args,
                                           "y[0] += t * x[1][0];\n"
                                           "z[0] = each[0] * weight[0];\n"
                                           "z[1] = x[0][1] + n / 2;");
    assert_ok(r, r->api->kernel_bind(kernel, "t", 0.25));
    assert_refused(r, r->api->kernel_bind(kernel, "n", 0.5), "cannot hold 0.5");
    rig_run(r, kernel);

    for (size_t e = 0; e < elements; e++)
        for (size_t p = 0; p < POINTS; p++) {
            *window_at(&y, e * POINTS + p) += 0.25 * *window_at(&x, (4 * e + 2) * POINTS + p);
            *window_at(&z, 2 * e * POINTS + p) = *window_at(&each, e) * *window_at(&weight, p);
            *window_at(&z, (2 * e + 1) * POINTS + p) = *window_at(&x, (4 * e + 1) * POINTS + p) + 1;
        }
    assert_matrix(r, y.whole, y.values, 2);
    assert_matrix(r, z.whole, z.values, 2);
}

static void each_scope_reads_its_entry(void **state)
{
    static const size_t sizes[] = {0, 1, 7, 43, 86, 257};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        scopes_check(*state, sizes[i], false);
    for (int trial = 0; trial < 20; trial++)
        scopes_check(*state, rig_below(*state, 60), true);
}

/* They travel in one struct, which the host and the device must pad alike. */
static void scalars_of_any_types_lie_among_matrices(void **state)
{
    rig *r = *state;
    enum { N = 3, ARGS = 9 };
    static const riffle_type types[] = {RIFFLE_REAL, RIFFLE_FLOAT32, RIFFLE_INT32, RIFFLE_INT64};
    static const char *const names[ARGS] = {"a", "b", "c", "d", "e", "f", "g", "h", "y"};
    for (int trial = 0; trial < 3; trial++) {
        window y = window_draw(r, (shape){1, ARGS - 1, N}, true);
        size_t place = rig_below(r, ARGS);
        riffle_arg args[ARGS];
        for (size_t i = 0; i < ARGS - 1; i++)
            args[i + (i >= place)] =
                (riffle_arg){names[i], RIFFLE_IN, RIFFLE_SCALAR, .value = (double)i,
                             .type = types[rig_below(r, 4)]};
        args[place] = (riffle_arg){"y", RIFFLE_OUT, .matrix = y.slice};
        riffle_kernel *kernel = pointwise_make(r, 1, N, ARGS, args,
                                               "y[0] = a, y[1] = b, y[2] = c, y[3] = d;\n"
                                               "y[4] = e, y[5] = f, y[6] = g, y[7] = h;");
        size_t changed = rig_below(r, ARGS - 1);
        rig_run(r, kernel);
        assert_ok(r, r->api->kernel_bind(kernel, names[changed], -77));
        rig_run(r, kernel);
        for (size_t i = 0; i < (size_t)N * (ARGS - 1); i++)
            *window_at(&y, i) = i % (ARGS - 1) == changed ? -77 : (double)(i % (ARGS - 1));
        assert_matrix(r, y.whole, y.values, 0);
    }
}

static void columns_and_tables_are_reached_in_place(void **state)
{
    rig *r = *state;
    enum { N = 37 };
    window column = window_draw(r, (shape){4, 2, N}, true),
           table = window_draw(r, (shape){4, 1, 3}, true);
    const riffle_arg args[] = {
        {"u", RIFFLE_INOUT, RIFFLE_COLUMN, .matrix = column.slice},
        {"table", RIFFLE_IN, RIFFLE_TABLE, .matrix = table.slice},
    };
    rig_run(r, pointwise_make(r, 1, N, 2, args,
                              "for (int i = 0, j = 1; i < 4; i++, j--)\n"
                              "u(i, 1) = u(3 - i, 0) * table(i, 0, 1 + j++);"));
    for (size_t e = 0; e < N; e++)
        for (size_t i = 0; i < 4; i++)
            *window_at(&column, 8 * e + 4 + i) =
                *window_at(&column, 8 * e + 3 - i) * *window_at(&table, 8 + i);
    assert_matrix(r, column.whole, column.values, 2);
}

/* A CPU asks for short loops to be unrolled, whatever the body has asked for itself. */
static void short_loops_keep_their_meaning(void **state)
{
    rig *r = *state;
    enum { N = 37 };
    double *x = rig_random(r, N), *y = rig_allocate(r, (size_t)4 * N, sizeof *y);
    const riffle_arg args[] = {{"x", RIFFLE_IN, .matrix = rig_matrix(r, 1, 1, N, x)},
                               {"y", RIFFLE_OUT, .matrix = rig_matrix(r, 1, 4, N, NULL)}};
    rig_run(r, pointwise_make(r, 1, N, 2, args,
                              "for (int v = 0; v < 4; v++) for (int w = 1; w < 3; w++) y[v] += w;\n"
                              "#pragma unroll\n"
                              "for (int v = 0; v < 4; v++) y[v] += v;\n"
                              "_Pragma(\"unroll\") for (int v = 0; v < 4; v++) y[v] *= 2;\n"
                              "for (int v = 0; v < 4; v++) { y[v] = -y[v]; v += x[0] > 0; }"));
    for (size_t e = 0; e < N; e++)
        for (int v = 0; v < 4; v++)
            y[4 * e + v] = (x[e] > 0 && v % 2 ? 2 : -2) * (3 + v);
    assert_matrix(r, args[1].matrix, y, 0);
}

static void views_gather_and_scatter(void **state)
{
    rig *r = *state;
    enum { N = 19 };
    window from = window_draw(r, (shape){5, 2, 23}, true),
           to = window_draw(r, (shape){1, 2, 2 * N}, true);
    int32_t points[2 * N];
    int64_t elements[2 * N], reversed[2 * N];
    for (size_t i = 0; i < 2 * (size_t)N; i++) {
        points[i] = (int32_t)rig_below(r, 5);
        elements[i] = (int64_t)rig_below(r, 23);
        reversed[i] = 2 * N - 1 - (int64_t)i;
        for (size_t v = 0; v < 2; v++)
            *window_at(&to, 2 * reversed[i] + v) +=
                *window_at(&from, (2 * elements[i] + v) * 5 + points[i]);
    }

    riffle_arg args[] = {{.name = "x"}, {"y", .access = RIFFLE_INOUT}};
    riffle_view_desc read = {sizeof read, from.slice, 2, N, points, elements};
    riffle_view_desc written = {sizeof written, to.slice, 2, N, NULL, reversed};
    assert_ok(r, r->api->view_create(r->context, &read, &args[0].view));
    assert_ok(r, r->api->view_create(r->context, &written, &args[1].view));
    riffle_kernel *kernel = pointwise_make(r, 2, N, 2, args, "y[0] += x[0]; y[1] += x[1];");
    r->api->view_destroy(args[0].view);
    r->api->view_destroy(args[1].view);
    rig_run(r, kernel);
    assert_matrix(r, to.whole, to.values, 2);

    elements[7] = -1;
    assert_refused(r, r->api->view_create(r->context, &read, &args[0].view), "index 7");
}

static void headers_nest_and_nans_survive(void **state)
{
    rig *r = *state;
    const riffle_source headers[] = {
        {"#ifndef A\n#define A\n#include \"b.h\"\nreal twice(real x) { return TWO * x; }\n#endif",
         "a.h", 1},
        {"\xEF\xBB\xBF#ifndef B\r\n#define B\r\n # include \"a.h\" // back\r\n#define TWO "
         "2.0\r\n#endif\r\n",
         "b.h", 1},
        {"y[0] = y[0] != y[0] ? sizeof 0.5 : twice(y[0]);", "step.h", 1},
    };
    riffle_arg y = {"y", RIFFLE_INOUT, .matrix = rig_matrix(r, 1, 1, 2, (double[]){NAN, 3})};
    riffle_pointwise_desc desc = {
        .size = sizeof desc,
        .elements = 2,
        .arg_count = 1,
        .args = &y,
        .body = RIFFLE_SOURCE("/*\n#include \"a.h\"\n*/\n#include \"step.h\""),
        .code = {RIFFLE_SOURCE("#include \"a.h\"\n#include \"a.h\""), 3, headers}};
    riffle_kernel *kernel;
    assert_ok(r, r->api->pointwise_create(r->context, &desc, &kernel));
    rig_run(r, rig_own_kernel(r, kernel));
    /* Oclgrind drops the option that makes literals single. */
    double literal_size = r->precision == RIFFLE_DOUBLE || r->emulated ? 8 : 4;
    assert_matrix(r, y.matrix, ((double[]){literal_size, 6}), 0);
}

static void build_errors_cite_the_callers_lines(void **state)
{
    rig *r = *state;
    const riffle_source header = {"\n\n#ifdef BREAK\nint x = in_header;\n#endif\n", "helper.h", 1};
    riffle_pointwise_desc desc = {
        .size = sizeof desc,
        .name = "broken",
        .body = {"#if 0\n#include \"helper.h\"\n#endif\nint y = in_body;", "mine.c", 40},
        .code = {.header_count = 1, .headers = &header}};
    riffle_kernel *kernel;
    riffle_status status = r->api->pointwise_create(r->context, &desc, &kernel);
    assert_null(kernel);
    assert_fails(r, status, RIFFLE_ERROR_BUILD, "'broken'");
    assert_fails(r, status, RIFFLE_ERROR_BUILD, "mine.c:43:");

    desc.body.text = "#define BREAK\n#include \"helper.h\"";
    assert_fails(r, r->api->pointwise_create(r->context, &desc, &kernel), RIFFLE_ERROR_BUILD,
                 "helper.h:4:");
}

static void senseless_arguments_are_refused(void **state)
{
    rig *r = *state;
    riffle_matrix *m = rig_matrix(r, 2, 3, 4, NULL), *fixed = rig_constant(r, 2, 3, 4, NULL);
    const struct {
        riffle_arg arg;
        const char *words;
    } cases[] = {
        {{"2x", .matrix = m}, "not a C identifier"},
        {{"real", .matrix = m}, "reserved"},
        {{NULL, .matrix = m}, "has no name"},
        {{"first", .matrix = m}, "given twice"},
        {{"x", .matrix = m, .flags = 1}, "reserved"},
        {{.name = "x"}, "'x' has no matrix"},
        {{"x", RIFFLE_OUT, .matrix = fixed}, "constant"},
        {{"x", .matrix = m, .groups = 2}, "do not make 2 groups"},
        {{"x", RIFFLE_IN, RIFFLE_PER_ELEMENT, .matrix = m}, "needs 1 and 4"},
        {{"x", RIFFLE_OUT, RIFFLE_COLUMN, .matrix = m}, "read only"},
        {{"x", RIFFLE_IN, RIFFLE_SCALAR, .matrix = m}, "is a scalar"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        riffle_arg args[] = {{"first", .matrix = m}, cases[i].arg};
        riffle_kernel *kernel;
        assert_refused(r, pointwise_try(r, 2, 4, 2, args, "", &kernel), cases[i].words);
    }
}

static void an_output_may_not_overlap_an_input_at_a_shift(void **state)
{
    rig *r = *state;
    riffle_matrix *m = rig_matrix(r, 1, 2, 3, (double[]){1, 2, 3, 4, 5, 6});
    riffle_arg args[] = {
        {"x", .matrix = rig_slice(r, m, RIFFLE_ALL, RIFFLE_ALL, (riffle_range){0, 2})},
        {"y", RIFFLE_OUT, .matrix = rig_slice(r, m, RIFFLE_ALL, RIFFLE_ALL, (riffle_range){1, 2})}};
    riffle_kernel *kernel;
    assert_refused(r, pointwise_try(r, 1, 2, 2, args, "", &kernel), "'y' overlaps 'x'");

    args[1].matrix = rig_slice(r, m, RIFFLE_ALL, (riffle_range){1, 1}, (riffle_range){0, 2});
    rig_run(r, pointwise_make(r, 1, 2, 2, args, "y[0] = x[0] + x[1];"));
    assert_matrix(r, m, ((double[]){1, 3, 3, 7, 5, 6}), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_scope_reads_its_entry),
        cmocka_unit_test(scalars_of_any_types_lie_among_matrices),
        cmocka_unit_test(columns_and_tables_are_reached_in_place),
        cmocka_unit_test(short_loops_keep_their_meaning),
        cmocka_unit_test(views_gather_and_scatter),
        cmocka_unit_test(headers_nest_and_nans_survive),
        cmocka_unit_test(build_errors_cite_the_callers_lines),
        cmocka_unit_test(senseless_arguments_are_refused),
        cmocka_unit_test(an_output_may_not_overlap_an_input_at_a_shift),
    };
    return rig_run_tests(tests, NULL) != 0;
}
