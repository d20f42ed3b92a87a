/* One work-item reduces an element's points in turn, while the rest of its warp waits. So a long
 * reduction is split in two: first to a few points, each of which takes every so many of the
 * input's, and then to one. */
#ifndef CODEGEN_REDUCTIONS_H
#define CODEGEN_REDUCTIONS_H

#include "codegen/plan.h"

/* A plan with more spaces, temporaries and stages than its source, into which it points. */
typedef struct {
    element_plan plan;
    plan_use (*uses)[4];
    char (*names)[32];
} split_plan;

/* Free the result, which starts zeroed, whether or not this succeeds. */
riffle_status reductions_split(const element_plan *source, split_plan *out);
void split_plan_free(split_plan *split);

#endif
