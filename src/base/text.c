#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool is_utf16(const char *bytes, size_t size)
{
    return size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2));
}

char *text_decode(const char *bytes, size_t size)
{
    g_autofree char *converted = NULL;
    if (is_utf16(bytes, size))
        bytes = converted = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!bytes || memchr(bytes, '\0', size))
        return NULL;
    GString *text = g_string_new_len(bytes, (gssize)size);
    if (g_str_has_prefix(text->str, "\xef\xbb\xbf"))
        g_string_erase(text, 0, 3);
    /* Text that is pasted from a web page brings no-break spaces. */
    for (char *c = text->str; *c; c++)
        if (c[0] == '\xc2' && c[1] == '\xa0')
            c[0] = c[1] = ' ';
    return g_string_free(text, false);
}

/* Stops early at what can only be binary. Returns an errno. */
static int read_bytes(FILE *stream, GString *bytes)
{
    char piece[1 << 14];
    while (!feof(stream) && !ferror(stream)) {
        size_t size = fread(piece, 1, sizeof piece, stream);
        g_string_append_len(bytes, piece, (gssize)size);
        if (memchr(piece, '\0', size) && !is_utf16(bytes->str, bytes->len))
            break;
    }
    return ferror(stream) ? errno : 0;
}

char *text_read(const char *path, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    FILE *stream = fopen(g_str_equal(path, "-") ? "/dev/stdin" : path, "r");
    int fault = stream ? read_bytes(stream, bytes) : errno;
    if (stream)
        (void)fclose(stream);
    char *text = fault ? NULL : text_decode(bytes->str, bytes->len);
    if (fault)
        fail(error, "cannot read %s: %s", path, g_strerror(fault));
    else if (!text)
        fail(error, "%s is not text, or is in an encoding other than UTF-8", path);
    return text;
}

void text_append_cell(GString *row, const char *text, const char *separator)
{
    g_autoptr(GString) cell = g_string_new(text);
    if (*text && strchr("=+-@", *text) && text[1])
        g_string_prepend_c(cell, '\'');
    if (strpbrk(text, "\"\r\n") || (*separator && strstr(text, separator))) {
        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(cell, '"'), '"');
    }
    g_string_append(row, cell->str);
}
