#include "space/stiffness.h"

#include "config/number.h"
#include "space/sweep.h"
#include "space/term.h"
#include "system/code.h"

#include <math.h>

/* Shapes that narrow towards a corner have stiffer modes: this is added to g's second factor. It
 * and the margins are fitted to the steps at which runs of every shape diverge. */
static const int tapers[SHAPE_ELEMENT_TYPES] = {
    [SHAPE_TRI] = 1, [SHAPE_PRI] = 1, [SHAPE_PYR] = 2, [SHAPE_TET] = 2};
static const double margin = 1.1, viscous_margin = 1.35;

/* Opposite faces share a direction. */
static void add_direction(stiffness_rule *rule, const double direction[3], double weight)
{
    int i = 0;
    for (const double *known = rule->directions[0]; i < rule->count; known = rule->directions[++i])
        if (known[0] == -direction[0] && known[1] == -direction[1] && known[2] == -direction[2])
            break;
    rule->count += i == rule->count;
    memcpy(rule->directions[i], direction, sizeof rule->directions[i]);
    rule->weights[i] += weight;
}

stiffness_rule stiffness_of_scheme(const settings *config, shape_type type)
{
    const shape_info *shape = shape_get(type);
    stiffness_rule rule = {.extra_speed = 2 * config->interfaces.ldg_tau,
                           .extra_diffusivity = terms_diffusivity(config),
                           .viscous_weight = viscous_margin};
    double g = (config->order + 1) * (config->order + 2 + tapers[type]);
    for (const shape_face *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        double scale = g / shape_height(type, (int)(face - shape->faces)), direction[3];
        for (int d = 0; d < 3; d++)
            direction[d] = scale * face->normal[d];
        add_direction(&rule, direction, margin / 2);
    }
    return rule;
}

stiffness_rule stiffness_along_axes(const settings *config, shape_type type G_GNUC_UNUSED)
{
    return (stiffness_rule){config->dims, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .weights = {1, 1, 1}};
}

static char *write_prelude(stiffness_rule rule)
{
    GString *text = g_string_new("#include \"system.cl\"\n");
    code_define(text, "EXTRA_SPEED", rule.extra_speed);
    code_define(text, "EXTRA_DIFFUSIVITY", rule.extra_diffusivity);
    code_define(text, "VISCOUS_WEIGHT", rule.viscous_weight);
    g_string_append_printf(text, "#define DIRECTION_COUNT %d\n#define DIRECTIONS {", rule.count);
    for (int i = 0; i < rule.count; i++)
        g_string_append_printf(
            text, "{%s, %s, %s, %s}, ", number_format(rule.directions[i][0]).text,
            number_format(rule.directions[i][1]).text, number_format(rule.directions[i][2]).text,
            number_format(rule.weights[i]).text);
    g_string_append(text, "}\n#include \"space/stiffness.cl\"\n");
    return g_string_free(text, false);
}

typedef struct {
    stiffness_ruler *ruler;
    const field *rates;
} measuring;

static void add_kernels(sweep *w, space *s, const void *data)
{
    const measuring *plan = data;
    FOR_BLOCKS (b, s) {
        g_autofree char *prelude = write_prelude(plan->ruler(s->config, b->type));
        draft d = draft_start(s, b, "stiffness", prelude, NULL);
        draft_field(&d, "u", s->state, 0);
        draft_inverse_det(&d);
        draft_metric(&d, "metric", d.volume, b->geometry);
        recipe_temporary(d.recipe, "rates", d.volume, STIFFNESS_RATES, 0);
        recipe_field(d.recipe, (riffle_field){"highest", RECIPE_ELEMENT, STIFFNESS_RATES,
                                              .matrix = field_on(plan->rates, b)});
        recipe_body(d.recipe, "rates", "u, metric, inverse_det",
                    "stiffness_at(u, metric, inverse_det[0], rates);");
        recipe_stage(d.recipe, RIFFLE_STAGE_MAX, "highest", NULL, "rates");
        sweep_add_kernel(w, recipe_build(d.recipe));
    }
}

stiffness stiffness_new(space *s, stiffness_ruler *ruler)
{
    measuring *plan = SPACE_NEW(s, measuring);
    *plan = (measuring){ruler, field_new_per_element(s, STIFFNESS_RATES)};
    return (stiffness){plan->rates,
                       sweep_of_kernels(s, (riffle_reduce_output){0}, add_kernels, plan)};
}
