#include "batch/profile.h"
#include "base/atomic_file.h"

#include <errno.h>
#include <riffle/profile.h>
#include <stdio.h>

static const riffle_profile_api *profile_calls(const job *j)
{
    return engine_extension(space_engine(j->space), RIFFLE_PROFILE_EXTENSION,
                            RIFFLE_PROFILE_REVISION);
}

static bool trace_is_writable(const job *j, GError **error)
{
    if (!j->options->trace || j->world->rank != 0)
        return true;
    g_autoptr(atomic_file) trial = atomic_file_new(j->options->trace, error);
    return trial != NULL;
}

bool profile_start(const job *j, GError **error)
{
    if (!j->options->profile && !j->options->trace)
        return true;
    engine *e = space_engine(j->space);
    const riffle_profile_api *calls = profile_calls(j);
    (void)ENGINE_CALL(e, calls->reset(e->context));
    return comm_agree(j->world, engine_ok(e, error) && trace_is_writable(j, error), error);
}

static void keep_total(const riffle_profile_total *total, void *totals)
{
    riffle_profile_total copy = *total;
    copy.name = g_strdup(total->name);
    copy.provider = g_strdup(total->provider);
    g_array_append_val(totals, copy);
}

static int slowest_first(const void *a, const void *b)
{
    uint64_t first = ((const riffle_profile_total *)a)->nanoseconds;
    uint64_t second = ((const riffle_profile_total *)b)->nanoseconds;
    return (first < second) - (first > second);
}

static void print_table(const job *j)
{
    engine *e = space_engine(j->space);
    const riffle_profile_api *calls = profile_calls(j);
    g_autoptr(GArray) totals = g_array_new(false, false, sizeof(riffle_profile_total));
    (void)ENGINE_CALL(e, calls->totals_visit(e->context, keep_total, totals));
    g_array_sort(totals, slowest_first);

    double all = 1;
    for (guint i = 0; i < totals->len; i++)
        all += (double)g_array_index(totals, riffle_profile_total, i).nanoseconds;
    job_say(j, "\n%-34s %-10s %8s %10s %6s %9s %9s %8s\n", "kernel", "provider", "runs", "ms",
            "share", "us/run", "MB/run", "GB/s");
    for (guint i = 0; i < totals->len; i++) {
        riffle_profile_total *k = &g_array_index(totals, riffle_profile_total, i);
        double ns = (double)MAX(k->nanoseconds, 1), runs = (double)MAX(k->runs, 1);
        job_say(j, "%-34s %-10s %8.0f %10.2f %5.1f%% %9.1f %9.3f %8.1f\n", k->name, k->provider,
                runs, ns / 1e6, 100 * ns / all, ns / runs / 1e3, (double)k->bytes / runs / 1e6,
                (double)k->bytes / ns);
        g_free((char *)k->name);
        g_free((char *)k->provider);
    }
}

/* Chrome's trace-event format: a process for each rank, and a thread for each queue. */
typedef struct {
    GString *events;
    int rank;
    uint64_t origin_ns;
} trace;

static void add_event(const riffle_profile_run *run, void *user)
{
    trace *t = user;
    if (!t->origin_ns)
        t->origin_ns = run->start_ns;
    g_autofree char *name = g_strdup(run->name);
    g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS " .-", '_');
    uint64_t start = MAX(run->start_ns, t->origin_ns) - t->origin_ns;
    g_string_append_printf(
        t->events,
        ",\n{\"name\":\"%s\",\"cat\":\"%s\",\"ph\":\"X\",\"pid\":%d,\"tid\":%d,"
        "\"ts\":%.3f,\"dur\":%.3f,\"args\":{\"bytes\":%" G_GUINT64_FORMAT "}}",
        name, run->provider, t->rank, 2 * t->rank + 1 + g_str_equal(run->queue, "transfer"),
        (double)start / 1e3, (double)(run->end_ns - run->start_ns) / 1e3, run->bytes);
}

static GString *collect_events(const job *j)
{
    trace t = {g_string_new(NULL), j->world->rank, 0};
    for (int queue = 0; queue < 2; queue++)
        g_string_append_printf(t.events,
                               "%s\n{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":%d,\"tid\":%d,"
                               "\"args\":{\"name\":\"rank %d %s\"}}",
                               t.rank || queue ? "," : "{\"traceEvents\":[", t.rank,
                               2 * t.rank + 1 + queue, t.rank, queue ? "transfer" : "compute");
    engine *e = space_engine(j->space);
    const riffle_profile_api *calls = profile_calls(j);
    (void)ENGINE_CALL(e, calls->runs_visit(e->context, add_event, &t));
    if (t.rank == j->world->size - 1)
        g_string_append(t.events, "\n]}\n");
    return t.events;
}

static bool write_events(const char *path, const char *mode, const GString *events, GError **error)
{
    FILE *file = fopen(path, mode);
    bool ok = file && fwrite(events->str, 1, events->len, file) == events->len;
    if (file && fclose(file) != 0)
        ok = false;
    return ok || fail(error, "cannot write the trace %s: %s", path, g_strerror(errno));
}

/* The ranks add their events in turn, so none has to hold the others'. */
static bool write_trace(const job *j, GError **error)
{
    g_autoptr(GString) events = collect_events(j);
    for (int turn = 0; turn < j->world->size; turn++) {
        bool ok = turn != j->world->rank ||
                  write_events(j->options->trace, turn ? "a" : "w", events, error);
        if (!comm_agree(j->world, ok, error))
            return false;
    }
    return true;
}

bool profile_report(const job *j, GError **error)
{
    if (j->options->profile)
        print_table(j);
    if (j->options->trace && !write_trace(j, error))
        return false;
    return comm_agree(j->world, engine_ok(space_engine(j->space), error), error);
}
