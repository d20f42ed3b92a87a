#include "monitor/set.h"

#include "monitor/csv.h"
#include "monitor/settling.h"

#include <math.h>

struct monitor_set {
    const monitor_host *host;
    size_t count;
    struct {
        const monitor_class *class;
        void *self;
    } members[];
};

monitor_set *monitors_new(const monitor_host *host, monitor_list list, GError **error)
{
    g_autoptr(monitor_set) set = g_malloc0(sizeof *set + list.count * sizeof set->members[0]);
    set->host = host;
    while (set->count < list.count) {
        const monitor_settings *options = &list.items[set->count];
        set->members[set->count].class = options->class;
        set->members[set->count++].self = options->class->create(host, options);
        if (!space_ok(host->space, error) ||
            (options->settling && !settling_check(options->settling, error))) {
            g_prefix_error(error, "[%s] ", options->section);
            return NULL;
        }
    }
    return g_steal_pointer(&set);
}

bool monitors_begin(monitor_set *set, GError **error)
{
    for (guint i = 0; i < set->host->tables->len; i++)
        if (!csv_begin(set->host->tables->pdata[i], error))
            return false;
    return true;
}

bool monitors_visit(monitor_set *set, GError **error)
{
    for (size_t i = 0; i < set->count; i++)
        if (!set->members[i].class->visit(set->members[i].self, error))
            return false;
    return true;
}

void monitors_note_failure(monitor_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        g_autoptr(GError) ignored = NULL;
        if (set->members[i].class->sees_failures)
            set->members[i].class->visit(set->members[i].self, &ignored);
    }
}

void monitors_take_new_state(monitor_set *set, bool diverged)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->members[i].class->take_new_state)
            set->members[i].class->take_new_state(set->members[i].self, diverged);
}

double monitors_next_stop(const monitor_set *set)
{
    double stop = INFINITY;
    for (size_t i = 0; i < set->count; i++)
        if (set->members[i].class->next_stop)
            stop = fmin(stop, set->members[i].class->next_stop(set->members[i].self));
    return stop;
}

bool monitors_finish(monitor_set *set, GError **error)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->members[i].class->finish &&
            !set->members[i].class->finish(set->members[i].self, error))
            return false;
    return true;
}

void monitors_free(monitor_set *set)
{
    for (size_t i = 0; set && i < set->count; i++)
        set->members[i].class->free(set->members[i].self);
    g_free(set);
}
