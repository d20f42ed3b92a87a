/* Evaluates a plan of fields at the same reference points of one element after another. */
#ifndef RIFFLE_EXPORT_SAMPLER_H
#define RIFFLE_EXPORT_SAMPLER_H

#include "element/basis.h"
#include "export/fields.h"

typedef struct field_sampler field_sampler;

field_sampler *field_sampler_new(const field_plan *plan, basis_family family, int node_order,
                                 const dense *points);
void field_sampler_free(field_sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(field_sampler, field_sampler_free)

/* Moves it to other points of the same type of element. */
void field_sampler_aim(field_sampler *sampler, const dense *points);

/* From stored[field][point] to [point][component], which lasts until the next call. */
const double *field_sampler_run(field_sampler *sampler, const double *stored, const double *nodes,
                                bool curved);

#endif
