#include "space/kernels.h"
#include "space/links.h"
#include "space/matching.h"
#include "space/term.h"
#include "space/turns.h"
#include "system/code.h"

static void add_boundaries(GString *text, const settings *config, uint64_t kinds)
{
    const boundary_settings *by_kind[SYSTEM_MAX_BOUNDARY_TYPES] = {0};
    for (size_t b = 0; b < config->boundary_count; b++)
        by_kind[config->boundaries[b].kind] = &config->boundaries[b];

    g_autoptr(GString) list = g_string_new("#define BOUNDARIES(EACH)");
    for (int kind = 0; kind < SYSTEM_MAX_BOUNDARY_TYPES; kind++) {
        if (!(kinds >> kind & 1) || !by_kind[kind])
            continue;
        code_add_boundary(text, by_kind[kind]->type, by_kind[kind]->constants, kind + 1);
        g_string_append_printf(list, " EACH(%d)", kind + 1);
    }
    g_string_append_printf(text, "%s\n", list->str);
}

char *kernel_flux_prelude(const space *s, uint64_t boundary_types)
{
    const settings *config = s->config;
    GString *text = g_string_new("#include \"system.cl\"\n#include \"space/boundary.cl\"\n");
    if (config->system->viscous)
        code_define(text, "LDG_TAU", config->interfaces.ldg_tau);
    if (links_two_sided(config))
        code_define(text, "LDG_BETA", config->interfaces.ldg_beta);
    g_string_append_printf(text, "#include \"flux.cl\"\n#include \"riemann/%s.cl\"\n",
                           config->interfaces.riemann_solver);
    add_boundaries(text, config, boundary_types);
    terms_define(s, PLACES, text);
    g_string_append(text, "#include \"space/face.cl\"\n#include \"space/volume.cl\"\n");
    return g_string_free(text, false);
}

static draft start_on_owned_faces(space *s, const block *b, const char *job, const field *u)
{
    g_autofree char *physics = kernel_flux_prelude(s, b->boundary_types);
    g_autoptr(GString) prelude = g_string_new(physics);
    turns_define(s, b, prelude);
    draft d = draft_start(s, b, job, prelude->str, b->owned);
    draft_field(&d, "u", u, 0);
    draft_inverse_det(&d);
    draft_metric(&d, "metric", d.volume, b->geometry);
    return d;
}

static bool is_viscous(const draft *d)
{
    return d->space->config->system->viscous;
}

/* A body's inputs, and then up to two more that may be NULL. */
static char *inputs(const char *always, const char *second, const char *third)
{
    return g_strjoin(", ", always, second ? second : third, second ? third : NULL, NULL);
}

static const char *kind_field(const draft *d)
{
    return d->block->kinds ? "kind" : NULL;
}

/* A body's inputs with the subgrid model's field, and that as an argument. */
static char *with_cell(const draft *d, const char *others)
{
    return inputs(others, d->cell, NULL);
}

static const char *cell_argument(const draft *d)
{
    return d->cell ? d->cell : "0";
}

/* A field's one value in a body, or 0 if there is no such field. */
static char *value_of(const char *name)
{
    return name ? g_strconcat(name, "[0]", NULL) : g_strdup("0");
}

/* Gives `face_flux` all that needs no gradient, and sets `jump` and `face_u`. */
static void add_face_states(const draft *d, riffle_matrix *wall_loads)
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

    recipe_stage(r, RIFFLE_STAGE_GATHER, "other", d->space->slots, NULL);
    turns_add_inward(d, "other");
    recipe_stage(r, RIFFLE_STAGE_APPLY, "face_u", d->ops->trace, "u");
    if (b->matchings)
        matching_add_stages(d, wall_loads);
    g_autofree char *in = inputs("face_u, other, normal", kind_field(d), NULL);
    g_autofree char *kind = value_of(kind_field(d));
    recipe_body(r, "face_u, other, face_flux, jump", in,
                "face_begin(face_u, other, normal, %s, face_flux, jump);", kind);
    if (b->matchings)
        recipe_body(r, "face_flux", "face_flux, wall_flux",
                    "FOR (v, VARS) face_flux[v] += wall_flux[v];");
}

/* Without viscosity there is no common solution, and so no correction. */
static void add_gradient(const draft *d, riffle_matrix *destination)
{
    recipe *r = d->recipe;
    recipe_field(r, (riffle_field){"grad", d->volume, d->dims * d->vars, d->dims, destination, 0});
    recipe_stage(r, RIFFLE_STAGE_APPLY, "grad", d->ops->gradient, "u");
    if (is_viscous(d))
        recipe_stage(r, RIFFLE_STAGE_APPLY_ADD, "grad", d->ops->lift_gradient, "jump");
    recipe_body(r, "grad", "grad, metric, inverse_det",
                "make_gradient_physical(metric, inverse_det[0], grad);");
}

static void add_face_diffusion(const draft *d)
{
    recipe *r = d->recipe;
    g_autofree char *always = with_cell(d, "face_u, face_grad, normal, face_flux");
    g_autofree char *in = inputs(always, kind_field(d), d->artificial);
    g_autofree char *kind = value_of(kind_field(d)), *artificial = value_of(d->artificial);
    recipe_temporary(r, "face_grad", d->faces, d->dims * d->vars, d->dims);
    recipe_stage(r, RIFFLE_STAGE_APPLY, "face_grad", d->ops->trace, "grad");
    recipe_body(r, "face_grad, face_flux", in,
                "face_add_diffusion(face_u, face_grad, normal, %s, %s, %s, face_flux);", kind,
                artificial, cell_argument(d));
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
static char *add_volume_flux(const draft *d)
{
    recipe *r = d->recipe;
    const reference *ref = d->block->ref;
    int count = ref->interpolate.count;
    size_t up[3] = {0}, down[3] = {0};
    for (int i = 0; i < count; i++) {
        up[i] = recipe_points(r, ref->interpolate.factors[i]->rows);
        down[count - 1 - i] = i ? up[i - 1] : d->volume;
    }
    size_t points = count ? up[count - 1] : d->volume;
    const char *metric = d->block->quadrature_geometry ? "fine_metric" : "metric";
    if (d->block->quadrature_geometry)
        draft_metric(d, metric, points, d->block->quadrature_geometry);

    g_autofree char *u = add_chain(d, "u", 0, count, d->ops->interpolate, up);
    g_autofree char *flux = is_viscous(d)
                                ? add_chain(d, "grad", d->dims, count, d->ops->interpolate, up)
                                : g_strdup("flux");
    if (!is_viscous(d))
        recipe_temporary(r, flux, points, d->dims * d->vars, d->dims);

    g_autofree char *first = g_strconcat(u, ", ", metric, NULL), *always = with_cell(d, first);
    g_autofree char *in = inputs(always, d->artificial, is_viscous(d) ? flux : NULL);
    g_autofree char *artificial = value_of(d->artificial);
    recipe_body(r, flux, in, "volume_flux(%s, %s, %d, %s, %s, %s);", u, metric,
                !d->inviscid_is_taken, artificial, cell_argument(d), flux);
    return add_chain(d, flux, d->dims, ref->project.count, d->ops->project, down);
}

static void add_rate(draft *d)
{
    recipe *r = d->recipe;
    terms_at(PLACE_VOLUME, d);
    bool has_flux = is_viscous(d) || !d->inviscid_is_taken;
    g_autofree char *flux = has_flux ? add_volume_flux(d) : NULL;
    recipe_temporary(r, "rate", d->volume, d->vars, 0);
    if (has_flux)
        recipe_stage(r, RIFFLE_STAGE_APPLY, "rate", d->ops->divergence, flux);
    recipe_stage(r, has_flux ? RIFFLE_STAGE_APPLY_ADD : RIFFLE_STAGE_APPLY, "rate", d->ops->lift,
                 "face_flux");
    terms_at(PLACE_DIVERGENCE, d);
    draft_apply_mass(d, "rate");
    recipe_body(r, "rate", "rate, inverse_det", "FOR (v, VARS) rate[v] *= -inverse_det[0];");
    recipe_scalar(r, "t", 0);
    terms_at(PLACE_RATE, d);
}

static void add_combination(const draft *d, combination wiring)
{
    recipe *r = d->recipe;
    draft_field(d, "base", wiring.base, RIFFLE_FIELD_OPTIONAL);
    draft_field(d, "extra", wiring.extra, RIFFLE_FIELD_OPTIONAL);
    draft_field(d, "next", wiring.next, RIFFLE_FIELD_OPTIONAL);
    draft_field(d, "keep", wiring.keep, RIFFLE_FIELD_OPTIONAL);
    recipe_scalar(r, "u_share", wiring.u_share);
    recipe_scalar(r, "extra_share", wiring.extra_share);
    recipe_scalar(r, "keep_share", wiring.keep_share);
    recipe_scalar(r, "kept_extra", 1);
    recipe_scalar(r, "span", 0);
    recipe_body(r, "next, keep", "u, base, extra, rate",
                "FOR (v, VARS) {\n"
                "real d = u[v] - base[v];\n"
                "next[v] = base[v] + (u_share * d + extra_share * extra[v] + span * rate[v]);\n"
                "keep[v] = kept_extra * extra[v] + keep_share * d;\n"
                "}");
}

draft kernel_rate(space *s, const block *b, const field *u)
{
    draft d = start_on_owned_faces(s, b, "flux", u);
    terms_at(PLACE_FIRST, &d);
    add_face_states(&d, NULL);
    terms_at(PLACE_FACE_STATES, &d);
    if (is_viscous(&d)) {
        add_gradient(&d, NULL);
        add_face_diffusion(&d);
    }
    recipe_stage(d.recipe, RIFFLE_STAGE_SCATTER, NULL, s->slots,
                 turns_add_outward(&d, "face_flux"));
    terms_at(PLACE_FACES_DONE, &d);
    add_rate(&d);
    return d;
}

riffle_kernel *kernel_flux(space *s, const block *b, combination wiring)
{
    draft d = kernel_rate(s, b, wiring.u);
    add_combination(&d, wiring);
    return draft_build(&d);
}

riffle_kernel *kernel_gradient(space *s, const block *b, const field *gradient)
{
    draft d = start_on_owned_faces(s, b, "gradient", s->state);
    if (is_viscous(&d))
        add_face_states(&d, s->wall_loads[b->number]);
    add_gradient(&d, field_on(gradient, b));
    return recipe_build(d.recipe);
}
