#include "config/document.h"

#include "base/text.h"

#include <string.h>

enum { MOST_PROBLEMS_SHOWN = 50, LONGEST_PROBLEM = 400 };

typedef struct {
    int line;
    char *text;
} problem;

static void problem_clear(void *data)
{
    g_free(((problem *)data)->text);
}

static void entry_free(void *data)
{
    entry *e = data;
    g_free(e->key);
    g_string_free(e->raw, true);
    g_free(e->value);
    g_free(e->fault);
    g_free(e);
}

static void section_free(void *data)
{
    section *s = data;
    g_free(s->name);
    g_hash_table_unref(s->by_key);
    g_ptr_array_unref(s->entries);
    g_hash_table_unref(s->known_set);
    g_ptr_array_unref(s->known_keys);
    g_free(s);
}

void document_free(document *doc)
{
    g_free(doc->name);
    g_hash_table_unref(doc->by_name);
    g_ptr_array_unref(doc->sections);
    g_array_unref(doc->problems);
    g_free(doc);
}

section *document_find(const document *doc, const char *name)
{
    return g_hash_table_lookup(doc->by_name, name);
}

static section *add_section(document *doc, const char *name, int line)
{
    section *s = g_new(section, 1);
    *s = (section){.owner = doc,
                   .name = g_strdup(name),
                   .line = line,
                   .entries = g_ptr_array_new_with_free_func(entry_free),
                   .by_key = g_hash_table_new(g_str_hash, g_str_equal),
                   .known_keys = g_ptr_array_new_with_free_func(g_free),
                   .known_set = g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(doc->sections, s);
    g_hash_table_insert(doc->by_name, g_strdup(name), s);
    return s;
}

section *document_section(document *doc, const char *name)
{
    section *s = document_find(doc, name);
    s = s ? s : add_section(doc, name, 0);
    s->used = true;
    return s;
}

entry *section_set(section *s, const char *key, const char *raw)
{
    entry *e = g_hash_table_lookup(s->by_key, key);
    if (!e) {
        e = g_new(entry, 1);
        *e = (entry){.key = g_strdup(key), .raw = g_string_new(NULL)};
        g_ptr_array_add(s->entries, e);
        g_hash_table_insert(s->by_key, e->key, e);
    }
    g_string_assign(e->raw, raw);
    return e;
}

char *document_printable(char *text)
{
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return g_utf8_make_valid(text, -1);
}

void document_problem(document *doc, int line, const char *format, ...)
{
    char text[LONGEST_PROBLEM];
    va_list args;
    va_start(args, format);
    g_vsnprintf(text, sizeof text, format, args);
    va_end(args);

    problem found = {line, document_printable(text)};
    g_array_append_val(doc->problems, found);
}

static int compare_lines(const void *a, const void *b)
{
    /* Problems without a line come last, since they often follow from the others. */
    unsigned first = ((const problem *)a)->line - 1U, second = ((const problem *)b)->line - 1U;
    return (first > second) - (first < second);
}

bool document_verdict(document *doc, GError **error)
{
    guint count = doc->problems->len;
    if (!count)
        return true;

    g_array_sort(doc->problems, compare_lines);
    g_autoptr(GString) text = g_string_new(NULL);
    if (count > 1)
        g_string_printf(text, "%s has %u problems:", doc->name, count);
    for (guint i = 0; i < MIN(count, MOST_PROBLEMS_SHOWN); i++) {
        const problem *p = &g_array_index(doc->problems, problem, i);
        g_string_append_printf(text, "%s%s", count > 1 ? "\n" : "", doc->name);
        if (p->line)
            g_string_append_printf(text, ":%d", p->line);
        g_string_append_printf(text, ": %s", p->text);
    }
    if (count > MOST_PROBLEMS_SHOWN)
        g_string_append_printf(text, "\n... and %u more", count - MOST_PROBLEMS_SHOWN);
    return fail(error, "%s", text->str);
}

static void write_entry(GString *text, const entry *e)
{
    bool like_comment = *e->raw->str == '#' || *e->raw->str == ';';
    g_string_append_printf(text, "%s =%s", e->key, like_comment ? "" : " ");
    for (const char *c = e->raw->str; *c; c++) {
        g_string_append_c(text, *c);
        if (*c == '\n')
            g_string_append_c(text, '\t');
    }
    g_string_append_c(text, '\n');
}

char *document_write(const document *doc)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < doc->sections->len; i++) {
        const section *s = doc->sections->pdata[i];
        if (!s->line && !s->entries->len)
            continue;
        g_string_append_printf(text, "[%s]\n", s->name);
        for (guint j = 0; j < s->entries->len; j++)
            write_entry(text, s->entries->pdata[j]);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}

/* No INI library has Python's rule of indentation, its comments and lines of any length. */
typedef struct {
    document *doc;
    const char *rest;
    int line, items;
    section *section;
    entry *entry;
    size_t key_indent;
} scanner;

static char *take_line(scanner *f)
{
    size_t length = strcspn(f->rest, "\r\n");
    char *line = g_strndup(f->rest, length);
    f->rest += length;
    f->rest += *f->rest == '\r';
    f->rest += *f->rest == '\n';
    f->line++;
    for (char *c = line; *c; c++)
        if ((*c == '#' || *c == ';') && (c == line || g_ascii_isspace(c[-1]))) {
            *c = '\0';
            break;
        }
    return g_strchomp(line);
}

static void start_section(scanner *f, char *text)
{
    char *close = strrchr(text, ']');
    /* Python passes over what follows the bracket, but a key there would be lost. */
    if (!close || (!strchr("#;", close[1]) && strchr(close, '=')))
        document_problem(f->doc, f->line, "'%.60s' should be a section's name in brackets", text);
    if (close)
        *close = '\0';

    const char *name = g_strstrip(text + 1);
    f->entry = NULL;
    f->section = document_find(f->doc, name);
    if (!f->section)
        f->section = add_section(f->doc, name, f->line);
    else if (!g_str_equal(name, "DEFAULT"))
        document_problem(f->doc, f->line, "[%.80s] appears twice; the first is on line %d", name,
                         f->section->line);
}

static void start_entry(scanner *f, char *text)
{
    size_t key_length = strcspn(text, "=:");
    if (!key_length || !text[key_length]) {
        document_problem(
            f->doc, f->line,
            "'%.60s' should be 'key = value'; indent it if it continues the line above", text);
        return;
    }
    if (!f->section) {
        document_problem(f->doc, f->line, "'%.60s' comes before the first [section]", text);
        return;
    }
    text[key_length] = '\0';
    const char *value = g_strchug(text + key_length + 1), *key = g_strchomp(text);
    const entry *first = g_hash_table_lookup(f->section->by_key, key);
    if (first)
        document_problem(f->doc, f->line, "[%.80s] has '%.80s' twice; the first is on line %d",
                         f->section->name, key, first->line);
    f->entry = section_set(f->section, key, value);
    f->entry->line = f->line;
}

static void scan_line(scanner *f)
{
    g_autofree char *line = take_line(f);
    size_t indent = strspn(line, " \t\f\v");
    char *text = line + indent;
    if (!*text)
        return;

    bool is_text = g_utf8_validate(text, -1, NULL);
    if (is_text && f->entry && indent > f->key_indent) {
        g_string_append(g_string_append_c(f->entry->raw, '\n'), text);
        return;
    }
    f->items++;
    if (!is_text) {
        document_problem(f->doc, f->line, "this line is not UTF-8; save the file as UTF-8");
    } else if (*text == '[') {
        start_section(f, text);
    } else {
        f->key_indent = indent;
        start_entry(f, text);
    }
}

document *document_parse(const char *name, const char *bytes, size_t size, GError **error)
{
    if (size > DOCUMENT_MAX_BYTES) {
        fail(error, "%s is too large for a config (over %d MiB)", name, DOCUMENT_MAX_BYTES >> 20);
        return NULL;
    }
    g_autofree char *text = text_decode(bytes, size);
    if (!text) {
        fail(error, "%s is not a config: it is binary, or text in an encoding other than UTF-8",
             name);
        return NULL;
    }
    if (g_str_has_prefix(text, "$MeshFormat")) {
        fail(error, "%s is a Gmsh mesh, not a config; give the mesh first", name);
        return NULL;
    }

    g_autoptr(document) doc = g_new(document, 1);
    *doc = (document){.name = g_strdup(name),
                      .sections = g_ptr_array_new_with_free_func(section_free),
                      .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .problems = g_array_new(false, false, sizeof(problem))};
    g_array_set_clear_func(doc->problems, problem_clear);

    scanner f = {.doc = doc, .rest = text};
    while (*f.rest && f.items <= DOCUMENT_MAX_ITEMS)
        scan_line(&f);
    if (f.items > DOCUMENT_MAX_ITEMS)
        fail(error, "%s has more than %d sections and keys", name, DOCUMENT_MAX_ITEMS);
    else if (!doc->sections->len)
        fail(error, "%s is not a config: it has no [section]", name);
    else
        return g_steal_pointer(&doc);
    return NULL;
}
