#include "io/pyfrm_records.h"

size_t pyfrm_element_bytes(const mesh_block *block)
{
    return block->node_count * sizeof(int64_t) + sizeof(pyfrm_element_tail) +
           block->face_count * sizeof(pyfrm_face);
}

size_t pyfrm_node_bytes(int dims)
{
    return dims * sizeof(double) + sizeof(uint16_t);
}

static void insert_array(hid_t record, const char *name, size_t offset, hid_t item, hsize_t count)
{
    g_auto(h5_id) array = H5Tarray_create2(item, 1, &count);
    H5Tinsert(record, name, offset, array);
}

h5_id pyfrm_flag_type(void)
{
    h5_id type = H5Tenum_create(H5T_NATIVE_INT8);
    H5Tenum_insert(type, "FALSE", &(int8_t){0});
    H5Tenum_insert(type, "TRUE", &(int8_t){1});
    return type;
}

h5_id pyfrm_face_type(void)
{
    h5_id type = H5Tcreate(H5T_COMPOUND, sizeof(pyfrm_face));
    H5Tinsert(type, "cidx", offsetof(pyfrm_face, code), H5T_NATIVE_INT16);
    H5Tinsert(type, "off", offsetof(pyfrm_face, element), H5T_NATIVE_INT64);
    return type;
}

h5_id pyfrm_element_type(const mesh_block *block)
{
    g_auto(h5_id) face = pyfrm_face_type();
    g_auto(h5_id) boolean = pyfrm_flag_type();

    size_t tail = block->node_count * sizeof(int64_t);
    h5_id type = H5Tcreate(H5T_COMPOUND, pyfrm_element_bytes(block));
    insert_array(type, "nodes", 0, H5T_NATIVE_INT64, block->node_count);
    H5Tinsert(type, "curved", tail, boolean);
    insert_array(type, "faces", tail + offsetof(pyfrm_element_tail, faces), face,
                 block->face_count);
    return type;
}

h5_id pyfrm_node_type(int dims)
{
    h5_id type = H5Tcreate(H5T_COMPOUND, pyfrm_node_bytes(dims));
    insert_array(type, "location", 0, H5T_NATIVE_DOUBLE, dims);
    H5Tinsert(type, "valency", dims * sizeof(double), H5T_NATIVE_UINT16);
    return type;
}
