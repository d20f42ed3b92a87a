/* The making of a space, and the plain facts that it gives. */
#include "space/adjustables.h"
#include "space/links.h"
#include "space/matching.h"
#include "space/metrics.h"
#include "space/term.h"
#include "system/code.h"

static void start_keeping(space *s)
{
    s->kept = keeper_new();
    s->arrangement = keeper_new();
    s->makers = space_keep(s, g_array_new(false, false, sizeof(space_maker)),
                           (GDestroyNotify)g_array_unref);
    s->carried = space_keep(s, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    s->observers = space_keep(s, g_array_new(false, false, sizeof(space_observer)),
                              (GDestroyNotify)g_array_unref);
    s->dials = space_keep(s, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                          (GDestroyNotify)g_hash_table_unref);
}

space *space_new(const comm *world, const settings *config, bool profile, GError **error)
{
    g_autoptr(space) s = g_new(space, 1);
    *s = (space){.world = world, .config = config};
    start_keeping(s);
    system_code *code =
        space_keep(s, system_code_new(config->system), (GDestroyNotify)system_code_free);
    s->engine = space_keep(
        s, engine_new(&config->backend, code->headers, world->local_rank, profile, error),
        (GDestroyNotify)engine_free);
    if (!comm_agree(world, s->engine && engine_ok(s->engine, error) && space_check_code(s, error),
                    error))
        return NULL;
    return g_steal_pointer(&s);
}

static void make_references(space *s)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (s->mesh->blocks[type].global_count)
            s->references[type] =
                space_keep(s, reference_new(s->config, mesh_part_family(s->mesh, type)),
                           (GDestroyNotify)reference_free);
}

void space_place(space *s, const mesh_part *mesh, mesh_levels *levels)
{
    s->mesh = mesh;
    s->has_levels = levels != NULL;
    make_references(s);
    blocks_create(s, levels ? levels : mesh_levels_new(mesh));
}

space *space_beside(const space *s, const settings *config)
{
    space *other = g_new(space, 1);
    *other = (space){s->world, s->mesh, config, s->engine, .levels = s->levels};
    start_keeping(other);
    other->dials = s->dials;
    make_references(other);
    return other;
}

space *space_rehearsal(const space *s)
{
    space *twin = g_memdup2(s, sizeof *s);
    start_keeping(twin);
    twin->engine = space_keep(twin, engine_rehearsal(s->engine), (GDestroyNotify)engine_free);
    return twin;
}

void space_free(space *s)
{
    if (!s)
        return;
    keeper_free(s->arrangement);
    keeper_free(s->kept);
    g_free(s);
}

static void upload_operators(engine *e, const reference *ref, device_operators *ops)
{
    ops->trace = engine_operator(e, ref->trace);
    ops->gradient = engine_operator(e, ref->gradient);
    ops->lift_gradient = engine_operator(e, ref->lift_gradient);
    ops->divergence = engine_operator(e, ref->divergence);
    ops->lift = engine_operator(e, ref->lift);
    for (int i = 0; i < ref->interpolate.count; i++)
        ops->interpolate[i] = engine_operator(e, ref->interpolate.factors[i]);
    for (int i = 0; i < ref->project.count; i++)
        ops->project[i] = engine_operator(e, ref->project.factors[i]);
}

bool space_build_blocks(space *s, double t, GError **error)
{
    s->passing = true;
    s->built_at = t;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (s->mesh->blocks[type].count)
            upload_operators(s->engine, s->references[type], &s->operators[type]);
    adjustables_create(s);
    s->publishers = space_keep(s, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    s->settlers = space_keep(s, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);

    bool ok = true;
    for (size_t i = 0; ok && i < s->block_count; i++)
        ok = metrics_upload(s, &s->blocks[i], error);
    ok = ok && links_create(s, t, error);
    for (size_t i = 0; ok && i < s->block_count; i++)
        matching_upload(s, &s->blocks[i]);
    if (ok)
        terms_start(s);
    s->passing = false;
    return comm_agree(s->world, ok && engine_ok(s->engine, error), error);
}

bool space_build(space *s, double t, GError **error)
{
    s->state = field_new(s, s->config->vars);
    return space_build_blocks(s, t, error);
}

bool space_ok(space *s, GError **error)
{
    return comm_agree(s->world, engine_ok(s->engine, error), error);
}

engine *space_engine(const space *s)
{
    return s->engine;
}

const settings *space_settings(const space *s)
{
    return s->config;
}

const comm *space_world(const space *s)
{
    return s->world;
}

const mesh_part *space_mesh(const space *s)
{
    return s->mesh;
}

const mesh_levels *space_levels(const space *s)
{
    return s->levels;
}

int64_t space_point_count(const space *s)
{
    int64_t points = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (s->references[type])
            points +=
                (int64_t)s->mesh->blocks[type].global_count * s->references[type]->points->count;
    return points;
}

int64_t space_dof_count(const space *s)
{
    return space_point_count(s) * s->config->vars;
}

const char *space_path(const space *s, shape_type type)
{
    return s->paths[type];
}
