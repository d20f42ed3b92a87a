#include "element/dense.h"

#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Relative to a matrix's largest entry. Operators up to order 9 carry less round-off than this. */
static const double ROUND_OFF = 2e-13;

static size_t dense_size(const dense *m)
{
    return (size_t)m->rows * m->cols;
}

dense *dense_new(int rows, int cols)
{
    dense *m = g_malloc0(sizeof *m + sizeof(double) * rows * cols);
    m->rows = rows;
    m->cols = cols;
    return m;
}

dense *dense_from(int rows, int cols, const double *values)
{
    dense *m = dense_new(rows, cols);
    if (dense_size(m) > 0)
        memcpy(m->values, values, sizeof(double) * dense_size(m));
    return m;
}

dense *dense_copy(const dense *m)
{
    return dense_from(m->rows, m->cols, m->values);
}

dense *dense_identity(int size)
{
    dense *m = dense_new(size, size);
    for (int i = 0; i < size; i++)
        DENSE_AT(m, i, i) = 1;
    return m;
}

void dense_free(dense *m)
{
    g_free(m);
}

gboolean dense_equal(const dense *a, const dense *b)
{
    return a->rows == b->rows && a->cols == b->cols &&
           memcmp(a->values, b->values, sizeof(double) * a->rows * a->cols) == 0;
}

dense *dense_multiply(const dense *a, const dense *b)
{
    g_assert(a->cols == b->rows);
    dense *product = dense_new(a->rows, b->cols);
    for (int i = 0; i < a->rows; i++) {
        double *restrict sum = DENSE_ROW(product, i);
        for (int k = 0; k < a->cols; k++) {
            const double factor = DENSE_AT(a, i, k), *restrict row = DENSE_ROW(b, k);
            for (int j = 0; factor != 0 && j < b->cols; j++)
                sum[j] += factor * row[j];
        }
    }
    return product;
}

dense *dense_transpose(const dense *m)
{
    dense *transposed = dense_new(m->cols, m->rows);
    for (int i = 0; i < m->rows; i++)
        for (int j = 0; j < m->cols; j++)
            DENSE_AT(transposed, j, i) = DENSE_AT(m, i, j);
    return transposed;
}

dense *dense_inverse(const dense *a)
{
    g_assert(a->rows == a->cols);
    int n = a->rows;
    g_autoptr(dense) factors = dense_copy(a);
    g_autoptr(dense) x = dense_identity(n);
    g_autofree lapack_int *pivots = g_new(lapack_int, n);

    double norm = LAPACKE_dlange(LAPACK_ROW_MAJOR, '1', n, n, a->values, n), conditioning = 0;
    if (LAPACKE_dgesv(LAPACK_ROW_MAJOR, n, x->cols, factors->values, n, pivots, x->values,
                      x->cols) != 0 ||
        LAPACKE_dgecon(LAPACK_ROW_MAJOR, '1', n, factors->values, n, norm, &conditioning) != 0 ||
        !(conditioning > 4 * DBL_EPSILON))
        return NULL;
    return g_steal_pointer(&x);
}

static int compare_magnitudes(const void *left, const void *right)
{
    double a = fabs(**(double *const *)left), b = fabs(**(double *const *)right);
    return (a > b) - (a < b);
}

/* Gives each run of nearly equal magnitudes its median. */
static void merge_magnitudes(double **entries, size_t count, double tolerance)
{
    qsort(entries, count, sizeof *entries, compare_magnitudes);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && fabs(*entries[end]) - fabs(*entries[first]) <= tolerance)
            end++;
        double median = *entries[(first + end) / 2];
        for (size_t i = first; i < end; i++)
            *entries[i] = copysign(median, *entries[i]);
    }
}

dense *dense_clean(dense *m)
{
    double largest = 1;
    for (size_t i = 0; i < dense_size(m); i++)
        largest = fmax(largest, fabs(m->values[i]));
    double tolerance = ROUND_OFF * largest;

    g_autofree double **inexact = g_new(double *, dense_size(m) + 1);
    size_t count = 0;
    for (size_t i = 0; i < dense_size(m); i++) {
        /* Zero, one and the other short binary fractions are meant exactly; adding 0 clears -0. */
        double simple = rint(16 * m->values[i]) / 16 + 0.0;
        if (fabs(m->values[i] - simple) <= tolerance)
            m->values[i] = simple;
        else if (isfinite(m->values[i]))
            inexact[count++] = &m->values[i];
    }
    merge_magnitudes(inexact, count, tolerance);
    return m;
}
