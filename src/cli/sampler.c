#include "cli/actions.h"
#include "cli/sampler_sets.h"
#include "config/number.h"
#include "mesh/nodes.h"
#include "results/sample.h"

#include <math.h>
#include <string.h>

enum { USUAL_COUNT = 201 };

/* What the command line says. `axes` is 0 for points, 1 for a line and 2 for a plane. */
typedef struct {
    int axes;
    char *corners[3], *counts, *cut, *precision;
    GStrv lists, fields;
    export_options options;
} request;

static void request_clear(request *r)
{
    for (int i = 0; i < 3; i++)
        g_free(r->corners[i]);
    g_free(r->counts);
    g_free(r->cut);
    g_free(r->precision);
    g_strfreev(r->lists);
    g_strfreev(r->fields);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, request_clear)

static const char *const corner_options[] = {"from", "to", "across"};

static bool parse_request(invocation *call, request *r, GError **error)
{
    GOptionEntry entries[] = {{"fields", 'f', 0, G_OPTION_ARG_STRING_ARRAY, &r->lists,
                               "Further ones, as for export", "LIST"},
                              {"precision", 'p', 0, G_OPTION_ARG_STRING, &r->precision,
                               "Of a .vtu's fields: single (the default) or double", "NAME"},
                              {"count", 'n', 0, G_OPTION_ARG_STRING, &r->counts,
                               "Points along each edge (201)", r->axes == 1 ? "N" : "N[,M]"},
                              {corner_options[0], 0, 0, G_OPTION_ARG_STRING, &r->corners[0],
                               "The first point", "X,Y[,Z]"},
                              {corner_options[1], 0, 0, G_OPTION_ARG_STRING, &r->corners[1],
                               "The end of the edge", "X,Y[,Z]"},
                              {corner_options[2], 0, 0, G_OPTION_ARG_STRING, &r->corners[2],
                               "The end of the other edge from the first point", "X,Y[,Z]"},
                              {"at", 0, 0, G_OPTION_ARG_STRING, &r->cut,
                               "Instead, cut through the whole 3D mesh", "AXIS=VALUE"},
                              {0}};
    entries[(int[]){2, 5, 7}[r->axes]] = (GOptionEntry){0};
    int count = r->axes ? 3 : 4;
    if (!command_parse(call, entries, count, count, error) ||
        !command_read_fields(r->lists, r->precision, &r->fields, &r->options.precise, error))
        return false;
    r->options.fields = (const char *const *)r->fields;

    const char *output = call->arguments[count - 1];
    if (!g_str_has_suffix(output, ".csv") && !g_str_has_suffix(output, ".vtu"))
        return fail(error, "the output comes last, and ends in .csv or .vtu; '%s' does not",
                    output);
    return command_check_output(output, call->arguments, count - 1, error);
}

/* Returns how many numbers there are between commas, or 0 if that is not all there is. They may be
 * in brackets, as in a config. */
static int scan_list(const char *text, int most, double *values)
{
    const char *end = *text == '(' ? ")" : "";
    text += strlen(end);
    for (int count = 0; count < most && number_scan(&text, &values[count]); count++) {
        if (g_str_equal(text, end))
            return count + 1;
        if (*text++ != ',')
            break;
        text += strspn(text, " ");
    }
    return 0;
}

static bool read_counts(const request *r, int counts[2], GError **error)
{
    double given[2] = {USUAL_COUNT, USUAL_COUNT};
    int found = r->counts ? scan_list(r->counts, r->axes, given) : 1;
    given[1] = found == 2 ? given[1] : given[0];
    for (int a = 0; a < 2; a++)
        if (!found || given[a] < 2 || given[a] != floor(given[a]))
            return fail(error, "--count takes %s from 2, not '%s'",
                        r->axes == 1 ? "a whole number" : "one or two whole numbers", r->counts);
    if (given[0] * (r->axes == 2 ? given[1] : 1) > LATTICE_MOST_POINTS)
        return fail(error, "--count asks for more than %d points", LATTICE_MOST_POINTS);
    counts[0] = (int)given[0];
    counts[1] = (int)given[1];
    return true;
}

static bool is_flattened(double corners[3][3])
{
    double along = 0, across = 0, shared = 0;
    for (int d = 0; d < 3; d++) {
        double a = corners[1][d] - corners[0][d], b = corners[2][d] - corners[0][d];
        along += a * a;
        across += b * b;
        shared += a * b;
    }
    return shared * shared > (1 - 1e-12) * along * across;
}

static bool read_corners(const request *r, int dims, double corners[3][3], GError **error)
{
    for (int c = 0; c <= MIN(r->axes, 2); c++) {
        if (!r->corners[c])
            return fail(error, "%s",
                        r->axes == 1 ? "a line needs --from and --to"
                                     : "a plane needs --from, --to and --across; or in 3D, --at");
        if (scan_list(r->corners[c], 3, corners[c]) != dims)
            return fail(error, "--%s takes %d numbers with commas between, not '%s'",
                        corner_options[c], dims, r->corners[c]);
        double length = 0;
        for (int d = 0; d < dims; d++)
            length = hypot(length, corners[c][d] - corners[0][d]);
        if (c && !(length > 0 && length < 1e300))
            return fail(error, "--%s must lie at some distance from --from", corner_options[c]);
    }
    return r->axes == 1 || !is_flattened(corners) ||
           fail(error, "--across must lie off the line through --from and --to");
}

static bool read_cut(const request *r, const mesh_part *mesh, double corners[3][3], GError **error)
{
    const char *text = r->cut;
    double value = 0;
    if (mesh->dims != 3 || r->corners[0] || r->corners[1] || r->corners[2])
        return fail(error, "--at is for a 3D mesh, and replaces --from, --to and --across");
    if (text[0] < 'x' || text[0] > 'z' || text[1] != '=' || !scan_list(text + 2, 1, &value))
        return fail(error, "--at takes an axis and a value, such as z=0.5, not '%s'", text);
    for (int d = 0, edge = 1; d < 3; d++) {
        bool across = d == text[0] - 'x';
        mesh_extent extent = mesh_nodes_extent(mesh, d);
        for (int c = 0; c < 3; c++)
            corners[c][d] = across ? value : c == edge ? extent.high : extent.low;
        edge += !across;
    }
    return true;
}

static lattice *make_lattice(const request *r, const mesh_part *mesh, GError **error)
{
    int counts[2] = {0};
    double corners[3][3] = {{0}};
    bool ok =
        read_counts(r, counts, error) &&
        (r->cut ? read_cut(r, mesh, corners, error) : read_corners(r, mesh->dims, corners, error));
    return ok ? lattice_span(mesh->dims, r->axes, corners, counts) : NULL;
}

static bool sample(invocation *call, int axes, GError **error)
{
    g_auto(request) r = {.axes = axes};
    if (!parse_request(call, &r, error))
        return false;
    char **names = call->arguments;
    g_autoptr(stored_solution) stored = stored_open(names[0], names[1], error);
    if (!stored)
        return false;
    g_autoptr(lattice) grid = axes ? make_lattice(&r, stored->mesh, error)
                                   : lattice_read(names[2], 0, stored->mesh->dims, error);
    return grid && sample_to_file(stored, grid, &r.options, names[call->count - 1], error);
}

static bool sample_points(invocation *call, GError **error)
{
    return sample(call, 0, error);
}

static bool sample_line(invocation *call, GError **error)
{
    return sample(call, 1, error);
}

static bool sample_plane(invocation *call, GError **error)
{
    return sample(call, 2, error);
}

#define LINE_EXAMPLE "riffle sampler line mesh.msh flow.pyfrs wake.csv --from 2,-1 --to 2,1"

static const command actions[] = {
    {"sampler points", "MESH SOLUTION POINTS.csv OUTPUT.csv|.vtu", "Sample at a file's points",
     "riffle sampler points mesh.msh flow.pyfrs taps.csv pressures.csv", .run = sample_points},
    {"sampler line", "MESH SOLUTION OUTPUT.csv|.vtu", "Sample along a line", LINE_EXAMPLE,
     .run = sample_line},
    {"sampler plane", "MESH SOLUTION OUTPUT.csv|.vtu", "Sample across a parallelogram",
     "riffle sampler plane mesh.msh flow.pyfrs cut.vtu --at z=0.5 --fields q\n"
     "riffle sampler plane mesh.msh flow.pyfrs wake.csv --from 1,-1 --to 5,-1 --across 1,1",
     .run = sample_plane},
    {"sampler sample", "MESH SOLUTION", "Print the variables at points, as PyFR does",
     "riffle sampler sample mesh.pyfrm flow.pyfrs --pts taps.csv --format primitive",
     .run = sampler_sample},
    {"sampler add", "MESH.pyfrm POINTS.csv [NAME]", "Store a set of points in a mesh",
     "riffle sampler add mesh.pyfrm taps.csv", .run = sampler_add},
    {"sampler list", "MESH.pyfrm", "List a mesh's sets of points", "riffle sampler list mesh.pyfrm",
     .run = sampler_list},
    {"sampler dump", "MESH.pyfrm NAME", "Print a set's points",
     "riffle sampler dump mesh.pyfrm taps", .run = sampler_dump},
    {"sampler remove", "MESH.pyfrm NAME", "Remove a set", "riffle sampler remove mesh.pyfrm taps",
     .run = sampler_remove},
};

static bool run_sampler(invocation *call, GError **error)
{
    return actions_run(call, actions, G_N_ELEMENTS(actions), error);
}

const command sampler_command = {
    .name = "sampler",
    .usage = "ACTION [OPTION...] MESH ARGUMENT...",
    .summary = "Sample a solution at points, along a line or across a plane",
    .example = LINE_EXAMPLE,
    .parallel = true,
    .run = run_sampler,
};
