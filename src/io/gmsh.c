/* Decides which of a Gmsh file's elements are the domain, and which mark its boundaries. */
#include "io/gmsh.h"

#include "io/gmsh_parse.h"
#include "mesh/nodes.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* How far a 2D mesh may stray from a plane of constant z, relative to its width. */
#define PLANE_TOLERANCE 1e-8

static bool starts_with(const char *data, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(data, magic, strlen(magic)) == 0;
}

static bool check_kind(const char *data, size_t size, GError **error)
{
    static const struct {
        const char *magic, *tool;
    } packers[] = {{"\x1f\x8b", "gunzip"},
                   {"\3757zXZ", "unxz"},
                   {"BZh", "bunzip2"},
                   {"\x28\xb5\x2f\xfd", "unzstd"},
                   {"PK\3\4", "unzip"}};
    for (size_t i = 0; i < G_N_ELEMENTS(packers); i++)
        if (starts_with(data, size, packers[i].magic))
            return fail(error, "the file is compressed; unpack it with %s first", packers[i].tool);
    if (starts_with(data, size, "\x89HDF"))
        return fail(error, "not a Gmsh mesh: it is in HDF5's format, as a .pyfrm is");
    return size > 0 || fail(error, "not a Gmsh mesh: the file is empty");
}

static gmsh_contents *decode_and_parse(const char *data, size_t size, GError **error)
{
    if (!check_kind(data, size, error))
        return NULL;
    if (starts_with(data, size, "\xff\xfe") || starts_with(data, size, "\xfe\xff")) {
        g_autofree char *text =
            g_convert(data, (gssize)size, "UTF-8", "UTF-16", NULL, &size, error);
        return text ? gmsh_parse(text, size, error) : NULL;
    }
    size_t mark = starts_with(data, size, "\xef\xbb\xbf") ? 3 : 0;
    return gmsh_parse(data + mark, size - mark, error);
}

static guint count_of(const gmsh_elements *list)
{
    return list->numbers ? list->numbers->len : 0;
}

static const int32_t *groups_of(const gmsh_elements *list, guint element)
{
    return g_array_index(list->groups, gmsh_groups, element).tags;
}

/* The highest dimension of any element or, with `grouped`, of any that is in a physical group. */
static int highest_dimension(const gmsh_contents *contents, bool grouped)
{
    int dims = 0;
    for (int shape = 0; shape < SHAPE_TYPES; shape++) {
        const gmsh_elements *list = &contents->elements[shape];
        for (guint e = 0; e < count_of(list) && shape_get(shape)->dims > dims; e++)
            if (!grouped || groups_of(list, e)[0])
                dims = shape_get(shape)->dims;
    }
    return dims;
}

/* Moves a shape's elements into the mesh: all, or those in a group, which Gmsh saves by default. */
static void take_elements(mesh *whole, shape_type type, gmsh_elements *list, bool grouped_only)
{
    size_t row_bytes = list->node_count * sizeof(mesh_index);
    int64_t *numbers = (int64_t *)list->numbers->data;
    mesh_index count = 0;
    for (guint e = 0; e < count_of(list); e++) {
        if (grouped_only && !groups_of(list, e)[0])
            continue;
        memmove(list->nodes->data + count * row_bytes, list->nodes->data + e * row_bytes,
                row_bytes);
        numbers[count++] = numbers[e];
    }
    if (count == 0)
        return;

    mesh_block *block = &whole->part->blocks[type];
    mesh_block_allocate(block, type, list->order, count);
    block->global_count = count;
    for (mesh_index e = 0; e < count; e++)
        block->global[e] = e;
    g_free(block->nodes);
    block->nodes = g_realloc_n(g_array_steal(list->nodes, NULL), count, row_bytes);
    whole->numbers[type] = g_array_steal(list->numbers, NULL);
}

static int compare_tags(gconstpointer a, gconstpointer b)
{
    return (GPOINTER_TO_INT(a) > GPOINTER_TO_INT(b)) - (GPOINTER_TO_INT(a) < GPOINTER_TO_INT(b));
}

/* Turns the marks' physical tags into groups, in the order of the tags. Tags that share a name
 * share a group, and one with no name goes by its number. */
static bool name_groups(mesh *whole, GHashTable *names, GError **error)
{
    mesh_mark *marks = (mesh_mark *)whole->marks->data;
    g_autoptr(GHashTable) by_tag = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < whole->marks->len; i++)
        g_hash_table_add(by_tag, GINT_TO_POINTER(marks[i].group));
    if (g_hash_table_size(by_tag) > MESH_MAX_BOUNDARIES)
        return fail(error, "there are more than %d boundary groups", MESH_MAX_BOUNDARIES);

    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GList) tags = g_list_sort(g_hash_table_get_keys(by_tag), compare_tags);
    for (GList *tag = tags; tag; tag = tag->next) {
        const char *given = g_hash_table_lookup(names, tag->data);
        g_autofree char *name =
            given ? g_strdup(given) : g_strdup_printf("%d", GPOINTER_TO_INT(tag->data));
        gpointer group;
        if (!g_hash_table_lookup_extended(by_name, name, NULL, &group)) {
            group = GUINT_TO_POINTER(whole->group_names->len);
            g_hash_table_insert(by_name, name, group);
            g_ptr_array_add(whole->group_names, g_steal_pointer(&name));
        }
        g_hash_table_insert(by_tag, tag->data, group);
    }
    for (guint i = 0; i < whole->marks->len; i++)
        marks[i].group =
            GPOINTER_TO_INT(g_hash_table_lookup(by_tag, GINT_TO_POINTER(marks[i].group)));
    return true;
}

static void add_marks(mesh *whole, shape_type shape, const gmsh_elements *list)
{
    int corners[SHAPE_MAX_CORNERS];
    shape_corner_nodes(shape, list->order, corners);
    for (guint e = 0; e < count_of(list); e++) {
        const mesh_index *nodes = (mesh_index *)list->nodes->data + (size_t)e * list->node_count;
        mesh_mark mark = {.number = g_array_index(list->numbers, int64_t, e)};
        for (int c = 0; c < SHAPE_MAX_FACE_CORNERS; c++)
            mark.corners[c] = c < shape_get(shape)->corner_count ? nodes[corners[c]] : -1;
        for (int g = 0; g < 2 && (mark.group = groups_of(list, e)[g]); g++)
            g_array_append_val(whole->marks, mark);
    }
}

/* Drops z, once the domain's nodes are known to share one. */
static bool flatten(mesh_part *part, GError **error)
{
    const double *first = NULL, *stray = NULL;
    double width = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &part->blocks[type];
        for (size_t i = 0; i < (size_t)block->count * block->node_count; i++) {
            if (block->nodes[i] < 0)
                continue;
            const double *point = part->coordinates + (size_t)3 * block->nodes[i];
            first = first ? first : point;
            width = fmax(width, mesh_distance(2, first, point));
            if (!stray || fabs(point[2] - first[2]) > fabs(stray[2] - first[2]))
                stray = point;
        }
    }
    if (stray && fabs(stray[2] - first[2]) > PLANE_TOLERANCE * width)
        return fail(error,
                    "the mesh has no volume elements, yet its nodes %s and %s differ in z; draw a "
                    "2D mesh in the x-y plane, or give a 3D one a Physical Volume and use gmsh -3",
                    mesh_point_text(3, first).text, mesh_point_text(3, stray).text);
    for (size_t n = 0; n < (size_t)part->node_count; n++)
        memmove(part->coordinates + 2 * n, part->coordinates + 3 * n, 2 * sizeof(double));
    return true;
}

static bool check_groups(const gmsh_contents *contents, int dims, int grouped_dims, GError **error)
{
    if (dims < 2)
        return fail(error, "the file has no surface or volume elements; put the domain in a "
                           "Physical Surface or Physical Volume, and mesh with gmsh -2 or -3");
    if (grouped_dims > 0)
        return true;
    if (contents->unlisted_entities)
        return fail(
            error, "$Entities is missing or does not list the elements' entities, so no element is "
                   "in a physical group; save the mesh again with its groups, or in format 2.2");
    bool named = g_hash_table_size(contents->names[dims - 1]) > 0;
    if (named && contents->version == 4)
        return fail(error, "the physical groups have names, but $Entities puts nothing in them; "
                           "check the tags in each Physical statement, and mesh again");
    if (named)
        return fail(error, "the physical groups have names but no elements, as after -save_all in "
                           "format 2.2; leave that out, or save with -format msh41");
    return fail(error,
                "the mesh has no physical groups; name each boundary with a Physical %s, and the "
                "domain with a Physical %s",
                dims == 2 ? "Curve" : "Surface", dims == 2 ? "Surface" : "Volume");
}

static bool fill_mesh(mesh *whole, gmsh_contents *contents, GError **error)
{
    int dims = highest_dimension(contents, false), grouped_dims = highest_dimension(contents, true);
    if (!check_groups(contents, dims, grouped_dims, error))
        return false;
    mesh_part *part = whole->part;
    part->dims = dims;
    part->node_count = (mesh_index)contents->coordinates->len;
    part->coordinates = g_array_steal(contents->coordinates, NULL);
    for (int shape = 0; shape < SHAPE_TYPES; shape++) {
        gmsh_elements *list = &contents->elements[shape];
        if (count_of(list) > 0 && shape_get(shape)->dims == dims)
            take_elements(whole, shape, list, grouped_dims == dims);
        else if (count_of(list) > 0 && shape_get(shape)->dims == dims - 1)
            add_marks(whole, shape, list);
    }
    return name_groups(whole, contents->names[dims - 1], error) &&
           (dims == 3 || flatten(part, error));
}

/* Takes the contents, which may be NULL after a fault, and frees them before the heavy work. */
static mesh *build_mesh(gmsh_contents *contents, bool rational, GError **error)
{
    g_autoptr(mesh) whole = mesh_new();
    whole->part->rational_pyramids = rational;
    bool filled = contents && fill_mesh(whole, contents, error);
    gmsh_contents_free(contents);
    return filled && mesh_assemble(whole, error) ? g_steal_pointer(&whole) : NULL;
}

mesh *gmsh_read_memory(const char *data, size_t size, GError **error)
{
    return build_mesh(decode_and_parse(data, size, error), false, error);
}

static bool check_path(const char *path, GError **error)
{
    if (access(path, R_OK) != 0)
        return fail(error, "%s", g_strerror(errno));
    if (g_str_has_suffix(path, ".geo"))
        return fail(error, "this is a geometry, not a mesh; mesh it with gmsh -2 or -3 first");
    if (g_str_has_suffix(path, ".ini"))
        return fail(error, "this is a config, not a mesh; the mesh comes first");
    return true;
}

mesh *gmsh_read_file(const char *path, GError **error)
{
    return gmsh_read_file_as(path, false, error);
}

mesh *gmsh_read_file_as(const char *path, bool rational, GError **error)
{
    char *data;
    size_t size;
    if (!check_path(path, error) || !g_file_get_contents(path, &data, &size, error))
        return NULL;
    gmsh_contents *contents = decode_and_parse(data, size, error);
    g_free(data);
    return build_mesh(contents, rational, error);
}
