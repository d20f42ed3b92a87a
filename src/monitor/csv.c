#include "monitor/csv.h"
#include "base/backup.h"
#include "base/text.h"
#include "config/number.h"
#include "monitor/rows.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

struct csv {
    const monitor_host *host;
    const char *path;     /* or NULL */
    backup_tail *dropped; /* the rows that a restart dropped, or NULL */
    int width, time_column;
    int file; /* -1 on other ranks, and before csv_begin */
    off_t size;
    GString *rows;
    bool in_row;
    kept_rows *kept; /* or NULL */
};

static void start_cell(csv *table)
{
    if (table->in_row)
        g_string_append_c(table->rows, ',');
    table->in_row = true;
}

void csv_add_numbers(csv *table, const double *values, size_t count)
{
    rows_add(table->kept, values, count);
    for (size_t i = 0; i < count && table->file >= 0; i++) {
        start_cell(table);
        g_string_append(table->rows, number_format(values[i]).text);
    }
}

static void add_text(csv *table, const char *text)
{
    start_cell(table);
    text_append_cell(table->rows, text, ",");
}

void csv_add_word(csv *table, const char *word, double value)
{
    rows_add(table->kept, &value, 1);
    add_text(table, word);
}

void csv_add_count(csv *table, int64_t count)
{
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, count);
    csv_add_word(table, text, (double)count);
}

void csv_end_row(csv *table)
{
    g_string_append_c(table->rows, '\n');
    table->in_row = false;
}

static bool write_rows(csv *table, GError **error)
{
    for (size_t done = 0; done < table->rows->len;) {
        ssize_t written = write(table->file, table->rows->str + done, table->rows->len - done);
        if (written < 0) {
            fail(error, "cannot write %s: %s", table->path, g_strerror(errno));
            if (done && ftruncate(table->file, table->size) != 0)
                g_prefix_error(error, "a row is cut short; ");
            return false;
        }
        done += written;
    }
    table->size += (off_t)table->rows->len;
    return true;
}

bool csv_flush(csv *table, GError **error)
{
    bool ok = table->file < 0 || write_rows(table, error);
    g_string_truncate(table->rows, 0);
    rows_close(table->kept, table->host->world);
    return comm_agree(table->host->world, ok, error);
}

static bool row_is_after(const char *row, size_t length, int time_column, double limit)
{
    g_autofree char *text = g_strndup(row, length);
    const char *cell = text;
    for (int column = 0; cell && column < time_column; column++) {
        cell = strchr(cell, ',');
        cell = cell ? cell + 1 : NULL;
    }
    double t = 0;
    return cell && number_scan(&cell, &t) && t > limit;
}

/* The length of a table without a torn last line, and without the last rows, from after `limit`. */
static size_t length_up_to(const char *text, size_t length, int time_column, double limit)
{
    while (length) {
        const char *previous_end = memrchr(text, '\n', length - 1);
        size_t start = previous_end ? (size_t)(previous_end + 1 - text) : 0;
        if (text[length - 1] == '\n' &&
            !row_is_after(text + start, length - start, time_column, limit))
            break;
        length = start;
    }
    return length;
}

/* The table's rows hold the header. Without one, only the width can be compared. */
static bool has_same_columns(const csv *table, const char *text, size_t length)
{
    if (table->rows->len)
        return memcmp(text, table->rows->str, MIN(length, table->rows->len)) == 0;
    int width = 1;
    for (size_t i = 0; i < length && text[i] != '\n'; i++)
        width += text[i] == ',';
    return width == table->width;
}

/* Keeps what it should of an older file. */
static bool settle_older_file(csv *table, GError **error)
{
    const monitor_host *host = table->host;
    if (!g_file_test(table->path, G_FILE_TEST_IS_REGULAR))
        return true;
    g_autoptr(GMappedFile) older = g_mapped_file_new(table->path, false, error);
    if (!older)
        return false;
    const char *text = g_mapped_file_get_contents(older);
    size_t length = g_mapped_file_get_length(older);
    if (!length)
        return true;
    if (!host->restart || !has_same_columns(table, text, length))
        return backup_move(table->path, error);

    /* A table that starts with a step's number gives the time at which that step began. */
    double limit = table->time_column ? nextafter(host->clock->t, -INFINITY) : host->clock->t;
    size_t kept = length_up_to(text, length, table->time_column, limit);
    size_t heading = MIN(table->rows->len, kept);
    table->size = (off_t)kept;
    if (kept)
        g_string_truncate(table->rows, 0);
    if (kept == length)
        return true;
    table->dropped = backup_tail_cut(table->path, text, length, heading, kept, error);
    return table->dropped != NULL;
}

static bool open_file(csv *table, GError **error)
{
    if (!settle_older_file(table, error))
        return false;
    table->file = open(table->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return table->file >= 0 || fail(error, "cannot write %s: %s", table->path, g_strerror(errno));
}

csv *csv_new(const monitor_host *host, const monitor_settings *options, const char *const *columns)
{
    csv *table = g_new(csv, 1);
    *table = (csv){host, options->unwritten || options->dataset ? NULL : options->file, .file = -1,
                   .rows = g_string_new(NULL)};
    for (; columns[table->width]; table->width++) {
        if (g_str_equal(columns[table->width], "t"))
            table->time_column = table->width;
        if (options->header)
            add_text(table, columns[table->width]);
    }
    if (options->header)
        csv_end_row(table);
    g_ptr_array_add(host->tables, table);
    if (host->rows) {
        const char *name = options->section;
        name += g_str_has_prefix(name, MONITOR_PREFIX) ? strlen(MONITOR_PREFIX) : 0;
        g_ptr_array_add(host->rows, table->kept = rows_new(name, columns, host->wanted_rows));
    }
    return table;
}

bool csv_begin(csv *table, GError **error)
{
    const comm *world = table->host->world;
    return comm_agree(world, world->rank != 0 || !table->path || open_file(table, error), error) &&
           csv_flush(table, error);
}

void csv_free(csv *table)
{
    if (!table)
        return;
    g_ptr_array_remove(table->host->tables, table);
    if (table->file >= 0)
        close(table->file);
    backup_tail_free(table->dropped);
    g_string_free(table->rows, true);
    g_free(table);
}
