/* As test_backend.c, for what the ABI has gained since release 1.0. */
#include "faults/trial.h"

#include <riffle/exchange.h>
#include <riffle/rebind.h>
#include <riffle/reduce.h>

#include <CL/cl.h>
#include <stdlib.h>

enum { U, V, NUMBER };

static riffle_status vectors_make(run *r)
{
    riffle_matrix_desc desc = {sizeof desc, .elements = 2, .data = (float[]){1, 2}};
    TRY(r->api->matrix_create(r->context, &desc, &r->m[U]));
    return r->api->matrix_create(r->context, &desc, &r->m[V]);
}

static riffle_status counting_run(run *r)
{
    riffle_stage stage = {
        .in = "u", .out = "u", .body = RIFFLE_SOURCE("u[0] += n*rf_element_index;")};
    riffle_element_desc desc = {sizeof desc,
                                "count",
                                2,
                                1,
                                1,
                                1,
                                1,
                                &(riffle_space){.points = 1},
                                &(riffle_field){"u", .matrix = r->m[U]},
                                &stage,
                                &(riffle_scalar){"n", 3},
                                .scalar_types = &(riffle_type){RIFFLE_INT32}};
    TRY(r->api->element_create(r->context, &desc, &r->k[1]));
    return r->api->kernel_run(r->k[1], 0, NULL, NULL);
}

static riffle_status grid_run(run *r)
{
    const riffle_rebind_api *rebind = EXTENSION(r, REBIND);
    TRY(vectors_make(r));
    TRY(counting_run(r));
    riffle_grid ring = {sizeof ring, {2}, .edges = {RIFFLE_EDGE_PERIODIC}};
    riffle_arg args[] = {{"to", RIFFLE_OUT, .matrix = r->m[V]},
                         {"from", .scope = RIFFLE_SHIFTED, .matrix = r->m[U]}};
    riffle_pointwise_desc desc = {
        sizeof desc,  "turn", 1, 2, 2, args, RIFFLE_SOURCE("to[0] = 2*from(0, 0, 1);"),
        .grid = &ring};
    TRY(r->api->pointwise_create(r->context, &desc, &r->k[0]));
    for (int turn = 0; turn < 2; turn++) {
        TRY(r->api->kernel_run(r->k[0], 0, NULL, NULL));
        TRY(rebind->swap(r->k[0], r->m[U], r->m[V]));
    }
    return result_check(r, U, 4, 20);
}

static void faults_in_grids_and_swaps_are_explained(void **state)
{
    (void)state;
    warm_trials_run(grid_run, false, "auto", "auto", 50);
}

/* Doubles u until it is at least 3. */
static riffle_status loop_run(run *r)
{
    TRY(vectors_make(r));
    riffle_field fields[] = {{"u", .matrix = r->m[U]}, {.name = "x"}, {.name = "low"}};
    riffle_stage stages[] = {
        {.in = "u", .out = "x, low", .body = RIFFLE_SOURCE("x[0] = u[0]; low[0] = x[0] < 3;")},
        {.in = "x, low",
         .out = "x, low",
         .body = RIFFLE_SOURCE("x[0] += low[0]*x[0]; low[0] = x[0] < 3;")},
        {.in = "x", .out = "u", .body = RIFFLE_SOURCE("u[0] = x[0];")}};
    riffle_element_desc desc = {sizeof desc,
                                "double",
                                2,
                                1,
                                3,
                                3,
                                0,
                                &(riffle_space){.points = 1},
                                fields,
                                stages,
                                .loop_count = 1,
                                .loops = &(riffle_loop){1, 1, 3, "low"}};
    TRY(r->api->element_create(r->context, &desc, &r->k[0]));
    TRY(r->api->kernel_run(r->k[0], 0, NULL, NULL));
    return result_check(r, U, 4, 4);
}

static void faults_in_loops_are_explained(void **state)
{
    (void)state;
    warm_trials_run(loop_run, false, "auto", "auto", 30);
    warm_trials_run(loop_run, true, "auto", "off", 50);
}

static riffle_status sums_run(run *r)
{
    TRY(vectors_make(r));
    riffle_view_desc view = {sizeof view, r->m[V], 1, 2, NULL, (int64_t[]){1, 1}};
    TRY(r->api->view_create(r->context, &view, &r->view));
    riffle_arg args[] = {{"to", RIFFLE_ADD, .view = r->view}, {"u", .matrix = r->m[U]}};
    riffle_pointwise_desc desc = {
        sizeof desc, "add", 1, 2, 2, args, .body = RIFFLE_SOURCE("to[0] = u[0];")};
    TRY(r->api->pointwise_create(r->context, &desc, &r->k[0]));
    TRY(r->api->kernel_run(r->k[0], 0, NULL, NULL));
    return result_check(r, V, 1, 5);
}

static void faults_in_sums_are_explained(void **state)
{
    (void)state;
    warm_trials_run(sums_run, false, "auto", "auto", 50);
}

/* v = (2, 3), and then u = u + v times its sum. */
static riffle_status krylov_run(run *r)
{
    const riffle_krylov_api *krylov = EXTENSION(r, KRYLOV);
    const riffle_reduce_api *reduce = EXTENSION(r, REDUCE);
    TRY(vectors_make(r));
    riffle_sparse_desc a = {sizeof a,       2, 2, (int64_t[]){0, 1, 2}, (int32_t[]){1, 0},
                            (float[]){1, 3}};
    TRY(krylov->sparse_create(r->context, &a, &r->sparse));
    riffle_sparse_product_desc product = {sizeof product, r->sparse, r->m[U], r->m[V], 1, 0};
    TRY(krylov->product_create(r->context, &product, &r->k[0]));

    riffle_matrix_desc one = {sizeof one, .elements = 1};
    TRY(r->api->matrix_create(r->context, &one, &r->m[NUMBER]));
    riffle_reduce_desc sum = {sizeof sum,
                              "sum",
                              1,
                              2,
                              1,
                              1,
                              &(riffle_arg){"u", .matrix = r->m[V]},
                              &(riffle_reduce_output){.expression = "u[0]"},
                              .result = r->m[NUMBER],
                              .on_device = 1};
    TRY(reduce->create(r->context, &sum, &r->k[1]));
    riffle_term terms[] = {{r->m[U], .factor = 1}, {r->m[V], 1, .numerator = r->m[NUMBER]}};
    TRY(krylov->axnpby_create(r->context, 2, terms, &r->k[2]));
    TRY(r->api->ordered_create(r->context, 3, r->k, &r->k[3]));
    TRY(r->api->kernel_run(r->k[3], 0, NULL, NULL));
    return result_check(r, U, 11, 17);
}

static void faults_in_the_krylov_pieces_are_explained(void **state)
{
    (void)state;
    warm_trials_run(krylov_run, true, "auto", "auto", 100);
}

static riffle_status increment_make(run *r, riffle_kernel **kernel)
{
    const riffle_opencl_api *opencl = EXTENSION(r, OPENCL);
    riffle_matrix_info info = {.size = sizeof info};
    TRY(r->api->matrix_info(r->m[V], &info));
    riffle_program_desc program = {
        sizeof program, .source = RIFFLE_SOURCE("kernel void add(global real *x) { x[0] += 1; }")};
    riffle_launch_desc launch = {sizeof launch,
                                 "add",
                                 1,
                                 {1},
                                 {1},
                                 1,
                                 &(riffle_parameter){.matrix = r->m[V]},
                                 .offsets = &info.leading_dimension};
    TRY(opencl->program_create(r->context, &program, &r->program));
    return opencl->launch_create(r->program, &launch, kernel);
}

/* Two numbers go up, the second gains 1 through an offset, and they come down. */
static riffle_status copies_run(run *r)
{
    const riffle_exchange_api *exchange = EXTENSION(r, EXCHANGE);
    const riffle_rebind_api *rebind = EXTENSION(r, REBIND);
    riffle_matrix_desc pair = {sizeof pair, .vars = 2, .elements = 1};
    float *in;
    const float *out;
    TRY(r->api->matrix_create(r->context, &pair, &r->m[U]));
    TRY(r->api->matrix_create(r->context, &pair, &r->m[V]));
    TRY(exchange->upload_create(r->context, r->m[U], (void **)&in, &r->k[0]));
    TRY(increment_make(r, &r->k[1]));
    TRY(rebind->swap(r->k[1], r->m[U], r->m[V]));
    TRY(exchange->download_create(r->context, r->m[U], (const void **)&out, &r->k[2]));
    TRY(r->api->ordered_create(r->context, 3, r->k, &r->k[3]));

    in[0] = 3, in[1] = 4;
    TRY(r->api->kernel_run(r->k[3], 0, NULL, &r->done));
    TRY(r->api->event_wait(r->done));
    assert_true(out[0] == 3 && out[1] == 5);
    return RIFFLE_OK;
}

static void faults_in_copies_and_offsets_are_explained(void **state)
{
    (void)state;
    warm_trials_run(copies_run, false, "auto", "auto", 50);
}

/* What a program of its own would hold. */
static struct {
    cl_command_queue queue;
    cl_mem buffer;
    riffle_native_parameter natives[3];
} host;

static riffle_status adoption_run(run *r)
{
    const riffle_opencl_api *opencl = EXTENSION(r, OPENCL);
    riffle_context_desc desc = {
        sizeof desc, RIFFLE_SINGLE, 0, 0, 1, &(riffle_option){"cache", "off"}};
    TRY(opencl->context_adopt(&desc, host.queue, &r->context, r->message, sizeof r->message));

    size_t count;
    uint32_t name;
    riffle_adopt_desc pair = {sizeof pair, host.buffer, .elements = 2};
    TRY(opencl->matrix_adopt(r->context, &pair, &r->m[U]));
    TRY(opencl->gl_buffer(r->m[U], &name));
    assert_int_equal(name, faults()->gl_name);
    TRY(opencl->image_formats(r->context, 0, 0, 0, NULL, &count));
    return result_check(r, U, 1, 2);
}

static riffle_status image_run(run *r)
{
    const riffle_opencl_api *opencl = EXTENSION(r, OPENCL);
    riffle_program_desc program = {
        sizeof program,
        .source = RIFFLE_SOURCE("kernel void look(read_only image2d_t i, sampler_t s) {}")};
    riffle_launch_desc launch = {
        sizeof launch, "look", 1, {1}, {1}, 2, (riffle_parameter[2]){{0}}, .natives = host.natives};
    TRY(opencl->program_create(r->context, &program, &r->program));
    return opencl->launch_create(r->program, &launch, &r->k[0]);
}

/* Returns whether the device has images. The wrappers count all but those and samplers. */
static bool host_open(run *r)
{
    const riffle_opencl_api *opencl = EXTENSION(r, OPENCL);
    assert_int_equal(context_open(r, false, 1, &(riffle_option){"cache", "off"}), RIFFLE_OK);
    cl_context cl = opencl->native_context(r->context);
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    host.queue = opencl->native_queue(r->context);
    host.buffer =
        clCreateBuffer(cl, CL_MEM_COPY_HOST_PTR, 2 * sizeof(float), (float[]){1, 2}, NULL);
    host.natives[0].image = clCreateImage(
        cl, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL, NULL);
    host.natives[1].sampler =
        clCreateSampler(cl, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
    faults()->objects += (host.natives[0].image != NULL) + (host.natives[1].sampler != NULL);
    return host.natives[0].image;
}

static void host_close(run *r)
{
    clReleaseMemObject(host.buffer);
    if (host.natives[0].image)
        clReleaseMemObject(host.natives[0].image);
    if (host.natives[1].sampler)
        clReleaseSampler(host.natives[1].sampler);
    context_close(r);
}

static void faults_as_a_guest_are_explained(void **state)
{
    (void)state;
    run owner = {.api = riffle_backend_entry(RIFFLE_ABI_VERSION)}, guest = {.api = owner.api};
    bool has_images = host_open(&owner);
    faults()->gl_name = 7;
    long n = 1;
    for (bool more = true; more; n++) {
        more = trial_run(&guest, adoption_run, n, false);
        guest.api->context_destroy(guest.context);
        guest.context = NULL;
    }
    faults()->gl_name = 0;
    assert_true(n > 50);

    for (n = 0; has_images && (trial_run(&owner, image_run, n, false) || !n);)
        n++;
    assert_true(n > 15 || !has_images);
    host_close(&owner);
}

/* A device that shares with OpenGL is played by the wrappers. */
static void a_buffer_that_opengl_lacks_has_no_name(void **state)
{
    (void)state;
    run r = {.api = riffle_backend_entry(RIFFLE_ABI_VERSION)};
    const riffle_opencl_api *opencl = EXTENSION(&r, OPENCL);
    faults()->gl_name = 7;
    host_open(&r);
    uint32_t name;
    assert_int_equal(vectors_make(&r), RIFFLE_OK);
    assert_int_equal(opencl->gl_buffer(r.m[U], &name), RIFFLE_OK);
    assert_int_equal(name, 0);

    faults()->gl_name = 0;
    riffle_adopt_desc pair = {sizeof pair, host.buffer, .elements = 2};
    assert_int_equal(opencl->matrix_adopt(r.context, &pair, &r.m[NUMBER]), RIFFLE_OK);
    assert_int_equal(opencl->gl_buffer(r.m[NUMBER], &name), RIFFLE_OK);
    assert_int_equal(name, 0);
    handles_destroy(&r);
    host_close(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_in_grids_and_swaps_are_explained),
        cmocka_unit_test(faults_in_loops_are_explained),
        cmocka_unit_test(faults_in_sums_are_explained),
        cmocka_unit_test(faults_in_the_krylov_pieces_are_explained),
        cmocka_unit_test(faults_in_copies_and_offsets_are_explained),
        cmocka_unit_test(faults_as_a_guest_are_explained),
        cmocka_unit_test(a_buffer_that_opengl_lacks_has_no_name),
    };
    unsetenv("RIFFLE_CACHE");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
