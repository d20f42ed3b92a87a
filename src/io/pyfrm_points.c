#include "io/pyfrm_points.h"

#include "io/pyfrm_store.h"

#include <math.h>
#include <string.h>

static const pyfrm_store sets = {"plugins/sampler", "set of points", "riffle sampler add"};

/* In 2D the file has two of each three coordinates. */
typedef struct {
    double physical[3], reference[3];
    int64_t element;
    int16_t code; /* of the element's type, in the file's codec */
} record;

static h5_id coordinates_type(int dims)
{
    return H5Tarray_create2(H5T_NATIVE_DOUBLE, 1, &(hsize_t){dims});
}

static h5_id record_type(int dims)
{
    g_auto(h5_id) coordinates = coordinates_type(dims);
    h5_id type = H5Tcreate(H5T_COMPOUND, sizeof(record));
    H5Tinsert(type, "ploc", offsetof(record, physical), coordinates);
    H5Tinsert(type, "cidx", offsetof(record, code), H5T_NATIVE_INT16);
    H5Tinsert(type, "eidx", offsetof(record, element), H5T_NATIVE_INT64);
    H5Tinsert(type, "tloc", offsetof(record, reference), coordinates);
    return type;
}

/* The file has its members in PyFR's order, without gaps. */
static h5_id packed_type(hid_t loose)
{
    h5_id type = H5Tcreate(H5T_COMPOUND, sizeof(record));
    size_t end = 0;
    for (const char *const *name = (const char *[]){"ploc", "cidx", "eidx", "tloc", NULL}; *name;
         name++) {
        g_auto(h5_id) member = H5Tget_member_type(loose, H5Tget_member_index(loose, *name));
        H5Tinsert(type, *name, end, member);
        end += H5Tget_size(member);
    }
    H5Tset_size(type, end);
    return type;
}

static bool name_path(bool ok, const char *path, GError **error)
{
    if (!ok)
        g_prefix_error(error, "%s: ", path);
    return ok;
}

GStrv pyfrm_points_list(const char *path, GError **error)
{
    GStrv names = pyfrm_store_list(&sets, path, error);
    name_path(names, path, error);
    return names;
}

static dense *read_set(const char *path, const char *name, GError **error)
{
    g_autoptr(pyfrm_file) file = NULL;
    hsize_t count = 0;
    g_auto(h5_id) dataset = pyfrm_store_open(&sets, path, name, &file, 1, &count, error);
    if (dataset < 0)
        return NULL;
    int dims = file->outline->dims;
    g_auto(h5_id) coordinates = coordinates_type(dims);
    g_auto(h5_id) type = H5Tcreate(H5T_COMPOUND, dims * sizeof(double));
    g_auto(h5_id) stored = H5Dget_type(dataset);
    H5Tinsert(type, "ploc", 0, coordinates);

    bool sound = count > 0 && count <= G_MAXINT / 4 && H5Tget_member_index(stored, "ploc") >= 0;
    g_autoptr(dense) points = dense_new(sound ? (int)count : 0, dims);
    if (sound && !h5_read_rows(dataset, type, 0, count, points->values, error))
        return NULL;
    for (int i = 0; i < points->rows * dims; i++)
        sound &= isfinite(points->values[i]) != 0;
    return sound || fail(error, "the set '%.60s' is damaged; add it again with -f", name)
               ? g_steal_pointer(&points)
               : NULL;
}

dense *pyfrm_points_read(const char *path, const char *name, GError **error)
{
    dense *points = read_set(path, name, error);
    name_path(points, path, error);
    return points;
}

static record *make_records(hid_t file, const dense *points, const location *found, GError **error)
{
    g_auto(GStrv) codec = h5_read_strings(file, "codec", error);
    if (!codec)
        return NULL;
    int16_t codes[SHAPE_ELEMENT_TYPES] = {0};
    for (int code = 0; codec[code]; code++) {
        shape_type type;
        if (g_str_has_prefix(codec[code], "eles/") &&
            shape_from_name(codec[code] + strlen("eles/"), &type) && type != SHAPE_LINE)
            codes[type] = (int16_t)code;
    }
    record *records = g_new0(record, points->rows);
    for (int i = 0; i < points->rows; i++) {
        records[i] = (record){.element = found[i].member, .code = codes[found[i].type]};
        memcpy(records[i].physical, DENSE_ROW(points, i), points->cols * sizeof(double));
        memcpy(records[i].reference, found[i].reference, sizeof found[i].reference);
    }
    return records;
}

typedef struct {
    const dense *points;
    const location *found;
} located_set;

static bool write_set(hid_t file, const char *where, const void *item, GError **error)
{
    const located_set *set = item;
    const dense *points = set->points;
    g_autofree record *records = make_records(file, points, set->found, error);
    if (!records)
        return false;
    g_auto(h5_id) loose = record_type(points->cols);
    g_auto(h5_id) packed = packed_type(loose);
    g_auto(h5_id) dataset =
        h5_create_dataset(file, where, packed, 1, &(hsize_t){points->rows}, error);
    return dataset >= 0 && h5_write_rows(dataset, loose, 0, points->rows, records, error);
}

bool pyfrm_points_add(const char *path, const char *name, const dense *points,
                      const location *found, bool replace, GError **error)
{
    g_auto(GStrv) names = pyfrm_points_list(path, error);
    if (names && !replace && g_strv_contains((const char **)names, name))
        return fail(error, "%s has a set named '%s' already; -f replaces it", path, name);
    located_set set = {points, found};
    return names &&
           name_path(pyfrm_store_add(&sets, path, name, write_set, &set, error), path, error);
}

bool pyfrm_points_remove(const char *path, const char *name, GError **error)
{
    return name_path(pyfrm_store_remove(&sets, path, name, error), path, error);
}
