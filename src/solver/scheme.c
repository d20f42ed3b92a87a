#include "solver/scheme.h"

#include "solver/prelude.h"
#include "solver/shocks.h"

void scheme_upload_operators(solver *s, shape_type type)
{
    engine *e = s->engine;
    const reference *ref = s->references[type];
    device_operators *ops = &s->operators[type];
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

draft draft_start(solver *s, const block *b, const char *job, const char *prelude,
                  riffle_faces *faces)
{
    g_autofree char *name = g_strdup_printf("%s %s%s%s", job, b->ref->shape->name,
                                            b->affine ? " affine" : "", b->outer ? " outer" : "");
    draft d = {.solver = s,
               .block = b,
               .ops = &s->operators[b->type],
               .recipe = recipe_new(s->engine, name, b->count, prelude),
               .dims = s->config->dims,
               .vars = s->config->vars};
    d.volume = recipe_points(d.recipe, b->ref->points->count);
    d.faces = recipe_faces(d.recipe, faces);
    return d;
}

void draft_register(const draft *d, const char *name, register_name which, unsigned flags)
{
    recipe_field(d->recipe,
                 (riffle_field){name, d->volume, d->vars, 0, d->block->registers[which], flags});
}

/* Geometry lies on `space`, unless the block is affine. */
static void add_geometry(const draft *d, const char *name, size_t space, riffle_matrix *geometry,
                         bool metric)
{
    size_t terms = d->dims * d->dims, vars = metric ? terms : 1;
    recipe_field(d->recipe,
                 (riffle_field){
                     .name = name,
                     .space = d->block->affine ? RECIPE_ELEMENT : space,
                     .vars = vars,
                     .groups = metric ? d->dims : 0,
                     .matrix = engine_vars(d->solver->engine, geometry, metric ? 0 : terms, vars),
                 });
}

static void draft_inverse_det(const draft *d)
{
    add_geometry(d, "inverse_det", d->volume, d->block->geometry, false);
}

void draft_publish(const draft *d)
{
    recipe_temporary(d->recipe, "trace", d->faces, d->vars, 0);
    recipe_stage(d->recipe, RIFFLE_STAGE_APPLY, "trace", d->ops->trace, "u");
    recipe_stage(d->recipe, RIFFLE_STAGE_SCATTER, NULL, d->solver->slots, "trace");
}

/* ---- The flux kernel ---- */

/* The end of a body's inputs: the kinds of the faces, if they have any. */
static const char *and_kind(const draft *d)
{
    return d->block->kinds ? ", kind" : "";
}

static const char *kind_of_face(const draft *d)
{
    return d->block->kinds ? "kind[0]" : "0";
}

static draft start_on_owned_faces(solver *s, const block *b, const char *job, register_name u)
{
    g_autofree char *prelude = prelude_for_flux(s->config, b);
    draft d = draft_start(s, b, job, prelude, b->owned);
    draft_register(&d, "u", u, 0);
    draft_inverse_det(&d);
    add_geometry(&d, "metric", d.volume, b->geometry, true);
    return d;
}

/* Gives `face_flux` all that needs no gradient, and sets `jump` and `face_u`. */
static void add_face_states(const draft *d)
{
    recipe *r = d->recipe;
    const block *b = d->block;
    recipe_field(r, (riffle_field){"normal", d->faces, d->dims + 1, 0, b->normals,
                                   b->affine ? RIFFLE_FIELD_PER_FACE : 0});
    if (b->kinds)
        recipe_field(r, (riffle_field){"kind", d->faces, 1, 0, b->kinds, RIFFLE_FIELD_PER_FACE});
    recipe_temporary(r, "other", d->faces, d->vars, 0);
    recipe_temporary(r, "face_u", d->faces, d->vars, 0);
    recipe_temporary(r, "face_flux", d->faces, d->vars, 0);
    recipe_temporary(r, "jump", d->faces, d->vars, 0);

    recipe_stage(r, RIFFLE_STAGE_GATHER, "other", d->solver->slots, NULL);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "face_u", d->ops->trace, "u");
    g_autofree char *in = g_strconcat("face_u, other, normal", and_kind(d), NULL);
    recipe_body(r, "face_u, other, face_flux, jump", in,
                "face_begin(face_u, other, normal, %s, face_flux, jump);", kind_of_face(d));
}

/* Without viscosity there is no common solution, and so no correction. */
static void add_gradient(const draft *d, riffle_matrix *destination)
{
    recipe *r = d->recipe;
    recipe_field(r, (riffle_field){"grad", d->volume, d->dims * d->vars, d->dims, destination, 0});
    recipe_stage(r, RIFFLE_STAGE_APPLY, "grad", d->ops->gradient, "u");
    if (d->solver->config->gas.viscous)
        recipe_stage(r, RIFFLE_STAGE_APPLY_ADD, "grad", d->ops->lift_gradient, "jump");
    recipe_body(r, "grad", "grad, metric, inverse_det",
                "make_gradient_physical(metric, inverse_det[0], grad);");
}

/* The artificial viscosity as an input of a body, and as its value there. */
typedef struct {
    const char *field, *value;
} artificial;

static void add_face_diffusion(const draft *d, artificial viscosity)
{
    recipe *r = d->recipe;
    g_autofree char *in =
        g_strconcat("face_u, face_grad, normal, face_flux", and_kind(d), viscosity.field, NULL);
    recipe_temporary(r, "face_grad", d->faces, d->dims * d->vars, d->dims);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "face_grad", d->ops->trace, "grad");
    recipe_body(r, "face_grad, face_flux", in,
                "face_add_diffusion(face_u, face_grad, normal, %s, %s, face_flux);",
                kind_of_face(d), viscosity.value);
}

/* Takes a field through a chain of operators, and returns the name of the last. */
static char *add_chain(const draft *d, const char *name, size_t groups, int count,
                       riffle_matrix *const *ops, const size_t *spaces)
{
    char *last = g_strdup(name);
    for (int i = 0; i < count; i++) {
        g_autofree char *from = last;
        last = g_strdup_printf("%s_%d", name, i);
        recipe_temporary(d->recipe, last, spaces[i], MAX(groups, 1) * d->vars, groups);
        recipe_stage(d->recipe, RIFFLE_STAGE_APPLY, last, ops[i], from);
    }
    return last;
}

/* Returns the name of the field that holds the reference flux, ready for the divergence. */
static char *add_volume_flux(const draft *d, artificial viscosity)
{
    recipe *r = d->recipe;
    const reference *ref = d->block->ref;
    int count = ref->interpolate.count;
    size_t up[3] = {0}, down[3] = {0};
    for (int i = 0; i < count; i++) {
        up[i] = recipe_points(r, ref->interpolate.factors[i]->rows);
        down[count - 1 - i] = i ? up[i - 1] : d->volume;
    }
    size_t space = count ? up[count - 1] : d->volume;
    const char *metric = d->block->quadrature_geometry ? "fine_metric" : "metric";
    if (d->block->quadrature_geometry)
        add_geometry(d, metric, space, d->block->quadrature_geometry, true);

    bool viscous = d->solver->config->gas.viscous;
    g_autofree char *u = add_chain(d, "u", 0, count, d->ops->interpolate, up);
    g_autofree char *flux =
        viscous ? add_chain(d, "grad", d->dims, count, d->ops->interpolate, up) : g_strdup("flux");
    if (!viscous)
        recipe_temporary(r, flux, space, d->dims * d->vars, d->dims);

    g_autofree char *in =
        g_strconcat(u, ", ", metric, viscosity.field, viscous ? ", " : NULL, flux, NULL);
    recipe_body(r, flux, in, "volume_flux(%s, %s, %s, %s);", u, metric, viscosity.value, flux);
    return add_chain(d, flux, d->dims, ref->project.count, d->ops->project, down);
}

static void add_source(const draft *d)
{
    const block *b = d->block;
    if (b->coordinates)
        recipe_field(d->recipe, (riffle_field){"x", d->volume, d->dims, 0, b->coordinates, 0});
    g_autofree char *source =
        prelude_assignments("source", d->solver->config->source, (int)d->vars);
    recipe_body(d->recipe, "rate", b->coordinates ? "rate, u, x" : "rate, u",
                "real source[VARS];\n%sFOR (v, VARS) rate[v] += source[v];", source);
}

static void add_forcing(const draft *d)
{
    recipe_field(d->recipe, (riffle_field){"forcing", d->volume, d->vars, 0, d->block->forcing,
                                           RIFFLE_FIELD_OPTIONAL});
    recipe_body(d->recipe, "rate", "rate, u, forcing",
                "FOR (v, VARS) rate[v] += v ? u[0] * forcing[v] : forcing[v];");
}

static void add_rate(const draft *d, const char *flux)
{
    recipe *r = d->recipe;
    recipe_temporary(r, "rate", d->volume, d->vars, 0);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "rate", d->ops->divergence, flux);
    recipe_stage(r, RIFFLE_STAGE_APPLY_ADD, "rate", d->ops->lift, "face_flux");
    recipe_body(r, "rate", "rate, inverse_det", "FOR (v, VARS) rate[v] *= -inverse_det[0];");
    recipe_scalar(r, "t", 0);
    if (d->solver->config->has_source)
        add_source(d);
    if (d->solver->config->turbulence.enabled)
        add_forcing(d);
}

static void add_combination(const draft *d, flux_wiring wiring)
{
    recipe *r = d->recipe;
    draft_register(d, "base", wiring.base, RIFFLE_FIELD_OPTIONAL);
    draft_register(d, "extra", wiring.extra, RIFFLE_FIELD_OPTIONAL);
    draft_register(d, "next", wiring.next, 0);
    draft_register(d, "keep", wiring.keep, RIFFLE_FIELD_OPTIONAL);
    recipe_scalar(r, "u_share", wiring.u_share);
    recipe_scalar(r, "extra_share", wiring.extra_share);
    recipe_scalar(r, "keep_share", wiring.keep_share);
    recipe_scalar(r, "span", 0);
    recipe_body(r, "next, keep", "u, base, extra, rate",
                "FOR (v, VARS) {\n"
                "real d = u[v] - base[v];\n"
                "next[v] = base[v] + (u_share * d + extra_share * extra[v] + span * rate[v]);\n"
                "keep[v] = extra[v] + keep_share * d;\n"
                "}");
}

riffle_kernel *scheme_flux_kernel(solver *s, const block *b, flux_wiring wiring)
{
    draft d = start_on_owned_faces(s, b, "flux", wiring.u);
    if (shocks_filtered(s->config))
        shocks_add_owned_trade(&d);
    add_face_states(&d);

    artificial viscosity = {"", "0"};
    if (s->config->shocks.method == SHOCKS_ARTIFICIAL_VISCOSITY) {
        shocks_add_viscosity(&d);
        viscosity = (artificial){", artificial", "artificial[0]"};
    }
    if (s->config->gas.viscous) {
        add_gradient(&d, NULL);
        add_face_diffusion(&d, viscosity);
    }
    recipe_stage(d.recipe, RIFFLE_STAGE_SCATTER, NULL, s->slots, "face_flux");
    if (shocks_filtered(s->config))
        shocks_add_owned_bound(&d);

    g_autofree char *flux = add_volume_flux(&d, viscosity);
    add_rate(&d, flux);
    add_combination(&d, wiring);
    return recipe_build(d.recipe);
}

riffle_kernel *scheme_gradient_kernel(solver *s, const block *b)
{
    draft d = start_on_owned_faces(s, b, "gradient", REGISTER_STATE);
    if (s->config->gas.viscous)
        add_face_states(&d);
    add_gradient(&d, b->gradient);
    return recipe_build(d.recipe);
}

/* ---- The update kernel ---- */

riffle_kernel *scheme_update_kernel(solver *s, const block *b, update_wiring wiring)
{
    g_autofree char *prelude = shocks_prelude(s->config);
    draft d = draft_start(s, b, "update", prelude, b->provided);
    recipe *r = d.recipe;
    draft_inverse_det(&d);
    draft_register(&d, "partial", wiring.partial, RIFFLE_FIELD_OPTIONAL);
    draft_register(&d, "start", wiring.start, RIFFLE_FIELD_OPTIONAL);
    draft_register(&d, "u", wiring.u, 0);
    draft_register(&d, "sum", wiring.sum, RIFFLE_FIELD_OPTIONAL);
    draft_register(&d, "new_sum", wiring.new_sum, RIFFLE_FIELD_OPTIONAL);
    draft_register(&d, "error", wiring.error, RIFFLE_FIELD_OPTIONAL);
    draft_register(&d, "new_error", wiring.new_error, RIFFLE_FIELD_OPTIONAL);
    recipe_scalar(r, "span", 0);
    recipe_scalar(r, "sum_span", 0);
    recipe_scalar(r, "error_span", 0);
    recipe_temporary(r, "inflow", d.faces, d.vars, 0);
    recipe_temporary(r, "gain", d.volume, d.vars, 0);

    recipe_stage(r, RIFFLE_STAGE_GATHER, "inflow", s->slots, NULL);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "gain", d.ops->lift, "inflow");
    recipe_body(r, "u, new_sum, new_error", "gain, inverse_det, partial, start, sum, error",
                "FOR (v, VARS) {\n"
                "real rate = span == 0 ? (real)0 : partial[v] + inverse_det[0] * gain[v];\n"
                "u[v] = start[v] + span * rate;\n"
                "new_sum[v] = sum[v] + sum_span * rate;\n"
                "new_error[v] = error[v] + error_span * rate;\n"
                "}");
    if (shocks_filtered(s->config))
        shocks_add_update(&d);
    draft_publish(&d);
    return recipe_build(r);
}
