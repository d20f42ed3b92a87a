#include "results/plot.h"

#include "cli/command.h"

#include <limits.h>
#include <math.h>

static bool run_plot(invocation *call, GError **error)
{
    g_autofree char *x = NULL, *title = NULL;
    g_auto(GStrv) lists = NULL;
    gboolean logarithmic = false;
    double from = -INFINITY, to = INFINITY;
    const GOptionEntry entries[] = {
        {"x", 'x', 0, G_OPTION_ARG_FILENAME, &x, "The column along the bottom", "HEADING"},
        {"y", 'y', 0, G_OPTION_ARG_FILENAME_ARRAY, &lists,
         "The columns of one panel; repeat it for more", "LIST"},
        {"log", 'l', 0, G_OPTION_ARG_NONE, &logarithmic, "Use logarithmic y axes", NULL},
        {"from", 0, 0, G_OPTION_ARG_DOUBLE, &from, "Leave out the rows below this x", "X"},
        {"to", 0, 0, G_OPTION_ARG_DOUBLE, &to, "Leave out the rows above this x", "X"},
        {"title", 't', 0, G_OPTION_ARG_FILENAME, &title, "A line above the panels", "TEXT"},
        {0},
    };
    if (!command_parse(call, entries, 2, INT_MAX, error))
        return false;
    size_t count = call->count - 1;
    const char *output = call->arguments[count];
    if (!g_str_has_suffix(output, ".svg") && !g_str_has_suffix(output, ".png"))
        return fail(error, "the picture comes last, and ends in .svg or .png; '%s' does not",
                    output);
    if (!command_check_output(output, call->arguments, count, error))
        return false;
    plot_options options = {x, lists, logarithmic, from, to};
    g_autoptr(GPtrArray) panels = plot_panels(call->arguments, count, &options, error);
    return panels && figure_write(panels, title, output, error);
}

const command plot_command = {
    .name = "plot",
    .usage = "TABLE.csv... PICTURE.svg|.png",
    .summary = "Draw a monitor's table, a residual history, a wall or a polar",
    .example =
        "riffle plot convergence.csv convergence.svg\n"
        "riffle plot history.h5:wing/forces forces.svg\n"
        "riffle plot coarse/forces.csv fine/forces.csv forces.png -y Cl -y Cdp,Cdf --from 50",
    .run = run_plot,
};
