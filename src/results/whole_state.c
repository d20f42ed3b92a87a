#include "results/whole_state.h"

#include "element/basis.h"
#include "io/solution_cursor.h"
#include "results/stored.h"
#include "space/initial.h"

#include <string.h>

static int find_mean(const solution_reader *file, section *s, const char *variable)
{
    for (int f = 0; s && f < file->field_count; f++) {
        const char *name = file->header->fields[f];
        if (g_str_has_prefix(name, "avg-") && g_strcmp0(value_optional(s, name), variable) == 0)
            return f;
    }
    return -1;
}

bool whole_state_find_means(const solution_reader *file, const equation_system *system,
                            int means[SYSTEM_MAX_VARS], GError **error)
{
    const solution_header *header = file->header;
    g_autofree char *name = g_key_file_get_value(header->stats, "tavg", "cfg-section", NULL);
    g_autoptr(document) doc =
        document_parse(file->path, header->config, strlen(header->config), error);
    if (!doc)
        return false;
    g_autoptr(GString) missing = g_string_new(NULL);
    for (int v = 0; v < system->vars; v++) {
        const char *variable = system->primitive[v];
        means[v] = find_mean(file, name ? document_find(doc, name) : NULL, variable);
        if (means[v] < 0)
            g_string_append_printf(missing, "%savg-%s = %s", missing->len ? ", " : "", variable,
                                   variable);
    }
    return !missing->len ||
           fail(error, "%s lacks the means of some variables: its monitor needs %s", file->path,
                missing->str);
}

/* Takes one element's [field][point] to its conservative [variable][new point]. */
static void convert(const equation_system *system, const int *means, const dense *interpolation,
                    const double *stored, double *state)
{
    int points = interpolation->cols;
    g_autoptr(dense) values = dense_new(system->vars, points);
    for (int v = 0; v < system->vars; v++)
        memcpy(DENSE_ROW(values, v), stored + (means ? means[v] : v) * points,
               points * sizeof *stored);
    if (means)
        relations_evaluate(system->to_conservative, points, values->values, values->values);
    memset(state, 0, (size_t)system->vars * interpolation->rows * sizeof *state);
    for (int v = 0; v < system->vars; v++)
        for (int p = 0; p < interpolation->rows; p++, state++)
            for (int k = 0; k < points; k++)
                *state += DENSE_AT(interpolation, p, k) * DENSE_AT(values, v, k);
}

static bool read_type(const space *s, const solution_reader *file, const int *means,
                      shape_type type, double *state, GError **error)
{
    const settings *config = space_settings(s);
    const solution_type *held = &file->types[type];
    g_autoptr(basis) nodal = basis_new(mesh_part_family(space_mesh(s), type), held->points);
    g_autoptr(dense) interpolation =
        basis_interpolation(nodal, config->shapes[type].solution->points);
    size_t size = (size_t)config->vars * interpolation->rows;
    g_autoptr(solution_cursor) rows = solution_cursor_new(file, type, NULL, file->field_count);
    for (int64_t row = 0; row < held->total; row++) {
        const double *stored = solution_cursor_next(rows, error);
        if (!stored)
            return false;
        convert(config->system, means, interpolation, stored,
                state + solution_element(held, row) * size);
    }
    return true;
}

static bool read_first_point(const equation_system *system, const solution_reader *file,
                             const int *means, double *u, GError **error)
{
    shape_type type = 0;
    while (!file->types[type].total)
        type++;
    g_autoptr(dense) first = dense_new(1, file->types[type].points->rows);
    first->values[0] = 1;
    g_autofree double *stored = g_new(double, (size_t)file->field_count * first->cols);
    if (!solution_read(file, type, &(int64_t){0}, 1, file->field_count, stored, error))
        return false;
    convert(system, means, first, stored, u);
    return true;
}

bool whole_state_load(space *s, const solution_reader *file, const int *means, GError **error)
{
    if (!means && stored_covers(file, space_mesh(s)))
        return space_load(s, file, error);
    const settings *config = space_settings(s);
    double uniform[SYSTEM_MAX_VARS];
    if (!read_first_point(config->system, file, means, uniform, error))
        return false;
    g_autoptr(snapshot) state = g_new0(snapshot, 1);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        size_t elements = space_mesh(s)->blocks[type].count;
        if (!elements)
            continue;
        size_t points = config->shapes[type].solution->count;
        double *values = g_new(double, elements * config->vars * points);
        state->blocks[type].values = values;
        for (size_t i = 0; i < elements * config->vars * points; i++)
            values[i] = uniform[i / points % config->vars];
        if (file->types[type].total && !read_type(s, file, means, type, values, error))
            return false;
    }
    return snapshot_restore(s, state, error);
}
