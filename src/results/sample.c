#include "results/sample.h"

#include "export/sampler.h"

#include <math.h>
#include <string.h>

static void note_moves(const dense *points, const location *found)
{
    g_autofree char *note = locate_note(points, found);
    if (note)
        g_printerr("Note:     %s\n", note);
}

location *sample_locate(const mesh_part *mesh, const dense *points, GError **error)
{
    location *found = locate_points(&COMM_ALONE, mesh, points, error);
    if (found)
        note_moves(points, found);
    return found;
}

/* A row for each point: its coordinates, and NaN for the rest. */
static void start_rows(number_table *table, const dense *points)
{
    g_array_set_size(table->values, points->rows * table->headings->len);
    for (int i = 0; i < points->rows; i++)
        for (guint k = 0; k < table->headings->len; k++)
            number_table_row(table, i)[k] = (int)k < points->cols ? DENSE_AT(points, i, k) : NAN;
}

typedef struct {
    const stored_solution *stored;
    number_table *table;
    int fields;

    const equation_system *system; /* to make the variables primitive, or NULL */

    const field_plan *plan;
    field_sampler *samplers[SHAPE_ELEMENT_TYPES];
} sampling;

static bool fill_rows(sampling *s, const location *found, stored_visitor *visit, GError **error)
{
    solution_warn_of_changed_header(s->stored->reader);
    bool ok = stored_visit(s->stored, found, (int)number_table_rows(s->table), s->fields, visit, s,
                           error);
    solution_warn_of_changed_values(s->stored->reader, &COMM_ALONE);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        field_sampler_free(s->samplers[type]);
    return ok;
}

/* Any gradients follow the variables, as [variable][axis]. */
static void make_primitive(const equation_system *system, bool gradients, double *values)
{
    int vars = system->vars, dims = system->dims;
    double pair[2 * SYSTEM_MAX_VARS], change[SYSTEM_MAX_VARS];
    memcpy(pair, values, vars * sizeof *values);
    for (int axis = 0; gradients && axis < dims; axis++) {
        for (int v = 0; v < vars; v++)
            pair[vars + v] = values[vars + v * dims + axis];
        relations_evaluate(system->primitive_changes, 1, pair, change);
        for (int v = 0; v < vars; v++)
            values[vars + v * dims + axis] = change[v];
    }
    relations_evaluate(system->to_primitive, 1, pair, values);
}

static void take_variables(const stored_element *element, void *user)
{
    const sampling *s = user;
    g_autoptr(dense) values = stored_interpolate(element, s->fields);
    for (int p = 0; p < values->rows; p++) {
        double *to = number_table_row(s->table, element->rows[p]) + element->points->cols;
        memcpy(to, DENSE_ROW(values, p), s->fields * sizeof *to);
        if (s->system)
            make_primitive(s->system, s->fields > s->system->vars, to);
    }
}

static void add_primitive_columns(number_table *table, const field_plan *plan)
{
    for (char **name = plan->system->primitive; *name; name++)
        number_table_add_column(table, *name);
    for (char **name = plan->system->primitive; plan->has_gradient && *name; name++)
        for (int axis = 0; axis < plan->dims; axis++)
            g_ptr_array_add(table->headings, g_strdup_printf("grad_%s_%c", *name, "xyz"[axis]));
}

number_table *sample_variables(const stored_solution *stored, const dense *points, bool primitive,
                               GError **error)
{
    const solution_reader *file = stored->reader;
    if (primitive && !solution_is_state(file->header)) {
        fail(error, "%s holds `%s` fields, and --format primitive needs a flow's state", file->path,
             file->header->prefix);
        return NULL;
    }
    g_autoptr(field_plan) plan =
        primitive ? field_plan_new(file, points->cols, &(export_options){0}, error) : NULL;
    g_autofree location *found =
        plan || !primitive ? sample_locate(stored->mesh, points, error) : NULL;
    if (!found)
        return NULL;

    g_autoptr(number_table) table = number_table_new();
    number_table_add_axes(table, points->cols);
    if (plan)
        add_primitive_columns(table, plan);
    for (char **name = file->header->fields; !plan && *name; name++)
        number_table_add_column(table, *name);
    start_rows(table, points);
    sampling s = {stored, table, (int)table->headings->len - points->cols,
                  .system = plan ? plan->system : NULL};
    return fill_rows(&s, found, take_variables, error) ? g_steal_pointer(&table) : NULL;
}

/* They are the last of each row. */
static void take_fields(const stored_element *element, void *user)
{
    sampling *s = user;
    const mesh_part *mesh = s->stored->mesh;
    const mesh_block *block = &mesh->blocks[element->type];
    field_sampler **sampler = &s->samplers[element->type];
    if (*sampler)
        field_sampler_aim(*sampler, element->points);
    else
        *sampler =
            field_sampler_new(s->plan, element->nodal->family, block->order, element->points);

    g_autofree double *nodes = g_new(double, block->node_count * mesh->dims);
    mesh_part_gather(mesh, element->type, element->member, nodes);
    const double *values =
        field_sampler_run(*sampler, element->values, nodes, block->curved[element->member]);
    size_t width = s->plan->sources->len, first = s->table->headings->len - width;
    for (int p = 0; p < element->points->rows; p++)
        memcpy(number_table_row(s->table, element->rows[p]) + first, values + p * width,
               width * sizeof *values);
}

static location *locate_lattice(const mesh_part *mesh, const lattice *grid, GError **error)
{
    const dense *points = grid->points;
    if (!grid->axes)
        return sample_locate(mesh, points, error);
    g_autofree location *found = locate_where_possible(&COMM_ALONE, mesh, points);
    int outside = 0;
    for (int i = 0; i < points->rows; i++)
        outside += found[i].member < 0;
    if (outside == points->rows) {
        fail(error, "the whole %s is outside the mesh", grid->axes == 1 ? "line" : "surface");
        return NULL;
    }
    if (outside)
        g_printerr("Note:     %d of %d points are outside the mesh, and have no values\n", outside,
                   points->rows);
    return g_steal_pointer(&found);
}

static bool write_grid(const sampling *s, const lattice *grid, const location *found, bool precise,
                       const char *path, GError **error)
{
    const dense *points = grid->points;
    size_t width = s->plan->sources->len, first = s->table->headings->len - width;
    g_autofree double *values = g_new(double, points->rows *width);
    for (int i = 0; i < points->rows; i++)
        memcpy(values + i * width, number_table_row(s->table, i) + first, width * sizeof *values);

    g_autoptr(cell_pattern) cells = lattice_cells(grid, found);
    vtk_contents contents = {.points = points->rows,
                             .cells = cells->types->len,
                             .cell_points = cells->points->len,
                             .field_count = (int)s->plan->fields->len,
                             .fields = (const void *)s->plan->fields->data,
                             .single = !precise,
                             .time = s->stored->reader->time,
                             .linear = true};
    g_autoptr(vtk_grid) file = vtk_grid_new(path, &contents, error);
    if (file)
        vtk_grid_add(file, cells, points->rows, points->cols, points->values, values, -1);
    return file && vtk_grid_commit(file, error);
}

/* Into the column after the coordinates. */
static void measure_along(number_table *table, const dense *points)
{
    for (int i = 0; i < points->rows; i++) {
        double distance = 0;
        for (int d = 0; d < points->cols; d++)
            distance = hypot(distance, DENSE_AT(points, i, d) - DENSE_AT(points, 0, d));
        number_table_row(table, i)[points->cols] = distance;
    }
}

bool sample_to_file(const stored_solution *stored, const lattice *grid,
                    const export_options *options, const char *path, GError **error)
{
    g_autoptr(field_plan) plan = field_plan_new(stored->reader, stored->mesh->dims, options, error);
    g_autofree location *found = plan ? locate_lattice(stored->mesh, grid, error) : NULL;
    if (!found)
        return false;

    g_autoptr(number_table) table = number_table_new();
    number_table_add_axes(table, stored->mesh->dims);
    if (grid->axes == 1)
        number_table_add_column(table, "s");
    field_plan_add_columns(plan, table);
    if ((uint64_t)grid->points->rows * table->headings->len > G_MAXINT)
        return fail(error, "%d points with %u columns are too many; take fewer points",
                    grid->points->rows, table->headings->len);
    start_rows(table, grid->points);
    if (grid->axes == 1)
        measure_along(table, grid->points);

    sampling s = {stored, table, plan->stored_count, .plan = plan};
    if (!fill_rows(&s, found, take_fields, error))
        return false;
    return g_str_has_suffix(path, ".csv")
               ? number_table_write(table, path, ",", error)
               : write_grid(&s, grid, found, options->precise, path, error);
}
