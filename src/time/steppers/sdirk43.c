/* Crouzeix's (1975) A-stable method of order 4, in three stages. */
#include "time/dual.h"
#include "time/dual_settings.h"

/* 1/2 + cos(pi/18)/sqrt(3) */
#define G 1.06857902130162880642
#define B (1 / (6 * (1 - 2 * G) * (1 - 2 * G)))

static void *create(space *s, const void *options, step_error *wanted G_GNUC_UNUSED)
{
    static const dual_tableau method = {
        3, {{G}, {0.5 - G, G}, {2 * G, 1 - 4 * G, G}}, {B, 1 - 2 * B, B}};
    return dual_new(s, options, &method);
}

const stepper_class sdirk43_stepper = {"sdirk43",         .order = 4,       .stages = 3,
                                       .read = dual_read, .create = create, DUAL_CALLS};
