/* From a physical point back to an element's reference shape. */
#ifndef RIFFLE_ELEMENT_INVERSE_H
#define RIFFLE_ELEMENT_INVERSE_H

#include "element/basis.h"

/* Serves one element after another, of one type and order, on one thread. */
typedef struct inverse_map inverse_map;

inverse_map *inverse_map_new(basis_family family, int node_order);
void inverse_map_free(inverse_map *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(inverse_map, inverse_map_free)

/* Takes up an element: [node][dims] coordinates at the shape_nodes of the order. */
void inverse_map_load(inverse_map *map, const double *nodes);

typedef struct {
    /* To within rounding, or a millionth of the element: a boundary point typed to seven digits. */
    bool inside;
    double reference[3]; /* of the point if it is inside, and else of the element's nearest */
    double gap[3];       /* from there to the point; zero if it is inside */
} inverse_point;

/* For a point that is beyond the centre of a face's curvature, "nearest" is only a guess. */
inverse_point inverse_map_find(const inverse_map *map, const double *physical);

#endif
