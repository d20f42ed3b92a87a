/* Points to sample at: a list, or rows of them along a line, across a parallelogram, or across each
 * of some triangles. */
#ifndef RIFFLE_RESULTS_LATTICE_H
#define RIFFLE_RESULTS_LATTICE_H

#include "export/cells.h"
#include "mesh/locate.h"

enum { LATTICE_MOST_POINTS = 10000000 };

typedef struct {
    dense *points;
    int axes;      /* 0 for a list */
    int counts[2]; /* along each; the first varies fastest */
    int divisions; /* of each triangle's edges; or 0 */
} lattice;

/* From corners[0] towards each of the next `axes` corners, ends included. */
lattice *lattice_span(int dims, int axes, double corners[3][3], const int counts[2]);
/* On an array of facets, each with points of its own. */
lattice *lattice_on_facets(const GArray *facets, int divisions, GError **error);
/* From a file that has a point on each line. */
lattice *lattice_read(const char *path, int skip, int dims, GError **error);
lattice *lattice_take(dense *points);
void lattice_free(lattice *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lattice, lattice_free)

/* Vertices, lines, quadrilaterals or triangles: those whose corners are all in the mesh. */
cell_pattern *lattice_cells(const lattice *grid, const location *found);

#endif
