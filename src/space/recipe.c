#include "space/recipe.h"

struct recipe {
    engine *engine;
    const char *name, *prelude;
    size_t elements;
    GStringChunk *strings;
    GArray *spaces, *fields, *stages, *scalars, *loops;
};

static const char *intern(recipe *r, const char *text)
{
    return text ? g_string_chunk_insert(r->strings, text) : NULL;
}

static size_t add_space(recipe *r, riffle_space space)
{
    g_array_append_val(r->spaces, space);
    return r->spaces->len - 1;
}

recipe *recipe_new(engine *e, const char *name, size_t elements, const char *prelude)
{
    recipe *r = g_new(recipe, 1);
    *r = (recipe){.engine = e,
                  .elements = elements,
                  .strings = g_string_chunk_new(1024),
                  .spaces = g_array_new(false, false, sizeof(riffle_space)),
                  .fields = g_array_new(false, false, sizeof(riffle_field)),
                  .stages = g_array_new(false, false, sizeof(riffle_stage)),
                  .scalars = g_array_new(false, false, sizeof(riffle_scalar)),
                  .loops = g_array_new(false, false, sizeof(riffle_loop))};
    r->name = intern(r, name);
    r->prelude = intern(r, prelude);
    recipe_points(r, 1);
    return r;
}

size_t recipe_points(recipe *r, size_t points)
{
    return add_space(r, (riffle_space){.points = points});
}

size_t recipe_faces(recipe *r, riffle_faces *faces)
{
    return add_space(r, (riffle_space){.faces = faces});
}

void recipe_field(recipe *r, riffle_field field)
{
    field.name = intern(r, field.name);
    g_array_append_val(r->fields, field);
}

void recipe_temporary(recipe *r, const char *name, size_t space, size_t vars, size_t groups)
{
    recipe_field(r, (riffle_field){.name = name, .space = space, .vars = vars, .groups = groups});
}

void recipe_scalar(recipe *r, const char *name, double value)
{
    riffle_scalar scalar = {intern(r, name), value};
    g_array_append_val(r->scalars, scalar);
}

void recipe_stage(recipe *r, riffle_stage_kind kind, const char *out, riffle_matrix *matrix,
                  const char *in)
{
    riffle_stage stage = {
        .kind = kind, .in = intern(r, in), .out = intern(r, out), .matrix = matrix};
    g_array_append_val(r->stages, stage);
}

void recipe_body(recipe *r, const char *out, const char *in, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *body = g_strdup_vprintf(format, args);
    va_end(args);

    recipe_stage(r, RIFFLE_STAGE_BODY, out, NULL, in);
    g_array_index(r->stages, riffle_stage, r->stages->len - 1).body =
        (riffle_source){intern(r, body), "body", 1};
}

void recipe_loop(recipe *r, const char *condition, size_t turns)
{
    riffle_loop loop = {r->stages->len, 0, turns, intern(r, condition)};
    g_array_append_val(r->loops, loop);
}

void recipe_end_loop(recipe *r)
{
    riffle_loop *loop = &g_array_index(r->loops, riffle_loop, r->loops->len - 1);
    loop->stage_count = r->stages->len - loop->first_stage;
}

riffle_kernel *recipe_build(recipe *r)
{
    riffle_element_desc desc = {.size = sizeof desc,
                                .name = r->name,
                                .elements = r->elements,
                                .space_count = r->spaces->len,
                                .field_count = r->fields->len,
                                .stage_count = r->stages->len,
                                .scalar_count = r->scalars->len,
                                .spaces = (riffle_space *)r->spaces->data,
                                .fields = (riffle_field *)r->fields->data,
                                .stages = (riffle_stage *)r->stages->data,
                                .scalars = (riffle_scalar *)r->scalars->data,
                                .code = engine_code(r->engine, r->prelude),
                                .lanewise = true,
                                .loop_count = r->loops->len,
                                .loops = r->loops->len ? (riffle_loop *)r->loops->data : NULL};
    engine *e = r->engine;
    riffle_kernel *kernel = NULL;
    (void)ENGINE_CALL(e, e->api->element_create(e->context, &desc, &kernel));

    g_array_unref(r->spaces);
    g_array_unref(r->fields);
    g_array_unref(r->stages);
    g_array_unref(r->scalars);
    g_array_unref(r->loops);
    g_string_chunk_free(r->strings);
    g_free(r);
    return engine_adopt(e, kernel);
}
