#include "io/stl.h"

#include "base/text.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { HEADER_BYTES = 84, RECORD_BYTES = 50 };

static uint32_t word_at(const char *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

/* By its length, since many programs start a binary file with "solid" too. */
static bool is_binary(const char *bytes, size_t size)
{
    if (size < HEADER_BYTES)
        return false;
    uint64_t needed = HEADER_BYTES + (uint64_t)RECORD_BYTES * word_at(bytes + HEADER_BYTES - 4);
    return size == needed || (size > needed && memchr(bytes, 0, HEADER_BYTES));
}

static void read_binary(const char *bytes, GArray *facets)
{
    uint32_t count = word_at(bytes + HEADER_BYTES - 4), words[sizeof(facet) / 4];
    for (size_t i = 0; i < count; i++) {
        for (size_t w = 0; w < G_N_ELEMENTS(words); w++)
            words[w] = word_at(bytes + HEADER_BYTES + i * RECORD_BYTES + 4 * w);
        g_array_append_vals(facets, words, 1);
    }
}

typedef struct {
    const char *at;
    size_t line;
} scanner;

static bool take(scanner *s, const char *word)
{
    for (; g_ascii_isspace(*s->at); s->at++)
        s->line += *s->at == '\n';
    bool found = g_ascii_strncasecmp(s->at, word, strlen(word)) == 0;
    s->at += found ? strlen(word) : 0;
    return found;
}

static bool take_point(scanner *s, const char *word, float point[3])
{
    bool ok = take(s, word);
    for (int d = 0; ok && d < 3; d++) {
        char *end = NULL;
        take(s, "");
        point[d] = (float)g_ascii_strtod(s->at, &end);
        ok = end != s->at;
        s->at = end;
    }
    return ok;
}

static bool take_facet(scanner *s, facet *f)
{
    bool ok = take(s, "facet") && take_point(s, "normal", f->normal) && take(s, "outer") &&
              take(s, "loop");
    for (int c = 0; ok && c < 3; c++)
        ok = take_point(s, "vertex", f->corners[c]);
    return ok && take(s, "endloop") && take(s, "endfacet");
}

/* With the rest of its line, which is a name. */
static bool take_heading(scanner *s, const char *word)
{
    bool found = take(s, word);
    s->at += found ? strcspn(s->at, "\r\n") : 0;
    return found;
}

static bool read_text(const char *bytes, size_t size, GArray *facets, GError **error)
{
    g_autofree char *text = text_decode(bytes, size);
    scanner s = {text, 1};
    if (!text || !take_heading(&s, "solid"))
        return fail(error, "not an STL file, or a binary one that is cut short");
    do {
        for (facet f; !take_heading(&s, "endsolid"); g_array_append_val(facets, f))
            if (!take_facet(&s, &f))
                return *s.at ? fail(error, "line %zu is not part of a triangular facet", s.line)
                             : fail(error, "the file ends before its 'endsolid'");
    } while (take_heading(&s, "solid"));
    return !*s.at || fail(error, "line %zu follows 'endsolid', and starts no solid", s.line);
}

bool stl_check(const GArray *facets, GError **error)
{
    for (guint i = 0; i < facets->len; i++)
        for (int k = 0; k < 9; k++)
            if (!isfinite(g_array_index(facets, facet, i).corners[k / 3][k % 3]))
                return fail(error, "a corner of facet %u is not finite", i + 1);
    return facets->len || fail(error, "the surface has no facets");
}

GArray *stl_read(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, error))
        return NULL;
    g_autoptr(GArray) facets = g_array_new(false, false, sizeof(facet));
    bool binary = is_binary(bytes, size);
    if (binary)
        read_binary(bytes, facets);
    if ((binary || read_text(bytes, size, facets, error)) && stl_check(facets, error))
        return g_steal_pointer(&facets);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}
