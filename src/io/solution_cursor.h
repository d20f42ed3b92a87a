/* Hands out rows of a solution file one at a time, and reads them in batches. */
#ifndef RIFFLE_IO_SOLUTION_CURSOR_H
#define RIFFLE_IO_SOLUTION_CURSOR_H

#include "io/solution.h"

typedef struct solution_cursor solution_cursor;

/* For the first `fields` fields of some int64_t `rows`, which must outlast it; or with NULL, of all
 * the type's. */
solution_cursor *solution_cursor_new(const solution_reader *reader, shape_type type,
                                     const GArray *rows, int fields);
void solution_cursor_free(solution_cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(solution_cursor, solution_cursor_free)

/* The next row's [field][point], until the next call. NULL if it cannot be read. */
const double *solution_cursor_next(solution_cursor *cursor, GError **error);

#endif
