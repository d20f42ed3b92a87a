/* A table that grows in time, in an HDF5 file that may hold others, laid out as PyFR 3.1 does.
 *
 * In memory a record is a time and `width` numbers. Without points, the dataset NAME has a record
 * to a row. With them, NAME is [time][point][number], and NAME_t and NAME_p are its dimension
 * scales. */
#ifndef RIFFLE_IO_H5_TABLE_H
#define RIFFLE_IO_H5_TABLE_H

#include "element/dense.h"
#include "io/h5.h"

typedef struct {
    const char *name;
    const char *label; /* the last dimension's: its columns, with commas between */
    const dense *points;
    size_t width; /* of all points together */
} h5_table;

/* Fails if the path holds a file of another kind. */
bool h5_table_check_path(const char *path, GError **error);
/* Makes the file if there is none. Close it with h5_finish. */
h5_id h5_table_open(const char *path, GError **error);

/* Whether any of its names is in use. */
bool h5_table_is_taken(hid_t file, h5_table table);
/* The number of records; or -1 if what is there has other columns or points, or is no table. */
int64_t h5_table_count(hid_t file, h5_table table);

bool h5_table_create(hid_t file, h5_table table, GError **error);
/* Cuts the table to `first` records, and adds these. */
bool h5_table_write(hid_t file, h5_table table, size_t first, size_t count, const double *records,
                    GError **error);
bool h5_table_read(hid_t file, h5_table table, size_t first, size_t count, double *records,
                   GError **error);

/* The rows and headings that a table would have had in a CSV file. Columns without a label are
 * numbered. */
dense *h5_table_load(hid_t file, const char *name, GStrv *headings, GError **error);

/* Gives whatever has its names another, or with NULL removes that. */
bool h5_table_rename(hid_t file, h5_table table, const char *name, GError **error);

#endif
