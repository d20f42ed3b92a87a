#include "io/solution_checksum.h"

#include "base/voice.h"
#include "io/h5.h"
#include "io/solution_rows.h"

#include <string.h>
#include <xxhash.h>

struct solution_audit {
    bool header_changed;
    GError *values_changed; /* names the first element found */
};

static uint64_t hash_text(const char *text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

int64_t solution_checksum_header(const solution_header *header, const char *stats)
{
    uint64_t sum = hash_text(stats, hash_text(header->config, hash_text(header->mesh_uuid, 0)));
    /* The stored history ends with the config, and a writer's may not. */
    guint older = header->history->len;
    if (older && g_str_equal(header->history->pdata[older - 1], header->config))
        older--;
    for (guint i = 0; i < older; i++)
        sum = hash_text(header->history->pdata[i], sum);

    GHashTableIter arrays;
    g_hash_table_iter_init(&arrays, header->arrays);
    for (void *path, *value; g_hash_table_iter_next(&arrays, &path, &value);) {
        const GArray *array = value;
        sum += XXH3_64bits_withSeed(array->data, array->len * sizeof(double), hash_text(path, 0));
    }
    GHashTableIter texts;
    g_hash_table_iter_init(&texts, header->texts);
    for (void *name, *text; g_hash_table_iter_next(&texts, &name, &text);)
        sum += hash_text(text, hash_text(name, 0));
    return (int64_t)sum;
}

uint32_t solution_checksum_row(const void *stored, size_t bytes, int64_t row)
{
    return (uint32_t)XXH3_64bits_withSeed(stored, bytes, row);
}

/* It copies the checksums of its first part, and unlike Riffle it stores no time. */
static bool is_merged_by_pyfr(const solution_header *header)
{
    return g_key_file_has_key(header->stats, "tavg", "merged-from", NULL) &&
           !g_key_file_has_group(header->stats, SOLUTION_CLOCK);
}

solution_audit *solution_audit_new(const solution_reader *reader, const char *stats)
{
    /* A converter to another format may carry the group along. */
    if (reader->version != SOLUTION_VERSION || !h5_exists(reader->file, SOLUTION_CHECKSUMS) ||
        is_merged_by_pyfr(reader->header))
        return NULL;
    solution_audit *audit = g_new0(solution_audit, 1);
    int64_t stored = 0;
    audit->header_changed =
        !h5_read_integer(reader->file, SOLUTION_HEADER_CHECKSUM, &stored, NULL) ||
        stored != solution_checksum_header(reader->header, stats);
    return audit;
}

void solution_audit_free(solution_audit *audit)
{
    if (audit)
        g_clear_error(&audit->values_changed);
    g_free(audit);
}

static bool read_checksums(const solution_reader *reader, shape_type type, const int32_t *rows,
                           size_t count, uint32_t *sums)
{
    const solution_type *stored = &reader->types[type];
    g_autofree char *name = solution_dataset_name(SOLUTION_CHECKSUMS, type, stored->order, "");
    hsize_t total = 0;
    g_auto(h5_id) dataset = h5_open_dataset(reader->file, name, 1, &total, NULL);
    return dataset >= 0 && total == (hsize_t)stored->total &&
           h5_gather_rows(dataset, H5T_NATIVE_UINT32, rows, count, sums, NULL);
}

void solution_audit_rows(const solution_reader *reader, shape_type type, const int32_t *rows,
                         size_t count, const double *values)
{
    solution_audit *audit = reader->audit;
    if (!audit || audit->values_changed)
        return;
    g_autofree uint32_t *sums = g_new0(uint32_t, count);
    bool readable = read_checksums(reader, type, rows, count, sums);

    bool single = reader->header->single;
    size_t size = (size_t)reader->field_count * reader->types[type].points->rows;
    g_autofree float *narrowed = single ? g_new(float, size) : NULL;
    for (size_t i = 0; i < count; i++, values += size) {
        for (size_t k = 0; single && k < size; k++)
            narrowed[k] = (float)values[k];
        uint32_t sum = single ? solution_checksum_row(narrowed, size * sizeof(float), rows[i])
                              : solution_checksum_row(values, size * sizeof(double), rows[i]);
        if (!readable || sum != sums[i]) {
            fail(&audit->values_changed, "the values of %s element %d, and perhaps others, have",
                 shape_get(type)->name, rows[i]);
            return;
        }
    }
}

static void warn(const solution_reader *reader, const char *subject)
{
    voice_say(VOICE_WARNING,
              "WARNING: %s does not match its checksum: %s changed since it was written. Unless "
              "you edited it, the file is damaged, and results from it are not to be trusted.\n",
              reader->path, subject);
}

void solution_warn_of_changed_header(const solution_reader *reader)
{
    if (reader->audit && reader->audit->header_changed)
        warn(reader, "its config, time or other stored state has");
}

void solution_warn_of_changed_values(const solution_reader *reader, const comm *world)
{
    g_autoptr(GError) change =
        reader->audit ? g_steal_pointer(&reader->audit->values_changed) : NULL;
    if (!comm_agree(world, !change, &change) && change && world->rank == 0)
        warn(reader, change->message);
}
