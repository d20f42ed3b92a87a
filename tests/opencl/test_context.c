/* Choosing devices, options, threads and the profile. */
#include "opencl/scaling.h"

#include <riffle/profile.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    int count;
    char last_name[256];
} census;

static void device_count(const riffle_device_info *device, void *user)
{
    census *c = user;
    c->count++;
    snprintf(c->last_name, sizeof c->last_name, "%s", device->name);
    assert_true(device->memory_bytes >= device->max_buffer_bytes && device->max_buffer_bytes);
    assert_non_null(strstr(device->details, "OpenCL version: "));
    assert_non_null(strstr(device->details, "image formats:"));
}

static census census_take(void)
{
    census c = {0};
    assert_int_equal(rig_backend()->devices_visit(device_count, &c, NULL, 0), RIFFLE_OK);
    return c;
}

/* Gives the device's name, or the reason for a failure. */
static riffle_status context_try(const char *key, const char *value, int rank, char answer[1024])
{
    const riffle_backend *api = rig_backend();
    riffle_context_desc desc = {
        sizeof desc, RIFFLE_SINGLE, 0, rank, 1, &(riffle_option){key, value}};
    riffle_device_info info = {.size = sizeof info};
    riffle_context *context;
    riffle_status status = api->context_create(&desc, &context, answer, 1024);
    assert_true((status == RIFFLE_OK) == (context != NULL));
    if (api->context_device(context, &info) == RIFFLE_OK)
        snprintf(answer, 1024, "%s", info.name);
    api->context_destroy(context);
    return status;
}

static void context_expect(const char *key, const char *value, riffle_status status,
                           const char *words)
{
    char answer[1024];
    assert_int_equal(context_try(key, value, 0, answer), status);
    if (!strstr(answer, words))
        fail_msg("'%s' lacks '%s'", answer, words);
}

/* Drivers are looked for once in a process, so this test comes first and forks. */
static void a_missing_driver_is_explained(void **state)
{
    (void)state;
    pid_t child = fork();
    if (!child) {
        char answer[1024];
        setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
        unsetenv("OCL_ICD_FILENAMES");
        riffle_status status = context_try("cache", "off", 0, answer);
        _exit(status != RIFFLE_ERROR_NO_DEVICE || !strstr(answer, "pocl-opencl-icd"));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void devices_are_found_by_name_index_and_rank(void **state)
{
    (void)state;
    census c = census_take();
    context_expect("device-id", c.last_name, RIFFLE_OK, c.last_name);
    context_expect("device-id", "0", RIFFLE_OK, "");
    context_expect("platform-id", "0", RIFFLE_OK, "");

    /* Ranks wrap round, and 840 is a multiple of any count up to 8. */
    char first[1024], wrapped[1024];
    assert_int_equal(context_try("device-id", "local-rank", 1, first), RIFFLE_OK);
    assert_int_equal(context_try("device-id", "local-rank", 841, wrapped), RIFFLE_OK);
    assert_string_equal(first, wrapped);
}

static void bad_options_explain_themselves(void **state)
{
    (void)state;
    context_expect("device-id", "99", RIFFLE_ERROR_NO_DEVICE, census_take().last_name);
    context_expect("platform-id", "nonesuch", RIFFLE_ERROR_NO_DEVICE, "platform-id 'nonesuch'");
    context_expect("device-type", "fpga", RIFFLE_ERROR_ARGUMENT, "all, gpu, cpu, accelerator");
    context_expect("device-type", "accelerator", RIFFLE_ERROR_NO_DEVICE, "install its driver");
    context_expect("device_id", "0", RIFFLE_ERROR_ARGUMENT, "no option 'device_id'");

    setenv("RIFFLE_FUSION", "maybe", 1);
    context_expect("fusion", "off", RIFFLE_ERROR_ARGUMENT, "RIFFLE_FUSION is 'maybe'");
    unsetenv("RIFFLE_FUSION");
}

static void *thread_work(void *options)
{
    rig *r = rig_open(RIFFLE_SINGLE, false, options);
    for (int i = 0; i < 20; i++)
        scaling_check(r, i);
    rig_close(r);
    return options;
}

/* PoCL's two devices share a platform. Elsewhere, two contexts share the one device. */
static void threads_use_a_context_each(void **state)
{
    (void)state;
    char other[1024];
    bool two = context_try("device-id", "1", 0, other) == RIFFLE_OK;
    char *options[] = {"cache=off device-id=0", two ? "cache=off device-id=1" : "cache=off"};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, thread_work, options[i]), 0);
    for (int i = 0; i < 2; i++) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_ptr_equal(result, options[i]);
    }
}

static void handles_outlive_their_context_and_stay_within_it(void **state)
{
    (void)state;
    rig *r = rig_open(RIFFLE_SINGLE, false, NULL), *other = rig_open(RIFFLE_SINGLE, false, NULL);
    riffle_matrix *x = rig_matrix(r, 1, 1, 2, (double[]){3, 4});
    riffle_kernel *kernel;
    assert_refused(other, scaling_try(other, x, &kernel), "another context");
    rig_close(other);

    float values[2];
    r->api->context_destroy(r->context);
    r->context = NULL;
    assert_int_equal(r->api->matrix_download(x, values), RIFFLE_OK);
    assert_true(values[0] == 3 && values[1] == 4);
    rig_close(r);
}

static void total_add(const riffle_profile_total *total, void *user)
{
    riffle_profile_total *sum = user;
    assert_string_equal(total->name, "scale/up");
    assert_string_equal(total->provider, "pointwise");
    sum->runs += total->runs;
    sum->bytes += total->bytes;
    sum->nanoseconds += total->nanoseconds;
}

static void run_add(const riffle_profile_run *run, void *user)
{
    assert_string_equal(run->queue, "compute");
    assert_true(run->start_ns <= run->end_ns);
    total_add(&(riffle_profile_total){0, run->name, run->provider, 1, run->end_ns - run->start_ns,
                                      run->bytes},
              user);
}

static void the_profile_counts_every_run(void **state)
{
    (void)state;
    rig *r = rig_open(RIFFLE_SINGLE, false, "profile=true");
    const riffle_profile_api *profile =
        r->api->extension(RIFFLE_PROFILE_EXTENSION, RIFFLE_PROFILE_REVISION);
    assert_null(r->api->extension(RIFFLE_PROFILE_EXTENSION, RIFFLE_PROFILE_REVISION + 1));
    assert_null(r->api->extension("nonesuch", 1));

    scaling_check(r, 5);
    assert_ok(r, profile->reset(r->context));
    for (int i = 0; i < 15; i++)
        scaling_check(r, 20);
    riffle_profile_total totals = {0}, runs = {0};
    assert_ok(r, profile->totals_visit(r->context, total_add, &totals));
    assert_ok(r, profile->runs_visit(r->context, run_add, &runs));
    assert_int_equal(totals.runs, 300);
    assert_int_equal(totals.bytes, 300 * (2 + 2) * sizeof(float));
    assert_true(totals.nanoseconds > 0);
    assert_memory_equal(&totals, &runs, sizeof runs);
    rig_close(r);

    r = rig_open(RIFFLE_SINGLE, false, NULL);
    assert_refused(r, profile->reset(r->context), "profile = true");
    rig_close(r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_driver_is_explained),
        cmocka_unit_test(devices_are_found_by_name_index_and_rank),
        cmocka_unit_test(bad_options_explain_themselves),
        cmocka_unit_test(threads_use_a_context_each),
        cmocka_unit_test(handles_outlive_their_context_and_stay_within_it),
        cmocka_unit_test(the_profile_counts_every_run),
    };

    /* The environment would override the options under test. */
    static const char *const overrides[] = {"RIFFLE_PLATFORM_ID", "RIFFLE_DEVICE_TYPE",
                                            "RIFFLE_DEVICE_ID", "RIFFLE_PROFILE"};
    for (size_t i = 0; i < sizeof overrides / sizeof *overrides; i++)
        unsetenv(overrides[i]);
    setenv("POCL_DEVICES", "pthread pthread", 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
