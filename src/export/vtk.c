#include "export/vtk.h"

#include "base/atomic_file.h"
#include "config/number.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef enum { UINT8, INT32, INT64, FLOAT32, FLOAT64 } number_type;

static const struct {
    const char *name;
    size_t size;
} NUMBER_TYPES[] = {{"UInt8", 1}, {"Int32", 4}, {"Int64", 8}, {"Float32", 4}, {"Float64", 8}};

enum { BUFFER_BYTES = 256 << 10 };

/* Every array fills its own stretch of the file, so one pass over the elements writes them all. */
typedef struct {
    number_type type;
    const char *name;
    int components;
    int64_t bytes;
    int64_t offset; /* of the next flush, from the start of the binary data */
    size_t used, room;
    char *buffer;
} data_array;

enum { POINTS, CONNECTIVITY, OFFSETS, TYPES, FIRST_FIELD };

struct vtk_grid {
    atomic_file *file; /* NULL in memory, where each buffer holds its whole array */
    FILE *stream;
    int failure; /* the first errno */
    int64_t data_start, data_size;
    int field_count, array_count;
    data_array *arrays;          /* in the order of the enum; any labels come last */
    int64_t points, cell_points; /* so far */
};

bool vtk_name_is_text(const char *name)
{
    if (!g_utf8_validate(name, -1, NULL))
        return false;
    for (; *name; name = g_utf8_next_char(name))
        if (!g_unichar_isprint(g_utf8_get_char(name)))
            return false;
    return true;
}

static void append_attribute(GString *xml, const char *key, const char *value)
{
    g_autofree char *text = vtk_name_is_text(value) ? g_strdup(value) : g_strescape(value, NULL);
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append_printf(xml, " %s=\"%s\"", key, escaped);
}

/* Version 2.1 is the first with today's order of a Lagrange hexahedron's points. meshio reads none
 * after 1.0. */
static GString *document_start(const char *type, bool linear)
{
    GString *xml = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(
        xml,
        "<VTKFile type=\"%s\" version=\"%s\" byte_order=\"%s\" header_type=\"UInt64\">\n<%s>\n",
        type, linear ? "1.0" : "2.1",
        G_BYTE_ORDER == G_LITTLE_ENDIAN ? "LittleEndian" : "BigEndian", type);
    return xml;
}

static void write_at(vtk_grid *grid, int64_t offset, const void *data, size_t bytes)
{
    if (!grid->failure && (fseeko(grid->stream, offset, SEEK_SET) != 0 ||
                           fwrite(data, 1, bytes, grid->stream) < bytes))
        grid->failure = errno;
}

static void array_flush(vtk_grid *grid, data_array *array)
{
    write_at(grid, grid->data_start + array->offset, array->buffer, array->used);
    array->offset += (int64_t)array->used;
    array->used = 0;
}

/* A double holds every count that a file could. */
static inline void array_put(vtk_grid *grid, data_array *array, double value)
{
    if (array->used == array->room)
        array_flush(grid, array);
    void *next = array->buffer + array->used;
    array->used += NUMBER_TYPES[array->type].size;
    switch (array->type) {
    case UINT8:
        *(uint8_t *)next = (uint8_t)value;
        break;
    case INT32:
        *(int32_t *)next = (int32_t)value;
        break;
    case INT64:
        *(int64_t *)next = (int64_t)value;
        break;
    case FLOAT32:
        *(float *)next = (float)value;
        break;
    case FLOAT64:
        *(double *)next = value;
        break;
    }
}

static void add_array(vtk_grid *grid, const char *name, number_type type, int components,
                      int64_t tuples)
{
    int64_t bytes = tuples * components * (int64_t)NUMBER_TYPES[type].size;
    data_array *array = &grid->arrays[grid->array_count++];
    if (!grid->file) {
        size_t zero = array == &grid->arrays[OFFSETS] ? sizeof(int64_t) : 0;
        *array = (data_array){type, name, components, bytes, .used = zero, .room = zero + bytes};
        array->buffer = g_try_malloc0(array->room);
        grid->failure = array->buffer ? grid->failure : ENOMEM;
        return;
    }
    /* The data start with their own length. */
    *array =
        (data_array){type, name, components, bytes, .used = sizeof bytes, .room = BUFFER_BYTES};
    array->buffer = g_malloc(BUFFER_BYTES);
    memcpy(array->buffer, &bytes, sizeof bytes);
}

static void lay_out_arrays(vtk_grid *grid, const vtk_contents *contents)
{
    number_type index = !grid->file || contents->cell_points > INT32_MAX ? INT64 : INT32;
    add_array(grid, "Points", FLOAT64, 3, contents->points);
    add_array(grid, "connectivity", index, 1, contents->cell_points);
    add_array(grid, "offsets", index, 1, contents->cells);
    add_array(grid, "types", UINT8, 1, contents->cells);
    for (int i = 0; i < contents->field_count; i++)
        add_array(grid, contents->fields[i].name, contents->single ? FLOAT32 : FLOAT64,
                  contents->fields[i].components, contents->points);
    if (contents->labels)
        add_array(grid, "Boundary", INT32, 1, contents->cells);

    /* Last first. meshio finds each array as the first with its offset, which it then rewrites; in
     * the other order a rewritten offset can pass for a later array's, and the two are mixed up. */
    for (int i = grid->array_count - 1; i >= 0; i--) {
        grid->arrays[i].offset = grid->data_size;
        grid->data_size += (int64_t)sizeof(int64_t) + grid->arrays[i].bytes;
    }
}

static void describe_arrays(GString *xml, const char *tag, const vtk_grid *grid, int first, int end)
{
    g_string_append_printf(xml, "<%s>\n", tag);
    for (const data_array *array = grid->arrays + first; array < grid->arrays + end; array++) {
        g_string_append_printf(xml, "<DataArray type=\"%s\"", NUMBER_TYPES[array->type].name);
        append_attribute(xml, "Name", array->name);
        if (array->components > 1)
            g_string_append_printf(xml, " NumberOfComponents=\"%d\"", array->components);
        g_string_append_printf(xml, " format=\"appended\" offset=\"%" PRId64 "\"/>\n",
                               array->offset);
    }
    g_string_append_printf(xml, "</%s>\n", tag);
}

static void describe_field_data(GString *xml, const vtk_contents *contents)
{
    g_string_append_printf(xml,
                           "<FieldData>\n<DataArray type=\"Float64\" Name=\"TimeValue\" "
                           "NumberOfTuples=\"1\" format=\"ascii\">%s</DataArray>\n",
                           number_format(contents->time).text);
    for (int i = 0; contents->labels && contents->labels[i]; i++) {
        g_autofree char *name = g_strconcat("Boundary ", contents->labels[i], NULL);
        g_string_append(xml, "<DataArray type=\"Int32\"");
        append_attribute(xml, "Name", name);
        g_string_append_printf(xml, " NumberOfTuples=\"1\" format=\"ascii\">%d</DataArray>\n", i);
    }
    if (contents->labels && !contents->linear) {
        /* VTK spells strings as the numbers of their bytes. meshio refuses a file that has any. */
        g_string_append_printf(
            xml,
            "<Array type=\"String\" Name=\"BoundaryNames\" NumberOfTuples=\"%u\" format=\"ascii\">",
            g_strv_length((char **)contents->labels));
        for (const char *const *label = contents->labels; *label; label++)
            for (size_t i = 0; i <= strlen(*label); i++)
                g_string_append_printf(xml, " %d", (signed char)(*label)[i]);
        g_string_append(xml, "</Array>\n");
    }
    g_string_append(xml, "</FieldData>\n");
}

static GString *describe_grid(const vtk_grid *grid, const vtk_contents *contents)
{
    GString *xml = document_start("UnstructuredGrid", contents->linear);
    describe_field_data(xml, contents);
    g_string_append_printf(xml,
                           "<Piece NumberOfPoints=\"%" PRId64 "\" NumberOfCells=\"%" PRId64 "\">\n",
                           contents->points, contents->cells);
    int labels = FIRST_FIELD + grid->field_count;
    describe_arrays(xml, "Points", grid, POINTS, CONNECTIVITY);
    describe_arrays(xml, "Cells", grid, CONNECTIVITY, FIRST_FIELD);
    describe_arrays(xml, "PointData", grid, FIRST_FIELD, labels);
    describe_arrays(xml, "CellData", grid, labels, grid->array_count);
    return g_string_append(xml,
                           "</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_");
}

vtk_grid *vtk_grid_new(const char *path, const vtk_contents *contents, GError **error)
{
    g_autoptr(vtk_grid) grid = g_new0(vtk_grid, 1);
    if (path && !(grid->file = atomic_file_new(path, error)))
        return NULL;
    grid->field_count = contents->field_count;
    grid->arrays = g_new(data_array, FIRST_FIELD + contents->field_count + 1);

    lay_out_arrays(grid, contents);
    if (path) {
        grid->stream = fopen(grid->file->temporary, "wb");
        grid->failure = grid->stream ? 0 : errno;
        g_autoptr(GString) xml = describe_grid(grid, contents);
        grid->data_start = (int64_t)xml->len;
        write_at(grid, 0, xml->str, xml->len);
    }
    return vtk_grid_check(grid, error) ? g_steal_pointer(&grid) : NULL;
}

void vtk_grid_add(vtk_grid *grid, const cell_pattern *pattern, int count, int dims,
                  const double *points, const double *values, int label)
{
    data_array *arrays = grid->arrays, *labels = arrays + FIRST_FIELD + grid->field_count;
    for (int point = 0; point < count; point++) {
        for (int axis = 0; axis < 3; axis++)
            array_put(grid, &arrays[POINTS], axis < dims ? *points++ : 0);
        for (data_array *field = arrays + FIRST_FIELD; field < labels; field++)
            for (int i = 0; i < field->components; i++)
                array_put(grid, field, *values++);
    }

    for (guint i = 0; i < pattern->points->len; i++)
        array_put(grid, &arrays[CONNECTIVITY],
                  (double)(grid->points + g_array_index(pattern->points, int, i)));
    for (guint cell = 0; cell < pattern->types->len; cell++) {
        array_put(grid, &arrays[OFFSETS],
                  (double)(grid->cell_points + g_array_index(pattern->ends, int, cell)));
        array_put(grid, &arrays[TYPES], g_array_index(pattern->types, int, cell));
        if (labels < arrays + grid->array_count)
            array_put(grid, labels, label);
    }
    grid->points += count;
    grid->cell_points += pattern->points->len;
}

bool vtk_grid_check(const vtk_grid *grid, GError **error)
{
    if (grid->failure && !grid->file)
        return fail_as(error, RIFFLE_ERROR_MEMORY, "there is too little memory for the grid");
    return !grid->failure ||
           fail(error, "cannot write %s: %s", grid->file->path, g_strerror(grid->failure));
}

bool vtk_grid_commit(vtk_grid *grid, GError **error)
{
    static const char ending[] = "\n</AppendedData>\n</VTKFile>\n";
    for (int i = 0; i < grid->array_count; i++)
        array_flush(grid, &grid->arrays[i]);
    write_at(grid, grid->data_start + grid->data_size, ending, strlen(ending));
    if (fclose(g_steal_pointer(&grid->stream)) != 0 && !grid->failure)
        grid->failure = errno;
    return vtk_grid_check(grid, error) && atomic_file_commit(grid->file, error);
}

vtk_arrays *vtk_grid_take(vtk_grid *grid)
{
    data_array *from = grid->arrays, *labels = from + FIRST_FIELD + grid->field_count;
    vtk_arrays *taken = g_new(vtk_arrays, 1);
    *taken =
        (vtk_arrays){.point_count = grid->points,
                     .cell_count = from[TYPES].bytes,
                     .points = (void *)from[POINTS].buffer,
                     .connectivity = (void *)from[CONNECTIVITY].buffer,
                     .offsets = (void *)from[OFFSETS].buffer,
                     .types = (void *)from[TYPES].buffer,
                     .labels = labels < from + grid->array_count ? (void *)labels->buffer : NULL,
                     .field_count = grid->field_count,
                     .fields = g_new(vtk_field, grid->field_count),
                     .values = g_new(double *, grid->field_count)};
    for (int i = 0; i < grid->field_count; i++) {
        const data_array *field = &from[FIRST_FIELD + i];
        taken->fields[i] = (vtk_field){g_strdup(field->name), field->components};
        taken->values[i] = (void *)field->buffer;
    }
    grid->array_count = 0;
    return taken;
}

void vtk_arrays_free(vtk_arrays *arrays)
{
    for (int i = 0; i < arrays->field_count; i++) {
        g_free((char *)arrays->fields[i].name);
        g_free(arrays->values[i]);
    }
    void *blocks[] = {arrays->points, arrays->connectivity, arrays->offsets, arrays->types,
                      arrays->labels, arrays->fields,       arrays->values,  arrays};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}

void vtk_grid_free(vtk_grid *grid)
{
    if (!grid)
        return;
    if (grid->stream)
        (void)fclose(grid->stream);
    for (int i = 0; i < grid->array_count; i++)
        g_free(grid->arrays[i].buffer);
    g_free(grid->arrays);
    atomic_file_free(grid->file);
    g_free(grid);
}

bool vtk_series_write(const char *path, const char *const *files, const double *times, size_t count,
                      GError **error)
{
    g_autoptr(GString) xml = document_start("Collection", true);
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(xml, "<DataSet timestep=\"%s\"", number_format(times[i]).text);
        append_attribute(xml, "file", files[i]);
        g_string_append(xml, "/>\n");
    }
    g_string_append(xml, "</Collection>\n</VTKFile>\n");
    return atomic_file_write(path, xml->str, xml->len, error);
}
