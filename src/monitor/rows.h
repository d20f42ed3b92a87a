/* The latest rows of a monitor's table, for a program that drives the run. */
#ifndef RIFFLE_MONITOR_ROWS_H
#define RIFFLE_MONITOR_ROWS_H

#include "base/comm.h"

typedef struct {
    char *name;
    GStrv columns;
    size_t width;
    size_t wanted;        /* beside the latest */
    size_t count, latest; /* on offer, and the last of those, which came together */

    GArray *values; /* of double; it ends with those rows, and then any that are not yet closed */
    size_t closed;
} kept_rows;

kept_rows *rows_new(const char *name, const char *const *columns, size_t wanted);
void rows_free(kept_rows *rows);

/* Both do nothing for NULL. The second is collective, and gives every rank the values that rank 0
 * has added since the last time. */
void rows_add(kept_rows *rows, const double *values, size_t count);
void rows_close(kept_rows *rows, const comm *world);

/* [count][width] */
const double *rows_values(const kept_rows *rows);

#endif
