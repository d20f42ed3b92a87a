#include "mesh/rotation.h"

#include <glib.h>

static const vector axes[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};

mesh_rotation mesh_rotation_about(vector axis, double angle)
{
    mesh_rotation made;
    for (int d = 0; d < 3; d++) {
        vector along = vector_times(axis.at[d], axis), across = vector_plus(axes[d], -1, along);
        made.rows[d] = vector_plus(vector_plus(along, cos(angle), across), sin(angle),
                                   vector_cross(axes[d], axis));
    }
    return made;
}

vector mesh_rotation_apply(const mesh_rotation *rotation, vector v)
{
    const vector *rows = rotation->rows;
    return (vector){{vector_dot(rows[0], v), vector_dot(rows[1], v), vector_dot(rows[2], v)}};
}

mesh_rotation mesh_rotation_reverse(const mesh_rotation *rotation)
{
    mesh_rotation back;
    for (int d = 0; d < 3; d++)
        back.rows[d] = mesh_rotation_apply(rotation, axes[d]);
    return back;
}

bool mesh_rotation_is_sound(const mesh_rotation *rotation, int dims)
{
    const vector *rows = rotation->rows;
    double error = dims == 2 ? vector_length(vector_plus(rows[2], -1, axes[2])) : 0;
    for (int d = 0; d < 3; d++) {
        vector normal = vector_cross(rows[(d + 1) % 3], rows[(d + 2) % 3]);
        error += fabs(vector_length(rows[d]) - 1) + vector_length(vector_plus(rows[d], -1, normal));
    }
    return error < 1e-12;
}

/* Two columns of the matrix less the identity span the plane across the axis. */
static vector axis_of(const mesh_rotation *rotation)
{
    vector moves[3], axis = axes[2];
    for (int d = 0; d < 3; d++)
        moves[d] = vector_plus(mesh_rotation_apply(rotation, axes[d]), -1, axes[d]);
    double longest = 0;
    for (int d = 0; d < 3; d++) {
        vector normal = vector_cross(moves[(d + 1) % 3], moves[(d + 2) % 3]);
        if (vector_length(normal) > longest) {
            longest = vector_length(normal);
            axis = vector_times(1 / longest, normal);
        }
    }
    return axis;
}

static double rounded(double x)
{
    return fabs(x) < 1e-7 ? 0 : x;
}

char *mesh_rotation_describe(const mesh_rotation *rotation)
{
    vector axis = axis_of(rotation);
    double sine = 0, cosine = -0.5;
    for (int d = 0; d < 3; d++) {
        sine += vector_dot(axis, vector_cross(rotation->rows[d], axes[d])) / 2;
        cosine += rotation->rows[d].at[d] / 2;
    }
    return g_strdup_printf("%.8g degrees about (%g, %g, %g)",
                           atan2(rounded(sine), cosine) * 180 / G_PI, rounded(axis.at[0]),
                           rounded(axis.at[1]), rounded(axis.at[2]));
}
