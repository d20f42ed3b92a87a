#include "space/passes.h"

#include "space/adjustables.h"
#include "space/boundary.h"
#include "space/kernels.h"
#include "space/term.h"

/* What other ranks wait for goes first, and the rest overlaps its journey. */
void pass_run(space *s, const pass *kernels, halo_cargo cargo, int level)
{
    halo *h = s->halos[MIN(level, s->levels->top)];
    FOR_BLOCKS (b, s)
        if (b->outer && kernels->of[b->number])
            engine_run(s->engine, kernels->of[b->number]);
    halo_start(h, cargo);
    FOR_BLOCKS (b, s)
        if (!b->outer && kernels->of[b->number])
            engine_run(s->engine, kernels->of[b->number]);
    halo_finish(h, cargo);
}

void pass_write(space *s, const pass *kernels, const field *u)
{
    pass_run(s, kernels, HALO_TRACES, MESH_MAX_LEVELS);
    space_note_change(s, u);
    s->published = u;
}

void pass_bind(space *s, const pass *kernels, const char *name, double value)
{
    FOR_BLOCKS (b, s)
        engine_bind(s->engine, kernels->of[b->number], name, value);
}

void pass_publish(space *s, const field *u)
{
    if (s->published == u)
        return;
    pass *kernels = g_hash_table_lookup(s->publishers, u);
    if (!kernels) {
        kernels = keeper_add(s->arrangement, g_new(pass, 1), g_free);
        g_hash_table_insert(s->publishers, (void *)u, kernels);
        FOR_BLOCKS (b, s)
            kernels->of[b->number] = kernel_publish(s, b, u);
    }
    pass_run(s, kernels, HALO_TRACES, MESH_MAX_LEVELS);
    s->published = u;
}

void pass_prepare(space *s, double t)
{
    adjustables_update(s);
    boundary_values_update(s, t);
    terms_prepare(s, t);
}
