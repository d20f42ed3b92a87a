#include "results/mean_state.h"

#include "element/basis.h"
#include "io/solution_cursor.h"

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

bool mean_state_find(const solution_reader *file, const equation_system *system,
                     int fields[SYSTEM_MAX_VARS], GError **error)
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
        fields[v] = find_mean(file, name ? document_find(doc, name) : NULL, variable);
        if (fields[v] < 0)
            g_string_append_printf(missing, "%savg-%s = %s", missing->len ? ", " : "", variable,
                                   variable);
    }
    return !missing->len ||
           fail(error, "%s lacks the means of some variables: its monitor needs %s", file->path,
                missing->str);
}

/* Takes one element's [field][point] to its conservative [variable][new point]. */
static void convert(const equation_system *system, const int *fields, const dense *interpolation,
                    const double *means, double *state)
{
    int points = interpolation->cols;
    g_autoptr(dense) values = dense_new(system->vars, points);
    for (int v = 0; v < system->vars; v++)
        memcpy(DENSE_ROW(values, v), means + fields[v] * points, points * sizeof *means);
    relations_evaluate(system->to_conservative, points, values->values, values->values);
    for (int v = 0; v < system->vars; v++)
        for (int p = 0; p < interpolation->rows; p++, state++)
            for (int k = 0; k < points; k++)
                *state += DENSE_AT(interpolation, p, k) * DENSE_AT(values, v, k);
}

static bool read_type(const settings *config, const solution_reader *file, const int *fields,
                      shape_type type, solution_block *to, GError **error)
{
    const solution_type *held = &file->types[type];
    g_autoptr(basis) nodal = basis_new(type, held->points);
    g_autoptr(dense) interpolation =
        basis_interpolation(nodal, config->shapes[type].solution->points);
    size_t size = (size_t)config->vars * interpolation->rows, total = held->total;
    double *state = g_new0(double, total *size);
    to->values = state;

    g_autoptr(solution_cursor) rows = solution_cursor_new(file, type, NULL, file->field_count);
    for (size_t row = 0; row < total; row++) {
        const double *means = solution_cursor_next(rows, error);
        if (!means)
            return false;
        convert(config->system, fields, interpolation, means, state + row * size);
    }
    return true;
}

bool mean_state_load(space *s, const solution_reader *file, const int *fields, GError **error)
{
    g_autoptr(snapshot) state = g_new0(snapshot, 1);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (file->types[type].total &&
            !read_type(space_settings(s), file, fields, type, &state->blocks[type], error))
            return false;
    return snapshot_restore(s, state, error);
}
