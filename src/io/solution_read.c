#include "element/basis.h"
#include "io/h5.h"
#include "io/solution_checksum.h"
#include "io/solution_record.h"
#include "io/solution_rows.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_POINTS = 1331, /* a hexahedron of order 10, beyond every named set */
    MAX_ARRAY_SIZE = 1 << 24,
    MAX_ARRAY_DEPTH = 3
};

static bool read_field_list(solution_reader *reader, GError **error)
{
    solution_header *header = reader->header;
    g_autofree char *fields = g_key_file_get_value(header->stats, "data", "fields", NULL);
    if (!fields || !*fields)
        return fail(error, "stats lacks `fields` under [data]");
    header->fields = g_strsplit(fields, ",", -1);
    for (char **field = header->fields; *field; field++, reader->field_count++)
        g_strstrip(*field);
    return true;
}

static bool read_stats(solution_reader *reader, const char *text, GError **error)
{
    solution_header *header = reader->header;
    if (!g_key_file_load_from_data(header->stats, text, -1, G_KEY_FILE_NONE, NULL))
        return fail(error, "stats is damaged: it is not in INI form");

    header->prefix = g_key_file_get_value(header->stats, "data", "prefix", NULL);
    if (!header->prefix)
        return fail(error, "stats lacks `prefix` under [data]");
    if (reader->version == SOLUTION_VERSION && !read_field_list(reader, error))
        return false;

    g_autoptr(GError) no_time = NULL;
    reader->time = g_key_file_get_double(header->stats, SOLUTION_CLOCK, "tcurr", &no_time);
    if (!isfinite(reader->time) || (no_time && solution_is_state(header)))
        return fail(error, "stats has no finite time `tcurr` under [" SOLUTION_CLOCK "]");

    /* Averages that PyFR has merged have only a range, such as [(0.0, 2.5)]. */
    g_autofree char *range = g_key_file_get_value(header->stats, "tavg", "range", NULL);
    const char *end = no_time && range ? strrchr(range, ',') : NULL;
    double last = end ? g_ascii_strtod(end + 1, NULL) : NAN;
    reader->time = isfinite(last) ? last : reader->time;
    return true;
}

static bool read_configs(hid_t file, solution_header *header, GError **error)
{
    for (;;) {
        g_autofree char *name = g_strdup_printf("config-%u", header->history->len);
        if (!h5_exists(file, name))
            break;
        char *text = h5_read_string(file, name, error);
        if (!text)
            return false;
        g_ptr_array_add(header->history, text);
    }
    header->config = h5_read_string(file, "config", error);
    return header->config != NULL;
}

static bool read_texts(hid_t file, solution_header *header, GError **error)
{
    if (!h5_exists(file, SOLUTION_TEXT_NAMES))
        return true;
    g_auto(GStrv) names = h5_read_strings(file, SOLUTION_TEXT_NAMES, error);
    g_auto(GStrv) texts = names ? h5_read_strings(file, SOLUTION_TEXTS, error) : NULL;
    if (!texts)
        return false;
    if (g_strv_length(names) != g_strv_length(texts))
        return fail(error, SOLUTION_TEXT_NAMES " and " SOLUTION_TEXTS " differ in length");
    for (size_t i = 0; names[i]; i++)
        g_hash_table_insert(header->texts, g_strdup(names[i]), g_strdup(texts[i]));
    return true;
}

/* Reads the lists of numbers at or below a path. Other state belongs to PyFR's own plugins. */
static bool read_arrays(solution_reader *reader, const char *path, int depth, GError **error)
{
    if (depth > MAX_ARRAY_DEPTH || !h5_exists(reader->file, path))
        return true;

    g_auto(GStrv) members = h5_list(reader->file, path, NULL);
    for (char **member = members; member && *member; member++) {
        g_autofree char *below = g_strconcat(path, "/", *member, NULL);
        if (!read_arrays(reader, below, depth + 1, error))
            return false;
    }

    hsize_t count = 0;
    g_auto(h5_id) dataset = h5_open_dataset(reader->file, path, 1, &count, NULL);
    g_auto(h5_id) type = H5Dget_type(dataset);
    if (H5Tget_class(type) != H5T_FLOAT || count > MAX_ARRAY_SIZE)
        return true;
    g_autofree double *values = g_new(double, count);
    if (!h5_read_rows(dataset, H5T_NATIVE_DOUBLE, 0, count, values, error))
        return false;
    if (g_str_has_prefix(path, "intg/") && solution_find_non_finite(values, count, false) < count)
        return fail(error, "%s holds a value that is not finite", path);
    solution_header_set_array(reader->header, path, values, count);
    return true;
}

static bool read_points(hid_t dataset, const char *name, shape_type type, solution_type *stored,
                        GError **error)
{
    hsize_t dims[2];
    g_autofree double *values =
        h5_read_attribute(dataset, "pts", H5T_NATIVE_DOUBLE, 2, dims, error);
    if (!values)
        return false;
    int count = shape_point_count(type, stored->order), axes = shape_get(type)->dims;
    if (dims[0] != (hsize_t)count || dims[1] != (hsize_t)axes)
        return fail(error, "the points (pts) of %s should be %d by %d", name, count, axes);

    stored->points = dense_from(count, axes, values);
    for (int i = 0; i < count; i++)
        if (!shape_contains(type, DENSE_ROW(stored->points, i), 1e-6))
            return fail(error, "a point (pts) of %s lies outside the element", name);
    g_autoptr(basis) nodal = basis_new(type, stored->points);
    /* Only the mesh says which functions a pyramid has. */
    g_autoptr(basis) rational =
        type == SHAPE_PYR ? basis_new(BASIS_RATIONAL_PYR, stored->points) : NULL;
    return (nodal && (rational || type != SHAPE_PYR)) ||
           fail(error, "the points (pts) of %s do not determine a polynomial", name);
}

static bool read_subset(hid_t file, const char *name, solution_type *stored, GError **error)
{
    hsize_t count = 0;
    g_auto(h5_id) dataset = h5_open_dataset(file, name, 1, &count, error);
    if (dataset < 0)
        return false;
    if (count != (hsize_t)stored->total)
        return fail(error, "%s should list %" PRId64 " elements", name, stored->total);
    stored->subset = g_array_set_size(g_array_new(false, true, sizeof(int64_t)), count);
    return h5_read_rows(dataset, H5T_NATIVE_INT64, 0, count, stored->subset->data, error);
}

/* Format 1 has an array [element][field][point]. */
static bool check_array(solution_reader *reader, hid_t dataset, const char *name,
                        const hsize_t dims[3], int points, GError **error)
{
    if (dims[1] != (hsize_t)reader->field_count || dims[2] != (hsize_t)points)
        return fail(error,
                    "%s has the wrong shape: %" PRIu64 " fields at %" PRIu64
                    " points, where there should be %d at %d",
                    name, (uint64_t)dims[1], (uint64_t)dims[2], reader->field_count, points);
    g_auto(h5_id) number = H5Dget_type(dataset);
    reader->header->single = H5Tget_size(number) <= sizeof(float);
    return H5Tget_class(number) == H5T_FLOAT ||
           fail(error, "%s should hold floating-point numbers", name);
}

/* Format 2 names the fields in each type's records. */
static bool check_records(solution_reader *reader, hid_t dataset, const char *name, shape_type type,
                          int points, GError **error)
{
    solution_header *header = reader->header;
    g_autoptr(solution_record) record =
        solution_record_new(dataset, name, shape_get(type)->dims, points, error);
    if (!record)
        return false;
    if (!header->fields)
        header->fields = g_strdupv(record->fields);
    header->single = record->single;
    reader->field_count = (int)g_strv_length(header->fields);
    return g_strv_equal((const char **)header->fields, (const char **)record->fields) ||
           fail(error, "%s has other fields than the rest of the file", name);
}

static h5_id open_values(const solution_reader *reader, const char *name, hsize_t dims[3],
                         GError **error)
{
    return h5_open_dataset(reader->file, name, reader->version == SOLUTION_VERSION ? 3 : 1, dims,
                           error);
}

static bool read_type(solution_reader *reader, shape_type type, int order, GError **error)
{
    solution_type *stored = &reader->types[type];
    g_autofree char *name = solution_dataset_name(reader->header->prefix, type, order, "");
    if (!h5_exists(reader->file, name))
        return true;
    if (stored->points)
        return fail(error, "it holds %s elements of two orders", shape_get(type)->name);

    hsize_t dims[3];
    g_auto(h5_id) dataset = open_values(reader, name, dims, error);
    if (dataset < 0)
        return false;
    int points = shape_point_count(type, order);
    if (!(reader->version == SOLUTION_VERSION
              ? check_array(reader, dataset, name, dims, points, error)
              : check_records(reader, dataset, name, type, points, error)))
        return false;
    if (points > MAX_POINTS || dims[0] > INT32_MAX)
        return fail(error, "%s is too large: the limits are %d points an element, and %d elements",
                    name, MAX_POINTS, INT32_MAX);
    if (dims[0] > 0 && H5Dget_storage_size(dataset) == 0)
        return fail(error, "%s was never filled in", name);

    stored->total = (int64_t)dims[0];
    stored->order = order;
    g_autofree char *subset = g_strconcat(name, "-idxs", NULL);
    return read_points(dataset, name, type, stored, error) &&
           (!h5_exists(reader->file, subset) || read_subset(reader->file, subset, stored, error));
}

static bool read_types(solution_reader *reader, GError **error)
{
    int64_t total = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        for (int order = 0; order <= SHAPE_MAX_ORDER; order++)
            if (!read_type(reader, type, order, error))
                return false;
        total += reader->types[type].total;
    }
    return total > 0 || fail(error, "it holds no elements under %s/", reader->header->prefix);
}

static bool read_description(solution_reader *reader, GError **error)
{
    hid_t file = reader->file;
    if (h5_exists(file, "eles") && !h5_exists(file, "stats"))
        return fail(error, "this is a mesh, where a solution should be");
    if (h5_exists(file, "mesh_uuid"))
        return fail(error, "it is in the format of PyFR before 3.0, which cannot be read");

    if (!h5_read_integer(file, "version", &reader->version, error))
        return false;
    if (reader->version != SOLUTION_VERSION && reader->version != SOLUTION_RECORD_VERSION)
        return fail(error,
                    "it has format version %" PRId64 ", and only versions %d and %d can be read",
                    reader->version, SOLUTION_VERSION, SOLUTION_RECORD_VERSION);

    reader->header->mesh_uuid = h5_read_string(file, "mesh-uuid", error);
    g_autofree char *stats =
        reader->header->mesh_uuid ? h5_read_string(file, "stats", error) : NULL;
    if (!stats || !read_stats(reader, stats, error) || !read_configs(file, reader->header, error) ||
        !read_texts(file, reader->header, error) || !read_arrays(reader, "intg", 0, error) ||
        !read_arrays(reader, "plugins", 0, error))
        return false;
    reader->audit = solution_audit_new(reader, stats);
    return read_types(reader, error);
}

solution_reader *solution_open(const char *path, GError **error)
{
    g_autoptr(solution_reader) reader = g_new0(solution_reader, 1);
    reader->path = g_strdup(path);
    reader->header = solution_header_new();
    reader->file = h5_open(path, error);
    if (reader->file >= 0 && read_description(reader, error))
        return g_steal_pointer(&reader);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

void solution_close(solution_reader *reader)
{
    if (!reader)
        return;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        dense_free(reader->types[type].points);
        g_clear_pointer(&reader->types[type].subset, g_array_unref);
    }
    solution_audit_free(reader->audit);
    h5_release(reader->file);
    solution_header_free(reader->header);
    g_free(reader->path);
    g_free(reader);
}

bool solution_check_mesh(const solution_reader *reader, const char *mesh_uuid,
                         const int64_t totals[SHAPE_ELEMENT_TYPES], GError **error)
{
    if (strcmp(reader->header->mesh_uuid, mesh_uuid) != 0)
        return fail(error,
                    "%s belongs to another mesh: its mesh UUID is %s, and this mesh's is %s; give "
                    "the mesh file that it was computed on",
                    reader->path, reader->header->mesh_uuid, mesh_uuid);

    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const solution_type *stored = &reader->types[type];
        const char *name = shape_get(type)->name;
        if (!stored->subset && stored->total && stored->total != totals[type])
            return fail(error, "%s has %" PRId64 " %s elements, but the mesh has %" PRId64,
                        reader->path, stored->total, name, totals[type]);
        for (guint i = 0; stored->subset && i < stored->subset->len; i++) {
            int64_t element = g_array_index(stored->subset, int64_t, i);
            if (element < 0 || element >= totals[type])
                return fail(error, "%s lists %s element %" PRId64 ", but the mesh has %" PRId64,
                            reader->path, name, element, totals[type]);
        }
    }
    return true;
}

bool solution_check_fields(const solution_reader *reader, char *const *variables, const char *title,
                           GError **error)
{
    char **fields = reader->header->fields, **field = fields;
    char *const *variable = variables;
    while (*variable && g_strcmp0(*field, *variable) == 0) {
        field++;
        variable++;
    }
    if (!*variable && (!*field || g_str_has_prefix(*field, "grad_")))
        return true;
    g_autofree char *has = g_strjoinv(", ", fields), *needs = g_strjoinv(", ", (char **)variables);
    return fail(error, "%s is not a state of %s on this mesh: its fields are %s, and not %s",
                reader->path, title, has, needs);
}

bool solution_check_restart(const solution_reader *reader, const char *mesh_uuid,
                            const int64_t totals[SHAPE_ELEMENT_TYPES], GError **error)
{
    if (!solution_check_mesh(reader, mesh_uuid, totals, error))
        return false;
    if (!solution_is_state(reader->header))
        return fail(error,
                    "%s holds `%s` fields and not a flow's state, so no run can restart from it",
                    reader->path, reader->header->prefix);

    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (reader->types[type].subset || reader->types[type].total != totals[type])
            return fail(error,
                        "%s covers only a subset of the mesh (%" PRId64 " of %" PRId64
                        " %s elements), so no run can restart from it",
                        reader->path, reader->types[type].total, totals[type],
                        shape_get(type)->name);
    return true;
}

static bool read_values(const solution_reader *reader, shape_type type, const int64_t *rows,
                        size_t count, int field_count, double *values, GError **error)
{
    const solution_type *stored = &reader->types[type];
    const char *shape = shape_get(type)->name;
    g_autofree solution_row *sorted = solution_rows_sort(rows, count);
    if (sorted[0].row < 0 || sorted[count - 1].row >= stored->total ||
        field_count > reader->field_count)
        return fail(error, "it lacks some of the %s elements or fields that are needed", shape);

    hsize_t dims[3];
    g_autofree char *name = solution_dataset_name(reader->header->prefix, type, stored->order, "");
    g_auto(h5_id) dataset = open_values(reader, name, dims, error);
    if (dataset < 0)
        return false;
    int points = stored->points->rows;
    g_autoptr(solution_record) record = NULL;
    if (reader->version == SOLUTION_RECORD_VERSION &&
        !(record = solution_record_new(dataset, name, shape_get(type)->dims, points, error)))
        return false;

    size_t row_size = (size_t)reader->field_count * points, kept = (size_t)field_count * points;
    size_t batch = MIN(count, SOLUTION_BATCH_BYTES / (sizeof(double) * row_size) + 1);
    g_autofree int32_t *wanted = g_new(int32_t, batch);
    g_autofree double *staged = g_new(double, batch *row_size);
    for (size_t start = 0; start < count; start += batch) {
        size_t length = MIN(batch, count - start);
        for (size_t i = 0; i < length; i++)
            wanted[i] = (int32_t)sorted[start + i].row;
        if (!h5_gather_rows(dataset, record ? record->type : H5T_NATIVE_DOUBLE, wanted, length,
                            staged, error))
            return false;
        solution_audit_rows(reader, type, wanted, length, staged);

        for (size_t i = 0; i < length; i++) {
            const double *row = staged + i * row_size;
            size_t bad = solution_find_non_finite(row, kept, false);
            if (bad < kept && solution_is_state(reader->header))
                return fail(error, "%s is not finite in %s element %d",
                            reader->header->fields[bad / points], shape, wanted[i]);
            memcpy(values + sorted[start + i].place * kept, row, sizeof(double) * kept);
        }
    }
    return true;
}

bool solution_read(const solution_reader *reader, shape_type type, const int64_t *rows,
                   size_t count, int field_count, double *values, GError **error)
{
    if (count == 0 || read_values(reader, type, rows, count, field_count, values, error))
        return true;
    g_prefix_error(error, "%s: ", reader->path);
    return false;
}

bool solution_read_levels(const solution_reader *reader, shape_type type, const int32_t *elements,
                          size_t count, uint8_t *levels)
{
    const solution_type *stored = &reader->types[type];
    g_autofree char *name = solution_dataset_name(SOLUTION_LEVELS, type, stored->order, "");
    hsize_t rows = 0;
    g_auto(h5_id) dataset = h5_open_dataset(reader->file, name, 1, &rows, NULL);
    if (dataset < 0 || rows != (hsize_t)stored->total)
        return false;
    g_autofree uint8_t *all = g_new(uint8_t, rows);
    if (!h5_read_rows(dataset, H5T_NATIVE_UINT8, 0, rows, all, NULL))
        return false;
    for (size_t i = 0; i < count; i++)
        levels[i] = all[elements[i]];
    return true;
}
