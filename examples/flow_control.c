/* Steers a moving lid until the gas drags the floor below it with a wanted force.
 *
 *     cc flow_control.c $(pkg-config --cflags --libs riffle-flow) -lm
 */
#include <riffle/flow.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char config[] = "[constants]\ngamma = 1.4\nmu = 0.1\nPr = 0.72\nspeed = 0\n"
                             "[solver]\nsystem = navier-stokes\norder = 2\n"
                             "[solver-time-integrator]\ntend = 20\ndt = 0.004\n"
                             "[soln-bcs-floor]\ntype = no-slp-isot-wall\ncpTw = 3.5\n"
                             "[soln-bcs-lid]\ntype = no-slp-isot-wall\ncpTw = 3.5\nu = speed\n"
                             "[soln-ics]\nrho = 1\nu = 0\nv = 0\np = 1\n"
                             "[soln-plugin-fluidforce-floor]\nnsteps = 125\n";

/* Two unit squares, side by side. With a file, this is just `.mesh.name = "mesh.msh"`. */
static const double nodes[] = {0, 0, 1, 0, 2, 0, 0, 1, 1, 1, 2, 1};
static const int64_t squares[] = {0, 1, 4, 3, 1, 2, 5, 4}, below[] = {0, 1, 1, 2},
                     above[] = {3, 4, 4, 5}, left[] = {0, 3}, right[] = {2, 5};
static const riffle_cells groups[] = {{"quad", NULL, 2, 4, squares},
                                      {"line", "floor", 2, 2, below},
                                      {"line", "lid", 2, 2, above},
                                      {"line", "periodic_0_l", 1, 2, left},
                                      {"line", "periodic_0_r", 1, 2, right}};
static const riffle_mesh_desc mesh = {sizeof mesh, 2, 6, nodes, 5, groups};

static void check(riffle_status status)
{
    if (status != RIFFLE_OK) {
        fprintf(stderr, "%s\n", riffle_flow_error());
        exit(1);
    }
}

static double latest(const riffle_flow *flow, const char *monitor, const char *column)
{
    riffle_table table = {.size = sizeof table};
    check(riffle_flow_get_monitor(flow, monitor, &table));
    for (size_t c = 0; table.row_count && c < table.column_count; c++)
        if (strcmp(table.columns[c], column) == 0)
            return table.values[(table.row_count - 1) * table.column_count + c];
    return NAN;
}

int main(void)
{
    const char *adjustable[] = {"speed"};
    riffle_flow_desc desc = {.size = sizeof desc,
                             .mesh_arrays = &mesh,
                             .config = {"lid.ini", config, strlen(config)},
                             .adjustable_count = 1,
                             .adjustable = adjustable,
                             .no_tables = 1};
    riffle_flow *flow;
    check(riffle_flow_open(&desc, &flow));

    const double wanted = 0.02, gain = 1;
    double speed = 0;
    for (int leg = 1; leg <= 40; leg++) {
        check(riffle_flow_run(flow, 0.5 * leg));
        speed += gain * (wanted - latest(flow, "fluidforce-floor", "vx"));
        check(riffle_flow_set_constant(flow, "speed", speed));
    }
    check(riffle_flow_close(flow));

    /* In Couette's flow the force is mu*speed*length/height. */
    double exact = wanted / (0.1 * 2);
    printf("the lid's speed is %.5f, and should be %.5f\n", speed, exact);
    return !(fabs(speed - exact) < 1e-3 * exact);
}
