/* Older outputs that are in the way go to the first free name of PATH.1, PATH.2 and so on. */
#ifndef RIFFLE_MONITOR_BACKUP_H
#define RIFFLE_MONITOR_BACKUP_H

#include "base/error.h"

bool backup_move(const char *path, GError **error);
/* Leaves the file where it is, and saves its `contents`. The caller frees the copy's name. */
char *backup_copy(const char *path, const char *contents, size_t length, GError **error);
/* Removes the copy if the file once more starts with all of it. */
void backup_remove_if_contained(const char *backup, const char *path);

#endif
