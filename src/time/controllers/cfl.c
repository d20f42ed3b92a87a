/* dt = cfl/((2 order + 1) speed), with the waves' speeds summed over the reference axes. This is
 * the rule of PyFR's development branch, and takes no account of viscosity. */
#include "space/stiffness.h"
#include "space/sweep.h"
#include "time/controller.h"

#include <math.h>

typedef struct {
    double number;
    int nsteps;
} cfl_settings;

typedef struct {
    const cfl_settings *options;
    int order;
    sweep *measure, *fastest;
} cfl;

static const void *cfl_read(reader *r, section *s, const settings *config G_GNUC_UNUSED,
                            time_settings *time)
{
    cfl_settings *own = READER_NEW(r, cfl_settings);
    own->number = value_positive(s, "cfl", REQUIRED);
    own->nsteps = value_integer(s, "cfl-nsteps", "1", 1, G_MAXINT);
    time->adaptive = true;
    time->dt_max = value_limit(s, "dt-max", "100.0");
    return own;
}

static void *cfl_create(const controller_host *host)
{
    space *s = host->space;
    stiffness speeds = stiffness_new(s, stiffness_along_axes);
    cfl *self = SPACE_NEW(s, cfl);
    *self =
        (cfl){host->options, space_settings(s)->order, speeds.measure,
              sweep_new(s, (sweep_desc){"fastest wave", .args = {{"rates", .field = speeds.rates}},
                                        .outputs = {{"speed", RIFFLE_REDUCE_MAX, 1, "rates[0]"}}})};
    return self;
}

static mesh_levels *cfl_choose(void *data, run_clock *clock)
{
    const cfl *self = data;
    if (clock->accepted % self->options->nsteps == 0 || isnan(clock->dt)) {
        double speed = 0;
        sweep_run(self->measure);
        sweep_run(self->fastest);
        sweep_read(self->fastest, &speed);
        clock->dt =
            fmin(self->options->number / ((2 * self->order + 1) * speed), clock->time->dt_max);
    }
    return NULL;
}

static void cfl_forget(run_clock *clock)
{
    clock->dt = NAN;
}

const controller_class cfl_controller = {"cfl",
                                         "rk4",
                                         "cfl cfl-nsteps dt-max",
                                         .read = cfl_read,
                                         .create = cfl_create,
                                         .choose = cfl_choose,
                                         .forget = cfl_forget};
