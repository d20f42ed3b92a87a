/* Alexander's (1977) L-stable method of order 3. */
#include "time/dual.h"
#include "time/dual_settings.h"

/* The root of 6 g^3 - 18 g^2 + 9 g - 1 between 1/6 and 1/2. */
#define G 0.43586652150845899942

static void *create(space *s, const void *options, step_error *wanted G_GNUC_UNUSED)
{
    static const dual_tableau method = {
        3, .a = {{G},
                 {(1 - G) / 2, G},
                 {-(6 * G * G - 16 * G + 1) / 4, (6 * G * G - 20 * G + 5) / 4, G}}};
    return dual_new(s, options, &method);
}

const stepper_class sdirk33_stepper = {"sdirk33",         .order = 3,       .stages = 3,
                                       .read = dual_read, .create = create, DUAL_CALLS};
