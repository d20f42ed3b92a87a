#include "base/error.h"

#define FAIL_DOMAIN g_quark_from_static_string("riffle")

G_GNUC_PRINTF(3, 0)
static void set(GError **error, riffle_status status, const char *format, va_list args)
{
    g_propagate_error(error, g_error_new_valist(FAIL_DOMAIN, (int)status, format, args));
}

bool fail(GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set(error, RIFFLE_OK, format, args);
    va_end(args);
    return false;
}

bool fail_as(GError **error, riffle_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    set(error, status, format, args);
    va_end(args);
    return false;
}

riffle_status fail_status(const GError *error)
{
    return error->domain == FAIL_DOMAIN ? (riffle_status)error->code : RIFFLE_OK;
}
