#include "space/boundary.h"

#include "space/adjustables.h"
#include "space/dial.h"
#include "space/inside.h"
#include "space/metrics.h"
#include "space/recipe.h"

#include <math.h>

/* Finds the coordinates of the points on faces. */
typedef struct {
    const space *space;
    geometry *maps[SHAPE_ELEMENT_TYPES][SHAPE_MAX_FACES];
    GArray *coordinates;
} locator;

static void locator_clear(locator *l)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        for (int f = 0; f < SHAPE_MAX_FACES; f++)
            geometry_free(l->maps[type][f]);
    g_array_unref(l->coordinates);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(locator, locator_clear)

static const point_set *points_of(const boundary_face *face)
{
    return face->block->ref->face_sets[face->face];
}

/* As [point][dims], until the next call. */
static const double *locate(locator *l, const boundary_face *face)
{
    const block *b = face->block;
    geometry **map = &l->maps[b->type][face->face];
    if (!*map) {
        g_autoptr(dense) points = shape_face_points(b->type, face->face, points_of(face)->points);
        *map = block_geometry(l->space, b, points);
    }
    double nodes[3 * MESH_MAX_ELEMENT_NODES];
    mesh_part_gather(l->space->mesh, b->type, b->members[face->index], nodes);
    g_array_set_size(l->coordinates, points_of(face)->count * l->space->config->dims);
    geometry_coordinates(*map, nodes, (double *)l->coordinates->data);
    return (double *)l->coordinates->data;
}

static bool evaluate(locator *l, const boundary_face *face, double t, double *slot, GError **error)
{
    const settings *config = l->space->config;
    const boundary_settings *boundary = &config->boundaries[face->boundary];
    int count = points_of(face)->count;
    const double *coordinates = boundary->value_count ? locate(l, face) : NULL;

    for (int p = 0; coordinates && p < count; p++) {
        double at[VARIABLE_FIELD] = {[VARIABLE_T] = t};
        memcpy(at, coordinates + p * config->dims, config->dims * sizeof *at);
        for (int v = 0; v < boundary->value_count; v++) {
            const requirement *asked = &g_array_index(boundary->type->keys, requirement, v);
            double value = slot[v * count + p] = formula_evaluate(boundary->values[v], at);
            /* Later on, to fail here would lose the state. The next step will diverge. */
            if (l->space->arrangements || requirement_is_met(asked, value))
                continue;
            g_autofree char *where = block_describe(l->space, face->block, face->index);
            return fail(error, "[soln-bcs-%s] gives %s = %g on %s",
                        l->space->mesh->boundary_names[face->boundary], asked->key, value, where);
        }
    }
    return true;
}

static bool store_first_values(space *s, locator *l, const GArray *faces, double t, GError **error)
{
    const boundary_face *first = (boundary_face *)faces->data, *last = first + faces->len - 1;
    size_t size = last->offset - first->offset + (size_t)points_of(last)->count * s->config->vars;
    g_autofree double *values = g_new0(double, size);
    for (const boundary_face *face = first; face <= last; face++)
        if (!evaluate(l, face, t, values + (face->offset - first->offset), error))
            return false;
    engine_upload(s->engine, s->slots, first->offset, size, values);
    return true;
}

/* The faces of one shape whose formulas differ at most in their numbers. They share a kernel, so
 * that many boundaries do not mean many programs and launches. */
typedef struct {
    char *body;
    size_t points, value_count, number_count;
    GArray *links, *coordinates, *numbers;
    int steered; /* the index of its one boundary, if that is steered; else -1 */
} family;

static void family_free(void *data)
{
    family *f = data;
    g_free(f->body);
    g_array_unref(f->links);
    g_array_unref(f->coordinates);
    g_array_unref(f->numbers);
    g_free(f);
}

/* A boundary's formulas, as a body that reads its numbers from the field `number`. */
typedef struct {
    char *body;
    GArray *numbers;
    int steered;
    family *families[SHAPE_TYPES];
} pattern;

static void pattern_clear(void *data)
{
    pattern *p = data;
    g_free(p->body);
    g_clear_pointer(&p->numbers, g_array_unref);
}

static void find_pattern(const settings *config, int index, pattern *found)
{
    const boundary_settings *boundary = &config->boundaries[index];
    found->steered = boundary->is_steered ? index : -1;
    found->numbers = g_array_new(false, false, sizeof(double));
    GString *body = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < VARIABLE_FIELD; i++)
        g_ptr_array_add(names, i == VARIABLE_T ? g_strdup("t") : g_strdup_printf("x[%d]", i));
    for (int v = 0; v < boundary->value_count; v++) {
        g_autoptr(formula) shape =
            formula_without_numbers(boundary->values[v], VARIABLE_FIELD, found->numbers);
        while (names->len < VARIABLE_FIELD + found->numbers->len)
            g_ptr_array_add(names, g_strdup_printf("number[%u]", names->len - VARIABLE_FIELD));
        g_autofree char *value = formula_emit(shape, (const char *const *)names->pdata);
        g_string_append_printf(body, "given[%d] = %s;\n", v, value);
    }
    if (boundary->is_steered)
        g_string_append_printf(body, "given[%d] += steering;\n", boundary->steered);
    if (!found->numbers->len)
        g_array_append_vals(found->numbers, &(double){0}, 1);
    found->body = g_string_free(body, false);
}

static family *family_for(GHashTable *known, GPtrArray *all, const pattern *p, size_t value_count,
                          const point_set *points)
{
    g_autofree char *key = g_strdup_printf("%d %d %s", points->count, p->steered, p->body);
    family *f = g_hash_table_lookup(known, key);
    if (f)
        return f;
    f = g_new(family, 1);
    *f = (family){g_strdup(p->body),
                  points->count,
                  value_count,
                  p->numbers->len,
                  g_array_new(false, false, sizeof(riffle_link)),
                  g_array_new(false, false, sizeof(double)),
                  g_array_new(false, false, sizeof(double)),
                  p->steered};
    g_hash_table_insert(known, g_steal_pointer(&key), f);
    g_ptr_array_add(all, f);
    return f;
}

static void add_member(family *f, locator *l, const boundary_face *face, const GArray *numbers)
{
    size_t dims = l->space->config->dims;
    g_array_append_vals(f->links, &(riffle_link){.offset = face->offset}, 1);
    g_array_append_vals(f->numbers, numbers->data, numbers->len);
    const double *x = locate(l, face);
    for (size_t d = 0; d < dims; d++)
        for (size_t p = 0; p < f->points; p++)
            g_array_append_val(f->coordinates, x[p * dims + d]);
}

static GPtrArray *find_families(locator *l, const GArray *faces)
{
    const settings *config = l->space->config;
    GPtrArray *all = g_ptr_array_new_with_free_func(family_free);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) patterns = g_array_new(false, true, sizeof(pattern));
    g_array_set_clear_func(g_array_set_size(patterns, config->boundary_count), pattern_clear);
    for (size_t i = 0; i < config->boundary_count; i++)
        if (settings_boundary_changes(&config->boundaries[i]))
            find_pattern(config, (int)i, &g_array_index(patterns, pattern, i));

    for (guint i = 0; i < faces->len; i++) {
        const boundary_face *face = &g_array_index(faces, boundary_face, i);
        pattern *p = &g_array_index(patterns, pattern, face->boundary);
        if (!p->body)
            continue;
        family **f = &p->families[points_of(face)->type];
        if (!*f)
            *f = family_for(known, all, p, config->boundaries[face->boundary].value_count,
                            points_of(face));
        add_member(*f, l, face, p->numbers);
    }
    return all;
}

typedef struct {
    riffle_kernel *kernel;
    const dial *offset;
} steering;

/* To this kernel, each boundary face is an element with one face. */
static riffle_kernel *family_kernel(space *s, const family *f)
{
    engine *e = s->engine;
    size_t dims = s->config->dims, count = f->links->len;
    recipe *r = recipe_new(e, "boundary values", count, NULL);
    size_t face = recipe_faces(r, engine_faces(e, (riffle_faces_desc){
                                                      .elements = count,
                                                      .face_count = 1,
                                                      .face_points = {f->points},
                                                      .links = (riffle_link *)f->links->data,
                                                  }));
    riffle_matrix *x = engine_constant(e, f->points, dims, count, (double *)f->coordinates->data);
    riffle_matrix *numbers = engine_matrix(e, 1, f->number_count, count);
    engine_upload(e, numbers, 0, count, (double *)f->numbers->data);
    recipe_field(r, (riffle_field){"x", face, dims, .matrix = x});
    recipe_field(r, (riffle_field){"number", RECIPE_ELEMENT, f->number_count, .matrix = numbers});
    recipe_temporary(r, "given", face, f->value_count, 0);
    recipe_scalar(r, "t", 0);
    if (f->steered >= 0)
        recipe_scalar(r, "steering", 0);
    adjustables_offer(s, r);
    g_autofree char *in = g_strconcat("x, number", adjustables_input(s), NULL);
    recipe_body(r, "given", in, "%s", f->body);
    recipe_stage(r, RIFFLE_STAGE_SCATTER, NULL, s->slots, "given");
    riffle_kernel *kernel = recipe_build(r);
    if (f->steered >= 0)
        g_array_append_vals(s->steerings,
                            &(steering){kernel, space_dial(s, BOUNDARY_DIALS, f->steered)}, 1);
    return kernel;
}

bool boundary_values_create(space *s, const GArray *faces, double t, GError **error)
{
    g_auto(locator) l = {.space = s, .coordinates = g_array_new(false, false, sizeof(double))};
    if (faces->len && !s->engine->rehearsing && !store_first_values(s, &l, faces, t, error))
        return false;

    s->steerings =
        space_keep(s, g_array_new(false, false, sizeof(steering)), (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) families = find_families(&l, faces);
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    for (guint i = 0; i < families->len; i++)
        g_ptr_array_add(kernels, family_kernel(s, families->pdata[i]));
    s->boundary_values = kernels->len ? engine_ordered(s->engine, kernels) : NULL;
    return engine_ok(s->engine, error);
}

void boundary_values_update(space *s, double t)
{
    if (!s->boundary_values)
        return;
    for (guint i = 0; i < s->steerings->len; i++) {
        steering one = g_array_index(s->steerings, steering, i);
        engine_bind(s->engine, one.kernel, "steering", dial_at(one.offset, t));
    }
    engine_bind(s->engine, s->boundary_values, "t", t);
    engine_run(s->engine, s->boundary_values);
}
