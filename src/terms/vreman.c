/* Vreman's subgrid model, inside the flux kernel's viscous fluxes. */
#include "space/metrics.h"
#include "space/term.h"
#include "system/code.h"
#include "terms/terms.h"

#include <math.h>

typedef struct {
    const term_class *class;
    double constant, prandtl; /* the second is 0 unless the fluid is a gas */
    int velocity;
    const field *cells; /* see vreman.cl */
} vreman;

static bool vreman_read(void *data, reader *r, settings *config)
{
    vreman *self = data;
    section *solver = document_section(r->doc, "solver");
    section *s = document_section(r->doc, "solver-subgrid-model");
    value_allow(s, "constant prandtl");
    if (!value_given(solver, "subgrid-model") ||
        value_choice(solver, "subgrid-model", REQUIRED, CHOICES("none", "vreman")) != 1)
        return false;

    self->velocity = terms_momentum(config->system);
    if (self->velocity < 0 || !config->system->viscous || config->order == 0)
        value_problem(solver, "subgrid-model",
                      "vreman needs a viscous fluid, such as navier-stokes, and an order above 0");
    self->constant = value_nonnegative(s, "constant", "0.07");
    self->prandtl = config->system->gas ? value_positive(s, "prandtl", "0.9") : 0;
    return true;
}

typedef struct {
    const geometry *map;
    const point_set *rule;
    int dims;
    double scale;
} measuring;

static int cofactor_count(int dims)
{
    return dims == 3 ? 6 : 1;
}

/* Of a symmetric matrix. In 3D: those on the diagonal, and then twice each of the others. */
static void list_cofactors(int dims, double w[3][3], double *cofactors)
{
    cofactors[0] = w[0][0] * w[1][1] - w[0][1] * w[0][1];
    for (int k = 0; dims == 3 && k < 3; k++) {
        int i = (k + 1) % 3, j = (k + 2) % 3;
        cofactors[k] = w[i][i] * w[j][j] - w[i][j] * w[i][j];
        cofactors[3 + k] = 2 * (w[i][k] * w[j][k] - w[i][j] * w[k][k]);
    }
}

/* The covariance of an element's volume, which has a meaning for any shape and any turning. */
static bool fill_cell(const block_element *element, double *cell, const void *user,
                      GError **error G_GNUC_UNUSED)
{
    const measuring *job = user;
    int count = job->rule->count, dims = job->dims;
    double *sizes = element->scratch, *x = sizes + count, volume = 0, centre[3] = {0};
    geometry_coordinates(job->map, element->nodes, x);
    geometry_metrics(job->map, element->nodes, element->curved, x + count * dims, NULL, sizes);
    for (int p = 0; p < count; p++) {
        volume += sizes[p] *= job->rule->weights[p];
        for (int d = 0; d < dims; d++)
            centre[d] += sizes[p] * x[p * dims + d];
    }
    for (int i = 0; i < count * dims; i++)
        x[i] -= centre[i % dims] / volume;
    double widths[3][3] = {0};
    for (int i = 0; i < dims; i++)
        for (int j = 0; j < dims; j++)
            for (int p = 0; p < count; p++)
                widths[i][j] += job->scale * sizes[p] / volume * x[p * dims + i] * x[p * dims + j];
    list_cofactors(dims, widths, cell);
    return true;
}

/* A side of length L has the variance L^2/12, and the filter is L/(order + 1) wide. */
static void vreman_start(void *data, space *s)
{
    vreman *self = data;
    int dims = s->config->dims;
    self->cells = field_new_per_element(s, cofactor_count(dims));
    FOR_BLOCKS (b, s) {
        point_set *rule =
            space_keep(s, points_find(b->type, NULL, 0, 5, NULL), (GDestroyNotify)points_free);
        g_autoptr(geometry) map = block_geometry(s, b, rule->points);
        measuring job = {map, rule, dims, 12 * self->constant / pow(s->config->order + 1, 2)};
        size_t scratch = (size_t)rule->count * (1 + dims) + geometry_scratch_size(map);
        block_fill(s, b, (block_job){fill_cell, &job, scratch}, field_on(self->cells, b), NULL);
    }
}

static void vreman_define(const void *data, GString *prelude)
{
    const vreman *self = data;
    if (self->prandtl > 0)
        code_define(prelude, "TURBULENT_PRANDTL", self->prandtl);
    g_string_append_printf(prelude, "#define SUBGRID_VELOCITY %d\n#include \"terms/vreman.cl\"\n",
                           self->velocity);
}

static void add_cell(const void *self, draft *d)
{
    riffle_matrix *cells = field_on(((const vreman *)self)->cells, d->block);
    recipe_field(d->recipe, (riffle_field){"cell", RECIPE_ELEMENT, cofactor_count((int)d->dims),
                                           .matrix = cells});
    d->cell = "cell";
}

const term_class vreman_term = {sizeof(vreman), vreman_read, .start = vreman_start,
                                .define = vreman_define, .at[PLACE_FACE_STATES] = add_cell};
