#include "space/residual.h"

#include "space/kernels.h"
#include "space/passes.h"
#include "space/term.h"

struct residual {
    space *space;
    combination first;
    const field *partial; /* NULL if the flux kernel does the combining */
    accumulation second;
    bool makes_state;
    pass flux, update;
    pass flux_only; /* for blocks that are left out; made when first needed */
};

/* The update, and all that must follow it before the new traces are in their slots. */
static riffle_kernel *update_state(space *s, const block *b, const field *partial,
                                   accumulation wiring, bool stepped)
{
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    g_ptr_array_add(kernels, kernel_update(s, b, partial, wiring));
    terms_follow(s, b, wiring.next, stepped, kernels);
    return kernels->len == 1 ? kernels->pdata[0] : engine_ordered(s->engine, kernels);
}

void space_settle(space *s, const field *u)
{
    pass *kernels = g_hash_table_lookup(s->settlers, u);
    if (!kernels) {
        g_hash_table_insert(s->settlers, (void *)u,
                            kernels = keeper_add(s->arrangement, g_new(pass, 1), g_free));
        FOR_BLOCKS (b, s)
            kernels->of[b->number] =
                update_state(s, b, NULL, (accumulation){.start = u, .next = u}, false);
    }
    pass_write(s, kernels, u);
    space_interrupt(s);
}

static void make_kernels(space *s, void *data)
{
    residual *r = data;
    FOR_BLOCKS (b, s) {
        r->flux.of[b->number] = kernel_flux(s, b, r->first);
        r->update.of[b->number] = r->makes_state ? update_state(s, b, r->partial, r->second, true)
                                                 : kernel_update(s, b, r->partial, r->second);
        r->flux_only.of[b->number] = NULL;
    }
}

static residual *make(residual plan)
{
    residual *r = space_keep(plan.space, g_memdup2(&plan, sizeof plan), g_free);
    space_make(plan.space, make_kernels, r);
    return r;
}

/* The flux kernel has bandwidth to spare, so it combines, and the update touches only the result.
 */
residual *residual_combined(space *s, combination wiring)
{
    return make((residual){s, wiring, .second = {.start = wiring.next, .next = wiring.next},
                           .makes_state = true});
}

residual *residual_unfiltered(space *s, combination wiring)
{
    return make((residual){s, wiring, .second = {.start = wiring.next, .next = wiring.next}});
}

residual *residual_new(space *s, const field *u, const field *rate)
{
    return residual_unfiltered(s, (combination){.u = u, .next = rate});
}

residual *residual_accumulated(space *s, accumulation wiring)
{
    const field *partial = space_scratch(s, 0);
    combination first = {wiring.u, .next = partial, .keep = wiring.copy, .keep_share = 1};
    s->accumulates = true;
    return make((residual){s, first, partial, wiring, .makes_state = true});
}

block_set space_blocks_of(shape_type type, int level)
{
    G_STATIC_ASSERT(SHAPE_ELEMENT_TYPES * MESH_MAX_LEVELS <= 64);
    return (block_set)1 << (type * MESH_MAX_LEVELS + level);
}

static riffle_kernel *flux_only(residual *r, const block *b)
{
    riffle_kernel **kernel = &r->flux_only.of[b->number];
    if (!*kernel)
        *kernel = kernel_flux(r->space, b, (combination){.u = r->first.u});
    return *kernel;
}

static void bind_block(const residual *r, const block *b, spans sizes)
{
    engine *e = r->space->engine;
    riffle_kernel *update = r->update.of[b->number];
    if (sizes.levels)
        sizes.span *= sizes.levels & 1U << b->level;
    engine_bind(e, r->flux.of[b->number], "span", r->partial ? 1 : sizes.span);
    engine_bind(e, update, "span", sizes.span);
    if (!r->partial)
        return;
    engine_bind(e, update, "sum_span", sizes.sum_span);
    engine_bind(e, update, "error_span", sizes.error_span);
}

void residual_run(residual *r, double t, spans sizes, block_set blocks)
{
    space *s = r->space;
    pass flux, update;
    FOR_BLOCKS (b, s) {
        bool chosen = blocks & space_blocks_of(b->type, b->level);
        flux.of[b->number] = chosen ? r->flux.of[b->number] : flux_only(r, b);
        update.of[b->number] = chosen ? r->update.of[b->number] : NULL;
        if (chosen)
            bind_block(r, b, sizes);
        engine_bind(s->engine, flux.of[b->number], "t", t);
    }
    for (guint i = 0; r->makes_state && i < s->observers->len; i++) {
        space_observer observer = g_array_index(s->observers, space_observer, i);
        observer.observe(r->first.u, t, observer.user);
    }
    pass_publish(s, r->first.u);
    pass_prepare(s, t);
    pass_run(s, &flux, HALO_FLUXES, MESH_MAX_LEVELS);
    pass_run(s, &update, HALO_TRACES, MESH_MAX_LEVELS);

    const field *written[] = {r->first.keep, r->second.next, r->second.new_sum,
                              r->second.new_error};
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++)
        space_note_change(s, written[i]);
    s->published = r->makes_state && blocks == ALL_BLOCKS ? r->second.next : NULL;
    if (s->watcher && r->makes_state)
        s->watcher(r->second.next, t, s->watcher_data);
}

bool space_alters_states(const space *s)
{
    return TERMS_ANY(s->config, alters_state);
}

void space_observe(space *s, void (*observe)(const field *u, double t, void *user), void *user)
{
    g_array_append_vals(s->observers, &(space_observer){observe, user}, 1);
}

void space_stop_observing(space *s, const void *user)
{
    for (guint i = s->observers->len; i-- > 0;)
        if (g_array_index(s->observers, space_observer, i).user == user)
            g_array_remove_index(s->observers, i);
}

void space_watch(space *s, void (*watcher)(const field *result, double t, void *user), void *user)
{
    s->watcher = watcher;
    s->watcher_data = user;
}
