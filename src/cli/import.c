#include "cli/command.h"
#include "io/gmsh.h"
#include "io/pyfrm.h"

#include <stdio.h>

static bool run_import(invocation *call, GError **error)
{
    gboolean rational = false;
    const GOptionEntry options[] = {{"rational-pyramids", 0, 0, G_OPTION_ARG_NONE, &rational,
                                     "Make pyramids conserve, and curved ones keep a uniform "
                                     "stream; PyFR cannot then run the mesh",
                                     NULL},
                                    {0}};
    if (!command_parse(call, options, 2, 2, error))
        return false;
    const char *source = call->arguments[0], *target = call->arguments[1];
    /* A slip of the arguments must not replace the Gmsh file, or a config. */
    if (!g_str_has_suffix(target, ".pyfrm"))
        return fail(error, "the output's name, %s, must end in .pyfrm", target);

    g_autoptr(mesh) whole = gmsh_read_file_as(source, rational, error);
    if (!whole)
        g_prefix_error(error, "%s: ", source);
    if (!whole || !pyfrm_write(whole, target, error))
        return false;
    printf("Wrote %s: %" G_GINT64_FORMAT " elements, UUID %s\n", target,
           mesh_part_global_count(whole->part), whole->part->uuid);
    if (whole->part->rational_pyramids)
        printf("Its pyramids are rational\n");
    for (guint i = 0; i < whole->periodic->len; i++) {
        const mesh_periodic *pair = &g_array_index(whole->periodic, mesh_periodic, i);
        if (!pair->turn)
            continue;
        g_autofree char *rotation = mesh_rotation_describe(&whole->part->rotations[pair->turn - 1]);
        printf("The periodic pair \"%s\" is rotated by %s\n", pair->name, rotation);
    }
    return true;
}

const command import_command = {
    .name = "import",
    .usage = "MESH.msh MESH.pyfrm",
    .summary = "Check a Gmsh mesh and convert it to PyFR's format",
    .example = "riffle import cylinder.msh cylinder.pyfrm",
    .run = run_import,
};
