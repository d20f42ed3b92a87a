#include "export/export.h"

#include "cli/command.h"
#include "io/mesh_file.h"
#include "io/pyfrm_regions.h"
#include "results/sample.h"
#include "results/wall.h"

#include <limits.h>
#include <string.h>

enum { NOT_GIVEN = INT_MIN };

static bool choose_cells(int order, int divisions, export_options *options, GError **error)
{
    if (order != NOT_GIVEN && divisions != NOT_GIVEN)
        return fail(error,
                    "give --order for high-order cells or --divisions for linear ones, not both");
    if (order != NOT_GIVEN && (order < 1 || order > EXPORT_MAX_ORDER))
        return fail(error, "--order must be from 1 to %d", EXPORT_MAX_ORDER);
    if (divisions != NOT_GIVEN && (divisions < 1 || divisions > EXPORT_MAX_DIVISIONS))
        return fail(error, "--divisions must be from 1 to %d", EXPORT_MAX_DIVISIONS);
    options->subdivide = divisions != NOT_GIVEN;
    options->order = MAX(MAX(order, divisions), 0);
    return true;
}

static bool parse_options(invocation *call, export_options *options, GStrv *fields, char **config,
                          GError **error)
{
    g_auto(GStrv) lists = NULL;
    g_autofree char *precision = NULL;
    int order = NOT_GIVEN, divisions = NOT_GIVEN;
    const GOptionEntry entries[] = {
        {"fields", 'f', 0, G_OPTION_ARG_STRING_ARRAY, &lists,
         "Add gradients, wall, or the system's fields: for a gas, temperature, mach, vorticity and "
         "q",
         "LIST"},
        {"order", 'k', 0, G_OPTION_ARG_INT, &order,
         "The order of the cells (the solution's or the mesh's)", "N"},
        {"divisions", 'd', 0, G_OPTION_ARG_INT, &divisions,
         "Write linear cells instead, N along each edge", "N"},
        {"precision", 'p', 0, G_OPTION_ARG_STRING, &precision,
         "Of the fields: single (the default) or double", "NAME"},
        {"config", 'c', 0, G_OPTION_ARG_FILENAME, config,
         "Add the wall fields, by this config and not the solution's", "CASE.ini"},
        {0},
    };
    if (!command_parse(call, entries, 4, INT_MAX, error) ||
        !command_read_fields(lists, precision, fields, &options->precise, error))
        return false;
    options->fields = (const char *const *)*fields;
    return choose_cells(order, divisions, options, error);
}

/* Takes "wall" out of the list. */
static bool asks_for_wall(GStrv fields)
{
    char **kept = fields, **field = fields;
    for (; *field; field++)
        if (g_ascii_strcasecmp(*field, "wall") == 0)
            g_free(*field);
        else
            *kept++ = *field;
    *kept = NULL;
    return kept != field;
}

static bool is_output(const char *argument)
{
    return g_str_has_suffix(argument, ".vtu") || g_str_has_suffix(argument, ".csv") ||
           g_str_has_suffix(argument, ".pvd");
}

/* A name is that of a surface in the mesh, or with a dot in it, of a file. */
static GArray *read_surfaces(const char *mesh, const char *const *names, GError **error)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(facet));
    for (; *names; names++) {
        bool is_file = strchr(*names, '.');
        g_autoptr(GArray) facets =
            is_file ? stl_read(*names, error) : pyfrm_region_read(mesh, *names, error);
        if (!facets) {
            if (!is_file)
                g_prefix_error(error, "%s: ", mesh);
            return NULL;
        }
        g_array_append_vals(all, facets->data, facets->len);
    }
    return g_steal_pointer(&all);
}

static bool export_surfaces(const char *const *words, const export_options *options, GError **error)
{
    const char *mesh = words[0], *output = words[2];
    if (!is_output(output) || g_str_has_suffix(output, ".pvd") || !words[3])
        return fail(error, "usage: riffle export stl MESH SOLUTION OUTPUT.vtu|.csv SURFACE...");
    g_autoptr(stored_solution) stored = stored_open(mesh, words[1], error);
    if (!stored)
        return false;
    if (stored->mesh->dims != 3)
        return fail(error, "%s is 2D; `riffle sampler line` cuts a 2D solution", mesh);
    g_autoptr(GArray) facets = read_surfaces(mesh, words + 3, error);
    g_autoptr(lattice) grid =
        facets ? lattice_on_facets(facets, MAX(options->order, 1), error) : NULL;
    return grid && sample_to_file(stored, grid, options, output, error);
}

static bool export_files(invocation *call, GError **error)
{
    export_options options = {0};
    g_auto(GStrv) fields = NULL;
    g_autofree char *config = NULL;
    if (!parse_options(call, &options, &fields, &config, error))
        return false;

    const char *const *arguments = (const char *const *)call->arguments;
    if (g_str_equal(arguments[0], "stl"))
        return config ? fail(error, "--config is for wall fields, which only a boundary has")
                      : export_surfaces(arguments + 1, &options, error);
    const char *const *solutions = arguments + 2, *const *output = solutions + 1;
    while (*output && !is_output(*output))
        output++;
    bool boundary = g_str_equal(arguments[0], "boundary");
    if (!boundary && !g_str_equal(arguments[0], "volume"))
        return fail(error, "export takes 'volume' or 'boundary' first, or 'stl'; not '%s'",
                    arguments[0]);
    if (!*output)
        return fail(error, "name an output that ends in .vtu, in .pvd for a series, or in .csv for "
                           "a boundary's table");

    size_t count = output - solutions;
    bool series = g_str_has_suffix(*output, ".pvd");
    if (boundary && count > 1 && !g_file_test(output[-1], G_FILE_TEST_EXISTS))
        return fail(error, "there is no solution %s; any boundaries' names come after the output",
                    output[-1]);
    if (options.subdivide && g_str_has_suffix(*output, ".csv"))
        return fail(error, "a table has no cells to divide; --order gives it more points");
    if (count > 1 && !series)
        return fail(error, "%zu solutions make a series, so the output must end in .pvd", count);
    wall_demand demand = asks_for_wall(fields) || config     ? WALL_REQUIRED
                         : g_str_has_suffix(*output, ".csv") ? WALL_IF_POSSIBLE
                                                             : WALL_IF_REFERENCE;
    wall_adder wall = wall_adder_of(demand, arguments[1], config);
    if (boundary) {
        options.boundaries = output + 1;
        options.adder = &wall.adder;
    } else if (output[1]) {
        return fail(error, "'%s' follows the output, which comes last in 'export volume'",
                    output[1]);
    } else if (demand != WALL_IF_REFERENCE) {
        return fail(error, "only a boundary has wall fields, or makes a table; for a table of the "
                           "volume, see 'riffle sampler --help'");
    }

    g_autoptr(mesh_part) mesh = mesh_file_load(arguments[1], &call->world, error);
    if (!mesh)
        return false;
    return series ? export_series(mesh, solutions, count, *output, &options, error)
                  : export_solution(mesh, solutions[0], *output, &options, error);
}

const command export_command = {
    .name = "export",
    .usage = "volume|boundary|stl MESH SOLUTION... OUTPUT.vtu|.pvd|.csv [NAME...]",
    .summary = "Write solutions as VTK files, for ParaView, or a wall as a table",
    .example = "riffle export volume mesh.msh flow-1.0.pyfrs flow.vtu --fields mach,q\n"
               "riffle export volume mesh.msh flow-*.pyfrs flow.pvd\n"
               "riffle export boundary mesh.msh flow-1.0.pyfrs wall.vtu wall\n"
               "riffle export boundary mesh.msh flow-1.0.pyfrs wall.csv wall\n"
               "riffle export stl mesh.msh flow-1.0.pyfrs disc.vtu disc.stl --divisions 4",
    .run = export_files,
};
