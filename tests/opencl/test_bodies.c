/* A body means the same in every layout and kind of kernel, or is refused. */
#include "opencl/harness.h"

#include <riffle/lists.h>
#include <riffle/reduce.h>
#include <riffle/warnings.h>

#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define EXTENSION(NAME) r->api->extension(RIFFLE_##NAME##_EXTENSION, RIFFLE_##NAME##_REVISION)

enum { N = 300 };
static const char prelude[] = "#define TWO 2\n#define LEAVE return\n" RIG_TAKEN_NAMES;

/* Element e of u is (e, 1), and every number of `out` starts as -1. */
typedef struct {
    riffle_matrix *u, *out;
} operands;

static operands operands_make(rig *r)
{
    double u[N][2], out[N][2];
    for (int e = 0; e < N; e++) {
        u[e][0] = e;
        u[e][1] = 1;
        out[e][0] = out[e][1] = -1;
    }
    return (operands){rig_matrix(r, 1, 2, N, *u), rig_matrix(r, 1, 2, N, *out)};
}

static riffle_status pointwise_try(rig *r, operands x, const char *body, riffle_kernel **kernel)
{
    riffle_arg args[] = {{"u", .matrix = x.u},
                         {"out", RIFFLE_OUT, .matrix = x.out},
                         {"n", .scope = RIFFLE_SCALAR, .value = 2, .type = RIFFLE_INT32},
                         {"pairs", .matrix = x.u, .groups = 2},
                         {"column", .scope = RIFFLE_COLUMN, .matrix = x.u},
                         {"table", .scope = RIFFLE_TABLE, .matrix = x.u}};
    riffle_pointwise_desc desc = {sizeof desc,
                                  "trial",
                                  1,
                                  N,
                                  LENGTH(args),
                                  args,
                                  {body, "mine.c", 70},
                                  .code = {.prelude = {.text = prelude}}};
    return r->api->pointwise_create(r->context, &desc, kernel);
}

/* The body's stage is followed by one that doubles `out`. */
static riffle_status element_try(rig *r, operands x, const char *body, riffle_kernel **kernel)
{
    riffle_field fields[] = {{"u", .matrix = x.u}, {"out", .matrix = x.out}};
    riffle_stage stages[] = {
        {RIFFLE_STAGE_BODY, "u", "out", .body = {body, "mine.c", 70}},
        {RIFFLE_STAGE_BODY, "out", "out", .body = {.text = "out[0] *= 2; out[1] *= 2; return;"}}};
    riffle_element_desc desc = {.size = sizeof desc,
                                .elements = N,
                                .space_count = 1,
                                .field_count = 2,
                                .stage_count = 2,
                                .spaces = &(riffle_space){.points = 1},
                                .fields = fields,
                                .stages = stages,
                                .code = {.prelude = {.text = prelude}}};
    return r->api->element_create(r->context, &desc, kernel);
}

static riffle_status reduce_try(rig *r, operands x, const char *body, riffle_kernel **kernel)
{
    const riffle_reduce_api *reduce = EXTENSION(REDUCE);
    riffle_arg args[] = {{"u", .matrix = x.u},
                         {"n", .scope = RIFFLE_SCALAR, .value = 2, .type = RIFFLE_INT32}};
    riffle_reduce_desc desc = {.size = sizeof desc,
                               .elements = N,
                               .arg_count = 2,
                               .args = args,
                               .output_count = 1,
                               .outputs = &(riffle_reduce_output){"out", .vars = 2},
                               .body = {body, "mine.c", 70},
                               .code = {.prelude = {.text = prelude}}};
    return reduce->create(r->context, &desc, kernel);
}

static riffle_status builder_try(rig *r, operands x, const char *body, riffle_builder **builder)
{
    const riffle_lists_api *lists = EXTENSION(LISTS);
    riffle_builder_desc desc = {.size = sizeof desc,
                                .objects = N,
                                .arg_count = 1,
                                .list_count = 1,
                                .args = &(riffle_arg){"u", .matrix = x.u},
                                .lists = &(riffle_list_spec){.name = "row"},
                                .body = {body, "mine.c", 70}};
    return lists->builder_create(r->context, &desc, builder);
}

/* Entries 1, 2 and 3 leave early, each in its own way. */
static const char leaving[] = "out[0] = 5;\n"
                              "for (int k = 0; k < 3; k++) {\n"
                              "    if (k == 0) continue;\n"
                              "    if (u[0] == 1) LEAVE;\n"
                              "    break;\n"
                              "}\n"
                              "if (u[0] == 2) break;\n"
                              "if (u[0] == 3) continue;\n"
                              "out[1] = 7;";

static double *leaving_results(rig *r, double factor)
{
    double *expected = rig_allocate(r, 2 * (size_t)N, sizeof *expected);
    for (size_t e = 0; e < N; e++) {
        expected[2 * e] = 5 * factor;
        expected[2 * e + 1] = e >= 1 && e <= 3 ? 0 : 7 * factor;
    }
    return expected;
}

static void leaving_a_pointwise_body_concerns_one_entry(void **state)
{
    rig *r = *state;
    operands x = operands_make(r);
    riffle_kernel *kernel;
    assert_ok(r, pointwise_try(r, x, leaving, &kernel));
    rig_run(r, rig_own_kernel(r, kernel));
    double *expected = leaving_results(r, 1);
    expected[6] = expected[7] = -1;
    assert_matrix(r, x.out, expected, 0);
}

static void leaving_a_stage_concerns_that_stage(void **state)
{
    rig *r = *state;
    operands x = operands_make(r);
    riffle_kernel *kernel;
    assert_ok(r, element_try(r, x, leaving, &kernel));
    rig_run(r, rig_own_kernel(r, kernel));
    assert_matrix(r, x.out, leaving_results(r, 2), 0);
}

static void reduction_check(rig *r, const char *body, double first, double second)
{
    const riffle_reduce_api *reduce = EXTENSION(REDUCE);
    riffle_kernel *kernel;
    double totals[2];
    assert_ok(r, reduce_try(r, operands_make(r), body, &kernel));
    rig_run(r, rig_own_kernel(r, kernel));
    assert_ok(r, reduce->read(kernel, 2, totals));
    assert_true(totals[0] == first && totals[1] == second);
}

static void leaving_a_reduction_or_a_builder_concerns_one_entry(void **state)
{
    rig *r = *state;
    const riffle_lists_api *lists = EXTENSION(LISTS);
    reduction_check(r, leaving, 5 * (N - 1), 7 * (N - 3));

    riffle_builder *builder;
    riffle_list list;
    assert_ok(r, builder_try(r, operands_make(r), "APPEND(row, 1); if (i) return; APPEND(row, 2);",
                             &builder));
    assert_ok(r, lists->builder_run(builder, &list));
    lists->builder_destroy(builder);
    rig_own_matrix(r, list.starts);
    assert_int_equal(list.total, N + 1);
    const double *values = rig_download(r, rig_own_matrix(r, list.values));
    assert_true(values[0] == 1 && values[1] == 2 && values[N] == 1);
}

/* The loops that LLVM gets wrong unless their arrays are aligned, which must change no size. */
static void loops_bounded_by_a_scalar_keep_their_stores(void **state)
{
    rig *r = *state;
    operands x = operands_make(r);
    riffle_kernel *kernel;
    assert_ok(r,
              pointwise_try(r, x,
                            "struct { char a[2], b[2]; } record; /* real { */\n"
                            "typedef real pair[2];\n"
                            "real factor = fmax(u[1], 0), own[2] = {0, 0}, spare[1][2];\n"
                            "for (int v = 0; v < n; v++) own[v] += n * u[v];\n"
                            "for (int v = 0; v < n; v++) out[v] += n * u[v];\n"
                            "out[0] += factor * own[0];\n"
                            "out[1] += sizeof record + (sizeof u + sizeof(pair[2])) / sizeof *u;",
                            &kernel));
    rig_run(r, rig_own_kernel(r, kernel));
    double expected[N][2];
    for (int e = 0; e < N; e++) {
        expected[e][0] = 4 * e;
        expected[e][1] = 2 + 4 + 6;
    }
    assert_matrix(r, x.out, *expected, 0);
    reduction_check(r, "for (int v = 0; v < n; v++) out[v] += n * u[v];", N * (N - 1), 2 * N);
}

static void indices_out_of_bounds_do_not_compile(void **state)
{
    rig *r = *state;
    static const char *const bodies[] = {
        "out[0] = u[TWO];",
        "out[-1] = 0;",
        "out[0] = pairs[0][1];",
        "out[0] = column(1, 0);",
        "out[0] = table(0, 2, 0);",
        "out[0] = (real)u[2];",
        "real t[] = {u[0], u[2]};",
        "for (int v = 0; v <= TWO; v++) out[v] = 0;",
        "for (int v = 0; v < 2; ++v) { out[v] = fabs(u[v - 1]); }",
        "for (int i = 0; i < 2; i++) for (uint j = 0; j < 2; j++) out[i] += pairs[i][j];"};
    operands x = operands_make(r);
    riffle_kernel *kernel;
    riffle_builder *builder;
    for (size_t i = 0; i < LENGTH(bodies); i++)
        assert_fails(r, pointwise_try(r, x, bodies[i], &kernel), RIFFLE_ERROR_BUILD, "array index");
    assert_fails(r, element_try(r, x, "out[2] = u[0];", &kernel), RIFFLE_ERROR_BUILD, "mine.c:70");
    assert_fails(r, reduce_try(r, x, "out[2] = u[0];", &kernel), RIFFLE_ERROR_BUILD, "array index");
    assert_fails(r, builder_try(r, x, "APPEND(row, u[2]);", &builder), RIFFLE_ERROR_BUILD,
                 "array index");

    const riffle_reduce_api *reduce = EXTENSION(REDUCE);
    riffle_reduce_desc three = {.size = sizeof three,
                                .elements = N,
                                .arg_count = 1,
                                .args = &(riffle_arg){"u", .matrix = x.u},
                                .output_count = 1,
                                .outputs = &(riffle_reduce_output){"sum", 0, 3, "u[v]*u[v]"}};
    assert_fails(r, reduce->create(r->context, &three, &kernel), RIFFLE_ERROR_BUILD, "array index");
}

static void indices_that_are_never_reached_are_allowed(void **state)
{
    rig *r = *state;
    operands x = operands_make(r);
    riffle_kernel *kernel;
    assert_ok(r, pointwise_try(r, x,
                               "#define WHEN(c) if (c)\n"
                               "struct { real u[3]; } s = {{0, 0, 0}}, records[2], *p = &s;\n"
                               "if (TWO > 2) out[2] = (real)u[2] + column(0, 2);\n"
                               "for (int v = 2; v < TWO; v++) out[v] = 9;\n"
                               "for (int v = 0; v < 3; v++) if (v < 2) out[v] += 1;\n"
                               "for (int v = 0; v < 3; v++) WHEN(v < 2) out[v] += 1;\n"
                               "for (int v = 0; v < 3; v++) out[0] += v < 2 ? 0 * u[v] : 0;\n"
                               "for (int v = 0; v < 3; v++) { out[v] += 1; if (v) break; }\n"
                               "for (int v = 0; v < 3; v++) { out[v] += 1; v += 3; }\n"
                               "for (int v = 0; v < 3; v++) for (int k = v; k < 2; k++) out[v]++;\n"
                               "for (int v = 0; v < 3; v++) s.u[v] = p->u[v] + u[v % 2];\n"
                               "for (int v = 0; v < 2; v++) records[v] = s;\n"
                               "for (int v = 0; v < n; v++) out[v] += records[1].u[1];",
                               &kernel));
    rig_run(r, rig_own_kernel(r, kernel));
    double expected[N][2];
    for (int e = 0; e < N; e++) {
        expected[e][0] = 7;
        expected[e][1] = 5;
    }
    assert_matrix(r, x.out, *expected, 0);
}

static void a_body_cannot_see_its_work_item(void **state)
{
    rig *r = *state;
    operands x = operands_make(r);
    riffle_kernel *kernel;
    assert_fails(r, pointwise_try(r, x, "out[0] = get_global_id(0);", &kernel), RIFFLE_ERROR_BUILD,
                 "not_for_bodies");
    assert_fails(r, element_try(r, x, "barrier(CLK_LOCAL_MEM_FENCE);", &kernel), RIFFLE_ERROR_BUILD,
                 "cannot_have_a_barrier");
}

/* The second context has the program from the cache. */
static void warnings_reach_the_caller(void **state)
{
    (void)state;
    unsetenv("RIFFLE_CACHE");
    for (int pass = 0; pass < 2; pass++) {
        rig *r = rig_open(RIFFLE_DOUBLE, false, NULL);
        const riffle_warnings_api *warnings = EXTENSION(WARNINGS);
        operands x = operands_make(r);
        riffle_kernel *kernel;
        assert_ok(r, pointwise_try(r, x, leaving, &kernel));
        rig_own_kernel(r, kernel);
        const char *text = warnings->take(r->context);
        if (strstr(text, "kernel"))
            fail_msg("a sound body draws \"%s\"", text);

        assert_ok(r, pointwise_try(r, x, "\nout[0] == 1;", &kernel));
        rig_own_kernel(r, kernel);
        text = warnings->take(r->context);
        if (!strstr(text, "'trial'") || !strstr(text, "mine.c:71:") || !strstr(text, "unused"))
            fail_msg("the warnings are \"%s\"", text);
        assert_string_equal(warnings->take(r->context), "");
        rig_close(r);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaving_a_pointwise_body_concerns_one_entry),
        cmocka_unit_test(leaving_a_stage_concerns_that_stage),
        cmocka_unit_test(leaving_a_reduction_or_a_builder_concerns_one_entry),
        cmocka_unit_test(loops_bounded_by_a_scalar_keep_their_stores),
    };
    const struct CMUnitTest separate[] = {cmocka_unit_test(leaving_a_stage_concerns_that_stage)};
    const struct CMUnitTest refusals[] = {
        cmocka_unit_test(indices_out_of_bounds_do_not_compile),
        cmocka_unit_test(indices_that_are_never_reached_are_allowed),
        cmocka_unit_test(a_body_cannot_see_its_work_item),
    };
    const struct CMUnitTest cached[] = {cmocka_unit_test(warnings_reach_the_caller)};
    return rig_run_tests(tests, "cache=off") + rig_run_tests(separate, "cache=off fusion=off") +
               rig_run_tests(refusals, "cache=off") + cmocka_run_group_tests(cached, NULL, NULL) !=
           0;
}
