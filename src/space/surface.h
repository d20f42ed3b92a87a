/* Integrals over a boundary or round some elements, by quadrature; and samples at its points. */
#ifndef RIFFLE_SPACE_SURFACE_H
#define RIFFLE_SPACE_SURFACE_H

#include "space/sweep.h"

typedef struct {
    const char *name;
    int boundary;                  /* its index in the mesh */
    const point_set *const *rules; /* by the faces' shape_type */
    double origin[3];
    bool gradients;
    size_t count;
    /* It sets total[count] from u, from grad and `modelled` with `gradients`, and from `piece`: [0]
     * is the outward normal, as long as the point's share of the area, and [1] its place less the
     * origin. */
    const char *prelude, *body;
    const field *of; /* what u is; NULL for the state */
    /* Unless NULL, the faces are those on the outside of these elements, in place of a boundary's.
     */
    const mesh_selection *around;
    bool skips_boundaries;
} surface_desc;

sweep *surface_sweep(space *s, surface_desc desc);

/* The space owns these. The body sets sample[count], from u and from the values `rate` of a field.
 */
typedef struct surface_samples surface_samples;
surface_samples *surface_samples_new(space *s, surface_desc desc, const field *rate);

/* This rank's, a row each, until the next step. */
const dense *surface_samples_pieces(const surface_samples *all);
/* As [piece][count]; g_free them. A failure shows in the next space_ok. */
double *surface_samples_take(const surface_samples *all);

#endif
