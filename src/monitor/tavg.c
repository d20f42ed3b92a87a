/* Averages in time. They stay on the device, and are read back only to be written. */
#include "base/voice.h"
#include "monitor/averages.h"
#include "monitor/series.h"
#include "monitor/sums.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    averages_desc desc;
    double start;
    bool continuous, single;
} tavg_settings;

typedef struct {
    const monitor_host *host;
    const monitor_settings *options;
    const tavg_settings *own;
    averages *averages;
    output_series *series;
    size_t quantities, fields; /* the means and their functions; and the fields of a file */

    double window_start;
    double latest;  /* the last sample's time; NaN before the first */
    double written; /* the end of the last file, or the first sample's time */

    /* Where the run restarted, until the sums from there have been looked for. */
    bool may_recall;
    int64_t restart_step;
    double restart_time;
} tavg;

static formula_list read_means(const monitor_keys *keys)
{
    formula_list means = keys_read_formulas(keys, "avg-", NULL);
    for (const keyed_formula *mean = means.items; mean < means.items + means.count; mean++)
        if (mean->formula && formula_is_adjustable(mean->formula))
            value_problem(keys->section, mean->key,
                          "an average cannot follow an adjustable constant");
    return means;
}

static formula_list read_functions(const monitor_keys *keys, formula_list means)
{
    g_autofree const char **names = g_new(const char *, means.count);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < means.count; i++) {
        names[i] = means.items[i].key + strlen("avg-");
        g_hash_table_insert(places, (char *)names[i], &names[i]);
    }
    formula_scope scope = reader_constants(keys->reader);
    scope.variable_count = means.count;
    scope.variables = names;
    scope.variable_places = places;
    return keys_read_formulas(keys, "fun-avg-", &scope);
}

static void tavg_read(const monitor_keys *keys)
{
    section *s = keys->section;
    tavg_settings *own = KEYS_OWN(keys, tavg_settings);
    keys_read_interval(keys);
    keys_read_series(keys);
    value_text(s, "region", "*");
    own->desc.region = keys->options->region;
    keys_refuse_steady(keys, "averages over time");
    own->start = fmax(value_real(s, "tstart", "0.0"), keys->time->start);
    /* An average is written at the end of its window. */
    keys->options->first_time = own->start + keys->options->dt_out;
    own->continuous = value_choice(s, "mode", "windowed", CHOICES("windowed", "continuous")) == 1;
    own->desc.all_deviations =
        value_choice(s, "std-mode", "summary", CHOICES("summary", "all")) == 1;
    own->single = value_choice(s, "precision", "single", CHOICES("single", "double")) == 0;
    own->desc.means = read_means(keys);
    own->desc.functions = read_functions(keys, own->desc.means);

    for (guint i = 0; i < s->entries->len; i++) {
        const char *key = ((const entry *)s->entries->pdata[i])->key;
        if (strstr(key, "avg-") && strpbrk(key, ",%"))
            value_problem(s, key, "a field's name cannot hold a comma or a per cent sign");
    }
}

/* Only queues work. */
static void take_sample(tavg *self)
{
    double t = self->host->clock->t, share = 1;
    if (isnan(self->latest))
        self->window_start = self->written = t;
    else
        share = (t - self->latest) / (t - self->window_start);
    self->latest = t;
    averages_sample(self->averages, t, share);
}

static bool has_reached_start(const tavg *self)
{
    return self->host->clock->t >= self->own->start - clock_tolerance(self->host->clock);
}

/* Such as "avg-u" or "fun-avg-upup". */
static const char *key_of(const averages_desc *desc, size_t quantity)
{
    size_t means = desc->means.count;
    return quantity < means ? desc->means.items[quantity].key
                            : desc->functions.items[quantity - means].key;
}

/* Such as "std-u" or "std-fun-avg-upup". */
static char *deviation_field(const averages_desc *desc, size_t quantity)
{
    const char *key = key_of(desc, quantity);
    return g_strconcat("std-", quantity < desc->means.count ? key + strlen("avg-") : key, NULL);
}

/* In the stats, PyFR shortens the latter to "std-fun-upup". Both follow `prefix`. */
static char *deviation_statistic(const averages_desc *desc, const char *prefix, size_t quantity)
{
    const char *name = strstr(key_of(desc, quantity), "avg-") + strlen("avg-");
    return g_strconcat(prefix, quantity < desc->means.count ? "std-" : "std-fun-", name, NULL);
}

static solution_header *describe_average(const tavg *self, const snapshot *fields,
                                         const deviation_summary *deviations)
{
    const averages_desc *desc = &self->own->desc;
    solution_header *header = solution_header_new();
    header->prefix = g_strdup("tavg");
    header->single = self->own->single;
    header->fields = g_new0(char *, self->fields + 1);
    for (size_t i = 0; i < self->fields; i++)
        header->fields[i] = i < self->quantities ? g_strdup(key_of(desc, i))
                                                 : deviation_field(desc, i - self->quantities);

    g_autofree char *range = g_strdup_printf("[(%.17g, %.17g)]", self->window_start, self->latest);
    g_key_file_set_value(header->stats, "tavg", "cfg-section", self->options->section);
    g_key_file_set_value(header->stats, "tavg", "range", range);
    double points = (double)snapshot_point_count(fields);
    for (size_t i = 0; i < self->quantities; i++) {
        g_autofree char *most = deviation_statistic(desc, "max-", i);
        g_autofree char *mean = deviation_statistic(desc, "avg-", i);
        g_key_file_set_double(header->stats, "tavg", most, deviations[i].most);
        g_key_file_set_double(header->stats, "tavg", mean, deviations[i].sum / points);
    }
    return header;
}

/* Collective. For each field, the points at which the file will hold a NaN or an infinity. */
static int64_t *count_not_finite(const tavg *self, const snapshot *fields)
{
    double largest = self->own->single ? FLT_MAX : DBL_MAX;
    int64_t *counts = g_new0(int64_t, self->fields);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const solution_block *elements = &fields->blocks[type];
        const double *value = elements->values;
        for (size_t row = 0; row < elements->count * self->fields; row++) {
            int bad = 0;
            for (int p = 0; p < elements->points->rows; p++)
                bad += !(fabs(*value++) <= largest);
            counts[row % self->fields] += bad;
        }
    }
    comm_reduce_counts(self->host->world, COMM_SUM, counts, self->fields);
    return counts;
}

/* Collective. No error, since the file's other fields and points are still of use. */
static void warn_if_not_finite(const tavg *self, const snapshot *fields, char *const *names)
{
    g_autofree int64_t *counts = count_not_finite(self, fields);
    int64_t points = snapshot_point_count(fields);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0, named = 0; i < self->fields; i++) {
        if (!counts[i])
            continue;
        if (named++)
            g_string_append_printf(text, "%s%s", named == 2 ? "; see also " : ", ", names[i]);
        else
            g_string_printf(text, "%s is not finite at %" PRId64 " of %" PRId64 " points", names[i],
                            counts[i], points);
    }
    if (text->len && self->host->world->rank == 0)
        voice_say(VOICE_WARNING, "Warning:  [%s] at t = %g, %s\n", self->options->section,
                  self->latest, text->str);
}

static bool write_average(tavg *self, GError **error)
{
    if (!series_wait(self->series, error) || !monitor_check_state(self->host, error))
        return false;
    g_autofree deviation_summary *deviations = g_new(deviation_summary, self->quantities);
    g_autoptr(snapshot) fields = averages_take(self->averages, deviations, error);
    if (!fields)
        return false;

    g_autoptr(solution_header) header = describe_average(self, fields, deviations);
    warn_if_not_finite(self, fields, header->fields);
    if (!self->own->continuous)
        self->window_start = self->latest;
    self->written = self->latest;
    return (series_is_due(self->series) ? series_write : series_write_early)(
        self->series, header, g_steal_pointer(&fields), error);
}

static sums_desc sums_of(const tavg *self)
{
    sums_desc desc = {self->host, self->options, .means = self->own->desc.means,
                      .start = self->own->start, .continuous = self->own->continuous};
    desc.kept = averages_kept(self->averages, &desc.fields);
    return desc;
}

/* Collective. They replace the average that began at the restart. */
static void recall_sums(tavg *self)
{
    if (!self->may_recall)
        return;
    self->may_recall = false;
    double times[SUMS_TIMES] = {self->window_start, self->latest, self->written};
    sums_recall(sums_of(self), self->restart_step, self->restart_time, times);
    self->window_start = times[0];
    self->latest = times[1];
    self->written = times[2];
}

static bool tavg_visit(void *data, GError **error)
{
    tavg *self = data;
    recall_sums(self);
    if (!has_reached_start(self) || self->latest == self->host->clock->t)
        return true;

    bool starting = isnan(self->latest), writing = !starting && series_is_due(self->series);
    if (starting || writing || monitor_is_due(self->host, self->options))
        take_sample(self);
    return writing ? write_average(self, error) : series_poll(self->series, error);
}

static void *tavg_create(const monitor_host *host, const monitor_settings *options)
{
    const tavg_settings *own = options->own;
    tavg *self = g_new(tavg, 1);
    *self = (tavg){host,
                   options,
                   own,
                   averages_new(host->space, &own->desc),
                   series_new(host, options, own->start, 1),
                   averages_quantity_count(&own->desc),
                   averages_field_count(&own->desc),
                   .latest = NAN,
                   .may_recall = host->restart != NULL,
                   .restart_step = host->clock->accepted,
                   .restart_time = host->clock->t};
    /* A restart has no visit before its first step. */
    if (has_reached_start(self))
        take_sample(self);
    return self;
}

/* A sample that was taken at this very time gives way to one of the new state. */
static void tavg_take_new_state(void *data, bool diverged)
{
    tavg *self = data;
    double t = self->host->clock->t;
    recall_sums(self);
    if (diverged && !isnan(self->latest)) {
        self->latest = NAN;
        take_sample(self);
    } else if (self->latest == t) {
        averages_sample(self->averages, t, 0);
    }
}

static double tavg_next_stop(const void *self)
{
    return series_next_stop(((const tavg *)self)->series);
}

/* An open window is written as far as it has got; but its sums first, without that last sample. */
static bool tavg_finish(void *data, GError **error)
{
    tavg *self = data;
    const run_clock *clock = self->host->clock;
    recall_sums(self);
    bool open = !isnan(self->latest) &&
                fmin(clock->t, clock->time->end) - self->written > 2 * clock_tolerance(clock);
    double times[SUMS_TIMES] = {self->window_start, self->latest, self->written};
    if ((open || self->latest > self->window_start) && !sums_save(sums_of(self), times, error))
        return false;
    if (open && self->latest != clock->t)
        take_sample(self);
    return (!open || write_average(self, error)) && series_wait(self->series, error);
}

static void tavg_free(void *self)
{
    series_free(((tavg *)self)->series);
    g_free(self);
}

const monitor_class tavg_monitor = {
    "tavg",      tavg_read,         NULL,
    tavg_create, tavg_visit,        tavg_next_stop,
    tavg_finish, .free = tavg_free, .take_new_state = tavg_take_new_state};
