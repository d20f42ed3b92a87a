/* What the monitors share that add rows of numbers to a table every `nsteps` steps. */
#ifndef RIFFLE_MONITOR_TABLE_H
#define RIFFLE_MONITOR_TABLE_H

#include "monitor/csv.h"
#include "monitor/dataset.h"
#include "monitor/keys.h"

typedef struct table_monitor table_monitor;

/* The first member of such a monitor, which is allocated with GLib. */
struct table_monitor {
    const monitor_host *host;
    const monitor_settings *options;
    /* Collective. Sets values[rows][width], which go after the time in each row. */
    bool (*measure)(table_monitor *self, double *values, GError **error);
    size_t rows;
    const dense *points; /* with several rows: the coordinates that each starts with */

    size_t width; /* set by table_monitor_open, as is one of the next two, or both */
    csv *file;
    dataset *dataset;
};

/* Makes the table, whose `columns` after the time are NULL-terminated. Returns the monitor. */
void *table_monitor_open(table_monitor *self, const char *const *columns);

/* For a monitor_class. */
void table_monitor_read(const monitor_keys *keys);
bool table_monitor_visit(void *self, GError **error);
void table_monitor_free(void *self);

#endif
