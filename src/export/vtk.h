/* VTK's XML files: an unstructured grid (.vtu) in raw binary, and a time series of them (.pvd).
 * Each takes its name only when it is whole. */
#ifndef RIFFLE_EXPORT_VTK_H
#define RIFFLE_EXPORT_VTK_H

#include "base/error.h"
#include "export/cells.h"

#include <stdint.h>

typedef struct {
    const char *name;
    int components;
} vtk_field;

/* All that a grid will hold, which must be known before any of it is written. */
typedef struct {
    int64_t points, cells, cell_points;
    int field_count;
    const vtk_field *fields;
    bool single;               /* the fields' precision; coordinates are always double */
    const char *const *labels; /* NULL, or the NULL-terminated names of the cells' boundaries */
    double time;
    bool linear; /* no cell is a Lagrange one, so the file can suit readers other than VTK's */
} vtk_contents;

typedef struct vtk_grid vtk_grid;

/* Without a path, the grid stays in memory for vtk_grid_take. */
vtk_grid *vtk_grid_new(const char *path, const vtk_contents *contents, GError **error);

/* Appends one element: its points[count][dims], their values[count][every field's components],
 * and its cells. `label` indexes the contents' labels. */
void vtk_grid_add(vtk_grid *grid, const cell_pattern *pattern, int count, int dims,
                  const double *points, const double *values, int label);

/* Fails if a write has, so far. */
bool vtk_grid_check(const vtk_grid *grid, GError **error);
bool vtk_grid_commit(vtk_grid *grid, GError **error);

/* A grid in memory. It owns its members. */
typedef struct {
    int64_t point_count, cell_count;
    double *points;
    int64_t *connectivity, *offsets; /* the second starts with 0 */
    uint8_t *types;
    int32_t *labels; /* or NULL */
    int field_count;
    vtk_field *fields;
    double **values; /* of each field */
} vtk_arrays;

/* In place of a commit. The contents must have been in double precision. */
vtk_arrays *vtk_grid_take(vtk_grid *grid);
void vtk_arrays_free(vtk_arrays *arrays);

/* Removes the file unless it was committed. */
void vtk_grid_free(vtk_grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vtk_grid, vtk_grid_free)

/* Whether XML can hold a name exactly, as it must a file's. */
bool vtk_name_is_text(const char *name);

/* `files` are relative to the folder of `path`. */
bool vtk_series_write(const char *path, const char *const *files, const double *times, size_t count,
                      GError **error);

#endif
