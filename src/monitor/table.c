#include "monitor/table.h"

#include "monitor/settling.h"

void table_monitor_read(const monitor_keys *keys)
{
    keys_read_interval(keys);
    keys_read_numeric_table(keys);
    keys->options->settling = settling_read(keys);
}

void *table_monitor_open(table_monitor *self, const char *const *columns)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "t");
    g_strv_builder_addv(builder, (const char **)columns);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    self->width = g_strv_length(all) - 1;
    if (self->options->dataset && !self->options->unwritten)
        self->dataset = dataset_new(self->host, self->options, columns, self->points);
    if (!self->dataset || self->host->rows)
        self->file = csv_new(self->host, self->options, (const char *const *)all);
    if (self->options->settling)
        settling_start(self->options->settling, self->host, columns);
    return self;
}

bool table_monitor_visit(void *self, GError **error)
{
    table_monitor *table = self;
    if (!monitor_is_due(table->host, table->options))
        return true;

    g_autofree double *values = g_new0(double, table->rows * table->width);
    if (!table->measure(table, values, error))
        return false;
    if (table->options->settling)
        settling_note(table->options->settling, table->host, values, table->rows, table->width);
    if (table->dataset && !dataset_add(table->dataset, values, error))
        return false;
    if (!table->file)
        return true;
    for (size_t row = 0; row < table->rows; row++) {
        csv_add_numbers(table->file, &table->host->clock->t, 1);
        csv_add_numbers(table->file, values + row * table->width, table->width);
        csv_end_row(table->file);
    }
    return csv_flush(table->file, error);
}

void table_monitor_free(void *self)
{
    csv_free(((table_monitor *)self)->file);
    dataset_free(((table_monitor *)self)->dataset);
    g_free(self);
}
