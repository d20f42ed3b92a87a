#include "results/plot.h"

#include "config/suggest.h"
#include "export/table.h"

#include <math.h>
#include <string.h>

enum { MOST_PANELS = 12, MOST_CURVES = 200 };

/* A column is drawn by its logarithm if it is positive, and spans this factor. */
static const double wide_range = 1e4;

/* A kind of table that Riffle writes. Lists have commas between their headings. */
typedef struct {
    const char *has;     /* it is known by these headings */
    const char *x;       /* or NULL for the first column of numbers */
    const char *x_label; /* or NULL for that heading */
    const char *shown;   /* those that get a panel, where there are any; NULL for all */
    const char *idle;    /* but not these */
    figure_style style;
    bool residuals; /* the columns share a logarithmic panel */
    bool probes;    /* each time has a row for each point */
    bool polar;
} table_kind;

static const table_kind kinds[] = {
    {"t,order,drop", "t", "iteration", .idle = "order", .residuals = true},
    {"n,t,i", "n", "iteration", .idle = "t,i", .residuals = true},
    {"t,Cl,Cd", "t", .shown = "Cl,Cd,Cm"},
    {"Cl,Cd", .shown = "Cl,Cd,Cm", .style = FIGURE_MARKED_LINES, .polar = true},
    {"t,x,y,mag,arrival", "arrival", .shown = "mag", .probes = true},
    {"t,x,y", "t", .idle = "x,y,z", .probes = true},
    {"s,part,Cp", "x", .shown = "Cp,Cf"},
    {"s,part,WallPressure", "x", .shown = "WallPressure,WallShear_x,HeatFlux"},
    {"s,part,area", "x", .idle = "y,s,part,area"},
    {"z,area,Cp", "x", .shown = "Cp,Cf", .style = FIGURE_DOTS},
    {"z,area", "x", .idle = "y,z,area,Normal_x,Normal_y,Normal_z", .style = FIGURE_DOTS},
    {"x,y,s", "s", .idle = "x,y,z"},
    {"x,y", "x", .idle = "y,z", .style = FIGURE_DOTS},
    {"n,t,dt", "t", .idle = "n"},
    {.has = ""},
};

typedef struct {
    char *const *paths;
    GPtrArray *tables, *panels;
    const plot_options *options;
    const table_kind *kind;
    const char *x;
} plot;

static bool is_listed(const char *list, const char *heading)
{
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);
    return g_strv_contains((const char **)names, heading);
}

static const table_kind *kind_of(const number_table *table)
{
    for (const table_kind *kind = kinds;; kind++) {
        g_auto(GStrv) needed = g_strsplit(kind->has, ",", -1);
        char **heading = needed;
        while (*heading && number_table_find(table, *heading) >= 0)
            heading++;
        if (!*heading)
            return kind;
    }
}

static int find_column(const plot *p, guint index, const char *heading, GError **error)
{
    const number_table *table = p->tables->pdata[index];
    int column = number_table_find(table, heading);
    if (column < 0) {
        g_autofree char *advice =
            suggest_advice(heading, (const char **)table->headings->pdata, table->headings->len);
        fail(error, "%s has no column '%s'; %s", p->paths[index], heading, advice);
    }
    return column >= 0 && number_table_check_column(table, column, error) ? column : -1;
}

static bool has_numbers(const number_table *table, guint column)
{
    for (size_t i = 0; i < number_table_rows(table); i++)
        if (!isnan(number_table_row(table, i)[column]))
            return true;
    return false;
}

static size_t count_probes(const plot *p, const number_table *table)
{
    int t = number_table_find(table, "t");
    size_t count = 1;
    while (p->kind->probes && t >= 0 && count < number_table_rows(table) &&
           number_table_row(table, count)[t] == number_table_row(table, 0)[t])
        count++;
    return count;
}

/* Every `stride`th row from `first` on, with a break between the parts of a wall. */
static GArray *gather(const plot *p, const number_table *table, const int columns[3], size_t first,
                      size_t stride)
{
    GArray *points = g_array_new(false, false, sizeof(figure_point));
    int part = number_table_find(table, "part");
    for (size_t i = first; i < number_table_rows(table); i += stride) {
        const double *row = number_table_row(table, i);
        if (part >= 0 && i > 0 && row[part] != number_table_row(table, i - 1)[part])
            g_array_append_vals(points, &(figure_point){NAN, NAN}, 1);
        bool kept = row[columns[2]] >= p->options->from && row[columns[2]] <= p->options->to;
        figure_point point = {row[columns[0]], kept ? row[columns[1]] : NAN};
        g_array_append_val(points, point);
    }
    return points;
}

static char *label_of(const plot *p, guint index, const char *heading, bool several, int probe)
{
    const number_table *table = p->tables->pdata[index];
    GString *label = g_string_new(several ? heading : "");
    if (p->tables->len > 1)
        g_string_append_printf(label, " %s", p->paths[index]);
    for (int d = 0; probe >= 0 && d < 3; d++) {
        int column = number_table_find(table, (char[]){"xyz"[d], 0});
        if (column >= 0)
            g_string_append_printf(label, " %c=%g", "xyz"[d],
                                   number_table_row(table, probe)[column]);
    }
    return g_strchug(g_string_free(label, false));
}

static bool add_curves(const plot *p, figure_panel *panel, const char *x, const char *y,
                       bool several, GError **error)
{
    for (guint index = 0; index < p->tables->len; index++) {
        const number_table *table = p->tables->pdata[index];
        const char *headings[] = {x, y, p->x};
        int columns[3];
        for (int i = 0; i < 3; i++)
            if ((columns[i] = find_column(p, index, headings[i], error)) < 0)
                return false;
        size_t probes = count_probes(p, table);
        if (panel->curves->len + probes > MOST_CURVES)
            return fail(error, "a panel would have more than %d curves", MOST_CURVES);
        for (size_t probe = 0; probe < probes; probe++) {
            g_autofree char *label = label_of(p, index, y, several, probes > 1 ? (int)probe : -1);
            figure_panel_add(panel, label, gather(p, table, columns, probe, probes));
        }
    }
    return true;
}

/* Of the values that it shows; `low` is above `high` if there are none. */
static void find_range(const figure_panel *panel, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (guint c = 0; c < panel->curves->len; c++) {
        const GArray *points = g_array_index(panel->curves, figure_curve, c).points;
        for (guint i = 0; i < points->len; i++) {
            figure_point point = g_array_index(points, figure_point, i);
            *low = figure_panel_shows(panel, point) ? fmin(*low, point.y) : *low;
            *high = figure_panel_shows(panel, point) ? fmax(*high, point.y) : *high;
        }
    }
}

/* One that was not asked for is left out if it has nothing to show, or only zeros. */
static bool add_panel(const plot *p, const char *x, const char *list, GError **error)
{
    /* A heading may hold commas itself. */
    g_auto(GStrv) headings =
        g_strsplit(list, ",", number_table_find(p->tables->pdata[0], list) < 0 ? -1 : 1);
    bool several = g_strv_length(headings) > 1, asked = p->options->panels;
    bool usual_x = p->kind->x_label && !p->options->x;
    g_autoptr(figure_panel) panel = figure_panel_new(
        usual_x ? p->kind->x_label : x, p->kind->residuals && several ? "residual" : list);
    panel->style = p->kind->style;
    panel->upside_down = g_str_equal(list, "Cp");
    panel->logarithmic = p->options->logarithmic || p->kind->residuals;
    for (char **y = headings; *y; y++)
        if (!add_curves(p, panel, x, g_strstrip(*y), several, error))
            return false;

    double low, high;
    find_range(panel, &low, &high);
    if (low > high && asked)
        return fail(error, "'%s' has no values to draw", list);
    panel->logarithmic |= !asked && !p->kind->shown && low > 0 && high > wide_range * low;
    if (low <= high && (asked || low != 0 || high != 0))
        g_ptr_array_add(p->panels, g_steal_pointer(&panel));
    return true;
}

static GPtrArray *usual_headings(const plot *p)
{
    const number_table *table = p->tables->pdata[0];
    const GPtrArray *all = table->headings;
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        char *heading = all->pdata[i];
        if (has_numbers(table, i) && !g_str_equal(heading, p->x) &&
            !is_listed(p->kind->idle, heading) &&
            (!p->kind->shown || is_listed(p->kind->shown, heading)))
            g_ptr_array_add(chosen, heading);
    }
    g_ptr_array_add(chosen, NULL);
    return chosen;
}

static bool add_usual_panels(const plot *p, GError **error)
{
    g_autoptr(GPtrArray) chosen = usual_headings(p);
    char **headings = (char **)chosen->pdata;
    if (p->kind->residuals) {
        g_autofree char *list = g_strjoinv(",", headings);
        return add_panel(p, p->x, list, error);
    }
    for (; *headings && p->panels->len < MOST_PANELS; headings++)
        if (!add_panel(p, p->x, *headings, error))
            return false;
    if (*headings)
        g_print("Note:     the columns from %s on are left out; choose some with -y\n", *headings);
    return !p->kind->polar || add_panel(p, "Cd", "Cl", error);
}

GPtrArray *plot_panels(char *const *paths, size_t count, const plot_options *options,
                       GError **error)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)number_table_free);
    g_autoptr(GPtrArray) panels = g_ptr_array_new_with_free_func((GDestroyNotify)figure_panel_free);
    for (size_t i = 0; i < count; i++) {
        number_table *table = number_table_load(paths[i], error);
        if (!table)
            return NULL;
        g_ptr_array_add(tables, table);
    }
    const number_table *first = tables->pdata[0];
    plot p = {paths, tables, panels, options, kind_of(first), options->x};
    p.x = p.x ? p.x : p.kind->x;
    for (guint i = 0; !p.x; i++)
        if (has_numbers(first, i) || i + 1 == first->headings->len)
            p.x = first->headings->pdata[i];

    bool ok = options->panels || add_usual_panels(&p, error);
    for (char *const *list = options->panels; ok && list && *list; list++)
        ok = panels->len < MOST_PANELS ? add_panel(&p, p.x, *list, error)
                                       : fail(error, "there is room for %d panels", MOST_PANELS);
    ok = ok && (panels->len || fail(error, "%s has no values to draw against %s", paths[0], p.x));
    return ok ? g_steal_pointer(&panels) : NULL;
}
