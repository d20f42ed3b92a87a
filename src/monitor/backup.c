#include "monitor/backup.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static char *free_name(const char *path)
{
    for (int n = 1;; n++) {
        g_autofree char *name = g_strdup_printf("%s.%d", path, n);
        if (!g_file_test(name, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&name);
    }
}

bool backup_move(const char *path, GError **error)
{
    g_autofree char *name = free_name(path);
    return g_rename(path, name) == 0 ||
           fail(error, "cannot move %s aside: %s", path, g_strerror(errno));
}

char *backup_copy(const char *path, const char *contents, size_t length, GError **error)
{
    g_autofree char *name = free_name(path);
    return g_file_set_contents(name, contents, (gssize)length, error) ? g_steal_pointer(&name)
                                                                      : NULL;
}

void backup_remove_if_contained(const char *backup, const char *path)
{
    g_autoptr(GMappedFile) older = g_mapped_file_new(backup, false, NULL);
    g_autoptr(GMappedFile) newer = g_mapped_file_new(path, false, NULL);
    size_t length = older ? g_mapped_file_get_length(older) : 0;
    if (length && newer && length <= g_mapped_file_get_length(newer) &&
        !memcmp(g_mapped_file_get_contents(older), g_mapped_file_get_contents(newer), length))
        (void)g_remove(backup);
}
