#include "batch/bench.h"
#include "batch/profile.h"
#include "run/report.h"

#include <math.h>
#include <sys/resource.h>

/* Collective. The check at the end waits for the device. */
static bool time_steps(job *j, int count, double *throughput, GError **error)
{
    int64_t started = g_get_monotonic_time();
    double work = j->integrator->work;
    for (int i = 0; i < count; i++)
        if (!integrator_step(j->integrator, error))
            return false;
    if (!monitor_check_state(&j->host, error))
        return false;
    double seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    *throughput = report_throughput(j, j->integrator->work - work, seconds);
    return true;
}

static void report_memory(const job *j)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    int64_t host = usage.ru_maxrss * 1024, device = (int64_t)report_device_info(j).allocated_bytes;
    comm_reduce_counts(j->world, COMM_MAX, &host, 1);
    comm_reduce_counts(j->world, COMM_SUM, &device, 1);
    job_say(j, "device-bytes-per-dof: %.2f\npeak-host-bytes: %" G_GINT64_FORMAT "\n",
            (double)device / (double)space_dof_count(j->space), host);
}

bool bench_run(job *j, GError **error)
{
    int steps = j->options->bench_steps;
    double warming = 0, runs[3];
    j->clock->stop = INFINITY;
    if (!time_steps(j, 1, &warming, error))
        return false;
    job_say(j, "first-step-seconds: %.3f\n",
            (double)(g_get_monotonic_time() - j->options->launched) / G_USEC_PER_SEC);

    if (!time_steps(j, (steps + 3) / 4, &warming, error) || !profile_start(j, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
        if (!time_steps(j, steps, &runs[i], error))
            return false;
    double median = fmax(fmin(runs[0], runs[1]), fmin(fmax(runs[0], runs[1]), runs[2]));
    job_say(j, "gdof-per-second: %.5g\n", median);
    report_memory(j);
    return profile_report(j, error);
}
