/* A block's geometry, on the device. */
#ifndef RIFFLE_SPACE_METRICS_H
#define RIFFLE_SPACE_METRICS_H

#include "element/geometry.h"
#include "space/block.h"

/* The map of a block's elements, to be evaluated at some reference points. */
geometry *block_geometry(const space *s, const block *b, const dense *points);

/* A new matrix of the physical coordinates of some reference points. */
riffle_matrix *block_coordinates(space *s, const block *b, const dense *points);

/* Makes the block's `geometry`, `quadrature_geometry`, `normals` and `mass`. Refuses tangled
 * elements. */
bool metrics_upload(space *s, block *b, GError **error);

#endif
