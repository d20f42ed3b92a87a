/* Working out on the host what the source and boundary formulas gave in an element. */
#ifndef RIFFLE_BATCH_FORMULA_AUDIT_H
#define RIFFLE_BATCH_FORMULA_AUDIT_H

#include "run/job.h"

typedef struct formula_audit formula_audit;

/* For this rank's elements of one type. */
formula_audit *formula_audit_new(const job *j, shape_type type);
void formula_audit_free(formula_audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(formula_audit, formula_audit_free)

/* Describes a formula that has no usable value at time t, or a source that by itself spoils the
 * state within dt. NULL if there is none; else g_free it. */
char *formula_audit_element(const formula_audit *audit, const solution_block *state,
                            mesh_index element, double t, double dt);

#endif
