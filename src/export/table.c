#include "export/table.h"

#include "base/atomic_file.h"
#include "base/backup.h"
#include "base/text.h"
#include "base/voice.h"
#include "config/number.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

number_table *number_table_new(void)
{
    number_table *table = g_new(number_table, 1);
    *table = (number_table){g_ptr_array_new_with_free_func(g_free),
                            g_array_new(false, false, sizeof(double)),
                            g_ptr_array_new_with_free_func(g_free)};
    return table;
}

void number_table_free(number_table *table)
{
    if (!table)
        return;
    g_ptr_array_unref(table->headings);
    g_array_unref(table->values);
    g_ptr_array_unref(table->flaws);
    g_free(table);
}

void number_table_add_column(number_table *table, const char *heading)
{
    g_ptr_array_add(table->headings, g_strdup(heading));
}

void number_table_add_axes(number_table *table, int dims)
{
    for (int d = 0; d < dims; d++)
        number_table_add_column(table, (char[]){"xyz"[d], 0});
}

void number_table_add_component(number_table *table, const char *name, int component,
                                int components)
{
    GString *heading = g_string_new(name);
    if (components == 3)
        g_string_append_printf(heading, "_%c", "xyz"[component]);
    else if (components == 9)
        g_string_append_printf(heading, "_%c%c", "xyz"[component / 3], "xyz"[component % 3]);
    else if (components > 1)
        g_string_append_printf(heading, "_%d", component + 1);
    g_ptr_array_add(table->headings, g_strdelimit(g_string_free(heading, false), " \t,;\"", '_'));
}

size_t number_table_rows(const number_table *table)
{
    return table->values->len / MAX(table->headings->len, 1);
}

double *number_table_row(const number_table *table, size_t row)
{
    return &g_array_index(table->values, double, row * table->headings->len);
}

int number_table_find(const number_table *table, const char *heading)
{
    for (guint i = 0; i < table->headings->len; i++)
        if (g_strcmp0(table->headings->pdata[i], heading) == 0)
            return (int)i;
    return -1;
}

/* Of the headings, if `row` is NULL. */
static char *format_row(const number_table *table, const double *row, const char *separator)
{
    GString *line = g_string_new(NULL);
    const char *before = "";
    for (guint i = 0; i < table->headings->len; i++) {
        const char *heading = table->headings->pdata[i];
        if (!heading)
            continue;
        g_string_append(line, before);
        if (row)
            g_string_append(line, number_format(row[i]).text);
        else
            text_append_cell(line, heading, separator);
        before = separator;
    }
    return g_string_free(g_string_append_c(line, '\n'), false);
}

static bool print_table(const number_table *table, const char *separator, FILE *stream)
{
    for (size_t i = 0; i <= number_table_rows(table) && !ferror(stream); i++) {
        g_autofree char *line =
            format_row(table, i ? number_table_row(table, i - 1) : NULL, separator);
        (void)fputs(line, stream);
    }
    return fflush(stream) == 0 && !ferror(stream);
}

/* One with other headings was not made in this way, and may be a monitor's or the user's own. */
static bool keep_other_table(const number_table *table, const char *path, const char *separator,
                             GError **error)
{
    g_autoptr(GMappedFile) older = g_mapped_file_new(path, false, NULL);
    g_autofree char *headings = format_row(table, NULL, separator);
    size_t size = older ? MIN(g_mapped_file_get_length(older), strlen(headings)) : 0;
    if (!size || memcmp(g_mapped_file_get_contents(older), headings, size) == 0)
        return true;
    voice_say(VOICE_REPORT, "Note:     the older %s has other columns, and is moved aside\n", path);
    return backup_move(path, error);
}

bool number_table_write(const number_table *table, const char *path, const char *separator,
                        GError **error)
{
    if (!path)
        return print_table(table, separator, stdout) ||
               fail(error, "cannot write the table: %s", g_strerror(errno));
    g_autoptr(atomic_file) file = atomic_file_new(path, error);
    if (!file)
        return false;
    FILE *stream = fopen(file->temporary, "w");
    bool ok = stream && print_table(table, separator, stream);
    ok &= stream && fclose(stream) == 0;
    return ok ? keep_other_table(table, path, separator, error) && atomic_file_commit(file, error)
              : fail(error, "cannot write %s: %s", path, g_strerror(errno));
}
