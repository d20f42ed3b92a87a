#include "batch/save.h"
#include "monitor/writer.h"

/* Collective. The user did not choose this name, so a file that has it may be another case's. */
static char *unused_path(const job *j, const char *folder, const char *kind)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (int copy = 1;; copy++) {
        g_string_printf(name, "%s-%" G_GINT64_FORMAT, kind, j->clock->accepted);
        if (copy > 1)
            g_string_append_printf(name, "-%d", copy);
        g_autofree char *path =
            g_build_filename(folder, g_string_append(name, ".pyfrs")->str, NULL);
        bool taken = g_file_test(path, G_FILE_TEST_EXISTS);
        comm_broadcast(j->world, 0, &taken, sizeof taken);
        if (!taken)
            return g_steal_pointer(&path);
    }
}

char *save_state(const job *j, const char *kind, GError **error)
{
    const monitor_settings *writer = writer_first(j->flow->monitors);
    g_autofree char *path = j->options->episode
                                ? g_strconcat(j->options->folder, "/", kind, ".pyfrs", NULL)
                                : unused_path(j, writer ? writer->basedir : ".", kind);
    return writer_save(&j->host, path, error) ? g_steal_pointer(&path) : NULL;
}
