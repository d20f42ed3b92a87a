#include "space/adjustables.h"

#include "space/inside.h"

void adjustables_create(space *s)
{
    const adjustable_set *set = s->config->adjustables;
    s->adjustables = set ? engine_matrix(s->engine, 1, set->count, 1) : NULL;
    s->adjustables_sent = -1;
}

void adjustables_update(space *s)
{
    const adjustable_set *set = s->config->adjustables;
    if (!set || s->adjustables_sent == set->changes)
        return;
    double values[ADJUSTABLE_MOST];
    for (int i = 0; i < set->count; i++)
        values[i] = set->items[i].value;
    engine_upload(s->engine, s->adjustables, 0, 1, values);
    s->adjustables_sent = set->changes;
}

void adjustables_offer(const space *s, recipe *r)
{
    if (s->config->adjustables)
        recipe_field(r,
                     (riffle_field){ADJUSTABLE_ARRAY, RECIPE_ELEMENT, s->config->adjustables->count,
                                    .matrix = s->adjustables, .flags = RIFFLE_FIELD_PER_POINT});
}

const char *adjustables_input(const space *s)
{
    return s->config->adjustables ? ", " ADJUSTABLE_ARRAY : "";
}
