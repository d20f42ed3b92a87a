/* A group of a .pyfrm in which users keep datasets by name. Errors leave the mesh's path to the
 * caller, and a change is atomic. */
#ifndef RIFFLE_IO_PYFRM_STORE_H
#define RIFFLE_IO_PYFRM_STORE_H

#include "io/pyfrm_file.h"

typedef struct {
    const char *group;
    const char *noun, *command; /* for messages: what it holds one of, and what adds one */
} pyfrm_store;

/* Sorted, and perhaps none. */
GStrv pyfrm_store_list(const pyfrm_store *store, const char *path, GError **error);

/* Opens the file, and in it a dataset as h5_open_dataset does. The caller closes both. */
h5_id pyfrm_store_open(const pyfrm_store *store, const char *path, const char *name,
                       pyfrm_file **file, int rank, hsize_t *dims, GError **error);

typedef bool pyfrm_store_writer(hid_t file, const char *place, const void *item, GError **error);

/* Replaces any of that name. */
bool pyfrm_store_add(const pyfrm_store *store, const char *path, const char *name,
                     pyfrm_store_writer *write, const void *item, GError **error);
bool pyfrm_store_remove(const pyfrm_store *store, const char *path, const char *name,
                        GError **error);

#endif
