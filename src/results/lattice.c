#include "results/lattice.h"

#include "export/table.h"
#include "mesh/shell.h"

#include <math.h>

enum { VTK_VERTEX = 1, VTK_LINE = 3, VTK_TRIANGLE = 5, VTK_QUAD = 9 };

lattice *lattice_take(dense *points)
{
    return g_memdup2(&(lattice){points, .counts = {points->rows, 1}}, sizeof(lattice));
}

lattice *lattice_span(int dims, int axes, double corners[3][3], const int counts[2])
{
    lattice *grid = g_new(lattice, 1);
    *grid = (lattice){.axes = axes, .counts = {counts[0], axes == 2 ? counts[1] : 1}};
    grid->points = dense_new(grid->counts[0] * grid->counts[1], dims);
    for (int i = 0; i < grid->points->rows; i++) {
        int steps[] = {i % counts[0], i / counts[0]};
        for (int d = 0; d < dims; d++) {
            double x = corners[0][d];
            for (int a = 0; a < MIN(axes, 2); a++)
                x += (corners[a + 1][d] - corners[0][d]) * steps[a] / (counts[a] - 1);
            DENSE_AT(grid->points, i, d) = x;
        }
    }
    return grid;
}

lattice *lattice_on_facets(const GArray *facets, int divisions, GError **error)
{
    g_autoptr(dense) nodes = shape_nodes(SHAPE_TRI, divisions);
    if ((int64_t)facets->len * nodes->rows > LATTICE_MOST_POINTS) {
        fail(error, "the surface would have more than %d points", LATTICE_MOST_POINTS);
        return NULL;
    }
    lattice *grid = g_new(lattice, 1);
    *grid = (lattice){dense_new((int)facets->len * nodes->rows, 3),
                      2,
                      {nodes->rows, (int)facets->len},
                      divisions};
    for (int i = 0; i < grid->points->rows; i++) {
        const facet *f = &g_array_index(facets, facet, i / nodes->rows);
        const double *node = DENSE_ROW(nodes, i % nodes->rows);
        double b = (node[0] + 1) / 2, c = (node[1] + 1) / 2;
        for (int d = 0; d < 3; d++)
            DENSE_AT(grid->points, i, d) =
                (1 - b - c) * f->corners[0][d] + b * f->corners[1][d] + c * f->corners[2][d];
    }
    return grid;
}

/* Such as x, X (m) or x/c. */
static int find_axis(const number_table *table, int axis)
{
    g_autofree char *pattern = g_strdup_printf("^%c *($|[(\\[/])", "xyz"[axis]);
    for (guint i = 0; i < table->headings->len; i++)
        if (g_regex_match_simple(pattern, table->headings->pdata[i], G_REGEX_CASELESS, 0))
            return (int)i;
    return -1;
}

/* By their headings; or if any lacks one, they are the only columns. */
static bool find_axes(const number_table *table, const char *path, int dims, int columns[3],
                      GError **error)
{
    bool named = true;
    for (int d = 0; d < 3; d++) {
        columns[d] = find_axis(table, d);
        named &= d >= dims || columns[d] >= 0;
    }
    for (int d = 0; !named && d < 3; d++)
        columns[d] = d < dims ? d : -1;
    return named || (int)table->headings->len == dims ||
           fail(error, "the mesh is %dD, but the rows of %s have %u cells, and no headings %s",
                dims, path, table->headings->len, dims == 2 ? "x and y" : "x, y and z");
}

static bool take_axis(const number_table *table, const char *path, int column, int axis,
                      dense *points, GError **error)
{
    if (!number_table_check_column(table, column, error))
        return false;
    for (int i = 0; i < points->rows; i++) {
        double value = number_table_row(table, i)[column];
        if (!isfinite(value))
            return fail(error, "%s: point %d has a coordinate that is not a finite number%s", path,
                        i + 1, i ? "" : "; start a remark with #");
        if (axis < points->cols)
            DENSE_AT(points, i, axis) = value;
        else if (value != 0)
            return fail(error, "the mesh is 2D, but point %d of %s has z = %g", i + 1, path, value);
    }
    return true;
}

lattice *lattice_read(const char *path, int skip, int dims, GError **error)
{
    int columns[3];
    g_autoptr(number_table) table = number_table_read(path, skip, error);
    if (!table || !find_axes(table, path, dims, columns, error))
        return NULL;
    if (number_table_rows(table) > LATTICE_MOST_POINTS) {
        fail(error, "%s has more than %d points", path, LATTICE_MOST_POINTS);
        return NULL;
    }
    g_autoptr(dense) points = dense_new((int)number_table_rows(table), dims);
    for (int d = 0; d < 3; d++)
        if (columns[d] >= 0 && !take_axis(table, path, columns[d], d, points, error))
            return NULL;
    return lattice_take(g_steal_pointer(&points));
}

void lattice_free(lattice *grid)
{
    if (grid)
        dense_free(grid->points);
    g_free(grid);
}

static void add_if_inside(cell_pattern *cells, int type, const int *corners, int size,
                          const location *found)
{
    for (int c = 0; c < size; c++)
        if (found[corners[c]].member < 0)
            return;
    int end = (int)g_array_append_vals(cells->points, corners, size)->len;
    g_array_append_val(cells->ends, end);
    g_array_append_val(cells->types, type);
}

static void add_triangles(const lattice *grid, const location *found, cell_pattern *cells)
{
    g_autoptr(cell_pattern) tile = cell_pattern_new(SHAPE_TRI, grid->divisions, false);
    for (int first = 0; first < grid->points->rows; first += grid->counts[0])
        for (guint i = 0; i < tile->points->len; i += 3) {
            const int *own = &g_array_index(tile->points, int, i);
            add_if_inside(cells, VTK_TRIANGLE,
                          (int[]){first + own[0], first + own[1], first + own[2]}, 3, found);
        }
}

static void add_rows(const lattice *grid, const location *found, cell_pattern *cells)
{
    int width = grid->counts[0], size = grid->axes == 2 ? 4 : grid->axes == 1 ? 2 : 1;
    int type = grid->axes == 2 ? VTK_QUAD : grid->axes == 1 ? VTK_LINE : VTK_VERTEX;
    for (int j = 0; j < grid->counts[1] - (grid->axes > 1); j++)
        for (int i = 0; i < width - (grid->axes > 0); i++) {
            int first = j * width + i;
            add_if_inside(cells, type, (int[]){first, first + 1, first + width + 1, first + width},
                          size, found);
        }
}

cell_pattern *lattice_cells(const lattice *grid, const location *found)
{
    cell_pattern *cells = cell_pattern_empty();
    (grid->divisions ? add_triangles : add_rows)(grid, found, cells);
    return cells;
}
