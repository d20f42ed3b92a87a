/* The estimate of stiffness where there is no device yet: for `check`, and for the first levels. */
#include "element/geometry.h"
#include "space/stiffness.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = SHAPE_MAX_CORNERS * SHAPE_MAX_FACES };

/* The waves of one element, as the system's relations take and give them: a row for each number,
 * with a column for each direction at each point. */
typedef struct {
    const equation_system *system;
    stiffness_rule rule;
    size_t columns;
    double rows[(SYSTEM_MAX_VARS + 3) * MOST_COLUMNS], wavenumbers[MOST_COLUMNS];
} wave_table;

static void add_point(wave_table *table, int point, const double *metric, double determinant,
                      const double *u)
{
    int dims = table->system->dims, vars = table->system->vars;
    for (int i = 0; i < table->rule.count; i++) {
        size_t column = (size_t)point * table->rule.count + i;
        double normal[3] = {0}, squared = 0;
        for (int d = 0; d < dims; d++) {
            for (int k = 0; k < dims; k++)
                normal[d] += table->rule.directions[i][k] * metric[k * dims + d];
            squared += normal[d] * normal[d];
        }
        double length = sqrt(squared);
        table->wavenumbers[column] = length / fabs(determinant);
        for (int v = 0; v < vars + dims; v++)
            table->rows[v * table->columns + column] = v < vars ? u[v] : normal[v - vars] / length;
    }
}

static void find_highest(wave_table *table, double *highest)
{
    const stiffness_rule *rule = &table->rule;
    const double *speeds = table->rows, *diffusivities = speeds + table->columns;
    relations_evaluate(table->system->waves, table->columns, table->rows, table->rows);
    for (size_t column = 0; column < table->columns;) {
        double waves = 0, viscosity = 0;
        for (int i = 0; i < rule->count; i++, column++) {
            double k = table->wavenumbers[column];
            waves += rule->weights[i] * k * (speeds[column] + rule->extra_speed);
            viscosity +=
                rule->weights[i] * k * k * (diffusivities[column] + rule->extra_diffusivity);
        }
        highest[STIFFNESS_WAVES] = fmax(highest[STIFFNESS_WAVES], waves);
        highest[STIFFNESS_VISCOSITY] =
            fmax(highest[STIFFNESS_VISCOSITY], rule->viscous_weight * viscosity);
    }
}

/* As [variable][point]. */
static void initial_states(const settings *config, size_t count, const double *positions, double *u)
{
    for (size_t p = 0; p < count; p++) {
        double at[VARIABLE_FIELD] = {0};
        memcpy(at, positions + p * config->dims, config->dims * sizeof *at);
        for (int v = 0; v < config->vars; v++)
            u[v * count + p] = formula_evaluate(config->initial[v], at);
    }
    relations_evaluate(config->system->to_conservative, count, u, u);
}

static dense *sample_points(shape_type type, bool rough)
{
    g_autoptr(point_set) few = points_of_order(type, NULL, 1, NULL);
    if (!rough)
        return dense_copy(few->points);
    dense *middle = dense_new(1, few->points->cols);
    for (int p = 0; p < few->count; p++)
        for (int d = 0; d < middle->cols; d++)
            DENSE_AT(middle, 0, d) += DENSE_AT(few->points, p, d) / few->count;
    return middle;
}

static void estimate_type(const mesh_part *mesh, const settings *config, shape_type type,
                          const double *means, bool rough, double *rates)
{
    const mesh_block *block = &mesh->blocks[type];
    g_autoptr(dense) samples = sample_points(type, rough);
    g_autoptr(geometry) map =
        geometry_new(mesh_part_family(mesh, type), block->order, config->order, samples);
    g_autofree double *scratch = g_new(double, geometry_scratch_size(map));
    size_t count = samples->rows, vars = config->vars;
    wave_table table = {config->system, .rule = stiffness_of_scheme(config, type)};
    table.columns = count * table.rule.count;

    for (mesh_index e = 0; e < block->count; e++) {
        double nodes[3 * MESH_MAX_ELEMENT_NODES], positions[3 * SHAPE_MAX_CORNERS];
        double metrics[9 * SHAPE_MAX_CORNERS], determinants[SHAPE_MAX_CORNERS];
        double states[SYSTEM_MAX_VARS * SHAPE_MAX_CORNERS], u[SYSTEM_MAX_VARS] = {0};
        mesh_part_gather(mesh, type, e, nodes);
        geometry_coordinates(map, nodes, positions);
        geometry_metrics(map, nodes, block->curved[e], scratch, metrics, determinants);
        if (!means)
            initial_states(config, count, positions, states);
        for (size_t p = 0; p < count; p++) {
            for (size_t v = 0; v < vars; v++)
                u[v] = means ? means[e * vars + v] : states[v * count + p];
            add_point(&table, (int)p, metrics + p * mesh->dims * mesh->dims, determinants[p], u);
        }
        find_highest(&table, rates + (size_t)e * STIFFNESS_RATES);
    }
}

element_values *stiffness_estimate(const mesh_part *mesh, const settings *config,
                                   const element_values *means, bool rough)
{
    element_values *rates = element_values_new(mesh, STIFFNESS_RATES);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (mesh->blocks[type].count)
            estimate_type(mesh, config, type, means ? means->values[type] : NULL, rough,
                          rates->values[type]);
    return rates;
}
