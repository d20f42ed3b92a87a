#include "library/mesh_arrays.h"

#include "io/gmsh_types.h"
#include "library/client.h"

#include <math.h>
#include <string.h>

/* Gmsh's types of order 2 that lack their inner nodes. */
enum { FIRST_INCOMPLETE = 16, LAST_INCOMPLETE = 19 };

static void put(GString *file, size_t number)
{
    g_string_append_len(file, (const char *)&(int32_t){(int32_t)number}, sizeof(int32_t));
}

/* 0 if there is none. */
static int type_number(shape_type shape, size_t nodes_each)
{
    for (int order = 1; order <= MESH_MAX_ORDER; order++)
        if ((size_t)shape_point_count(shape, order) == nodes_each)
            return gmsh_type_number(shape, order);
    for (int number = FIRST_INCOMPLETE; number <= LAST_INCOMPLETE; number++) {
        g_autofree gmsh_type *type = gmsh_type_new(number);
        if (type->shape == shape && (size_t)type->node_count == nodes_each)
            return number;
    }
    return 0;
}

static bool put_nodes(GString *file, const riffle_mesh_desc *mesh, GError **error)
{
    g_string_append_printf(file, "$Nodes\n%zu\n", mesh->node_count);
    for (size_t n = 0; n < mesh->node_count; n++) {
        double x[3] = {0};
        memcpy(x, mesh->nodes + n * mesh->dims, mesh->dims * sizeof *x);
        if (!isfinite(x[0]) || !isfinite(x[1]) || !isfinite(x[2]))
            return fail(error, "node %zu is not finite", n);
        put(file, n + 1);
        g_string_append_len(file, (const char *)x, sizeof x);
    }
    g_string_append(file, "\n$EndNodes\n");
    return true;
}

/* Its physical tag is its place, from 1. */
static bool put_group(GString *file, const riffle_mesh_desc *mesh, size_t place, size_t first,
                      GError **error)
{
    const riffle_cells *group = &mesh->groups[place];
    shape_type shape = SHAPE_LINE;
    if (!group->shape || !shape_from_name(group->shape, &shape))
        return fail(error, "its shape must be line, tri, quad, tet, pri, pyr or hex");
    if ((size_t)shape_get(shape)->dims != mesh->dims - (group->boundary != NULL))
        return fail(error, "a %s cannot be %s in %zu dimensions", group->shape,
                    group->boundary ? "a boundary's face" : "an element", mesh->dims);
    int type = type_number(shape, group->nodes_each);
    if (!type)
        return fail(error, "no %s has %zu nodes", group->shape, group->nodes_each);
    if (!group->count)
        return true;
    if (!group->nodes)
        return fail(error, "its nodes are NULL");

    put(file, type);
    put(file, group->count);
    put(file, 1);
    for (size_t e = 0; e < group->count; e++) {
        put(file, first + e);
        put(file, place + 1);
        for (size_t n = 0; n < group->nodes_each; n++) {
            int64_t node = group->nodes[e * group->nodes_each + n];
            if (node < 0 || (size_t)node >= mesh->node_count)
                return fail(error, "row %zu has node %" G_GINT64_FORMAT ", but there are %zu nodes",
                            e, node, mesh->node_count);
            put(file, node + 1);
        }
    }
    return true;
}

static bool put_groups(GString *file, const riffle_mesh_desc *mesh, GError **error)
{
    size_t total = 0;
    for (size_t g = 0; g < mesh->group_count; g++)
        total += MIN(mesh->groups[g].count, MESH_MAX_ELEMENTS + 1);
    if (total > MESH_MAX_ELEMENTS)
        return fail(error, "there are more than %d elements", MESH_MAX_ELEMENTS);

    g_string_append_printf(file, "$Elements\n%zu\n", total);
    for (size_t g = 0, first = 0; g < mesh->group_count; first += mesh->groups[g++].count)
        if (!put_group(file, mesh, g, first, error)) {
            g_prefix_error(error, "in group %zu, ", g);
            return false;
        }
    g_string_append(file, "\n$EndElements\n");
    return true;
}

static bool put_names(GString *file, const riffle_mesh_desc *mesh, GError **error)
{
    g_string_append_printf(file, "$PhysicalNames\n%zu\n", mesh->group_count);
    for (size_t g = 0; g < mesh->group_count; g++) {
        const char *name = mesh->groups[g].boundary;
        if (name && (!*name || strpbrk(name, "\r\n")))
            return fail(error, "in group %zu, the boundary's name is empty or spans lines", g);
        g_string_append_printf(file, "%zu %zu \"%s\"\n", mesh->dims - (name != NULL), g + 1,
                               name ? name : "fluid");
    }
    g_string_append(file, "$EndPhysicalNames\n");
    return true;
}

static bool check_counts(const riffle_mesh_desc *mesh, GError **error)
{
    if (mesh->dims != 2 && mesh->dims != 3)
        return fail(error, "dims must be 2 or 3, but is %zu", mesh->dims);
    if (!mesh->nodes || !mesh->node_count || mesh->node_count >= G_MAXINT32)
        return fail(error, "there must be from 1 to %d nodes", G_MAXINT32 - 1);
    if (!mesh->groups || mesh->group_count > MESH_MAX_BOUNDARIES)
        return fail(error, "there must be from 1 to %d groups", MESH_MAX_BOUNDARIES);
    for (size_t g = 0; g < mesh->group_count; g++)
        if (!mesh->groups[g].boundary && mesh->groups[g].count)
            return true;
    return fail(error, "no group has any elements");
}

GString *mesh_arrays_as_gmsh(const riffle_mesh_desc *given, GError **error)
{
    riffle_mesh_desc mesh;
    g_autoptr(GString) file = g_string_new("$MeshFormat\n2.2 1 8\n");
    put(file, 1);
    g_string_append(file, "\n$EndMeshFormat\n");
    if (CLIENT_READ(riffle_mesh_desc, &mesh, given, error) && check_counts(&mesh, error) &&
        put_names(file, &mesh, error) && put_nodes(file, &mesh, error) &&
        put_groups(file, &mesh, error))
        return g_steal_pointer(&file);
    g_prefix_error(error, "the mesh's arrays: ");
    return NULL;
}
