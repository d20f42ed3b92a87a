/* Averages in time. They stay on the device, and are read back only to be written. */
#include "monitor/flow.h"
#include "monitor/series.h"
#include "monitor/totals.h"
#include "solver/metrics.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    const monitor_host *host;
    const monitor_settings *options;
    flow_needs needs;
    output_series *series;
    size_t quantities, fields; /* the means and their functions; and the fields of a file */

    double start, window_start;
    double latest;  /* the last sample's time; NaN before the first */
    double written; /* the end of the last file, or the first sample's time */

    riffle_kernel *samplers[SOLVER_MAX_BLOCKS];
    riffle_matrix *outputs[SOLVER_MAX_BLOCKS];
    totals deviations; /* their sums and maxima; running these also fills the outputs */
} tavg;

static riffle_kernel *make_sampler(const tavg *self, const block *b, riffle_arg kept)
{
    solver *s = self->host->solver;
    kept.access = RIFFLE_INOUT;
    riffle_arg args[6] = {kept,
                          {.name = "u", .matrix = b->registers[REGISTER_STATE]},
                          {.name = "t", .scope = RIFFLE_SCALAR},
                          {.name = "share", .scope = RIFFLE_SCALAR}};
    size_t count = 4;
    if (self->needs.gradients)
        args[count++] = (riffle_arg){"grad", .matrix = b->gradient, .groups = s->config->dims};
    if (self->needs.coordinates)
        args[count++] =
            (riffle_arg){"x", .matrix = block_coordinates(s, b, b->ref->points->points)};

    g_autofree char *values = flow_evaluate(self->options);
    g_autofree char *body = g_strdup_printf(
        "%sFOR (i, %zu)\n    average_add(value[i], share, kept[i]);", values, kept.groups);
    g_autofree char *prelude = flow_prelude(s->config, "#include \"monitor/average.cl\"\n");
    return engine_pointwise(s->engine, (riffle_pointwise_desc){.name = "tavg",
                                                               .points = b->ref->points->count,
                                                               .elements = b->count,
                                                               .arg_count = count,
                                                               .args = args,
                                                               .body = RIFFLE_SOURCE(body),
                                                               .code = engine_code(prelude)});
}

static char *write_output_prelude(const tavg *self)
{
    const monitor_settings *options = self->options;
    g_auto(GStrv) means = g_new0(char *, options->formula_count + 1);
    for (size_t i = 0; i < options->formula_count; i++)
        means[i] = g_strdup_printf("mean[%zu]", i);

    g_autoptr(GString) functions = g_string_new(NULL);
    for (size_t i = 0; i < options->average.function_count; i++) {
        g_autofree char *code =
            formula_emit(options->average.functions[i].formula, (const char *const *)means);
        g_string_append_printf(functions, "    value[%zu] = %s;\n", i, code);
    }
    bool single = self->host->config->backend.precision == RIFFLE_SINGLE;
    return flow_prelude(self->host->config,
                        "#define MEANS %zu\n#define FUNCTIONS %zu\n#define FIELDS %zu\n"
                        "#define ROOT_EPSILON %e\n#include \"monitor/average.cl\"\n"
                        "INLINE void functions_of(const real mean[], real value[])\n{\n%s}\n",
                        options->formula_count, options->average.function_count, self->fields,
                        sqrt(single ? FLT_EPSILON : DBL_EPSILON), functions->str);
}

static const char output_body[] = "real all[2 * (MEANS + FUNCTIONS)];\n"
                                  "real *deviation = all + MEANS + FUNCTIONS;\n"
                                  "average_finish(kept, all, deviation);\n"
                                  "FOR (i, FIELDS)\n"
                                  "    field[i] = all[i];\n"
                                  "FOR (i, MEANS + FUNCTIONS)\n"
                                  "    sum[i] = most[i] = deviation[i];";

static riffle_kernel *make_output(const tavg *self, const block *b, riffle_arg kept,
                                  riffle_matrix *output)
{
    g_autofree char *prelude = write_output_prelude(self);
    riffle_arg args[] = {kept, {.name = "field", .access = RIFFLE_OUT, .matrix = output}};
    riffle_reduce_output outputs[] = {{"sum", RIFFLE_REDUCE_SUM, .vars = self->quantities},
                                      {"most", RIFFLE_REDUCE_MAX, .vars = self->quantities}};
    return engine_reduction(solver_engine(self->host->solver),
                            (riffle_reduce_desc){.name = "tavg_output",
                                                 .points = b->ref->points->count,
                                                 .elements = b->count,
                                                 .arg_count = G_N_ELEMENTS(args),
                                                 .output_count = G_N_ELEMENTS(outputs),
                                                 .args = args,
                                                 .outputs = outputs,
                                                 .body = RIFFLE_SOURCE(output_body),
                                                 .code = engine_code(prelude)});
}

static void make_kernels(tavg *self)
{
    solver *s = self->host->solver;
    size_t means = self->options->formula_count;
    if (self->needs.gradients)
        solver_want_gradient(s);
    self->deviations = (totals){self->quantities, self->quantities, .count = s->block_count};
    for (size_t i = 0; i < s->block_count; i++) {
        const block *b = &s->blocks[i];
        size_t points = b->ref->points->count;
        riffle_arg kept = {.name = "kept",
                           .matrix =
                               engine_matrix(s->engine, points, AVERAGE_SUMS * means, b->count),
                           .groups = means};
        self->outputs[i] = engine_matrix(s->engine, points, self->fields, b->count);
        self->samplers[i] = make_sampler(self, b, kept);
        self->deviations.reductions[i] = make_output(self, b, kept, self->outputs[i]);
    }
}

/* Only queues work. */
static void take_sample(tavg *self)
{
    solver *s = self->host->solver;
    double t = self->host->clock->t, share = 1;
    if (isnan(self->latest))
        self->window_start = self->written = t;
    else
        share = (t - self->latest) / (t - self->window_start);
    self->latest = t;

    if (self->needs.gradients)
        solver_update_gradient(s, t);
    for (size_t i = 0; i < s->block_count; i++) {
        engine_bind(s->engine, self->samplers[i], "t", t);
        engine_bind(s->engine, self->samplers[i], "share", share);
        engine_run(s->engine, self->samplers[i]);
    }
}

static bool has_reached_start(const tavg *self)
{
    return self->host->clock->t >= self->start - clock_tolerance(self->host->clock);
}

/* Such as "avg-u" or "fun-avg-upup". */
static const char *key_of(const monitor_settings *options, size_t quantity)
{
    size_t means = options->formula_count;
    return quantity < means ? options->formulas[quantity].key
                            : options->average.functions[quantity - means].key;
}

/* Such as "std-u" or "std-fun-avg-upup". */
static char *deviation_field(const monitor_settings *options, size_t quantity)
{
    const char *key = key_of(options, quantity);
    return g_strconcat("std-", quantity < options->formula_count ? key + strlen("avg-") : key,
                       NULL);
}

/* In the stats, PyFR shortens the latter to "std-fun-upup". Both follow `prefix`. */
static char *deviation_statistic(const monitor_settings *options, const char *prefix,
                                 size_t quantity)
{
    const char *name = strstr(key_of(options, quantity), "avg-") + strlen("avg-");
    return g_strconcat(prefix, quantity < options->formula_count ? "std-" : "std-fun-", name, NULL);
}

static solution_header *describe_average(const tavg *self, const double *deviations)
{
    const monitor_settings *options = self->options;
    solution_header *header = solution_header_new();
    header->prefix = g_strdup("tavg");
    header->single = options->average.single;
    header->fields = g_new0(char *, self->fields + 1);
    for (size_t i = 0; i < self->fields; i++)
        header->fields[i] = i < self->quantities ? g_strdup(key_of(options, i))
                                                 : deviation_field(options, i - self->quantities);

    g_autofree char *range = g_strdup_printf("[(%.17g, %.17g)]", self->window_start, self->latest);
    g_key_file_set_value(header->stats, "tavg", "cfg-section", options->section);
    g_key_file_set_value(header->stats, "tavg", "range", range);
    double points = (double)solver_dof_count(self->host->solver) / self->host->config->vars;
    for (size_t i = 0; i < self->quantities; i++) {
        g_autofree char *most = deviation_statistic(options, "max-", i);
        g_autofree char *mean = deviation_statistic(options, "avg-", i);
        g_key_file_set_double(header->stats, "tavg", most, deviations[self->quantities + i]);
        g_key_file_set_double(header->stats, "tavg", mean, deviations[i] / points);
    }
    return header;
}

static bool write_average(tavg *self, GError **error)
{
    solver *s = self->host->solver;
    g_autofree double *deviations = g_new(double, 2 * self->quantities);
    if (!series_wait(self->series, error) || !monitor_check_state(self->host, error) ||
        !totals_compute(&self->deviations, s, deviations, error))
        return false;
    g_autoptr(snapshot) fields = snapshot_take(s, self->outputs, self->fields);
    if (!comm_agree(s->world, engine_ok(s->engine, error), error))
        return false;

    g_autoptr(solution_header) header = describe_average(self, deviations);
    if (!self->options->average.continuous)
        self->window_start = self->latest;
    self->written = self->latest;
    return (series_is_due(self->series) ? series_write : series_write_early)(
        self->series, header, g_steal_pointer(&fields), error);
}

static bool tavg_visit(void *data, GError **error)
{
    tavg *self = data;
    if (!has_reached_start(self) || self->latest == self->host->clock->t)
        return true;

    bool starting = isnan(self->latest), writing = !starting && series_is_due(self->series);
    if (starting || writing || monitor_is_due(self->host, self->options))
        take_sample(self);
    return writing ? write_average(self, error) : series_poll(self->series, error);
}

static void *tavg_create(const monitor_host *host, const monitor_settings *options, GError **error)
{
    size_t quantities = options->formula_count + options->average.function_count;
    g_autofree tavg *self = g_new(tavg, 1);
    *self = (tavg){host,
                   options,
                   flow_needs_of(options),
                   .quantities = quantities,
                   .fields = options->average.all_deviations ? 2 * quantities : quantities,
                   .start = fmax(options->average.start, host->config->time.start),
                   .latest = NAN};
    make_kernels(self);
    if (!comm_agree(host->world, engine_ok(solver_engine(host->solver), error), error))
        return NULL;

    self->series = series_new(host, options, self->start, 1);
    /* A restart has no visit before its first step. */
    if (has_reached_start(self))
        take_sample(self);
    return g_steal_pointer(&self);
}

static double tavg_next_stop(const void *self)
{
    return series_next_stop(((const tavg *)self)->series);
}

/* The next run cannot take up an open window, so it is written as far as it has got. */
static bool tavg_finish(void *data, GError **error)
{
    tavg *self = data;
    const run_clock *clock = self->host->clock;
    bool open = !isnan(self->latest) &&
                fmin(clock->t, clock->time->end) - self->written > 2 * clock_tolerance(clock);
    if (open && self->latest != clock->t)
        take_sample(self);
    return (!open || write_average(self, error)) && series_wait(self->series, error);
}

static void tavg_free(void *self)
{
    series_free(((tavg *)self)->series);
    g_free(self);
}

const monitor_class tavg_monitor = {tavg_create, tavg_visit, tavg_next_stop, tavg_finish,
                                    tavg_free};
