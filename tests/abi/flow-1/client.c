/* A client of every call in revision 1 of flow.h, frozen with the headers beside it. */
#include <riffle/flow.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(holds) require(holds, #holds)
#define CHECK(call) require((call) == RIFFLE_OK, #call)
#define NEAR(a, b) REQUIRE(fabs((a) - (b)) < 1e-8)

enum { POINTS = 8 };

/* A uniform u closes its gap from the goal at the rate 1. */
static const char config[] = "[constants]\nnu = 0.05\nax = 1\nay = 0.5\ngoal = 1\n"
                             "[solver]\nsystem = burgers\norder = 1\n"
                             "[solver-time-integrator]\ntend = 0.1\ndt = 0.01\n"
                             "[soln-ics]\nu = x\n[solver-plugin-source]\nu = goal - u\n"
                             "[soln-plugin-integrate]\nnsteps = 1\nint-mean = u/2\n";

static const double nodes[] = {0, 0, 1, 0, 2, 0, 0, 1, 1, 1, 2, 1};
static const int64_t cells[] = {0, 1, 4, 3, 1, 2, 5, 4, 0, 1, 1, 2, 3, 4, 4, 5, 0, 3, 2, 5};
static const riffle_cells groups[] = {{"quad", NULL, 2, 4, cells},
                                      {"line", "periodic_0_l", 2, 2, cells + 8},
                                      {"line", "periodic_0_r", 2, 2, cells + 12},
                                      {"line", "periodic_1_l", 1, 2, cells + 16},
                                      {"line", "periodic_1_r", 1, 2, cells + 18}};
static const riffle_mesh_desc mesh = {sizeof mesh, 2, 6, nodes, 5, groups};

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n%s\n", what, riffle_flow_error());
        exit(1);
    }
}

static void listen(riffle_message_kind kind, const char *text, void *heard)
{
    *(int *)heard |= kind == RIFFLE_MESSAGE_REPORT && strstr(text, "Device:");
}

static int never(void *user)
{
    return user == NULL;
}

static void check_layout(const riffle_layout *layout, const double *x)
{
    const riffle_block *block = layout->blocks;
    REQUIRE(layout->dims == 2 && layout->point_count == POINTS && layout->block_count == 1);
    REQUIRE(layout->variable_count == 1 && !strcmp(layout->variables[0], "u"));
    REQUIRE(strstr(layout->config, "burgers") != NULL);
    REQUIRE(!strcmp(block->shape, "quad") && block->order == 1 && block->points == 4);
    REQUIRE(block->elements == 2 && block->first_point == 0 && block->numbers[1] == 1);
    NEAR(fabs(block->reference[0]), 1 / sqrt(3));
    NEAR(x[8] + x[9] + x[10] + x[11], 6);
}

static void start_from_zero(riffle_flow *flow)
{
    riffle_layout layout = {.size = sizeof layout};
    double x[2 * POINTS], u[POINTS], zeros[POINTS] = {0};
    CHECK(riffle_flow_get_layout(flow, &layout));
    CHECK(riffle_flow_get_coordinates(flow, x, sizeof x / sizeof *x));
    check_layout(&layout, x);
    CHECK(riffle_flow_get_state(flow, RIFFLE_PRIMITIVE, u, POINTS));
    NEAR(u[5], x[9]);
    CHECK(riffle_flow_set_state(flow, RIFFLE_CONSERVATIVE, zeros, POINTS));
}

static void run_case(double last)
{
    int heard = 0;
    const char *goal = "goal";
    riffle_flow_desc desc = {.size = sizeof desc,
                             .mesh_arrays = &mesh,
                             .config = {NULL, config, strlen(config)},
                             .backend = "opencl",
                             .folder = ".",
                             .adjustable_count = 1,
                             .adjustable = &goal,
                             .kept_rows = RIFFLE_REST,
                             .no_tables = 1,
                             .listener = listen,
                             .interrupt = never,
                             .user = &heard};
    riffle_flow *flow;
    CHECK(riffle_flow_open(&desc, &flow));
    REQUIRE(heard);
    start_from_zero(flow);

    riffle_names names = {.size = sizeof names};
    double value = 0;
    CHECK(riffle_flow_list_constants(flow, &names));
    CHECK(riffle_flow_set_constant(flow, names.names[names.count - 1], 3));
    CHECK(riffle_flow_get_constant(flow, goal, &value));
    NEAR(value, 3);
    REQUIRE(riffle_flow_set_constant(flow, "nu", 1) == RIFFLE_ERROR_ARGUMENT);

    riffle_flow_clock clock = {.size = sizeof clock};
    CHECK(riffle_flow_step(flow, 2));
    CHECK(riffle_flow_run(flow, INFINITY));
    CHECK(riffle_flow_get_clock(flow, &clock));
    REQUIRE(clock.time == 0.1 && clock.end_time == 0.1 && clock.dt == 0.01 && clock.steps == 10);
    REQUIRE(clock.ended && !clock.rejected && !clock.interrupted);

    riffle_table table = {.size = sizeof table};
    CHECK(riffle_flow_list_monitors(flow, &names));
    CHECK(riffle_flow_get_monitor(flow, names.names[0], &table));
    REQUIRE(table.row_count == 11 && table.latest_count == 1 && table.column_count == 2);
    REQUIRE(!strcmp(table.columns[1], "int-mean"));
    NEAR(table.values[21], last);

    CHECK(riffle_flow_finish(flow));
    REQUIRE(riffle_flow_write(flow, "absent/last.pyfrs") == RIFFLE_ERROR_OUTPUT);
    CHECK(riffle_flow_write(flow, "last.pyfrs"));
    CHECK(riffle_flow_close(flow));
}

static void read_result(double last)
{
    riffle_result_desc desc = {
        .size = sizeof desc, .mesh_arrays = &mesh, .solution.name = "last.pyfrs"};
    riffle_result *result;
    riffle_layout layout = {.size = sizeof layout};
    double time = 0, x[2 * POINTS], u[POINTS];
    CHECK(riffle_result_open(&desc, &result));
    CHECK(riffle_result_get_time(result, &time));
    CHECK(riffle_result_get_layout(result, &layout));
    CHECK(riffle_result_get_coordinates(result, x, sizeof x / sizeof *x));
    CHECK(riffle_result_get_values(result, u, POINTS));
    check_layout(&layout, x);
    NEAR(time, 0.1);
    NEAR(u[7], last);

    riffle_vtk_desc cut = {.size = sizeof cut, .divisions = 2};
    riffle_vtk vtk = {.size = sizeof vtk};
    CHECK(riffle_result_get_vtk(result, &cut, &vtk));
    REQUIRE(vtk.point_count == 18 && vtk.cell_count == 8 && vtk.field_count == 1);
    REQUIRE(vtk.cell_types[7] == 9 && vtk.offsets[8] == 32 && !vtk.boundaries);
    REQUIRE(vtk.points[3 * vtk.connectivity[31]] >= 1 && vtk.fields[0].components == 1);
    NEAR(vtk.fields[0].values[17], last);
    riffle_result_close(result);
}

int main(void)
{
    REQUIRE(riffle_flow_revision() >= RIFFLE_FLOW_REVISION && *riffle_flow_release());
    double last = 3 * (1 - exp(-0.1));
    run_case(last);
    read_result(last);
    return 0;
}
