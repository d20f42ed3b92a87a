#include "io/h5_table.h"

#include <glib/gstdio.h>
#include <string.h>

#define LABELS "DIMENSION_LABELS"

/* Adding a record rewrites its chunk. */
enum { CHUNK_BYTES = 16 << 10 };

typedef enum { VALUES, TIMES, POINTS, PARTS } table_part;

static char *name_of(const char *table, table_part part)
{
    return g_strconcat(table, (const char *[]){"", "_t", "_p"}[part], NULL);
}

static int part_count(h5_table table)
{
    return table.points ? PARTS : 1;
}

/* Returns the rank. */
static int shape_of(h5_table table, table_part part, size_t count, hsize_t dims[3])
{
    size_t points = table.points ? table.points->rows : 1;
    dims[0] = part == POINTS ? points : count;
    dims[1] = !table.points    ? 1 + table.width
              : part == POINTS ? (size_t)table.points->cols
                               : points;
    dims[2] = table.width / points;
    return part == TIMES ? 1 : part == VALUES && table.points ? 3 : 2;
}

static h5_id open_part(hid_t file, h5_table table, table_part part)
{
    g_autofree char *name = name_of(table.name, part);
    return H5Dopen2(file, name, H5P_DEFAULT);
}

static bool has_contents(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && status.st_size > 0;
}

bool h5_table_check_path(const char *path, GError **error)
{
    return !has_contents(path) || h5_is_file(path) ||
           fail(error, "%s is there already, and is not an HDF5 file", path);
}

h5_id h5_table_open(const char *path, GError **error)
{
    return has_contents(path) ? h5_open_to_write(path, error) : h5_create(path, error);
}

bool h5_table_is_taken(hid_t file, h5_table table)
{
    bool taken = false;
    for (int part = 0; part < part_count(table); part++) {
        g_autofree char *name = name_of(table.name, part);
        taken = taken || h5_exists(file, name);
    }
    return taken;
}

static h5_id text_type(size_t size)
{
    h5_id type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    return type;
}

/* NULL if it has none. */
static char *read_label(hid_t values, int rank)
{
    g_auto(h5_id) type = text_type(H5T_VARIABLE);
    hsize_t count = 0;
    g_autofree char **labels = h5_read_attribute(values, LABELS, type, 1, &count, NULL);
    char *last = labels && count == (hsize_t)rank ? g_strdup(labels[rank - 1]) : NULL;
    for (size_t i = 0; labels && i < count; i++)
        H5free_memory(labels[i]);
    return last;
}

/* PyFR labels only its forces, so a table without a label is known by its shape. */
static bool has_label(hid_t values, h5_table table, int rank)
{
    g_autofree char *label = read_label(values, rank);
    return H5Aexists(values, LABELS) <= 0 || g_strcmp0(label, table.label) == 0;
}

static bool has_points(hid_t dataset, const dense *points)
{
    g_autoptr(dense) stored = dense_new(points->rows, points->cols);
    return h5_read_rows(dataset, H5T_NATIVE_DOUBLE, 0, points->rows, stored->values, NULL) &&
           dense_equal(stored, points);
}

int64_t h5_table_count(hid_t file, h5_table table)
{
    int64_t count = INT64_MAX;
    for (int part = 0; part < part_count(table); part++) {
        hsize_t wanted[3], dims[3], most[3];
        int rank = shape_of(table, part, 0, wanted), fixed = part != POINTS;
        g_auto(h5_id) dataset = open_part(file, table, part);
        g_auto(h5_id) space = H5Dget_space(dataset);
        if (H5Sget_simple_extent_ndims(space) != rank)
            return -1;
        H5Sget_simple_extent_dims(space, dims, most);
        if (memcmp(dims + fixed, wanted + fixed, (rank - fixed) * sizeof *dims) != 0 ||
            (part == VALUES && !has_label(dataset, table, rank)) ||
            (part == POINTS ? !has_points(dataset, table.points) : most[0] != H5S_UNLIMITED))
            return -1;
        count = part == POINTS ? count : MIN(count, (int64_t)dims[0]);
    }
    return count;
}

static h5_id create_part(hid_t file, h5_table table, table_part part, GError **error)
{
    g_autofree char *name = name_of(table.name, part);
    hsize_t dims[3];
    int rank = shape_of(table, part, 0, dims);
    if (part == POINTS)
        return h5_create_dataset(file, name, H5T_NATIVE_DOUBLE, rank, dims, error);
    size_t row_bytes = sizeof(double) * (part == TIMES ? 1 : 1 + table.width);
    dims[0] = MAX(CHUNK_BYTES / row_bytes, 1);
    return h5_create_growing(file, name, H5T_NATIVE_DOUBLE, rank, dims, error);
}

static bool write_text(hid_t dataset, const char *name, const char *text, GError **error)
{
    g_auto(h5_id) type = text_type(strlen(text) + 1);
    return h5_write_attribute(dataset, name, type, 0, NULL, text, error);
}

/* The attributes of HDF5's Dimension Scale Specification, which spare us its high-level library. */
static bool attach_scales(const h5_id parts[PARTS], GError **error)
{
    struct user {
        hobj_ref_t dataset;
        int dimension;
    } user = {0};
    g_auto(h5_id) user_type = H5Tcreate(H5T_COMPOUND, sizeof user);
    H5Tinsert(user_type, "dataset", offsetof(struct user, dataset), H5T_STD_REF_OBJ);
    H5Tinsert(user_type, "dimension", offsetof(struct user, dimension), H5T_NATIVE_INT);
    H5Rcreate(&user.dataset, parts[VALUES], ".", H5R_OBJECT, -1);

    hobj_ref_t scales[2] = {0};
    for (; user.dimension < 2; user.dimension++) {
        hid_t scale = parts[TIMES + user.dimension];
        H5Rcreate(&scales[user.dimension], scale, ".", H5R_OBJECT, -1);
        if (!write_text(scale, "CLASS", "DIMENSION_SCALE", error) ||
            !write_text(scale, "NAME", user.dimension ? "pts" : "t", error) ||
            !h5_write_attribute(scale, "REFERENCE_LIST", user_type, 1, &(hsize_t){1}, &user, error))
            return false;
    }
    g_auto(h5_id) list_type = H5Tvlen_create(H5T_STD_REF_OBJ);
    hvl_t lists[3] = {{1, &scales[0]}, {1, &scales[1]}};
    return h5_write_attribute(parts[VALUES], "DIMENSION_LIST", list_type, 1, &(hsize_t){3}, lists,
                              error);
}

bool h5_table_create(hid_t file, h5_table table, GError **error)
{
    const char *labels[] = {"", "", table.label};
    hsize_t rank = table.points ? 3 : 2;
    g_auto(h5_id) type = text_type(H5T_VARIABLE);
    g_auto(h5_id) values = create_part(file, table, VALUES, error);
    if (values < 0 || !h5_write_attribute(values, LABELS, type, 1, &rank, labels + 3 - rank, error))
        return false;
    if (!table.points)
        return true;
    g_auto(h5_id) times = create_part(file, table, TIMES, error);
    g_auto(h5_id) points = times < 0 ? H5I_INVALID_HID : create_part(file, table, POINTS, error);
    return points >= 0 &&
           h5_write_rows(points, H5T_NATIVE_DOUBLE, 0, table.points->rows, table.points->values,
                         error) &&
           attach_scales((h5_id[]){values, times, points}, error);
}

/* Where a part's numbers lie in each record. */
typedef struct {
    size_t first, count;
} record_share;

static record_share share_of(h5_table table, table_part part)
{
    return !table.points   ? (record_share){0, 1 + table.width}
           : part == TIMES ? (record_share){0, 1}
                           : (record_share){1, table.width};
}

bool h5_table_write(hid_t file, h5_table table, size_t first, size_t count, const double *records,
                    GError **error)
{
    for (int part = 0; part < MIN(part_count(table), POINTS); part++) {
        record_share share = share_of(table, part);
        g_autofree double *rows = g_new(double, count *share.count);
        for (size_t i = 0; i < count; i++)
            memcpy(rows + i * share.count, records + i * (1 + table.width) + share.first,
                   share.count * sizeof *rows);
        hsize_t dims[3];
        shape_of(table, part, first + count, dims);
        g_auto(h5_id) dataset = open_part(file, table, part);
        if (H5Dset_extent(dataset, dims) < 0)
            return fail(error, "cannot add to the dataset %s", table.name);
        if (!h5_write_rows(dataset, H5T_NATIVE_DOUBLE, first, count, rows, error))
            return false;
        /* A full disk would otherwise show only as the dataset closes, where it goes unseen. */
        if (H5Dflush(dataset) < 0)
            return fail(error, "cannot write the dataset %s; is the disk full?", table.name);
    }
    return true;
}

bool h5_table_read(hid_t file, h5_table table, size_t first, size_t count, double *records,
                   GError **error)
{
    for (int part = 0; part < MIN(part_count(table), POINTS); part++) {
        record_share share = share_of(table, part);
        g_autofree double *rows = g_new(double, count *share.count);
        g_auto(h5_id) dataset = open_part(file, table, part);
        if (!h5_read_rows(dataset, H5T_NATIVE_DOUBLE, first, count, rows, error))
            return false;
        for (size_t i = 0; i < count; i++)
            memcpy(records + i * (1 + table.width) + share.first, rows + i * share.count,
                   share.count * sizeof *rows);
    }
    return true;
}

/* With a row for each index but the last. Sets the label too, unless that is NULL. */
static dense *load_part(hid_t file, const char *table, table_part part, int rank, char **label,
                        GError **error)
{
    g_autofree char *name = name_of(table, part);
    hsize_t dims[3] = {0, 1, 1};
    g_auto(h5_id) dataset = h5_open_dataset(file, name, rank, dims, error);
    if (dataset < 0)
        return NULL;
    hsize_t size = dims[0] * dims[1] * dims[2], width = dims[MAX(rank - 1, 1)];
    if (!size || size > G_MAXINT / 8) {
        fail(error, "the dataset %s is %s", name, size ? "too large" : "empty");
        return NULL;
    }
    g_autoptr(dense) rows = dense_new((int)(size / width), (int)width);
    if (label)
        *label = read_label(dataset, rank);
    return h5_read_rows(dataset, H5T_NATIVE_DOUBLE, 0, dims[0], rows->values, error)
               ? g_steal_pointer(&rows)
               : NULL;
}

/* Puts a time and a point before each row. */
static dense *add_scales(hid_t file, const char *name, const dense *values, GError **error)
{
    g_autoptr(dense) times = load_part(file, name, TIMES, 1, NULL, error);
    g_autoptr(dense) points = times ? load_part(file, name, POINTS, 2, NULL, error) : NULL;
    if (!points)
        return NULL;
    if (points->cols > 3 || values->rows % points->rows) {
        fail(error, "the dataset %s does not fit its points", name);
        return NULL;
    }
    int count = MIN(values->rows / points->rows, times->rows) * points->rows;
    dense *rows = dense_new(count, 1 + points->cols + values->cols);
    for (int i = 0; i < count; i++) {
        double *row = DENSE_ROW(rows, i);
        row[0] = times->values[i / points->rows];
        memcpy(row + 1, DENSE_ROW(points, i % points->rows), points->cols * sizeof *row);
        memcpy(row + 1 + points->cols, DENSE_ROW(values, i), values->cols * sizeof *row);
    }
    return rows;
}

/* The label names the last `own` columns. */
static GStrv name_columns(const char *label, int own, int all)
{
    g_auto(GStrv) given = g_strsplit(label ? label : "", ",", -1);
    bool fits = (int)g_strv_length(given) == own;
    GStrv names = g_new0(char *, all + 1);
    for (int i = 0, k = own - all; i < all; i++, k++)
        names[i] = k >= 0 && fits    ? g_utf8_make_valid(given[k], -1)
                   : k < 0 || i == 0 ? g_strndup(&"txyz"[i], 1)
                                     : g_strdup_printf("%d", i + 1);
    return names;
}

dense *h5_table_load(hid_t file, const char *name, GStrv *headings, GError **error)
{
    g_autofree char *points = name_of(name, POINTS), *label = NULL;
    bool sampled = h5_exists(file, points);
    g_autoptr(dense) values = load_part(file, name, VALUES, sampled ? 3 : 2, &label, error);
    dense *rows = !values   ? NULL
                  : sampled ? add_scales(file, name, values, error)
                            : dense_copy(values);
    if (rows)
        *headings = name_columns(label, values->cols, rows->cols);
    return rows;
}

bool h5_table_rename(hid_t file, h5_table table, const char *name, GError **error)
{
    for (int part = 0; part < part_count(table); part++) {
        g_autofree char *from = name_of(table.name, part), *to = name ? name_of(name, part) : NULL;
        if (h5_exists(file, from) && (to ? H5Lmove(file, from, file, to, H5P_DEFAULT, H5P_DEFAULT)
                                         : H5Ldelete(file, from, H5P_DEFAULT)) < 0)
            return fail(error, "cannot move the dataset %s aside", from);
    }
    return true;
}
