#include "io/pyfrm_file.h"

#include "io/pyfrm_additions.h"

#include <math.h>
#include <string.h>

enum { NOT_A_FACE = SHAPE_LINE /* the type of a code that no link may use */ };

/* The length of a record's member that is an array, or 0. */
static hsize_t member_length(hid_t record, const char *name)
{
    int index = H5Tget_member_index(record, name);
    g_auto(h5_id) member = index < 0 ? H5I_INVALID_HID : H5Tget_member_type(record, index);
    hsize_t length = 0;
    if (member >= 0 && H5Tget_class(member) == H5T_ARRAY && H5Tget_array_ndims(member) == 1)
        H5Tget_array_dims2(member, &length);
    return length;
}

/* HDF5 reads a record that lacks a member without complaint, and leaves that part unset. */
static bool faces_are_whole(hid_t record)
{
    g_auto(h5_id) faces = H5Tget_member_type(record, H5Tget_member_index(record, "faces"));
    g_auto(h5_id) face = H5Tget_super(faces);
    return H5Tget_member_index(face, "cidx") >= 0 && H5Tget_member_index(face, "off") >= 0;
}

static bool read_identity(pyfrm_file *file, bool *has_additions, GError **error)
{
    if (!h5_exists(file->id, "eles"))
        return fail(error, "%s",
                    h5_exists(file->id, "stats")
                        ? "this is a solution, not a mesh; the mesh comes first"
                        : "not a mesh of PyFR 3 or Riffle; import it again from its Gmsh file");
    int64_t version;
    if (!h5_read_integer(file->id, "version", &version, error))
        return false;
    *has_additions = version == PYFRM_ADDED_VERSION;
    if (!*has_additions && (version < PYFRM_VERSION || version > PYFRM_NEWEST_VERSION))
        return fail(error,
                    "the mesh has format version %" G_GINT64_FORMAT ", but Riffle reads %d to %d",
                    version, PYFRM_VERSION, PYFRM_NEWEST_VERSION);
    g_autofree char *uuid = h5_read_string(file->id, "mesh-uuid", error);
    if (!uuid)
        return false;
    g_strlcpy(file->outline->uuid, uuid, MESH_UUID_SIZE);
    return g_uuid_string_is_valid(uuid) || fail(error, PYFRM_DAMAGED "mesh-uuid is not a UUID");
}

static bool open_nodes(pyfrm_file *file, GError **error)
{
    hsize_t count;
    file->nodes = h5_open_dataset(file->id, "nodes", 1, &count, error);
    if (file->nodes < 0)
        return false;
    g_auto(h5_id) record = H5Dget_type(file->nodes);
    hsize_t dims = member_length(record, "location");
    if (dims != 2 && dims != 3)
        return fail(error, PYFRM_DAMAGED "nodes do not have 2 or 3 coordinates");
    file->outline->dims = (int)dims;
    file->node_count = (mesh_index)count;
    return count <= INT32_MAX || fail(error, "there are more than %d nodes", INT32_MAX);
}

static bool open_elements(pyfrm_file *file, const char *name, GError **error)
{
    shape_type type;
    if (!shape_from_name(name, &type) || shape_get(type)->dims != file->outline->dims)
        return fail(error, PYFRM_DAMAGED "eles/%s is not a %dD element type", name,
                    file->outline->dims);
    g_autofree char *path = g_strconcat("eles/", name, NULL);
    hsize_t count;
    file->elements[type] = h5_open_dataset(file->id, path, 1, &count, error);
    if (file->elements[type] < 0)
        return false;

    g_auto(h5_id) record = H5Dget_type(file->elements[type]);
    int order = shape_order_from_count(type, (int)MIN(member_length(record, "nodes"), INT32_MAX));
    if (count == 0 || order < 1 || H5Tget_member_index(record, "curved") < 0 ||
        member_length(record, "faces") != (hsize_t)shape_get(type)->face_count ||
        !faces_are_whole(record))
        return fail(error, PYFRM_DAMAGED "%s has the wrong shape", path);
    if (order > MESH_MAX_ORDER)
        return fail(error, "%s has geometric order %d; the most is %d", path, order,
                    MESH_MAX_ORDER);
    if (count > (hsize_t)(MESH_MAX_ELEMENTS - mesh_part_global_count(file->outline)))
        return fail(error, "there are more than %d elements", MESH_MAX_ELEMENTS);
    mesh_block_allocate(&file->outline->blocks[type], type, order, 0);
    file->outline->blocks[type].global_count = (mesh_index)count;
    return true;
}

static mesh_link decode_code(mesh_part *outline, const char *code)
{
    if (g_str_has_prefix(code, "bc/")) {
        outline->boundary_names[outline->boundary_count] = g_utf8_make_valid(code + 3, -1);
        return (mesh_link){
            .boundary = outline->boundary_count++, .local = -1, .type = MESH_BOUNDARY};
    }
    /* A face is eles/TYPE/N, or in format 2 eles/TYPE/face/N. */
    g_auto(GStrv) words = g_strsplit(code, "/", 4);
    guint count = g_strv_length(words);
    shape_type type;
    guint64 face;
    if ((count == 3 || (count == 4 && g_str_equal(words[2], "face"))) &&
        g_str_equal(words[0], "eles") && shape_from_name(words[1], &type) && type != SHAPE_LINE &&
        g_ascii_string_to_unsigned(words[count - 1], 10, 0, shape_get(type)->face_count - 1, &face,
                                   NULL))
        return (mesh_link){.local = -1, .type = type, .face = face};
    return (mesh_link){.type = NOT_A_FACE};
}

static bool read_codec(pyfrm_file *file, GError **error)
{
    g_auto(GStrv) codec = h5_read_strings(file->id, "codec", error);
    if (!codec)
        return false;
    file->outline->boundary_names = g_new0(char *, g_strv_length(codec) + 1);
    for (char **code = codec; *code; code++) {
        mesh_link link = decode_code(file->outline, *code);
        g_array_append_val(file->codes, link);
    }
    return true;
}

static bool read_outline(pyfrm_file *file, GError **error)
{
    bool has_additions = false;
    if (!read_identity(file, &has_additions, error) || !open_nodes(file, error) ||
        !read_codec(file, error))
        return false;
    g_auto(GStrv) names = h5_list(file->id, "eles", error);
    if (!names)
        return false;
    for (char **name = names; *name; name++)
        if (!open_elements(file, *name, error))
            return false;
    if (!*names)
        return fail(error, PYFRM_DAMAGED "it has no elements");
    return !has_additions || pyfrm_additions_read(file->id, file->outline, file->turns, error);
}

pyfrm_file *pyfrm_file_open(const char *path, GError **error)
{
    g_autoptr(pyfrm_file) file = g_new(pyfrm_file, 1);
    *file = (pyfrm_file){.id = h5_open(path, error),
                         .nodes = H5I_INVALID_HID,
                         .outline = g_new0(mesh_part, 1),
                         .codes = g_array_new(false, false, sizeof(mesh_link)),
                         .turns = g_hash_table_new(NULL, NULL)};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        file->elements[type] = H5I_INVALID_HID;
    return file->id >= 0 && read_outline(file, error) ? g_steal_pointer(&file) : NULL;
}

void pyfrm_file_close(pyfrm_file *file)
{
    if (!file)
        return;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        h5_release(file->elements[type]);
    h5_release(file->nodes);
    h5_release(file->id);
    mesh_part_free(file->outline);
    g_array_unref(file->codes);
    g_hash_table_unref(file->turns);
    g_free(file);
}

static bool decode_face(const pyfrm_file *file, pyfrm_face face, mesh_link *link)
{
    if (face.code < 0 || (guint)face.code >= file->codes->len)
        return false;
    *link = g_array_index(file->codes, mesh_link, face.code);
    if (mesh_link_is_boundary(link))
        return face.element == -1;
    link->global = (mesh_index)face.element;
    link->turn = pyfrm_turn_to(file->turns, face);
    return link->type != NOT_A_FACE && face.element >= 0 &&
           face.element < file->outline->blocks[link->type].global_count;
}

/* NULL, or what is wrong with the record. */
static const char *decode_element(const pyfrm_file *file, char *record, mesh_block *block,
                                  mesh_index e)
{
    for (int n = 0; n < block->node_count; n++) {
        int64_t node;
        memcpy(&node, record + n * sizeof node, sizeof node);
        if (node < 0 || node >= file->node_count)
            return "a node";
        mesh_block_nodes(block, e)[n] = (mesh_index)node;
    }
    const pyfrm_element_tail *tail = pyfrm_tail_of(block, record);
    block->curved[e] = tail->curved;
    for (int f = 0; f < block->face_count; f++)
        if (!decode_face(file, tail->faces[f], mesh_block_links(block, e) + f))
            return "a neighbour or boundary";
    return NULL;
}

bool pyfrm_file_read_elements(const pyfrm_file *file, shape_type type, mesh_block *block,
                              GError **error)
{
    size_t bytes = pyfrm_element_bytes(block);
    g_auto(h5_id) record = pyfrm_element_type(block);
    g_autofree char *records = g_malloc_n(MIN(block->count, PYFRM_CHUNK_ROWS), bytes);
    for (mesh_index first = 0; first < block->count; first += PYFRM_CHUNK_ROWS) {
        mesh_index count = MIN(block->count - first, PYFRM_CHUNK_ROWS);
        if (!h5_gather_rows(file->elements[type], record, block->global + first, count, records,
                            error))
            return false;
        for (mesh_index i = 0; i < count; i++) {
            const char *fault = decode_element(file, records + i * bytes, block, first + i);
            if (fault)
                return fail(error, PYFRM_DAMAGED "%s element %d has %s that is out of range",
                            shape_get(type)->name, block->global[first + i], fault);
        }
    }
    return true;
}

bool pyfrm_file_read_nodes(const pyfrm_file *file, mesh_part *part, GError **error)
{
    g_autofree mesh_index *rows = mesh_part_renumber_nodes(part, file->node_count);
    part->coordinates = g_malloc_n(part->node_count, part->dims * sizeof(double));
    size_t bytes = pyfrm_node_bytes(part->dims);
    g_auto(h5_id) record = pyfrm_node_type(part->dims);
    g_autofree char *records = g_malloc_n(PYFRM_CHUNK_ROWS, bytes);
    for (int64_t first = 0; first < part->node_count; first += PYFRM_CHUNK_ROWS) {
        int64_t count = MIN(part->node_count - first, PYFRM_CHUNK_ROWS);
        if (!h5_gather_rows(file->nodes, record, rows + first, count, records, error))
            return false;
        for (int64_t i = 0; i < count; i++) {
            double *point = mesh_part_node(part, first + i);
            memcpy(point, records + i * bytes, part->dims * sizeof *point);
            for (int d = 0; d < part->dims; d++)
                if (!isfinite(point[d]))
                    return fail(error, PYFRM_DAMAGED "node %d has the coordinate %g",
                                rows[first + i], point[d]);
        }
    }
    return true;
}
