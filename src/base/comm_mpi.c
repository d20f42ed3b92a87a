/* A comm of one rank never calls MPI, which may not have been started. */
#include "base/comm.h"

#include "base/launcher.h"

#include <mpi.h>
#include <string.h>

/* MPI counts are ints, so longer arrays go in pieces of this many items. */
enum { PIECE = 1 << 27 };

struct comm_link {
    MPI_Comm ranks;
    int fault; /* the first, which only an adopted communicator lives to see */
};

struct comm_transfer {
    const comm *world;
    int count;
    MPI_Request requests[];
};

static bool is_running(void)
{
    int started = 0, stopped = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&stopped);
    return started && !stopped;
}

/* A program may stop MPI before it closes a case. */
static bool can_talk(const comm *world)
{
    if (world->link && !world->link->fault && !is_running())
        world->link->fault = MPI_ERR_COMM;
    return world->link && !world->link->fault;
}

#define TALK(world, call) (void)(can_talk(world) && ((world)->link->fault = (call)))

static comm comm_of(MPI_Comm ranks)
{
    comm world = COMM_ALONE;
    MPI_Comm_size(ranks, &world.size);
    if (world.size == 1)
        return world;
    MPI_Comm_rank(ranks, &world.rank);
    world.link = g_memdup2(&(struct comm_link){ranks, MPI_SUCCESS}, sizeof *world.link);

    MPI_Comm node = MPI_COMM_NULL;
    TALK(&world,
         MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, world.rank, MPI_INFO_NULL, &node));
    TALK(&world, MPI_Comm_rank(node, &world.local_rank));
    TALK(&world, MPI_Comm_size(node, &world.local_size));
    TALK(&world, MPI_Comm_free(&node));
    return world;
}

static bool under_launcher(void)
{
    return g_getenv("OMPI_COMM_WORLD_SIZE") || g_getenv("PMIX_RANK") || g_getenv("PMI_RANK");
}

bool comm_start(comm *world, GError **error)
{
    *world = COMM_ALONE;
    if (under_launcher()) {
        int provided;
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
        *world = comm_of(MPI_COMM_WORLD);
    }
    return world->size > 1 ||
           launcher_check_alone("start them with the mpirun of the MPI that "
                                "Riffle was built with, or with `srun --mpi=pmix`",
                                error);
}

void comm_stop(comm *world)
{
    g_clear_pointer(&world->link, g_free);
    if (is_running())
        MPI_Finalize();
}

bool comm_adopt(int64_t handle, comm *world, GError **error)
{
    *world = COMM_ALONE;
    if (!is_running())
        return fail(error,
                    "a communicator was given, but the MPI that Riffle was built with is not "
                    "running in this process");
    /* Open MPI gives NULL for a number that is no handle, and any call on that would abort. */
    MPI_Comm given = handle == (MPI_Fint)handle ? MPI_Comm_f2c((MPI_Fint)handle) : MPI_COMM_NULL;
    int joins_groups = 0, size = 0;
    if (!given || given == MPI_COMM_NULL || MPI_Comm_test_inter(given, &joins_groups) ||
        joins_groups || MPI_Comm_size(given, &size))
        return fail(error, "%" G_GINT64_FORMAT " is not the Fortran handle of an intracommunicator",
                    handle);
    if (size == 1)
        return true;

    MPI_Comm own;
    if (MPI_Comm_dup(given, &own) != MPI_SUCCESS)
        return fail_as(error, RIFFLE_ERROR_DEVICE, "MPI cannot duplicate the communicator");
    MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
    *world = comm_of(own);
    return true;
}

void comm_release(comm *world)
{
    TALK(world, MPI_Comm_free(&world->link->ranks));
    g_free(world->link);
    *world = COMM_ALONE;
}

static bool fail_for_mpi(const comm *world, GError **error)
{
    char reason[MPI_MAX_ERROR_STRING] = "it has been finalized";
    int length = 0;
    if (is_running())
        MPI_Error_string(world->link->fault, reason, &length);
    g_clear_error(error);
    return fail_as(error, RIFFLE_ERROR_DEVICE, "MPI has failed: %s", reason);
}

bool comm_agree(const comm *world, bool ok, GError **error)
{
    if (world->size == 1)
        return ok;
    int64_t first = ok ? world->size : world->rank;
    comm_reduce_counts(world, COMM_MIN, &first, 1);
    if (world->link->fault)
        return fail_for_mpi(world, error);
    if (first == world->size)
        return true;

    g_autofree char *message = NULL;
    size_t bytes_and_status[2] = {0};
    if (world->rank == first) {
        message = g_strdup(error && *error ? (*error)->message : "a rank failed");
        bytes_and_status[0] = strlen(message) + 1;
        bytes_and_status[1] = error && *error ? fail_status(*error) : RIFFLE_OK;
    }
    comm_broadcast(world, (int)first, bytes_and_status, sizeof bytes_and_status);
    message = g_realloc(message, bytes_and_status[0]);
    comm_broadcast(world, (int)first, message, bytes_and_status[0]);
    if (world->link->fault)
        return fail_for_mpi(world, error);
    g_clear_error(error);
    return fail_as(error, (riffle_status)bytes_and_status[1], "%s", message);
}

static void reduce(const comm *world, comm_op op, MPI_Datatype type, void *values, size_t count)
{
    MPI_Op mpi_op = op == COMM_SUM ? MPI_SUM : op == COMM_MIN ? MPI_MIN : MPI_MAX;
    G_STATIC_ASSERT(sizeof(double) == sizeof(int64_t));
    for (size_t done = 0; world->size > 1 && done < count; done += PIECE)
        TALK(world, MPI_Allreduce(MPI_IN_PLACE, (char *)values + done * sizeof(double),
                                  (int)MIN(count - done, PIECE), type, mpi_op, world->link->ranks));
}

void comm_reduce(const comm *world, comm_op op, double *values, size_t count)
{
    reduce(world, op, MPI_DOUBLE, values, count);
}

void comm_reduce_counts(const comm *world, comm_op op, int64_t *values, size_t count)
{
    reduce(world, op, MPI_INT64_T, values, count);
}

void comm_broadcast(const comm *world, int root, void *data, size_t bytes)
{
    for (size_t done = 0; world->size > 1 && done < bytes; done += PIECE)
        TALK(world, MPI_Bcast((char *)data + done, (int)MIN(bytes - done, PIECE), MPI_BYTE, root,
                              world->link->ranks));
}

void comm_gather_all(const comm *world, const void *mine, void *all, size_t bytes)
{
    TALK(world,
         MPI_Allgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, world->link->ranks));
    for (int rank = 0; !can_talk(world) && rank < world->size; rank++)
        memcpy((char *)all + rank * bytes, mine, bytes);
}

static size_t count_pieces(const comm_message *messages, size_t count)
{
    size_t pieces = 0;
    for (size_t i = 0; i < count; i++)
        pieces += (messages[i].bytes + PIECE - 1) / PIECE;
    return pieces;
}

static void post(comm_transfer *transfer, const comm_message *message, bool send)
{
    const comm *world = transfer->world;
    for (size_t done = 0; done < message->bytes; done += PIECE) {
        char *data = (char *)message->data + done;
        int bytes = (int)MIN(message->bytes - done, PIECE);
        MPI_Request *request = &transfer->requests[transfer->count++];
        if (send)
            TALK(world,
                 MPI_Isend(data, bytes, MPI_BYTE, message->rank, 0, world->link->ranks, request));
        else
            TALK(world,
                 MPI_Irecv(data, bytes, MPI_BYTE, message->rank, 0, world->link->ranks, request));
    }
}

comm_transfer *comm_transfer_start(const comm *world, const comm_message *sends, size_t send_count,
                                   const comm_message *receives, size_t receive_count)
{
    size_t pieces = count_pieces(sends, send_count) + count_pieces(receives, receive_count);
    comm_transfer *transfer = g_malloc0(sizeof *transfer + pieces * sizeof(MPI_Request));
    transfer->world = world;
    for (size_t i = 0; i < receive_count; i++)
        post(transfer, &receives[i], false);
    for (size_t i = 0; i < send_count; i++)
        post(transfer, &sends[i], true);
    return transfer;
}

void comm_transfer_finish(comm_transfer *transfer)
{
    if (transfer && transfer->count > 0)
        TALK(transfer->world,
             MPI_Waitall(transfer->count, transfer->requests, MPI_STATUSES_IGNORE));
    g_free(transfer);
}
