#include "results/figure.h"

#include "base/atomic_file.h"
#include "config/number.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_LABEL = 100, MOST_IN_KEY = 12, BUCKETS = 4000 };

static void curve_clear(void *curve)
{
    g_free(((figure_curve *)curve)->label);
    g_array_unref(((figure_curve *)curve)->points);
}

figure_panel *figure_panel_new(const char *x_label, const char *y_label)
{
    figure_panel *panel = g_new(figure_panel, 1);
    *panel = (figure_panel){g_strdup(x_label), g_strdup(y_label),
                            .curves = g_array_new(false, false, sizeof(figure_curve))};
    g_array_set_clear_func(panel->curves, curve_clear);
    return panel;
}

void figure_panel_free(figure_panel *panel)
{
    if (!panel)
        return;
    g_free(panel->x_label);
    g_free(panel->y_label);
    g_array_unref(panel->curves);
    g_free(panel);
}

void figure_panel_add(figure_panel *panel, const char *label, GArray *points)
{
    g_array_append_vals(panel->curves, &(figure_curve){g_strdup(label), points}, 1);
}

bool figure_panel_shows(const figure_panel *panel, figure_point point)
{
    return isfinite(point.x) && isfinite(point.y) && (point.y > 0 || !panel->logarithmic);
}

/* Labels come from files, and gnuplot would run a command that is between back quotes. So such
 * signs go in by their numbers. */
static void print_quoted(FILE *script, const char *before, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *head =
        g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), LONGEST_LABEL));
    (void)fprintf(script, "%s\"", before);
    for (const char *c = head; *c; c++)
        if (strchr("`@\\", *c))
            (void)fprintf(script, "\\%o", *c);
        else if (*c == '"')
            (void)fputs("\\\"", script);
        else
            (void)fputc(g_ascii_iscntrl(*c) ? ' ' : *c, script);
    (void)fputc('"', script);
}

static void print_point(FILE *script, const figure_panel *panel, figure_point point)
{
    if (figure_panel_shows(panel, point))
        (void)fprintf(script, "%s %s", number_format(point.x).text, number_format(point.y).text);
    (void)fputc('\n', script);
}

/* A long line keeps only the extremes of each stretch, which is all that a picture can show. */
static void print_curve(FILE *script, const figure_panel *panel, const GArray *curve)
{
    const figure_point *points = (const figure_point *)curve->data;
    size_t stride = panel->style == FIGURE_LINES ? curve->len / BUCKETS + 1 : 1;
    for (size_t first = 0; first < curve->len; first += stride) {
        size_t end = MIN(first + stride, curve->len), low = first, high = first;
        for (size_t i = first; i < end; i++) {
            low = points[i].y < points[low].y || isnan(points[low].y) ? i : low;
            high = points[i].y > points[high].y || isnan(points[high].y) ? i : high;
        }
        for (size_t i = first; i < end; i++)
            if (i == low || i == high || !figure_panel_shows(panel, points[i]))
                print_point(script, panel, points[i]);
    }
    (void)fputs("e\n", script);
}

static void print_panel(FILE *script, const figure_panel *panel)
{
    static const char *const styles[] = {"lines linewidth 1.5",
                                         "linespoints linewidth 1.5 pointtype 7 pointsize 0.6",
                                         "points pointtype 7 pointsize 0.2"};
    guint count = panel->curves->len;
    print_quoted(script, "set xlabel ", panel->x_label);
    print_quoted(script, "\nset ylabel ", panel->y_label);
    (void)fprintf(script, "\n%s\nset yrange [*:*] %sreverse\nset key %s\n",
                  panel->logarithmic ? "set logscale y\nset format y '%.0e'"
                                     : "unset logscale y\nset format y '%.8g'",
                  panel->upside_down ? "" : "no",
                  count > 1 && count <= MOST_IN_KEY ? "on above" : "off");
    for (guint i = 0; i < count; i++) {
        (void)fprintf(script, "%s '-' with %s", i ? "," : "plot", styles[panel->style]);
        print_quoted(script, " title ", g_array_index(panel->curves, figure_curve, i).label);
    }
    (void)fputc('\n', script);
    for (guint i = 0; i < count; i++)
        print_curve(script, panel, g_array_index(panel->curves, figure_curve, i).points);
}

static bool print_script(FILE *script, const GPtrArray *panels, const char *title, bool svg)
{
    guint columns = panels->len > 3 ? 2 : 1, rows = (panels->len + columns - 1) / columns;
    (void)fprintf(script,
                  "set encoding utf8\n"
                  "set terminal %s size %u,%u noenhanced font 'sans,%d' background 'white'\n"
                  "set grid linetype 1 linecolor '#dddddd'\nset format x '%%.8g'\n"
                  "set lmargin 14\nset multiplot layout %u,%u",
                  svg ? "svg" : "pngcairo", columns == 1 ? 800 : 1200, 140 + 340 * rows,
                  svg ? 14 : 11, rows, columns);
    if (title)
        print_quoted(script, " title ", title);
    (void)fputc('\n', script);
    for (guint i = 0; i < panels->len; i++)
        print_panel(script, panels->pdata[i]);
    (void)fputs("unset multiplot\nunset output\n", script);
    return fflush(script) == 0 && !ferror(script) && fseek(script, 0, SEEK_SET) == 0;
}

typedef FILE stream;
static void stream_close(stream *s)
{
    (void)fclose(s);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stream, stream_close)

/* gnuplot does not notice a full disk, so the picture comes back through a pipe. */
static GByteArray *run_gnuplot(FILE *script, FILE *messages, GError **error)
{
    GPid child = 0;
    int output = -1;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *[]){"gnuplot", "--default-settings", NULL}, NULL,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, fileno(script), -1,
            fileno(messages), NULL, NULL, 0, &child, NULL, &output, NULL, &cause)) {
        fail(error, "pictures are drawn by gnuplot (Debian: gnuplot-nox). %s", cause->message);
        return NULL;
    }
    g_autoptr(GByteArray) picture = g_byte_array_new();
    guint8 piece[1 << 14];
    ssize_t size;
    while ((size = read(output, piece, sizeof piece)) > 0)
        g_byte_array_append(picture, piece, (guint)size);
    close(output);
    int status = 0;
    if (waitpid(child, &status, 0) == child && status == 0 && size == 0 && picture->len)
        return g_steal_pointer(&picture);

    char text[2000] = "";
    if (fseek(messages, 0, SEEK_SET) == 0)
        text[fread(text, 1, sizeof text - 1, messages)] = '\0';
    fail(error, "gnuplot failed: %s", g_strstrip(text));
    return NULL;
}

bool figure_write(const GPtrArray *panels, const char *title, const char *path, GError **error)
{
    g_autoptr(stream) script = tmpfile(), messages = tmpfile();
    if (!script || !messages ||
        !print_script(script, panels, title, g_str_has_suffix(path, ".svg")))
        return fail(error, "cannot write a temporary file: %s", g_strerror(errno));
    g_autoptr(GByteArray) picture = run_gnuplot(script, messages, error);
    return picture && atomic_file_write(path, (const char *)picture->data, picture->len, error);
}
