#include "time/course.h"

#include <math.h>

static double share(standing now, double start)
{
    double span = now.clock->time->end - start;
    return span > 0 ? fmin((now.clock->t - start) / span, 1) : 1;
}

static double rest(standing now, double start)
{
    return fmax(now.clock->time->end - now.clock->t, 0) / (now.clock->t - start);
}

static char *brief(standing now)
{
    return g_strdup_printf("t = %.5g/%g", now.clock->t, now.clock->time->end);
}

static char *position(standing now)
{
    return g_strdup_printf("t = %.6g of %g at step %" G_GINT64_FORMAT, now.clock->t,
                           now.clock->time->end, now.clock->accepted);
}

static char *ending(standing now)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "t = %.10g at step %" G_GINT64_FORMAT, now.clock->t, now.clock->accepted);
    if (now.clock->rejected)
        g_string_append_printf(text, " (and %" G_GINT64_FORMAT " rejected)", now.clock->rejected);
    return g_string_free(text, false);
}

static bool has_stepped(standing now)
{
    return now.clock->attempts->len > 0;
}

const course timed_course = {share, rest, brief, position, ending, .is_result = has_stepped};

static char *stages_cut_short(standing now)
{
    const solve_record *record = now.record;
    if (!record->cut_short)
        return NULL;
    return g_strdup_printf("Note:     %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT
                           " stages ended at pseudo-niters-max, with residuals of up to %.2g",
                           record->cut_short, record->stages, record->worst_norm);
}

static char *failed_step(standing now, const char *kept)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "the iteration diverged in step %" G_GINT64_FORMAT ", from t = %.10g; try a "
                    "shorter dt or more iterations, or artificial viscosity if there is a shock",
                    now.clock->accepted + 1, now.clock->t);
    if (kept)
        g_string_append_printf(text, ".\nThe state before that step %s.", kept);
    return g_string_free(text, false);
}

static void label_in_stage(const solve_row *row, double values[COURSE_LABELS])
{
    values[0] = (double)row->number;
    values[1] = row->t;
    values[2] = row->in_stage;
}

const course dual_course = {share,
                            rest,
                            brief,
                            position,
                            ending,
                            stages_cut_short,
                            has_stepped,
                            failed_step,
                            "before-divergence",
                            {{"n", true}, {"t", false}, {"i", true}},
                            label_in_stage};
