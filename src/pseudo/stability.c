#include "pseudo/stability.h"

#include "space/noise.h"

#include <math.h>

static const cycle_plan plain_cycle = {{6, 12, 12, false}, {0.6, 1e-30}, 1};
enum { PLAIN_CYCLES = 40, CYCLES_JUDGED = 10 };
static const double harmless_gain = 0.3, vanished = 1e-6;

/* Each step changes the disturbance by about this share, which makes 16 steps to a period. */
static const double wanted_change = 0.4, inner_drop = 0.05;
static const cycle_steps inner_cycle = {2, 4, 4, false};
enum { MOST_INNER_CYCLES = 12, STEPS_WITHOUT_GROWTH = 40, MOST_STEPS = 600 };

/* A stable flow may amplify a disturbance while it carries it away, but hardly by this much. */
static const double fatal_gain = 1e4;

struct stability {
    rung *rung;
    iteration *solver;
    double amplitude;
    sweep *disturb, *advance, *measure;
};

stability *stability_new(rung *on, iteration *solver, const scales *sizes)
{
    space *s = on->space;
    size_t vars = space_settings(s)->vars;
    const field *u = space_state(s), *base = field_new(s, vars), *before = field_new(s, vars);
    const field *balance = field_new(s, vars);
    g_autofree char *prelude = relaxation_prelude(s, "#include \"pseudo/disturbance.cl\"\n");
    stability *self = SPACE_NEW(s, stability);
    *self = (stability){on, solver, .amplitude = space_engine(s)->single ? 1e-3 : 1e-6};
    self->disturb =
        sweep_new(s, (sweep_desc){"disturb", prelude,
                                  "FOR (v, VARS) {\n"
                                  "base[v] = u[v];\n"
                                  "balance[v] = force[v];\n"
                                  "before[v] = 0;\n"
                                  "u[v] += amplitude * scales[v] * noise_for(noise[0], v);\n"
                                  "}",
                                  .args = {{"u", u, .access = RIFFLE_INOUT},
                                           {"base", base, .access = RIFFLE_OUT},
                                           {"before", before, .access = RIFFLE_OUT},
                                           {"balance", balance, .access = RIFFLE_OUT},
                                           {"force", .field = on->force},
                                           {"scales", .field = sizes->field},
                                           {"noise", .field = noise_new(s)},
                                           {.name = "amplitude"}}});
    sweep_bind(self->disturb, "amplitude", self->amplitude);
    self->advance = sweep_new(
        s, (sweep_desc){"advance disturbance", prelude,
                        "FOR (v, VARS) {\n"
                        "real now = rescale * NOW(v), earlier = rescale * before[v];\n"
                        "real past = shift * base[v] + of_now * now + of_earlier * earlier;\n"
                        "force[v] = balance[v] + (IS_CONSTRAINT(v) ? 0 : past);\n"
                        "u[v] = base[v] + now + (IS_CONSTRAINT(v) ? 0 : ratio * (now - earlier));\n"
                        "before[v] = now;\n"
                        "}",
                        .args = {{"u", u, .access = RIFFLE_INOUT},
                                 {"before", before, .access = RIFFLE_INOUT},
                                 {"force", on->force, .access = RIFFLE_OUT},
                                 {"base", .field = base},
                                 {"balance", .field = balance},
                                 {.name = "rescale"},
                                 {.name = "shift"},
                                 {.name = "of_now"},
                                 {.name = "of_earlier"},
                                 {.name = "ratio"}}});
    self->measure =
        sweep_new(s, (sweep_desc){"disturbance", prelude,
                                  "squares[0] = squares[1] = 0;\n"
                                  "FOR (v, VARS) {\n"
                                  "squares[0] += SQUARE(v, NOW(v));\n"
                                  "squares[1] += SQUARE(v, NOW(v) - before[v]);\n"
                                  "}",
                                  .args = {{"u", .field = u},
                                           {"base", .field = base},
                                           {"before", .field = before},
                                           {"scales", .field = sizes->field}},
                                  .outputs = {{"squares", RIFFLE_REDUCE_SUM, .vars = 2}}});
    return self;
}

typedef struct {
    double gain, change; /* over the amplitude that it had been given, and over its own */
} growth;

static growth measure(stability *self)
{
    double squares[2];
    sweep_run(self->measure);
    sweep_read(self->measure, squares);
    return (growth){sqrt(squares[0] / (double)space_dof_count(self->rung->space)) / self->amplitude,
                    sqrt(squares[1] / squares[0])};
}

/* Brings the disturbance back to its amplitude, and sets up a step of BDF2 that is `ratio` times as
 * long as the last. With a ratio of 0 that is backward Euler, and with an endless dt it is steady.
 */
static relaxation_problem advance(stability *self, double gain, double dt, double ratio)
{
    double shift = (1 + 2 * ratio) / (1 + ratio) / dt;
    sweep_bind(self->advance, "rescale", 1 / gain);
    sweep_bind(self->advance, "shift", shift);
    sweep_bind(self->advance, "of_now", (1 + ratio) / dt);
    sweep_bind(self->advance, "of_earlier", -ratio * ratio / (1 + ratio) / dt);
    sweep_bind(self->advance, "ratio", ratio);
    sweep_run(self->advance);
    return (relaxation_problem){0, shift};
}

static bool outlasts_cycles(stability *self)
{
    double total = 1, judged = 1;
    for (int i = 0; i < PLAIN_CYCLES && total > vanished; i++) {
        rung_evaluate(self->rung, (relaxation_problem){0});
        multigrid_cycle(self->rung, (relaxation_problem){0}, &plain_cycle);
        double gain = measure(self).gain;
        advance(self, gain, INFINITY, 0);
        total *= gain;
        judged *= i < PLAIN_CYCLES - CYCLES_JUDGED ? 1 : gain;
    }
    return total > vanished && judged > harmless_gain;
}

/* False if the step's equations could not be solved well enough to believe it. */
static bool solve_step(stability *self, relaxation_problem problem)
{
    iteration_forget(self->solver);
    double first = iteration_begin(self->solver, problem)->size;
    for (int i = 0; i < MOST_INNER_CYCLES; i++) {
        if (!iteration_next(self->solver, inner_cycle))
            return false;
        const reading *now = iteration_reading(self->solver);
        if (now->size < fmax(inner_drop * first, now->rounding))
            return true;
    }
    return false;
}

static double growth_in_time(stability *self, bool (*must_stop)(void *user), void *user)
{
    /* What grows within a shorter step than this is no mode of the flow. */
    double shortest = 100 / iteration_reading(self->solver)->pace;
    double dt = shortest, ratio = 0, gain = 1;
    double size = 1, highest = 1, elapsed = 0; /* since the disturbance was at its least */
    for (int step = 0, last_rise = 0; step < MOST_STEPS && step - last_rise < STEPS_WITHOUT_GROWTH;
         step++) {
        if (must_stop && must_stop(user))
            return NAN;
        bool believed = solve_step(self, advance(self, gain, dt, ratio));
        growth found = measure(self);
        gain = found.gain;
        /* A true mode grows at one rate. What the iteration has left merely drifts. */
        bool regular = fabs(ratio - 1) < 0.2 && fabs(found.change / wanted_change - 1) < 0.5;
        size *= believed && regular ? gain : fmin(gain, 1);
        elapsed += dt;
        if (!(size > 1))
            size = highest = 1, elapsed = 0;
        if (size > 1.1 * highest)
            highest = size, last_rise = step;
        if (size > fatal_gain)
            return log(size) / elapsed;
        ratio = believed ? CLAMP(wanted_change / found.change, 0.5, 1.5) : 0.7;
        ratio = fmax(ratio, shortest / dt);
        dt *= ratio;
    }
    return 0;
}

double stability_growth(stability *self, bool (*must_stop)(void *user), void *user)
{
    rung *on = self->rung;
    transfer_down(on->above->down);
    sweep_run(on->clear_force);
    relaxation_defect(on->forcing, (relaxation_problem){0});
    rung_pace(on);
    iteration_begin(self->solver, (relaxation_problem){0});
    sweep_run(self->disturb);
    return outlasts_cycles(self) ? growth_in_time(self, must_stop, user) : 0;
}
