#include "monitor/series.h"
#include "base/backup.h"
#include "base/thread.h"
#include "config/pattern.h"
#include "monitor/memory.h"
#include "monitor/post_action.h"

#include <math.h>
#include <string.h>

/* What solution files keep of a series. All are doubles, as the files' arrays are. */
typedef struct {
    double origin, interval;
    double index;  /* k of the next time that is due */
    double number; /* the next {n} */
} schedule;

enum { SCHEDULE_LENGTH = sizeof(schedule) / sizeof(double) };

struct output_series {
    const monitor_host *host;
    const monitor_settings *options;
    schedule next;
    char *last_path;

    solution_writer *writer; /* set while a file is being written */
    snapshot *fields;
    GThread *thread;
    gint written;

    char *path; /* of the latest file that was begun */
    written_file latest;
    GPid action; /* 0 unless one may still be running */
};

static char *array_path(const output_series *series)
{
    g_autofree char *name = g_uri_escape_string(series->options->section, NULL, false);
    return g_strconcat("plugins/", name, NULL);
}

static double time_of(const schedule *s, double index)
{
    return clock_multiple(s->origin, index, s->interval);
}

/* The first k whose time lies ahead of the clock. */
static double index_ahead(const output_series *series)
{
    const run_clock *clock = series->host->clock;
    double now = clock->t + clock_tolerance(clock);
    double interval = time_of(&series->next, 1) - series->next.origin;
    double index = fmax(floor((now - series->next.origin) / interval), 0);
    return time_of(&series->next, index) > now ? index : index + 1;
}

static char *path_of(const output_series *series, double number, double t)
{
    g_autofree char *name = pattern_expand(series->options->basename, (int64_t)number, t, NULL);
    return g_build_filename(series->options->basedir, name, NULL);
}

/* Collective. One more than the highest {n} in the folder. */
static double first_free_number(const output_series *series)
{
    g_autofree char *example = path_of(series, 0, 0);
    g_autofree char *folder = g_path_get_dirname(example);
    g_autofree char *pattern = g_path_get_basename(series->options->basename);
    const comm *world = series->host->world;
    g_autoptr(GDir) listing = world->rank == 0 ? g_dir_open(folder, 0, NULL) : NULL;
    double number = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        number = fmax(number, (double)pattern_number_of(pattern, name) + 1);
    comm_broadcast(world, 0, &number, sizeof number);
    return number;
}

static bool read_schedule(const output_series *series, schedule *stored)
{
    g_autofree char *path = array_path(series);
    const GArray *array = g_hash_table_lookup(series->host->restart->arrays, path);
    if (!array || array->len != SCHEDULE_LENGTH)
        return false;
    memcpy(stored, array->data, sizeof *stored);
    return isfinite(stored->origin) && stored->index >= 0 && stored->index < 1e15 &&
           stored->number >= 0 && stored->number < 1e15;
}

static void resume(output_series *series)
{
    const monitor_host *host = series->host;
    schedule *next = &series->next, stored = {0};
    double first = next->index;
    bool known = read_schedule(series, &stored);
    if (known && stored.interval == next->interval && next->origin <= host->clock->t)
        *next = stored;
    else if (fabs(time_of(next, index_ahead(series) - 1) - host->clock->t) >
             1e3 * clock_tolerance(host->clock))
        next->origin = fmax(next->origin, host->clock->t);

    double index = fmax(index_ahead(series), first);
    next->number += fmin(fmax(index - next->index, 0), 1e15);
    next->index = index;
    /* A run that branches off with another config must not replace the first one's files. */
    if (!known || !g_str_equal(host->restart->config, host->text))
        next->number = fmax(fmax(next->number, stored.number), first_free_number(series));
}

output_series *series_new(const monitor_host *host, const monitor_settings *options, double origin,
                          int first)
{
    output_series *series = g_new(output_series, 1);
    *series = (output_series){host, options, .next = {origin, options->dt_out, first, 0}};
    if (host->restart) {
        resume(series);
        series->last_path = path_of(series, series->next.number - 1,
                                    time_of(&series->next, series->next.index - 1));
    }
    g_ptr_array_add(host->series, series);
    return series;
}

void series_free(output_series *series)
{
    if (!series)
        return;
    g_autoptr(GError) after_another_failure = NULL;
    series_wait(series, &after_another_failure);
    post_action_wait(series->options->action, &series->action);
    g_ptr_array_remove(series->host->series, series);
    g_free(series->path);
    g_free(series->last_path);
    g_free(series);
}

double series_next_stop(const output_series *series)
{
    return time_of(&series->next, index_ahead(series));
}

bool series_is_due(const output_series *series)
{
    return index_ahead(series) > series->next.index;
}

const char *series_last_path(const output_series *series)
{
    return series->last_path;
}

void series_describe_run(const monitor_host *host, solution_header *header)
{
    header->mesh_uuid = g_strdup(host->mesh->uuid);
    header->config = g_strdup(host->text);
    for (guint i = 0; host->restart && i < host->restart->history->len; i++)
        g_ptr_array_add(header->history, g_strdup(host->restart->history->pdata[i]));
    system_store(host->config->system, header->texts);
    clock_store(host->clock, header);
    memory_store(host, header);
    for (guint i = 0; i < host->series->len; i++) {
        const output_series *series = host->series->pdata[i];
        g_autofree char *path = array_path(series);
        double values[SCHEDULE_LENGTH];
        memcpy(values, &series->next, sizeof values);
        solution_header_set_array(header, path, values, SCHEDULE_LENGTH);
    }
}

/* A last output between two scheduled ones may round to the name of the one before. */
static char *take_next_path(output_series *series)
{
    g_autofree char *plain = path_of(series, series->next.number, series->host->clock->t);
    GString *path = g_string_new(plain);
    if (!series_is_due(series) && g_strcmp0(plain, series->last_path) == 0)
        g_string_insert(path, (gssize)(path->len - strlen(".pyfrs")), "-final");
    g_free(series->last_path);
    series->last_path = g_steal_pointer(&plain);
    series->next.number++;
    series->next.index = fmax(series->next.index, index_ahead(series));
    return g_string_free(path, false);
}

static void *write_in_background(void *data)
{
    output_series *series = data;
    solution_write(series->writer);
    g_clear_pointer(&series->fields, snapshot_free);
    g_atomic_int_set(&series->written, true);
    return NULL;
}

static bool is_repeat(const solution_reader *older, const solution_header *newer,
                      const run_clock *clock)
{
    g_autofree char *was = g_key_file_get_value(older->header->stats, "tavg", "range", NULL);
    g_autofree char *now = g_key_file_get_value(newer->stats, "tavg", "range", NULL);
    return g_str_equal(older->header->config, newer->config) && g_strcmp0(was, now) == 0 &&
           fabs(older->time - clock->t) <= 2 * clock_tolerance(clock);
}

/* A restart replaces only what it is computing again. */
static bool make_room(const char *path, const solution_header *header, const run_clock *clock,
                      GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(solution_reader) older = solution_open(path, NULL);
    return (older && is_repeat(older, header, clock)) || backup_move(path, error);
}

static bool write_as(output_series *series, const char *path, double number,
                     solution_header *header, snapshot *fields, GError **error)
{
    const monitor_host *host = series->host;
    g_autoptr(snapshot) owned = fields;
    if (!series_wait(series, error))
        return false;

    series_describe_run(host, header);
    bool ok =
        !host->restart || host->world->rank != 0 || make_room(path, header, host->clock, error);
    if (!comm_agree(host->world, ok, error))
        return false;
    series->writer = solution_write_begin(host->world, path, header, fields->blocks, error);
    if (!series->writer)
        return false;
    series->fields = g_steal_pointer(&owned);
    g_free(series->path);
    series->path = g_strdup(path);
    series->latest = (written_file){series->path, (int64_t)number, host->clock->t};
    series->written = false;
    series->thread = thread_start("writer", write_in_background, series);
    return true;
}

bool series_write(output_series *series, solution_header *header, snapshot *fields, GError **error)
{
    g_autofree char *path = take_next_path(series);
    return write_as(series, path, series->next.number - 1, header, fields, error);
}

bool series_write_early(output_series *series, solution_header *header, snapshot *fields,
                        GError **error)
{
    const schedule *next = &series->next;
    g_autofree char *due = path_of(series, next->number, time_of(next, next->index));
    g_autofree char *path =
        g_strdup_printf("%.*s-until-%" G_GINT64_FORMAT ".pyfrs",
                        (int)(strlen(due) - strlen(".pyfrs")), due, series->host->clock->accepted);
    return write_as(series, path, next->number, header, fields, error);
}

bool series_poll(output_series *series, GError **error)
{
    if (!series->writer)
        return true;
    int64_t written = g_atomic_int_get(&series->written);
    comm_reduce_counts(series->host->world, COMM_MIN, &written, 1);
    return !written || series_wait(series, error);
}

bool series_wait(output_series *series, GError **error)
{
    if (!series->writer)
        return true;
    thread_join(series->thread);
    const comm *world = series->host->world;
    return solution_write_commit(g_steal_pointer(&series->writer), error) &&
           comm_agree(world,
                      world->rank != 0 || post_action_run(series->options->action, series->latest,
                                                          &series->action, error),
                      error);
}
