/* A case's life: opening, steps, and the end. */
#include "library/flow.h"

#include "library/inputs.h"
#include "monitor/writer.h"
#include "run/report.h"
#include "run/warnings.h"

#include <math.h>

static riffle_flow *flow_new(client *c)
{
    riffle_flow *flow = g_new(riffle_flow, 1);
    *flow = (riffle_flow){c, keeper_new(), .adopted = COMM_ALONE};
    return flow;
}

/* All but the client, whose call may not be over. */
static void flow_empty(riffle_flow *flow)
{
    loop_free(flow->loop);
    layout_free(flow->layout);
    job_free(flow->job);
    comm_release(&flow->adopted);
    keeper_free(flow->kept);
    g_clear_error(&flow->halt);
    g_free(flow->text);
    g_free(flow);
}

void flow_free(riffle_flow *flow)
{
    if (!flow)
        return;
    client_free(flow->client);
    flow_empty(flow);
}

riffle_flow *flow_load(const comm *world, const run_options *options, GError **error)
{
    job *j = job_open(world, options, error);
    if (!j)
        return NULL;
    riffle_flow *flow = flow_new(client_of_command());
    flow->job = j;
    return flow;
}

bool flow_compile(riffle_flow *flow, GError **error)
{
    job *j = flow->job;
    report_case(j);
    warn_of_case(j);
    if (!job_prepare(j, error))
        return false;
    report_paths(j);
    if (time_plan_is_local(&j->flow->plan))
        report_levels(j, space_levels(j->space));
    return warn_of_first_step(j, error);
}

bool flow_start(riffle_flow *flow, GError **error)
{
    flow->loop = loop_new(flow->job, error);
    return flow->loop != NULL;
}

static const char *keep_text(riffle_flow *flow, const char *text)
{
    return keeper_add(flow->kept, g_strdup(text), g_free);
}

static bool take_adjustables(riffle_flow *flow, const riffle_flow_desc *desc, run_options *options,
                             GError **error)
{
    if (desc->adjustable_count > ADJUSTABLE_MOST)
        return fail(error, "no more than %d constants can be adjustable", ADJUSTABLE_MOST);
    g_auto(GStrv) names =
        client_names(desc->adjustable, desc->adjustable_count, "adjustable", error);
    if (!names || !*names)
        return names != NULL;
    adjustable_set *set = keeper_add(flow->kept, g_new0(adjustable_set, 1), g_free);
    set->items = keeper_add(flow->kept, g_new(adjustable, desc->adjustable_count), g_free);
    for (char **name = names; *name; name++)
        if (!g_strv_contains((const char **)name + 1, *name)) {
            set->items[set->count] = (adjustable){keep_text(flow, *name), .index = set->count};
            set->count++;
        }
    options->adjustables = set;
    return true;
}

static bool take_desc(riffle_flow *flow, const riffle_flow_desc *desc, run_options *options,
                      GError **error)
{
    /* The program may change its folder while the case is open. */
    char *folder = g_canonicalize_filename(desc->folder ? desc->folder : ".", NULL);
    const char *config = desc->config.name || !desc->config.bytes ? desc->config.name : "config";
    *options = (run_options){.config = keep_text(flow, config),
                             .backend = keep_text(flow, desc->backend),
                             .post_action = desc->post_action,
                             .folder = keeper_add(flow->kept, folder, g_free),
                             .interrupt = client_interrupts,
                             .user = flow->client,
                             .config_text = desc->config.bytes,
                             .config_length = desc->config.length,
                             .keeps_rows = true,
                             .no_tables = desc->no_tables,
                             .wanted_rows = desc->kept_rows};
    return input_mesh_path(flow->client, flow->kept, desc->mesh, desc->mesh_arrays,
                           flow->adopted.rank == 0, &options->mesh, error) &&
           input_path(flow->client, flow->kept, desc->solution, "the solution", &options->solution,
                      error) &&
           (config || options->solution ||
            fail(error, "neither a config nor a solution is given")) &&
           take_adjustables(flow, desc, options, error);
}

static bool open_as_described(riffle_flow *flow, const riffle_flow_desc *desc, GError **error)
{
    if (desc->communicator && !comm_adopt(*desc->communicator, &flow->adopted, error))
        return false;
    run_options *options = keeper_add(flow->kept, g_new0(run_options, 1), g_free);
    if (!comm_agree(&flow->adopted, take_desc(flow, desc, options, error), error))
        return false;
    flow->job = job_open(&flow->adopted, options, error);
    options->config_text = NULL;
    if (!flow->job || !flow_compile(flow, error) || !flow_start(flow, error))
        return false;
    flow_lay_out_state(flow);
    return comm_agree(&flow->adopted, flow_list_names(flow, error), error);
}

riffle_status riffle_flow_open(const riffle_flow_desc *given, riffle_flow **opened)
{
    if (!opened)
        return client_refuse("there is no place for the handle");
    *opened = NULL;
    GError *error = NULL;
    riffle_flow_desc desc;
    bool ok = CLIENT_READ(riffle_flow_desc, &desc, given, &error);
    g_autoptr(client) c = client_new(desc.listener, desc.interrupt, desc.user);
    client_enter(c);
    riffle_flow *flow = flow_new(c);
    if (!ok || !open_as_described(flow, &desc, &error)) {
        flow_empty(flow);
        return client_leave(c, error, RIFFLE_ERROR_ARGUMENT);
    }
    *opened = flow;
    return client_leave(g_steal_pointer(&c), NULL, RIFFLE_OK);
}

riffle_status flow_enter(const riffle_flow *flow)
{
    return client_enter(flow ? flow->client : NULL);
}

static riffle_status halt_status(const riffle_flow *flow)
{
    riffle_status status = fail_status(flow->halt);
    return status != RIFFLE_OK ? status : RIFFLE_ERROR_OUTPUT;
}

static bool fail_as_before(const riffle_flow *flow, GError **error)
{
    return fail_as(error, halt_status(flow), "the case has already failed: %s",
                   flow->halt->message);
}

/* Passes the result of some work through, and halts the case if that failed. */
static bool halt_unless(riffle_flow *flow, bool ok, GError **error)
{
    if (!ok) {
        g_clear_error(&flow->halt);
        flow->halt = g_error_copy(*error);
    }
    return ok;
}

bool flow_resume(riffle_flow *flow, bool new_state, GError **error)
{
    integrator *it = flow->job->integrator;
    if (flow->halt) {
        bool state_is_sound = new_state || !it->diverged;
        if (halt_status(flow) != RIFFLE_ERROR_DIVERGED || !state_is_sound)
            return true;
        g_clear_error(&flow->halt);
        if (!halt_unless(flow, integrator_renew(it, error), error))
            return false;
    }
    integrator_resume(it, new_state);
    return true;
}

static riffle_status advance(riffle_flow *flow, int64_t steps, double time)
{
    riffle_status status = flow_enter(flow);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    if (flow->finished)
        fail_as(&error, RIFFLE_ERROR_ARGUMENT, "the case has been finished");
    else if (flow->halt)
        fail_as_before(flow, &error);
    else
        halt_unless(flow, loop_advance(flow->loop, steps, time, &error), &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_OUTPUT);
}

riffle_status riffle_flow_step(riffle_flow *flow, int64_t steps)
{
    return steps >= 0 ? advance(flow, steps, INFINITY) : client_refuse("the steps are negative");
}

riffle_status riffle_flow_run(riffle_flow *flow, double time)
{
    return isnan(time) ? client_refuse("the time is not a number") : advance(flow, INT64_MAX, time);
}

riffle_status riffle_flow_get_clock(const riffle_flow *flow, riffle_flow_clock *wanted)
{
    riffle_status status = flow_enter(flow);
    if (status != RIFFLE_OK)
        return status;
    const run_clock *clock = flow->job->clock;
    riffle_flow_clock now = {.time = clock->t,
                             .end_time = clock->time->end,
                             .dt = clock->dt,
                             .steps = clock->accepted,
                             .rejected = clock->rejected,
                             .ended = clock_has_ended(clock),
                             .interrupted = flow->loop->stop_reason != 0};
    GError *error = NULL;
    CLIENT_WRITE(riffle_flow_clock, wanted, &now, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_ARGUMENT);
}

riffle_status riffle_flow_write(riffle_flow *flow, const char *path)
{
    riffle_status status = path ? flow_enter(flow) : client_refuse("the path is NULL");
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    writer_save(&flow->job->host, path, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_OUTPUT);
}

/* A stepper that gave up has left a state that monitors can still write. */
static bool finish(riffle_flow *flow, GError **error)
{
    if (flow->finished)
        return true;
    flow->finished = true;
    bool can = !flow->halt ||
               (halt_status(flow) == RIFFLE_ERROR_DIVERGED && !flow->job->integrator->diverged);
    return can ? loop_finish(flow->loop, error) : fail_as_before(flow, error);
}

riffle_status riffle_flow_finish(riffle_flow *flow)
{
    riffle_status status = flow_enter(flow);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    finish(flow, &error);
    return client_leave(flow->client, error, RIFFLE_ERROR_OUTPUT);
}

riffle_status riffle_flow_close(riffle_flow *flow)
{
    riffle_status status = flow ? flow_enter(flow) : RIFFLE_OK;
    if (!flow || status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    if (!flow->halt)
        finish(flow, &error);
    g_autoptr(client) c = flow->client;
    flow_empty(flow);
    return client_leave(c, error, RIFFLE_ERROR_OUTPUT);
}
