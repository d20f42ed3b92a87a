/* Pieces of device source that every generator needs. Generated names start with rf_ or RF_. */
#ifndef OPENCL_SOURCE_H
#define OPENCL_SOURCE_H

#include "opencl/context.h"
#include "opencl/text.h"

/* Starts a program with kernels/backend/preamble.cl. `real` is a vector of `width` lanes, which is
 * 1 or the context's lanes. */
void source_add_preamble(text *t, const riffle_context *context, size_t width);
/* Adds a file of kernels/backend/, such as "product.cl". */
void source_add_library(text *t, const char *file);
/* Adds a caller's source so that build errors cite its file and lines, with `#include "x"` replaced
 * by the header x of `code`. Does nothing for a NULL text. `code` may be NULL. */
void source_add_user(text *t, const riffle_source *source, const riffle_code *code);
/* Whether a whole program leaves an #include for the compiler to find on disk. */
bool source_includes_files(const char *source);
/* Adds the dimensions of `vars` variables, "[6]" or "[2][3]", and the subscripts of one of them. */
void source_add_dimensions(text *t, size_t vars, size_t groups);
void source_add_subscripts(text *t, size_t var, size_t vars, size_t groups);

/* Refuses what cannot name a variable in a body. `what` starts the message. */
riffle_status source_check_name(riffle_context *context, const char *what, const char *name);
/* Refuses headers that lack a name or a text. */
riffle_status source_check_code(riffle_context *context, const riffle_code *code);

#endif
