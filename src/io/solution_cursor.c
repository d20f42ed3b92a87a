#include "io/solution_cursor.h"

/* Few, since a merge has a cursor for each of its files. */
enum { BATCH_VALUES = 1 << 16 };

struct solution_cursor {
    const solution_reader *reader;
    shape_type type;
    const GArray *rows;
    int fields;
    size_t width, batch, next;
    double *values;
};

solution_cursor *solution_cursor_new(const solution_reader *reader, shape_type type,
                                     const GArray *rows, int fields)
{
    size_t width = (size_t)fields * reader->types[type].points->rows;
    size_t batch = BATCH_VALUES / width + 1;
    solution_cursor *cursor = g_new(solution_cursor, 1);
    *cursor = (solution_cursor){
        reader, type, rows, fields, width, batch, .values = g_new(double, batch *width)};
    return cursor;
}

void solution_cursor_free(solution_cursor *cursor)
{
    if (cursor)
        g_free(cursor->values);
    g_free(cursor);
}

static bool read_batch(solution_cursor *c, GError **error)
{
    size_t total = c->rows ? c->rows->len : (size_t)c->reader->types[c->type].total;
    size_t count = MIN(c->batch, total - c->next);
    g_autofree int64_t *rows = g_new(int64_t, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = c->rows ? g_array_index(c->rows, int64_t, c->next + i) : (int64_t)(c->next + i);
    return solution_read(c->reader, c->type, rows, count, c->fields, c->values, error);
}

const double *solution_cursor_next(solution_cursor *cursor, GError **error)
{
    size_t place = cursor->next % cursor->batch;
    if (place == 0 && !read_batch(cursor, error))
        return NULL;
    cursor->next++;
    return cursor->values + place * cursor->width;
}
