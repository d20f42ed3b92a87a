#include "space/multirate.h"

#include "space/draft.h"
#include "space/kernels.h"
#include "space/passes.h"

/* The newest rate takes the place of the oldest, once the flux kernel has added that to u. */
enum { RING = MULTIRATE_RATES - 1 };

struct multirate {
    space *space;
    const field *rates[RING];
    /* Laid out as the first slots are: the flux at the last step, and what is owed 1, 2 and 3
     * settlings from now. */
    riffle_matrix *recorded, *owed[RING];
    pass flux[RING], update[RING], settle;
    riffle_kernel *clear;
    int turns[MESH_MAX_LEVELS]; /* each level's place in the ring */
};

static const char *const whole_names[] = {"whole0", "whole1", "whole2"};
static const char *const half_names[] = {"half0", "half1", "half2"};
static const char *const then_names[] = {"then0", "then1", "then2", "then3"};
static const char *const now_names[] = {"now0", "now1", "now2", "now3"};
static const char *const owed_names[] = {"owed0", "owed1", "owed2", "owed3"};

static void add_scalars(recipe *r, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        recipe_scalar(r, names[i], 0);
}

static void bind_scalars(engine *e, riffle_kernel *kernel, const char *const *names,
                         const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        engine_bind(e, kernel, names[i], values[i]);
}

static void add_gather(const draft *d, const char *name, size_t faces, riffle_matrix *from)
{
    recipe_temporary(d->recipe, name, faces, d->vars, 0);
    recipe_stage(d->recipe, RIFFLE_STAGE_GATHER, name, from, NULL);
}

/* 1 for each element that has a finer neighbour. */
static riffle_matrix *mark_border(engine *e, const block *b)
{
    g_autofree double *marks = g_new0(double, b->count);
    for (size_t i = 0; i < b->border.count; i++)
        marks[i] = 1;
    return engine_constant(e, 1, 1, b->count, marks);
}

static riffle_kernel *update_kernel(const multirate *m, const block *b, riffle_matrix *border,
                                    int turn)
{
    space *s = m->space;
    draft d = draft_start(s, b, "update", "", b->provided);
    recipe *r = d.recipe;
    draft_inverse_det(&d);
    draft_field(&d, "u", s->state, 0);
    draft_field(&d, "rate", m->rates[turn], 0);
    draft_field(&d, "last", m->rates[(turn + RING - 1) % RING], 0);
    draft_field(&d, "older", m->rates[(turn + RING - 2) % RING], 0);
    recipe_field(r, (riffle_field){"border", RECIPE_ELEMENT, 1, .matrix = border});
    recipe_temporary(r, "gain", d.volume, d.vars, 0);
    recipe_temporary(r, "shown", d.volume, d.vars, 0);
    add_scalars(r, whole_names, RING);
    add_scalars(r, half_names, RING);

    add_gather(&d, "inflow", d.faces, s->slots);
    add_gather(&d, "from_finer", recipe_faces(r, b->finer), s->slots);
    recipe_stage(r, RIFFLE_STAGE_SCATTER, NULL, m->recorded, "from_finer");
    recipe_stage(r, RIFFLE_STAGE_APPLY, "gain", d.ops->lift, "inflow");
    draft_apply_mass(&d, "gain");
    recipe_body(r, "u, rate, shown", "u, rate, gain, inverse_det, last, older, border",
                "FOR (v, VARS) {\n"
                "rate[v] += inverse_det[0] * gain[v];\n"
                "real halfway = u[v] + (half0 * rate[v] + half1 * last[v] + half2 * older[v]);\n"
                "u[v] += whole0 * rate[v] + whole1 * last[v] + whole2 * older[v];\n"
                "shown[v] = border[0] != 0 ? halfway : u[v];\n"
                "}");
    draft_publish(&d, "shown");
    return draft_build(&d);
}

static riffle_kernel *settle_kernel(const multirate *m, const block *whole)
{
    space *s = m->space;
    block b = *whole;
    b.count = whole->border.count;
    b.geometry = engine_first_elements(s->engine, whole->geometry, b.count);
    b.mass = whole->mass ? engine_first_elements(s->engine, whole->mass, b.count) : NULL;
    draft d = draft_start(s, &b, "settle", "", b.border.provided);
    recipe *r = d.recipe;
    size_t finer = recipe_faces(r, b.border.finer);
    draft_inverse_det(&d);
    recipe_field(r, (riffle_field){"u", d.volume, d.vars,
                                   .matrix = engine_first_elements(
                                       s->engine, field_on(s->state, whole), b.count)});
    recipe_temporary(r, "gain", d.volume, d.vars, 0);
    add_scalars(r, then_names, MULTIRATE_RATES);
    add_scalars(r, now_names, MULTIRATE_RATES);

    add_gather(&d, "now", finer, s->slots);
    add_gather(&d, "then", finer, m->recorded);
    for (int i = 0; i < RING; i++)
        add_gather(&d, owed_names[i], finer, m->owed[i]);
    recipe_temporary(r, owed_names[RING], finer, d.vars, 0);
    recipe_body(r, "owed0, owed1, owed2, owed3", "owed0, owed1, owed2, then, now",
                "FOR (v, VARS) {\n"
                "owed0[v] += then0 * then[v] + now0 * now[v];\n"
                "owed1[v] += then1 * then[v] + now1 * now[v];\n"
                "owed2[v] += then2 * then[v] + now2 * now[v];\n"
                "owed3[v] = then3 * then[v] + now3 * now[v];\n"
                "}");
    for (int i = 0; i < RING; i++)
        recipe_stage(r, RIFFLE_STAGE_SCATTER, NULL, m->owed[i], owed_names[i + 1]);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "gain", d.ops->lift, "owed0");
    draft_apply_mass(&d, "gain");
    recipe_body(r, "u", "u, gain, inverse_det", "FOR (v, VARS) u[v] += inverse_det[0] * gain[v];");
    draft_publish(&d, "u");
    return draft_build(&d);
}

static riffle_kernel *clear_kernel(const multirate *m)
{
    engine *e = m->space->engine;
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    for (int i = 0; i < RING; i++) {
        g_ptr_array_add(kernels, engine_zero(e, m->owed[i]));
        FOR_BLOCKS (b, m->space)
            g_ptr_array_add(kernels, engine_zero(e, field_on(m->rates[i], b)));
    }
    return engine_ordered(e, kernels);
}

multirate *multirate_new(space *s)
{
    multirate *m = SPACE_NEW(s, multirate);
    size_t items = MAX(s->level_slots, 1);
    m->space = s;
    m->recorded = engine_matrix(s->engine, 1, 1, items);
    for (int i = 0; i < RING; i++) {
        m->rates[i] = field_new(s, s->config->vars);
        m->owed[i] = engine_matrix(s->engine, 1, 1, items);
    }
    FOR_BLOCKS (b, s) {
        riffle_matrix *border = mark_border(s->engine, b);
        for (int turn = 0; turn < RING; turn++) {
            const field *oldest = m->rates[turn];
            riffle_kernel *flux = m->flux[turn].of[b->number] = kernel_flux(
                s, b, (combination){s->state, NULL, oldest, oldest, s->state, .keep_share = 1});
            engine_bind(s->engine, flux, "span", 1);
            m->update[turn].of[b->number] = update_kernel(m, b, border, turn);
        }
        m->settle.of[b->number] = b->border.count ? settle_kernel(m, b) : NULL;
    }
    m->clear = clear_kernel(m);
    return m;
}

void multirate_spares(const multirate *m, const field *spares[2])
{
    spares[0] = m->rates[0];
    spares[1] = m->rates[1];
}

void multirate_forget(multirate *m)
{
    engine_run(m->space->engine, m->clear);
}

static void run_settling(multirate *m, const level_move *moves, pass *kernels, int level)
{
    space *s = m->space;
    FOR_BLOCKS (b, s) {
        const level_move *move = &moves[b->level];
        riffle_kernel *settle = move->settles ? m->settle.of[b->number] : NULL;
        if (!settle)
            continue;
        bind_scalars(s->engine, settle, then_names, move->then, MULTIRATE_RATES);
        bind_scalars(s->engine, settle, now_names, move->now, MULTIRATE_RATES);
        if (kernels->of[b->number])
            engine_run(s->engine, kernels->of[b->number]);
        kernels->of[b->number] = settle;
    }
    pass_run(s, kernels, HALO_TRACES, level + 1);
}

void multirate_tick(multirate *m, double t, const level_move moves[MESH_MAX_LEVELS])
{
    space *s = m->space;
    engine *e = s->engine;
    pass flux, update;
    FOR_BLOCKS (b, s) {
        const level_move *move = &moves[b->level];
        size_t i = b->number;
        flux.of[i] = move->steps ? m->flux[m->turns[b->level]].of[i] : NULL;
        update.of[i] = move->steps ? m->update[m->turns[b->level]].of[i] : NULL;
        if (!move->steps)
            continue;
        engine_bind(e, flux.of[i], "t", t);
        engine_bind(e, flux.of[i], "kept_extra", move->whole[RING]);
        bind_scalars(e, update.of[i], whole_names, move->whole, RING);
        bind_scalars(e, update.of[i], half_names, move->half, RING);
    }
    int highest = -1;
    while (highest < s->levels->top && moves[highest + 1].steps) {
        highest++;
        m->turns[highest] = (m->turns[highest] + 1) % RING;
    }

    pass_publish(s, s->state);
    pass_prepare(s, t);
    pass_run(s, &flux, HALO_FLUXES, highest);
    run_settling(m, moves, &update, highest);
    s->gradient_is_current = false;
    if (s->watcher)
        s->watcher(s->state, t, s->watcher_data);
}
