/* Modelled walls. Their flux comes from the state at a matching point inside the element, one for
 * each point of the face, and a boundary's WALL_MODEL. */
#ifndef RIFFLE_SPACE_MATCHING_H
#define RIFFLE_SPACE_MATCHING_H

#include "space/draft.h"

/* Once the links are made: gives the block its `matchings`, if it may have such a wall. */
void matching_upload(space *s, block *b);

/* For a block that has them. Adds stages that set the face fields `wall_flux`, and `wall_load` as
 * face.cl describes it, from u, `normal`, `kind` and the config's values in `other`.
 * `loads` is a matrix for the second, or NULL. */
void matching_add_stages(const draft *d, riffle_matrix *loads);

/* From values at the points of all faces to those at some reference points, each on a given face.
 */
dense *matching_face_interpolation(const space *s, const block *b, const dense *points,
                                   const int *faces);

#endif
