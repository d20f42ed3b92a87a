/* Small row-major matrices of doubles, for reference-element operators and point lists.
 * Every function that returns one returns a new one, which the caller frees (g_autoptr works). */
#ifndef RIFFLE_ELEMENT_DENSE_H
#define RIFFLE_ELEMENT_DENSE_H

#include <glib.h>

typedef struct {
    int rows, cols;
    double values[];
} dense;

#define DENSE_ROW(m, row) (&(m)->values[(size_t)(row) * (m)->cols])
#define DENSE_AT(m, row, col) (DENSE_ROW(m, row)[col])

dense *dense_new(int rows, int cols); /* of zeros */
dense *dense_from(int rows, int cols, const double *values);
dense *dense_copy(const dense *m);
dense *dense_identity(int size);
void dense_free(dense *m);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dense, dense_free)

gboolean dense_equal(const dense *a, const dense *b); /* in shape, and bit for bit */

dense *dense_multiply(const dense *a, const dense *b);
dense *dense_transpose(const dense *m);

/* NULL if A is singular to working precision. */
dense *dense_inverse(const dense *a);

/* In place, and returns m: snaps round-off to exact zeros and makes nearly equal magnitudes exactly
 * equal, so that sparsity and repeated coefficients can be found with ==. */
dense *dense_clean(dense *m);

#endif
