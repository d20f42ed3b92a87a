/* A solution file with its mesh, as a program's arrays. */
#include "config/suggest.h"
#include "export/export.h"
#include "io/mesh_file.h"
#include "library/inputs.h"
#include "library/layout.h"

struct riffle_result {
    client *client;
    keeper *kept;
    mesh_part *mesh;
    solution_reader *reader;
    layout *layout;
    vtk_arrays *grid; /* the latest, and the next is its fields */
    riffle_vtk_field *fields;
};

static void forget_grid(riffle_result *result)
{
    g_clear_pointer(&result->grid, vtk_arrays_free);
    g_clear_pointer(&result->fields, g_free);
}

/* All but the client, whose call may not be over. */
static void result_empty(riffle_result *result)
{
    forget_grid(result);
    layout_free(result->layout);
    g_clear_pointer(&result->reader, solution_close);
    g_clear_pointer(&result->mesh, mesh_part_free);
    keeper_free(result->kept);
    g_free(result);
}

static void lay_out(riffle_result *result)
{
    const solution_reader *reader = result->reader;
    layout *l = result->layout = layout_new(result->mesh);
    l->shown.variable_count = reader->field_count;
    l->shown.variables = (const char *const *)reader->header->fields;
    l->shown.config = reader->header->config;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const solution_type *held = &reader->types[type];
        if (!held->total)
            continue;
        mesh_index *members = g_new(mesh_index, held->total);
        for (int64_t row = 0; row < held->total; row++)
            members[row] = (mesh_index)solution_element(held, row);
        layout_add(l, (layout_block){type, held->points, members}, held->order, held->total);
    }
}

static bool open_as_described(riffle_result *result, const riffle_result_desc *desc, GError **error)
{
    const char *mesh = NULL, *solution = NULL;
    if (!input_mesh_path(result->client, result->kept, desc->mesh, desc->mesh_arrays, true, &mesh,
                         error) ||
        !input_path(result->client, result->kept, desc->solution, "the solution", &solution, error))
        return false;
    if (!solution)
        return fail(error, "no solution is given");
    result->mesh = mesh_file_load(mesh, &COMM_ALONE, error);
    result->reader = result->mesh ? export_open(result->mesh, solution, error) : NULL;
    if (!result->reader)
        return false;
    solution_warn_of_changed_header(result->reader);
    lay_out(result);
    return true;
}

riffle_status riffle_result_open(const riffle_result_desc *given, riffle_result **opened)
{
    if (!opened)
        return client_refuse("there is no place for the handle");
    *opened = NULL;
    GError *error = NULL;
    riffle_result_desc desc;
    bool ok = CLIENT_READ(riffle_result_desc, &desc, given, &error);
    g_autoptr(client) c = client_new(desc.listener, NULL, desc.user);
    client_enter(c);
    riffle_result *result = g_new(riffle_result, 1);
    *result = (riffle_result){c, .kept = keeper_new()};
    if (!ok || !open_as_described(result, &desc, &error)) {
        result_empty(result);
        return client_leave(c, error, RIFFLE_ERROR_ARGUMENT);
    }
    *opened = result;
    return client_leave(g_steal_pointer(&c), NULL, RIFFLE_OK);
}

static riffle_status enter(const riffle_result *result)
{
    return client_enter(result ? result->client : NULL);
}

void riffle_result_close(riffle_result *result)
{
    if (!result || enter(result) != RIFFLE_OK)
        return;
    g_autoptr(client) c = result->client;
    result_empty(result);
    client_leave(c, NULL, RIFFLE_OK);
}

riffle_status riffle_result_get_time(const riffle_result *result, double *time)
{
    if (!result || !time)
        return client_refuse("the handle, or the place for the time, is NULL");
    *time = result->reader->time;
    return RIFFLE_OK;
}

riffle_status riffle_result_get_layout(const riffle_result *result, riffle_layout *wanted)
{
    riffle_status status = enter(result);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    CLIENT_WRITE(riffle_layout, wanted, &result->layout->shown, &error);
    return client_leave(result->client, error, RIFFLE_ERROR_ARGUMENT);
}

riffle_status riffle_result_get_coordinates(const riffle_result *result, double *coordinates,
                                            size_t count)
{
    riffle_status status = enter(result);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    layout_coordinates(result->layout, coordinates, count, &error);
    return client_leave(result->client, error, RIFFLE_ERROR_ARGUMENT);
}

static bool get_values(const riffle_result *result, double *values, size_t count, GError **error)
{
    const layout *l = result->layout;
    bool ok = layout_check_values(l, values, count, error);
    for (size_t b = 0; ok && b < l->shown.block_count; b++) {
        size_t elements = l->blocks[b].elements;
        g_autofree int64_t *rows = g_new(int64_t, elements);
        for (size_t row = 0; row < elements; row++)
            rows[row] = (int64_t)row;
        ok = solution_read(result->reader, l->inner[b].type, rows, elements,
                           result->reader->field_count, values + layout_place(l, b, 0), error);
    }
    solution_warn_of_changed_values(result->reader, &COMM_ALONE);
    return ok;
}

riffle_status riffle_result_get_values(riffle_result *result, double *values, size_t count)
{
    riffle_status status = enter(result);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    get_values(result, values, count, &error);
    return client_leave(result->client, error, RIFFLE_ERROR_ARGUMENT);
}

static bool check_cells(const riffle_vtk_desc *desc, GError **error)
{
    if (desc->order && desc->divisions)
        return fail(error,
                    "give an order for Lagrange cells or divisions for linear ones, not both");
    return (desc->order <= EXPORT_MAX_ORDER && desc->divisions <= EXPORT_MAX_DIVISIONS) ||
           fail(error, "the order can be up to %d, and the divisions up to %d", EXPORT_MAX_ORDER,
                EXPORT_MAX_DIVISIONS);
}

/* From the mesh's numbers, to places in the program's list. */
static void renumber_boundaries(const riffle_result *result, char *const *asked)
{
    const mesh_part *mesh = result->mesh;
    g_autofree int32_t *places = g_new0(int32_t, mesh->boundary_count);
    size_t count = g_strv_length((char **)asked);
    for (int b = 0; b < mesh->boundary_count; b++)
        places[b] = suggest_find(mesh->boundary_names[b], (const char *const *)asked, count);
    for (int64_t cell = 0; cell < result->grid->cell_count; cell++)
        result->grid->labels[cell] = places[result->grid->labels[cell]];
}

static bool make_grid(riffle_result *result, const riffle_vtk_desc *desc, GError **error)
{
    g_auto(GStrv) fields = client_names(desc->fields, desc->field_count, "fields", error);
    g_auto(GStrv) boundaries =
        fields ? client_names(desc->boundaries, desc->boundary_count, "boundaries", error) : NULL;
    if (!boundaries || !check_cells(desc, error))
        return false;
    export_options options = {.order = (int)MAX(desc->order, desc->divisions),
                              .subdivide = desc->divisions != 0,
                              .precise = true,
                              .fields = (const char *const *)fields,
                              .boundaries = *boundaries ? (const char *const *)boundaries : NULL};
    forget_grid(result);
    result->grid = export_arrays(result->mesh, result->reader, &options, error);
    if (result->grid && *boundaries)
        renumber_boundaries(result, boundaries);
    return result->grid != NULL;
}

static bool get_vtk(riffle_result *result, const riffle_vtk_desc *given, riffle_vtk *wanted,
                    GError **error)
{
    riffle_vtk_desc desc = {0};
    if ((given && !CLIENT_READ(riffle_vtk_desc, &desc, given, error)) ||
        !make_grid(result, &desc, error))
        return false;
    const vtk_arrays *grid = result->grid;
    result->fields = g_new(riffle_vtk_field, grid->field_count);
    for (int i = 0; i < grid->field_count; i++)
        result->fields[i] =
            (riffle_vtk_field){grid->fields[i].name, grid->fields[i].components, grid->values[i]};
    riffle_vtk vtk = {.point_count = grid->point_count,
                      .cell_count = grid->cell_count,
                      .field_count = grid->field_count,
                      .points = grid->points,
                      .cell_types = grid->types,
                      .offsets = grid->offsets,
                      .connectivity = grid->connectivity,
                      .boundaries = grid->labels,
                      .fields = result->fields};
    return CLIENT_WRITE(riffle_vtk, wanted, &vtk, error);
}

riffle_status riffle_result_get_vtk(riffle_result *result, const riffle_vtk_desc *desc,
                                    riffle_vtk *vtk)
{
    riffle_status status = enter(result);
    if (status != RIFFLE_OK)
        return status;
    GError *error = NULL;
    get_vtk(result, desc, vtk, &error);
    return client_leave(result->client, error, RIFFLE_ERROR_ARGUMENT);
}
