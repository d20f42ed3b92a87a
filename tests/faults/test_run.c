/* Fails each of the backend's OpenCL calls and allocations in turn, during a whole `riffle run`. */
#include "batch/run.h"
#include "support/boxmesh.h"
#include "support/sandbox.h"

#include "faults/faults.h"

#include <riffle/loader.h>

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static const char config[] = "[constants]\ngamma = 1.4\n"
                             "[solver]\nsystem = euler\norder = 1\n"
                             "[solver-time-integrator]\nscheme = euler\ntend = 0.02\ndt = 0.01\n"
                             "[soln-bcs-wall]\ntype = slp-adia-wall\n"
                             "[soln-ics]\nrho = 1 + 0.1*sin(x)\nu = 1\nv = 0\np = 1\n"
                             "[soln-plugin-integrate]\nnsteps = 2\nfile = mass.csv\nint-m = rho\n";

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

static bool run_quietly(GError **error)
{
    const run_options options = {.mesh = "mesh.msh", .config = "case.ini"};
    const comm world = COMM_ALONE;
    (void)fflush(stdout);
    int out = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    bool ok = run_case(&world, &options, error);
    dup2(out, STDOUT_FILENO);
    close(out);
    close(nowhere);
    return ok;
}

/* Returns whether the run was long enough to reach its nth call. */
static bool trial_run(long n)
{
    g_autoptr(GError) error = NULL;
    (void)remove("mass.csv");
    faults_arm(n);
    bool ok = run_quietly(&error);
    const char *failed = faults()->failed;
    if (ok ? failed != NULL : !faults_explained_by(error->message))
        fail_msg("call %ld, %s, gave: %s", n, failed ? failed : "none",
                 ok ? "success" : error->message);
    return failed;
}

static void every_fault_ends_the_run_with_its_reason(void **state)
{
    (void)state;
    g_autoptr(sandbox) box = sandbox_new();
    assert_int_equal(chdir(box->folder), 0);
    const boxmesh mesh = {.shape = SHAPE_QUAD, .cells = {3}, .sides = {[1] = {"wall", "wall"}}};
    assert_true(boxmesh_write(&mesh, "mesh.msh", NULL));
    sandbox_write(box, "case.ini", config);
    trial_run(0);
    g_autofree char *expected = sandbox_read(box, "mass.csv");

    long n = 1;
    while (trial_run(n))
        n++;
    print_message("%ld calls failed in turn\n", n - 1);
    assert_true(n > 200);

    g_autofree char *after = sandbox_read(box, "mass.csv");
    assert_string_equal(after, expected);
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
