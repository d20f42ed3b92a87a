#include "monitor/sums.h"

#include "base/voice.h"
#include "config/number.h"
#include "space/snapshot.h"

#include <math.h>
#include <string.h>

#define PREFIX "sums"
#define TIMES "plugins/window"

static char *path_at(const sums_desc *desc, int64_t step)
{
    const char *section = desc->options->section + strlen("soln-plugin-");
    g_autofree char *plain = g_uri_escape_string(section, NULL, true);
    return g_strdup_printf("%s/%s-%" G_GINT64_FORMAT ".sums", desc->options->basedir, plain, step);
}

/* Of all that decides what the sums mean. */
static char *fingerprint(const sums_desc *desc)
{
    g_auto(GStrv) names = g_new0(char *, VARIABLE_COUNT + 1);
    for (int v = 0; v < VARIABLE_COUNT; v++)
        names[v] = g_strdup_printf("v%d", v);
    g_autoptr(GString) text = g_string_new(number_format(desc->start).text);
    g_string_append(text, desc->continuous ? " continuous" : " windowed");
    for (size_t i = 0; i < desc->means.count; i++) {
        g_autofree char *code = formula_emit(desc->means.items[i].formula, (const char **)names);
        g_string_append(text, code);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

bool sums_save(sums_desc desc, const double times[SUMS_TIMES], GError **error)
{
    const monitor_host *host = desc.host;
    g_autoptr(snapshot) copy = snapshot_of_field(host->space, desc.kept, error);
    if (!copy)
        return false;
    g_autoptr(solution_header) header = solution_header_new();
    header->mesh_uuid = g_strdup(host->mesh->uuid);
    header->prefix = g_strdup(PREFIX);
    header->config = g_strdup(host->text);
    header->single = host->config->backend.precision == RIFFLE_SINGLE;
    header->fields = g_new0(char *, desc.fields + 1);
    for (size_t i = 0; i < desc.fields; i++)
        header->fields[i] = g_strdup_printf("sum-%zu", i);
    g_autofree char *meaning = fingerprint(&desc), *path = path_at(&desc, host->clock->accepted);
    g_key_file_set_value(header->stats, PREFIX, "fingerprint", meaning);
    g_key_file_set_value(header->stats, SOLUTION_CLOCK, "tcurr",
                         number_format(host->clock->t).text);
    solution_header_set_array(header, TIMES, times, SUMS_TIMES);

    return solution_write_whole(host->world, path, header, copy->blocks, error);
}

static const double *times_if_fit(const sums_desc *desc, const solution_reader *file, double t)
{
    const solution_header *header = file->header;
    const GArray *times = g_hash_table_lookup(header->arrays, TIMES);
    g_autofree char *meaning = fingerprint(desc);
    g_autofree char *stored = g_key_file_get_value(header->stats, PREFIX, "fingerprint", NULL);
    bool fit = file->time == t && g_strcmp0(meaning, stored) == 0 &&
               g_str_equal(header->config, desc->host->restart->config) &&
               g_str_equal(header->mesh_uuid, desc->host->mesh->uuid) && times &&
               times->len == SUMS_TIMES;
    for (int i = 0; fit && i < SUMS_TIMES; i++)
        fit = isfinite(g_array_index(times, double, i)) && g_array_index(times, double, i) <= t;
    return fit ? (const double *)times->data : NULL;
}

static bool read_sums(const sums_desc *desc, const solution_reader *file, snapshot *copy)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &desc->host->mesh->blocks[type];
        const dense *points = file->types[type].points;
        if (!block->count)
            continue;
        if (!points || !dense_equal(points, desc->host->config->shapes[type].solution->points))
            return false;
        g_autofree int64_t *rows = g_new(int64_t, block->count);
        for (mesh_index e = 0; e < block->count; e++)
            rows[e] = block->global[e];
        double *values = g_new(double, desc->fields * block->count * points->rows);
        copy->blocks[type].values = values;
        if (!solution_read(file, type, rows, block->count, (int)desc->fields, values, NULL))
            return false;
    }
    return true;
}

void sums_recall(sums_desc desc, int64_t step, double t, double times[SUMS_TIMES])
{
    const comm *world = desc.host->world;
    g_autofree char *path = path_at(&desc, step);
    g_autoptr(solution_reader) file = solution_open(path, NULL);
    g_autoptr(snapshot) copy = g_new0(snapshot, 1);
    const double *stored = file ? times_if_fit(&desc, file, t) : NULL;
    int64_t usable = stored && read_sums(&desc, file, copy);
    comm_reduce_counts(world, COMM_MIN, &usable, 1);
    if (world->rank == 0 && g_file_test(path, G_FILE_TEST_EXISTS))
        voice_say(VOICE_REPORT,
                  usable
                      ? "Note:     [%s] goes on from %s\n"
                      : "Note:     [%s] starts afresh, since %s is not of this run and average\n",
                  desc.options->section, path);
    if (!usable || !stored)
        return;
    solution_warn_of_changed_values(file, world);
    snapshot_upload(desc.host->space, copy, desc.kept);
    memcpy(times, stored, SUMS_TIMES * sizeof *times);
}
