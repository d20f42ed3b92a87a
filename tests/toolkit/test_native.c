#include "toolkit/suite.h"

#include <riffle/opencl.h>

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char source[] =
    "#include \"mirror.h\"\n"
    "kernel void reverse(global real *x, local real *group, real factor)\n"
    "{\n"
    "    group[get_local_id(0)] = x[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    x[get_global_id(0)] = factor*group[MIRROR] + FROM_DEFINE + FROM_OPTION;\n"
    "}\n"
    "kernel void number(global int *x)\n"
    "{\n"
    "    x[get_global_id(1)*get_global_size(0) + get_global_id(0)] = get_global_id(1);\n"
    "}\n";

static riffle_program *make_program(rig *r)
{
    const riffle_opencl_api *opencl = EXTENSION(OPENCL);
    riffle_source header = {"#define MIRROR (get_local_size(0) - 1 - get_local_id(0))", "mirror.h",
                            1};
    riffle_program_desc desc = {sizeof desc,
                                {source, "mine.cl", 1},
                                1,
                                1,
                                &(riffle_option){"FROM_DEFINE", "2"},
                                &header,
                                "-DFROM_OPTION=3 -Dn=64 -Dbias=0.5"};
    riffle_program *program;
    assert_ok(r, opencl->program_create(r->context, &desc, &program));
    return program;
}

static void native_program_lists_its_kernels(void **state)
{
    const riffle_opencl_api *opencl = EXTENSION(OPENCL);
    riffle_program *program = make_program(*state);
    size_t first = strcmp(opencl->program_kernel_name(program, 0), "reverse") != 0;
    assert_string_equal(opencl->program_kernel_name(program, first), "reverse");
    assert_string_equal(opencl->program_kernel_name(program, 1 - first), "number");
    assert_null(opencl->program_kernel_name(program, 2));
    opencl->program_destroy(program);
}

static void native_launches_are_ordinary_kernels(void **state)
{
    rig *r = *state;
    const riffle_opencl_api *opencl = EXTENSION(OPENCL);
    riffle_matrix *x = rig_matrix(r, 1, 1, 4, (double[]){1, 2, 3, 4});
    riffle_matrix *rows = integer_matrix(r, RIFFLE_INT32, 6, NULL);
    riffle_parameter parameters[] = {{.matrix = x}, {.local_bytes = 16}, {.name = "factor"}};
    riffle_parameter only = {.matrix = rows};
    riffle_launch_desc descs[] = {
        {sizeof *descs, "reverse", 1, {4}, {2}, 3, .parameters = parameters},
        {sizeof *descs, "reverse", 1, {0}, {2}, 3, .parameters = parameters},
        {sizeof *descs, "number", 2, {2, 3}, {0}, 1, .parameters = &only}};

    riffle_program *program = make_program(r);
    riffle_kernel *launches[LENGTH(descs)], *all;
    for (size_t n = 0; n < LENGTH(descs); n++) {
        assert_ok(r, opencl->launch_create(program, &descs[n], &launches[n]));
        rig_own_kernel(r, launches[n]);
    }
    opencl->program_destroy(program);
    assert_ok(r, r->api->ordered_create(r->context, LENGTH(descs), launches, &all));
    assert_ok(r, r->api->kernel_bind(rig_own_kernel(r, all), "factor", 10));
    rig_run(r, all);
    assert_matrix(r, x, ((double[]){25, 15, 45, 35}), 0);
    assert_memory_equal(integer_download(r, rows), ((int64_t[]){0, 0, 1, 1, 2, 2}), 48);
}

static void native_handles_work_with_opencl(void **state)
{
    rig *r = *state;
    const riffle_opencl_api *opencl = EXTENSION(OPENCL);
    if (r->emulated)
        skip();
    cl_command_queue queue = opencl->native_queue(r->context);
    cl_device_id device;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    assert_ptr_equal(device, opencl->native_device(r->context));

    riffle_matrix *x = rig_matrix(r, 1, 1, 1, (double[]){0});
    riffle_kernel *kernel = blend_kernel(r, x, 0, rig_matrix(r, 1, 1, 1, (double[]){3}), 1);
    cl_event theirs = clCreateUserEvent(opencl->native_context(r->context), NULL);
    riffle_event *gate;
    assert_ok(r, opencl->event_import(r->context, theirs, &gate));
    riffle_event *done = rig_run_after(r, kernel, rig_own_event(r, gate));
    rig_assert_held(r, done);
    assert_int_equal(clSetUserEventStatus(theirs, CL_COMPLETE), CL_SUCCESS);
    clReleaseEvent(theirs);

    union {
        double wide;
        float narrow;
    } got;
    bool wide = r->precision == RIFFLE_DOUBLE;
    cl_event ours = opencl->native_event(done);
    assert_int_equal(clEnqueueReadBuffer(queue, opencl->native_buffer(x), CL_TRUE, 0, wide ? 8 : 4,
                                         &got, 1, &ours, NULL),
                     CL_SUCCESS);
    assert_true((wide ? got.wide : got.narrow) == 3);
}

static void native_refuses_bad_requests(void **state)
{
    rig *r = *state;
    const riffle_opencl_api *opencl = EXTENSION(OPENCL);
    riffle_program *program;
    riffle_program_desc broken = {sizeof broken,
                                  .source = {"kernel void f(void)\n{ oops; }", "mine.cl", 10}};
    assert_fails(r, opencl->program_create(r->context, &broken, &program), RIFFLE_ERROR_BUILD,
                 "mine.cl:11");

    program = make_program(r);
    riffle_parameter x = {.matrix = integer_matrix(r, RIFFLE_INT32, 6, NULL)};
    const struct {
        riffle_launch_desc desc;
        const char *words;
    } cases[] = {{{0, "missing", 1, {1}, {0}, 1, .parameters = &x}, "'missing'"},
                 {{0, "reverse", 1, {1}, {0}, 1, .parameters = &x}, "3 parameters"},
                 {{0, "number", 4, {1}, {0}, 1, .parameters = &x}, "dimensions"},
                 {{0, "number", 1, {6}, {4}, 1, .parameters = &x}, "divide"},
                 {{0, "number", 1, {1 << 20}, {1 << 20}, 1, .parameters = &x}, "at most"}};
    for (size_t n = 0; n < LENGTH(cases); n++) {
        riffle_kernel *kernel;
        riffle_launch_desc desc = cases[n].desc;
        desc.size = sizeof desc;
        assert_refused(r, opencl->launch_create(program, &desc, &kernel), cases[n].words);
    }
    opencl->program_destroy(program);
}

/* Its own context has no cache, since a binary need not say what its kernels take. */
static void native_launches_must_suit_their_kernels(void **state)
{
    rig *r = rig_open(((rig *)*state)->precision, false, "cache=off");
    const riffle_opencl_api *opencl = EXTENSION(OPENCL);
    riffle_program *program;
    riffle_program_desc source = {
        sizeof source,
        .source = RIFFLE_SOURCE("kernel __attribute__((reqd_work_group_size(2, 1, 1)))\n"
                                "void fill(global real *x, long n, local int *spare)\n"
                                "{ x[get_global_id(0)] = n * get_local_size(0); }")};
    assert_ok(r, opencl->program_create(r->context, &source, &program));

    riffle_parameter x = {.matrix = rig_matrix(r, 1, 1, 2, NULL)}, spare = {.local_bytes = 8};
    riffle_parameter n = {.value = 7, .type = RIFFLE_INT64};
    const struct {
        riffle_parameter parameters[3];
        size_t local;
        const char *words;
    } cases[] = {{{n, x, spare}, 2, "parameter 0 takes a matrix, but is given a scalar"},
                 {{x, n, x}, 2, "parameter 2 takes local memory"},
                 {{x, {.value = 7}, spare}, 2, "parameter 1 is declared as long"},
                 {{x, n, {.local_bytes = 1 << 30}}, 2, "bytes of local memory"},
                 {{x, n, spare}, 1, "requires work-groups of 2 by 1 by 1"}};
    riffle_kernel *kernel;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        riffle_launch_desc desc = {
            sizeof desc, "fill", 1, {2}, {cases[i].local}, 3, .parameters = cases[i].parameters};
        assert_refused(r, opencl->launch_create(program, &desc, &kernel), cases[i].words);
    }

    riffle_launch_desc desc = {
        sizeof desc, "fill", 1, {2}, {0}, 3, .parameters = (riffle_parameter[]){x, n, spare}};
    assert_ok(r, opencl->launch_create(program, &desc, &kernel));
    rig_run(r, rig_own_kernel(r, kernel));
    assert_matrix(r, x.matrix, ((double[]){14, 14}), 0);
    opencl->program_destroy(program);
    rig_close(r);
}

static void native_programs_see_changes_to_files(void **state)
{
    rig *r = *state;
    const riffle_opencl_api *opencl = EXTENSION(OPENCL);
    char path[] = "/tmp/riffle-header-XXXXXX", text[200];
    close(mkstemp(path));
    snprintf(text, sizeof text, "#include \"%s\"\nkernel void NAME(void) {}", path);
    const char *names[] = {"first", "second"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        FILE *file = fopen(path, "w");
        fprintf(file, "#define NAME %s\n", names[i]);
        fclose(file);
        riffle_program *program;
        riffle_program_desc desc = {sizeof desc, .source = RIFFLE_SOURCE(text)};
        assert_ok(r, opencl->program_create(r->context, &desc, &program));
        assert_string_equal(opencl->program_kernel_name(program, 0), names[i]);
        opencl->program_destroy(program);
    }
    remove(path);
}

SUITE(native, cmocka_unit_test(native_program_lists_its_kernels),
      cmocka_unit_test(native_launches_are_ordinary_kernels),
      cmocka_unit_test(native_handles_work_with_opencl),
      cmocka_unit_test(native_refuses_bad_requests),
      cmocka_unit_test(native_launches_must_suit_their_kernels),
      cmocka_unit_test(native_programs_see_changes_to_files));
