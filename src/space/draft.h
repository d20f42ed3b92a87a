/* An element kernel on one block, in the making. */
#ifndef RIFFLE_SPACE_DRAFT_H
#define RIFFLE_SPACE_DRAFT_H

#include "space/inside.h"
#include "space/recipe.h"

typedef struct {
    space *space;
    const block *block;
    const device_operators *ops;
    recipe *recipe;
    size_t dims, vars;
    size_t volume, faces; /* spaces of the recipe */

    /* In the flux kernel, for terms to set. */
    const char *artificial; /* the field of a viscosity to add, one number an element */
    const char *cell;       /* likewise, the widths that eddy_viscosity is given */
    bool inviscid_is_taken; /* the volume flux is to be the viscous one alone */
    bool has_adjustables;
} draft;

/* The kernel is named for its job and the block. Its prelude has DIMS and VARS, and then this.
 * `faces` is NULL if it has no use for any. */
draft draft_start(space *s, const block *b, const char *job, const char *prelude,
                  riffle_faces *faces);

/* With RIFFLE_FIELD_OPTIONAL the field may be NULL, and is then like the state. */
void draft_field(const draft *d, const char *name, const field *f, unsigned flags);

/* Fields of the geometry, on `space` unless the block is affine: [dims][dims], or one number. */
void draft_metric(const draft *d, const char *name, size_t space, riffle_matrix *geometry);
void draft_inverse_det(const draft *d);

/* The field `weight`, which over `inverse_det` is each point's share of an integral. */
void draft_weights(const draft *d);

/* For a divergence or a lift in the reference element. After these stages, which most blocks do
 * without, multiplying it by `inverse_det` makes it physical. */
void draft_apply_mass(const draft *d, const char *name);

/* Adds stages that write the traces of a field of the recipe to the faces' slots. */
void draft_publish(const draft *d, const char *name);

/* Ends the draft, and notes its path for space_path. */
riffle_kernel *draft_build(draft *d);

/* For each formula i, of x[], t and the state u[], the statement `array[i] = formula;`. */
char *draft_assignments(const char *array, const formula *const *formulas, int count);
/* What to append to the inputs of a body that has such statements. */
const char *draft_adjustables(draft *d);

#endif
