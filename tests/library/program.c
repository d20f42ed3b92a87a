#include "support/cases.h"

#include "library/program.h"

#include <unistd.h>

void check_status(riffle_status status, riffle_status wanted, const char *expression,
                  const char *file, int line)
{
    if (status != wanted) {
        print_error("status %d, not %d: %s\n", status, wanted, status ? riffle_flow_error() : "");
        _fail(file, line);
    }
    if (expression)
        check_matches(riffle_flow_error(), expression, file, line);
}

static void crowd(double x[3])
{
    x[0] -= 0.93 * sin(x[0]);
}

sandbox *drawn_new(const char *changes)
{
    static const char config[] = "[constants]\nnu = 0.05\nax = 1\nay = 0.5\ngoal = 1\npull = 2\n"
                                 "force = pull*goal\n"
                                 "[solver]\nsystem = burgers\norder = 1\n"
                                 "[solver-time-integrator]\ntend = 1\ndt = 0.01\n"
                                 "[soln-ics]\nu = goal + 0.3*cos(x)\n"
                                 "[solver-plugin-source]\nu = force - pull*u\n"
                                 "[soln-plugin-integrate]\nnsteps = 1\nfile = mean.csv\n"
                                 "int-mean = u/(4*pi*pi)\nint-gap = (goal - u)/(4*pi*pi)\n";
    bool graded = changes && strstr(changes, LOCAL);
    boxmesh mesh = {SHAPE_QUAD, .cells = {graded ? 14 : 4, 3}, .move = graded ? crowd : NULL};
    return case_new(&mesh, config, changes);
}

riffle_status program_try(const sandbox *box, riffle_flow_desc desc, riffle_flow **flow)
{
    assert_int_equal(chdir(box->folder), 0);
    desc.size = sizeof desc;
    if (!desc.mesh.name && !desc.mesh.bytes && !desc.mesh_arrays)
        desc.mesh.name = "mesh.msh";
    if (!desc.config.name && !desc.config.bytes && !desc.solution.name && !desc.solution.bytes)
        desc.config.name = "case.ini";
    return riffle_flow_open(&desc, flow);
}

riffle_flow *program_open(const sandbox *box, riffle_flow_desc desc)
{
    riffle_flow *flow = NULL;
    assert_ok(program_try(box, desc, &flow));
    return flow;
}

void program_close(riffle_flow *flow)
{
    assert_ok(riffle_flow_close(flow));
}

riffle_flow_clock program_clock(const riffle_flow *flow)
{
    riffle_flow_clock clock = {.size = sizeof clock};
    assert_ok(riffle_flow_get_clock(flow, &clock));
    return clock;
}

riffle_layout program_layout(const riffle_flow *flow)
{
    riffle_layout layout = {.size = sizeof layout};
    assert_ok(riffle_flow_get_layout(flow, &layout));
    return layout;
}

riffle_table program_table(const riffle_flow *flow, const char *name)
{
    riffle_table table = {.size = sizeof table};
    assert_ok(riffle_flow_get_monitor(flow, name, &table));
    return table;
}

double program_cell(riffle_table table, size_t row, const char *column)
{
    assert_true(row < table.row_count);
    for (size_t c = 0; c < table.column_count; c++)
        if (g_str_equal(table.columns[c], column))
            return table.values[row * table.column_count + c];
    fail_msg("there is no column %s", column);
    return NAN;
}

double program_latest(const riffle_flow *flow, const char *name, const char *column)
{
    riffle_table table = program_table(flow, name);
    return program_cell(table, table.row_count - 1, column);
}

GArray *numbers_new(size_t count)
{
    return g_array_set_size(g_array_new(false, true, sizeof(double)), count);
}

GArray *program_state(riffle_flow *flow, riffle_variables variables)
{
    riffle_layout layout = program_layout(flow);
    GArray *state = numbers_new(layout.point_count * layout.variable_count);
    assert_ok(riffle_flow_get_state(flow, variables, NUMBERS(state), state->len));
    return state;
}

double numbers_difference(const GArray *a, const GArray *b)
{
    assert_int_equal(a->len, b->len);
    return relative_difference(NUMBERS(a), NUMBERS(b), a->len);
}

double program_difference(riffle_flow *a, riffle_flow *b)
{
    g_autoptr(GArray) first = program_state(a, RIFFLE_CONSERVATIVE),
                      second = program_state(b, RIFFLE_CONSERVATIVE);
    return numbers_difference(first, second);
}

riffle_input program_bytes(const sandbox *box, const char *name, char **owned)
{
    g_autofree char *path = sandbox_path(box, name);
    size_t length = 0;
    assert_true(g_file_get_contents(path, owned, &length, NULL));
    return (riffle_input){NULL, *owned, length};
}

void program_listen(riffle_message_kind kind, const char *text, void *lines)
{
    g_string_append_printf(lines, "%s%s\n", kind == RIFFLE_MESSAGE_WARNING ? "W " : "", text);
}
