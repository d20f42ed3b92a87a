#include "batch/cause.h"
#include "batch/gas.h"
#include "run/stable_step.h"
#include "space/term.h"

#include <math.h>

static const char *shock_remedy(const settings *config)
{
    const char *own = terms_shock_remedy(config);
    return own                       ? own
           : config->system->gas     ? "set shock-capturing = entropy-filter under [solver]"
           : config->system->viscous ? "set shock-capturing = artificial-viscosity under [solver]"
                                     : "lower the order, or give the system a viscous flux";
}

static char *blame_step(const job *j, const step_limit *limit, const char *when, double dt)
{
    double ratio = dt / limit->least.value;
    g_autofree char *reason = stable_step_describe(j, limit);
    bool doubtful = ratio <= STABLE_STEP_RESERVE && !terms_shock_remedy(j->config);
    return g_strdup_printf(
        "dt = %g is %.3g times the estimate of the stable step; %s stable up to about %.2g, set by "
        "%s. Use a smaller dt, or dt = auto%s",
        dt, ratio, when, limit->least.value, reason,
        doubtful ? "; if that fails at the same time, suspect a shock (see shock-capturing)" : "");
}

static char *blame_flow(const job *j, const casualty *first, const element_values *flow)
{
    const settings *config = j->config;
    g_autofree char *signs = gas_describe_shock(j, flow);
    if (signs)
        return g_strdup_printf("a shock or another steep front, with %s shock capturing (%s); %s",
                               terms_shock_remedy(config) ? "too little" : "no", signs,
                               shock_remedy(config));
    if (first->boundary >= 0)
        return g_strdup_printf(
            "[soln-bcs-%s], which that element touches, does not suit the flow beside it, or the "
            "mesh is too coarse there. If it drives a shock, %s",
            j->mesh->boundary_names[first->boundary], shock_remedy(config));
    return g_strdup_printf("the mesh is too coarse for the flow there; refine it%s. If a shock is "
                           "forming, %s",
                           config->antialias_flux ? "" : ", or set anti-alias = flux",
                           shock_remedy(config));
}

char *cause_describe(const job *j, const casualty *first, const element_values *flow, double dt)
{
    /* A step that was too long from the start gets the figure that `check` gives. */
    bool fixed = !j->flow->plan.time.adaptive;
    step_limit at_first = {.least.value = INFINITY};
    if (!j->restart)
        at_first = stable_step_for(j, NULL);
    step_limit by_then = stable_step_for(j, flow);
    g_autofree char *step = NULL;
    if (fixed && dt > STABLE_STEP_RESERVE * at_first.least.value)
        step = blame_step(j, &at_first, "the initial state is", dt);
    else if (fixed && dt > by_then.least.value)
        step = blame_step(j, &by_then, "the flow by then is", dt);

    if (*first->formula)
        return g_strconcat(first->formula, step ? ". Also, " : NULL, step, NULL);
    if (step)
        return g_steal_pointer(&step);

    g_autofree char *other = blame_flow(j, first, flow);
    g_autofree char *flaw = mesh_quality_flaw(&first->quality);
    if (flaw)
        return g_strdup_printf("a bad element: that one %s; mend the mesh there. Otherwise, %s",
                               flaw, other);
    return g_steal_pointer(&other);
}
