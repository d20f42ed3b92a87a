#include "time/clock.h"
#include "config/number.h"

#include <float.h>
#include <math.h>

#define CONTROLLER_ARRAY "intg/pi"

static const char *const memory_arrays[] = {[FORMULATION_EXPLICIT] = "intg/memory",
                                            [FORMULATION_DUAL] = "intg/dual",
                                            [FORMULATION_STEADY] = "intg/steady"};

static bool clock_is_steady(const run_clock *clock)
{
    return clock->time->formulation == FORMULATION_STEADY;
}

static int64_t stored_count(GKeyFile *stats, const char *key)
{
    int64_t count = g_key_file_get_int64(stats, SOLUTION_CLOCK, key, NULL);
    return CLAMP(count, 0, G_MAXINT64 / 4);
}

static void restore_memory(run_clock *clock, const solution_reader *restart)
{
    const GArray *memory =
        g_hash_table_lookup(restart->header->arrays, memory_arrays[clock->time->formulation]);
    for (guint i = 0; memory && i < MIN(memory->len, CLOCK_MEMORY); i++)
        clock->memory[i] =
            isfinite(g_array_index(memory, double, i)) ? g_array_index(memory, double, i) : 0;
}

static void restore_steady(run_clock *clock, const solution_reader *restart)
{
    clock->accepted = clock->origin_step =
        MIN(stored_count(restart->header->stats, "niters"), (int64_t)(clock->time->end / 2));
    clock->t = clock->stop = clock->origin = (double)clock->accepted;
    restore_memory(clock, restart);
}

static void restore(run_clock *clock, const solution_reader *restart)
{
    GKeyFile *stats = restart->header->stats;
    clock->t = clock->stop = clock->origin = restart->time;
    clock->accepted = clock->origin_step = stored_count(stats, "nacptsteps");
    clock->rejected = stored_count(stats, "nrjctsteps");

    double origin = g_key_file_get_double(stats, SOLUTION_CLOCK, "step-origin", NULL);
    int64_t since = stored_count(stats, "steps-since-origin");
    if (clock_multiple(origin, (double)since, clock->dt) == clock->t) {
        clock->origin = origin;
        clock->origin_step -= since;
    }

    if (clock->time->adaptive || clock->time->formulation == FORMULATION_DUAL)
        restore_memory(clock, restart);

    const GArray *controller = g_hash_table_lookup(restart->header->arrays, CONTROLLER_ARRAY);
    if (!clock->time->adaptive || !controller || controller->len != 2)
        return;
    double dt = g_array_index(controller, double, 0), error = g_array_index(controller, double, 1);
    if (dt > 0 && isfinite(dt) && error >= 0 && error <= 1) {
        clock->dt = dt;
        clock->previous_error = error;
    }
}

run_clock *clock_new(const time_settings *time, const solution_reader *restart)
{
    run_clock *clock = g_new(run_clock, 1);
    *clock = (run_clock){.time = time,
                         .t = time->start,
                         .stop = time->start,
                         .origin = time->start,
                         .dt = time->dt,
                         .previous_error = 1,
                         .attempts = g_array_new(false, false, sizeof(step_attempt)),
                         .restarted = restart != NULL,
                         .started = g_get_monotonic_time()};
    if (restart)
        (clock_is_steady(clock) ? restore_steady : restore)(clock, restart);
    return clock;
}

void clock_free(run_clock *clock)
{
    if (clock)
        g_array_unref(clock->attempts);
    g_free(clock);
}

double clock_multiple(double origin, double count, double interval)
{
    /* Doubles hold these whole numbers and powers of ten exactly, so only the division rounds. */
    const double largest_whole = 0x1p53;
    double scale = 1;
    for (int decimals = 0; decimals <= 22; decimals++) {
        double start = round(origin * scale), stride = round(interval * scale);
        if (!(fabs(start) + fabs(count * stride) < largest_whole))
            break;
        if (start / scale == origin && stride / scale == interval)
            return (start + count * stride) / scale;
        scale *= 10;
    }
    return fma(count, interval, origin);
}

/* How far rounding may have moved a time near t. */
static double rounding_at(const run_clock *clock, double t)
{
    return 4 * DBL_EPSILON * fmax(fabs(t), fabs(clock->time->start));
}

static double tolerance_at(const run_clock *clock, double t)
{
    /* As PyFR's, but never so wide that a whole step could hide in it. */
    const time_settings *time = clock->time;
    double wanted = fmin(5 * time->dt_min, 0.1 * fmax(time->dt, time->dt_min));
    return fmax(wanted, rounding_at(clock, t));
}

double clock_tolerance(const run_clock *clock)
{
    return tolerance_at(clock, clock->t);
}

void clock_aim(run_clock *clock, double next_output)
{
    double end = clock->time->end;
    clock->stop = end - next_output <= tolerance_at(clock, end) ? end : next_output;
    if (clock_is_steady(clock))
        clock->stop = ceil(clock->stop);
}

static bool is_fixed_step(const run_clock *clock, double dt)
{
    return !clock->time->adaptive && dt == clock->dt;
}

static double time_after(const run_clock *clock, double dt)
{
    double steps = (double)(clock->accepted + 1 - clock->origin_step);
    return is_fixed_step(clock, dt) ? clock_multiple(clock->origin, steps, dt) : clock->t + dt;
}

double clock_next_size(const run_clock *clock)
{
    const time_settings *time = clock->time;
    double dt = time->adaptive ? fmax(fmin(clock->dt, time->dt_max), time->dt_min) : clock->dt;
    double end = time_after(clock, dt), short_by = clock->stop - end;
    /* A step that was rejected must not be stretched to the same size again. */
    double reach = clock->attempts->len ? 0 : tolerance_at(clock, end);
    return short_by > reach || fabs(short_by) <= rounding_at(clock, end) ? dt
                                                                         : clock->stop - clock->t;
}

void clock_advance(run_clock *clock, double dt)
{
    double end = time_after(clock, dt);
    bool arrives = dt == clock->stop - clock->t || clock->stop - end <= tolerance_at(clock, end);
    clock->t = arrives ? clock->stop : end;
    clock->accepted++;
    if (arrives || !is_fixed_step(clock, dt)) {
        clock->origin = clock->t;
        clock->origin_step = clock->accepted;
    }
}

bool clock_has_ended(const run_clock *clock)
{
    return clock->finished ||
           (clock->t >= clock->stop && clock->time->end - clock->t <= clock_tolerance(clock));
}

static void store_steps(const run_clock *clock, GKeyFile *stats)
{
    g_key_file_set_value(stats, SOLUTION_CLOCK, "tcurr", number_format(clock->t).text);
    g_key_file_set_value(stats, SOLUTION_CLOCK, "step-origin", number_format(clock->origin).text);
    g_key_file_set_int64(stats, SOLUTION_CLOCK, "steps-since-origin",
                         clock->accepted - clock->origin_step);
    g_key_file_set_int64(stats, SOLUTION_CLOCK, "nsteps", clock_tries(clock));
    g_key_file_set_int64(stats, SOLUTION_CLOCK, "nacptsteps", clock->accepted);
    g_key_file_set_int64(stats, SOLUTION_CLOCK, "nrjctsteps", clock->rejected);
}

void clock_store(const run_clock *clock, solution_header *header)
{
    GKeyFile *stats = header->stats;
    /* A run in time may then start from a steady state, at t = 0. */
    store_steps(clock_is_steady(clock) ? &(run_clock){0} : clock, stats);
    if (clock_is_steady(clock))
        g_key_file_set_int64(stats, SOLUTION_CLOCK, "niters", clock->accepted);
    double seconds = (double)(g_get_monotonic_time() - clock->started) / G_USEC_PER_SEC;
    g_key_file_set_value(stats, SOLUTION_CLOCK, "wall-time", number_format(seconds).text);
    for (int i = 0; i < CLOCK_MEMORY; i++)
        if (clock->memory[i] != 0) {
            solution_header_set_array(header, memory_arrays[clock->time->formulation],
                                      clock->memory, CLOCK_MEMORY);
            break;
        }
    if (clock->time->adaptive && isfinite(clock->dt))
        solution_header_set_array(header, CONTROLLER_ARRAY,
                                  (double[]){clock->dt, clock->previous_error}, 2);
}
