/* A case, loaded and checked, with its device open. */
#ifndef RIFFLE_RUN_JOB_H
#define RIFFLE_RUN_JOB_H

#include "flow/config.h"
#include "monitor/set.h"
#include "run/options.h"
#include "space/initial.h"
#include "space/snapshot.h"

typedef struct {
    const comm *world;
    const run_options *options;
    mesh_part *mesh;
    solution_reader *restart; /* NULL for a fresh run */
    flow_config *flow;
    const settings *config; /* its part for the space */
    run_clock *clock;
    space *space;
    engine_demand memory; /* on this rank's device */
    monitor_host host;
    integrator *integrator; /* NULL until job_prepare */
} job;

/* Collective. Finds every fault that can be found without compiling. */
job *job_open(const comm *world, const run_options *options, GError **error);
void job_free(job *j);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job, job_free)

/* Collective. Refuses a case that the device cannot hold. Compiles, and puts the first state on the
 * device. */
bool job_prepare(job *j, GError **error);

/* Whether a file holds a state of the job's mesh. */
bool job_can_restart_from(const job *j, const solution_reader *file, GError **error);

/* Collective. The highest answer of any rank's `interrupt`, in size. */
int job_stop_reason(const job *j);

/* Only rank 0 speaks. */
void job_say(const job *j, const char *format, ...) G_GNUC_PRINTF(2, 3);
void job_warn(const job *j, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
