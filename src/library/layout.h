/* How a program's arrays are laid out, for a case and a result alike. */
#ifndef RIFFLE_LIBRARY_LAYOUT_H
#define RIFFLE_LIBRARY_LAYOUT_H

#include "library/client.h"
#include "mesh/part.h"

typedef struct {
    shape_type type;
    const dense *points;
    mesh_index *members; /* each element's place in the mesh's part */
} layout_block;

typedef struct {
    const mesh_part *mesh;
    riffle_layout shown; /* the caller sets its names and config */
    riffle_block blocks[SHAPE_ELEMENT_TYPES];
    layout_block inner[SHAPE_ELEMENT_TYPES];
} layout;

/* The mesh, and each block's points, must outlast it. */
layout *layout_new(const mesh_part *mesh);
void layout_free(layout *l);

/* Takes over the members. */
void layout_add(layout *l, layout_block block, int order, size_t count);

bool layout_coordinates(const layout *l, double *coordinates, size_t count, GError **error);

/* Refuses an array that does not have every variable at every point. */
bool layout_check_values(const layout *l, const double *values, size_t count, GError **error);
/* Where an element of a block starts in such an array. */
size_t layout_place(const layout *l, size_t block, size_t element);

#endif
