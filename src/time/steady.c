#include "time/steady.h"

#include "pseudo/stability.h"
#include "space/term.h"

#include <math.h>

static const cycle_steps cycle = {.top = 6, .middle = 12, .bottom = 12};
enum { HISTORY = 8, LOWER_HISTORY = 4 };

/* A lower order is left once its residual has fallen this far, or has had this many iterations. */
static const double start_drop = 1e-3;
enum { START_ITERATIONS = 30 };

/* Progress is a fall of the residual by this factor. A run has stalled if it has made none for many
 * iterations, which are also a good share of all, although its steps were shortened on the way.
 * Near rounding, few are enough. */
static const double progress_factor = 0.7, near_rounding = 30, at_rounding = 0.01;
enum { PATIENCE = 300, PATIENCE_WITH_LONG_STEPS = 80, PATIENCE_NEAR_ROUNDING = 10 };

/* The clock's memory. The first residual is kept as each variable's mean square, since a restart
 * has other scales. */
enum { ORDERS_TO_RISE, FIRST_SQUARES };
G_STATIC_ASSERT(FIRST_SQUARES + SYSTEM_MAX_VARS <= CLOCK_MEMORY);

typedef struct {
    double drop;
    int start_order, most_iterations;
    bool checks_stability;
} steady_settings;

typedef struct {
    const steady_settings *options;
    rung *top, *current; /* the second is NULL before the first step */
    scales *sizes;
    invariants *held;
    stability *stability; /* NULL if there is no check */
    iteration *at_order[SHAPE_MAX_ORDER + 1];

    int iterations, on_rung, since_progress; /* the first counts those of this run */
    double first_size, first_on_rung, size_at_progress;
} steady;

static const void *steady_read(reader *r, section *s, const settings *config)
{
    steady_settings *own = READER_NEW(r, steady_settings);
    own->drop = value_positive(s, "resid-drop", "1e-8");
    if (own->drop >= 1)
        value_problem(s, "resid-drop",
                      "%g must be below 1; it is the last residual over the first, such as 1e-8",
                      own->drop);
    own->most_iterations = value_integer(s, "niters-max", "100000", 1, G_MAXINT);
    own->start_order = MIN(value_integer(s, "start-order", "1", 0, SHAPE_MAX_ORDER), config->order);
    own->checks_stability = value_flag(s, "stability-check", "true");
    return own;
}

static int order_of(const rung *r)
{
    return space_settings(r->space)->order;
}

static void *steady_create(space *s, const void *options, step_error *wanted G_GNUC_UNUSED)
{
    steady *self = SPACE_NEW(s, steady);
    *self = (steady){options, .sizes = scales_new(s)};
    self->top = multigrid_new(s, NULL);
    self->held = invariants_new(self->top, self->sizes);
    self->at_order[order_of(self->top)] =
        iteration_new(self->top, self->sizes, self->held, HISTORY);
    /* Lower orders have no artificial viscosity, so could not judge a shock. */
    bool may_check = self->options->checks_stability && !terms_shock_remedy(space_settings(s));
    for (rung *r = self->top->below; r; r = r->below) {
        bool checks = may_check && r->above == self->top && order_of(r) > 0;
        if (checks || order_of(r) >= self->options->start_order)
            self->at_order[order_of(r)] = iteration_new(r, self->sizes, NULL, LOWER_HISTORY);
        if (checks)
            self->stability = stability_new(r, self->at_order[order_of(r)], self->sizes);
    }
    return self;
}

static iteration *current_iteration(const steady *self)
{
    return self->at_order[order_of(self->current)];
}

static const reading *begin_on(steady *self, rung *r)
{
    self->current = r;
    if (r->clear_force)
        sweep_run(r->clear_force);
    rung_pace(r);
    const reading *first = iteration_begin(current_iteration(self), (relaxation_problem){0});
    self->first_on_rung = self->size_at_progress = first->size;
    self->on_rung = self->since_progress = 0;
    return first;
}

static void note_first_residual(steady *self, const reading *first, double *stored)
{
    const space *s = self->top->space;
    double points = (double)space_point_count(s), squares[SYSTEM_MAX_VARS];
    for (int v = 0; v < SYSTEM_MAX_VARS; v++)
        squares[v] = stored[v] * points;
    self->first_size = scales_size(self->sizes, s, squares);
    if (self->first_size >= first->size)
        return;
    self->first_size = first->size;
    for (int v = 0; v < SYSTEM_MAX_VARS; v++)
        stored[v] = first->squares[v] / points;
}

/* A state from a file is not thrown away by starting from a low order. */
static bool start(steady *self, run_clock *clock, GError **error)
{
    double *m = clock->memory;
    scales_update(self->sizes);
    invariants_fix(self->held, UINT32_MAX);
    const reading *first = begin_on(self, self->top);
    if (!space_ok(self->top->space, error))
        return false;
    if (!first->sound)
        return fail_as(
            error, RIFFLE_ERROR_DIVERGED,
            "the first state is not physical, or its residual is not finite; a source or "
            "boundary formula may have no value");
    if (!clock->restarted && first->size > near_rounding * first->rounding)
        m[ORDERS_TO_RISE] = order_of(self->top);
    note_first_residual(self, first, m + FIRST_SQUARES);

    rung *r = self->top;
    while (r->below && order_of(r->below) >= self->options->start_order &&
           order_of(r->below) >= order_of(self->top) - m[ORDERS_TO_RISE]) {
        transfer_down(r->down);
        r = r->below;
    }
    if (r != self->top)
        begin_on(self, r);
    return true;
}

static void note_progress(steady *self, double size)
{
    self->iterations++;
    self->on_rung++;
    self->since_progress++;
    if (size < progress_factor * self->size_at_progress) {
        self->size_at_progress = size;
        self->since_progress = 0;
    } else if (self->since_progress % PATIENCE_WITH_LONG_STEPS == 0) {
        iteration_slow_down(current_iteration(self));
    }
}

static solve_outcome judge(const steady *self, const reading *now, double drop,
                           const solve_record *record)
{
    if (!now->sound)
        return SOLVE_DIVERGED;
    if (drop <= self->options->drop)
        return SOLVE_DROPPED;
    if (now->size <= at_rounding * now->rounding || (now->size <= near_rounding * now->rounding &&
                                                     self->since_progress > PATIENCE_NEAR_ROUNDING))
        return SOLVE_AT_ROUNDING;
    if (record->watched && record->settled == record->watched &&
        !iteration_crawls(current_iteration(self)))
        return SOLVE_SETTLED;
    return self->since_progress > MAX(PATIENCE, self->on_rung / 2) ? SOLVE_STALLED : SOLVE_GOING;
}

static bool is_success(solve_outcome outcome)
{
    return outcome != SOLVE_GOING && outcome < SOLVE_STALLED;
}

/* Gives a rung's state to all above it. */
static void hand_up(const rung *from)
{
    for (const rung *r = from->above; r; r = r->above)
        transfer_state(r->down);
}

/* A polynomial that is physical at its own points may not be at others. Its mean is. */
static void rise(steady *self)
{
    rung *next = self->current->above, *lowest = next;
    if (begin_on(self, next)->sound)
        return;
    for (; lowest->below; lowest = lowest->below)
        transfer_down(lowest->down);
    hand_up(lowest);
    begin_on(self, next);
}

/* Monitors and files see the top rung's state. */
static void leave_lower_rung(steady *self, bool failed)
{
    g_assert(self->current->above);
    hand_up(self->current);
    invariants_restore(self->held);
    double size = iteration_reading(current_iteration(self))->size;
    if (failed || size <= start_drop * self->first_on_rung || self->on_rung >= START_ITERATIONS)
        rise(self);
}

static bool steady_solve(void *data, run_clock *clock, double dt G_GNUC_UNUSED,
                         solve_record *record, GError **error)
{
    steady *self = data;
    if (!self->current && !start(self, clock, error))
        return false;
    iteration *it = current_iteration(self);
    bool failed = !iteration_next(it, cycle);
    const reading *now = iteration_reading(it);
    note_progress(self, now->size);

    solve_row row = {clock->accepted + 1, 1, order_of(self->current), true,
                     .drop = now->size == 0 ? 0 : now->size / self->first_size};
    for (int v = 0; v < space_settings(self->top->space)->vars; v++)
        row.norms[v] = sqrt(now->squares[v] / (double)space_point_count(self->current->space));
    g_array_append_val(record->rows, row);
    record->wanted_drop = self->options->drop;

    if (self->current == self->top)
        record->outcome = failed ? SOLVE_DIVERGED : judge(self, now, row.drop, record);
    else
        leave_lower_rung(self, failed);
    if (record->outcome == SOLVE_GOING && self->iterations >= self->options->most_iterations)
        record->outcome = SOLVE_OUT_OF_ITERATIONS;
    if (is_success(record->outcome) && self->stability) {
        record->growth = stability_growth(self->stability, record->must_stop, record->user);
        if (record->growth != 0)
            record->outcome = record->growth > 0 ? SOLVE_UNSTABLE : SOLVE_GOING;
    }
    clock->memory[ORDERS_TO_RISE] = order_of(self->top) - order_of(self->current);
    clock->finished = is_success(record->outcome);
    record->work = multigrid_work(self->top);
    return true;
}

/* It goes on as a restart would. */
static void steady_resume(void *data, bool new_state G_GNUC_UNUSED)
{
    steady *self = data;
    self->current = NULL;
    self->iterations = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(self->at_order); i++)
        if (self->at_order[i])
            iteration_forget(self->at_order[i]);
}

const stepper_class steady_stepper = {"steady",
                                      .stages = 2 * RUNG_STAGES,
                                      .read = steady_read,
                                      .create = steady_create,
                                      .solve = steady_solve,
                                      .resume = steady_resume,
                                      .course = &steady_course};
