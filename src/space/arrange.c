#include "space/arrange.h"

#include "space/inside.h"
#include "space/snapshot.h"

void space_make_in_passing(space *s, bool passing)
{
    s->passing = passing;
}

int64_t space_arrangements(const space *s)
{
    return s->arrangements;
}

static void forget_arrangement(space *s)
{
    for (size_t i = 0; i < G_N_ELEMENTS(s->scratch); i++)
        if (s->scratch[i] && !s->scratch[i]->lasts)
            s->scratch[i] = NULL;
    keeper_free(s->arrangement);
    s->arrangement = keeper_new();
    engine_clear(s->engine);
    s->published = NULL;
    s->gradient_is_current = false;
}

bool space_arrange(space *s, mesh_levels *levels, double t, GError **error)
{
    g_autoptr(mesh_levels) owned = levels;
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free);
    for (guint i = 0; i < s->carried->len; i++) {
        g_ptr_array_add(values, snapshot_of_field(s, s->carried->pdata[i], error));
        if (!values->pdata[i])
            return false;
    }

    forget_arrangement(s);
    s->arrangements++;
    blocks_create(s, g_steal_pointer(&owned));
    if (!space_build_blocks(s, t, error))
        return false;
    for (guint i = 0; i < s->makers->len; i++) {
        space_maker maker = g_array_index(s->makers, space_maker, i);
        maker.make(s, maker.self);
    }
    for (guint i = 0; i < values->len; i++)
        snapshot_upload(s, values->pdata[i], s->carried->pdata[i]);
    return space_ok(s, error);
}
