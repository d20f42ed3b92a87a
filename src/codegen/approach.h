/* The choices that make one kernel of a plan differ from another. Zero is the plainest. */
#ifndef CODEGEN_APPROACH_H
#define CODEGEN_APPROACH_H

#include "codegen/plan.h"
#include "codegen/target.h"

/* The order in which they are offered an operator. Rows take whatever is left. */
typedef enum { WAY_LINES, WAY_MATRIX, WAY_SYMMETRY, WAY_TILES, WAY_ROWS, WAY_COUNT } way_number;

typedef struct {
    unsigned ways;    /* a bit for each that may be used */
    size_t elements;  /* the most in a group; 0 fits it to the points */
    size_t items;     /* the most in a group; likewise */
    size_t registers; /* the most for a work-item; 0 leaves it to the compiler */
    bool insists;     /* the ways take all that they can, even where it does not pay */
    bool deals;       /* groups get elements by their active faces, and not in order */
    bool keeps;       /* a point's own values stay in registers between phases */
    bool stages;      /* what an element's points share comes on chip at the start */
    bool writes_out;  /* the matrix unit's tasks each have their own code */
    bool streams;     /* fields bypass the first cache, which is left to the operators' tables */
    bool looks_ahead; /* a group has the cache fetch for one that starts later */
    bool backwards;   /* the last group starts first */
} approach;

typedef struct {
    /* The first `rivals` are worth timing, the likeliest first. The last needs nothing special of
     * a compiler. */
    size_t count, rivals;
    approach items[6];
} approach_list;

/* `forced` is a way to insist on, or WAY_COUNT. */
riffle_status approaches_list(const element_plan *plan, const target *device, way_number forced,
                              approach_list *out);

#endif
