/* In a mesh that is extruded along some directions, the solution points lie in rows or planes along
 * them, and their quadrature weights integrate over each. */
#include "results/homogeneous.h"

#include "element/geometry.h"
#include "io/solution_cursor.h"
#include "mesh/nodes.h"
#include "results/average.h"

#include <math.h>

/* Over the mesh's extent: how far apart the points of one level may be, and how much the middles
 * and the spreads of two rows may differ. */
static const double level_tolerance = 1e-8, middle_tolerance = 1e-5, spread_tolerance = 0.01;

typedef struct {
    const stored_solution *stored;
    const average *meaning;
    const bool *over;
    int dims;
    double extents[3];
    GArray *levels[3]; /* along each axis that remains: the lowest coordinate of each */

    /* A station has a pool for each coordinate, and then for each mean. */
    size_t width;
    GTree *stations;
} profile;

static void profile_clear(profile *p)
{
    for (int d = 0; d < 3; d++)
        g_clear_pointer(&p->levels[d], g_array_unref);
    g_tree_unref(p->stations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(profile, profile_clear)

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static int compare_keys(const void *left, const void *right, void *user G_GNUC_UNUSED)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Sorts the coordinates, and keeps the first of each cluster. */
static void thin_out(GArray *levels, double tolerance)
{
    g_array_sort(levels, compare_numbers);
    double *all = (double *)levels->data;
    guint kept = 0;
    for (guint i = 0; i < levels->len; i++)
        if (!kept || all[i] - all[kept - 1] > tolerance)
            all[kept++] = all[i];
    g_array_set_size(levels, kept);
}

static void find_levels(profile *p, int axis)
{
    const mesh_part *mesh = p->stored->mesh;
    mesh_extent extent = mesh_nodes_extent(mesh, axis);
    p->extents[axis] = extent.high - extent.low;
    if (p->over[axis])
        return;

    GArray *levels = p->levels[axis] = g_array_new(false, false, sizeof(double));
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &mesh->blocks[type];
        if (!block->count)
            continue;
        g_autoptr(dense) places = dense_copy(p->stored->reader->types[type].points);
        g_autoptr(dense) nodes = dense_new(block->node_count, p->dims);
        g_autoptr(geometry) map =
            geometry_new(mesh_part_family(p->stored->mesh, type), block->order, 1, places);
        for (mesh_index e = 0; e < block->count; e++) {
            mesh_part_gather(mesh, type, e, nodes->values);
            geometry_coordinates(map, nodes->values, places->values);
            for (int i = 0; i < places->rows; i++)
                g_array_append_val(levels, DENSE_AT(places, i, axis));
        }
    }
    thin_out(levels, level_tolerance * p->extents[axis]);
}

static uint64_t level_of(const GArray *levels, double coordinate)
{
    guint low = 0, high = levels->len;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        *(g_array_index(levels, double, middle) <= coordinate ? &low : &high) = middle;
    }
    return low;
}

static average_pool *station_at(const profile *p, const double *place)
{
    uint64_t key = 0;
    for (int d = 0; d < p->dims; d++)
        key = p->levels[d] ? key << 32 | level_of(p->levels[d], place[d]) : key;
    average_pool *pools = g_tree_lookup(p->stations, &key);
    if (!pools)
        g_tree_insert(p->stations, g_memdup2(&key, sizeof key),
                      pools = g_new0(average_pool, p->width));
    return pools;
}

/* The point's fields are `stride` apart. */
static void add_point(const profile *p, const double *place, double weight, const double *fields,
                      size_t stride)
{
    average_pool *pools = station_at(p, place);
    for (int d = 0; d < p->dims; d++)
        average_pool_add(pools++, weight, place[d], 0);
    for (guint i = 0; i < p->meaning->means->len; i++) {
        average_mean mean = g_array_index(p->meaning->means, average_mean, i);
        average_pool_add(pools++, weight, fields[mean.field * stride],
                         mean.deviation < 0 ? 0 : fields[mean.deviation * stride]);
    }
}

static bool add_type(const profile *p, shape_type type, GError **error)
{
    const solution_reader *file = p->stored->reader;
    const mesh_block *block = &p->stored->mesh->blocks[type];
    g_autoptr(basis) nodal =
        basis_new(mesh_part_family(p->stored->mesh, type), file->types[type].points);
    g_autoptr(geometry) map =
        geometry_new(nodal->family, block->order, MAX(nodal->order, block->order), nodal->points);
    g_autoptr(dense) places = dense_copy(nodal->points);
    g_autoptr(dense) nodes = dense_new(block->node_count, p->dims);
    size_t points = nodal->count;
    g_autofree double *determinants = g_new0(double, points);
    g_autofree double *scratch = g_new(double, geometry_scratch_size(map));
    g_autoptr(solution_cursor) rows = solution_cursor_new(file, type, NULL, file->field_count);

    for (mesh_index e = 0; e < block->count; e++) {
        const double *values = solution_cursor_next(rows, error);
        if (!values)
            return false;
        mesh_part_gather(p->stored->mesh, type, e, nodes->values);
        geometry_coordinates(map, nodes->values, places->values);
        geometry_metrics(map, nodes->values, block->curved[e], scratch, NULL, determinants);
        /* A point's weight is its share in the first mode, which is the constant. */
        for (size_t i = 0; i < points; i++)
            add_point(p, DENSE_ROW(places, i),
                      determinants[i] * DENSE_AT(nodal->inverse, 0, i) *
                          sqrt(shape_get(type)->volume),
                      values + i, points);
    }
    return true;
}

/* A station that does not reach across the whole mesh is not spread out like the others. */
static bool is_spread_alike(const profile *p, const average_pool *a, const average_pool *b)
{
    for (int d = 0; d < p->dims; d++) {
        double spreads[] = {sqrt(a[d].spread / a[d].weight), sqrt(b[d].spread / b[d].weight)};
        if (p->over[d] && !(fabs(a[d].mean - b[d].mean) <= middle_tolerance * p->extents[d] &&
                            fabs(spreads[0] - spreads[1]) <= spread_tolerance * p->extents[d]))
            return false;
    }
    return true;
}

static bool fill_table(const profile *p, number_table *table, GError **error)
{
    bool deviations = p->meaning->has_deviations;
    g_auto(GStrv) names = average_field_names(p->meaning, deviations);
    for (int d = 0; d < p->dims; d++)
        number_table_add_column(table, p->over[d] ? NULL : (char[]){"xyz"[d], 0});
    for (char **name = names; *name; name++)
        number_table_add_component(table, *name, 0, 1);
    g_array_set_size(table->values, g_tree_nnodes(p->stations) * table->headings->len);

    GTreeNode *first = g_tree_node_first(p->stations), *node = first;
    for (size_t i = 0; node; node = g_tree_node_next(node), i++) {
        const average_pool *pools = g_tree_node_value(node);
        if (!is_spread_alike(p, g_tree_node_value(first), pools))
            return fail(error, "the solution points do not lie in rows across the mesh in those "
                               "directions; `riffle resample` can move the average to a mesh that "
                               "is extruded along them");
        double *row = number_table_row(table, i);
        for (int d = 0; d < p->dims; d++)
            row[d] = pools[d].mean;
        average_evaluate(p->meaning, pools + p->dims, deviations, 1, row + p->dims);
    }
    return true;
}

number_table *homogeneous_average(const stored_solution *stored, const bool over[3], GError **error)
{
    g_autoptr(average) meaning = average_read(stored->reader, error);
    if (!meaning)
        return NULL;
    int dims = stored->mesh->dims;
    g_auto(profile) p = {stored,
                         meaning,
                         over,
                         dims,
                         .width = dims + meaning->means->len,
                         .stations = g_tree_new_full(compare_keys, NULL, g_free, g_free)};
    for (int d = 0; d < dims; d++)
        find_levels(&p, d);
    solution_warn_of_changed_header(stored->reader);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (stored->mesh->blocks[type].count && !add_type(&p, type, error))
            return NULL;
    solution_warn_of_changed_values(stored->reader, &COMM_ALONE);

    g_autoptr(number_table) table = number_table_new();
    return fill_table(&p, table, error) ? g_steal_pointer(&table) : NULL;
}
