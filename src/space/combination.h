/* The sums of fields that are fused with a residual. A field that is NULL reads as zero and drops
 * writes, so every stage of a stepper runs the same two programs. */
#ifndef RIFFLE_SPACE_COMBINATION_H
#define RIFFLE_SPACE_COMBINATION_H

#include "space/space.h"

/* For a rate that enters one field, which is the cheaper kind. With R taken at u, and d = u - base:
 *     next = base + u_share*d + extra_share*extra + span*R
 *     keep = extra + keep_share*d
 * `next` may be u or base, and `keep` may be extra. */
typedef struct {
    const field *u, *base, *extra, *next, *keep;
    double u_share, extra_share, keep_share;
} combination;

/* For a rate that enters several. With R taken at u:
 *     next = start + span*R,  new_sum = sum + sum_span*R,  new_error = error + error_span*R
 * and `copy` = u. Each result may be its own first term. It works in the space's scratch field 0,
 * which may also be u and next, but nothing else. */
typedef struct {
    const field *u, *start, *next, *sum, *new_sum, *error, *new_error, *copy;
} accumulation;

typedef struct {
    double span, sum_span, error_span;
    unsigned levels; /* if not 0, those with their bit set take span*2^level, and the others 0 */
} spans;

#endif
