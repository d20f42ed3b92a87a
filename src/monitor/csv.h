/* A monitor's table. Every rank makes every call, and rank 0's values are written. */
#ifndef RIFFLE_MONITOR_CSV_H
#define RIFFLE_MONITOR_CSV_H

#include "monitor/monitor.h"

typedef struct csv csv;

/* `columns` is NULL-terminated and includes "t". No file is touched yet, nor ever if the table is
 * unwritten or a dataset. */
csv *csv_new(const monitor_host *host, const monitor_settings *options, const char *const *columns);
/* Collective; monitors_begin calls it once every monitor exists. A restart continues the file, less
 * its rows from after the restart's time, and sets those aside unless it writes them all again. A
 * fresh run, or one with other columns, moves an older file aside. */
bool csv_begin(csv *table, GError **error);
void csv_free(csv *table);

/* Add cells to the current row, and end it. */
void csv_add_numbers(csv *table, const double *values, size_t count);
void csv_add_count(csv *table, int64_t count);
void csv_add_word(csv *table, const char *word, double value); /* the value is for kept rows */
void csv_end_row(csv *table);

/* Collective. Writes the rows so far, all or none. Call it before a visit returns. */
bool csv_flush(csv *table, GError **error);

#endif
