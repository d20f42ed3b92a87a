#include "results/wall.h"

#include "flow/config.h"
#include "results/whole_state.h"
#include "space/samples.h"

#include <math.h>
#include <string.h>

typedef struct {
    const wall_adder *request;
    const mesh_part *mesh;
    const solution_reader *file;
    flow_config *flow;
    const equation_system *system;
    int means[SYSTEM_MAX_VARS]; /* of an average */
    relations *viscosity;       /* NULL unless the system defines one */
    bool has_friction;
    size_t width; /* of a sample; see kernels/solver/monitor/wall.cl */
} gauge;

static void gauge_clear(gauge *g)
{
    relations_free(g->viscosity);
    flow_config_free(g->flow);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gauge, gauge_clear)

static bool has_reference(const solution_reader *file)
{
    const char *text = file->header->config;
    g_autoptr(document) doc = document_parse(file->path, text, strlen(text), NULL);
    return doc && document_find(doc, "reference");
}

static bool read_config(gauge *g, GError **error)
{
    const solution_header *header = g->file->header;
    settings_context context = flow_context_of(g->mesh, g->request->mesh_path);
    context.restart = true;
    context.stored = !g->request->config;
    context.texts = header->texts;
    g_autofree char *name = g_strconcat(g->file->path, "'s config", NULL);
    g->flow = context.stored
                  ? flow_config_parse(name, header->config, strlen(header->config), &context, error)
                  : flow_config_read(g->request->config, &context, error);
    g->system = g->flow ? g->flow->space.system : NULL;
    return g->flow != NULL;
}

/* Finds whatever stands in the way, short of the device. */
static bool prepare(gauge *g, GError **error)
{
    const solution_reader *file = g->file;
    if (!read_config(g, error))
        return false;
    if (!system_exerts_force(g->system))
        return fail(error, "%s exerts no force on a wall", g->system->title);
    if (g->request->demand != WALL_REQUIRED && !system_is_built_in(g->system))
        return fail(error, "the code of %s, which %s holds, is run only with --fields wall",
                    g->system->title, file->path);

    int viscosity = system_quantity(g->system, "viscosity");
    if (g->system->gas && viscosity >= 0)
        g->viscosity =
            system_relations(g->system, FROM_CONSERVATIVE, (quantity_list){1, &viscosity}, NULL);
    int dims = g->mesh->dims;
    g->width = g->system->vars + 1 + (g->system->viscous ? dims * (dims + 1) + dims + 2 : 0);
    return solution_is_state(file->header)
               ? solution_check_fields(file, g->system->conservative, g->system->title, error)
               : whole_state_find_means(file, g->system, g->means, error);
}

/* An element's gradients are corrected by its neighbours' values, which a region may lack. */
static bool has_neighbours(const gauge *g, const face_patch *patches, int count)
{
    g_autoptr(keeper) kept = keeper_new();
    bool *held[SHAPE_ELEMENT_TYPES];
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        held[type] = keeper_add(kept, g_new0(bool, g->mesh->blocks[type].count + 1), g_free);
        for (int64_t row = 0; row < g->file->types[type].total; row++)
            held[type][solution_element(&g->file->types[type], row)] = true;
    }
    for (const face_patch *patch = patches; patch < patches + count; patch++) {
        const mesh_block *block = &g->mesh->blocks[patch->type];
        for (guint e = 0; e < patch->elements->len; e++) {
            const mesh_link *links =
                mesh_block_links(block, g_array_index(patch->elements, mesh_index, e));
            for (const mesh_link *link = links; link < links + block->face_count; link++)
                if (!mesh_link_is_boundary(link) && !held[link->type][link->global])
                    return false;
        }
    }
    return true;
}

/* Appends the face of each to `faces`. */
static GArray *list_locations(const face_patch *patches, int count, GArray *faces)
{
    GArray *all = g_array_new(false, false, sizeof(location));
    for (const face_patch *patch = patches; patch < patches + count; patch++)
        for (guint e = 0; e < patch->elements->len; e++)
            for (int p = 0; p < patch->points->rows; p++) {
                location at = {patch->type,
                               .member = g_array_index(patch->elements, mesh_index, e)};
                memcpy(at.reference, DENSE_ROW(patch->points, p),
                       patch->points->cols * sizeof(double));
                g_array_append_val(all, at);
                g_array_append_val(faces, patch->face);
            }
    return all;
}

static double *take_samples(const gauge *g, const GArray *locations, const GArray *faces,
                            GError **error)
{
    const comm alone = COMM_ALONE;
    g_autoptr(space) s = space_new(&alone, &g->flow->space, false, error);
    if (!s)
        return NULL;
    space_place(s, g->mesh, NULL);
    const int *means = solution_is_state(g->file->header) ? NULL : g->means;
    if (!space_build(s, g->file->time, error) || !whole_state_load(s, g->file, means, error))
        return NULL;

    g_autofree char *prelude =
        g_strdup_printf("#define HEAT %d\n#include \"monitor/wall.cl\"\n", g->system->gas);
    const samples *all = samples_new(
        s, (samples_desc){(const location *)locations->data, locations->len, g->width,
                          g->system->viscous, prelude, "wall_sample(u, grad, modelled, sample);",
                          (const int *)faces->data});
    g_autofree double *values = g_new0(double, locations->len * g->width);
    return samples_take(all, g->file->time, values, error) ? g_steal_pointer(&values) : NULL;
}

/* What is known of one point. In 2D, vectors end in a zero. */
typedef struct {
    double normal[3], pressure, cp, shear[3], cf, heat, y_plus;
} wall_point;

typedef struct {
    vtk_field field;
    size_t offset;
    bool given;
} wall_field;

enum { WALL_FIELDS = 7 };

static void list_fields(const gauge *g, wall_field fields[WALL_FIELDS])
{
    bool viscous = g->has_friction, referred = g->flow->monitors.wind;
    bool scaled = g->viscosity || system_constant(g->system, "nu") > 0;
    const wall_field all[WALL_FIELDS] = {
        {{"Normal", 3}, offsetof(wall_point, normal), true},
        {{"WallPressure", 1}, offsetof(wall_point, pressure), true},
        {{"Cp", 1}, offsetof(wall_point, cp), referred},
        {{"WallShear", 3}, offsetof(wall_point, shear), viscous},
        {{"Cf", 1}, offsetof(wall_point, cf), viscous && referred},
        {{"HeatFlux", 1}, offsetof(wall_point, heat), viscous && g->system->gas},
        {{"YPlus", 1}, offsetof(wall_point, y_plus), viscous && scaled}};
    memcpy(fields, all, sizeof all);
}

/* `height` is that of the nearest solution points above the wall. */
static void add_friction(const gauge *g, const double *sample, double height, wall_point *at)
{
    const wind *stream = g->flow->monitors.wind;
    int dims = g->mesh->dims;
    for (int axis = 0; axis < dims; axis++) {
        const double *through = sample + g->system->vars + 1 + axis * (dims + 1);
        for (int d = 0; d < dims; d++)
            at->shear[d] += at->normal[axis] * through[d];
        at->heat += at->normal[axis] * through[dims];
    }
    const double *modelled = sample + g->width - (dims + 2);
    if (modelled[dims + 1] > 0) {
        memcpy(at->shear, modelled, dims * sizeof *modelled);
        at->heat = modelled[dims];
    }
    double push = 0, size = 0, downstream = 0;
    for (int d = 0; d < dims; d++)
        push += at->shear[d] * at->normal[d];
    for (int d = 0; d < dims; d++) {
        double along_wall = at->shear[d] - push * at->normal[d];
        size = hypot(size, along_wall);
        downstream += stream ? along_wall * stream->axes[WIND_DRAG][d] : 0;
    }
    at->cf = stream ? copysign(size, downstream) / stream->dynamic_pressure : 0;

    double density = g->system->gas ? sample[0] : 1, viscosity = system_constant(g->system, "nu");
    if (g->viscosity)
        relations_evaluate(g->viscosity, 1, sample, &viscosity);
    at->y_plus = height * sqrt(size * density) / viscosity;
}

/* Of the solution points that are nearest to a face but not on it, times the length of the face's
 * reference normal. */
static double least_height(const dense *points, shape_type type, int face)
{
    double least = INFINITY;
    for (int p = 0; p < points->rows; p++) {
        double height = shape_height_above(type, face, DENSE_ROW(points, p));
        least = height > 1e-9 ? fmin(least, height) : least;
    }
    return least;
}

/* Returns the samples that follow the patch's. */
static const double *add_patch(const gauge *g, const face_patch *patch, const double *sample,
                               const wall_field *fields, GArray *values)
{
    const settings *config = &g->flow->space;
    const wind *stream = g->flow->monitors.wind;
    g_autoptr(patch_geometry) face = patch_geometry_new(g->mesh, patch, config->order);
    double height =
        least_height(config->shapes[patch->type].solution->points, patch->type, patch->face);
    for (guint e = 0; e < patch->elements->len; e++) {
        patch_geometry_load(face, g_array_index(patch->elements, mesh_index, e));
        for (int p = 0; p < patch->points->rows; p++, sample += g->width) {
            wall_point at = {.pressure = sample[config->vars]};
            memcpy(at.normal, face->normals + p * config->dims, config->dims * sizeof(double));
            at.cp = stream ? (at.pressure - stream->pressure) / stream->dynamic_pressure : 0;
            if (g->has_friction)
                add_friction(g, sample, height * face->determinants[p] / face->stretches[p], &at);
            for (const wall_field *f = fields; f < fields + WALL_FIELDS; f++)
                if (f->given)
                    g_array_append_vals(values, (char *)&at + f->offset, f->field.components);
        }
    }
    return sample;
}

static bool add_wall_fields(const field_adder *self, const mesh_part *mesh,
                            const solution_reader *solution, const face_patch *patches, int count,
                            added_fields out, GError **error)
{
    g_auto(gauge) g = {.request = (const wall_adder *)self, .mesh = mesh, .file = solution};
    if (g.request->demand == WALL_IF_REFERENCE && !has_reference(solution))
        return true;
    g_autoptr(GError) obstacle = NULL;
    if (!prepare(&g, &obstacle)) {
        if (g.request->demand == WALL_REQUIRED)
            return fail(error, "%s", obstacle->message);
        g_print("Note:     there are no wall fields, since %s\n", obstacle->message);
        return true;
    }

    g.has_friction = g.system->viscous && has_neighbours(&g, patches, count);
    if (g.system->viscous && !g.has_friction)
        g_print(
            "Note:     there is no friction or heat flux, since %s lacks neighbours of the wall's "
            "elements; give its region `region-expand = 1`\n",
            solution->path);

    g_autoptr(GArray) faces = g_array_new(false, false, sizeof(int));
    g_autoptr(GArray) locations = list_locations(patches, count, faces);
    g_autofree double *samples = take_samples(&g, locations, faces, error);
    if (!samples)
        return false;
    wall_field fields[WALL_FIELDS];
    list_fields(&g, fields);
    for (int i = 0; i < WALL_FIELDS; i++)
        if (fields[i].given)
            g_array_append_val(out.fields, fields[i].field);
    const double *next = samples;
    for (int i = 0; i < count; i++)
        next = add_patch(&g, &patches[i], next, fields, out.values);
    return true;
}

wall_adder wall_adder_of(wall_demand demand, const char *mesh_path, const char *config)
{
    return (wall_adder){{add_wall_fields}, demand, mesh_path, config};
}
