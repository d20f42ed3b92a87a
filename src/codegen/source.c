#include "codegen/source.h"

#include <string.h>

/* kernels/backend/, as embedded by the build. */
extern const riffle_source backend_kernels[];
extern const size_t backend_kernels_count;

static const riffle_source *source_find(size_t count, const riffle_source *sources,
                                        const char *name, size_t length)
{
    for (size_t i = 0; i < count; i++)
        if (strlen(sources[i].file) == length && !memcmp(sources[i].file, name, length))
            return &sources[i];
    return NULL;
}

void source_add_library(text *t, const char *file)
{
    const riffle_source *source =
        source_find(backend_kernels_count, backend_kernels, file, strlen(file));
    if (source)
        text_add(t, "%s\n", source->text);
    else
        text_add(t, "#error the backend was built without %s\n", file);
}

void source_start(text *t, const target *device, size_t width)
{
    bool wide = device->real_bytes == sizeof(double);
    text_add(t, "#define RF_SCALAR %s\n#define RF_MASK %s\n", wide ? "double" : "float",
             wide ? "long" : "int");
    text_add(t, "#define RF_LANES %zu\n#define RF_WIDTH %zu\n", device->lanes, width);
    text_add(t, "#define RF_DOUBLE %d\n", wide);
    source_add_library(t, "preamble.cl");
    source_add_library(t, "power.cl");
}

static void line_mark(text *t, const riffle_source *source, long lines_in)
{
    text_add(t, "#line %ld \"", (source->line > 0 ? source->line : 1) + lines_in);
    for (const char *c = source->file ? source->file : "source"; *c; c++) {
        if (*c == '"' || *c == '\\')
            text_add(t, "\\");
        text_add_bytes(t, (unsigned char)*c < ' ' ? "?" : c, 1);
    }
    text_add(t, "\"\n");
}

static const char *blanks_skip(const char *at)
{
    return at + strspn(at, " \t");
}

/* What follows `#include` on a line, or NULL. */
static const char *include_operand(const char *line)
{
    const char *at = blanks_skip(line);
    if (*at != '#' || strncmp(at = blanks_skip(at + 1), "include", 7) != 0)
        return NULL;
    return blanks_skip(at + 7);
}

bool source_includes_files(const char *source)
{
    for (const char *line = source; line; line = strchr(line, '\n'))
        if (include_operand(line += *line == '\n'))
            return true;
    return false;
}

/* The header that a line includes, if it is one of ours; and what follows its name. */
static const riffle_source *include_parse(const char *line, const riffle_code *code,
                                          const char **rest)
{
    const char *at = include_operand(line);
    if (!code || !at || (*at != '"' && *at != '<'))
        return NULL;

    size_t length = strcspn(++at, "\">\n");
    if (at[length] != '"' && at[length] != '>')
        return NULL;
    *rest = at + length + 1;
    return source_find(code->header_count, code->headers, at, length);
}

/* Follows block comments through a line, since an #include within one means nothing. */
static bool comment_is_open(const char *at, const char *end, bool open)
{
    for (; at + 1 < end; at++) {
        if (!open && at[0] == '/' && at[1] == '/')
            break;
        if (!strncmp(at, open ? "*/" : "/*", 2)) {
            open = !open;
            at++;
        }
    }
    return open;
}

bool source_mentions(const char *source, const riffle_code *code, const char *index)
{
    for (size_t i = 0; i < code->header_count; i++)
        if (strstr(code->headers[i].text, index))
            return true;
    return (source && strstr(source, index)) ||
           (code->prelude.text && strstr(code->prelude.text, index));
}

/* Every generator calls a body's entry rf_p and rf_e. */
static void indices_define(text *t, const char *source)
{
    if (strstr(source, SOURCE_POINT_INDEX))
        text_add(t, "#define " SOURCE_POINT_INDEX " ((long)rf_p)\n");
    if (strstr(source, SOURCE_ELEMENT_INDEX))
        text_add(t, "#define " SOURCE_ELEMENT_INDEX " ((long)rf_e)\n");
}

typedef struct includer {
    const riffle_source *source;
    const struct includer *parent;
} includer;

static void source_expand(text *t, const includer *self, const riffle_code *code)
{
    /* A header that reaches itself would find its own guard shut. */
    const riffle_source *source = self->source;
    for (const includer *outer = self->parent; outer; outer = outer->parent)
        if (outer->source == source)
            return;

    const char *line = source->text;
    if (!strncmp(line, "\xEF\xBB\xBF", 3))
        line += 3;
    indices_define(t, line);
    line_mark(t, source, 0);

    bool commented = false, displaced = false;
    for (long number = 0; *line; number++) {
        const char *end = line + strcspn(line, "\n"), *rest = NULL;
        const riffle_source *header = commented ? NULL : include_parse(line, code, &rest);
        if (header) {
            source_expand(t, &(includer){header, self}, code);
            line_mark(t, source, number);
            line = rest;
            displaced = true;
        }
        text_add(t, "%.*s\n", (int)(end - line), line);
        commented = comment_is_open(line, end, commented);

        /* A branch that is skipped takes its #line with it, so say again where we are. */
        const char *start = blanks_skip(line);
        if (displaced && !commented && *start == '#' && *blanks_skip(start + 1) == 'e')
            line_mark(t, source, number + 1);
        line = end + (*end == '\n');
    }
}

void source_add_user(text *t, const riffle_source *source, const riffle_code *code)
{
    if (!source->text)
        return;
    if (t->length && t->data[t->length - 1] != '\n')
        text_add(t, "\n");
    source_expand(t, &(includer){source, NULL}, code);

    size_t lines = 0;
    for (const char *at = text_string(t); (at = strchr(at, '\n')); at++)
        lines++;
    text_add(t, "#line %zu \"generated\"\n", lines + 2);
}

void source_add_dimensions(text *t, size_t vars, size_t groups)
{
    if (groups)
        text_add(t, "[%zu][%zu]", groups, vars / groups);
    else
        text_add(t, "[%zu]", vars);
}

void source_add_subscripts(text *t, size_t var, size_t vars, size_t groups)
{
    if (groups)
        text_add(t, "[%zu][%zu]", var / (vars / groups), var % (vars / groups));
    else
        text_add(t, "[%zu]", var);
}
