#include "base/keeper.h"
#include "element/geometry.h"
#include "element/points.h"
#include "io/mesh_file.h"

#include "results/fields.h"

#include <string.h>

enum { MOST_FIELDS = 16 };

const char fields_config[] = "[constants]\ngamma = 1.4\n"
                             "[solver]\nsystem = euler\norder = 2\n"
                             "[solver-time-integrator]\ntend = 2\ndt = 0.01\n"
                             "[soln-bcs-wall]\ntype = slp-adia-wall\n";

void quadratic_gas(int dims, const double x[3], double *values)
{
    values[0] = 2 + 0.3 * x[0] * x[1] - 0.2 * x[2] * x[2];
    values[1] = x[1] * x[1] - x[2];
    values[2] = 0.5 * x[0] * (x[0] + x[2]);
    values[3] = x[0] * x[2];
    values[dims + 1] = 9 + x[0] - x[1] * x[2];
}

void fields_write_mesh(const sandbox *box, const char *name, boxmesh mesh)
{
    g_autofree char *path = sandbox_path(box, name);
    assert_true(boxmesh_write(&mesh, path, NULL));
}

static mesh_part *load_mesh(const sandbox *box, const char *name)
{
    g_autofree char *path = sandbox_path(box, name);
    mesh_part *mesh = mesh_file_load(path, &COMM_ALONE, NULL);
    assert_non_null(mesh);
    return mesh;
}

/* As [element][field][point]. */
static double *evaluate(const mesh_part *mesh, shape_type type, const dense *points, int fields,
                        field_function *function)
{
    const mesh_block *block = &mesh->blocks[type];
    g_autoptr(geometry) map = geometry_new(mesh_part_family(mesh, type), block->order, 1, points);
    g_autoptr(dense) nodes = dense_new(block->node_count, mesh->dims), at = dense_copy(points);
    double *all = g_new0(double, (size_t)block->count *fields * points->rows);
    for (mesh_index e = 0; e < block->count; e++) {
        mesh_part_gather(mesh, type, e, nodes->values);
        geometry_coordinates(map, nodes->values, at->values);
        for (int p = 0; p < points->rows; p++) {
            double x[3] = {0}, values[MOST_FIELDS];
            memcpy(x, DENSE_ROW(at, p), mesh->dims * sizeof *x);
            function(mesh->dims, x, values);
            for (int f = 0; f < fields; f++)
                all[(e * fields + f) * points->rows + p] = values[f];
        }
    }
    return all;
}

static solution_header *describe(const mesh_part *mesh, const field_file *file)
{
    const char *state = mesh->dims == 3 ? "rho,rhou,rhov,rhow,E" : "rho,rhou,rhov,E";
    solution_header *header = solution_header_new();
    header->mesh_uuid = g_strdup(mesh->uuid);
    header->prefix = g_strdup(file->fields ? "tavg" : "soln");
    header->fields = g_strsplit(file->fields ? file->fields : state, ",", -1);
    header->config = g_strdup(file->config ? file->config : fields_config);
    g_key_file_set_double(header->stats, SOLUTION_CLOCK, "tcurr", 1.5);
    if (file->range) {
        g_key_file_set_value(header->stats, "tavg", "cfg-section", "soln-plugin-tavg");
        g_key_file_set_value(header->stats, "tavg", "range", file->range);
    }
    return header;
}

/* Moves the values of those that are kept to the front, and lists them. */
static size_t keep_left_half(const mesh_part *mesh, shape_type type, size_t width, double *values,
                             int64_t *numbers)
{
    const mesh_block *block = &mesh->blocks[type];
    size_t kept = 0;
    for (mesh_index e = 0; e < block->count; e++) {
        bool left = true;
        for (int n = 0; n < block->node_count; n++)
            left &= mesh_part_node(mesh, mesh_block_nodes(block, e)[n])[0] < 0.501;
        if (left) {
            memmove(values + kept * width, values + e * width, width * sizeof *values);
            numbers[kept++] = e;
        }
    }
    return kept;
}

void fields_write(const sandbox *box, field_file file)
{
    g_autoptr(mesh_part) mesh = load_mesh(box, file.mesh);
    g_autoptr(solution_header) header = describe(mesh, &file);
    g_autoptr(keeper) kept = keeper_new();
    g_autofree int64_t *elements = g_new(int64_t, mesh_part_global_count(mesh));
    for (int64_t i = 0; i < mesh_part_global_count(mesh); i++)
        elements[i] = i;
    solution_block blocks[SHAPE_ELEMENT_TYPES] = {0};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        mesh_index count = mesh->blocks[type].count;
        if (!count)
            continue;
        const point_set *set = keeper_add(kept, points_of_order(type, NULL, file.order, NULL),
                                          (GDestroyNotify)points_free);
        double *values =
            evaluate(mesh, type, set->points, (int)g_strv_length(header->fields), file.function);
        blocks[type] = (solution_block){count, set->points, count, elements,
                                        .values = keeper_add(kept, values, g_free)};
        if (file.left_half) {
            int64_t *numbers = keeper_add(kept, g_new(int64_t, count), g_free);
            size_t width = (size_t)set->count * g_strv_length(header->fields);
            blocks[type].count = keep_left_half(mesh, type, width, values, numbers);
            blocks[type].total = (int64_t)blocks[type].count;
            blocks[type].subset = numbers;
        }
    }
    g_autofree char *path = sandbox_path(box, file.name);
    solution_writer *writer = solution_write_begin(&COMM_ALONE, path, header, blocks, NULL);
    assert_non_null(writer);
    solution_write(writer);
    assert_true(solution_write_commit(writer, NULL));
}

double fields_error(const sandbox *box, const char *mesh_name, const char *name,
                    field_function *exact)
{
    g_autoptr(mesh_part) mesh = load_mesh(box, mesh_name);
    g_autoptr(solution_reader) file = sandbox_open_solution(box, name);
    g_autoptr(GArray) values = sandbox_values(box, name);
    assert_string_equal(file->header->mesh_uuid, mesh->uuid);
    double worst = 0, *value = (double *)values->data;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const solution_type *held = &file->types[type];
        assert_int_equal(held->total, mesh->blocks[type].count);
        if (!held->total)
            continue;
        g_autofree double *right = evaluate(mesh, type, held->points, file->field_count, exact);
        for (int64_t i = 0; i < held->total * file->field_count * held->points->rows; i++)
            worst = worst_of(worst, fabs(*value++ - right[i]));
    }
    return worst;
}

void assert_all_of_wall(const sandbox *box, const char *heading, double value)
{
    g_autoptr(GArray) column = sandbox_column(box, "wall.csv", heading);
    assert_true(column->len > 0);
    for (guint i = 0; i < column->len; i++)
        assert_near(g_array_index(column, double, i), value,
                    value ? 1e-9 * fmin(1, fabs(value)) : 1e-9);
}

double wall_integral(const sandbox *box, const char *heading, const char *factor)
{
    g_autoptr(GArray) areas = sandbox_column(box, "wall.csv", "area");
    double sum = 0;
    for (guint i = 0; i < areas->len; i++)
        sum += g_array_index(areas, double, i) * case_cell(box, "wall.csv", heading, i) *
               (factor ? case_cell(box, "wall.csv", factor, i) : 1);
    return sum;
}
