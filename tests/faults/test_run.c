/* Fails each of the backend's OpenCL calls and allocations in turn, during a whole `riffle run`,
 * and under a program that makes every call of the solver's library that reaches a device. */
#include "batch/run.h"
#include "support/boxmesh.h"
#include "support/sandbox.h"

#include "faults/faults.h"

#include <riffle/flow.h>
#include <riffle/loader.h>

#include <stdio.h>
#include <unistd.h>

static const char config[] =
    "[constants]\ngamma = 1.4\nweight = 1\n"
    "[solver]\nsystem = euler\norder = 1\n"
    "[solver-time-integrator]\nscheme = euler\ntend = 0.02\ndt = 0.01\n"
    "[soln-bcs-wall]\ntype = slp-adia-wall\n"
    "[soln-ics]\nrho = 1 + 0.1*sin(x)\nu = 1\nv = 0\np = 1\n"
    "[soln-plugin-integrate]\nnsteps = 2\nfile = mass.csv\nint-m = weight*rho\n";

/* Every run gets this one context, so that its programs are built once. */
static riffle_context *shared_context;

static riffle_status context_lend(const riffle_context_desc *desc, riffle_context **context,
                                  char *message, size_t message_size)
{
    const riffle_backend *api = riffle_backend_entry(RIFFLE_ABI_VERSION);
    if (!shared_context && api->context_create(desc, &shared_context, message, message_size))
        fail_msg("%s", message);
    *context = shared_context;
    return RIFFLE_OK;
}

static void context_take_back(riffle_context *context)
{
    faults()->countdown = 0;
    assert_int_equal(riffle_backend_entry(RIFFLE_ABI_VERSION)->context_finish(context), RIFFLE_OK);
}

/* These two stand in for the loader. */
riffle_status riffle_backend_load(const char *name, const riffle_backend **backend, char *message,
                                  size_t message_size)
{
    (void)name, (void)message, (void)message_size;
    static riffle_backend table;
    table = *riffle_backend_entry(RIFFLE_ABI_VERSION);
    table.context_create = context_lend;
    table.context_destroy = context_take_back;
    *backend = &table;
    return RIFFLE_OK;
}

size_t riffle_backend_list(char *names, size_t names_size)
{
    g_strlcpy(names, "opencl", names_size);
    return 1;
}

/* Each returns the reason for a failure, to g_free. */
static char *run_as_command(void)
{
    const run_options options = {.mesh = "mesh.msh", .config = "case.ini"};
    g_autoptr(GError) error = NULL;
    return run_case(&COMM_ALONE, &options, &error) ? NULL : g_strdup(error->message);
}

static riffle_status steer(riffle_flow *flow)
{
    double u[3 * 3 * 4 * 4];
    riffle_status status = riffle_flow_step(flow, 1);
    status = status ? status : riffle_flow_get_state(flow, RIFFLE_PRIMITIVE, u, G_N_ELEMENTS(u));
    status = status ? status : riffle_flow_set_state(flow, RIFFLE_PRIMITIVE, u, G_N_ELEMENTS(u));
    status = status ? status : riffle_flow_set_constant(flow, "weight", 2);
    status = status ? status : riffle_flow_run(flow, INFINITY);
    status = status ? status : riffle_flow_finish(flow);
    return status ? status : riffle_flow_write(flow, "last.pyfrs");
}

static char *run_as_program(void)
{
    riffle_flow_desc desc = {sizeof desc, .mesh.name = "mesh.msh", .config.name = "case.ini",
                             .adjustable_count = 1, .adjustable = (const char *[]){"weight"}};
    riffle_flow *flow = NULL;
    riffle_status status = riffle_flow_open(&desc, &flow);
    assert_true(!flow == (status != RIFFLE_OK));
    status = status ? status : steer(flow);
    char *reason = status ? g_strdup(riffle_flow_error()) : NULL;
    if (status && status != RIFFLE_ERROR_MEMORY && status != RIFFLE_ERROR_DEVICE)
        fail_msg("status %d, for: %s", status, reason);
    /* No later call may pass for a success, or lose the reason. */
    if (flow && status) {
        assert_int_not_equal(riffle_flow_write(flow, "last.pyfrs"), RIFFLE_OK);
        assert_true(faults_explained_by(riffle_flow_error()));
    }
    riffle_flow_close(flow);
    return reason;
}

/* Returns whether the run was long enough to reach its nth call. */
static bool trial_run(char *(*run)(void), long n)
{
    (void)remove("mass.csv");
    faults_arm(n);
    g_autofree char *reason = run();
    const char *failed = faults()->failed;
    if (reason ? !faults_explained_by(reason) : failed != NULL)
        fail_msg("call %ld, %s, gave: %s", n, failed ? failed : "none",
                 reason ? reason : "success");
    return failed;
}

static void fail_each_call(char *(*run)(void))
{
    g_autoptr(sandbox) box = sandbox_new();
    assert_int_equal(chdir(box->folder), 0);
    const boxmesh mesh = {.shape = SHAPE_QUAD, .cells = {3}, .sides = {[1] = {"wall", "wall"}}};
    assert_true(boxmesh_write(&mesh, "mesh.msh", NULL));
    sandbox_write(box, "case.ini", config);
    trial_run(run, 0);
    g_autofree char *expected = sandbox_read(box, "mass.csv");

    long n = 1;
    while (trial_run(run, n))
        n++;
    print_message("%ld calls failed in turn\n", n - 1);
    assert_true(n > 200);

    g_autofree char *after = sandbox_read(box, "mass.csv");
    assert_string_equal(after, expected);
}

static void every_fault_ends_the_run_with_its_reason(void **state)
{
    (void)state;
    fail_each_call(run_as_command);
    fail_each_call(run_as_program);
    riffle_backend_entry(RIFFLE_ABI_VERSION)->context_destroy(shared_context);
    faults_assert_nothing_held();
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_fault_ends_the_run_with_its_reason)};
    g_setenv("RIFFLE_GEMM", "generated", true);
    g_setenv("RIFFLE_CACHE", "off", true);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
