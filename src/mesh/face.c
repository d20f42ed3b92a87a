#include "mesh/face.h"

#include "mesh/nodes.h"

#include <math.h>

/* Relative to a face's size, and to its distance from the origin for the digits that files keep. */
#define SIZE_TOLERANCE 1e-4
#define POSITION_TOLERANCE 1e-11

void mesh_faces_init(mesh_faces *faces, mesh_part *part)
{
    *faces = (mesh_faces){.part = part};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        if (part->blocks[type].count == 0)
            continue;
        const shape_info *shape = shape_get(type);
        int corner_nodes[SHAPE_MAX_CORNERS];
        shape_corner_nodes(type, part->blocks[type].order, corner_nodes);
        for (int f = 0; f < shape->face_count; f++) {
            const shape_face *face = &shape->faces[f];
            faces->of[type][f].corner_count = shape_get(face->type)->corner_count;
            faces->of[type][f].handedness = shape_face_handedness(type, f);
            for (int c = 0; c < faces->of[type][f].corner_count; c++)
                faces->of[type][f].nodes[c] = corner_nodes[face->corners[c]];
        }
    }
}

void mesh_face_centre(const mesh_faces *faces, mesh_face face, double centre[3])
{
    mesh_index corners[SHAPE_MAX_FACE_CORNERS];
    int count = mesh_face_corners(faces, face, corners);
    mesh_nodes_centre(faces->part, corners, count, centre);
}

vector mesh_face_area(const mesh_faces *faces, mesh_face face)
{
    mesh_index corners[SHAPE_MAX_FACE_CORNERS];
    int count = mesh_face_corners(faces, face, corners);
    vector x[SHAPE_MAX_FACE_CORNERS] = {0};
    for (int c = 0; c < count; c++)
        x[c] = vector_of(mesh_part_node(faces->part, corners[c]), faces->part->dims);
    /* Half the product of the diagonals; a triangle is a square whose last two corners meet. */
    vector along = vector_plus(x[count - 1], -1, x[0]);
    vector across = count == 2 ? (vector){{0, 0, 2}} : vector_plus(x[2], -1, x[1]);
    return vector_times(faces->of[face.type][face.face].handedness / 2.0,
                        vector_cross(along, across));
}

vector mesh_face_turned(const mesh_part *part, int turn, vector v)
{
    if (turn >= 0)
        return turn ? mesh_rotation_apply(&part->rotations[turn - 1], v) : v;
    mesh_rotation back = mesh_rotation_reverse(&part->rotations[-turn - 1]);
    return mesh_rotation_apply(&back, v);
}

double mesh_face_tolerance(const mesh_faces *faces, mesh_face face)
{
    const mesh_part *part = faces->part;
    mesh_index corners[SHAPE_MAX_FACE_CORNERS];
    int count = mesh_face_corners(faces, face, corners);
    double shortest = INFINITY, reach = 0;
    for (int a = 0; a < count; a++) {
        const double *point = mesh_part_node(part, corners[a]);
        reach = fmax(reach, mesh_distance(part->dims, point, (double[3]){0}));
        for (int b = 0; b < a; b++)
            shortest =
                fmin(shortest, mesh_distance(part->dims, point, mesh_part_node(part, corners[b])));
    }
    return fmin(SIZE_TOLERANCE * shortest + POSITION_TOLERANCE * reach, shortest / 4);
}

static bool match_by_node(const mesh_index *from, const mesh_index *to, int count, int *map)
{
    for (int a = 0; a < count; a++) {
        map[a] = -1;
        for (int b = 0; b < count; b++)
            map[a] = from[a] == to[b] ? b : map[a];
        if (map[a] < 0)
            return false;
    }
    return true;
}

static bool match_by_position(const mesh_part *part, const mesh_index *from, const mesh_index *to,
                              int count, int turn, double tolerance, int *map)
{
    vector from_centre, to_centre;
    mesh_nodes_centre(part, from, count, from_centre.at);
    mesh_nodes_centre(part, to, count, to_centre.at);
    for (int a = 0; a < count; a++) {
        vector arm =
            vector_plus(vector_of(mesh_part_node(part, from[a]), part->dims), -1, from_centre);
        vector moved = vector_plus(to_centre, 1, mesh_face_turned(part, turn, arm));
        map[a] = -1;
        for (int b = 0; b < count; b++)
            if (mesh_distance(part->dims, moved.at, mesh_part_node(part, to[b])) <= tolerance)
                map[a] = b;
        if (map[a] < 0)
            return false;
    }
    return true;
}

/* 1 if a corner map turns the face, -1 if it flips it, and 0 if it does neither. Corner c of a
 * line, triangle or square is at (c & 1, c >> 1). */
static int map_handedness(const int *map, int count)
{
    int seen = 0;
    for (int c = 0; c < count; c++)
        seen |= 1 << map[c];
    if (seen != (1 << count) - 1 || (count == 4 && (map[0] ^ map[3]) != 3))
        return 0;
    if (count == 2)
        return map[1] - map[0];
    return ((map[1] & 1) - (map[0] & 1)) * ((map[2] >> 1) - (map[0] >> 1)) -
           ((map[1] >> 1) - (map[0] >> 1)) * ((map[2] & 1) - (map[0] & 1));
}

static void link_to(const mesh_faces *faces, mesh_face from, mesh_face to, unsigned corners,
                    int turn)
{
    const mesh_block *block = &faces->part->blocks[to.type];
    *mesh_face_link(faces, from) = (mesh_link){.global = block->global[to.element],
                                               .local = to.element,
                                               .type = to.type,
                                               .face = to.face,
                                               .corners = corners,
                                               .curved = block->curved[to.element],
                                               .turn = turn};
}

mesh_join mesh_faces_join(const mesh_faces *faces, mesh_face a, mesh_face b, int turn)
{
    mesh_index from[SHAPE_MAX_FACE_CORNERS], to[SHAPE_MAX_FACE_CORNERS];
    int count = mesh_face_corners(faces, a, from), map[SHAPE_MAX_FACE_CORNERS] = {0};
    if (mesh_face_corners(faces, b, to) != count)
        return MESH_JOIN_UNLIKE;
    if ((turn || !match_by_node(from, to, count, map)) &&
        !match_by_position(faces->part, from, to, count, turn, mesh_face_tolerance(faces, a), map))
        return MESH_JOIN_UNLIKE;
    if (map_handedness(map, count) * faces->of[a.type][a.face].handedness !=
        -faces->of[b.type][b.face].handedness)
        return MESH_JOIN_FOLDED;

    unsigned forward = 0, backward = 0;
    for (int c = 0; c < count; c++) {
        forward |= map[c] << (2 * c);
        backward |= c << (2 * map[c]);
    }
    link_to(faces, a, b, forward, turn);
    link_to(faces, b, a, backward, -turn);
    return MESH_JOIN_DONE;
}
