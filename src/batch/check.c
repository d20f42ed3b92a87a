#include "batch/quality_file.h"
#include "batch/run.h"
#include "run/local_gain.h"
#include "run/report.h"
#include "run/warnings.h"

#include <math.h>

static void report_time_step(const job *j, const element_values *rates)
{
    step_limit limit = stable_step_limit(j, rates);
    g_autofree char *reason = stable_step_describe(j, &limit);
    double dt = j->flow->plan.time.dt;
    g_autofree char *given = isnan(dt) ? g_strdup("") : g_strdup_printf("dt = %g; ", dt);
    job_say(j, "Step:     %sthe initial state is stable up to about %.2g, set by %s\n", given,
            limit.least.value, reason);
    warn_of_step(j, &limit);
}

bool run_check(const comm *world, const run_options *options, GError **error)
{
    g_autoptr(job) j = job_open(world, options, error);
    if (!j)
        return false;

    mesh_quality quality = mesh_quality_measure(j->mesh, world);
    g_autofree char *description = mesh_quality_describe(j->mesh, &quality);
    job_say(j, "%s\n", g_strchomp(description));
    report_case(j);
    warn_of_case(j);
    if (!space_check_memory(j->space, j->memory, error) || !space_examine_initial(j->space, error))
        return false;
    g_autoptr(element_values) rates = stiffness_estimate(j->mesh, j->config, NULL, false);
    if (!j->flow->plan.stepper->solve) {
        report_time_step(j, rates);
        local_gain_report(j, rates);
    }
    if (options->quality_file) {
        if (!quality_file_write(j, rates, options->quality_file, error))
            return false;
        job_say(j, "Wrote:    %s\n", options->quality_file);
    }
    job_say(j, "%s and %s are valid.\n", options->mesh, options->config);
    return true;
}
