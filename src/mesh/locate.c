#include "mesh/locate.h"

#include "element/inverse.h"
#include "mesh/nearby.h"

#include <math.h>
#include <string.h>

/* How far a point may be moved, over its element's size: on a flat wall, and on any. */
static const double least_allowance = 1e-5, most_allowance = 0.05;
/* What is added for each radian that the wall turns through nearby. A chord misses its arc by an
 * eighth, a triangle its sphere by twice that, and a polynomial by far less. */
static const double straight_allowance = 1.0 / 3, curved_allowance = 1.0 / 30;
/* In radians. A wall that turns further than this has a corner. */
static const double sharpest_turn = 0.75;

static const int64_t nobody = INT64_MAX;

/* What the nearest element knows of a point outside it. All are doubles, to be summed as such. */
typedef struct {
    double gap[3], size, allowance_per_turn;
} near_miss;

typedef struct {
    const comm *world;
    const mesh_part *mesh;
    const dense *points;
    inverse_map *maps[SHAPE_ELEMENT_TYPES];

    /* For each point. The last two are made only if some point is outside. */
    location *found;
    int64_t *owners;
    near_miss *misses;
    double *turns;
} search;

/* Of the elements that hold a point, the lowest of these keeps it, however they are shared out. */
static int64_t owner_number(const mesh_part *mesh, shape_type type, mesh_index member)
{
    return (int64_t)type * MESH_MAX_ELEMENTS + mesh->blocks[type].global[member];
}

static double length_of(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

/* Takes the points that are inside the element or, once there are misses, nearest to it so far. */
static void claim_points(const nearby_element *element, const GArray *rows, void *user)
{
    search *s = user;
    inverse_map *map = s->maps[element->type];
    int64_t number = owner_number(s->mesh, element->type, element->member);
    bool straight = s->mesh->blocks[element->type].order == 1;
    inverse_map_load(map, element->nodes);

    for (guint i = 0; i < rows->len; i++) {
        int row = g_array_index(rows, int, i);
        location *best = &s->found[row];
        if (best->distance == 0 && s->owners[row] < number)
            continue;
        inverse_point here = inverse_map_find(map, DENSE_ROW(s->points, row));
        double distance = length_of(here.gap);
        bool better =
            distance < best->distance || (distance == best->distance && number < s->owners[row]);
        if (!better || !(here.inside || s->misses))
            continue;

        s->owners[row] = number;
        *best = (location){element->type, element->member, .distance = distance};
        memcpy(best->reference, here.reference, sizeof here.reference);
        if (s->misses)
            s->misses[row] = (near_miss){{here.gap[0], here.gap[1], here.gap[2]},
                                         element->size,
                                         straight ? straight_allowance : curved_allowance};
    }
}

/* Leaves each point with the nearest element of any rank. */
static void settle_claims(search *s)
{
    int count = s->points->rows;
    g_autofree double *least = g_new(double, count);
    for (int i = 0; i < count; i++)
        least[i] = s->found[i].distance;
    comm_reduce(s->world, COMM_MIN, least, count);
    for (int i = 0; i < count; i++)
        if (s->found[i].distance != least[i])
            s->owners[i] = nobody;
    comm_reduce_counts(s->world, COMM_MIN, s->owners, count);

    for (int i = 0; i < count; i++) {
        location *here = &s->found[i];
        here->distance = least[i];
        if (here->member >= 0 && s->owners[i] != owner_number(s->mesh, here->type, here->member))
            here->member = -1;
    }
}

/* A point's gap is the wall's normal there; the faces around tell how far that turns. */
static void measure_turns(const nearby_element *element, const GArray *rows, void *user)
{
    search *s = user;
    const mesh_block *block = &s->mesh->blocks[element->type];
    for (int face = 0; face < block->face_count; face++) {
        if (!mesh_link_is_boundary(&mesh_block_links(block, element->member)[face]))
            continue;
        for (guint i = 0; i < rows->len; i++) {
            int row = g_array_index(rows, int, i);
            double cosine = 0;
            for (int d = 0; d < 3; d++)
                cosine += element->normals[face][d] * s->misses[row].gap[d];
            double turn = acos(MIN(fabs(cosine) / s->found[row].distance, 1));
            if (turn < sharpest_turn)
                s->turns[row] = MAX(s->turns[row], turn);
        }
    }
}

static GArray *rows_outside(const search *s)
{
    GArray *rows = g_array_new(false, false, sizeof(int));
    for (int i = 0; i < s->points->rows; i++)
        if (s->found[i].distance > 0)
            g_array_append_val(rows, i);
    return rows;
}

static void move_near_misses(search *s, const GArray *rows)
{
    size_t count = s->points->rows;
    s->misses = g_new0(near_miss, count);
    nearby_visit(s->mesh, s->points, rows, most_allowance, claim_points, s);
    settle_claims(s);

    for (size_t i = 0; i < count; i++)
        if (s->found[i].member < 0)
            s->misses[i] = (near_miss){.size = 0};
    comm_reduce(s->world, COMM_SUM, (double *)s->misses,
                count * (sizeof(near_miss) / sizeof(double)));
    s->turns = g_new0(double, count);
    nearby_visit(s->mesh, s->points, rows, 1, measure_turns, s);
    comm_reduce(s->world, COMM_MAX, s->turns, count);

    for (size_t i = 0; i < count; i++) {
        double allowance = least_allowance + s->misses[i].allowance_per_turn * s->turns[i];
        if (s->found[i].distance > MIN(allowance, most_allowance) * s->misses[i].size)
            s->found[i] = (location){.member = -1, .distance = INFINITY};
    }
}

location *locate_where_possible(const comm *world, const mesh_part *mesh, const dense *points)
{
    search s = {world, mesh, points, .found = g_new(location, points->rows),
                .owners = g_new(int64_t, points->rows)};
    for (int i = 0; i < points->rows; i++) {
        s.owners[i] = nobody;
        s.found[i] = (location){.member = -1, .distance = INFINITY};
    }
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (mesh->blocks[type].count)
            s.maps[type] = inverse_map_new(mesh_part_family(mesh, type), mesh->blocks[type].order);

    g_autoptr(GArray) all = rows_outside(&s);
    nearby_visit(mesh, points, all, 0, claim_points, &s);
    settle_claims(&s);
    g_autoptr(GArray) outside = rows_outside(&s);
    if (outside->len)
        move_near_misses(&s, outside);

    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        inverse_map_free(s.maps[type]);
    g_free(s.owners);
    g_free(s.misses);
    g_free(s.turns);
    return s.found;
}

/* Such as "point 2, (1, 0.5),". */
static GString *describe_point(const dense *points, int row)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "point %d, (", row + 1);
    for (int d = 0; d < points->cols; d++)
        g_string_append_printf(text, "%s%.10g", d ? ", " : "", DENSE_AT(points, row, d));
    return g_string_append(text, "),");
}

location *locate_points(const comm *world, const mesh_part *mesh, const dense *points,
                        GError **error)
{
    g_autofree location *found = locate_where_possible(world, mesh, points);
    int missing = 0, first = 0;
    for (int i = 0; i < points->rows; i++)
        if (isinf(found[i].distance) && !missing++)
            first = i;
    if (!missing)
        return g_steal_pointer(&found);

    g_autoptr(GString) text =
        g_string_append(describe_point(points, first), " is outside the mesh");
    if (missing > 1)
        g_string_append_printf(text, ", as %s %d more", missing == 2 ? "is" : "are", missing - 1);
    fail(error, "%s", text->str);
    return NULL;
}

char *locate_note(const dense *points, const location *found)
{
    int moved = 0, furthest = 0;
    for (int i = 0; i < points->rows; i++)
        if (found[i].distance > 0 && isfinite(found[i].distance) &&
            (!moved++ || found[i].distance > found[furthest].distance))
            furthest = i;
    if (!moved)
        return NULL;

    GString *text = describe_point(points, furthest);
    g_string_append_printf(text, " is %.2g beyond the wall and is taken to the nearest element",
                           found[furthest].distance);
    if (moved > 1)
        g_string_append_printf(text, ", as %s %d more that %s closer", moved == 2 ? "is" : "are",
                               moved - 1, moved == 2 ? "is" : "are");
    return g_string_free(text, false);
}
