/* The operators of flux reconstruction on one reference element, with the correction that recovers
 * nodal DG. Vectors list all points of their first component, then of their second, and so on. */
#ifndef RIFFLE_SPACE_REFERENCE_H
#define RIFFLE_SPACE_REFERENCE_H

#include "element/basis.h"
#include "space/settings.h"

/* An operator as a product, applied from the first factor on. Tensor-product elements get a factor
 * for each axis, which is far cheaper than the whole. */
typedef struct {
    int count;
    dense *factors[3];
} operator_chain;

typedef struct {
    shape_type type;
    const shape_info *shape;
    const point_set *points;
    basis *basis;
    const point_set *face_sets[SHAPE_MAX_FACES]; /* in each face's own coordinates */
    int face_first[SHAPE_MAX_FACES + 1];         /* where each face starts in face_points */
    dense *face_points;

    dense *trace;         /* values to values on the faces */
    dense *gradient;      /* values to their reference gradient */
    dense *lift_gradient; /* jumps on the faces to the gradient's correction */
    dense *divergence;    /* reference flux to its weak divergence */
    dense *lift;          /* common flux on the faces to the rest of the divergence */

    /* With `flux` anti-aliasing, the flux is taken at a quadrature rule's points. It reaches
     * `divergence` through `project`, which has no factors if it is folded into that. */
    const point_set *quadrature;
    operator_chain interpolate, project;
    point_set *own_rule; /* a rational pyramid always has a `quadrature`, from order 1 */
} reference;

reference *reference_new(const settings *config, basis_family family);
void reference_free(reference *ref);

/* From values at a rule's points to the nodal values of their L2 projection. */
dense *reference_projection(const basis *nodal, const point_set *rule);

#endif
