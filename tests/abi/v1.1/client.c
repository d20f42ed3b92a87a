/* A client of the revisions that no example uses, frozen with the headers beside it. */
#include <riffle/exchange.h>
#include <riffle/loader.h>
#include <riffle/opencl.h>

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(holds) require(holds, #holds)
#define CHECK(call) require((call) == RIFFLE_OK, #call)

static const riffle_backend *api;
static const riffle_opencl_api *opencl;
static const riffle_exchange_api *exchange;

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

/* Adds 1 to the second variable of one entry, through an offset. */
static riffle_kernel *increment(riffle_context *context, riffle_matrix *u)
{
    riffle_program *program;
    riffle_kernel *kernel;
    riffle_matrix_info info = {.size = sizeof info};
    riffle_program_desc source = {
        sizeof source, .source = RIFFLE_SOURCE("kernel void add(global real *x) { x[0] += 1; }")};
    riffle_launch_desc launch = {sizeof launch,
                                 "add",
                                 1,
                                 {1},
                                 {1},
                                 1,
                                 &(riffle_parameter){.matrix = u},
                                 .offsets = &info.leading_dimension};
    CHECK(api->matrix_info(u, &info));
    CHECK(opencl->program_create(context, &source, &program));
    CHECK(opencl->launch_create(program, &launch, &kernel));
    opencl->program_destroy(program);
    return kernel;
}

/* Leaves 3 and 5 in the matrix. */
static void round_trip(riffle_context *context, riffle_matrix *u)
{
    riffle_kernel *kernels[3] = {NULL, increment(context, u)};
    float *in;
    const float *out;
    CHECK(exchange->upload_create(context, u, (void **)&in, &kernels[0]));
    CHECK(exchange->download_create(context, u, (const void **)&out, &kernels[2]));
    in[0] = 3, in[1] = 4;
    for (int i = 0; i < 3; i++)
        CHECK(api->kernel_run(kernels[i], 0, NULL, NULL));
    CHECK(api->context_finish(context));
    REQUIRE(out[0] == 3 && out[1] == 5);
    for (int i = 0; i < 3; i++)
        api->kernel_destroy(kernels[i]);
}

/* A second context stands in for a guest in another program's. */
static void guest_look(const riffle_context_desc *desc, riffle_context *host, riffle_matrix *u)
{
    char message[512];
    riffle_context *guest;
    riffle_matrix *shared;
    riffle_matrix_info info = {.size = sizeof info};
    CHECK(api->matrix_info(u, &info));
    riffle_adopt_desc pair = {sizeof pair, opencl->native_buffer(u),
                              1,           2,
                              1,           .leading_dimension = info.leading_dimension};
    CHECK(opencl->context_adopt(desc, opencl->native_queue(host), &guest, message, sizeof message));
    CHECK(opencl->matrix_adopt(guest, &pair, &shared));

    float got[2];
    uint32_t name = 1;
    size_t count;
    riffle_image_format format = {0, 0};
    CHECK(api->matrix_download(shared, got));
    REQUIRE(got[0] == 3 && got[1] == 5);
    riffle_status status = opencl->gl_buffer(u, &name);
    REQUIRE((status == RIFFLE_OK || status == RIFFLE_ERROR_UNSUPPORTED) && name == 0);
    CHECK(opencl->image_formats(guest, 0, 0, 1, &format, &count));
    REQUIRE(!count || (format.channel_order && format.channel_type));
    api->matrix_destroy(shared);
    api->context_destroy(guest);
}

/* Halves 3 and 5 until the first is below 1. */
static void halve(riffle_context *context, riffle_matrix *u)
{
    riffle_field fields[] = {{"u", .vars = 2, .matrix = u}, {"x", .vars = 2}, {.name = "large"}};
    riffle_stage stages[] = {
        {.in = "u",
         .out = "x, large",
         .body = RIFFLE_SOURCE("x[0] = u[0]; x[1] = u[1]; large[0] = 1;")},
        {.in = "x, large",
         .out = "x, large",
         .body =
             RIFFLE_SOURCE("x[0] /= 1 + large[0]; x[1] /= 1 + large[0]; large[0] = x[0] >= 1;")},
        {.in = "x", .out = "u", .body = RIFFLE_SOURCE("u[0] = x[0]; u[1] = x[1];")}};
    riffle_element_desc desc = {sizeof desc,
                                "halve",
                                1,
                                1,
                                3,
                                3,
                                0,
                                &(riffle_space){.points = 1},
                                fields,
                                stages,
                                .loop_count = 1,
                                .loops = &(riffle_loop){1, 1, 5, "large"}};
    riffle_kernel *kernel;
    float got[2];
    CHECK(api->element_create(context, &desc, &kernel));
    CHECK(api->kernel_run(kernel, 0, NULL, NULL));
    CHECK(api->matrix_download(u, got));
    REQUIRE(got[0] == 0.75f && got[1] == 1.25f);
    api->kernel_destroy(kernel);
}

int main(void)
{
    char message[512];
    riffle_context *context;
    riffle_context_desc desc = {sizeof desc, .precision = RIFFLE_SINGLE};
    CHECK(riffle_backend_load("opencl", &api, message, sizeof message));
    opencl = api->extension(RIFFLE_OPENCL_EXTENSION, RIFFLE_OPENCL_REVISION);
    exchange = api->extension(RIFFLE_EXCHANGE_EXTENSION, RIFFLE_EXCHANGE_REVISION);
    REQUIRE(opencl && exchange);
    CHECK(api->context_create(&desc, &context, message, sizeof message));

    riffle_matrix *u;
    riffle_matrix_desc pair = {sizeof pair, .vars = 2, .elements = 1};
    CHECK(api->matrix_create(context, &pair, &u));
    round_trip(context, u);
    guest_look(&desc, context, u);
    halve(context, u);
    api->matrix_destroy(u);
    api->context_destroy(context);
    return 0;
}
