#include "monitor/rows.h"

kept_rows *rows_new(const char *name, const char *const *columns, size_t wanted)
{
    kept_rows *rows = g_new(kept_rows, 1);
    *rows =
        (kept_rows){g_strdup(name), g_strdupv((char **)columns), g_strv_length((char **)columns),
                    wanted, .values = g_array_sized_new(false, false, sizeof(double), 1)};
    return rows;
}

void rows_free(kept_rows *rows)
{
    g_free(rows->name);
    g_strfreev(rows->columns);
    g_array_unref(rows->values);
    g_free(rows);
}

void rows_add(kept_rows *rows, const double *values, size_t count)
{
    if (rows)
        g_array_append_vals(rows->values, values, count);
}

void rows_close(kept_rows *rows, const comm *world)
{
    size_t added = rows ? rows->values->len - rows->closed : 0;
    if (!added)
        return;
    comm_broadcast(world, 0, &g_array_index(rows->values, double, rows->closed),
                   added * sizeof(double));
    rows->latest = added / rows->width;
    rows->count = MIN(rows->count, rows->wanted) + rows->latest;

    /* Rows leave in bulk, so that each is moved about once. */
    size_t offered = rows->count * rows->width;
    if (rows->values->len > 2 * offered)
        g_array_remove_range(rows->values, 0, rows->values->len - offered);
    rows->closed = rows->values->len;
}

const double *rows_values(const kept_rows *rows)
{
    return &g_array_index(rows->values, double, rows->closed - rows->count * rows->width);
}
