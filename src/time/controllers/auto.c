/* dt = auto: every step is nearly the longest that is stable. */
#include "time/pace.h"

static const void *auto_read(reader *r G_GNUC_UNUSED, section *s,
                             const settings *config G_GNUC_UNUSED, time_settings *time)
{
    time->adaptive = true;
    time->dt_max = value_limit(s, "dt-max", "inf");
    return NULL;
}

static void *auto_create(const controller_host *host)
{
    return pace_new(host);
}

static mesh_levels *auto_choose(void *self, run_clock *clock)
{
    pace_choose(self, clock);
    return NULL;
}

const controller_class auto_controller = {"auto",
                                          "rk4-wave",
                                          "dt-max",
                                          .altered_scheme = "tvd-rk3",
                                          .read = auto_read,
                                          .create = auto_create,
                                          .choose = auto_choose,
                                          .forget = pace_forget};
