/* Cases on a program's own communicators. The test starts itself under mpirun as that program. */
#include "config.h"

#include "library/flow.h"

#include "library/program.h"

#ifdef WITH_MPI
#include <mpi.h>

static const sandbox here = {.folder = "."};

static riffle_flow *open_on(MPI_Comm ranks, const char *folder)
{
    int64_t handle = MPI_Comm_c2f(ranks);
    return program_open(
        &here, (riffle_flow_desc){.communicator = &handle, .folder = folder, ADJUSTING("goal")});
}

static void steer(riffle_flow *flow)
{
    assert_ok(riffle_flow_step(flow, 5));
    assert_ok(riffle_flow_set_constant(flow, "goal", 2));
    g_autoptr(GArray) u = program_state(flow, RIFFLE_CONSERVATIVE);
    for (guint i = 0; i < u->len; i++)
        NUMBERS(u)[i] *= 1.5;
    assert_ok(riffle_flow_set_state(flow, RIFFLE_CONSERVATIVE, NUMBERS(u), u->len));
    assert_ok(riffle_flow_step(flow, 5));
}

static void assert_part_of(riffle_flow *part, riffle_flow *whole)
{
    g_autoptr(GArray) mine = program_state(part, RIFFLE_CONSERVATIVE),
                      all = program_state(whole, RIFFLE_CONSERVATIVE);
    const riffle_block *block = program_layout(part).blocks;
    for (size_t i = 0, n = block->points; i < mine->len; i++)
        assert_near(NUMBERS(mine)[i], NUMBERS(all)[block->numbers[i / n] * n + i % n], 1e-13);
    assert_near(program_latest(part, "integrate", "int-gap"),
                program_latest(whole, "integrate", "int-gap"), 1e-13);
}

static void fail_on_one_rank(riffle_flow *flow, bool is_that_rank)
{
    g_autoptr(GArray) u = program_state(flow, RIFFLE_CONSERVATIVE);
    NUMBERS(u)[0] = is_that_rank ? INFINITY : 1;
    assert_refused(riffle_flow_set_state(flow, RIFFLE_CONSERVATIVE, NUMBERS(u), u->len), "u = inf");
    if (is_that_rank)
        fail_as(&space_engine(flow->job->space)->failure, RIFFLE_ERROR_MEMORY,
                "the device is full");
    assert_fails(riffle_flow_step(flow, 50), RIFFLE_ERROR_MEMORY, "the device is full");
}

/* Ranks 1 and 2 share a case, while rank 0 has one to itself. */
static int be_the_program(void)
{
    int rank = 0;
    MPI_Comm group;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank > 0, rank, &group);

    /* The library's messages must not meet the program's. */
    int token = 0;
    MPI_Request waiting;
    MPI_Irecv(&token, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, group, &waiting);
    riffle_flow *shared = open_on(group, rank ? "pair" : "single"), *none = NULL;
    riffle_flow *alone =
        program_open(&here, (riffle_flow_desc){ADJUSTING("goal"), .no_tables = true});
    assert_int_equal(program_layout(shared).blocks->elements<12, rank> 0);
    steer(shared);
    steer(alone);
    assert_part_of(shared, alone);
    MPI_Send(&rank, 1, MPI_INT, rank == 1, 0, group);
    MPI_Wait(&waiting, MPI_STATUS_IGNORE);
    assert_int_equal(token, (3 - rank) % 3);
    MPI_Comm_free(&group);
    fail_on_one_rank(shared, rank != 1);
    program_close(shared);
    program_close(alone);

    int64_t handles[] = {MPI_Comm_c2f(MPI_COMM_NULL), 12345, -1, INT64_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(handles); i++)
        assert_refused(program_try(&here, (riffle_flow_desc){.communicator = &handles[i]}, &none),
                       "not the Fortran handle");

    riffle_flow *forgotten = open_on(MPI_COMM_WORLD, "all");
    MPI_Finalize();
    assert_fails(riffle_flow_step(forgotten, 1), RIFFLE_ERROR_DEVICE, "MPI .* finalized");
    program_close(forgotten);
    return 0;
}
#else
static int be_the_program(void)
{
    return 1;
}
#endif

static void cases_run_on_the_programs_communicators(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = drawn_new(NULL);
    g_autofree char *folder = g_shell_quote(g_getenv("RIFFLE_BUILD_DIR"));
    g_autofree char *command = g_strconcat(folder, "/tests/library/test_ranks program", NULL);
    box->environment = g_environ_setenv(box->environment, "CMOCKA_TEST_ABORT", "1", true);
    sandbox_succeed(box, 3, command);
    g_autoptr(GArray) pair = sandbox_column(box, "pair/mean.csv", "int-gap"),
                      single = sandbox_column(box, "single/mean.csv", "int-gap");
    assert_int_equal(pair->len, 11);
    assert_near(numbers_difference(single, pair), 0, 1e-13);
}

int main(int argc, char **argv G_GNUC_UNUSED)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(cases_run_on_the_programs_communicators)};
    return argc > 1 ? be_the_program() : cmocka_run_group_tests(tests, NULL, NULL);
}
