#include "results/merge.h"

#include "config/number.h"
#include "io/solution_cursor.h"
#include "results/average.h"

#include <math.h>
#include <string.h>

typedef struct {
    GPtrArray *parts;     /* of average */
    const average *model; /* whose fields and config the result has */
    GArray *ranges;       /* of them all, in order */
    keeper *kept;
} merger;

static void merger_clear(merger *m)
{
    g_ptr_array_unref(m->parts);
    g_array_unref(m->ranges);
    keeper_free(m->kept);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(merger, merger_clear)

static bool is_before(double a, double b)
{
    return b - a > 1e-12 * fmax(fabs(a), fabs(b));
}

static bool covers(const average *outer, const average *inner)
{
    guint covered = 0;
    for (guint i = 0; i < inner->ranges->len; i++)
        for (guint k = 0; k < outer->ranges->len; k++) {
            average_range a = g_array_index(inner->ranges, average_range, i);
            average_range b = g_array_index(outer->ranges, average_range, k);
            covered += !is_before(a.from, b.from) && !is_before(b.to, a.to);
        }
    return covered == inner->ranges->len;
}

/* Such as what a run wrote when it stopped, or the earlier files of a continuous average. */
static void drop_covered(merger *m)
{
    for (guint i = m->parts->len; i-- > 0;)
        for (guint k = 0; k < m->parts->len; k++) {
            const average *inner = m->parts->pdata[i], *outer = m->parts->pdata[k];
            if (k == i || !covers(outer, inner))
                continue;
            g_print("Note:     %s is left out, since %s covers its time\n", inner->file->path,
                    outer->file->path);
            g_ptr_array_remove_index(m->parts, i);
            break;
        }
}

static int compare_ranges(const void *left, const void *right)
{
    const average_range *a = left, *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

static bool gather_ranges(merger *m, GError **error)
{
    for (guint i = 0; i < m->parts->len; i++) {
        const average *part = m->parts->pdata[i];
        g_array_append_vals(m->ranges, part->ranges->data, part->ranges->len);
    }
    g_array_sort(m->ranges, compare_ranges);
    const average_range *all = (const average_range *)m->ranges->data;
    for (guint i = 1; i < m->ranges->len; i++)
        if (is_before(all[i].from, all[i - 1].to))
            return fail(error,
                        "the averages from t = %.10g to %.10g and from %.10g to %.10g overlap",
                        all[i - 1].from, all[i - 1].to, all[i].from, all[i].to);
    return true;
}

static bool has_same_points(const solution_type *a, const solution_type *b)
{
    if (a->total != b->total || !a->subset != !b->subset)
        return false;
    bool same = !a->total || a->points->rows == b->points->rows;
    for (int i = 0; same && a->total && i < a->points->rows * a->points->cols; i++)
        same = fabs(a->points->values[i] - b->points->values[i]) < 1e-12;
    return same && (!a->subset || !b->subset ||
                    memcmp(a->subset->data, b->subset->data, a->total * sizeof(int64_t)) == 0);
}

static const average_mean *find_mean(const average *a, const char *name)
{
    for (guint i = 0; i < a->means->len; i++)
        if (g_str_equal(g_array_index(a->means, average_mean, i).name, name))
            return &g_array_index(a->means, average_mean, i);
    return NULL;
}

static bool check_alike(const average *a, const average *b, GError **error)
{
    const char *first = a->file->path, *second = b->file->path;
    if (!g_str_equal(a->file->header->mesh_uuid, b->file->header->mesh_uuid))
        return fail(error, "%s and %s are on different meshes", first, second);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (!has_same_points(&a->file->types[type], &b->file->types[type]))
            return fail(error, "%s and %s differ in their region, order or solution points", first,
                        second);
    for (guint i = 0; i < a->means->len; i++) {
        const average_mean *mean = &g_array_index(a->means, average_mean, i);
        const average_mean *other = find_mean(b, mean->name);
        if (!other || !g_str_equal(mean->text, other->text))
            return fail(error, "%s has avg-%s = %.100s, and %s does not", first, mean->name,
                        mean->text, second);
    }
    return true;
}

static bool open_parts(merger *m, char *const *paths, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        const solution_reader *file =
            keeper_add(m->kept, solution_open(paths[i], error), (GDestroyNotify)solution_close);
        average *part = file ? average_read(file, error) : NULL;
        if (!part)
            return false;
        solution_warn_of_changed_header(file);
        g_ptr_array_add(m->parts, keeper_add(m->kept, part, (GDestroyNotify)average_free));
        if (!check_alike(m->parts->pdata[0], part, error) ||
            !check_alike(part, m->parts->pdata[0], error))
            return false;
    }
    drop_covered(m);
    m->model = m->parts->pdata[0];
    for (guint i = 1; i < m->parts->len && m->model->has_deviations; i++)
        if (!((const average *)m->parts->pdata[i])->has_deviations)
            m->model = m->parts->pdata[i];
    return gather_ranges(m, error);
}

/* A part, as its rows are pooled. */
typedef struct {
    solution_cursor *rows;
    double span;
    const average_mean **means; /* in the model's order */
} feed;

static feed feed_of(const merger *m, const average *part, shape_type type, keeper *kept)
{
    const GArray *means = m->model->means;
    feed from = {keeper_add(kept,
                            solution_cursor_new(part->file, type, NULL, part->file->field_count),
                            (GDestroyNotify)solution_cursor_free),
                 .means = keeper_add(kept, g_new(const average_mean *, means->len), g_free)};
    for (guint i = 0; i < part->ranges->len; i++)
        from.span += g_array_index(part->ranges, average_range, i).to -
                     g_array_index(part->ranges, average_range, i).from;
    for (guint k = 0; k < means->len; k++)
        from.means[k] = find_mean(part, g_array_index(means, average_mean, k).name);
    return from;
}

/* Adds the next row to pools[point][mean]. */
static bool pool_row(const feed *from, size_t points, size_t means, average_pool *pools,
                     GError **error)
{
    const double *values = solution_cursor_next(from->rows, error);
    for (size_t i = 0; values && i < points * means; i++) {
        const average_mean *mean = from->means[i % means];
        const double *at = values + i / means;
        average_pool_add(&pools[i], from->span, at[mean->field * points],
                         mean->deviation < 0 ? 0 : at[mean->deviation * points]);
    }
    return values != NULL;
}

static bool merge_type(merger *m, shape_type type, size_t fields, solution_block *block,
                       GError **error)
{
    const solution_type *held = &m->model->file->types[type];
    size_t total = held->total, points = held->points->rows, means = m->model->means->len;
    int64_t *rows = keeper_add(m->kept, g_new(int64_t, total), g_free);
    double *values = keeper_add(m->kept, g_new0(double, total *fields *points), g_free);
    for (size_t i = 0; i < total; i++)
        rows[i] = (int64_t)i;
    *block = (solution_block){
        held->total, held->points,
        total,       rows,
        values,      .subset = held->subset ? (const int64_t *)held->subset->data : NULL};

    g_autoptr(keeper) kept = keeper_new();
    g_autofree feed *feeds = g_new(feed, m->parts->len);
    for (guint i = 0; i < m->parts->len; i++)
        feeds[i] = feed_of(m, m->parts->pdata[i], type, kept);
    for (size_t row = 0; row < total; row++) {
        g_autofree average_pool *pools = g_new0(average_pool, points * means);
        for (guint i = 0; i < m->parts->len; i++)
            if (!pool_row(&feeds[i], points, means, pools, error))
                return false;
        for (size_t p = 0; p < points; p++)
            average_evaluate(m->model, pools + p * means, m->model->has_deviations, points,
                             values + row * fields * points + p);
    }
    return true;
}

/* With `joined`, ranges that meet become one. */
static void store_ranges(const GArray *ranges, bool joined, const char *key, GKeyFile *stats)
{
    const average_range *all = (const average_range *)ranges->data;
    g_autoptr(GString) text = g_string_new("[");
    for (guint i = 0; i < ranges->len; i++) {
        double from = all[i].from;
        while (joined && i + 1 < ranges->len && !is_before(all[i].to, all[i + 1].from))
            i++;
        g_string_append_printf(text, "%s(%s, %s)", text->len > 1 ? ", " : "",
                               number_format(from).text, number_format(all[i].to).text);
    }
    g_key_file_set_value(stats, "tavg", key, g_string_append_c(text, ']')->str);
}

static solution_header *describe(const merger *m)
{
    const solution_header *old = m->model->file->header;
    solution_header *header = solution_header_new();
    header->mesh_uuid = g_strdup(old->mesh_uuid);
    header->prefix = g_strdup(old->prefix);
    header->fields = average_field_names(m->model, m->model->has_deviations);
    header->config = g_strdup(old->config);
    header->single = true;
    for (guint i = 0; i < m->parts->len; i++)
        header->single &= ((const average *)m->parts->pdata[i])->file->header->single;
    GHashTableIter texts;
    g_hash_table_iter_init(&texts, old->texts);
    for (void *name, *text; g_hash_table_iter_next(&texts, &name, &text);)
        g_hash_table_insert(header->texts, g_strdup(name), g_strdup(text));

    double end = g_array_index(m->ranges, average_range, m->ranges->len - 1).to;
    g_key_file_set_value(header->stats, SOLUTION_CLOCK, "tcurr", number_format(end).text);
    g_key_file_set_value(header->stats, "tavg", "cfg-section", m->model->section);
    store_ranges(m->ranges, true, "range", header->stats);
    store_ranges(m->ranges, false, "merged-from", header->stats);
    return header;
}

/* Its largest and its mean value, under the monitor's names. */
static void summarise(const solution_block *blocks, size_t field, solution_header *header)
{
    size_t fields = g_strv_length(header->fields), count = 0;
    double most = 0, sum = 0;
    for (const solution_block *b = blocks; b < blocks + SHAPE_ELEMENT_TYPES; b++)
        for (size_t e = 0; e < b->count; e++)
            for (int p = 0; p < b->points->rows; p++, count++) {
                double value = b->values[(e * fields + field) * b->points->rows + p];
                most = value > most || isnan(value) ? value : most;
                sum += value;
            }
    g_autoptr(GString) key = g_string_new(header->fields[field]);
    if (g_str_has_prefix(key->str, "std-fun-avg-"))
        g_string_erase(key, strlen("std-fun-"), strlen("avg-"));
    g_key_file_set_double(header->stats, "tavg", g_string_prepend(key, "max-")->str, most);
    g_key_file_set_double(header->stats, "tavg", g_string_overwrite(key, 0, "avg-")->str,
                          sum / (double)count);
}

bool merge_averages(char *const *paths, size_t count, const char *output, GError **error)
{
    g_auto(merger)
        m = {g_ptr_array_new(), .ranges = g_array_new(false, false, sizeof(average_range)),
             .kept = keeper_new()};
    if (!open_parts(&m, paths, count, error))
        return false;
    g_autoptr(solution_header) header = describe(&m);
    size_t fields = g_strv_length(header->fields);
    solution_block blocks[SHAPE_ELEMENT_TYPES] = {0};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (m.model->file->types[type].total && !merge_type(&m, type, fields, &blocks[type], error))
            return false;
    for (guint i = 0; i < m.parts->len; i++)
        solution_warn_of_changed_values(((const average *)m.parts->pdata[i])->file, &COMM_ALONE);
    for (size_t f = fields / 2; m.model->has_deviations && f < fields; f++)
        summarise(blocks, f, header);

    return solution_write_whole(&COMM_ALONE, output, header, blocks, error);
}
