/* A rotated pair's list of faces, periodic/NAME, has the attribute `rotation`: the 3 by 3 matrix
 * that takes vectors on its left side to its right. A mesh with rational pyramids has the dataset
 * below, which holds 1. */
#include "io/pyfrm_additions.h"

#define ROTATION "rotation"
#define RATIONAL_PYRAMIDS "rational-pyramids"

bool pyfrm_needs_additions(const mesh_part *part)
{
    return part->rotation_count > 0 || part->rational_pyramids;
}

bool pyfrm_additions_write(hid_t file, const mesh *whole, GError **error)
{
    for (guint i = 0; i < whole->periodic->len; i++) {
        const mesh_periodic *pair = &g_array_index(whole->periodic, mesh_periodic, i);
        if (!pair->turn)
            continue;
        g_autofree char *name = g_strconcat("periodic/", pair->name, NULL);
        g_auto(h5_id) dataset = H5Dopen2(file, name, H5P_DEFAULT);
        if (!h5_write_attribute(dataset, ROTATION, H5T_NATIVE_DOUBLE, 2, (hsize_t[]){3, 3},
                                &whole->part->rotations[pair->turn - 1], error))
            return false;
    }
    return !whole->part->rational_pyramids || h5_write_integer(file, RATIONAL_PYRAMIDS, 1, error);
}

static gpointer face_key(pyfrm_face face)
{
    return GSIZE_TO_POINTER((uint64_t)face.element << 16 | (uint16_t)face.code);
}

int pyfrm_turn_to(GHashTable *turns, pyfrm_face neighbour)
{
    return g_hash_table_size(turns)
               ? GPOINTER_TO_INT(g_hash_table_lookup(turns, face_key(neighbour)))
               : 0;
}

static bool read_rotation(mesh_part *outline, hid_t dataset, const char *path, GError **error)
{
    hsize_t dims[2];
    g_autofree mesh_rotation *rotation =
        h5_read_attribute(dataset, ROTATION, H5T_NATIVE_DOUBLE, 2, dims, error);
    if (!rotation)
        return false;
    if (dims[0] != 3 || dims[1] != 3 || !mesh_rotation_is_sound(rotation, outline->dims))
        return fail(error, PYFRM_DAMAGED "the matrix of %s is not a rotation", path);
    if (outline->rotation_count == MESH_MAX_ROTATIONS)
        return fail(error, "there are more than %d rotated periodic pairs", MESH_MAX_ROTATIONS);
    outline->rotations[outline->rotation_count++] = *rotation;
    return true;
}

static bool read_pair(hid_t file, const char *name, mesh_part *outline, GHashTable *turns,
                      GError **error)
{
    g_autofree char *path = g_strconcat("periodic/", name, NULL);
    hsize_t dims[2];
    g_auto(h5_id) dataset = h5_open_dataset(file, path, 2, dims, error);
    if (dataset < 0 || H5Aexists(dataset, ROTATION) == 0)
        return dataset >= 0;
    if (dims[1] != 2)
        return fail(error, PYFRM_DAMAGED "%s has the wrong shape", path);
    g_auto(h5_id) type = pyfrm_face_type();
    g_autofree pyfrm_face *faces = g_new0(pyfrm_face, 2 * dims[0]);
    if (!read_rotation(outline, dataset, path, error) ||
        !h5_read_rows(dataset, type, 0, dims[0], faces, error))
        return false;

    int turn = outline->rotation_count;
    for (size_t i = 0; i < 2 * dims[0]; i++)
        g_hash_table_insert(turns, face_key(faces[i]), GINT_TO_POINTER(i % 2 ? turn : -turn));
    return true;
}

bool pyfrm_additions_read(hid_t file, mesh_part *outline, GHashTable *turns, GError **error)
{
    outline->rational_pyramids = h5_exists(file, RATIONAL_PYRAMIDS);
    if (!h5_exists(file, "periodic"))
        return true;
    g_auto(GStrv) names = h5_list(file, "periodic", error);
    for (char **name = names; name && *name; name++)
        if (!read_pair(file, *name, outline, turns, error))
            return false;
    return names != NULL;
}
