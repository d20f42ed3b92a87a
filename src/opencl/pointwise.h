/* Kernels that run a body at each entry of a shape. */
#ifndef OPENCL_POINTWISE_H
#define OPENCL_POINTWISE_H

#include "opencl/arguments.h"
#include "opencl/faces.h"

/* Takes a descriptor that is whole and sound. `extras` has an item for each argument, or is NULL.
 * With `faces`, the kernel passes over inactive ones, and rf_face is the face of the point. */
riffle_status pointwise_build(riffle_context *context, const riffle_pointwise_desc *desc,
                              const argument_extra *extras, riffle_faces *faces,
                              riffle_kernel **out);

/* The slot of backend.h. */
riffle_status pointwise_create(riffle_context *context, const riffle_pointwise_desc *desc,
                               riffle_kernel **out);

#endif
