/* The build without MPI: always one rank, so there is nothing to exchange. */
#include "base/comm.h"

#include "base/launcher.h"

#include <string.h>

bool comm_start(comm *world, GError **error)
{
    *world = COMM_ALONE;
    return launcher_check_alone(
        "this build has no MPI, so start just one, or configure it again with MPI", error);
}

void comm_stop(comm *world G_GNUC_UNUSED)
{
}

bool comm_adopt(int64_t handle G_GNUC_UNUSED, comm *world, GError **error)
{
    *world = COMM_ALONE;
    return fail_as(error, RIFFLE_ERROR_UNSUPPORTED,
                   "this build has no MPI, so it takes no communicator");
}

void comm_release(comm *world G_GNUC_UNUSED)
{
}

bool comm_agree(const comm *world G_GNUC_UNUSED, bool ok, GError **error G_GNUC_UNUSED)
{
    return ok;
}

void comm_reduce(const comm *world G_GNUC_UNUSED, comm_op op G_GNUC_UNUSED,
                 double *values G_GNUC_UNUSED, size_t count G_GNUC_UNUSED)
{
}

void comm_reduce_counts(const comm *world G_GNUC_UNUSED, comm_op op G_GNUC_UNUSED,
                        int64_t *values G_GNUC_UNUSED, size_t count G_GNUC_UNUSED)
{
}

void comm_broadcast(const comm *world G_GNUC_UNUSED, int root G_GNUC_UNUSED,
                    void *data G_GNUC_UNUSED, size_t bytes G_GNUC_UNUSED)
{
}

void comm_gather_all(const comm *world G_GNUC_UNUSED, const void *mine, void *all, size_t bytes)
{
    memcpy(all, mine, bytes);
}

comm_transfer *comm_transfer_start(const comm *world G_GNUC_UNUSED,
                                   const comm_message *sends G_GNUC_UNUSED, size_t send_count,
                                   const comm_message *receives G_GNUC_UNUSED, size_t receive_count)
{
    g_assert(send_count == 0 && receive_count == 0);
    return NULL;
}

void comm_transfer_finish(comm_transfer *transfer G_GNUC_UNUSED)
{
}
