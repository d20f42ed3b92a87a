/* What the mesh and solution files need of HDF5. Names are paths from `parent`; missing groups are
 * made on writing. Errors name the dataset, and the caller adds the file's path. */
#ifndef RIFFLE_IO_H5_H
#define RIFFLE_IO_H5_H

#include "base/error.h"
#include "io/h5_id.h"

#include <stdint.h>

/* How HDF5 prints this thread's errors. The first call stops that, and the second puts it back. */
typedef struct {
    H5E_auto2_t print;
    void *data;
} h5_printer;
h5_printer h5_silence(void);
void h5_restore(h5_printer printer);

/* Whether a path is a regular file in HDF5's format. */
bool h5_is_file(const char *path);

/* One of these three comes first; each gives a negative id on failure. They silence HDF5's own
 * printing on this thread, take no file locks, and write only what HDF5 1.10 reads. The first also
 * reads the types of HDF5 2.x. */
h5_id h5_open(const char *path, GError **error);
h5_id h5_open_to_write(const char *path, GError **error);
h5_id h5_create(const char *path, GError **error);

/* Closes a written file, whose datasets and groups must be closed already, and unsets the id.
 * A full disk may show only here. */
bool h5_finish(h5_id *file, GError **error);

bool h5_exists(hid_t parent, const char *name);

/* A group's members in alphabetical order; g_strfreev them. */
char **h5_list(hid_t parent, const char *name, GError **error);

/* Opens a dataset that must have `rank` dimensions, and writes them to `dims`. It is refused if
 * they call for more data than the file holds, so they are safe to allocate by. */
h5_id h5_open_dataset(hid_t parent, const char *name, int rank, hsize_t *dims, GError **error);

/* Contiguous; rank 0 is a scalar. */
h5_id h5_create_dataset(hid_t parent, const char *name, hid_t type, int rank, const hsize_t *dims,
                        GError **error);

/* With no rows yet, and room for any number, in chunks of this shape. */
h5_id h5_create_growing(hid_t parent, const char *name, hid_t type, int rank, const hsize_t *chunk,
                        GError **error);

/* Creates a dataset and writes all of it. */
bool h5_write(hid_t parent, const char *name, hid_t type, int rank, const hsize_t *dims,
              const void *data, GError **error);

/* Rows are indices along the first dimension; `type` is that of one value in memory. */
bool h5_read_rows(hid_t dataset, hid_t type, size_t first, size_t count, void *data,
                  GError **error);
bool h5_write_rows(hid_t dataset, hid_t type, size_t first, size_t count, const void *data,
                   GError **error);

/* Reads the listed rows, which ascend, through a buffer of a few megabytes. */
bool h5_gather_rows(hid_t dataset, hid_t type, const int32_t *rows, size_t count, void *data,
                    GError **error);

/* Scalars and lists of strings. Written at fixed length; read at fixed or variable length. */
bool h5_read_integer(hid_t parent, const char *name, int64_t *value, GError **error);
bool h5_write_integer(hid_t parent, const char *name, int64_t value, GError **error);
char *h5_read_string(hid_t parent, const char *name, GError **error);
bool h5_write_string(hid_t parent, const char *name, const char *text, GError **error);
char **h5_read_strings(hid_t parent, const char *name, GError **error);
bool h5_write_strings(hid_t parent, const char *name, char *const *texts, GError **error);

/* An attribute of a dataset. Reading needs `rank` dimensions and writes them; g_free the values. */
void *h5_read_attribute(hid_t dataset, const char *name, hid_t type, int rank, hsize_t *dims,
                        GError **error);
bool h5_write_attribute(hid_t dataset, const char *name, hid_t type, int rank, const hsize_t *dims,
                        const void *data, GError **error);

#endif
