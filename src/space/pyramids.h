/* What a rational pyramid needs beyond its metrics, unless it is affine.
 *
 * Its metrics depend on the direction from the apex, so no function of its space comes near them,
 * however small the element is. The fluxes are therefore integrated by a rule, and the division by
 * the Jacobian is the inverse of each element's own mass matrix. */
#ifndef RIFFLE_SPACE_PYRAMIDS_H
#define RIFFLE_SPACE_PYRAMIDS_H

#include "space/block.h"

/* Read-only once made, so threads can share it. NULL if the block has no need of one. */
typedef struct pyramids pyramids;
pyramids *pyramids_new(const block *b, int node_order);
void pyramids_free(pyramids *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pyramids, pyramids_free)

/* The outward normal times the area scale, as [face point][3]. It is the very one that an element
 * of any shape finds from the other side. */
dense *pyramids_normals(const pyramids *self, const block_element *element);

/* Makes the least change to the metrics at the quadrature points for which a uniform flux has no
 * divergence, after Crean and others (2018). */
void pyramids_close_metrics(const pyramids *self, const block_element *element, double *metrics);

/* Writes the element's column of block.mass, as [variable][point], given the determinants at the
 * solution points. False if it is tangled. */
bool pyramids_mass(const pyramids *self, const block_element *element, const double *determinants,
                   double *values);

#endif
