/* Vectors of three components, as values. In 2D the third is zero. */
#ifndef RIFFLE_ELEMENT_VECTOR_H
#define RIFFLE_ELEMENT_VECTOR_H

#include <math.h>

typedef struct {
    double at[3];
} vector;

static inline vector vector_of(const double *values, int dims)
{
    return (vector){{values[0], values[1], dims == 3 ? values[2] : 0}};
}

static inline double vector_dot(vector a, vector b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline double vector_length(vector a)
{
    return sqrt(vector_dot(a, a));
}

/* a + scale * b */
static inline vector vector_plus(vector a, double scale, vector b)
{
    return (vector){
        {a.at[0] + scale * b.at[0], a.at[1] + scale * b.at[1], a.at[2] + scale * b.at[2]}};
}

static inline vector vector_times(double scale, vector a)
{
    return (vector){{scale * a.at[0], scale * a.at[1], scale * a.at[2]}};
}

static inline vector vector_cross(vector a, vector b)
{
    return (vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                     a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

#endif
