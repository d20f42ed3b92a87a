#include "monitor/settling.h"

#include "config/suggest.h"

#include <math.h>

/* Values have settled if they keep within the tolerance over the last third of the rows at full
 * order, which must be this many rows and iterations. */
enum { LEAST_ROWS = 3, LEAST_ITERATIONS = 20, SHARE_OF_ROWS = 3 };

struct settling {
    GStrv names;
    double tolerance;
    int nsteps;
    int *columns;
    char *fault;
    GArray *history; /* of double: the named values of each visit */
    bool settled;
    int64_t resumptions; /* the record's, when the history began */
};

static void settling_free(void *data)
{
    settling *self = data;
    g_strfreev(self->names);
    g_free(self->columns);
    g_free(self->fault);
    g_array_unref(self->history);
    g_free(self);
}

settling *settling_read(const monitor_keys *keys)
{
    section *s = keys->section;
    value_allow(s, "settle settle-tol");
    if (keys->time->formulation != FORMULATION_STEADY || !value_given(s, "settle"))
        return NULL;
    const char *text = value_text(s, "settle", REQUIRED);
    settling *self = g_new(settling, 1);
    *self = (settling){g_regex_split_simple("\\s*,\\s*|\\s+", text ? text : "", 0, 0),
                       value_positive(s, "settle-tol", "1e-4"), keys->options->nsteps,
                       .history = g_array_new(false, false, sizeof(double))};
    self->columns = g_new0(int, g_strv_length(self->names));
    return reader_keep(keys->reader, self, settling_free);
}

void settling_start(settling *self, const monitor_host *host, const char *const *columns)
{
    host->integrator->record.watched++;
    for (size_t i = 0; self->names[i]; i++) {
        int at = 0;
        while (columns[at] && !g_str_equal(columns[at], self->names[i]))
            at++;
        self->columns[i] = at;
        if (columns[at] || self->fault)
            continue;
        g_autofree char *advice = suggest_advice(self->names[i], columns, at);
        self->fault =
            g_strdup_printf("settle: the table has no column '%.60s'; %s", self->names[i], advice);
    }
}

bool settling_check(const settling *self, GError **error)
{
    return !self->fault || fail(error, "%s", self->fault);
}

static bool has_settled(const settling *self, size_t count)
{
    g_assert(count > 0);
    const double *all = (const double *)self->history->data;
    size_t visits = self->history->len / count;
    size_t window =
        MAX(visits / SHARE_OF_ROWS,
            (size_t)MAX(LEAST_ROWS, 1 + (LEAST_ITERATIONS + self->nsteps - 1) / self->nsteps));
    if (window > visits)
        return false;
    const double *latest = all + (visits - 1) * count;
    for (size_t i = (visits - window) * count; i < visits * count; i++)
        if (!(fabs(all[i] - latest[i % count]) <= self->tolerance * fabs(latest[i % count])))
            return false;
    return true;
}

void settling_note(settling *self, const monitor_host *host, const double *values, size_t rows,
                   size_t width)
{
    solve_record *record = &host->integrator->record;
    size_t named = g_strv_length(self->names);
    if (self->resumptions != record->resumptions) {
        self->resumptions = record->resumptions;
        self->settled = false;
        g_array_set_size(self->history, 0);
    }
    if (!record->rows->len || g_array_index(record->rows, solve_row, 0).order < host->config->order)
        return;
    for (size_t i = 0; i < rows * named; i++)
        g_array_append_val(self->history, values[i / named * width + self->columns[i % named]]);
    record->settled -= self->settled;
    self->settled = has_settled(self, rows * named);
    record->settled += self->settled;
}
