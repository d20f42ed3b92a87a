#include "mesh/periodic.h"

#include "mesh/nodes.h"

#include <math.h>
#include <stdlib.h>

#define REMEDY                                                                                     \
    "the sides must be translated or rotated copies: tie their meshes with Periodic Curve or "     \
    "Periodic "                                                                                    \
    "Surface"

/* Between the high-order nodes of two sides, relative to the element's size. It leaves room for
 * one side having been straightened. */
#define CURVE_TOLERANCE 1e-4

/* Sides that are within this many radians of parallel were meant to be. */
#define SLIGHT_ANGLE 1e-2

/* A face, with its centre's position along a direction that no grid lines up with. */
typedef struct {
    double position;
    mesh_face face;
} sorted_face;

typedef struct {
    int count, nodes[MESH_MAX_FACE_NODES];
} face_nodes;

typedef struct {
    mesh_faces faces;
    int turn; /* a point goes right by this turn about `from`, which goes to `to` */
    vector from, to;
    sorted_face *right;
    guint count;
    face_nodes nodes[SHAPE_ELEMENT_TYPES][SHAPE_MAX_FACES]; /* filled when first needed */
} pairing;

static double position_of(const double *point)
{
    return 0.5376 * point[0] + 0.6180339887498949 * point[1] + 0.5737162953081 * point[2];
}

static int compare_positions(const void *a, const void *b)
{
    double x = ((const sorted_face *)a)->position, y = ((const sorted_face *)b)->position;
    return (x > y) - (x < y);
}

static void lowest_corner(const mesh_faces *faces, const GArray *list, double lowest[3])
{
    for (guint i = 0; i < list->len; i++) {
        mesh_index corners[SHAPE_MAX_FACE_CORNERS];
        int count = mesh_face_corners(faces, g_array_index(list, mesh_face, i), corners);
        for (int c = 0; c < count; c++)
            for (int d = 0; d < faces->part->dims; d++) {
                double x = mesh_part_node(faces->part, corners[c])[d];
                lowest[d] = i + c == 0 ? x : fmin(lowest[d], x);
            }
    }
}

static vector image_of(const pairing *work, const double *point)
{
    vector arm = vector_plus(vector_of(point, work->faces.part->dims), -1, work->from);
    return vector_plus(work->to, 1, mesh_face_turned(work->faces.part, work->turn, arm));
}

/* The right side's face, not yet taken, whose centre is at `target`. */
static const mesh_face *find_image(const pairing *work, const double *target, double tolerance)
{
    double position = position_of(target);
    guint low = 0;
    for (guint high = work->count; low < high;) {
        guint middle = low + (high - low) / 2;
        if (work->right[middle].position < position - tolerance)
            low = middle + 1;
        else
            high = middle;
    }
    for (guint i = low; i < work->count && work->right[i].position <= position + tolerance; i++) {
        double centre[3];
        mesh_face_centre(&work->faces, work->right[i].face, centre);
        if (mesh_distance(3, centre, target) <= tolerance &&
            mesh_link_is_boundary(mesh_face_link(&work->faces, work->right[i].face)))
            return &work->right[i].face;
    }
    return NULL;
}

static const face_nodes *nodes_of(pairing *work, mesh_face face)
{
    face_nodes *list = &work->nodes[face.type][face.face];
    if (list->count == 0)
        list->count = mesh_nodes_on_face(face.type, work->faces.part->blocks[face.type].order,
                                         face.face, list->nodes);
    return list;
}

static bool curves_match(pairing *work, mesh_face left, mesh_face right)
{
    const mesh_part *part = work->faces.part;
    const mesh_block *from = &part->blocks[left.type], *to = &part->blocks[right.type];
    if (from->order != to->order || !(from->curved[left.element] || to->curved[right.element]))
        return true;
    const mesh_index *a = mesh_block_nodes(from, left.element);
    const mesh_index *b = mesh_block_nodes(to, right.element);
    double size = 0;
    for (int n = 1; n < from->node_count; n++)
        size = fmax(size, mesh_distance(part->dims, mesh_part_node(part, a[0]),
                                        mesh_part_node(part, a[n])));

    const face_nodes *on_a = nodes_of(work, left), *on_b = nodes_of(work, right);
    for (int i = 0; i < on_a->count; i++) {
        vector moved = image_of(work, mesh_part_node(part, a[on_a->nodes[i]]));
        double nearest = INFINITY;
        for (int j = 0; j < on_b->count; j++)
            nearest = fmin(nearest, mesh_distance(part->dims, moved.at,
                                                  mesh_part_node(part, b[on_b->nodes[j]])));
        if (nearest > CURVE_TOLERANCE * size)
            return false;
    }
    return true;
}

/* NULL, or what is wrong with the left face. */
static const char *join_face(pairing *work, mesh_face left, GArray *pairs)
{
    double centre[3];
    mesh_face_centre(&work->faces, left, centre);
    vector target = image_of(work, centre);
    const mesh_face *right = find_image(work, target.at, mesh_face_tolerance(&work->faces, left));
    if (!right)
        return "has no twin";
    mesh_join joined = mesh_faces_join(&work->faces, left, *right, work->turn);
    if (joined == MESH_JOIN_FOLDED)
        return "faces the same way as its twin";
    if (joined == MESH_JOIN_UNLIKE || !curves_match(work, left, *right))
        return "differs in shape from its twin";
    mesh_face pair[2] = {left, *right};
    g_array_append_vals(pairs, pair, 1);
    return NULL;
}

static void unlink_sides(const pairing *work, const mesh_periodic_side sides[2])
{
    for (int s = 0; s < 2; s++)
        for (guint i = 0; i < work->count; i++)
            *mesh_face_link(&work->faces, g_array_index(sides[s].faces, mesh_face, i)) =
                (mesh_link){.local = -1, .type = MESH_BOUNDARY};
}

/* `motion` is for the message. After a failure the sides are as they were. */
static bool join_sides(pairing *work, const mesh *whole, const mesh_periodic_side sides[2],
                       const char *motion, GArray *pairs, GError **error)
{
    for (guint i = 0; i < work->count; i++) {
        mesh_face left = g_array_index(sides[0].faces, mesh_face, i);
        const char *fault = join_face(work, left, pairs);
        if (!fault)
            continue;
        unlink_sides(work, sides);
        g_array_set_size(pairs, 0);
        double centre[3];
        mesh_face_centre(&work->faces, left, centre);
        return fail(
            error, "the face at %s of %s, in \"%s\", %s in \"%s\", which lies %s away; " REMEDY,
            mesh_point_text(whole->part->dims, centre).text,
            mesh_element_text(whole->part, left.type, left.element, whole->numbers[left.type]).text,
            sides[0].name, fault, sides[1].name, motion);
    }
    return true;
}

/* The means over a side's faces. */
typedef struct {
    vector centre, area;
} side_means;

static side_means means_of(const mesh_faces *faces, const GArray *list)
{
    side_means sums = {0};
    for (guint i = 0; i < list->len; i++) {
        vector centre;
        mesh_face_centre(faces, g_array_index(list, mesh_face, i), centre.at);
        sums.centre = vector_plus(sums.centre, 1, centre);
        sums.area =
            vector_plus(sums.area, 1, mesh_face_area(faces, g_array_index(list, mesh_face, i)));
    }
    return (side_means){vector_times(1.0 / list->len, sums.centre),
                        vector_times(1.0 / list->len, sums.area)};
}

/* A rotation takes the left side's centre to the right's, and its outward area to the right's
 * inward one. Both changes lie across the axis, which fixes that. A motion that also slides along
 * its axis is not looked for: it would pair sides that were meshed in opposite directions by
 * mistake. Returns the angle, or 0 if there is none. */
static double find_rotation(pairing *work, const mesh_periodic_side sides[2], vector *axis)
{
    side_means left = means_of(&work->faces, sides[0].faces);
    side_means right = means_of(&work->faces, sides[1].faces);
    vector inward = vector_times(-1, right.area);
    work->from = left.centre;
    work->to = right.centre;
    *axis = (vector){{0, 0, 1}};
    if (work->faces.part->dims == 3) {
        vector normal = vector_cross(vector_plus(right.centre, -1, left.centre),
                                     vector_plus(inward, -1, left.area));
        if (!(vector_length(normal) > 0))
            return 0;
        *axis = vector_times(1 / vector_length(normal), normal);
    }
    vector before = vector_cross(*axis, left.area), after = vector_cross(*axis, inward);
    double angle = atan2(vector_dot(*axis, vector_cross(before, after)), vector_dot(before, after));
    /* Meshes of one sector then agree to the last bit, and so share their compiled kernels. */
    double whole_part = 2 * G_PI / round(2 * G_PI / angle);
    return fabs(angle - whole_part) < 1e-14 ? whole_part : angle;
}

/* `error` comes in with what a translation met, and keeps that unless the sides are askew. */
static bool join_rotated(pairing *work, mesh *whole, const mesh_periodic_side sides[2],
                         GArray *pairs, GError **error)
{
    mesh_part *part = whole->part;
    vector axis;
    double angle = find_rotation(work, sides, &axis);
    bool askew = fabs(angle) > SLIGHT_ANGLE;
    if (askew)
        g_clear_error(error);
    error = askew ? error : NULL;
    if (part->rotation_count == MESH_MAX_ROTATIONS)
        return fail(error, "there are more than %d rotated periodic pairs; merge some",
                    MESH_MAX_ROTATIONS);
    part->rotations[part->rotation_count] = mesh_rotation_about(axis, angle);
    g_autofree char *motion = mesh_rotation_describe(&part->rotations[part->rotation_count]);
    work->turn = ++part->rotation_count;
    return join_sides(work, whole, sides, motion, pairs, error);
}

bool mesh_periodic_join(mesh *whole, const mesh_periodic_side sides[2], mesh_periodic *pair,
                        GError **error)
{
    int dims = whole->part->dims;
    g_autofree pairing *work = g_new0(pairing, 1);
    mesh_faces_init(&work->faces, whole->part);
    lowest_corner(&work->faces, sides[0].faces, work->from.at);
    lowest_corner(&work->faces, sides[1].faces, work->to.at);
    work->count = sides[1].faces->len;
    if (sides[0].faces->len != work->count)
        return fail(error,
                    "the periodic group \"%s\" has %u faces, from %s, but \"%s\" has %u, from "
                    "%s; " REMEDY,
                    sides[0].name, sides[0].faces->len, mesh_point_text(dims, work->from.at).text,
                    sides[1].name, work->count, mesh_point_text(dims, work->to.at).text);

    g_autofree sorted_face *right = work->right = g_new(sorted_face, work->count);
    for (guint i = 0; i < work->count; i++) {
        double centre[3];
        right[i].face = g_array_index(sides[1].faces, mesh_face, i);
        mesh_face_centre(&work->faces, right[i].face, centre);
        right[i].position = position_of(centre);
    }
    qsort(right, work->count, sizeof *right, compare_positions);

    g_autoptr(GError) fault = NULL;
    vector shift = vector_plus(work->to, -1, work->from);
    if (!join_sides(work, whole, sides, mesh_point_text(dims, shift.at).text, pair->faces,
                    &fault) &&
        !join_rotated(work, whole, sides, pair->faces, &fault))
        return fail(error, "%s", fault->message);
    pair->turn = work->turn;
    return true;
}
