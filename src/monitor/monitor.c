#include "monitor/monitor.h"

bool monitor_is_due(const monitor_host *host, const monitor_settings *options)
{
    return host->clock->accepted % options->nsteps == 0 || host->clock->finished;
}

bool monitor_check_state(const monitor_host *host, GError **error)
{
    return integrator_check(host->integrator, HEALTH_NOT_PHYSICAL, error);
}

bool monitor_check_result(const monitor_host *host, GError **error)
{
    const integrator *it = host->integrator;
    bool is_result = it->course->is_result(integrator_standing(it));
    return integrator_check(host->integrator, is_result ? HEALTH_GOOD : HEALTH_NOT_PHYSICAL, error);
}
