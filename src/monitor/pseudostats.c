/* A row for each iteration in pseudo-time. */
#include "monitor/csv.h"
#include "monitor/keys.h"

#include <math.h>

typedef struct {
    const monitor_host *host;
    csv *table;
} pseudostats;

static void pseudostats_read(const monitor_keys *keys)
{
    section *s = keys->section;
    if (keys->time->formulation == FORMULATION_EXPLICIT)
        document_problem(s->owner, s->line, "[%.80s] needs formulation = dual or steady", s->name);
    if (keys->time->formulation == FORMULATION_STEADY)
        value_text(s, "file", "convergence.csv");
    keys_read_table(keys);
}

static void *pseudostats_create(const monitor_host *host, const monitor_settings *options)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (int i = 0; i < COURSE_LABELS; i++)
        g_strv_builder_add(builder, host->integrator->course->labels[i].name);
    g_strv_builder_addv(builder, (const char **)host->config->system->conservative);
    g_auto(GStrv) columns = g_strv_builder_end(builder);
    return g_memdup2(&(pseudostats){host, csv_new(host, options, (const char *const *)columns)},
                     sizeof(pseudostats));
}

static bool pseudostats_visit(void *self, GError **error)
{
    const pseudostats *stats = self;
    const course *way = stats->host->integrator->course;
    const GArray *rows = stats->host->integrator->record.rows;
    for (guint i = 0; i < rows->len; i++) {
        const solve_row *row = &g_array_index(rows, solve_row, i);
        double labels[COURSE_LABELS];
        way->label(row, labels);
        for (int k = 0; k < COURSE_LABELS; k++)
            if (way->labels[k].counts)
                csv_add_count(stats->table, (int64_t)labels[k]);
            else
                csv_add_numbers(stats->table, &labels[k], 1);
        for (int v = 0; v < stats->host->config->vars; v++)
            if (row->measured)
                csv_add_numbers(stats->table, &row->norms[v], 1);
            else
                csv_add_word(stats->table, "-", NAN);
        csv_end_row(stats->table);
    }
    return csv_flush(stats->table, error);
}

static void pseudostats_free(void *self)
{
    csv_free(((pseudostats *)self)->table);
    g_free(self);
}

const monitor_class pseudostats_monitor = {"pseudostats",
                                           pseudostats_read,
                                           .create = pseudostats_create,
                                           .visit = pseudostats_visit,
                                           .free = pseudostats_free,
                                           .sees_failures = true};
