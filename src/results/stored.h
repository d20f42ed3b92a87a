/* A solution file with its mesh, to be evaluated at any points on the host. */
#ifndef RIFFLE_RESULTS_STORED_H
#define RIFFLE_RESULTS_STORED_H

#include "element/basis.h"
#include "io/solution.h"
#include "mesh/locate.h"

typedef struct {
    solution_reader *reader;
    mesh_part *mesh; /* only the elements that the file has, each in the place of its row */
} stored_solution;

stored_solution *stored_open(const char *mesh, const char *solution, GError **error);
void stored_free(stored_solution *stored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stored_solution, stored_free)

/* Whether a file of this mesh has all of its elements, and so has them in its order. */
bool stored_covers(const solution_reader *file, const mesh_part *mesh);

/* An element, and the points that it holds. */
typedef struct {
    shape_type type;
    mesh_index member;
    const basis *nodal;
    const double *values; /* [field][solution point] */
    const dense *points;  /* in its reference shape */
    const int *rows;      /* their places among the locations */
} stored_element;

typedef void stored_visitor(const stored_element *element, void *user);

/* Visits each element that some of the locations name, with its first `fields` fields. */
bool stored_visit(const stored_solution *stored, const location *found, int count, int fields,
                  stored_visitor *visit, void *user, GError **error);

/* The element's polynomials at its points, as [point][field]. */
dense *stored_interpolate(const stored_element *element, int fields);

#endif
