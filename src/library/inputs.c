#include "library/inputs.h"

#include "base/shared_file.h"
#include "library/mesh_arrays.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static void close_file(void *descriptor)
{
    close(*(int *)descriptor);
    g_free(descriptor);
}

bool input_path(client *c, keeper *kept, riffle_input input, const char *usual, const char **path,
                GError **error)
{
    if (!input.bytes) {
        *path = keeper_add(kept, g_strdup(input.name), g_free);
        return true;
    }
    const char *name = input.name ? input.name : usual;
    int file = memfd_create("riffle", MFD_CLOEXEC);
    if (file >= 0)
        keeper_add(kept, g_memdup2(&file, sizeof file), close_file);
    if (file < 0 || !shared_file_write(file, input.bytes, input.length, 0))
        return fail_as(error, RIFFLE_ERROR_MEMORY, "cannot keep a copy of %s: %s", name,
                       g_strerror(errno));

    /* A post-action can read this too. */
    *path = keeper_add(kept, g_strdup_printf("/proc/%d/fd/%d", getpid(), file), g_free);
    client_rename(c, *path, name);
    return true;
}

bool input_mesh_path(client *c, keeper *kept, riffle_input input, const riffle_mesh_desc *arrays,
                     bool reads_arrays, const char **path, GError **error)
{
    if (arrays && input.bytes)
        return fail(error, "the mesh is given both as bytes and as arrays");
    if (!arrays && !input.bytes && !input.name)
        return fail(error, "no mesh is given");
    g_autoptr(GString) file = NULL;
    if (arrays) {
        file = reads_arrays ? mesh_arrays_as_gmsh(arrays, error) : g_string_new(NULL);
        if (!file)
            return false;
        input = (riffle_input){input.name, file->str, file->len};
    }
    return input_path(c, kept, input, "the mesh", path, error);
}
