/* The solver's one way to fail: set a GError and return false (or NULL). */
#ifndef RIFFLE_BASE_ERROR_H
#define RIFFLE_BASE_ERROR_H

#include <glib.h>
#include <riffle/backend.h>
#include <stdbool.h>

/* Sets a message for the user, and returns false so that callers can `return fail(...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same, with the status that the library is to return. */
bool fail_as(GError **error, riffle_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* That status; or 0 for any other error, where the library goes by what it was asked to do. */
riffle_status fail_status(const GError *error);

#endif
