#include "solver/halo.h"
#include "solver/links.h"
#include "solver/metrics.h"
#include "solver/shocks.h"
#include "solver/stepper.h"
#include "solver/tableau.h"
#include "solver/turbulence.h"

solver *solver_new(const comm *world, const mesh_part *mesh, const settings *config, bool profile,
                   GError **error)
{
    g_autoptr(solver) s = g_new0(solver, 1);
    *s = (solver){.world = world, .mesh = mesh, .config = config};
    s->engine = engine_new(&config->backend, world->local_rank, profile, error);
    if (!comm_agree(world, s->engine && engine_ok(s->engine, error), error))
        return NULL;

    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (mesh->blocks[type].global_count)
            s->references[type] = reference_new(config, type);
    blocks_create(s);
    return g_steal_pointer(&s);
}

void solver_free(solver *s)
{
    if (!s)
        return;
    stepper_free(s->stepper);
    turbulence_free(s->turbulence);
    halo_free(s->halo);
    engine_free(s->engine);
    for (size_t i = 0; i < s->block_count; i++)
        g_free(s->blocks[i].members);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        reference_free(s->references[type]);
    g_free(s);
}

engine *solver_engine(solver *s)
{
    return s->engine;
}

int64_t solver_dof_count(const solver *s)
{
    int64_t points = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (s->references[type])
            points +=
                (int64_t)s->mesh->blocks[type].global_count * s->references[type]->points->count;
    return points * s->config->vars;
}

int solver_stage_count(const solver *s)
{
    return tableau_for(s->config).count;
}

int solver_stepper_order(const solver *s)
{
    return tableau_for(s->config).order;
}

bool solver_source_needs_coordinates(const settings *config)
{
    for (int v = 0; config->has_source && v < config->vars; v++)
        if (formula_uses(config->source[v], VARIABLE_X, config->dims))
            return true;
    return false;
}

static bool build_block(solver *s, block *b, GError **error)
{
    tableau method = tableau_for(s->config);
    if (!s->operators[b->type].trace)
        scheme_upload_operators(s, b->type);
    for (register_name which = 0; which < REGISTER_COUNT; which++)
        if (tableau_uses(&method, which))
            b->registers[which] =
                engine_matrix(s->engine, b->ref->points->count, s->config->vars, b->count);
    if (solver_source_needs_coordinates(s->config))
        b->coordinates = block_coordinates(s, b, b->ref->points->points);
    if (shocks_filtered(s->config))
        b->entropy = engine_matrix(s->engine, 1, ENTROPY_VARS, b->count);
    return metrics_upload(s, b, error);
}

bool solver_build(solver *s, double t, GError **error)
{
    bool ok = solver_check_memory(s, error);
    for (size_t i = 0; ok && i < s->block_count; i++)
        ok = build_block(s, &s->blocks[i], error);
    ok = ok && links_create(s, t, error);
    if (ok) {
        s->turbulence = turbulence_new(s);
        s->stepper = stepper_new(s);
    }
    return comm_agree(s->world, ok && engine_ok(s->engine, error), error);
}

const char *solver_path(solver *s, shape_type type)
{
    const char *path = NULL;
    for (const block *b = s->blocks; b < s->blocks + s->block_count; b++)
        if (b->type == type && (!path || g_str_equal(path, "fused")))
            path = stepper_path(s->stepper, b);
    return path;
}

/* Agreeing on every step would make all ranks wait for the slowest. */
static bool step_ok(solver *s, GError **error)
{
    s->gradient_is_current = false;
    if (s->engine->failure && s->world->size > 1)
        comm_abort(s->world, s->engine->failure);
    return engine_ok(s->engine, error);
}

bool solver_step(solver *s, double t, double dt, double *estimate, GError **error)
{
    stepper_step(s->stepper, t, dt);
    if (s->config->time.adaptive)
        *estimate = stepper_estimate(s->stepper);
    return step_ok(s, error);
}

bool solver_reject(solver *s, GError **error)
{
    stepper_undo(s->stepper);
    return step_ok(s, error);
}

void solver_update_boundaries(solver *s, double t)
{
    if (s->boundary_values) {
        engine_bind(s->engine, s->boundary_values, "t", t);
        engine_run(s->engine, s->boundary_values);
    }
}

void solver_want_gradient(solver *s)
{
    if (s->gradient)
        return;
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    for (block *b = s->blocks; b < s->blocks + s->block_count; b++) {
        b->gradient = engine_matrix(s->engine, b->ref->points->count,
                                    s->config->dims * s->config->vars, b->count);
        g_ptr_array_add(kernels, scheme_gradient_kernel(s, b));
    }
    s->gradient = engine_ordered(s->engine, kernels);
}

void solver_update_gradient(solver *s, double t)
{
    if (s->gradient_is_current)
        return;
    solver_want_gradient(s);
    solver_update_boundaries(s, t);
    engine_run(s->engine, s->gradient);
    s->gradient_is_current = true;
}

void solver_update_rate(solver *s, double t)
{
    stepper_rate(s->stepper, t);
}
