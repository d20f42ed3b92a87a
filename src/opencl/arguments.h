/* The named arguments of a body, for generators that wrap a loop of their own round it. */
#ifndef OPENCL_ARGUMENTS_H
#define OPENCL_ARGUMENTS_H

#include "codegen/text.h"
#include "opencl/kernel.h"

/* What the stages of element kernels need beyond riffle_arg. */
typedef struct {
    size_t vars;     /* of the matrix, which may be absent */
    bool optional;   /* an absent matrix reads as zero and drops writes */
    const char *row; /* if not NULL, the point to read in place of rf_p */
} argument_extra;

typedef struct {
    riffle_context *context;
    size_t points, elements; /* of the kernel */
    size_t count;
    const riffle_arg *args;
    const argument_extra *extras; /* one for each argument, or NULL */
    const riffle_grid *grid;      /* from grid_read(), or NULL */
} arguments;

/* Refuses bad names, shapes and access. Messages start with the kernel's `name`. */
riffle_status arguments_check(const arguments *a, const char *name);
/* The traffic of one run. */
uint64_t arguments_bytes(const arguments *a);

/* Adds what the arguments need ahead of the prelude. */
void arguments_add_library(text *t, const arguments *a);
/* Adds a kernel's last parameters, and the start of its block, which declares rf_elements and the
 * scalars. arguments_pass() gives a launch their values, after all its others. */
void arguments_add_opening(text *t, const arguments *a);
void arguments_pass(riffle_kernel *launch, const arguments *a);

/* Add the statements that come before and after the body, at point rf_p of element rf_e. Outputs
 * start as zero. What RIFFLE_ADD leaves is for sums.c to store. With several lanes, rf_item must
 * count that entry in the order of memory. */
void arguments_add_loads(text *t, const arguments *a);
void arguments_add_stores(text *t, const arguments *a);

#endif
