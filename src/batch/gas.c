#include "batch/gas.h"

#include <math.h>

/* Signs of a shock in the elements' means, which a failing element's oscillations hardly move. */
static const double transonic_mach = 0.7, steep_pressure_ratio = 1.5, steep_density_ratio = 2;

enum { DENSITY, PRESSURE, SOUND, KNOWN };

char *gas_describe_shock(const job *j, const element_values *flow)
{
    const equation_system *system = j->config->system;
    if (!system->gas)
        return NULL;
    const int wanted[KNOWN] = {system_quantity(system, "rho"), system_quantity(system, "p"),
                               system_quantity(system, "sound")};
    g_autoptr(relations) describe =
        system_relations(system, FROM_CONSERVATIVE, (quantity_list){KNOWN, wanted}, NULL);

    double most[5] = {0};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        for (size_t e = 0; e < (size_t)j->mesh->blocks[type].count; e++) {
            const double *u = flow->values[type] + e * system->vars;
            double q[KNOWN], momentum = 0;
            relations_evaluate(describe, 1, u, q);
            for (int d = 1; d <= system->dims; d++)
                momentum = hypot(momentum, u[d]);
            const double here[] = {momentum / (q[DENSITY] * q[SOUND]), q[PRESSURE], 1 / q[PRESSURE],
                                   q[DENSITY], 1 / q[DENSITY]};
            for (size_t i = 0; i < G_N_ELEMENTS(most); i++)
                most[i] = fmax(most[i], here[i]);
        }
    comm_reduce(j->world, COMM_MAX, most, G_N_ELEMENTS(most));

    double mach = most[0], pressure_ratio = most[1] * most[2], density_ratio = most[3] * most[4];
    if (mach <= transonic_mach && pressure_ratio <= steep_pressure_ratio &&
        density_ratio <= steep_density_ratio)
        return NULL;
    return g_strdup_printf(
        "the flow reaches Mach %.2g; its pressure varies %.3g-fold and its density %.3g-fold", mach,
        pressure_ratio, density_ratio);
}
