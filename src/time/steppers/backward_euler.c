/* The implicit method of order 1. */
#include "time/dual.h"
#include "time/dual_settings.h"

static void *create(space *s, const void *options, step_error *wanted G_GNUC_UNUSED)
{
    static const dual_tableau method = {1, .a = {{1}}};
    return dual_new(s, options, &method);
}

const stepper_class backward_euler_stepper = {"backward-euler",  .order = 1,       .stages = 1,
                                              .read = dual_read, .create = create, DUAL_CALLS};
