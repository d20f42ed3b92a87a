#include "element/shape.h"

#include <math.h>
#include <string.h>

static const shape_info SHAPES[SHAPE_TYPES] = {
    [SHAPE_HEX] = {"hex",
                   3,
                   8,
                   6,
                   8,
                   {{-1, -1, -1},
                    {1, -1, -1},
                    {-1, 1, -1},
                    {1, 1, -1},
                    {-1, -1, 1},
                    {1, -1, 1},
                    {-1, 1, 1},
                    {1, 1, 1}},
                   {{SHAPE_QUAD, {0, 1, 2, 3}, {0, 0, -1}},
                    {SHAPE_QUAD, {0, 1, 4, 5}, {0, -1, 0}},
                    {SHAPE_QUAD, {1, 3, 5, 7}, {1, 0, 0}},
                    {SHAPE_QUAD, {2, 3, 6, 7}, {0, 1, 0}},
                    {SHAPE_QUAD, {0, 2, 4, 6}, {-1, 0, 0}},
                    {SHAPE_QUAD, {4, 5, 6, 7}, {0, 0, 1}}}},
    [SHAPE_PRI] = {"pri",
                   3,
                   6,
                   5,
                   4,
                   {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}},
                   {{SHAPE_TRI, {0, 1, 2}, {0, 0, -1}},
                    {SHAPE_TRI, {3, 4, 5}, {0, 0, 1}},
                    {SHAPE_QUAD, {0, 1, 3, 4}, {0, -1, 0}},
                    {SHAPE_QUAD, {1, 2, 4, 5}, {1, 1, 0}},
                    {SHAPE_QUAD, {0, 2, 3, 5}, {-1, 0, 0}}}},
    [SHAPE_PYR] = {"pyr",
                   3,
                   5,
                   5,
                   8.0 / 3,
                   {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1}, {0, 0, 1}},
                   {{SHAPE_QUAD, {0, 1, 2, 3}, {0, 0, -1}},
                    {SHAPE_TRI, {0, 1, 4}, {0, -1, 0.5}},
                    {SHAPE_TRI, {3, 1, 4}, {1, 0, 0.5}},
                    {SHAPE_TRI, {3, 2, 4}, {0, 1, 0.5}},
                    {SHAPE_TRI, {0, 2, 4}, {-1, 0, 0.5}}}},
    [SHAPE_QUAD] = {"quad",
                    2,
                    4,
                    4,
                    4,
                    {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}},
                    {{SHAPE_LINE, {0, 1}, {0, -1}},
                     {SHAPE_LINE, {1, 3}, {1, 0}},
                     {SHAPE_LINE, {2, 3}, {0, 1}},
                     {SHAPE_LINE, {0, 2}, {-1, 0}}}},
    [SHAPE_TET] = {"tet",
                   3,
                   4,
                   4,
                   4.0 / 3,
                   {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}},
                   {{SHAPE_TRI, {0, 1, 2}, {0, 0, -1}},
                    {SHAPE_TRI, {0, 1, 3}, {0, -1, 0}},
                    {SHAPE_TRI, {0, 3, 2}, {-1, 0, 0}},
                    {SHAPE_TRI, {3, 1, 2}, {1, 1, 1}}}},
    [SHAPE_TRI] = {"tri",
                   2,
                   3,
                   3,
                   2,
                   {{-1, -1}, {1, -1}, {-1, 1}},
                   {{SHAPE_LINE, {0, 1}, {0, -1}},
                    {SHAPE_LINE, {1, 2}, {1, 1}},
                    {SHAPE_LINE, {0, 2}, {-1, 0}}}},
    [SHAPE_LINE] =
        {.name = "line", .dims = 1, .corner_count = 2, .volume = 2, .corners = {{-1}, {1}}},
};

const shape_info *shape_get(shape_type type)
{
    return &SHAPES[type];
}

bool shape_from_name(const char *name, shape_type *type)
{
    for (shape_type candidate = 0; candidate <= SHAPE_LINE; candidate++) {
        if (strcmp(name, SHAPES[candidate].name) == 0) {
            *type = candidate;
            return true;
        }
    }
    return false;
}

int shape_point_count(shape_type type, int order)
{
    int n = order + 1;
    switch (type) {
    case SHAPE_HEX:
        return n * n * n;
    case SHAPE_PRI:
        return n * n * (n + 1) / 2;
    case SHAPE_PYR:
        return n * (n + 1) * (2 * n + 1) / 6;
    case SHAPE_QUAD:
        return n * n;
    case SHAPE_TET:
        return n * (n + 1) * (n + 2) / 6;
    case SHAPE_TRI:
        return n * (n + 1) / 2;
    default:
        return n;
    }
}

int shape_order_from_count(shape_type type, int count)
{
    for (int order = 0; order <= SHAPE_MAX_ORDER; order++)
        if (shape_point_count(type, order) == count)
            return order;
    return -1;
}

int shape_lattice_extent(shape_type type, int order, int axis, int j, int k)
{
    if (axis >= SHAPES[type].dims)
        return 1;
    if (axis < 2 && (type == SHAPE_TET || type == SHAPE_PYR))
        order -= k;
    if (axis == 0 && (type == SHAPE_TET || type == SHAPE_PRI || type == SHAPE_TRI))
        order -= j;
    return order + 1;
}

dense *shape_nodes(shape_type type, int order)
{
    dense *nodes = dense_new(shape_point_count(type, order), SHAPES[type].dims);
    double *next = nodes->values;
    for (int k = 0; k < shape_lattice_extent(type, order, 2, 0, 0); k++) {
        int inset = type == SHAPE_PYR ? k : 0;
        for (int j = 0; j < shape_lattice_extent(type, order, 1, 0, k); j++) {
            for (int i = 0; i < shape_lattice_extent(type, order, 0, j, k); i++) {
                int half_steps[3] = {2 * i + inset, 2 * j + inset, 2 * k};
                for (int axis = 0; axis < 3 && axis < nodes->cols; axis++)
                    *next++ = (double)(half_steps[axis] - order) / order;
            }
        }
    }
    return nodes;
}

void shape_corner_nodes(shape_type type, int order, int nodes[SHAPE_MAX_CORNERS])
{
    const shape_info *shape = &SHAPES[type];
    int count = shape_point_count(type, order);
    bool square = type == SHAPE_QUAD || type == SHAPE_HEX || type == SHAPE_PYR;
    int base_count = shape_point_count(square ? SHAPE_QUAD : SHAPE_TRI, order);
    int base_corners = square ? 4 : 3;

    nodes[0] = 0;
    nodes[1] = order;
    if (square)
        nodes[2] = base_count - 1 - order;
    if (shape->dims > 1)
        nodes[base_corners - 1] = base_count - 1;

    /* Above the base is either a copy of it or an apex. */
    for (int corner = base_corners; corner < shape->corner_count; corner++)
        nodes[corner] = count - base_count + nodes[corner - base_corners];
    nodes[shape->corner_count - 1] = count - 1;
}

int shape_face_handedness(shape_type type, int index)
{
    const shape_info *shape = &SHAPES[type];
    const shape_face *face = &shape->faces[index];
    double u[3], v[3] = {0, 0, 1};
    for (int d = 0; d < 3; d++) {
        double origin = shape->corners[face->corners[0]][d];
        u[d] = shape->corners[face->corners[1]][d] - origin;
        if (shape->dims == 3)
            v[d] = shape->corners[face->corners[2]][d] - origin;
    }
    double along_normal = 0;
    for (int d = 0; d < shape->dims; d++)
        along_normal +=
            face->normal[d] * (u[(d + 1) % 3] * v[(d + 2) % 3] - u[(d + 2) % 3] * v[(d + 1) % 3]);
    return along_normal > 0 ? 1 : -1;
}

dense *shape_face_points(shape_type type, int face, const dense *points)
{
    const shape_info *shape = &SHAPES[type];
    const int *corners = shape->faces[face].corners;
    dense *mapped = dense_new(points->rows, shape->dims);
    for (int axis = 0; axis < shape->dims; axis++) {
        /* These are multiples of 1/2, so coordinates along an axis of the face carry over exactly.
         */
        double start = shape->corners[corners[0]][axis], offset = start, slopes[2] = {0};
        for (int along = 0; along < points->cols; along++) {
            slopes[along] = (shape->corners[corners[along + 1]][axis] - start) / 2;
            offset += slopes[along];
        }
        for (int i = 0; i < points->rows; i++) {
            DENSE_AT(mapped, i, axis) = offset;
            for (int along = 0; along < points->cols; along++)
                DENSE_AT(mapped, i, axis) += slopes[along] * DENSE_AT(points, i, along);
        }
    }
    return mapped;
}

double shape_height_above(shape_type type, int face, const double *point)
{
    const shape_info *shape = shape_get(type);
    const double *corner = shape->corners[shape->faces[face].corners[0]];
    double height = 0;
    for (int d = 0; d < shape->dims; d++)
        height += shape->faces[face].normal[d] * (corner[d] - point[d]);
    return height;
}

double shape_height(shape_type type, int face)
{
    double height = 0;
    for (int c = 0; c < shape_get(type)->corner_count; c++)
        height = MAX(height, shape_height_above(type, face, shape_get(type)->corners[c]));
    return height;
}

bool shape_contains(shape_type type, const double *point, double tolerance)
{
    const shape_info *shape = &SHAPES[type];
    if (type == SHAPE_LINE)
        return fabs(point[0]) <= 1 + tolerance;

    for (int f = 0; f < shape->face_count; f++)
        if (!(shape_height_above(type, f, point) >= -tolerance))
            return false;
    return true;
}
