/* Lets HDF5 1.x read what 2.x wrote. The file is mapped privately and its types are marked as older
 * there, so it stays as it is, and only the few pages with headers are copied. */
#ifndef RIFFLE_IO_H5_NEWER_H
#define RIFFLE_IO_H5_NEWER_H

#include "io/h5_id.h"

/* Opens that view of a file which is open for reading. Negative if the file needs none, or if none
 * can be made; reading a type that is too new then says what to do. */
h5_id h5_newer_open(hid_t file, const char *path);

/* Opens any file through such a copy, unchanged. Negative on failure. */
h5_id h5_image_open(const char *path);

#endif
