/* What the generator knows of the device that it writes for. */
#ifndef CODEGEN_TARGET_H
#define CODEGEN_TARGET_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    MATRIX_UNIT_NONE,
    MATRIX_UNIT_EMULATED, /* the same fragments in plain OpenCL C, for tests */
    MATRIX_UNIT_PTX_8,    /* NVIDIA's, in double precision: 8 rows at a time, */
    MATRIX_UNIT_PTX_16    /* or 16 */
} matrix_unit;

typedef struct {
    size_t real_bytes;
    size_t lanes;       /* elements that lie side by side in matrices: a vector's width, or 1 */
    size_t warp;        /* work-items that run in step; 1 on a core, which has vectors instead */
    size_t max_items;   /* in a work-group */
    size_t units;       /* that each run work-groups */
    size_t local_bytes; /* for one work-group; on a core, of its stack */
    size_t banks;       /* of local memory, each as wide as a real; 0 if it has none */
    size_t registers;   /* for vectors, on a core */
    bool takes_ptx;     /* NVIDIA's compiler, which also takes a limit on registers */
    bool can_stream;    /* it can be told to keep a read or a write out of its first cache */
    matrix_unit matrix;
} target;

static inline bool target_has_warps(const target *t)
{
    return t->warp > 1;
}

#endif
