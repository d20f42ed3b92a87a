/* A block's geometry, on the device. */
#ifndef RIFFLE_SOLVER_METRICS_H
#define RIFFLE_SOLVER_METRICS_H

#include "element/geometry.h"
#include "solver/block.h"

/* The map of a block's elements, to be evaluated at some reference points. */
geometry *block_geometry(const solver *s, const block *b, const dense *points);

/* A new matrix of the physical coordinates of some reference points. */
riffle_matrix *block_coordinates(solver *s, const block *b, const dense *points);

/* Makes the block's `geometry`, `quadrature_geometry` and `normals`. Refuses tangled elements. */
bool metrics_upload(solver *s, block *b, GError **error);

/* The numbers that those hold for each element. */
size_t metrics_size(const block *b);

#endif
