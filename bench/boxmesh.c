/* Writes a Gmsh mesh of [-pi, pi]^3, or of the square, for benchmarks. */
#include "support/boxmesh.h"

#include <stdlib.h>

#define USAGE "hex|pri|pyr|tet|quad|tri CELLS_PER_SIDE OUT.msh"

static bool run(int argc, char **argv, GError **error)
{
    boxmesh box = {0};
    gboolean mixed = false, walls = false, any_bases = false;
    int seed = 0;
    const GOptionEntry options[] = {
        {"order", 0, 0, G_OPTION_ARG_INT, &box.order, "Geometric order (1)", "N"},
        {"warp", 0, 0, G_OPTION_ARG_DOUBLE, &box.warp, "Displace nodes smoothly, such as by 0.2",
         "SLOPE"},
        {"any-bases", 0, 0, G_OPTION_ARG_NONE, &any_bases, "Let that warp pyramids' bases", NULL},
        {"jitter", 0, 0, G_OPTION_ARG_DOUBLE, &box.jitter,
         "Displace nodes at random, such as by 0.1", "CELLS"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Shuffle and rotate the elements", "N"},
        {"mixed", 0, 0, G_OPTION_ARG_NONE, &mixed, "Use every type of the same dimension", NULL},
        {"walls", 0, 0, G_OPTION_ARG_NONE, &walls, "Name every side 'wall', not periodic", NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(USAGE);
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    gint64 cells;
    if (argc != 4 || !shape_from_name(argv[1], &box.shape) || box.shape == SHAPE_LINE ||
        !g_ascii_string_to_signed(argv[2], 10, 1, INT32_MAX, &cells, NULL))
        return fail(error, "usage: boxmesh [OPTION...] " USAGE);

    box.cells[0] = (int)cells;
    box.mixed = mixed;
    box.any_bases = any_bases;
    box.seed = (uint32_t)seed;
    for (int d = 0; walls && d < 3; d++)
        box.sides[d][0] = box.sides[d][1] = "wall";
    return boxmesh_write(&box, argv[3], error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (run(argc, argv, &error))
        return EXIT_SUCCESS;
    g_printerr("boxmesh: %s\n", error->message);
    return EXIT_FAILURE;
}
