/* Older outputs that are in the way go to the first free name of PATH.1, PATH.2 and so on. If PATH
 * is a link it stays, and they go beside its target. */
#ifndef RIFFLE_BASE_BACKUP_H
#define RIFFLE_BASE_BACKUP_H

#include "base/error.h"

bool backup_move(const char *path, GError **error);

/* The end of a file, set aside. */
typedef struct backup_tail backup_tail;

/* Cuts a file, whose contents are `text`, to `kept` bytes. What it loses is saved first, below a
 * copy of its first `heading` bytes. */
backup_tail *backup_tail_cut(const char *path, const char *text, size_t length, size_t heading,
                             size_t kept, GError **error);
/* Removes the saved end if the file has all of it again. */
void backup_tail_free(backup_tail *tail);

#endif
