/* Text as people save it, and as spreadsheets take it. */
#ifndef RIFFLE_BASE_TEXT_H
#define RIFFLE_BASE_TEXT_H

#include "base/error.h"

/* From UTF-8, or UTF-16 with a byte-order mark; without that mark, and with plain spaces for
 * no-break ones. NULL if the bytes are binary. Free with g_free. */
char *text_decode(const char *bytes, size_t size);

/* The same for a file, or with "-" for the standard input. */
char *text_read(const char *path, GError **error);

/* Quotes the text if it would not be one cell, and marks it if it would be a formula. */
void text_append_cell(GString *row, const char *text, const char *separator);

#endif
