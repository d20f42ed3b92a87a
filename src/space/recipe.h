/* Builds the description of an element kernel a line at a time. Strings are copied. */
#ifndef RIFFLE_SPACE_RECIPE_H
#define RIFFLE_SPACE_RECIPE_H

#include "space/engine.h"

typedef struct recipe recipe;

/* The space of one point an element, which every recipe starts with. */
enum { RECIPE_ELEMENT = 0 };

/* The prelude and the bodies must be lanewise (see riffle_element_desc). */
recipe *recipe_new(engine *e, const char *name, size_t elements, const char *prelude);

/* Each returns the number of a new space. */
size_t recipe_points(recipe *r, size_t points);
size_t recipe_faces(recipe *r, riffle_faces *faces);

void recipe_field(recipe *r, riffle_field field);
void recipe_temporary(recipe *r, const char *name, size_t space, size_t vars, size_t groups);
void recipe_scalar(recipe *r, const char *name, double value);

/* `in` and `out` are lists of fields, such as "u, metric". */
void recipe_body(recipe *r, const char *out, const char *in, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* Any other stage; `out`, `matrix` or `in` is NULL where the kind has none. */
void recipe_stage(recipe *r, riffle_stage_kind kind, const char *out, riffle_matrix *matrix,
                  const char *in);

/* The stages between these two form a riffle_loop. */
void recipe_loop(recipe *r, const char *condition, size_t turns);
void recipe_end_loop(recipe *r);

/* Frees the recipe. The engine owns the kernel. */
riffle_kernel *recipe_build(recipe *r);

#endif
