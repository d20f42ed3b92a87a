#include "batch/divergence.h"
#include "batch/cause.h"
#include "batch/save.h"
#include "mesh/nodes.h"
#include "monitor/series.h"
#include "run/first_levels.h"

#include <math.h>

/* The host must not queue so far ahead that a request to stop has to wait. */
enum { STEPS_BETWEEN_WAITS = 32 };

typedef struct {
    job *job;
    const monitor_set *monitors; /* only for the times that steps must end on */
    int64_t sound, noticed; /* the steps of the last check that passed, and of the failed one */
    int64_t bad;            /* the first that is not physical after `sound` */
    step_attempt step;      /* that one */
    char *saved;            /* a sentence on the file of its state */
} replay;

static void replay_clear(replay *r)
{
    g_free(r->saved);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(replay, replay_clear)

static int64_t step_of(const job *j, const solution_reader *reader)
{
    run_clock *clock = clock_new(&j->flow->plan.time, reader);
    int64_t step = clock->accepted;
    clock_free(clock);
    return step;
}

/* Collective. The latest state that this run has written, if it is still there. */
static solution_reader *open_latest_output(const replay *r)
{
    const job *j = r->job;
    solution_reader *latest = NULL;
    int64_t latest_step = step_of(j, j->restart);
    for (guint i = 0; i < j->host.series->len; i++) {
        output_series *series = j->host.series->pdata[i];
        g_autoptr(GError) lost = NULL, unusable = NULL;
        if (!series_wait(series, &lost) || !series_last_path(series))
            continue;
        g_autoptr(solution_reader) file = solution_open(series_last_path(series), NULL);
        int64_t step = step_of(j, file);
        bool usable = file && step > latest_step && step <= r->sound &&
                      g_str_equal(file->header->config, j->flow->text) &&
                      job_can_restart_from(j, file, NULL);
        if (!comm_agree(j->world, usable || fail(&unusable, "not this run's"), &unusable))
            continue;
        g_clear_pointer(&latest, solution_close);
        latest = g_steal_pointer(&file);
        latest_step = step;
    }
    return latest;
}

/* Monitors point to the clock, so it must stay where it is. */
static void set_clock(run_clock *clock, const run_clock *to)
{
    run_clock copy = *to;
    copy.attempts = clock->attempts;
    copy.started = clock->started;
    *clock = copy;
}

/* The levels may have been renewed since, and they decide what a step is. */
static bool restore_levels(job *j, const solution_reader *start, GError **error)
{
    if (!time_plan_is_local(&j->flow->plan))
        return true;
    mesh_levels *levels = first_levels(j->space, j->mesh, j->flow, start, error);
    return levels && integrator_arrange(j->integrator, levels, error);
}

static bool go_back(const replay *r, GError **error)
{
    job *j = r->job;
    g_autoptr(solution_reader) output = open_latest_output(r);
    const solution_reader *start = output ? output : j->restart;
    run_clock *then = clock_new(&j->flow->plan.time, start);
    set_clock(j->clock, then);
    clock_free(then);
    return restore_levels(j, start, error) &&
           (start ? space_load(j->space, start, error) : space_set_initial(j->space, error));
}

static bool step_again(const replay *r, GError **error)
{
    job *j = r->job;
    if (job_stop_reason(j))
        return fail(error, "the search was stopped");
    if (j->clock->t >= j->clock->stop)
        clock_aim(j->clock, monitors_next_stop(r->monitors));
    if (clock_has_ended(j->clock))
        return fail(error, "it did not happen again");
    return integrator_step(j->integrator, error);
}

static bool run_until(const replay *r, int64_t step, GError **error)
{
    job *j = r->job;
    while (j->clock->accepted < step) {
        health ignored = HEALTH_GOOD;
        if (!step_again(r, error) || (j->clock->accepted % STEPS_BETWEEN_WAITS == 0 &&
                                      !space_health(j->space, &ignored, error)))
            return false;
    }
    return true;
}

/* A file that cannot be written must not cost the user the explanation. */
static void save(replay *r, const char *kind, const char *what)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = save_state(r->job, kind, &error);
    r->saved = path ? g_strdup_printf("%s is in %s", what, path)
                    : g_strdup_printf("%s was not written: %s", what, error->message);
}

static bool find_bad_step(replay *r, GError **error)
{
    job *j = r->job;
    health found = HEALTH_GOOD;
    j->integrator->diverged = false;
    while (found == HEALTH_GOOD) {
        if (j->clock->accepted > r->noticed)
            return fail(error, "it did not happen again");
        r->bad = j->clock->accepted + 1;
        if (step_again(r, error) && space_health(j->space, &found, error))
            continue;
        if (!j->integrator->diverged)
            return false;
        /* The controller has found no step that stays finite. */
        g_clear_error(error);
        found = HEALTH_NOT_FINITE;
    }
    const GArray *attempts = j->clock->attempts;
    r->step = g_array_index(attempts, step_attempt, attempts->len - 1);
    if (found != HEALTH_NOT_FINITE) {
        /* Even at tend this is no result, which would have to be physical. */
        j->clock->stop = INFINITY;
        save(r, "diverged", "That state");
    }
    return true;
}

/* Leaves the job at the state before the bad step. */
static bool close_in(replay *r, GError **error)
{
    job *j = r->job;
    if (!go_back(r, error))
        return false;
    job_say(j,
            "Diverged: by step %" G_GINT64_FORMAT "; running again from step %" G_GINT64_FORMAT
            " to find where and why\n",
            r->noticed, j->clock->accepted);
    if (!run_until(r, r->sound, error))
        return false;
    /* A snapshot holds neither the past rates nor the arrangement that local steps go on from. */
    if (time_plan_is_local(&j->flow->plan))
        return find_bad_step(r, error) && go_back(r, error) && run_until(r, r->bad - 1, error);

    run_clock sound_clock = *j->clock;
    g_autoptr(snapshot) sound_state = snapshot_of_state(j->space, j->clock->t, false, error);
    if (!sound_state || !find_bad_step(r, error))
        return false;
    set_clock(j->clock, &sound_clock);
    return snapshot_restore(j->space, sound_state, error) && run_until(r, r->bad - 1, error);
}

static char *investigate(replay *r, GError **error)
{
    job *j = r->job;
    if (!close_in(r, error))
        return NULL;
    /* No solution file holds values that are not finite. */
    if (!r->saved)
        save(r, "before-divergence", "The state one step earlier");
    g_autoptr(element_values) flow = element_means(j->space, space_state(j->space), error);
    casualty first;
    if (!flow || !casualty_find(j, &r->step, &first, error))
        return NULL;

    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        "the run diverged at step %" G_GINT64_FORMAT ", t = %.10g: %s in %s element %d, near %s",
        r->bad, r->step.t + r->step.dt, first.symptom, shape_get(first.place.type)->name,
        first.place.element, mesh_point_text(j->mesh->dims, first.place.centre).text);
    if (first.others)
        g_string_append_printf(text, "; %" G_GINT64_FORMAT " more went bad with it", first.others);
    g_autofree char *cause = cause_describe(j, &first, flow, r->step.dt);
    g_string_append_printf(text, ".\nLikely cause: %s.\n%s.", cause, r->saved);
    return g_string_free(text, false);
}

void divergence_explain(job *j, const monitor_set *monitors, GError **error)
{
    g_auto(replay)
        r = {j, monitors, .sound = j->integrator->sound_step, .noticed = j->clock->accepted};
    g_autoptr(GError) noticed = g_steal_pointer(error), obstacle = NULL;
    g_autofree char *story = investigate(&r, &obstacle);
    if (story)
        fail(error, "%s", story);
    else
        fail(error, "%s; where it began is not known, as %s", noticed->message, obstacle->message);
}
