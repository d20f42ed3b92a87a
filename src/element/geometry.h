/* The map from a reference shape to one physical element.
 *
 * An element is its `nodes`: [node][dims] coordinates at the shape_nodes of its geometric order.
 * Its metric is the adjugate of the Jacobian, metric[i * dims + j] = det * d(reference i)/d(x j),
 * so a physical flux f has reference components metric . f, and a reference normal n becomes the
 * area-weighted physical normal n . metric. */
#ifndef RIFFLE_ELEMENT_GEOMETRY_H
#define RIFFLE_ELEMENT_GEOMETRY_H

#include "element/basis.h"

/* Operators for evaluating any number of elements at one list of reference points. Read-only once
 * made, so threads can share it; evaluation allocates nothing. */
typedef struct geometry geometry;

geometry *geometry_new(basis_family family, int node_order, int solution_order,
                       const dense *points);
void geometry_free(geometry *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(geometry, geometry_free)

/* Writes [point][dims]. */
void geometry_coordinates(const geometry *map, const double *nodes, double *coordinates);

/* The number of doubles that geometry_metrics needs to work in; each thread brings its own. */
size_t geometry_scratch_size(const geometry *map);

/* Writes metrics[point][dims * dims] and determinants[point]; either may be NULL.
 * From solution order 2, a straight element's are exact, from its corners. The rest interpolate
 * theirs from the equispaced points of the solution's order (at least 1), in Kopriva's (2006) curl
 * form in 3D, which keeps a uniform flow uniform. A rational pyramid's are not in its space, so
 * they are the exact ones of the element through those points. */
void geometry_metrics(const geometry *map, const double *nodes, bool curved, double *scratch,
                      double *metrics, double *determinants);

/* True if the element is affine to rounding, and then writes its one metric and determinant. */
bool geometry_affine(const geometry *map, const double *nodes, double *metric, double *determinant);

#endif
