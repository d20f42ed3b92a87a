/* Stage i solves u = start + the sum over j <= i of a[i][j]*change[j], where change[j] is the step
 * times the residual of stage j. A change is recovered from its stage's state, and not evaluated,
 * since a stiff residual would magnify what the iteration has left. */
#include "time/dual.h"

#include "pseudo/iteration.h"
#include "time/dual_settings.h"

#include <math.h>

/* Mixing pays only in a long iteration. In a short one it unsettles the steps in time. */
enum { HISTORY = 8, ITERATIONS_FOR_MIXING = 10 };

/* An iteration that is cut short leaves a constraint's variable lagging, and the flow then rings as
 * if it were compressible. Taking back a share of that variable's last change damps this. */
static const double retraction = 0.1;

enum { STEPS_BETWEEN_SCALINGS = 100 };

/* After this many stages in a row whose residual has grown, the steps are shortened. Once they are
 * very short, a few stages that have got nowhere end the run. */
enum { MOST_FRUITLESS_STAGES = 6, MOST_FROZEN_STAGES = 3 };
static const double fruitless_growth = 1.2, frozen_share = 0.5;

/* The clock's memory. */
enum { ITERATIONS };

typedef struct {
    space *space;
    const dual_settings *options;
    const dual_tableau *method;
    rung *top;
    scales *sizes;
    invariants *held;
    iteration *iteration;
    sweep *keep_start, *back_to_start, *open[DUAL_MAX_STAGES], *close[DUAL_MAX_STAGES], *finish;
    int64_t steps;              /* of this run */
    double last_dt, state_time; /* the second in steps, from the start of this one */
    bool converged;             /* the last stage has */
    int fruitless_stages, frozen_stages;
    bool paced; /* every rung has been, in this step */
} dual;

typedef struct {
    const char *prelude;
    const field *u, *force, *start, *changes[DUAL_MAX_STAGES], *guess;
} dual_fields;

static const char *const change_names[] = {"change0", "change1", "change2"};
static const char *const weight_names[] = {"weight0", "weight1", "weight2"};

static sweep *make_with_changes(dual *self, const dual_fields *f, sweep_desc desc,
                                const double *weights, int count)
{
    size_t used = 0;
    while (desc.args[used].name)
        used++;
    for (int j = 0; j < DUAL_MAX_STAGES; j++) {
        desc.args[used++] =
            (sweep_arg){change_names[j], .field = j < count ? f->changes[j] : f->start};
        desc.args[used++] = (sweep_arg){.name = weight_names[j]};
    }
    desc.prelude = f->prelude;
    sweep *made = sweep_new(self->space, desc);
    for (int j = 0; j < count; j++)
        sweep_bind(made, weight_names[j], weights[j]);
    return made;
}

/* After a stage that has converged, the first guess goes on at its rate. */
static void make_stage(dual *self, const dual_fields *f, int i)
{
    const field *latest = f->changes[(i ? i : self->method->stages) - 1];
    self->open[i] = make_with_changes(
        self, f,
        (sweep_desc){"open stage",
                     .body = "FOR (v, VARS) {\n"
                             "force[v] = IS_CONSTRAINT(v) ? 0 : shift * SUM(v);\n"
                             "u[v] += (IS_CONSTRAINT(v) ? -retract : ahead) * latest[v];\n"
                             "guess[v] = u[v];\n"
                             "}",
                     .args = {{"u", f->u, .access = RIFFLE_INOUT},
                              {"force", f->force, .access = RIFFLE_OUT},
                              {"guess", f->guess, .access = RIFFLE_OUT},
                              {"latest", .field = latest},
                              {"start", .field = f->start},
                              {.name = "shift"},
                              {.name = "ahead"},
                              {.name = "retract"}}},
        self->method->a[i], i);
    self->close[i] = make_with_changes(
        self, f,
        (sweep_desc){
            "close stage",
            .body = "FOR (v, VARS)\n"
                    "change[v] = IS_CONSTRAINT(v) ? u[v] - guess[v] : (u[v] - SUM(v)) / diagonal;",
            .args = {{"u", .field = f->u},
                     {"change", f->changes[i], .access = RIFFLE_OUT},
                     {"guess", .field = f->guess},
                     {"start", .field = f->start},
                     {.name = "diagonal"}}},
        self->method->a[i], i);
    sweep_bind(self->close[i], "diagonal", self->method->a[i][i]);
}

void *dual_new(space *s, const void *options, const dual_tableau *method)
{
    const settings *config = space_settings(s);
    g_autofree char *prelude =
        relaxation_prelude(s, "#define SUM(v) (start[v] + weight0 * change0[v] + weight1 * "
                              "change1[v] + weight2 * change2[v])\n");
    dual_fields f = {prelude, space_state(s), field_new(s, config->vars),
                     .start = field_new(s, config->vars)};

    dual *self = SPACE_NEW(s, dual);
    *self = (dual){s,
                   options,
                   method,
                   .sizes = scales_new(s),
                   .keep_start = sweep_copy(s, f.start, f.u),
                   .back_to_start = sweep_copy(s, f.u, f.start)};
    self->top = multigrid_new(s, f.force);
    self->held = invariants_new(self->top, self->sizes);
    self->iteration =
        iteration_new(self->top, self->sizes, self->held,
                      self->options->most_iterations < ITERATIONS_FOR_MIXING ? 0 : HISTORY);
    f.guess = field_new(s, config->vars);
    for (int i = 0; i < method->stages; i++)
        f.changes[i] = field_new(s, config->vars);
    for (int i = 0; i < method->stages; i++)
        make_stage(self, &f, i);
    if (method->b[0] != 0)
        self->finish = make_with_changes(
            self, &f,
            (sweep_desc){"finish step",
                         .body = "FOR (v, VARS) u[v] = IS_CONSTRAINT(v) ? u[v] : SUM(v);",
                         .args = {{"u", f.u, .access = RIFFLE_INOUT}, {"start", .field = f.start}}},
            method->b, method->stages);
    return self;
}

/* In the norms and units in which PyFR 3.1 states its tolerances. */
static bool has_converged(const dual *self, const reading *now, solve_row *row)
{
    const settings *config = space_settings(self->space);
    bool converged = true;
    for (int v = 0; v < config->vars; v++) {
        double norm = self->options->uniform_norm
                          ? now->highest[v]
                          : sqrt(now->squares[v] / (double)space_dof_count(self->space));
        row->norms[v] = norm * (config->system->constraints >> v & 1 ? 1 : self->method->a[0][0]);
        converged = converged && row->norms[v] < self->options->tolerances[v];
    }
    return converged;
}

/* Returns the size of the residual. A guess that is not physical is taken back. */
static double open_stage(dual *self, sweep *open, relaxation_problem problem, double ahead)
{
    if (!self->converged)
        iteration_forget(self->iteration);
    sweep_bind(open, "shift", problem.shift);
    sweep_bind(open, "ahead", self->converged ? ahead : 0);
    sweep_bind(open, "retract", self->converged ? 0 : retraction);
    sweep_run(open);
    const reading *first = iteration_begin(self->iteration, problem);
    if (first->sound || !self->converged)
        return first->size;
    sweep_bind(open, "ahead", -ahead);
    sweep_run(open);
    return iteration_begin(self->iteration, problem)->size;
}

static bool is_getting_on(dual *self, double first)
{
    const reading *last = iteration_reading(self->iteration);
    bool open = !self->converged && last->size > 100 * last->rounding;
    bool frozen = open && iteration_crawls(self->iteration) && last->size > frozen_share * first;
    self->fruitless_stages =
        open && last->size > fruitless_growth * first ? self->fruitless_stages + 1 : 0;
    self->frozen_stages = frozen ? self->frozen_stages + 1 : 0;
    if (self->fruitless_stages && self->fruitless_stages % MOST_FRUITLESS_STAGES == 0)
        iteration_slow_down(self->iteration);
    return self->frozen_stages < MOST_FROZEN_STAGES;
}

static void count_stage(const dual *self, solve_record *record)
{
    const solve_row *last = &g_array_index(record->rows, solve_row, record->rows->len - 1);
    record->stages++;
    record->cut_short += !self->converged;
    for (int v = 0; !self->converged && v < space_settings(self->space)->vars; v++)
        record->worst_norm = fmax(record->worst_norm, last->norms[v]);
}

static bool solve_stage(dual *self, run_clock *clock, double first, solve_record *record)
{
    const dual_settings *own = self->options;
    for (int i = 1; i <= own->most_iterations; i++) {
        cycle_steps steps = {own->top_steps, own->top_steps + 1, own->top_steps, self->paced};
        if (!iteration_next(self->iteration, steps))
            return false;
        self->paced = true;
        solve_row row = {(int64_t)++clock->memory[ITERATIONS], i,
                         space_settings(self->space)->order, .measured = i >= own->least_iterations,
                         .t = clock->t};
        self->converged = has_converged(self, iteration_reading(self->iteration), &row);
        g_array_append_val(record->rows, row);
        if (self->converged && row.measured)
            break;
    }
    count_stage(self, record);
    return is_getting_on(self, first);
}

void dual_resume(void *data, bool new_state)
{
    dual *self = data;
    if (!new_state)
        return;
    self->steps = 0;
    self->converged = false;
}

bool dual_solve(void *data, run_clock *clock, double dt, solve_record *record, GError **error)
{
    dual *self = data;
    const dual_tableau *method = self->method;
    if (self->steps == 0)
        invariants_fix(self->held, space_settings(self->space)->system->constraints);
    if (self->steps % STEPS_BETWEEN_SCALINGS == 0) {
        scales_update(self->sizes);
        iteration_forget(self->iteration);
    }
    if (self->steps == 0)
        rung_pace(self->top);
    self->paced = false;

    sweep_run(self->keep_start);
    double shift = 1 / (method->a[0][0] * dt);
    for (int i = 0; i < method->stages; i++) {
        double time = 0;
        for (int j = 0; j <= i; j++)
            time += method->a[i][j];
        double ahead = (time - self->state_time) * fmin(dt / self->last_dt, 1);
        double first = open_stage(self, self->open[i],
                                  (relaxation_problem){clock->t + time * dt, shift}, ahead);
        if (!solve_stage(self, clock, first, record)) {
            sweep_run(self->back_to_start);
            record->outcome = SOLVE_DIVERGED;
            record->undone = true;
            return space_ok(self->space, error);
        }
        sweep_run(self->close[i]);
        self->state_time = time;
        self->last_dt = dt;
    }
    if (self->finish)
        sweep_run(self->finish);
    self->steps++;
    self->state_time = 0;
    record->work = multigrid_work(self->top);
    return true;
}
