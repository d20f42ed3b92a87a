/* A kernel that is one OpenCL launch. Create it, add its arguments in order, then give its size.
 * Adding remembers a failure, which launch_set_size() reports. */
#ifndef OPENCL_LAUNCH_H
#define OPENCL_LAUNCH_H

#include "opencl/kernel.h"
#include "opencl/matrix.h"

typedef struct {
    const char *name;
    const char *provider; /* a literal */
    uint64_t bytes;
    cl_program program;
    const char *entry;
} launch_desc;

riffle_status launch_create(riffle_context *context, const launch_desc *desc, riffle_kernel **out);
/* The same for an entry of a file in kernels/backend/, with `real` not a vector. */
riffle_status launch_create_from(riffle_context *context, const char *file, launch_desc desc,
                                 riffle_kernel **out);

/* One `global` pointer; the launch keeps the buffer alive. NULL gives a null pointer. */
void launch_add_buffer(riffle_kernel *launch, buffer *memory);
/* The same from `offset` bytes on, which is aligned and within the buffer. */
void launch_add_tail(riffle_kernel *launch, buffer *memory, size_t offset);
/* The parameters of RF_MATRIX. For NULL, RF_PRESENT is false. */
void launch_add_matrix(riffle_kernel *launch, const riffle_matrix *matrix);
/* One struct, which takes all later longs, scalars and layouts, each aligned to its own size. Its
 * first member must be a long. A launch costs the driver less for each argument that it lacks. */
void launch_add_pack(riffle_kernel *launch);
/* A `long` or `ulong`. */
void launch_add_long(riffle_kernel *launch, int64_t value);
/* A number of any type, RIFFLE_REAL included. kernel_bind changes it if `name` is not NULL. */
void launch_add_scalar(riffle_kernel *launch, const char *name, riffle_type type, double value);
/* Anything else, as clSetKernelArg takes it: with a NULL value, `size` bytes of local memory. */
void launch_add_bytes(riffle_kernel *launch, size_t size, const void *value);
/* Changes an argument, counted from 0, for later runs. */
riffle_status launch_set_bytes(riffle_kernel *launch, size_t index, size_t size, const void *value);

/* The largest work-group that the built kernel can have. */
size_t launch_max_group(const riffle_kernel *launch);
/* Up to three dimensions. Rounds `global` up to whole groups; with no items, a run only passes on
 * its wait list. `local` may be NULL, for the driver to choose. */
riffle_status launch_set_size(riffle_kernel *launch, size_t dimensions, const size_t *global,
                              const size_t *local);
/* One dimension, in groups of a size that suits the device. The kernel must ignore the excess. */
riffle_status launch_set_items(riffle_kernel *launch, size_t items);
/* Likewise, with the variable as dimension 1. */
riffle_status launch_set_planes(riffle_kernel *launch, size_t items, size_t vars);

#endif
