/* Measures the backend's streaming operations against its own copy, in both precisions.
 *
 *     bench/bandwidth [--size MIB]
 *
 * A figure is the least traffic that the operation needs, over the wall time of the best of several
 * batches of runs. The environment picks the device (RIFFLE_DEVICE_TYPE and the like).
 */
#include <riffle/elementwise.h>
#include <riffle/lists.h>
#include <riffle/loader.h>
#include <riffle/random.h>
#include <riffle/reduce.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EXTENSION(b, NAME) (b)->api->extension(RIFFLE_##NAME##_EXTENSION, RIFFLE_##NAME##_REVISION)

/* The shape of a flow on cubic hexahedra. */
enum { POINTS = 64, VARS = 5 };
enum { BATCHES = 3, RUNS_PER_BATCH = 10, GPU_MIB = 1024, OTHER_MIB = 64, MAX_MIB = 1 << 20 };

typedef struct {
    const riffle_backend *api;
    riffle_context *context;
    size_t bytes, elements; /* of each matrix */
    riffle_matrix *x, *y;
    double copy_rate;
} bench;

static void die(const char *message)
{
    fprintf(stderr, "bandwidth: %s\n", message);
    exit(1);
}

static void check(const bench *b, riffle_status status)
{
    if (status != RIFFLE_OK)
        die(b->api->context_error(b->context));
}

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

/* The first line is the copy, against which the rest are set. */
static void report(bench *b, const char *name, double bytes, double seconds)
{
    double rate = bytes / seconds;
    if (b->copy_rate == 0)
        b->copy_rate = rate;
    printf("  %-26s %9.3f ms %9.1f GB/s %5.0f%%\n", name, 1e3 * seconds, 1e-9 * rate,
           100 * rate / b->copy_rate);
}

/* Destroys the kernel afterwards. */
static void measure(bench *b, const char *name, riffle_kernel *kernel)
{
    double best = INFINITY;
    check(b, b->api->kernel_run(kernel, 0, NULL, NULL));
    check(b, b->api->context_finish(b->context));
    for (int batch = 0; batch < BATCHES; batch++) {
        double start = now();
        for (int run = 0; run < RUNS_PER_BATCH; run++)
            check(b, b->api->kernel_run(kernel, 0, NULL, NULL));
        check(b, b->api->context_finish(b->context));
        best = fmin(best, (now() - start) / RUNS_PER_BATCH);
    }

    riffle_kernel_info info = {.size = sizeof info};
    check(b, b->api->kernel_info(kernel, &info));
    report(b, name, (double)info.bytes, best);
    b->api->kernel_destroy(kernel);
}

static riffle_matrix *matrix(bench *b, riffle_matrix_desc desc)
{
    riffle_matrix *result;
    desc.size = sizeof desc;
    check(b, b->api->matrix_create(b->context, &desc, &result));
    return result;
}

static riffle_kernel *random_kernel(bench *b, riffle_matrix *m, riffle_distribution distribution)
{
    const riffle_random_api *random = EXTENSION(b, RANDOM);
    riffle_random_desc desc = {sizeof desc, m, distribution,
                               .scale = distribution != RIFFLE_RANDOM_BITS};
    riffle_kernel *kernel;
    check(b, random->create(b->context, &desc, &kernel));
    return kernel;
}

static riffle_matrix *random_matrix(bench *b, riffle_matrix_desc desc)
{
    riffle_matrix *m = matrix(b, desc);
    riffle_kernel *fill =
        random_kernel(b, m, desc.type == RIFFLE_REAL ? RIFFLE_RANDOM_UNIFORM : RIFFLE_RANDOM_BITS);
    check(b, b->api->kernel_run(fill, 0, NULL, NULL));
    b->api->kernel_destroy(fill);
    return m;
}

static void measure_linear(bench *b)
{
    riffle_kernel *kernel;
    check(b, b->api->copy_create(b->context, b->y, b->x, &kernel));
    measure(b, "copy", kernel);
    check(b, b->api->axnpby_create(b->context, 2, (riffle_matrix *[]){b->y, b->x},
                                   (double[]){0.5, 0.25}, &kernel));
    measure(b, "axnpby", kernel);
}

static void measure_elementwise(bench *b, const char *name, const char *expression)
{
    const riffle_elementwise_api *elementwise = EXTENSION(b, ELEMENTWISE);
    riffle_operand operands[] = {
        {"x", .matrix = b->x}, {"y", b->y, .expression = expression}, {"a", .value = 0.5}};
    riffle_elementwise_desc desc = {sizeof desc, name, COUNT(operands), .operands = operands};
    riffle_kernel *kernel;
    check(b, elementwise->create(b->context, &desc, &kernel));
    measure(b, name, kernel);
}

static void measure_pointwise(bench *b)
{
    riffle_arg args[] = {{"x", .matrix = b->x}, {"y", RIFFLE_OUT, .matrix = b->y}};
    riffle_pointwise_desc desc = {
        .size = sizeof desc,
        .points = POINTS,
        .elements = b->elements,
        .arg_count = COUNT(args),
        .args = args,
        .body = RIFFLE_SOURCE("for (int v = 0; v < 5; v++) y[v] = x[v] / (1 + x[0]);")};
    riffle_kernel *kernel;
    check(b, b->api->pointwise_create(b->context, &desc, &kernel));
    measure(b, "pointwise x[v]/(1 + x[0])", kernel);
}

static void measure_reduction(bench *b, riffle_reduce_desc desc, riffle_reduce_output output)
{
    const riffle_reduce_api *reduce = EXTENSION(b, REDUCE);
    desc.size = sizeof desc;
    desc.output_count = 1;
    desc.outputs = &output;
    riffle_kernel *kernel;
    check(b, reduce->create(b->context, &desc, &kernel));
    measure(b, output.name, kernel);
}

static void measure_fields(bench *b)
{
    riffle_matrix_desc shape = {.points = POINTS, .vars = VARS, .elements = b->elements};
    b->x = random_matrix(b, shape);
    b->y = random_matrix(b, shape);
    measure_linear(b);
    measure_elementwise(b, "elementwise a*x", "a*x");
    measure_elementwise(b, "elementwise x*y + a*x", "x*y + a*x");
    measure_pointwise(b);

    riffle_arg args[] = {{"x", .matrix = b->x}, {"y", .matrix = b->y}};
    riffle_reduce_desc desc = {
        .points = POINTS, .elements = b->elements, .arg_count = 1, .args = args};
    measure_reduction(b, desc,
                      (riffle_reduce_output){"reduce sum", RIFFLE_REDUCE_SUM, VARS, "x[v]"});
    measure_reduction(b, desc,
                      (riffle_reduce_output){"reduce max", RIFFLE_REDUCE_MAX, VARS, "x[v]"});
    desc.arg_count = 2;
    measure_reduction(b, desc,
                      (riffle_reduce_output){"reduce dot", RIFFLE_REDUCE_SUM, VARS, "x[v]*y[v]"});
    measure(b, "random uniform", random_kernel(b, b->x, RIFFLE_RANDOM_UNIFORM));
    b->api->matrix_destroy(b->x);
    b->api->matrix_destroy(b->y);
}

static void measure_vector(bench *b)
{
    size_t count = b->elements * POINTS * VARS;
    riffle_matrix *x = random_matrix(b, (riffle_matrix_desc){.elements = count});
    riffle_arg arg = {"x", .matrix = x};
    measure_reduction(b, (riffle_reduce_desc){.elements = count, .arg_count = 1, .args = &arg},
                      (riffle_reduce_output){"reduce sum, vector", RIFFLE_REDUCE_SUM, 1, "x[0]"});
    measure(b, "random uniform, vector", random_kernel(b, x, RIFFLE_RANDOM_UNIFORM));
    measure(b, "random normal, vector", random_kernel(b, x, RIFFLE_RANDOM_NORMAL));
    b->api->matrix_destroy(x);
}

static void measure_scan(bench *b, riffle_type type, size_t item_bytes)
{
    const riffle_lists_api *lists = EXTENSION(b, LISTS);
    riffle_matrix_desc shape = {.elements = b->bytes / item_bytes, .type = type};
    riffle_scan_desc desc = {sizeof desc, random_matrix(b, shape), .out = matrix(b, shape)};
    riffle_kernel *kernel;
    check(b, lists->scan_create(b->context, &desc, &kernel));
    measure(b, "scan", kernel);
    b->api->matrix_destroy(desc.in);
    b->api->matrix_destroy(desc.out);
}

/* Rows of 0 to 7 reals. A run includes allocating its results. */
static void measure_lists(bench *b, size_t real_bytes)
{
    const riffle_lists_api *lists = EXTENSION(b, LISTS);
    size_t objects = b->bytes / real_bytes / 4;
    riffle_arg arg = {"x", .matrix = random_matrix(b, (riffle_matrix_desc){.elements = objects})};
    riffle_builder_desc desc = {
        sizeof desc,
        "rows",
        objects,
        1,
        1,
        &arg,
        &(riffle_list_spec){.name = "row"},
        .body = RIFFLE_SOURCE("for (int k = 0; k < (int)(8*x[0]); k++) APPEND(row, k*x[0]);")};
    riffle_builder *builder;
    check(b, lists->builder_create(b->context, &desc, &builder));

    riffle_list list;
    double best = INFINITY;
    for (int run = 0; run <= BATCHES; run++) {
        double start = now();
        check(b, lists->builder_run(builder, &list));
        best = fmin(best, now() - start);
        b->api->matrix_destroy(list.starts);
        b->api->matrix_destroy(list.values);
    }
    size_t bytes = (objects + list.total) * real_bytes + (objects + 1) * sizeof(int32_t);
    report(b, "list building", (double)bytes, best);
    lists->builder_destroy(builder);
    b->api->matrix_destroy(arg.matrix);
}

static void measure_precision(const riffle_backend *api, riffle_precision precision, size_t mib)
{
    char message[512];
    bench b = {.api = api};
    riffle_context_desc desc = {sizeof desc, .precision = precision};
    if (api->context_create(&desc, &b.context, message, sizeof message) != RIFFLE_OK)
        die(message);
    riffle_device_info device = {.size = sizeof device};
    check(&b, api->context_device(b.context, &device));

    int wide = precision == RIFFLE_DOUBLE;
    size_t real_bytes = wide ? sizeof(double) : sizeof(float);
    mib = mib ? mib : strcmp(device.kind, "gpu") == 0 ? GPU_MIB : OTHER_MIB;
    b.bytes = mib << 20;
    b.elements = b.bytes / real_bytes / POINTS / VARS;
    printf("%s, %s precision, %zu MiB a matrix\n", device.name, wide ? "double" : "single", mib);

    measure_fields(&b);
    measure_vector(&b);
    measure_scan(&b, wide ? RIFFLE_INT64 : RIFFLE_INT32, real_bytes);
    measure_lists(&b, real_bytes);
    api->context_destroy(b.context);
}

int main(int argc, char **argv)
{
    char *end = NULL;
    long mib = argc == 3 && strcmp(argv[1], "--size") == 0 ? strtol(argv[2], &end, 10) : 0;
    if (argc > 1 && (mib < 1 || mib > MAX_MIB || *end))
        die("usage: bandwidth [--size MIB], where MIB is the size of each matrix");

    char message[512];
    const riffle_backend *api;
    if (riffle_backend_load("opencl", &api, message, sizeof message) != RIFFLE_OK)
        die(message);
    measure_precision(api, RIFFLE_DOUBLE, (size_t)mib);
    measure_precision(api, RIFFLE_SINGLE, (size_t)mib);
    return 0;
}
