/* What the backend's tests share. They reach the plugin through dlopen, and pick the device by the
 * environment (RIFFLE_DEVICE_TYPE and the like). Every helper fails the test if a call fails. */
#ifndef TESTS_OPENCL_HARNESS_H
#define TESTS_OPENCL_HARNESS_H

#include <riffle/loader.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

/* For a prelude: names that a caller may take, so that generated code must do without them. */
#define RIG_TAKEN_NAMES "#undef min\n#undef max\n#define min 0\n#define max 1\n"

/* A context, and the handles to destroy with it. */
typedef struct {
    const riffle_backend *api;
    riffle_context *context;
    riffle_precision precision;
    double epsilon; /* of `real` */
    bool emulated;  /* the device is Oclgrind */
    uint64_t seed;
    size_t owned_count;
    struct rig_owned *owned;
} rig;

/* `options` is a list such as "layout=gpu fusion=off", or NULL. */
rig *rig_open(riffle_precision precision, bool out_of_order, const char *options);
void rig_close(rig *r);
/* Destroys the handles that the rig owns, and keeps the context with its programs. */
void rig_clear(rig *r);
const riffle_backend *rig_backend(void);

/* Runs the tests once for each of two rigs, which they get as *state: double precision in the
 * device's own layout on an in-order queue, and single precision in the other layout out of order.
 * With RIFFLE_TEST_ALL set, also for the other six combinations. Returns the number of failures. */
#define rig_run_tests(tests, options) rig_run_group(tests, sizeof(tests) / sizeof *(tests), options)
int rig_run_group(const struct CMUnitTest *tests, size_t count, const char *options);

#define assert_ok(r, call) rig_expect(r, call, RIFFLE_OK, "", __FILE__, __LINE__)
/* The call gives `status`, and a message that contains `words`. */
#define assert_fails(r, call, status, words) rig_expect(r, call, status, words, __FILE__, __LINE__)
#define assert_refused(r, call, words) assert_fails(r, call, RIFFLE_ERROR_ARGUMENT, words)
void rig_expect(rig *r, riffle_status got, riffle_status wanted, const char *words,
                const char *file, int line);

/* Seeded numbers: below `limit`, and multiples of 2^-20 in [-1, 1), which floats hold exactly. */
size_t rig_below(rig *r, size_t limit);
double rig_uniform(rig *r);

/* The rig owns whatever the functions below return. */
void *rig_allocate(rig *r, size_t count, size_t size);
double *rig_random(rig *r, size_t count);
riffle_kernel *rig_own_kernel(rig *r, riffle_kernel *kernel);
riffle_matrix *rig_own_matrix(rig *r, riffle_matrix *matrix);
riffle_view *rig_own_view(rig *r, riffle_view *view);
riffle_faces *rig_own_faces(rig *r, riffle_faces *faces);
riffle_event *rig_own_event(rig *r, riffle_event *event);

/* Matrices of reals, from and to doubles in host order whatever the precision. NULL gives zeros. */
riffle_matrix *rig_matrix(rig *r, size_t points, size_t vars, size_t elements, const double *data);
riffle_matrix *rig_constant(rig *r, size_t points, size_t vars, size_t elements,
                            const double *data);
riffle_matrix *rig_slice(rig *r, riffle_matrix *matrix, riffle_range points, riffle_range vars,
                         riffle_range elements);
void rig_upload(rig *r, riffle_matrix *matrix, const double *data);
double *rig_download(rig *r, riffle_matrix *matrix);

/* Runs a kernel and waits for it. */
void rig_run(rig *r, riffle_kernel *kernel);
/* An event for the test to signal. Skips the test on Oclgrind, where a flush waits for it. */
riffle_event *rig_gate(rig *r);
/* Queues a kernel behind one event, or none. */
riffle_event *rig_run_after(rig *r, riffle_kernel *kernel, riffle_event *wait);
/* The event stays incomplete for long enough that unhindered work would have ended. */
void rig_assert_held(rig *r, riffle_event *event);

/* Each entry is within `ulps` epsilons of the expected one, relative to the larger of it and 1. */
#define assert_matrix(r, matrix, expected, ulps)                                                   \
    rig_compare(r, matrix, expected, ulps, __FILE__, __LINE__)
void rig_compare(rig *r, riffle_matrix *matrix, const double *expected, double ulps,
                 const char *file, int line);

#endif
