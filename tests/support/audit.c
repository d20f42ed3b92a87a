#include "support/audit.h"

#include "element/geometry.h"
#include "element/points.h"
#include "support/check.h"

static double block_volume(const mesh_part *part, shape_type type)
{
    const mesh_block *block = &part->blocks[type];
    g_autoptr(point_set) rule = points_find(type, NULL, 0, 6, NULL);
    g_autoptr(geometry) map = geometry_new(type, block->order, 6, rule->points);
    g_autofree double *scratch = g_new(double, geometry_scratch_size(map));
    g_autofree double *determinants = g_new(double, rule->count);
    double volume = 0, nodes[3 * MESH_MAX_ELEMENT_NODES];
    for (mesh_index e = 0; e < block->count; e++) {
        mesh_part_gather(part, type, e, nodes);
        geometry_metrics(map, nodes, block->curved[e], scratch, NULL, determinants);
        for (int p = 0; p < rule->count; p++) {
            assert_true(determinants[p] > 0);
            volume += rule->weights[p] * determinants[p];
        }
    }
    return volume;
}

double audit_volume(const mesh_part *part)
{
    double volume = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (part->blocks[type].count > 0)
            volume += block_volume(part, type);
    return volume;
}

static const double *face_corner(const mesh_part *part, shape_type type, mesh_index element,
                                 int face, int corner)
{
    int nodes[SHAPE_MAX_CORNERS];
    shape_corner_nodes(type, part->blocks[type].order, nodes);
    int node = nodes[shape_get(type)->faces[face].corners[corner]];
    return mesh_part_node(part, mesh_block_nodes(&part->blocks[type], element)[node]);
}

static void audit_link(const mesh_part *part, shape_type type, mesh_index element, int face,
                       const double periods[3])
{
    const mesh_link *link = mesh_block_links(&part->blocks[type], element) + face;
    const mesh_block *other = &part->blocks[link->type];
    const mesh_link *back = mesh_block_links(other, link->local) + link->face;
    assert_true(back != link && back->type == type && back->local == element && back->face == face);
    assert_true(link->global == link->local && link->curved == other->curved[link->local]);

    double shift[3];
    for (int c = 0; c < shape_get(shape_get(type)->faces[face].type)->corner_count; c++) {
        const double *here = face_corner(part, type, element, face, c);
        const double *there =
            face_corner(part, link->type, link->local, link->face, mesh_link_corner(link, c));
        for (int d = 0; d < part->dims; d++) {
            if (c == 0)
                shift[d] =
                    fabs(there[d] - here[d]) < 1e-9 ? 0 : copysign(periods[d], there[d] - here[d]);
            assert_near(there[d] - here[d], shift[d], 1e-9);
        }
    }
}

int audit_links(const mesh_part *part, const double periods[3])
{
    int boundary_faces = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &part->blocks[type];
        for (mesh_index e = 0; e < block->count; e++)
            for (int f = 0; f < block->face_count; f++) {
                if (mesh_link_is_boundary(mesh_block_links(block, e) + f))
                    boundary_faces++;
                else
                    audit_link(part, type, e, f, periods);
            }
    }
    return boundary_faces;
}

static void audit_element(const mesh_part *part, const mesh_part *whole, shape_type type,
                          mesh_index e, double tolerance)
{
    const mesh_block *block = &part->blocks[type], *all = &whole->blocks[type];
    mesh_index global = block->global[e];
    assert_true(e == 0 || global > block->global[e - 1]);
    assert_int_equal(block->curved[e], all->curved[global]);
    for (int n = 0; n < block->node_count; n++)
        for (int d = 0; d < part->dims; d++)
            assert_near(mesh_part_node(part, mesh_block_nodes(block, e)[n])[d],
                        mesh_part_node(whole, mesh_block_nodes(all, global)[n])[d], tolerance);
    for (int f = 0; f < block->face_count; f++) {
        mesh_link a = mesh_block_links(block, e)[f], b = mesh_block_links(all, global)[f];
        assert_true(a.global == b.global && a.type == b.type && a.face == b.face &&
                    a.corners == b.corners && a.curved == b.curved && a.turn == b.turn);
        if (a.local >= 0)
            assert_int_equal(part->blocks[a.type].global[a.local], a.global);
    }
}

void audit_part_of(const mesh_part *part, const mesh_part *whole, double tolerance)
{
    assert_int_equal(part->dims, whole->dims);
    assert_int_equal(part->rotation_count, whole->rotation_count);
    assert_memory_equal(part->rotations, whole->rotations, sizeof part->rotations);
    assert_int_equal(part->boundary_count, whole->boundary_count);
    assert_true(g_strv_equal((const char *const *)part->boundary_names,
                             (const char *const *)whole->boundary_names));
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        assert_int_equal(part->blocks[type].global_count, whole->blocks[type].count);
        assert_int_equal(part->blocks[type].order, whole->blocks[type].order);
        for (mesh_index e = 0; e < part->blocks[type].count; e++)
            audit_element(part, whole, type, e, tolerance);
    }
}
