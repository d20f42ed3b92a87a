#include "results/polar.h"

#include "batch/run.h"
#include "config/number.h"
#include "export/table.h"
#include "flow/config.h"
#include "io/mesh_file.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

enum { MOST_VALUES = 1000 };

/* Written last, so it also says that a value is done. */
#define ROW_FILE "coefficients.csv"

/* What a value's folder holds. */
typedef struct {
    bool final, checkpoint;
    bool done; /* with the present config */
    double coefficients[WIND_MOST_COEFFICIENTS];
} progress;

typedef struct {
    double value;
    number_text text;
    char *folder;
    progress so_far;
} station;

typedef struct {
    const comm *world;
    const run_options *options;
    const char *table;
    char *constant;
    GArray *stations;
    GStrv names; /* of the coefficients */
} polar;

static void station_clear(void *s)
{
    g_free(((station *)s)->folder);
}

static void polar_clear(polar *p)
{
    g_free(p->constant);
    g_array_unref(p->stations);
    g_strfreev(p->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(polar, polar_clear)

#define FOR_STATIONS(s, p)                                                                         \
    for (station * (s) = (station *)(p)->stations->data;                                           \
         (s) < (station *)(p)->stations->data + (p)->stations->len; (s)++)

static bool add_station(polar *p, double value, GError **error)
{
    station added = {value + 0.0, .text = number_format(value + 0.0)};
    if (p->stations->len == MOST_VALUES)
        return fail(error, "a sweep takes at most %d values", MOST_VALUES);
    FOR_STATIONS (s, p)
        if (s->value == value)
            return fail(error, "%s = %s comes twice", p->constant, added.text.text);
    added.folder = g_strdup_printf("%.*s/%s=%s", (int)(strlen(p->table) - strlen(".csv")), p->table,
                                   p->constant, added.text.text);
    g_array_append_val(p->stations, added);
    return true;
}

/* VALUE, or FIRST:STEP:LAST. */
static bool add_stations(polar *p, const char *item, GError **error)
{
    double n[3] = {0};
    const char *at = item;
    bool range = strchr(item, ':');
    if (!number_scan(&at, &n[0]) ||
        (range &&
         (*at++ != ':' || !number_scan(&at, &n[1]) || *at++ != ':' || !number_scan(&at, &n[2]))) ||
        *at)
        return fail(error, "'%s' is neither a number nor FIRST:STEP:LAST", item);
    double steps = range ? (n[2] - n[0]) / n[1] : 0;
    if (!(steps == 0 || (steps >= 1 - 1e-9 && isfinite(steps))))
        return fail(error,
                    "in '%s', steps of %g do not lead from %g to %g; the step is in the middle",
                    item, n[1], n[0], n[2]);
    for (int i = 0; i <= steps + 1e-9; i++)
        if (!add_station(p, clock_multiple(n[0], i, n[1]), error))
            return false;
    return true;
}

static bool read_request(polar *p, const char *request, GError **error)
{
    if (!g_regex_match_simple("^[\\w-]+=.", request, G_REGEX_RAW, 0))
        return fail(error,
                    "give a constant and its values, such as alpha=0:2:8 or M=0.3,0.5; not '%s'",
                    request);
    p->constant = g_strndup(request, strcspn(request, "="));
    g_auto(GStrv) items = g_strsplit(strchr(request, '=') + 1, ",", -1);
    for (char **item = items; *item; item++)
        if (!add_stations(p, g_strstrip(*item), error))
            return false;
    return true;
}

static run_episode episode_of(const polar *p, const station *s)
{
    return (run_episode){p->constant, .value = s->text.text};
}

static flow_config *read_config(const polar *p, const mesh_part *mesh, const station *s,
                                bool restart, GError **error)
{
    settings_context context = flow_context_of(mesh, p->options->mesh);
    context.backend = p->options->backend;
    context.restart = restart;
    context.constant = p->constant;
    context.constant_value = s->text.text;
    context.output_folder = s->folder;
    return flow_config_read(p->options->config, &context, error);
}

static bool check_case(polar *p, const flow_config *flow, GError **error)
{
    bool has_force = false;
    for (size_t i = 0; i < flow->monitors.count; i++)
        has_force |= g_str_equal(flow->monitors.items[i].class->name, "fluidforce");
    if (flow->plan.time.formulation != FORMULATION_STEADY)
        return fail(error,
                    "a sweep runs each value to convergence, so %s needs formulation = steady",
                    p->options->config);
    if (!flow->monitors.wind || !has_force)
        return fail(error,
                    "a sweep collects coefficients, so %s needs [reference] and a "
                    "[soln-plugin-fluidforce-BOUNDARY]",
                    p->options->config);
    if (!p->names)
        p->names = g_strdupv(flow->monitors.wind->names);
    return true;
}

static char *path_in(const station *s, const char *name)
{
    return g_build_filename(s->folder, name, NULL);
}

static void remove_from(const station *s, const char *name)
{
    g_autofree char *path = path_in(s, name);
    (void)g_remove(path);
}

/* Gives the config of a state in the folder, to g_free; or NULL if there is no such file. */
static bool find_state(const station *s, const char *name, const mesh_part *mesh, char **config,
                       GError **error)
{
    g_autofree char *path = path_in(s, name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(solution_reader) file = solution_open(path, error);
    if (!file)
        return false;
    *config = g_strdup(file->header->config);
    return g_str_equal(file->header->mesh_uuid, mesh->uuid) ||
           fail(error, "%s is of a sweep on another mesh; give this table another name", path);
}

static bool read_row(const polar *p, station *s)
{
    g_autofree char *path = path_in(s, ROW_FILE);
    g_autoptr(number_table) row = number_table_read(path, 0, NULL);
    size_t count = g_strv_length(p->names);
    if (!row || row->values->len != 1 + count)
        return false;
    memcpy(s->so_far.coefficients, number_table_row(row, 0) + 1, count * sizeof(double));
    return true;
}

/* Checks a value's config, and sees how far an earlier sweep took it. */
static bool survey(polar *p, const mesh_part *mesh, station *s, GError **error)
{
    g_autoptr(flow_config) fresh = read_config(p, mesh, s, false, error);
    g_autoptr(flow_config) resumed = fresh ? read_config(p, mesh, s, true, error) : NULL;
    if (!resumed) {
        g_prefix_error(error, "with %s = %s: ", p->constant, s->text.text);
        return false;
    }
    g_autofree char *final = NULL, *checkpoint = NULL;
    if (!check_case(p, fresh, error) || !find_state(s, "final.pyfrs", mesh, &final, error) ||
        !find_state(s, "checkpoint.pyfrs", mesh, &checkpoint, error))
        return false;
    s->so_far.final = final != NULL;
    s->so_far.checkpoint = checkpoint != NULL;
    s->so_far.done = final &&
                     (g_str_equal(final, fresh->text) || g_str_equal(final, resumed->text)) &&
                     read_row(p, s);
    return true;
}

/* Collective. */
static bool survey_all(polar *p, GError **error)
{
    g_autoptr(mesh_part) mesh = mesh_file_load(p->options->mesh, p->world, error);
    if (!mesh)
        return false;
    FOR_STATIONS (s, p) {
        if (!comm_agree(p->world, p->world->rank != 0 || survey(p, mesh, s, error), error))
            return false;
        comm_broadcast(p->world, 0, &s->so_far, sizeof s->so_far);
    }
    return true;
}

/* The rows of the values that are done: all of them, or `only` one. */
static bool write_rows(const polar *p, const station *only, const char *path, GError **error)
{
    g_autoptr(number_table) table = number_table_new();
    number_table_add_column(table, p->constant);
    for (char **name = p->names; name && *name; name++)
        number_table_add_column(table, *name);
    FOR_STATIONS (s, p)
        if (s->so_far.done && (!only || s == only)) {
            g_array_append_val(table->values, s->value);
            g_array_append_vals(table->values, s->so_far.coefficients, table->headings->len - 1);
        }
    return !table->values->len || number_table_write(table, path, ",", error);
}

static bool keep_result(const polar *p, const station *s, GError **error)
{
    g_autofree char *path = path_in(s, ROW_FILE);
    remove_from(s, "checkpoint.pyfrs");
    return !s->so_far.done ||
           (write_rows(p, s, path, error) && write_rows(p, NULL, p->table, error));
}

/* Its own state if it has one, and else that of the last value that converged, if any. */
static char *first_state(const station *s, const station *last)
{
    if (s->so_far.checkpoint)
        return path_in(s, "checkpoint.pyfrs");
    return s->so_far.final || last ? path_in(s->so_far.final ? s : last, "final.pyfrs") : NULL;
}

/* Collective. A run that stalls is no error here. */
static bool run_station(const polar *p, station *s, const station *last, bool *stopped,
                        GError **error)
{
    bool leads = p->world->rank == 0;
    if (leads)
        remove_from(s, ROW_FILE);
    g_autofree char *start = first_state(s, last);
    run_episode episode = episode_of(p, s);
    run_options options = *p->options;
    options.solution = start;
    options.episode = &episode;
    options.folder = s->folder;

    g_autoptr(GError) cause = NULL;
    if (!run_case(p->world, &options, &cause) && !episode.stalled)
        return fail(error, "with %s = %s: %s", p->constant, s->text.text, cause->message);
    if (cause && leads)
        g_printerr("Warning:  with %s = %s, %s\n", p->constant, s->text.text, cause->message);
    *stopped = episode.stopped;
    s->so_far.done = !episode.stalled && !episode.stopped;
    memcpy(s->so_far.coefficients, episode.coefficients, sizeof s->so_far.coefficients);
    return *stopped || comm_agree(p->world, !leads || keep_result(p, s, error), error);
}

static bool conclude(const polar *p, GError **error)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    FOR_STATIONS (s, p)
        if (!s->so_far.done)
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", s->text.text);
    if (!comm_agree(p->world, p->world->rank != 0 || write_rows(p, NULL, p->table, error), error))
        return false;
    if (missing->len)
        return fail(error, "%s has no row for %s = %s, which did not converge", p->table,
                    p->constant, missing->str);
    if (p->world->rank == 0)
        g_print("Wrote:    %s\n", p->table);
    return true;
}

bool polar_sweep(const comm *world, const run_options *options, const char *request,
                 const char *table, GError **error)
{
    g_auto(polar)
        p = {world, options, table, .stations = g_array_new(false, false, sizeof(station))};
    g_array_set_clear_func(p.stations, station_clear);
    if (!read_request(&p, request, error) || !survey_all(&p, error))
        return false;

    const station *last = NULL;
    bool stopped = false;
    int number = 0;
    FOR_STATIONS (s, &p) {
        if (world->rank == 0)
            g_print("Sweep:    %s = %s, %d of %u%s\n", p.constant, s->text.text, ++number,
                    p.stations->len, s->so_far.done ? ", is done already" : "");
        if (!s->so_far.done && !run_station(&p, s, last, &stopped, error))
            return false;
        if (stopped)
            return true;
        last = s->so_far.done ? s : last;
    }
    return conclude(&p, error);
}
