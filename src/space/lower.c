#include "space/lower.h"

#include "space/passes.h"
#include "space/term.h"

static const point_set *usual_points(space *s, const point_set *higher, int order)
{
    return higher ? space_keep(s, points_of_order(higher->type, NULL, order, NULL),
                               (GDestroyNotify)points_free)
                  : NULL;
}

static const settings *lower_settings(space *s, int order)
{
    settings *config = space_keep(s, g_memdup2(s->config, sizeof *config), g_free);
    config->order = order;
    config->antialias_flux = config->antialias_surface = config->lumped = false;
    for (shape_settings *sets = config->shapes; sets < config->shapes + SHAPE_TYPES; sets++)
        *sets = (shape_settings){usual_points(s, sets->solution, order),
                                 .flux = usual_points(s, sets->flux, order)};
    config->terms = space_keep(s, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < s->config->terms->len; i++)
        if (TERM_CLASS(s->config->terms->pdata[i])->at_every_order)
            g_ptr_array_add(config->terms, s->config->terms->pdata[i]);
    return config;
}

space *space_lower(space *s, int order)
{
    const settings *config = lower_settings(s, order);
    space *lower = space_keep(s, space_beside(s, config), (GDestroyNotify)space_free);
    FOR_BLOCKS (b, s)
        lower->blocks[lower->block_count++] = (block){
            b->number,         b->type,   .ref = lower->references[b->type], b->affine, b->outer,
            .count = b->count, b->members};
    lower->arrangements = s->arrangements;
    g_autoptr(GError) tangled = NULL;
    return space_build(lower, s->built_at, &tangled) ? lower : NULL;
}

struct transfer {
    order_fields higher, lower;
    pass down, up;
};

/* The L2 projection on the reference element, since the modes are orthonormal. */
static dense *projection(const basis *higher, const basis *lower)
{
    g_autofree basis_degree *from = basis_mode_degrees(higher->type, higher->order);
    g_autofree basis_degree *to = basis_mode_degrees(lower->type, lower->order);
    g_autoptr(dense) shared = dense_new(lower->count, higher->count);
    for (int i = 0; i < lower->count; i++)
        for (int j = 0; j < higher->count; j++)
            DENSE_AT(shared, i, j) = memcmp(&to[i], &from[j], sizeof *to) == 0;
    g_autoptr(dense) modes = dense_multiply(shared, higher->inverse);
    return dense_clean(dense_multiply(lower->vandermonde, modes));
}

static void add_foreign(const draft *d, const char *name, size_t points, const field *f)
{
    recipe_field(d->recipe, (riffle_field){name, points, f->vars, 0, field_on(f, d->block), 0});
}

static riffle_kernel *kernel_down(const transfer *between, const block *high, const block *low,
                                  riffle_matrix *project)
{
    draft d = draft_start(between->lower.space, low, "project", "", low->provided);
    recipe *r = d.recipe;
    size_t points = recipe_points(r, high->ref->points->count);
    add_foreign(&d, "high_u", points, between->higher.u);
    add_foreign(&d, "high_rate", points, between->higher.rate);
    draft_field(&d, "u", between->lower.u, 0);
    draft_field(&d, "rate", between->lower.rate, 0);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "u", project, "high_u");
    if (high->affine) {
        recipe_stage(r, RIFFLE_STAGE_APPLY, "rate", project, "high_rate");
    } else {
        riffle_matrix *inverse = engine_vars(d.space->engine, high->geometry, d.dims * d.dims, 1);
        recipe_field(r, (riffle_field){"high_inverse_det", points, 1, .matrix = inverse});
        draft_inverse_det(&d);
        recipe_temporary(r, "weighted", points, d.vars, 0);
        recipe_body(r, "weighted", "high_rate, high_inverse_det",
                    "real det = 1 / high_inverse_det[0];\n"
                    "FOR (v, VARS) weighted[v] = det * high_rate[v];");
        recipe_stage(r, RIFFLE_STAGE_APPLY, "rate", project, "weighted");
        recipe_body(r, "rate", "rate, inverse_det", "FOR (v, VARS) rate[v] *= inverse_det[0];");
    }
    draft_publish(&d, "u");
    return recipe_build(r);
}

/* Projecting again saves a copy of the lower state. */
static riffle_kernel *kernel_up(const transfer *between, const block *high, const block *low,
                                riffle_matrix *project, riffle_matrix *interpolate)
{
    draft d = draft_start(between->higher.space, high, "correct", "", high->provided);
    recipe *r = d.recipe;
    size_t points = recipe_points(r, low->ref->points->count);
    add_foreign(&d, "low_u", points, between->lower.u);
    draft_field(&d, "u", between->higher.u, 0);
    recipe_temporary(r, "gain", points, d.vars, 0);
    recipe_temporary(r, "change", d.volume, d.vars, 0);
    recipe_scalar(r, "kept", 1);
    recipe_scalar(r, "share", 1);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "gain", project, "u");
    recipe_body(r, "gain", "gain, low_u",
                "FOR (v, VARS) gain[v] = share * (low_u[v] - kept * gain[v]);");
    recipe_stage(r, RIFFLE_STAGE_APPLY, "change", interpolate, "gain");
    recipe_body(r, "u", "u, change", "FOR (v, VARS) u[v] = kept * u[v] + change[v];");
    draft_publish(&d, "u");
    return recipe_build(r);
}

transfer *transfer_new(order_fields higher, order_fields lower)
{
    space *s = higher.space;
    transfer *between = SPACE_NEW(s, transfer);
    *between = (transfer){.higher = higher, .lower = lower};
    FOR_BLOCKS (high, s) {
        const block *low = &lower.space->blocks[high->number];
        g_autoptr(dense) down = projection(high->ref->basis, low->ref->basis);
        g_autoptr(dense) up = basis_interpolation(low->ref->basis, high->ref->points->points);
        riffle_matrix *project = engine_operator(s->engine, down);
        between->down.of[high->number] = kernel_down(between, high, low, project);
        between->up.of[high->number] =
            kernel_up(between, high, low, project, engine_operator(s->engine, up));
    }
    return between;
}

void transfer_down(transfer *between)
{
    pass_write(between->lower.space, &between->down, between->lower.u);
}

static void go_up(transfer *between, double kept, double share)
{
    space *s = between->higher.space;
    pass_bind(s, &between->up, "kept", kept);
    pass_bind(s, &between->up, "share", share);
    pass_write(s, &between->up, between->higher.u);
}

void transfer_change(transfer *between, double share)
{
    go_up(between, 1, share);
}

void transfer_state(transfer *between)
{
    go_up(between, 0, 1);
}
