#include "batch/progress.h"
#include "run/report.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, REDRAW_MICROSECONDS = 100000 };

/* Lines come ever further apart, so that a long run's log stays short. */
static const double least_seconds_between_lines = 5, most_seconds_between_lines = 60;

progress_mark progress_now(const job *j)
{
    const run_clock *clock = j->clock;
    return (progress_mark){clock->t, j->integrator->work, clock_tries(clock),
                           g_get_monotonic_time()};
}

double progress_seconds(progress_mark from, progress_mark to)
{
    return (double)MAX(to.at - from.at, 1) / G_USEC_PER_SEC;
}

static void append_duration(GString *line, double seconds)
{
    long whole = lround(fmin(seconds, 1e9));
    g_string_append_printf(line, "%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
}

static void draw(progress *bar)
{
    const integrator *it = bar->job->integrator;
    double done = it->course->share(integrator_standing(it), bar->start.t);
    bar->drawn = g_get_monotonic_time();
    double seconds = (double)(bar->drawn - bar->start.at) / G_USEC_PER_SEC;

    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%5.1f%% [", 100 * done);
    for (int i = 0; i < BAR_WIDTH; i++)
        g_string_append_c(line, i < lround(done * BAR_WIDTH) ? '=' : ' ');
    g_autofree char *position = it->course->brief(integrator_standing(it));
    g_string_append_printf(line, "] %s  ", position);
    append_duration(line, seconds);
    if (done > 0 && done < 1) {
        append_duration(g_string_append(line, ", "), seconds * (1 - done) / done);
        g_string_append(line, " left");
    }
    wind_describe(bar->job->flow->monitors.wind, "  ", line);

    /* A line that wraps cannot be drawn over. */
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col)
        g_string_truncate(line, window.ws_col - 1);
    (void)fprintf(stderr, "\r%s\033[K", line->str);
}

/* The speed, and so the time left, are those since the last line. */
static void log_line(progress *bar, progress_mark here)
{
    const job *j = bar->job;
    progress_mark from = bar->last_line;
    const course *way = j->integrator->course;
    standing now = integrator_standing(j->integrator);
    double seconds = progress_seconds(from, here), rest = way->rest ? way->rest(now, from.t) : NAN;
    g_autoptr(GString) line = g_string_new(NULL);
    if (isfinite(rest)) {
        append_duration(line, seconds * rest);
        g_string_append(line, " left at ");
    }
    g_autofree char *position = way->position(now);
    g_string_append_printf(line, "%.3g GDoF/s; %s",
                           report_throughput(j, here.work - from.work, seconds), position);
    wind_describe(j->flow->monitors.wind, "; ", line);
    if (bar->shown)
        (void)fputs("\r\033[K", stderr);
    job_say(j, "Progress: %s\n", line->str);
    bar->last_line = here;
}

progress progress_start(const job *j)
{
    bool speaks = j->world->rank == 0;
    progress_mark start = progress_now(j);
    return (progress){j, speaks && isatty(STDERR_FILENO), speaks && !isatty(STDOUT_FILENO),
                      .start = start, .last_line = start};
}

void progress_update(progress *bar)
{
    progress_mark here = progress_now(bar->job);
    double gap = CLAMP(progress_seconds(bar->start, bar->last_line), least_seconds_between_lines,
                       most_seconds_between_lines);
    if (bar->logged && progress_seconds(bar->last_line, here) >= gap)
        log_line(bar, here);
    if (bar->shown && here.at - bar->drawn >= REDRAW_MICROSECONDS)
        draw(bar);
}

void progress_end(progress *bar)
{
    progress_mark here = progress_now(bar->job);
    if (bar->logged && here.t > bar->last_line.t)
        log_line(bar, here);
    if (bar->shown) {
        draw(bar);
        (void)fputc('\n', stderr);
    }
}
