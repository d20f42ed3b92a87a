#include "time/course.h"

#include <math.h>

static solve_row latest_row(standing now)
{
    const GArray *rows = now.record->rows;
    return rows->len ? g_array_index(rows, solve_row, rows->len - 1)
                     : (solve_row){now.clock->accepted, .order = now.config->order, .drop = 1};
}

static double share(standing now, double start G_GNUC_UNUSED)
{
    double fallen = log(latest_row(now).drop) / log(now.record->wanted_drop);
    return now.clock->finished ? 1 : fallen > 0 ? fmin(fallen, 0.999) : 0;
}

static char *position(standing now)
{
    solve_row row = latest_row(now);
    return g_strdup_printf("residual %.2e of the first at iteration %" G_GINT64_FORMAT ", order %d",
                           row.drop, row.number, row.order);
}

static char *ending(standing now)
{
    static const char *const reasons[] = {
        [SOLVE_GOING] = "no steady state yet",
        [SOLVE_DROPPED] = "a steady state",
        [SOLVE_AT_ROUNDING] = "a steady state, as far as rounding allows",
        [SOLVE_SETTLED] = "a steady state, as the monitors have settled"};
    g_autofree char *where = position(now);
    return g_strdup_printf("%s, with %s,", reasons[now.record->outcome], where);
}

static char *doubt(standing now)
{
    const double doubtful_drop = 1e-4;
    if (now.record->outcome != SOLVE_AT_ROUNDING ||
        now.config->backend.precision != RIFFLE_SINGLE || !(latest_row(now).drop > doubtful_drop))
        return NULL;
    return g_strdup("Warning:  rounding stopped the residual early, and may hide slow changes; "
                    "restart with precision = double");
}

static bool has_converged(standing now)
{
    return now.clock->finished;
}

static char *failure(standing now, const char *kept)
{
    static const char *const messages[][2] = {
        {"the run has stalled",
         "The flow may be unsteady, which needs formulation = std or dual. Or the mesh may be too "
         "coarse for it; a shock needs shock-capturing = artificial-viscosity"},
        {"the run has stalled", "Even very short steps diverge; a shock needs shock-capturing = "
                                "artificial-viscosity, and a boundary or a source may be at fault"},
        {"the run has not converged within niters-max", "A restart goes on from it"},
        {"the run has stalled on a steady state that is unstable",
         "The real flow is unsteady, which needs formulation = std or dual. To have this state all "
         "the same, set stability-check = false"}};
    const char *const *message = messages[now.record->outcome - SOLVE_STALLED];
    GString *text = g_string_new(message[0]);
    g_autofree char *where = position(now);
    if (now.record->outcome == SOLVE_UNSTABLE)
        g_string_append_printf(text, ": a disturbance doubles in a time of about %.2g.",
                               G_LN2 / now.record->growth);
    else
        g_string_append_printf(text, ", with %s.", where);
    if (kept)
        g_string_append_printf(text, " The state %s.", kept);
    g_string_append_printf(text, "\n%s.", message[1]);
    return g_string_free(text, false);
}

static void label(const solve_row *row, double values[COURSE_LABELS])
{
    values[0] = (double)row->number;
    values[1] = row->order;
    values[2] = row->drop;
}

const course steady_course = {
    share, NULL,          position, position,  ending,
    doubt, has_converged, failure,  "stalled", {{"t", true}, {"order", true}, {"drop", false}},
    label};
