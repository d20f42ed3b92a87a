/* A table of numbers under headings, and its text. */
#ifndef RIFFLE_EXPORT_TABLE_H
#define RIFFLE_EXPORT_TABLE_H

#include "base/error.h"

typedef struct {
    GPtrArray *headings; /* a column whose heading is NULL is not written */
    GArray *values;      /* doubles, row after row */
    GPtrArray *flaws;    /* of a table that was read; see number_table_check_column */
} number_table;

number_table *number_table_new(void);
void number_table_free(number_table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(number_table, number_table_free)

void number_table_add_column(number_table *table, const char *heading);
/* x, y and perhaps z. */
void number_table_add_axes(number_table *table, int dims);
/* Such as Velocity_x for one of three components, or Grad_Velocity_xy for one of nine. */
void number_table_add_component(number_table *table, const char *name, int component,
                                int components);

size_t number_table_rows(const number_table *table);
double *number_table_row(const number_table *table, size_t row);
/* The first column with this heading, or -1. */
int number_table_find(const number_table *table, const char *heading);

/* To a file, whole or not at all; or to the standard output if `path` is NULL. An older file
 * with other headings is moved aside. */
bool number_table_write(const number_table *table, const char *path, const char *separator,
                        GError **error);

/* Cells are parted by semicolons, commas, tabs or spaces, and those that hold no number are NaN.
 * After `skip` lines, the rows start at the first that has a number. The headings are the last line
 * above that fits them, or else count from 1. Empty lines, and those that start with # or %, are no
 * rows. "-" is the standard input. */
number_table *number_table_read(const char *path, int skip, GError **error);
/* The same from a path; or with FILE:DATASET, a monitor's table in HDF5. */
number_table *number_table_load(const char *source, GError **error);
/* Refuses a column of such a table if it has a cell that holds digits but is no number. */
bool number_table_check_column(const number_table *table, int column, GError **error);

#endif
