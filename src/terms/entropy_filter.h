/* What the entropy filter's two halves share. entropy_filter.c finds each element's bounds, and
 * filter_kernels.c filters the elements that break them. */
#ifndef RIFFLE_TERMS_ENTROPY_FILTER_H
#define RIFFLE_TERMS_ENTROPY_FILTER_H

#include "space/draft.h"

typedef struct {
    double d_min, p_min, e_tol, f_tol;
    int iterations;
    bool linearised; /* no mode is damped, and so there is no search */
} filter_limits;

/* The filtering of one block. Its matrices have one number an element. */
typedef struct {
    space *space;
    const block *block;
    const field *u;
    const filter_limits *limits;
    const char *prelude;   /* has entropy.cl */
    riffle_matrix *broken; /* 1 where a bound is broken, and otherwise 0 */
    riffle_matrix *least;  /* the bound on the entropy */
} filter_job;

/* The operator to the points at which the bounds must hold. */
dense *filter_to_watched_points(const reference *ref);

/* Starts a kernel that filters u, and leaves its lowest entropy in `lowest`. It skips most elements
 * that are not broken. */
draft filter_draft(const filter_job *job);

#endif
