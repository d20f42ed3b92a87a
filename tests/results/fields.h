/* Solution files that hold given functions of space, made and judged without a device. */
#ifndef TESTS_RESULTS_FIELDS_H
#define TESTS_RESULTS_FIELDS_H

#include "support/cases.h"

/* Sets each field of a file. In 2D, x[2] is zero. */
typedef void field_function(int dims, const double x[3], double *values);

/* A gas whose conservative variables are quadratic. In 2D it does not move along z. */
field_function quadratic_gas;

/* An Euler case of order 2, for a mesh whose sides are periodic or all called `wall`. */
extern const char fields_config[];

typedef struct {
    const char *mesh, *name;
    field_function *function;
    int order;
    const char *fields; /* for an average, with commas between; NULL for a gas's state */
    const char *config; /* fields_config by default */
    const char *range;  /* of an average, whose section is [soln-plugin-tavg] */
    bool left_half;     /* only the elements up to x = 0.5 */
} field_file;

void fields_write_mesh(const sandbox *box, const char *name, boxmesh mesh);
/* At t = 1.5. */
void fields_write(const sandbox *box, field_file file);

/* The largest difference from a function, over a file's solution points. */
double fields_error(const sandbox *box, const char *mesh, const char *name, field_function *exact);

/* Every row of wall.csv has this value under a heading. */
void assert_all_of_wall(const sandbox *box, const char *heading, double value);
/* The sum over its rows of the area times one or two columns. */
double wall_integral(const sandbox *box, const char *heading, const char *factor);

#endif
