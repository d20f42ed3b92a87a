/* One kernel over the quadrature points of a block's faces on the surface. */
#include "space/surface.h"

#include "space/metrics.h"
#include "space/probe.h"

/* A block's share of the surface. */
typedef struct {
    GArray *points; /* doubles: the rows of reference points that the probes count in */
    GArray *faces;  /* ints: the face of each row */
    GArray *probes;
    GArray *pieces; /* doubles: each probe's weighted normal, and then its arm from the origin */
} surface;

/* The quadrature on one face of a reference element. */
typedef struct {
    const point_set *rule;
    const double *normal;
    geometry *map;
    int first_point;
} face_rule;

static void add_element_face(surface *on, const face_rule *face, const block_element *element,
                             int dims, const double *origin)
{
    int count = face->rule->count;
    g_autofree double *metrics = g_new(double, count *dims *dims);
    g_autofree double *places = g_new(double, count *dims);
    geometry_metrics(face->map, element->nodes, element->curved, element->scratch, metrics, NULL);
    geometry_coordinates(face->map, element->nodes, places);

    for (int p = 0; p < count; p++) {
        double piece[2 * 3] = {0};
        for (int d = 0; d < dims; d++) {
            for (int k = 0; k < dims; k++)
                piece[d] += face->normal[k] * metrics[(p * dims + k) * dims + d];
            piece[d] *= face->rule->weights[p];
            piece[dims + d] = places[p * dims + d] - origin[d];
        }
        probe here = {(int32_t)element->index, face->first_point + p};
        g_array_append_val(on->probes, here);
        g_array_append_vals(on->pieces, piece, 2 * dims);
    }
}

static bool is_on_surface(const surface_desc *desc, shape_type type, mesh_index global,
                          const mesh_link *link)
{
    if (!desc->around)
        return mesh_link_is_boundary(link) && link->boundary == desc->boundary;
    return mesh_selection_has(desc->around, type, global) &&
           !mesh_selection_is_across(desc->around, link) &&
           !(desc->skips_boundaries && mesh_link_is_boundary(link));
}

/* Adds face number `f` of each element that has it on the surface. */
static void add_faces(surface *on, const space *s, const block *b, const surface_desc *desc, int f)
{
    const mesh_block *elements = &s->mesh->blocks[b->type];
    const shape_face *shape = &b->ref->shape->faces[f];
    const point_set *rule = desc->rules[shape->type];
    int dims = s->config->dims;
    g_autoptr(dense) points = shape_face_points(b->type, f, rule->points);
    g_autoptr(geometry) map = block_geometry(s, b, points);
    g_autofree double *scratch = g_new(double, geometry_scratch_size(map));
    g_autofree double *nodes = g_new(double, elements->node_count *dims);
    face_rule face = {rule, shape->normal, map, (int)on->points->len / dims};
    g_array_append_vals(on->points, points->values, points->rows * dims);
    for (int p = 0; p < points->rows; p++)
        g_array_append_val(on->faces, f);

    for (size_t i = 0; i < b->count; i++) {
        mesh_index member = b->members[i];
        const mesh_link *link = &mesh_block_links(elements, member)[f];
        if (!is_on_surface(desc, b->type, elements->global[member], link))
            continue;
        mesh_part_gather(s->mesh, b->type, member, nodes);
        block_element element = {i, member, nodes, elements->curved[member], scratch};
        add_element_face(on, &face, &element, dims, desc->origin);
    }
}

static surface surface_on(const space *s, const block *b, const surface_desc *desc)
{
    surface on = {g_array_new(false, false, sizeof(double)), g_array_new(false, false, sizeof(int)),
                  g_array_new(false, false, sizeof(probe)),
                  g_array_new(false, false, sizeof(double))};
    for (int f = 0; f < b->ref->shape->face_count; f++)
        add_faces(&on, s, b, desc, f);
    return on;
}

static void surface_clear(surface *on)
{
    g_array_unref(on->points);
    g_array_unref(on->faces);
    g_array_unref(on->probes);
    g_array_unref(on->pieces);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(surface, surface_clear)

static char *prepare_probes(GArray *args, space *s, const block *b, const surface_desc *desc,
                            const surface *on)
{
    int dims = s->config->dims;
    g_autoptr(dense) points =
        dense_from((int)on->points->len / dims, dims, (double *)on->points->data);
    return probe_prepare(args, s, b, desc->of ? desc->of : s->state, points,
                         (const int *)on->faces->data, on->probes, desc->gradients, desc->body);
}

static void add_reduction(sweep *w, space *s, const block *b, const surface_desc *desc,
                          const surface *on)
{
    size_t count = on->probes->len, dims = s->config->dims;
    riffle_arg piece = {
        .name = "piece", .matrix = engine_matrix(s->engine, 1, 2 * dims, count), .groups = 2};
    engine_upload(s->engine, piece.matrix, 0, count, (double *)on->pieces->data);

    g_autoptr(GArray) args = g_array_new(false, false, sizeof(riffle_arg));
    g_array_append_val(args, piece);
    g_autofree char *body = prepare_probes(args, s, b, desc, on);
    sweep_add_reduction(w, (riffle_reduce_desc){.name = desc->name,
                                                .elements = count,
                                                .arg_count = args->len,
                                                .args = (riffle_arg *)args->data,
                                                .body = {body, "body", 1},
                                                .code = engine_code(s->engine, desc->prelude)});
}

static void add_blocks(sweep *w, space *s, const void *desc)
{
    FOR_BLOCKS (b, s) {
        g_auto(surface) on = surface_on(s, b, desc);
        if (on.probes->len)
            add_reduction(w, s, b, desc, &on);
    }
}

static const surface_desc *keep_description(space *s, surface_desc desc, const char *first_lines)
{
    if (desc.gradients)
        space_gradient(s);
    desc.prelude =
        space_keep(s, g_strconcat(desc.prelude, "#include \"space/probe.cl\"\n", NULL), g_free);
    desc.body = space_keep(s, g_strconcat(first_lines, desc.body, NULL), g_free);
    return space_keep(s, g_memdup2(&desc, sizeof desc), g_free);
}

sweep *surface_sweep(space *s, surface_desc desc)
{
    return sweep_of_kernels(s,
                            (riffle_reduce_output){"total", RIFFLE_REDUCE_SUM, .vars = desc.count},
                            add_blocks, keep_description(s, desc, ""));
}

typedef struct {
    size_t count;
    riffle_matrix *values;
    riffle_kernel *kernel;
} block_samples;

struct surface_samples {
    space *space;
    const surface_desc *desc;
    const field *rate;
    const dense *pieces;
    block_samples blocks[SPACE_MAX_BLOCKS];
};

static block_samples sample_block(const surface_samples *all, const block *b, const surface *on)
{
    space *s = all->space;
    size_t count = on->probes->len;
    riffle_arg own[] = {
        {"sample", RIFFLE_OUT, .matrix = engine_matrix(s->engine, 1, all->desc->count, count)},
        {"rates", .scope = RIFFLE_TABLE, .matrix = field_on(all->rate, b)}};
    g_autoptr(GArray) args = g_array_new(false, false, sizeof(riffle_arg));
    g_array_append_vals(args, own, G_N_ELEMENTS(own));
    g_autofree char *body = prepare_probes(args, s, b, all->desc, on);
    riffle_pointwise_desc kernel = {.name = all->desc->name,
                                    .elements = count,
                                    .arg_count = args->len,
                                    .args = (riffle_arg *)args->data,
                                    .body = {body, "body", 1},
                                    .code = engine_code(s->engine, all->desc->prelude)};
    return (block_samples){count, own[0].matrix, engine_pointwise(s->engine, kernel)};
}

static void make_samples(space *s, void *data)
{
    surface_samples *all = data;
    g_autoptr(GArray) pieces = g_array_sized_new(false, false, sizeof(double), 1);
    FOR_BLOCKS (b, s) {
        g_auto(surface) on = surface_on(s, b, all->desc);
        all->blocks[b->number] = on.probes->len ? sample_block(all, b, &on) : (block_samples){0};
        g_array_append_vals(pieces, on.pieces->data, on.pieces->len);
    }
    int width = 2 * s->config->dims;
    all->pieces = keeper_add(s->arrangement,
                             dense_from((int)pieces->len / width, width, (double *)pieces->data),
                             (GDestroyNotify)dense_free);
}

surface_samples *surface_samples_new(space *s, surface_desc desc, const field *rate)
{
    surface_samples *all = SPACE_NEW(s, surface_samples);
    all->space = s;
    all->desc =
        keep_description(s, desc, "real rate[VARS];\nPROBE_INTERPOLATE(rates, 0, VARS, rate);\n");
    all->rate = rate;
    space_make(s, make_samples, all);
    return all;
}

const dense *surface_samples_pieces(const surface_samples *all)
{
    return all->pieces;
}

double *surface_samples_take(const surface_samples *all)
{
    double *values = g_new0(double, all->pieces->rows * all->desc->count + 1), *next = values;
    FOR_BLOCKS (b, all->space) {
        const block_samples *part = &all->blocks[b->number];
        if (!part->count)
            continue;
        engine_run(all->space->engine, part->kernel);
        engine_download(all->space->engine, part->values, 0, part->count, next);
        next += part->count * all->desc->count;
    }
    return values;
}
