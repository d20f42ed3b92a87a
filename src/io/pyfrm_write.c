#include "io/pyfrm.h"

#include "base/atomic_file.h"
#include "io/pyfrm_additions.h"
#include "io/pyfrm_partitioning.h"
#include "io/pyfrm_records.h"

#include <config.h>
#include <string.h>

typedef struct {
    const mesh_part *part;
    hid_t file;
    int first_face_code[SHAPE_ELEMENT_TYPES], first_boundary_code;
} writer;

/* The codec lists each type and its faces, in the order of Gmsh's numbers, then the boundaries. */
static bool write_codec(writer *out, GError **error)
{
    static const shape_type order[] = {SHAPE_TRI, SHAPE_QUAD, SHAPE_TET,
                                       SHAPE_HEX, SHAPE_PRI,  SHAPE_PYR};
    g_autoptr(GPtrArray) codec = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        const shape_info *shape = shape_get(order[i]);
        if (out->part->blocks[order[i]].count == 0)
            continue;
        g_ptr_array_add(codec, g_strdup_printf("eles/%s", shape->name));
        out->first_face_code[order[i]] = (int)codec->len;
        for (int f = 0; f < shape->face_count; f++)
            g_ptr_array_add(codec, g_strdup_printf("eles/%s/%d", shape->name, f));
    }
    out->first_boundary_code = (int)codec->len;
    for (int b = 0; b < out->part->boundary_count; b++)
        g_ptr_array_add(codec, g_strdup_printf("bc/%s", out->part->boundary_names[b]));
    if (pyfrm_needs_additions(out->part))
        g_ptr_array_add(codec, g_strdup(PYFRM_GUARD));
    g_ptr_array_add(codec, NULL);
    return h5_write_strings(out->file, "codec", (char **)codec->pdata, error);
}

static uint16_t *count_valencies(const mesh_part *part)
{
    uint16_t *valencies = g_new0(uint16_t, part->node_count);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &part->blocks[type];
        for (size_t i = 0; i < (size_t)block->count * block->node_count; i++)
            valencies[block->nodes[i]]++;
    }
    return valencies;
}

static bool write_nodes(const writer *out, GError **error)
{
    const mesh_part *part = out->part;
    size_t bytes = pyfrm_node_bytes(part->dims), location = part->dims * sizeof(double);
    g_autofree uint16_t *valencies = count_valencies(part);
    g_autofree char *records = g_malloc_n(part->node_count, bytes);
    for (mesh_index n = 0; n < part->node_count; n++) {
        memcpy(records + n * bytes, mesh_part_node(part, n), location);
        memcpy(records + n * bytes + location, &valencies[n], sizeof *valencies);
    }
    g_auto(h5_id) type = pyfrm_node_type(part->dims);
    return h5_write(out->file, "nodes", type, 1, &(hsize_t){part->node_count}, records, error);
}

static pyfrm_face encode_face(const writer *out, shape_type type, int face, mesh_index element)
{
    return (pyfrm_face){(int16_t)(out->first_face_code[type] + face), element};
}

static void encode_element(const writer *out, const mesh_block *block, mesh_index e, char *record)
{
    for (int n = 0; n < block->node_count; n++)
        memcpy(record + n * sizeof(int64_t), &(int64_t){mesh_block_nodes(block, e)[n]},
               sizeof(int64_t));
    pyfrm_element_tail *tail = pyfrm_tail_of(block, record);
    tail->curved = (int8_t)block->curved[e];
    for (int f = 0; f < block->face_count; f++) {
        const mesh_link *link = mesh_block_links(block, e) + f;
        tail->faces[f] =
            mesh_link_is_boundary(link)
                ? (pyfrm_face){(int16_t)(out->first_boundary_code + link->boundary), -1}
                : encode_face(out, link->type, link->face, link->global);
    }
}

static bool write_elements(const writer *out, shape_type shape, GError **error)
{
    const mesh_block *block = &out->part->blocks[shape];
    g_autofree char *name = g_strdup_printf("eles/%s", shape_get(shape)->name);
    g_auto(h5_id) type = pyfrm_element_type(block);
    g_auto(h5_id) dataset =
        h5_create_dataset(out->file, name, type, 1, &(hsize_t){block->count}, error);
    if (dataset < 0)
        return false;

    size_t bytes = pyfrm_element_bytes(block);
    g_autofree char *records = g_malloc_n(PYFRM_CHUNK_ROWS, bytes);
    for (mesh_index first = 0; first < block->count; first += PYFRM_CHUNK_ROWS) {
        mesh_index count = MIN(block->count - first, PYFRM_CHUNK_ROWS);
        for (mesh_index i = 0; i < count; i++)
            encode_element(out, block, first + i, records + i * bytes);
        if (!h5_write_rows(dataset, type, first, count, records, error))
            return false;
    }
    g_autoptr(dense) points = shape_nodes(shape, block->order);
    return h5_write_attribute(dataset, "pts", H5T_NATIVE_DOUBLE, 2,
                              (hsize_t[]){points->rows, points->cols}, points->values, error);
}

static bool write_periodic(const writer *out, const mesh_periodic *pair, GError **error)
{
    const mesh_face *faces = (mesh_face *)pair->faces->data;
    size_t count = (size_t)2 * pair->faces->len;
    g_autofree pyfrm_face *records = g_new(pyfrm_face, count);
    for (size_t i = 0; i < count; i++)
        records[i] = encode_face(out, faces[i].type, faces[i].face, faces[i].element);
    g_autofree char *name = g_strdup_printf("periodic/%s", pair->name);
    g_auto(h5_id) type = pyfrm_face_type();
    return h5_write(out->file, name, type, 2, (hsize_t[]){count / 2, 2}, records, error);
}

static bool write_contents(const mesh *whole, hid_t file, GError **error)
{
    writer out = {.part = whole->part, .file = file};
    int version = pyfrm_needs_additions(out.part) ? PYFRM_ADDED_VERSION : PYFRM_VERSION;
    if (!write_codec(&out, error) ||
        !h5_write_string(file, "creator", "riffle " PACKAGE_VERSION, error) ||
        !h5_write_string(file, "mesh-uuid", out.part->uuid, error) ||
        !h5_write_integer(file, "version", version, error) || !write_nodes(&out, error))
        return false;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (out.part->blocks[type].count > 0 && !write_elements(&out, type, error))
            return false;
    for (guint i = 0; i < whole->periodic->len; i++)
        if (!write_periodic(&out, &g_array_index(whole->periodic, mesh_periodic, i), error))
            return false;
    g_autofree int32_t *owners = g_new0(int32_t, mesh_part_global_count(out.part));
    return pyfrm_additions_write(file, whole, error) &&
           pyfrm_partitioning_write(file, "1", out.part, owners, 1, error);
}

bool pyfrm_write(const mesh *whole, const char *path, GError **error)
{
    g_autoptr(atomic_file) target = atomic_file_new(path, error);
    if (!target)
        return false;
    g_auto(h5_id) file = h5_create(target->temporary, error);
    if (file >= 0 && write_contents(whole, file, error) && h5_finish(&file, error))
        return atomic_file_commit(target, error);
    g_prefix_error(error, "%s: ", path);
    return false;
}
