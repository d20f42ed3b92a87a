#include "time/integrator.h"

#include "space/arrange.h"
#include "space/term.h"
#include "time/adams.h"
#include "time/levels.h"

#include <math.h>
#include <string.h>

static bool make_parts(integrator *it, GError **error)
{
    space *s = it->space;
    const time_plan *plan = it->plan;
    const mesh_levels *levels = space_levels(s);
    it->method = levels->top ? &adams_stepper : plan->stepper;
    it->course = it->method->course ? it->method->course : &timed_course;
    it->step_work = it->method->stages * levels_step_work(levels, space_settings(s));

    controller_host host = {s, plan->controller_options, it->method, plan->stepper,
                            .work = it->step_work};
    space_make_in_passing(s, true);
    it->stepper = host.stepper_self = it->method->create(
        s, plan->stepper_options, plan->controller->needs_error ? &host.error : NULL);
    if (plan->controller->create)
        it->controller = plan->controller->create(&host);
    space_make_in_passing(s, false);
    return space_ok(s, error);
}

integrator *integrator_new(space *s, const time_plan *plan, run_clock *clock, GError **error)
{
    integrator *it = SPACE_NEW(s, integrator);
    *it = (integrator){s, plan, clock, .sound_step = clock->accepted};
    it->record.rows =
        space_keep(s, g_array_new(false, false, sizeof(solve_row)), (GDestroyNotify)g_array_unref);
    return make_parts(it, error) ? it : NULL;
}

bool integrator_arrange(integrator *it, mesh_levels *levels, GError **error)
{
    return space_arrange(it->space, levels, it->clock->t, error) && make_parts(it, error);
}

bool integrator_renew(integrator *it, GError **error)
{
    const mesh_part *mesh = space_mesh(it->space);
    mesh_levels *same = mesh_levels_new(mesh);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        for (mesh_index e = 0; e < mesh->blocks[type].count; e++)
            same->of[type][e] = space_levels(it->space)->of[type][e];
    mesh_levels_balance(same, MESH_MAX_LEVELS, mesh, space_world(it->space));

    run_clock *clock = it->clock;
    if (!it->method->solve)
        memset(clock->memory, 0, sizeof clock->memory);
    clock->dt = clock->time->dt;
    clock->previous_error = 1;
    return integrator_arrange(it, same, error);
}

void integrator_resume(integrator *it, bool new_state)
{
    solve_record *record = &it->record;
    record->outcome = SOLVE_GOING;
    record->settled = 0;
    record->resumptions++;
    record->undone = it->diverged = it->clock->finished = false;
    it->clock->restarted |= new_state || it->clock->accepted > 0;

    space_note_change(it->space, space_state(it->space));
    space_interrupt(it->space);
    if (it->method->resume)
        it->method->resume(it->stepper, new_state);
    if (new_state && it->plan->controller->forget)
        it->plan->controller->forget(it->clock);
}

standing integrator_standing(const integrator *it)
{
    return (standing){space_settings(it->space), it->clock, &it->record};
}

bool integrator_has_given_up(const integrator *it)
{
    return it->record.outcome >= SOLVE_STALLED;
}

bool integrator_explain(const integrator *it, const char *kept, GError **error)
{
    g_autofree char *reason = it->course->failure(integrator_standing(it), kept);
    return fail_as(error, RIFFLE_ERROR_DIVERGED, "%s", reason);
}

void integrator_repeat(integrator *it, double t, double dt)
{
    it->method->step(it->stepper, t, dt);
    it->work += it->step_work;
}

bool integrator_check(integrator *it, health needed, GError **error)
{
    health found = HEALTH_GOOD;
    if (!space_health(it->space, &found, error))
        return false;
    if (found == HEALTH_GOOD)
        it->sound_step = it->clock->accepted;
    if (found >= needed)
        return true;
    it->diverged = true;
    return fail_as(error, RIFFLE_ERROR_DIVERGED,
                   "by step %" G_GINT64_FORMAT ", t = %.10g, the state is not %s",
                   it->clock->accepted, it->clock->t,
                   found == HEALTH_NOT_FINITE ? "finite" : "physical");
}

/* Agreeing on every step would make all ranks wait for the slowest. One whose device has failed
 * still sends its messages, so the others reach the next check. */
static bool device_is_sound(const integrator *it, GError **error)
{
    return space_world(it->space)->size > 1 || engine_ok(space_engine(it->space), error);
}

static bool take_back(integrator *it, const step_attempt *step, GError **error)
{
    run_clock *clock = it->clock;
    clock->rejected++;
    bool is_least = step->dt <= clock->time->dt_min;
    if ((is_least || step->t + clock_next_size(clock) == step->t) &&
        !integrator_check(it, HEALTH_NOT_PHYSICAL, error))
        return false;
    if (is_least)
        return fail_as(error, RIFFLE_ERROR_DIVERGED,
                       "at step %" G_GINT64_FORMAT
                       ", t = %.10g: even a step of dt-min = %g has %.3g "
                       "times the error allowed; lower dt-min, or raise atol and rtol",
                       clock->accepted + 1, clock->t, clock->time->dt_min, step->error);
    it->plan->controller->take_back(it->controller);
    return device_is_sound(it, error);
}

static bool choose_step(integrator *it, GError **error)
{
    run_clock *clock = it->clock;
    mesh_levels *levels = NULL;
    while ((levels = it->plan->controller->choose(it->controller, clock)))
        if (!integrator_arrange(it, levels, error))
            return false;
    if (it->plan->controller->judge ||
        clock->dt >= fmin(clock->time->dt_min, 0.5 * (clock->stop - clock->t)))
        return true;
    return integrator_check(it, HEALTH_GOOD, error) &&
           fail_as(error, RIFFLE_ERROR_DIVERGED,
                   "at step %" G_GINT64_FORMAT
                   ", t = %.10g: the stable step has fallen to %.3g, below dt-min = %g",
                   clock->accepted + 1, clock->t, clock->dt, clock->time->dt_min);
}

static bool attempt(integrator *it, const step_attempt *step, GError **error)
{
    if (!it->method->solve) {
        integrator_repeat(it, step->t, step->dt);
        return true;
    }
    g_array_set_size(it->record.rows, 0);
    bool ok = it->method->solve(it->stepper, it->clock, step->dt, &it->record, error);
    it->work = it->record.work;
    return ok && (!it->record.undone || integrator_explain(it, NULL, error));
}

bool integrator_step(integrator *it, GError **error)
{
    run_clock *clock = it->clock;
    const controller_class *controller = it->plan->controller;
    if (controller->choose && !choose_step(it, error))
        return false;
    g_array_set_size(clock->attempts, 0);
    for (;;) {
        step_attempt step = {.t = clock->t, .dt = clock_next_size(clock), .accepted = true};
        if (step.t + step.dt == step.t)
            return fail_as(error, RIFFLE_ERROR_DIVERGED,
                           "at t = %.10g the time step has shrunk to %g, which rounding loses",
                           step.t, step.dt);
        if (!attempt(it, &step, error))
            return false;
        if (controller->judge)
            controller->judge(it->controller, clock, &step);
        if (!device_is_sound(it, error))
            return false;
        g_array_append_val(clock->attempts, step);
        if (step.accepted) {
            clock_advance(clock, step.dt);
            terms_after_step(it->space, clock->accepted);
            return true;
        }
        if (!take_back(it, &step, error))
            return false;
    }
}
