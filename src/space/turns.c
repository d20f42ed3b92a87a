#include "space/turns.h"

#include "config/number.h"

void turns_define(const space *s, const block *b, GString *prelude)
{
    const equation_system *system = s->config->system;
    if (!b->turns)
        return;
    g_string_append_printf(prelude, "#define VECTOR_COUNT %d\n#define VECTORS {",
                           system->vector_count);
    for (int i = 0; i < system->vector_count * system->dims; i++)
        g_string_append_printf(prelude, "%d, ", system->vector_components[i]);
    g_string_append_printf(prelude, "}\n#define ROTATION_COUNT %d\n#define ROTATIONS {",
                           s->mesh->rotation_count);
    for (int r = 0; r < s->mesh->rotation_count; r++)
        for (int i = 0; i < system->dims; i++)
            for (int j = 0; j < system->dims; j++)
                g_string_append_printf(prelude, "%s, ",
                                       number_format(s->mesh->rotations[r].rows[i].at[j]).text);
    g_string_append(prelude, "}\n#include \"space/turn.cl\"\n");
}

void turns_add_inward(const draft *d, const char *name)
{
    if (!d->block->turns)
        return;
    g_autofree char *in = g_strconcat(name, ", turn", NULL);
    recipe_field(d->recipe,
                 (riffle_field){"turn", d->faces, 1, 0, d->block->turns, RIFFLE_FIELD_PER_FACE});
    recipe_body(d->recipe, name, in, "turn_vectors(-turn[0], %s);", name);
}

const char *turns_add_outward(const draft *d, const char *name)
{
    if (!d->block->turns)
        return name;
    g_autofree char *in = g_strconcat(name, ", turn", NULL);
    recipe_temporary(d->recipe, "turned", d->faces, d->vars, 0);
    recipe_body(d->recipe, "turned", in, "copy_state(%s, turned);\nturn_vectors(turn[0], turned);",
                name);
    return "turned";
}
