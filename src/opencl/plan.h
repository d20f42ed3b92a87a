/* Checking an element kernel's descriptor against its handles, to make a plan of it. */
#ifndef OPENCL_PLAN_H
#define OPENCL_PLAN_H

#include "codegen/plan.h"
#include "opencl/faces.h"
#include "opencl/matrix.h"

/* Free the plan, which starts zeroed, whether or not this succeeds. */
riffle_status plan_create(riffle_context *context, const riffle_element_desc *desc,
                          element_plan *plan);
void plan_free(element_plan *plan);
/* Parts of plan_create(). */
riffle_status plan_add_stage(riffle_context *context, element_plan *plan,
                             const riffle_stage *given);
riffle_status plan_add_loops(riffle_context *context, element_plan *plan, size_t count,
                             const riffle_loop *loops);

#endif
