/* A row for each step that was tried. */
#include "monitor/csv.h"
#include "monitor/keys.h"

#include <math.h>

typedef struct {
    const run_clock *clock;
    csv *table;
} dtstats;

static void *dtstats_create(const monitor_host *host, const monitor_settings *options)
{
    static const char *const columns[] = {"n", "t", "dt", "action", "error", NULL};
    return g_memdup2(&(dtstats){host->clock, csv_new(host, options, columns)}, sizeof(dtstats));
}

static bool dtstats_visit(void *self, GError **error)
{
    const dtstats *stats = self;
    const run_clock *clock = stats->clock;
    int64_t first = clock_tries(clock) - clock->attempts->len;
    for (guint i = 0; i < clock->attempts->len; i++) {
        const step_attempt *step = &g_array_index(clock->attempts, step_attempt, i);
        csv_add_count(stats->table, first + i);
        csv_add_numbers(stats->table, (double[]){step->t, step->dt}, 2);
        csv_add_word(stats->table, step->accepted ? "accept" : "reject", step->accepted);
        if (clock->time->adaptive)
            csv_add_numbers(stats->table, &step->error, 1);
        else
            csv_add_word(stats->table, "None", NAN);
        csv_end_row(stats->table);
    }
    return csv_flush(stats->table, error);
}

static void dtstats_free(void *self)
{
    csv_free(((dtstats *)self)->table);
    g_free(self);
}

const monitor_class dtstats_monitor = {"dtstats", keys_read_table, .create = dtstats_create,
                                       .visit = dtstats_visit, .free = dtstats_free};
