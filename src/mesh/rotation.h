/* The rotation that takes one side of a periodic pair to the other. */
#ifndef RIFFLE_MESH_ROTATION_H
#define RIFFLE_MESH_ROTATION_H

#include "element/vector.h"

#include <stdbool.h>

typedef struct {
    vector rows[3];
} mesh_rotation;

/* By an angle in radians about a unit axis, by the right-hand rule. */
mesh_rotation mesh_rotation_about(vector axis, double angle);

vector mesh_rotation_apply(const mesh_rotation *rotation, vector v);
mesh_rotation mesh_rotation_reverse(const mesh_rotation *rotation);

/* Whether a matrix from a file is a rotation, and in 2D one about z. */
bool mesh_rotation_is_sound(const mesh_rotation *rotation, int dims);

/* As "30 degrees about (0, 0, 1)"; g_free it. */
char *mesh_rotation_describe(const mesh_rotation *rotation);

#endif
