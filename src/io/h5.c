#include "io/h5.h"

#include "io/h5_newer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    GATHER_BYTES = 4 << 20,
    GAP_BYTES = 16 << 10,  /* reading through a longer gap costs more than another read */
    MAX_COMPRESSION = 1100 /* deflate cannot pass 1032 to 1 */
};

static herr_t note_cause(unsigned depth, const H5E_error2_t *entry, void *cause)
{
    if (depth == 0)
        *(char **)cause = g_strdup(entry->desc);
    return 0;
}

/* Fails with the root cause of the last HDF5 call, so it must come before any other. */
static bool fail_with_cause(GError **error, const char *action, const char *name)
{
    g_autofree char *cause = NULL;
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_cause, &cause);
    if (!cause)
        return fail(error, "cannot %s %s", action, name);

    const char *number = strstr(cause, "errno = ");
    if (number)
        return fail(error, "cannot %s %s: %s", action, name,
                    g_strerror((int)g_ascii_strtoll(strchr(number, '=') + 1, NULL, 10)));
    if (H5_VERS_MAJOR < 2 && (strstr(cause, "bad version number for datatype") ||
                              strstr(cause, "bad version number for layout")))
        return fail(error,
                    "%s uses a feature of HDF5 2.x that this build (HDF5 %d.%d) cannot read; "
                    "convert the file, keeping its UUID, with `riffle-convert-hdf5 OLD NEW`",
                    name, H5_VERS_MAJOR, H5_VERS_MINOR);
    if (strstr(cause, "truncated file"))
        return fail(error, "the file is truncated; copy it again");
    if (strstr(cause, "checksum") || strstr(cause, "bad object header"))
        return fail(error, "the file is damaged: cannot %s %s: %s", action, name, cause);
    return fail(error, "cannot %s %s: %s", action, name, cause);
}

static bool fail_on_dataset(GError **error, const char *action, hid_t dataset)
{
    char name[256] = "";
    hid_t stack = H5Eget_current_stack();
    H5Iget_name(dataset, name, sizeof name);
    H5Eset_current_stack(stack);
    return fail_with_cause(error, action, name);
}

h5_printer h5_silence(void)
{
    /* HDF5's exit handler crashes on a file that failed to close, as on a full disk. */
    H5dont_atexit();
    h5_printer before = {0};
    unsigned is_current_kind = 0;
    if (H5Eauto_is_v2(H5E_DEFAULT, &is_current_kind) >= 0 && is_current_kind)
        H5Eget_auto2(H5E_DEFAULT, &before.print, &before.data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return before;
}

void h5_restore(h5_printer printer)
{
    H5Eset_auto2(H5E_DEFAULT, printer.print, printer.data);
}

static h5_id file_access(void)
{
    h5_silence();
    h5_id list = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_libver_bounds(list, H5F_LIBVER_V18, H5F_LIBVER_V110);
    H5Pset_file_locking(list, false, true);
    /* The sieve would read 64 KiB for each scattered row. It would also hold small writes until
     * their dataset closes, where a failure goes unseen and crashes HDF5 2.x. */
    H5Pset_sieve_buf_size(list, 0);
    return list;
}

bool h5_is_file(const char *path)
{
    h5_silence();
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && H5Fis_hdf5(path) > 0;
}

static h5_id open_file(const char *path, unsigned flags, GError **error)
{
    if (access(path, R_OK) != 0) {
        fail(error, "%s", g_strerror(errno));
        return H5I_INVALID_HID;
    }
    if (!h5_is_file(path)) {
        fail(error, "not an HDF5 file, as a .pyfrm or .pyfrs is");
        return H5I_INVALID_HID;
    }
    g_auto(h5_id) list = file_access();
    if (flags == H5F_ACC_RDONLY)
        H5Pset_libver_bounds(list, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST);
    /* HDF5 insists on a real path, which a file in memory lacks. */
    g_autofree char *real = realpath(path, NULL);
    h5_id file = real || flags != H5F_ACC_RDONLY ? H5Fopen(path, flags, list) : h5_image_open(path);
    /* A damaged table of contents would otherwise look like that of some other kind of file. */
    if (file >= 0 && H5Lexists(file, "version", H5P_DEFAULT) >= 0)
        return file;
    fail_with_cause(error, "open", "the file");
    h5_release(file);
    return H5I_INVALID_HID;
}

h5_id h5_open(const char *path, GError **error)
{
    h5_id file = open_file(path, H5F_ACC_RDONLY, error);
    h5_id view = file < 0 ? H5I_INVALID_HID : h5_newer_open(file, path);
    if (view < 0)
        return file;
    h5_release(file);
    return view;
}

h5_id h5_open_to_write(const char *path, GError **error)
{
    return open_file(path, H5F_ACC_RDWR, error);
}

h5_id h5_create(const char *path, GError **error)
{
    g_auto(h5_id) list = file_access();
    h5_id file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, list);
    if (file < 0)
        fail_with_cause(error, "create", "the file");
    return file;
}

bool h5_finish(h5_id *file, GError **error)
{
    h5_id id = *file;
    *file = H5I_INVALID_HID;
    return H5Fclose(id) >= 0 || fail_with_cause(error, "write", "the file");
}

bool h5_exists(hid_t parent, const char *name)
{
    return H5Lexists(parent, name, H5P_DEFAULT) > 0;
}

static herr_t note_member(hid_t group G_GNUC_UNUSED, const char *name,
                          const H5L_info_t *info G_GNUC_UNUSED, void *names)
{
    g_strv_builder_add(names, name);
    return 0;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Asked to sort a large group that is damaged, HDF5 1.10 frees pointers that it never set. */
char **h5_list(hid_t parent, const char *name, GError **error)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    if (H5Literate_by_name(parent, name, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, note_member, names,
                           H5P_DEFAULT) < 0) {
        fail_with_cause(error, "read", name);
        return NULL;
    }
    char **list = g_strv_builder_end(names);
    qsort(list, g_strv_length(list), sizeof *list, compare_names);
    return list;
}

/* Gives the dimensions, if there are `rank` and their values take at most `limit` bytes. */
static bool check_shape(hid_t space, hid_t type, const char *name, int rank, hsize_t *dims,
                        double limit, GError **error)
{
    if (H5Sget_simple_extent_ndims(space) != rank || H5Sget_simple_extent_type(space) == H5S_NULL)
        return fail(error, "%s has the wrong shape: it should have %d dimensions", name, rank);
    H5Sget_simple_extent_dims(space, dims, NULL);
    double bytes = (double)H5Tget_size(type);
    for (int i = 0; i < rank; i++)
        bytes *= (double)dims[i];
    return bytes <= limit || fail(error, "%s claims more data than the file holds", name);
}

static double file_size(hid_t object)
{
    g_auto(h5_id) file = H5Iget_file_id(object);
    hsize_t size = 0;
    H5Fget_filesize(file, &size);
    return (double)size;
}

h5_id h5_open_dataset(hid_t parent, const char *name, int rank, hsize_t *dims, GError **error)
{
    if (!h5_exists(parent, name)) {
        fail(error, "%s is missing", name);
        return H5I_INVALID_HID;
    }
    h5_id dataset = H5Dopen2(parent, name, H5P_DEFAULT);
    if (dataset < 0) {
        fail_with_cause(error, "read", name);
        return H5I_INVALID_HID;
    }
    g_auto(h5_id) space = H5Dget_space(dataset);
    g_auto(h5_id) type = H5Dget_type(dataset);
    g_auto(h5_id) layout = H5Dget_create_plist(dataset);
    double limit = file_size(dataset) * (H5Pget_nfilters(layout) > 0 ? MAX_COMPRESSION : 1);
    if (check_shape(space, type, name, rank, dims, limit, error))
        return dataset;
    h5_release(dataset);
    return H5I_INVALID_HID;
}

static h5_id create_in_space(hid_t parent, const char *name, hid_t type, hid_t space,
                             const hsize_t *chunk, GError **error)
{
    g_auto(h5_id) link = H5Pcreate(H5P_LINK_CREATE);
    g_auto(h5_id) layout = H5Pcreate(H5P_DATASET_CREATE);
    if (chunk)
        H5Pset_chunk(layout, H5Sget_simple_extent_ndims(space), chunk);
    H5Pset_create_intermediate_group(link, true);
    H5Pset_obj_track_times(layout, false);
    h5_id dataset = H5Dcreate2(parent, name, type, space, link, layout, H5P_DEFAULT);
    if (dataset < 0)
        fail_with_cause(error, "write", name);
    return dataset;
}

h5_id h5_create_dataset(hid_t parent, const char *name, hid_t type, int rank, const hsize_t *dims,
                        GError **error)
{
    g_auto(h5_id) space = H5Screate_simple(rank, dims, NULL);
    return create_in_space(parent, name, type, space, NULL, error);
}

h5_id h5_create_growing(hid_t parent, const char *name, hid_t type, int rank, const hsize_t *chunk,
                        GError **error)
{
    hsize_t dims[H5S_MAX_RANK] = {0}, most[H5S_MAX_RANK] = {H5S_UNLIMITED};
    for (int i = 1; i < rank; i++)
        dims[i] = most[i] = chunk[i];
    g_auto(h5_id) space = H5Screate_simple(rank, dims, most);
    return create_in_space(parent, name, type, space, chunk, error);
}

static bool write_selection(hid_t dataset, hid_t type, hid_t memory, hid_t selection,
                            const void *data, GError **error)
{
    return H5Dwrite(dataset, type, memory, selection, H5P_DEFAULT, data) >= 0 ||
           fail_on_dataset(error, "write", dataset);
}

bool h5_write(hid_t parent, const char *name, hid_t type, int rank, const hsize_t *dims,
              const void *data, GError **error)
{
    g_auto(h5_id) dataset = h5_create_dataset(parent, name, type, rank, dims, error);
    return dataset >= 0 && write_selection(dataset, type, H5S_ALL, H5S_ALL, data, error);
}

/* Selects rows in a dataset's space, and gives the matching space in memory. */
static h5_id select_rows(hid_t space, size_t first, size_t count)
{
    hsize_t start[H5S_MAX_RANK] = {first}, dims[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(space, dims, NULL);
    dims[0] = count;
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, dims, NULL);
    return H5Screate_simple(rank, dims, NULL);
}

bool h5_read_rows(hid_t dataset, hid_t type, size_t first, size_t count, void *data, GError **error)
{
    g_auto(h5_id) space = H5Dget_space(dataset);
    g_auto(h5_id) memory = select_rows(space, first, count);
    return count == 0 || H5Dread(dataset, type, memory, space, H5P_DEFAULT, data) >= 0 ||
           fail_on_dataset(error, "read", dataset);
}

bool h5_write_rows(hid_t dataset, hid_t type, size_t first, size_t count, const void *data,
                   GError **error)
{
    g_auto(h5_id) space = H5Dget_space(dataset);
    g_auto(h5_id) memory = select_rows(space, first, count);
    return count == 0 || write_selection(dataset, type, memory, space, data, error);
}

bool h5_gather_rows(hid_t dataset, hid_t type, const int32_t *rows, size_t count, void *data,
                    GError **error)
{
    if (count == 0)
        return true;
    g_auto(h5_id) space = H5Dget_space(dataset);
    g_auto(h5_id) row_space = select_rows(space, 0, 1);
    size_t row_bytes = H5Tget_size(type) * H5Sget_simple_extent_npoints(row_space);
    size_t window = MIN(GATHER_BYTES / MAX(row_bytes, 1), (size_t)(rows[count - 1] - rows[0])) + 1;
    g_autofree char *buffer = g_malloc_n(window, row_bytes);

    for (size_t start = 0, end = 0; start < count; start = end) {
        for (end++; end < count && (size_t)(rows[end] - rows[start]) < window; end++)
            if ((rows[end] - rows[end - 1]) * row_bytes > GAP_BYTES + row_bytes)
                break;
        if (!h5_read_rows(dataset, type, rows[start], rows[end - 1] - rows[start] + 1, buffer,
                          error))
            return false;
        for (size_t i = start; i < end; i++)
            memcpy((char *)data + i * row_bytes, buffer + (rows[i] - rows[start]) * row_bytes,
                   row_bytes);
    }
    return true;
}

static bool read_all(hid_t dataset, hid_t type, void *data, GError **error)
{
    return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) >= 0 ||
           fail_on_dataset(error, "read", dataset);
}

bool h5_read_integer(hid_t parent, const char *name, int64_t *value, GError **error)
{
    g_auto(h5_id) dataset = h5_open_dataset(parent, name, 0, NULL, error);
    return dataset >= 0 && read_all(dataset, H5T_NATIVE_INT64, value, error);
}

bool h5_write_integer(hid_t parent, const char *name, int64_t value, GError **error)
{
    return h5_write(parent, name, H5T_NATIVE_INT64, 0, NULL, &value, error);
}

static char **read_strings(hid_t parent, const char *name, int rank, GError **error)
{
    hsize_t count = 1;
    g_auto(h5_id) dataset = h5_open_dataset(parent, name, rank, &count, error);
    if (dataset < 0)
        return NULL;
    g_auto(h5_id) stored = H5Dget_type(dataset);
    if (H5Tget_class(stored) != H5T_STRING) {
        fail(error, "%s should be text", name);
        return NULL;
    }
    g_auto(h5_id) type = H5Tget_native_type(stored, H5T_DIR_DEFAULT);
    size_t size = H5Tget_size(type);
    g_autofree void *data = g_malloc0_n(count + 1, size);
    if (!read_all(dataset, type, data, error))
        return NULL;

    bool variable = H5Tis_variable_str(type) > 0;
    char **texts = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        if (variable) {
            char *text = ((char **)data)[i];
            texts[i] = g_strdup(text ? text : "");
            H5free_memory(text);
        } else {
            texts[i] = g_strndup((char *)data + i * size, size);
        }
    }
    return texts;
}

char *h5_read_string(hid_t parent, const char *name, GError **error)
{
    g_autofree char **texts = read_strings(parent, name, 0, error);
    return texts ? texts[0] : NULL;
}

char **h5_read_strings(hid_t parent, const char *name, GError **error)
{
    return read_strings(parent, name, 1, error);
}

static bool write_strings(hid_t parent, const char *name, int rank, const char *const *texts,
                          GError **error)
{
    hsize_t count = 0;
    size_t size = 1;
    for (; texts[count]; count++)
        size = MAX(size, strlen(texts[count]));
    g_autofree char *data = g_malloc0_n(count + 1, size);
    for (size_t i = 0; i < count; i++)
        memcpy(data + i * size, texts[i], strlen(texts[i]));

    g_auto(h5_id) type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    return h5_write(parent, name, type, rank, &count, data, error);
}

bool h5_write_string(hid_t parent, const char *name, const char *text, GError **error)
{
    return write_strings(parent, name, 0, (const char *[]){text, NULL}, error);
}

bool h5_write_strings(hid_t parent, const char *name, char *const *texts, GError **error)
{
    return write_strings(parent, name, 1, (const char *const *)texts, error);
}

void *h5_read_attribute(hid_t dataset, const char *name, hid_t type, int rank, hsize_t *dims,
                        GError **error)
{
    g_auto(h5_id) attribute = H5Aopen(dataset, name, H5P_DEFAULT);
    if (attribute < 0) {
        fail_on_dataset(error, "read an attribute of", dataset);
        return NULL;
    }
    g_auto(h5_id) space = H5Aget_space(attribute);
    g_auto(h5_id) stored = H5Aget_type(attribute);
    if (!check_shape(space, stored, name, rank, dims, file_size(dataset), error))
        return NULL;
    g_autofree void *data = g_malloc0_n(H5Sget_simple_extent_npoints(space) + 1, H5Tget_size(type));
    if (H5Aread(attribute, type, data) < 0) {
        fail_on_dataset(error, "read an attribute of", dataset);
        return NULL;
    }
    return g_steal_pointer(&data);
}

bool h5_write_attribute(hid_t dataset, const char *name, hid_t type, int rank, const hsize_t *dims,
                        const void *data, GError **error)
{
    g_auto(h5_id) space = H5Screate_simple(rank, dims, NULL);
    g_auto(h5_id) attribute = H5Acreate2(dataset, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    return (attribute >= 0 && H5Awrite(attribute, type, data) >= 0) ||
           fail_on_dataset(error, "write an attribute of", dataset);
}
