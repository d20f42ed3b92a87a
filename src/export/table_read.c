/* Reads tables as monitors, spreadsheets and people write them. */
#include "export/table.h"

#include "base/text.h"
#include "io/h5_table.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct {
    number_table *table;
    const char *path;
    char separator;   /* a space stands for tabs too */
    GPtrArray *above; /* the cells of each line before the first row */
    long line;
} scanner;

/* A spreadsheet's failed cells start with # too. */
static bool is_comment(const char *line)
{
    return *line == '%' ||
           (*line == '#' && !g_regex_match_simple("^#(N/A|[A-Z/0]+[!?])", line, G_REGEX_RAW, 0));
}

/* In place, and without the spaces at their ends. */
static GPtrArray *split_lines(char *text)
{
    GPtrArray *lines = g_ptr_array_new();
    while (*text) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        while (end > text && end[-1] == ' ')
            end--;
        *end = '\0';
        g_ptr_array_add(lines, text + strspn(text, " "));
        text = next;
    }
    return lines;
}

/* The first of these that enough lines with digits have. A comma may be a decimal one, and a stray
 * tab may stand among spaces. */
static char find_separator(const GPtrArray *lines, guint first)
{
    for (const char *candidate = ";,\t"; *candidate; candidate++) {
        long margin = 0;
        for (guint i = first; i < lines->len; i++)
            if (!is_comment(lines->pdata[i]) && strpbrk(lines->pdata[i], DIGITS))
                margin += !strchr(lines->pdata[i], *candidate) ? -1 : *candidate == '\t' ? 1 : 2;
        if (margin > 0)
            return *candidate;
    }
    return ' ';
}

/* Moves past one cell, and not past its separator. */
static char *take_cell(const char **text, char separator)
{
    GString *cell = g_string_new(NULL);
    const char *at = *text + strspn(*text, " ");
    bool quoted = *at == '"';
    for (at += quoted; *at; at++) {
        if (!quoted && (*at == separator || (separator == ' ' && *at == '\t')))
            break;
        if (quoted && *at == '"' && at[1] != '"') {
            quoted = false;
            continue;
        }
        at += quoted && *at == '"';
        g_string_append_c(cell, *at);
    }
    *text = at;
    return g_strstrip(g_string_free(cell, false));
}

/* Spaces and tabs may come in runs, to line columns up. */
static GPtrArray *split_cells(const char *line, char separator)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    do {
        g_autofree char *cell = take_cell(&line, separator);
        if (*cell || !g_ascii_isspace(separator))
            g_ptr_array_add(cells, g_steal_pointer(&cell));
    } while (*line++);
    return cells;
}

/* Without the empty ones at the end, which spreadsheets add. */
static guint count_cells(const GPtrArray *cells)
{
    guint count = cells->len;
    while (count && !*(char *)cells->pdata[count - 1])
        count--;
    return count;
}

static bool scan_plain(const char *text, double *value)
{
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end != text && !*end;
}

/* It may have a typeset minus, Fortran's exponent, or between semicolons a decimal comma. */
static bool scan_cell(const char *cell, char separator, double *value)
{
    if (scan_plain(cell, value))
        return true;
    g_autoptr(GString) plain = g_string_new(cell);
    g_string_replace(plain, "\u2212", "-", 0);
    g_strdelimit(plain->str, "dD", 'e');
    return scan_plain(separator == ';' ? g_strdelimit(plain->str, ",", '.') : plain->str, value);
}

/* Misspelt ones count, so that a row of them is refused, and not taken for a title. */
static bool has_number(const GPtrArray *cells)
{
    for (guint i = 0; i < cells->len; i++) {
        const char *cell = cells->pdata[i];
        if (scan_cell(cell, ' ', &(double){0}) || (g_ascii_isdigit(cell[strspn(cell, "(+-.")]) &&
                                                   !cell[strspn(cell, DIGITS "eEdD+-.,;() \t")]))
            return true;
    }
    return false;
}

/* A line of units, unlike one of headings, tends to repeat itself or to start with a bracket. */
static bool can_head(const GPtrArray *cells, const GPtrArray *row)
{
    guint count = count_cells(cells);
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++)
        if (!g_hash_table_add(distinct, cells->pdata[i]) || strspn(cells->pdata[i], "(["))
            return false;
    return count >= count_cells(row) && count <= row->len;
}

static void take_headings(scanner *s, const GPtrArray *first_row)
{
    const GPtrArray *names = NULL;
    for (guint i = 0; i < s->above->len; i++)
        names = can_head(s->above->pdata[i], first_row) ? s->above->pdata[i] : names;
    for (guint i = 0; i < count_cells(names ? names : first_row); i++) {
        const char *name = names ? names->pdata[i] : "";
        g_ptr_array_add(s->table->headings,
                        *name ? g_utf8_make_valid(name, -1) : g_strdup_printf("%u", i + 1));
    }
    g_ptr_array_set_size(s->table->flaws, (int)s->table->headings->len);
}

static void note_flaw(const scanner *s, guint column, const char *cell)
{
    g_autofree char *head = g_strndup(cell, 40), *shown = g_strescape(head, "");
    s->table->flaws->pdata[column] =
        g_strdup_printf("%s:%ld: '%s' is not a number%s", s->path, s->line, shown,
                        strchr(cell, ',') ? "; write decimals with a point" : "");
}

static bool take_row(scanner *s, const GPtrArray *cells, GError **error)
{
    if (!s->table->headings->len)
        take_headings(s, cells);
    guint width = s->table->headings->len;
    if (cells->len < width || count_cells(cells) > width)
        return fail(error,
                    "%s:%ld: this line has %u cells, and the first row has %u; start a "
                    "remark with #",
                    s->path, s->line, count_cells(cells), width);
    for (guint i = 0; i < width; i++) {
        double value;
        if (!scan_cell(cells->pdata[i], s->separator, &value)) {
            value = NAN;
            if (strpbrk(cells->pdata[i], DIGITS) && !s->table->flaws->pdata[i])
                note_flaw(s, i, cells->pdata[i]);
        }
        g_array_append_val(s->table->values, value);
    }
    return true;
}

static bool repeats_headings(const number_table *table, const GPtrArray *cells)
{
    return table->headings->len && g_str_equal(cells->pdata[0], table->headings->pdata[0]) &&
           !has_number(cells);
}

static bool take_line(scanner *s, const char *line, GError **error)
{
    g_autoptr(GPtrArray) cells = split_cells(line + is_comment(line), s->separator);
    if (!count_cells(cells) || repeats_headings(s->table, cells))
        return true;
    if (s->table->values->len || has_number(cells))
        return is_comment(line) || take_row(s, cells, error);
    g_ptr_array_add(s->above, g_steal_pointer(&cells));
    return true;
}

number_table *number_table_read(const char *path, int skip, GError **error)
{
    g_autofree char *text = text_read(path, error);
    if (!text)
        return NULL;
    g_autoptr(GPtrArray) lines = split_lines(text);
    g_autoptr(GPtrArray) above = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(number_table) table = number_table_new();
    scanner s = {table, path, find_separator(lines, MAX(skip, 0)), above, MAX(skip, 0)};
    while (s.line < lines->len)
        if (!take_line(&s, lines->pdata[s.line++], error))
            return NULL;
    bool ok = table->values->len || fail(error, "%s has no rows of numbers", path);
    return ok ? g_steal_pointer(&table) : NULL;
}

static number_table *read_dataset(const char *path, const char *name, GError **error)
{
    g_auto(GStrv) headings = NULL;
    g_auto(h5_id) file = h5_open(path, error);
    g_autoptr(dense) rows = file < 0 ? NULL : h5_table_load(file, name, &headings, error);
    if (!rows) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    number_table *table = number_table_new();
    for (char **heading = headings; *heading; heading++)
        number_table_add_column(table, *heading);
    g_array_append_vals(table->values, rows->values, rows->rows * rows->cols);
    g_ptr_array_set_size(table->flaws, rows->cols);
    return table;
}

number_table *number_table_load(const char *source, GError **error)
{
    if (h5_is_file(source)) {
        fail(error, "%s is in HDF5; if it holds a monitor's table, name that as %s:DATASET", source,
             source);
        return NULL;
    }
    const char *colon = g_file_test(source, G_FILE_TEST_EXISTS) ? NULL : strrchr(source, ':');
    g_autofree char *path = colon ? g_strndup(source, colon - source) : NULL;
    return colon ? read_dataset(path, colon + 1, error) : number_table_read(source, 0, error);
}

bool number_table_check_column(const number_table *table, int column, GError **error)
{
    return !table->flaws->pdata[column] || fail(error, "%s", (char *)table->flaws->pdata[column]);
}
