#include "base/backup.h"
#include "base/atomic_file.h"
#include "base/path.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

struct backup_tail {
    char *path, *saved;
    size_t heading, kept;
};

static char *free_name(const char *path)
{
    for (int n = 1;; n++) {
        g_autofree char *name = g_strdup_printf("%s.%d", path, n);
        if (!g_file_test(name, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return g_steal_pointer(&name);
    }
}

bool backup_move(const char *path, GError **error)
{
    g_autofree char *target = path_follow_links(path, error);
    if (!target)
        return false;
    g_autofree char *name = free_name(target);
    return path_rename_durably(target, name) ||
           fail(error, "cannot move %s aside: %s", path, g_strerror(errno));
}

backup_tail *backup_tail_cut(const char *path, const char *text, size_t length, size_t heading,
                             size_t kept, GError **error)
{
    g_autofree char *target = path_follow_links(path, error);
    if (!target)
        return NULL;
    g_autofree char *name = free_name(target);
    g_autoptr(GString) lost = g_string_new_len(text, (gssize)heading);
    g_string_append_len(lost, text + kept, (gssize)(length - kept));
    if (!atomic_file_write(name, lost->str, lost->len, error))
        return NULL;
    if (truncate(target, (off_t)kept) != 0) {
        fail(error, "cannot write %s: %s", path, g_strerror(errno));
        (void)g_remove(name);
        return NULL;
    }
    backup_tail *tail = g_new(backup_tail, 1);
    *tail = (backup_tail){g_steal_pointer(&target), g_steal_pointer(&name), heading, kept};
    return tail;
}

static bool is_written_again(const backup_tail *tail)
{
    g_autoptr(GMappedFile) saved = g_mapped_file_new(tail->saved, false, NULL);
    g_autoptr(GMappedFile) now = g_mapped_file_new(tail->path, false, NULL);
    if (!saved || !now || g_mapped_file_get_length(saved) <= tail->heading)
        return false;
    size_t length = g_mapped_file_get_length(saved) - tail->heading;
    return tail->kept + length <= g_mapped_file_get_length(now) &&
           memcmp(g_mapped_file_get_contents(saved) + tail->heading,
                  g_mapped_file_get_contents(now) + tail->kept, length) == 0;
}

void backup_tail_free(backup_tail *tail)
{
    if (!tail)
        return;
    if (is_written_again(tail))
        (void)g_remove(tail->saved);
    g_free(tail->saved);
    g_free(tail->path);
    g_free(tail);
}
