#include "run/job.h"
#include "base/voice.h"
#include "config/suggest.h"
#include "io/mesh_file.h"
#include "mesh/order.h"
#include "monitor/rows.h"
#include "monitor/writer.h"
#include "riffle/loader.h"
#include "run/first_levels.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void job_say(const job *j, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (j->world->rank == 0)
        voice_say_list(VOICE_REPORT, format, args);
    va_end(args);
}

void job_warn(const job *j, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (j->world->rank == 0)
        voice_say_list(VOICE_ADVICE, format, args);
    va_end(args);
}

int job_stop_reason(const job *j)
{
    const run_options *options = j->options;
    int64_t reason = options->interrupt ? llabs(options->interrupt(options->user)) : 0;
    comm_reduce_counts(j->world, COMM_MAX, &reason, 1);
    return (int)MIN(reason, G_MAXINT);
}

bool job_can_restart_from(const job *j, const solution_reader *file, GError **error)
{
    int64_t totals[SHAPE_ELEMENT_TYPES];
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        totals[type] = j->mesh->blocks[type].global_count;
    return solution_check_restart(file, j->mesh->uuid, totals, error);
}

static bool open_restart(job *j, GError **error)
{
    j->restart = solution_open(j->options->solution, error);
    if (j->restart && j->world->rank == 0)
        solution_warn_of_changed_header(j->restart);
    return j->restart && job_can_restart_from(j, j->restart, error);
}

static bool read_config(job *j, GError **error)
{
    char installed[1024] = "";
    size_t count = riffle_backend_list(installed, sizeof installed);
    g_auto(GStrv) backends = g_strsplit(installed, ", ", -1);
    settings_context context = flow_context_of(j->mesh, j->options->mesh);
    context.backend = j->options->backend;
    context.backends = count ? (const char **)backends : NULL;
    context.runs_stored_commands = j->options->post_action;
    context.restart = j->restart != NULL;
    context.texts = j->restart ? j->restart->header->texts : NULL;
    if (j->options->episode) {
        context.constant = j->options->episode->constant;
        context.constant_value = j->options->episode->value;
    }
    context.output_folder = j->options->folder;
    context.adjustables = j->options->adjustables;
    context.no_tables = j->options->no_tables;
    if (context.backend && count && !g_strv_contains(context.backends, context.backend)) {
        g_autofree char *advice = suggest_advice(context.backend, context.backends, count);
        fail(error, "there is no backend '%s'; %s", context.backend, advice);
        return false;
    }

    if (j->options->config_text) {
        j->flow = flow_config_parse(j->options->config, j->options->config_text,
                                    j->options->config_length, &context, error);
    } else if (j->options->config) {
        j->flow = flow_config_read(j->options->config, &context, error);
    } else {
        g_assert(j->restart);
        const char *text = j->restart->header->config;
        g_autofree char *name = g_strconcat(j->options->solution, "'s config", NULL);
        context.stored = true;
        j->flow = flow_config_parse(name, text, strlen(text), &context, error);
    }
    if (!j->flow)
        return false;
    j->config = &j->flow->space;
    const equation_system *system = j->config->system;
    if (j->flow->note)
        job_say(j, "Note:     %s\n", j->flow->note);
    if (system->description->restored)
        job_say(j, "Note:     the code of %s is the copy in %s\n", system->title,
                j->options->solution);
    return !j->restart ||
           solution_check_fields(j->restart, system->conservative, system->title, error);
}

static bool set_clock(job *j, GError **error)
{
    j->clock = clock_new(&j->flow->plan.time, j->restart);
    if (j->clock->t - j->flow->plan.time.end > clock_tolerance(j->clock))
        return fail(error, "%s is at t = %.10g, past tend = %.10g; give a config with a later tend",
                    j->options->solution, j->clock->t, j->flow->plan.time.end);
    return true;
}

static bool make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail(error, "cannot make the folder %s: %s", path, g_strerror(errno));
}

/* The user cannot have made those within the run's own. */
static bool make_folders(const job *j, GError **error)
{
    const char *top = j->options->folder;
    monitor_list list = j->flow->monitors;
    bool ok = make_folder(top, error);
    for (const monitor_settings *m = list.items; ok && m < list.items + list.count; m++) {
        g_autofree char *folder = m->file ? g_path_get_dirname(m->file) : g_strdup(m->basedir);
        ok =
            !folder || m->unwritten || !g_str_has_prefix(folder, top) || make_folder(folder, error);
    }
    return ok;
}

static bool check_outputs(const job *j, GError **error)
{
    if (j->options->folder &&
        !comm_agree(j->world, j->world->rank != 0 || make_folders(j, error), error))
        return false;
    if (!monitor_list_check(j->flow->monitors, j->world, j->mesh, error))
        return false;
    bool ok =
        j->world->rank != 0 || j->options->folder || writer_first(j->flow->monitors) ||
        access(".", W_OK) == 0 ||
        fail(error, "cannot write the final state in the current folder: %s", g_strerror(errno));
    return comm_agree(j->world, ok, error);
}

static bool build(const job *j, monitor_host *host, GError **error)
{
    if (space_build(host->space, j->clock->t, error))
        host->integrator = integrator_new(host->space, &j->flow->plan, j->clock, error);
    return host->integrator != NULL;
}

/* Builds everything on a twin of the space, which allocates nothing but counts. */
static bool measure_memory(job *j, GError **error)
{
    g_autoptr(space) twin = space_rehearsal(j->space);
    monitor_host host = j->host;
    host.space = twin;
    host.rows = NULL;
    if (!build(j, &host, error))
        return false;
    g_autoptr(monitor_set) monitors =
        monitors_new(&host, j->options->bench_steps ? (monitor_list){0} : j->flow->monitors, error);
    g_ptr_array_set_size(host.tables, 0);
    j->memory = space_engine(twin)->demand;
    return monitors != NULL;
}

/* Collective. Ranks share each level evenly. */
static mesh_levels *divide_by_level(job *j, GError **error)
{
    g_autoptr(mesh_levels) levels = first_levels(j->space, j->mesh, j->flow, j->restart, error);
    if (!levels || !levels->top || j->world->size == 1)
        return g_steal_pointer(&levels);
    g_autofree uint8_t *all = mesh_levels_gather(levels, j->mesh, j->world);
    g_clear_pointer(&j->mesh, mesh_part_free);
    j->mesh = mesh_file_load_by_level(j->options->mesh, j->world, all, error);
    if (!j->mesh)
        return NULL;
    mesh_order_by_position(j->mesh);
    return first_levels(j->space, j->mesh, j->flow, j->restart, error);
}

job *job_open(const comm *world, const run_options *options, GError **error)
{
    g_autoptr(job) j = g_new(job, 1);
    *j = (job){world, options, .mesh = mesh_file_load(options->mesh, world, error)};
    if (!j->mesh)
        return NULL;

    bool ok = (!options->solution || open_restart(j, error)) && read_config(j, error) &&
              set_clock(j, error);
    if (!comm_agree(world, ok, error))
        return NULL;
    g_assert(ok);
    mesh_order_by_position(j->mesh);
    j->space = space_new(world, j->config, options->profile || options->trace, error);
    if (!j->space)
        return NULL;
    bool local = time_plan_is_local(&j->flow->plan);
    g_autoptr(mesh_levels) levels = local ? divide_by_level(j, error) : NULL;
    if ((local && !levels) || (!options->bench_steps && !check_outputs(j, error)))
        return NULL;
    space_place(j->space, j->mesh, g_steal_pointer(&levels));
    j->host = (monitor_host){.world = world,
                             .mesh = j->mesh,
                             .config = j->config,
                             .text = j->flow->text,
                             .space = j->space,
                             .clock = j->clock,
                             .restart = j->restart ? j->restart->header : NULL,
                             .series = g_ptr_array_new(),
                             .tables = g_ptr_array_new(),
                             .memories = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                             .wanted_rows = options->wanted_rows};
    if (options->keeps_rows)
        j->host.rows = g_ptr_array_new_with_free_func((GDestroyNotify)rows_free);
    return measure_memory(j, error) ? g_steal_pointer(&j) : NULL;
}

bool job_prepare(job *j, GError **error)
{
    if (!space_check_memory(j->space, j->memory, error) || !build(j, &j->host, error))
        return false;
    j->integrator = j->host.integrator;
    return j->restart ? space_load(j->space, j->restart, error)
                      : space_set_initial(j->space, error);
}

void job_free(job *j)
{
    if (!j)
        return;
    g_clear_pointer(&j->host.rows, g_ptr_array_unref);
    g_clear_pointer(&j->host.memories, g_hash_table_unref);
    g_clear_pointer(&j->host.tables, g_ptr_array_unref);
    g_clear_pointer(&j->host.series, g_ptr_array_unref);
    space_free(j->space);
    clock_free(j->clock);
    flow_config_free(j->flow);
    g_clear_pointer(&j->restart, solution_close);
    g_clear_pointer(&j->mesh, mesh_part_free);
    g_free(j);
}
