#include "config/number.h"

#include <glib.h>
#include <math.h>
#include <string.h>

void number_print(char *text, size_t size, double value, int precision, char style)
{
    char format[16];
    g_snprintf(format, sizeof format, "%%.%d%c", precision, style);
    g_ascii_formatd(text, (int)size, format, value);
}

number_text number_format(double value)
{
    number_text out;
    if (value == floor(value) && fabs(value) < 1e16) {
        number_print(out.text, sizeof out.text, value, 1, 'f');
        return out;
    }
    for (int digits = 15; digits <= 17; digits++) {
        number_print(out.text, sizeof out.text, value, digits, 'g');
        if (g_ascii_strtod(out.text, NULL) == value)
            break;
    }
    return out;
}

/* Moves past digits, which Python lets an underscore group, and appends them. */
static const char *take_digits(const char *at, GString *plain)
{
    for (; g_ascii_isdigit(*at); at += 1 + (at[1] == '_' && g_ascii_isdigit(at[2])))
        g_string_append_c(plain, *at);
    return at;
}

static const char *take_one_of(const char *at, const char *characters, GString *plain)
{
    if (*at && strchr(characters, *at))
        g_string_append_c(plain, *at++);
    return at;
}

bool number_scan(const char **text, double *value)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    const char *at = take_digits(take_one_of(*text, "+-", plain), plain);
    at = take_digits(take_one_of(at, ".", plain), plain);
    if (*at == 'e' || *at == 'E')
        at = take_digits(take_one_of(take_one_of(at, "eE", plain), "+-", plain), plain);

    bool hexadecimal = g_str_equal(plain->str, "0") && g_ascii_tolower(*at) == 'x';
    char *end = NULL;
    *value = g_ascii_strtod(plain->str, &end);
    if (!plain->len || *end || !isfinite(*value) || hexadecimal)
        return false;
    *text = at;
    return true;
}

bool number_is_plain(const char *text, double *value)
{
    return number_scan(&text, value) && !*text;
}
