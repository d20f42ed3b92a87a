/* The flow at given points. */
#include "base/voice.h"
#include "io/pyfrm_points.h"
#include "monitor/flow.h"
#include "monitor/table.h"
#include "space/samples.h"

#include <string.h>

typedef struct {
    dense *points; /* count x dims */
    location *found;
    bool primitive, gradients;
} sampler_settings;

typedef struct {
    table_monitor table;
    samples *samples;
} sampler;

static void settings_free(void *data)
{
    sampler_settings *own = data;
    dense_free(own->points);
    g_free(own->found);
    g_free(own);
}

/* A list, or the name of a set in the mesh. */
static dense *read_points(const monitor_keys *keys)
{
    section *s = keys->section;
    const char *mesh = keys->reader->context->mesh_path;
    const char *text = value_optional(s, "samp-pts");
    if (!mesh || !text || !g_regex_match_simple("^\\w+\\z", text, G_REGEX_RAW, 0))
        return value_points(s, "samp-pts", keys->config->dims);
    g_autoptr(GError) error = NULL;
    dense *points = pyfrm_points_read(mesh, text, &error);
    if (error)
        value_problem(s, "samp-pts", "%s", error->message);
    return points;
}

static void sampler_read(const monitor_keys *keys)
{
    section *s = keys->section;
    sampler_settings *own = reader_keep(keys->reader, g_new0(sampler_settings, 1), settings_free);
    keys->options->own = own;
    table_monitor_read(keys);
    own->points = read_points(keys);
    own->primitive =
        value_choice(s, "format", "primitive", CHOICES("primitive", "conservative")) == 0;
    own->gradients = value_flag(s, "sample-gradients", "false");
}

static bool sampler_check(const monitor_settings *options, const comm *world, const mesh_part *mesh,
                          GError **error)
{
    sampler_settings *own = options->own;
    own->found = locate_points(world, mesh, own->points, error);
    g_autofree char *note = own->found ? locate_note(own->points, own->found) : NULL;
    if (note && world->rank == 0)
        voice_say(VOICE_REPORT, "Note:     [%s] %s\n", options->section, note);
    return own->found != NULL;
}

static bool sampler_measure(table_monitor *table, double *values, GError **error)
{
    const dense *points = ((const sampler_settings *)table->options->own)->points;
    size_t vars = table->width - points->cols;
    g_autofree double *taken = g_new(double, table->rows *vars);
    if (!samples_take(((sampler *)table)->samples, table->host->clock->t, taken, error))
        return false;
    for (size_t i = 0; i < table->rows; i++, values += table->width) {
        memcpy(values, DENSE_ROW(points, i), sizeof(double) * points->cols);
        memcpy(values + points->cols, taken + i * vars, sizeof(double) * vars);
    }
    return true;
}

static void *sampler_create(const monitor_host *host, const monitor_settings *options)
{
    const sampler_settings *own = options->own;
    const equation_system *system = host->config->system;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add_many(names, "x", "y", system->dims == 3 ? "z" : NULL, NULL);
    flow_add_names(names, own->primitive ? system->primitive : system->conservative, system->dims,
                   own->gradients);
    g_auto(GStrv) columns = g_strv_builder_end(names);

    g_autofree char *prelude = g_strdup_printf(
        "#define PRIMITIVE %d\n#define GRADIENTS %d\n#include \"monitor/sample.cl\"\n",
        own->primitive, own->gradients);
    samples_desc desc = {own->found,     own->points->rows, g_strv_length(columns) - system->dims,
                         own->gradients, prelude,           .body = "sample_of(u, grad, sample);"};
    sampler *self = g_new(sampler, 1);
    *self = (sampler){{host, options, sampler_measure, .rows = desc.count, own->points},
                      samples_new(host->space, desc)};
    return table_monitor_open(&self->table, (const char **)columns);
}

const monitor_class sampler_monitor = {"sampler",           sampler_read,
                                       sampler_check,       sampler_create,
                                       table_monitor_visit, .free = table_monitor_free};
