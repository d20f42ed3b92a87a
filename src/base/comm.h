/* The ranks of a run. Started without mpirun, or built without MPI, there is one.
 * Calls marked "collective" must be made by every rank, in the same order. */
#ifndef RIFFLE_BASE_COMM_H
#define RIFFLE_BASE_COMM_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
    int rank, size;
    int local_rank, local_size; /* among the ranks of this node */
    struct comm_link *link;     /* NULL for one rank */
} comm;

#define COMM_ALONE ((comm){.size = 1, .local_size = 1})

/* Starts MPI only under a launcher, because that takes 0.4 s. Fails if the process is left alone
 * though its launcher started several. Call comm_stop either way. */
bool comm_start(comm *world, GError **error);
void comm_stop(comm *world);

/* Collective. The ranks of another program's communicator, given by its Fortran handle. They get
 * one of their own, on which a fault of MPI's ends nothing: later calls then do nothing, and
 * comm_agree fails. */
bool comm_adopt(int64_t handle, comm *world, GError **error);
void comm_release(comm *world);

/* Collective. True if `ok` on every rank. Otherwise every rank gets the error of the lowest that
 * failed, so all leave together and rank 0 prints one message. */
bool comm_agree(const comm *world, bool ok, GError **error);

typedef enum { COMM_SUM, COMM_MIN, COMM_MAX } comm_op;

/* Collective, in place. */
void comm_reduce(const comm *world, comm_op op, double *values, size_t count);
void comm_reduce_counts(const comm *world, comm_op op, int64_t *values, size_t count);
void comm_broadcast(const comm *world, int root, void *data, size_t bytes);

/* Collective. `all` gets every rank's `bytes` bytes, in rank order. */
void comm_gather_all(const comm *world, const void *mine, void *all, size_t bytes);

typedef struct {
    int rank;
    void *data;
    size_t bytes;
} comm_message;

/* Non-blocking messages to and from other ranks, of any size. Between two ranks they match in the
 * order given. comm_transfer_finish waits for them all and frees the handle. */
typedef struct comm_transfer comm_transfer;
comm_transfer *comm_transfer_start(const comm *world, const comm_message *sends, size_t send_count,
                                   const comm_message *receives, size_t receive_count);
void comm_transfer_finish(comm_transfer *transfer);

#endif
