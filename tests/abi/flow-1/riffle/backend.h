/* Riffle's backend ABI, version 1: what a solver asks of a compute plugin.
 *
 * Rules that hold for every slot unless its comment says otherwise (docs/abi.md explains them):
 * - A descriptor starts with its own size, and zero in any other member means the default.
 *   Nothing that a descriptor points to is needed once the call has returned.
 * - On failure a call returns a status, sets its handle output to NULL, and leaves the reason in
 *   context_error().
 * - Whoever creates a handle destroys it, in any order; destroying NULL does nothing. Handles keep
 *   alive what they were made from.
 * - Thread rule "context": one thread at a time may use a context and its handles.
 *   Thread rule "any": no limit.
 */
#ifndef RIFFLE_BACKEND_H
#define RIFFLE_BACKEND_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RIFFLE_ABI_VERSION 1
#define RIFFLE_ENTRY_SYMBOL "riffle_backend_entry"

typedef enum {
    RIFFLE_OK,
    RIFFLE_ERROR_ARGUMENT,    /* the request makes no sense */
    RIFFLE_ERROR_MEMORY,      /* on the host or the device */
    RIFFLE_ERROR_NO_DEVICE,   /* no driver, or no device that matches */
    RIFFLE_ERROR_BUILD,       /* the message holds the compiler's log */
    RIFFLE_ERROR_UNSUPPORTED, /* a sound request that no provider accepts */
    RIFFLE_ERROR_DEVICE,      /* the driver reported a fault */
    RIFFLE_ERROR_LOAD,        /* the plugin could not be opened */
    RIFFLE_ERROR_DIVERGED,    /* flow.h only: the state is lost, or an iteration has stalled */
    RIFFLE_ERROR_OUTPUT       /* flow.h only: a result could not be made or written */
} riffle_status;

typedef struct riffle_context riffle_context;
typedef struct riffle_matrix riffle_matrix;
typedef struct riffle_view riffle_view;
typedef struct riffle_faces riffle_faces;
typedef struct riffle_kernel riffle_kernel;
typedef struct riffle_event riffle_event;

/* ---- Devices ---- */

typedef enum { RIFFLE_DOUBLE, RIFFLE_SINGLE } riffle_precision;

typedef struct {
    const char *key, *value;
} riffle_option;

typedef struct {
    size_t size;
    riffle_precision precision; /* of `real`, in matrices and in device code */
    int out_of_order;           /* if set, only wait lists order the kernels */
    int local_rank; /* this process's number on its node; it picks among equal devices */
    size_t option_count;
    const riffle_option *options; /* the backend's own keys; an unknown one is an error */
} riffle_context_desc;

/* The caller sets `size`. The strings last as long as the context, or the visit. */
typedef struct {
    size_t size;
    const char *name, *kind; /* kind: "gpu", "cpu" or "accelerator" */
    const char *platform, *driver, *uuid;
    const char *details; /* further facts, one "key: value" a line */
    int platform_index, device_index;
    int has_double;
    uint64_t memory_bytes, max_buffer_bytes, local_memory_bytes, alignment_bytes;
    uint64_t allocated_bytes; /* held by this context now */
} riffle_device_info;

typedef void riffle_device_visitor(const riffle_device_info *device, void *user);

/* ---- Matrices ---- */

typedef enum {
    RIFFLE_REAL, /* the context's precision */
    RIFFLE_FLOAT32,
    RIFFLE_FLOAT64,
    RIFFLE_INT32,
    RIFFLE_INT64,
    RIFFLE_UINT32
} riffle_type;

/* A matrix has `points` rows and `elements` columns, and each entry has `vars` variables. Host
 * arrays are dense, in the order [element][variable][point], so a one-variable matrix is
 * column-major. The layout on the device is the backend's choice. */
typedef struct {
    size_t size;
    size_t points, vars, elements; /* points and vars default to 1; elements may be 0 */
    riffle_type type;
    int constant;     /* never written again, so kernels may build its values in */
    const void *data; /* first contents; NULL means zeros */
} riffle_matrix_desc;

/* A count of RIFFLE_REST reaches the end. */
#define RIFFLE_REST SIZE_MAX
typedef struct {
    size_t first, count;
} riffle_range;

#ifdef __cplusplus
#define RIFFLE_ALL (riffle_range{0, RIFFLE_REST})
#else
#define RIFFLE_ALL ((riffle_range){0, RIFFLE_REST})
#endif

/* Entry (p, v, e) lies `offset + v*leading_dimension + (e'/lanes*block_points + p)*lanes +
 * e'%lanes` items into the buffer, where e' = e + first_lane. Only raw programs need to know. */
typedef struct {
    size_t size;
    size_t points, vars, elements;
    riffle_type type; /* never RIFFLE_REAL */
    size_t offset, leading_dimension, block_points, lanes, first_lane;
    uint64_t bytes; /* of the whole buffer, padding included */
} riffle_matrix_info;

/* Chosen entries of a matrix, with all their variables, arranged as `points` by `elements`.
 * Both index arrays are in the order [element][point]. */
typedef struct {
    size_t size;
    riffle_matrix *matrix;
    size_t points, elements;      /* points defaults to 1 */
    const int32_t *point_indices; /* NULL means 0 throughout */
    const int64_t *element_indices;
} riffle_view_desc;

/* ---- Device code ---- */

/* OpenCL C 1.2 without address spaces. Build errors cite `file` and count from `line`.
 * The type `real` has the context's precision, and so do literals such as 0.5.
 * A body knows its entry as rf_point_index and rf_element_index, which are `long`. */
typedef struct {
    const char *text, *file;
    int line;
} riffle_source;

#define RIFFLE_SOURCE(text)                                                                        \
    {                                                                                              \
        (text), __FILE__, __LINE__                                                                 \
    }

typedef struct {
    riffle_source prelude; /* macros and functions, placed before the kernel */
    size_t header_count;
    const riffle_source *headers; /* what `#include "file"` finds, in a prelude or a body */
} riffle_code;

/* RIFFLE_ADD is for a view in a pointwise kernel. The body's array starts as zero, and is added to
 * the view's entry. Where several add to one place, they do so in the order of the kernel's entries
 * and then of its arguments. */
typedef enum { RIFFLE_IN, RIFFLE_OUT, RIFFLE_INOUT, RIFFLE_ADD } riffle_access;

/* What a body sees of an argument, at point p of element e. */
typedef enum {
    RIFFLE_EACH,        /* name[v]: entry (p, e) of a matrix or view of the kernel's shape */
    RIFFLE_PER_ELEMENT, /* name[v]: entry (0, e) of a one-point matrix; read only */
    RIFFLE_PER_POINT,   /* name[v]: entry (p, 0) of a one-element matrix; read only */
    RIFFLE_COLUMN,      /* name(i, v): entry (i, e), in place; writable in a one-point kernel */
    RIFFLE_TABLE,       /* name(i, v, j): any entry (i, j), in place; read only */
    RIFFLE_SCALAR,      /* name: a number that kernel_bind changes */
    RIFFLE_SHIFTED      /* name(i, v, dx, ...): point i of a neighbour on the grid; read only */
} riffle_scope;

typedef struct {
    const char *name;
    riffle_access access;
    riffle_scope scope;
    riffle_matrix *matrix;
    riffle_view *view; /* instead of a matrix */
    size_t groups;     /* if set, the variables appear as name[groups][vars/groups] */
    double value;      /* a scalar's first value */
    riffle_type type;  /* a scalar's type */
    uint32_t flags;    /* must be 0 */
} riffle_arg;

/* What lies beyond either end of a grid. */
typedef enum { RIFFLE_EDGE_NEAREST, RIFFLE_EDGE_PERIODIC, RIFFLE_EDGE_ZERO } riffle_edge;

/* A kernel's elements as cells, numbered x + extents[0]*(y + extents[1]*z). A body knows its own as
 * rf_cell.x, .y and .z, and a shifted argument takes a shift of any size for each dimension. */
typedef struct {
    size_t size;
    size_t extents[3];
    riffle_edge edges[3];
    uint32_t dimensions; /* 1 to 3, and defaults to 1; the arrays' later items are ignored */
} riffle_grid;

/* Runs `body` once at each of `points` by `elements` entries; `return` ends it for that entry. Its
 * arrays are its own copies: outputs start as zero, and changes to an input are dropped. Inputs are
 * as they were before the run, and entries that write one place through views take turns. */
typedef struct {
    size_t size;
    const char *name;
    size_t points, elements; /* points defaults to 1 */
    size_t arg_count;
    const riffle_arg *args;
    riffle_source body;
    riffle_code code;
    const riffle_grid *grid; /* optional */
} riffle_pointwise_desc;

/* c = alpha*a*b + beta*c for each variable of b and c; `a` has one variable. With beta = 0,
 * c is not read. Neither number has a default. */
typedef struct {
    size_t size;
    riffle_matrix *a, *b, *c;
    double alpha, beta;
} riffle_product_desc;

/* ---- Element kernels ---- */

#define RIFFLE_MAX_FACES 8
#define RIFFLE_INACTIVE (-1)

/* Where one face of one element keeps its values, in a buffer of one point and one variable:
 * variable v of point p is item `offset + v*face_points + permutation[p]`. Of links with one
 * offset, scatter stages write only the last of the largest faces. No others that they write may
 * overlap. */
typedef struct {
    int64_t offset;      /* or RIFFLE_INACTIVE */
    int32_t permutation; /* 0 for none, or n for the nth of the descriptor's permutations */
    int32_t read_only;   /* scatter stages skip this face */
} riffle_link;

typedef struct {
    size_t size;
    size_t elements, face_count;
    size_t face_points[RIFFLE_MAX_FACES];
    const riffle_link *links; /* [element][face] */
    size_t permutation_count;
    const int32_t *permutations; /* each as long as the largest face */
} riffle_faces_desc;

/* A set of points in every element: a plain count, or the points of all faces, face after face.
 * Stages pass over inactive faces, whose points count as zero to an operator. */
typedef struct {
    size_t points;
    riffle_faces *faces;
} riffle_space;

enum {
    RIFFLE_FIELD_PER_FACE = 1,  /* the matrix has a row a face; for bodies to read */
    RIFFLE_FIELD_PER_POINT = 2, /* the matrix has one column, for all elements; likewise */
    RIFFLE_FIELD_OPTIONAL = 4,  /* for bodies; with no matrix it reads as zero and drops writes */
    RIFFLE_FIELD_GATE = 8       /* a number an element, read only; 0 lets the element be skipped */
};

/* Named values on a space: a matrix of reals, or a temporary. A body on any space may read a field
 * of a one-point space. Two fields may share a matrix if one is only read, by no stage after the
 * first that writes the other. */
typedef struct {
    const char *name;
    size_t space, vars; /* vars defaults to the matrix's, or else to 1 */
    size_t groups;      /* as in riffle_arg */
    riffle_matrix *matrix;
    unsigned flags;
} riffle_field;

typedef enum {
    RIFFLE_STAGE_BODY,      /* run `body` at each point of the outputs' space */
    RIFFLE_STAGE_APPLY,     /* out = op * in */
    RIFFLE_STAGE_APPLY_ADD, /* out += op * in */
    RIFFLE_STAGE_GATHER,    /* out = the faces' values in the buffer `matrix` */
    RIFFLE_STAGE_SCATTER,   /* the faces' values in the buffer `matrix` = in */
    RIFFLE_STAGE_SUM,       /* out, on a one-point space, = sum over in's points */
    RIFFLE_STAGE_MIN,       /* likewise, passing over NaN; infinity if no face is active */
    RIFFLE_STAGE_MAX
} riffle_stage_kind;

/* An operator is a constant matrix of m by n blocks, each of out's points by in's points. It maps
 * n equal runs of in's variables to m of out's: a gradient has 3 by 1 blocks, and a divergence
 * 1 by 3. The backend finds and uses its zeros, so pass tensor-product operators whole.
 * A body sees the fields that it lists, as in a pointwise kernel. Elements run in any order, so
 * none may gather an item that another scatters in the same kernel. */
typedef struct {
    riffle_stage_kind kind;
    const char *in, *out; /* field names; a body takes lists such as "u, flux", which may overlap */
    riffle_source body;
    riffle_matrix *matrix; /* the operator, or the buffer */
    uint32_t flags;        /* must be 0 */
} riffle_stage;

typedef struct {
    const char *name;
    double value;
} riffle_scalar;

#define RIFFLE_MAX_TURNS 65536

/* Stages that run `turns` times. Before each turn the backend may end the loop for an element whose
 * condition is 0, or may not, so further turns must then be harmless. With one turn, that skips
 * work which few elements need. The stages write only temporaries, and do not scatter. */
typedef struct {
    size_t first_stage, stage_count, turns;
    const char *condition; /* a temporary of one point and one variable */
} riffle_loop;

typedef struct {
    size_t size;
    const char *name;
    size_t elements;
    size_t space_count, field_count, stage_count, scalar_count;
    const riffle_space *spaces;
    const riffle_field *fields;
    const riffle_stage *stages;
    const riffle_scalar *scalars; /* numbers that every body sees */
    riffle_code code;
    /* A promise that the code also works when `real` is a vector across elements: it chooses with
     * `?:`, branches only on ANY(condition), keeps conditions in the type `mask`, and keeps
     * numbers that all elements share in the type `scalar`. It also runs on idle lanes, whose
     * values mean nothing, so its loops need bounds. CPUs then run it several times as fast. */
    int lanewise;
    uint32_t reserved;               /* must be 0 */
    const riffle_type *scalar_types; /* one for each scalar; NULL means that all are reals */
    size_t loop_count;
    const riffle_loop *loops; /* in the order of their stages; no two share one */
} riffle_element_desc;

/* The caller sets `size`. The strings last as long as the kernel. */
typedef struct {
    size_t size;
    const char *name;
    const char *provider; /* such as "clblast", "generated", "fused" or "separate" */
    uint64_t bytes;       /* the least traffic to device memory that one run needs */
} riffle_kernel_info;

/* ---- The table ---- */

typedef struct {
    size_t size;
    uint32_t abi_version;
    const char *name;

    /* A constant table of optional calls, or NULL. Never blocks. Thread: any. */
    const void *(*extension)(const char *name, uint32_t revision);

    /* Shows each device to `visit`; on failure, writes the reason to `message`. Blocks.
     * Thread: any. */
    riffle_status (*devices_visit)(riffle_device_visitor *visit, void *user, char *message,
                                   size_t message_size);

    /* The caller owns the context. On failure, writes the reason to `message`. Blocks.
     * Thread: any. */
    riffle_status (*context_create)(const riffle_context_desc *desc, riffle_context **context,
                                    char *message, size_t message_size);
    /* Signals the events that still need it, and blocks until queued work has ended.
     * Thread: context. */
    void (*context_destroy)(riffle_context *context);
    /* The last failure's reason, owned by the context. Copy it before any other call. Never
     * blocks. Thread: context. */
    const char *(*context_error)(const riffle_context *context);
    /* Never blocks. Thread: context. */
    riffle_status (*context_device)(riffle_context *context, riffle_device_info *info);
    /* Blocks until queued work has ended. Like every call that waits for all of it, this is refused
     * while a run is queued behind an event that lacks its signal. Thread: context. */
    riffle_status (*context_finish)(riffle_context *context);

    /* The caller owns the matrix. Blocks until it is filled. Thread: context. */
    riffle_status (*matrix_create)(riffle_context *context, const riffle_matrix_desc *desc,
                                   riffle_matrix **matrix);
    /* The caller owns the slice, which shares its parent's memory. Never blocks. Thread: context.
     */
    riffle_status (*matrix_slice)(riffle_matrix *matrix, riffle_range points, riffle_range vars,
                                  riffle_range elements, riffle_matrix **slice);
    /* Never blocks. Thread: context. */
    riffle_status (*matrix_info)(riffle_matrix *matrix, riffle_matrix_info *info);
    /* Both wait for queued work, then block until the copy is done. Thread: context. */
    riffle_status (*matrix_upload)(riffle_matrix *matrix, const void *data);
    riffle_status (*matrix_download)(riffle_matrix *matrix, void *data);
    /* Never blocks. Thread: context. */
    void (*matrix_destroy)(riffle_matrix *matrix);

    /* The caller owns the view or the faces. Creating blocks, and destroying never does.
     * Thread: context. */
    riffle_status (*view_create)(riffle_context *context, const riffle_view_desc *desc,
                                 riffle_view **view);
    void (*view_destroy)(riffle_view *view);
    riffle_status (*faces_create)(riffle_context *context, const riffle_faces_desc *desc,
                                  riffle_faces **faces);
    void (*faces_destroy)(riffle_faces *faces);

    /* Each of these makes a kernel, which the caller owns. They block while they compile or time
     * candidates, and change no matrix. Thread: context. */
    riffle_status (*pointwise_create)(riffle_context *context, const riffle_pointwise_desc *desc,
                                      riffle_kernel **kernel);
    riffle_status (*element_create)(riffle_context *context, const riffle_element_desc *desc,
                                    riffle_kernel **kernel);
    riffle_status (*product_create)(riffle_context *context, const riffle_product_desc *desc,
                                    riffle_kernel **kernel);
    /* x[0] = a0*x[0] + a1*x[1] + ..., with scalars named "a0", "a1", ... that start as
     * `factors`. While a0 is 0, x[0] is not read. */
    riffle_status (*axnpby_create)(riffle_context *context, size_t count, riffle_matrix *const *x,
                                   const double *factors, riffle_kernel **kernel);
    riffle_status (*copy_create)(riffle_context *context, riffle_matrix *to, riffle_matrix *from,
                                 riffle_kernel **kernel);
    /* Each child waits for the one before. */
    riffle_status (*ordered_create)(riffle_context *context, size_t count,
                                    riffle_kernel *const *children, riffle_kernel **kernel);
    /* The children share one wait list, and the kernel ends when they all have. */
    riffle_status (*unordered_create)(riffle_context *context, size_t count,
                                      riffle_kernel *const *children, riffle_kernel **kernel);

    /* Sets a scalar for later runs; a meta-kernel passes it to each child that has it. Never
     * blocks. Thread: context. */
    riffle_status (*kernel_bind)(riffle_kernel *kernel, const char *name, double value);
    /* Queues the kernel behind `wait`. If `done` is given, the caller owns the event put there.
     * Never blocks. Thread: context. */
    riffle_status (*kernel_run)(riffle_kernel *kernel, size_t wait_count, riffle_event *const *wait,
                                riffle_event **done);
    /* Never blocks. Thread: context. */
    riffle_status (*kernel_info)(riffle_kernel *kernel, riffle_kernel_info *info);
    /* Runs that are queued still happen. Never blocks. Thread: context. */
    void (*kernel_destroy)(riffle_kernel *kernel);

    /* An event that the host completes with event_signal. The caller owns it. Never blocks.
     * Thread: context. */
    riffle_status (*event_create)(riffle_context *context, riffle_event **event);
    /* A second signal is an error. Never blocks. Thread: any. */
    riffle_status (*event_signal)(riffle_event *event);
    /* Never blocks. Thread: context. */
    riffle_status (*event_poll)(riffle_event *event, int *complete);
    /* Blocks. Refused for an event that itself lacks its signal. Thread: context. */
    riffle_status (*event_wait)(riffle_event *event);
    /* Signals the event if it still needs that. Never blocks. Thread: context. */
    void (*event_destroy)(riffle_event *event);
} riffle_backend;

/* The type of the plugin's one symbol. Returns NULL for a version that it lacks. */
typedef const riffle_backend *riffle_entry(uint32_t abi_version);

#ifdef __cplusplus
}
#endif

#endif
