/* The library's one call to run, with what a command adds: signals, progress, and a last state. */
#include "batch/run.h"

#include "batch/bench.h"
#include "batch/divergence.h"
#include "batch/profile.h"
#include "batch/progress.h"
#include "batch/save.h"
#include "batch/signals.h"
#include "library/flow.h"
#include "monitor/writer.h"
#include "run/report.h"

#include <math.h>
#include <string.h>

/* Ranks agree on the highest reason. A signal's is this plus its number. */
enum { STOP_FOR_WALL_TIME = 1 };

typedef struct {
    const run_options *options;
    riffle_flow *flow;
    progress *bar;             /* NULL except during the steps */
    progress_mark start, warm; /* warm: after the first step, which may still compile */
} batch;

static void batch_clear(batch *b)
{
    flow_free(b->flow);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(batch, batch_clear)

static void note_progress(batch *b)
{
    progress_mark here = progress_now(b->flow->job);
    if (here.steps == b->start.steps)
        return;
    if (!b->warm.at) {
        b->warm = here;
        signals_catch();
    }
    progress_update(b->bar);
}

static int between_steps(void *data)
{
    batch *b = data;
    if (b->bar)
        note_progress(b);
    if (signals_received())
        return STOP_FOR_WALL_TIME + signals_received();
    double seconds = (double)(g_get_monotonic_time() - b->options->launched) / G_USEC_PER_SEC;
    return b->options->wall_time && seconds >= b->options->wall_time ? STOP_FOR_WALL_TIME : 0;
}

static bool succeeded(riffle_status status, GError **error)
{
    return status == RIFFLE_OK || fail(error, "%s", riffle_flow_error());
}

static char *as_shell_word(const char *path)
{
    size_t plain = strspn(path, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+./");
    return path[plain] ? g_shell_quote(path) : g_strdup(path);
}

/* A stop gets a checkpoint, and the end a file of its own unless a writer sees to that. */
static bool save_last_state(const job *j, int stop_reason, GError **error)
{
    if (!stop_reason && !j->options->episode && writer_first(j->flow->monitors))
        return true;

    g_autofree char *path = save_state(j, stop_reason ? "checkpoint" : "final", error);
    if (!path)
        return false;
    g_autofree char *mesh = as_shell_word(j->options->mesh), *checkpoint = as_shell_word(path);
    const char *why = stop_reason > STOP_FOR_WALL_TIME ? strsignal(stop_reason - STOP_FOR_WALL_TIME)
                                                       : "wall-time limit";
    if (stop_reason && j->options->episode)
        job_say(j, "Stopped:  %s; the same command continues the sweep\n", why);
    else if (stop_reason)
        job_say(j, "Stopped:  %s; continue with: riffle restart %s%s %s\n", why,
                monitor_list_runs_commands(j->flow->monitors) ? "--post-action " : "", mesh,
                checkpoint);
    else
        job_say(j, "Wrote:    %s\n", path);
    return true;
}

/* The time includes the last outputs; the speed is that of the steps, which ended at `end`. */
static void report_end(const batch *b, progress_mark end)
{
    const job *j = b->flow->job;
    g_autofree char *ending = j->integrator->course->ending(integrator_standing(j->integrator));
    job_say(j, "Reached:  %s in %.3g s\n", ending, progress_seconds(b->start, progress_now(j)));
    g_autoptr(GString) forces = g_string_new(NULL);
    wind_describe(j->flow->monitors.wind, "Forces:   ", forces);
    if (forces->len)
        job_say(j, "%s\n", forces->str);

    progress_mark from = b->warm.at && end.steps > b->warm.steps ? b->warm : b->start;
    if (end.steps > from.steps)
        job_say(j, "Speed:    %.4g GDoF/s\n",
                report_throughput(j, end.work - from.work, progress_seconds(from, end)));
}

/* A file that cannot be written must not cost the user the explanation. */
static bool give_up(const batch *b, GError **error)
{
    const job *j = b->flow->job;
    g_autoptr(GError) obstacle = NULL;
    g_autofree char *path = succeeded(riffle_flow_finish(b->flow), &obstacle)
                                ? save_state(j, j->integrator->course->failed_state, &obstacle)
                                : NULL;
    if (j->options->episode)
        j->options->episode->stalled = path != NULL;
    g_autofree char *kept = path ? g_strconcat("is in ", path, NULL)
                                 : g_strconcat("was not written: ", obstacle->message, NULL);
    return integrator_explain(j->integrator, kept, error);
}

static bool explain_failure(const batch *b, riffle_status status, GError **error)
{
    job *j = b->flow->job;
    const integrator *it = j->integrator;
    if (status == RIFFLE_ERROR_DIVERGED && !it->diverged && integrator_has_given_up(it))
        return give_up(b, error);
    succeeded(status, error);
    return false;
}

static bool run_to_end(batch *b, GError **error)
{
    job *j = b->flow->job;
    if (!profile_start(j, error))
        return false;
    progress bar = progress_start(j);
    b->start = bar.start;
    b->bar = &bar;
    riffle_status status = riffle_flow_run(b->flow, INFINITY);
    progress_mark end = progress_now(j);
    progress_end(g_steal_pointer(&b->bar));
    if (status != RIFFLE_OK)
        return explain_failure(b, status, error);

    int stop_reason = b->flow->loop->stop_reason;
    if (!save_last_state(j, stop_reason, error) || !succeeded(riffle_flow_finish(b->flow), error))
        return false;
    run_episode *episode = j->options->episode;
    if (episode) {
        episode->stopped = stop_reason != 0;
        wind_totals(j->flow->monitors.wind, episode->coefficients);
    }
    if (!j->options->trace && !episode)
        signals_finish();
    report_end(b, end);
    return profile_report(j, error);
}

bool run_case(const comm *world, const run_options *options, GError **error)
{
    signals_start();
    run_options own = *options;
    g_auto(batch) b = {&own, .flow = NULL};
    own.interrupt = between_steps;
    own.user = &b;
    b.flow = flow_load(world, &own, error);
    if (!b.flow)
        return false;
    job *j = b.flow->job;
    if (options->bench_steps)
        return flow_compile(b.flow, error) && bench_run(j, error);

    signals_catch();
    if (!flow_compile(b.flow, error) || !flow_start(b.flow, error))
        return false;
    signals_catch();
    if (!run_to_end(&b, error)) {
        if (j->integrator->diverged && !j->integrator->method->solve)
            divergence_explain(j, b.flow->loop->monitors, error);
        return false;
    }
    if (!options->episode)
        signals_finish();
    return true;
}
