/* An element kernel built up piece by piece, beside a plain C account of what it should do. */
#ifndef TESTS_OPENCL_ELEMENT_MODEL_H
#define TESTS_OPENCL_ELEMENT_MODEL_H

#include "opencl/harness.h"

enum { MODEL_MAX = 16 };

/* The variables of each field at one point, by field number. */
typedef double model_point[MODEL_MAX][MODEL_MAX];
typedef void model_body(model_point f, double scalar);

typedef struct {
    riffle_matrix *matrix;
    double *values;
    size_t points, elements;
} model_data;

typedef struct {
    rig *r;
    riffle_element_desc desc;
    riffle_scalar scalar; /* named "s" */
    riffle_space spaces[MODEL_MAX];
    riffle_faces_desc faces[MODEL_MAX];
    riffle_field fields[MODEL_MAX];
    model_data field_data[MODEL_MAX];
    riffle_stage stages[MODEL_MAX];
    model_data stage_data[MODEL_MAX];
    model_body *bodies[MODEL_MAX];
    riffle_loop loops[MODEL_MAX];
} model;

typedef enum { OPERATOR_DENSE, OPERATOR_SPARSE, OPERATOR_LINES } operator_kind;

model *model_new(rig *r, size_t elements, bool lanewise);

/* These return the number of the space or field. With `gaps`, some faces are inactive. */
size_t model_space(model *m, size_t points);
size_t model_faces(model *m, size_t face_count, const size_t *face_points, bool gaps);
size_t model_field(model *m, riffle_field field, bool has_matrix);
/* A second name for a field's matrix. */
size_t model_alias(model *m, const char *name, size_t field);

/* A field with a matrix, and one without. */
static inline size_t stored(model *m, const char *name, size_t space, size_t vars)
{
    return model_field(m, (riffle_field){.name = name, .space = space, .vars = vars}, true);
}

static inline size_t temporary(model *m, const char *name, size_t space, size_t vars)
{
    return model_field(m, (riffle_field){.name = name, .space = space, .vars = vars}, false);
}

void model_add_body(model *m, const char *in, const char *out, const char *text, model_body *body);
/* An operator of `rows` by `columns` blocks. The same kind and shape always have the same values.
 */
void model_add_operator(model *m, riffle_stage_kind stage, const char *in, const char *out,
                        size_t rows, size_t columns, operator_kind kind);
/* One with the given values, column by column. */
void model_add_values(model *m, riffle_stage_kind stage, const char *in, const char *out,
                      size_t rows, size_t columns, double *values);
/* A gather, a scatter or a reduction. */
void model_add(model *m, riffle_stage_kind stage, const char *in, const char *out);

/* Makes a loop of the last `stages` stages. The account takes only the turns that are needed. */
void model_add_loop(model *m, size_t stages, const char *condition, size_t turns);

/* Runs the kernel twice, the second time with a new scalar, and compares every matrix. */
riffle_kernel *model_check(model *m);

/* With the change, the model `m` is refused. It needs `r` and a `kernel`. */
#define assert_broken(change, words)                                                               \
    do {                                                                                           \
        model saved = *m;                                                                          \
        change;                                                                                    \
        assert_refused(r, r->api->element_create(r->context, &m->desc, &kernel), words);           \
        *m = saved;                                                                                \
    } while (0)

#endif
