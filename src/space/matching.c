#include "space/matching.h"

#include "element/vector.h"
#include "space/metrics.h"

/* The walls of one kind in a block. */
typedef struct {
    int number; /* of the kind, in device code */
    riffle_matrix *interpolate, *heights;
} matching;

/* Moves a point of a face by a share of the way to the nearest point of the face, edge or corner
 * that is furthest from that face. The first two edges of such a face are at right angles. */
static void move_inwards(shape_type type, int face, double share, double *point)
{
    const shape_info *shape = shape_get(type);
    const double *first = NULL;
    vector offset = {0}, target = {0};
    for (int c = 0, edges = 0; c < shape->corner_count && edges < 2; c++) {
        const double *corner = shape->corners[c];
        if (shape_height_above(type, face, corner) < shape_height(type, face) - 1e-9)
            continue;
        vector edge = {0};
        edges += first != NULL;
        first = first ? first : corner;
        for (int d = 0; d < shape->dims; d++) {
            offset.at[d] = point[d] - first[d];
            edge.at[d] = corner[d] - first[d];
        }
        for (int d = 0; d < shape->dims; d++)
            target.at[d] +=
                edges ? edge.at[d] * vector_dot(offset, edge) / vector_dot(edge, edge) : first[d];
    }
    for (int d = 0; d < shape->dims; d++)
        point[d] += share * (target.at[d] - point[d]);
}

static dense *points_inside(const reference *ref, double share)
{
    dense *points = dense_copy(ref->face_points);
    for (int f = 0; f < ref->shape->face_count; f++)
        for (int p = ref->face_first[f]; p < ref->face_first[f + 1]; p++)
            move_inwards(ref->type, f, share, DENSE_ROW(points, p));
    return points;
}

typedef struct {
    const space *space;
    const block *block;
    const boundary_settings *wall;
    const geometry *halfway;
} height_job;

static bool is_of_kind(const height_job *job, const mesh_link *link)
{
    return mesh_link_is_boundary(link) &&
           job->space->config->boundaries[link->boundary].kind == job->wall->kind;
}

/* A height is the reference element's, times the spacing of the face's parallels halfway up. Unlike
 * the distance from a tangent plane, that is positive however thin and curved the element is. */
static bool fill_heights(const block_element *element, double *heights, const void *user,
                         GError **error G_GNUC_UNUSED)
{
    const height_job *job = user;
    const reference *ref = job->block->ref;
    const mesh_link *links =
        mesh_block_links(&job->space->mesh->blocks[ref->type], element->member);
    int dims = ref->shape->dims, count = ref->face_points->rows;
    double *determinants = element->scratch, *metrics = determinants + count;
    bool measured = false;
    for (int f = 0; f < ref->shape->face_count; f++) {
        bool wanted = is_of_kind(job, &links[f]);
        if (wanted && !measured)
            geometry_metrics(job->halfway, element->nodes, element->curved,
                             metrics + count * dims * dims, metrics, determinants);
        measured |= wanted;
        double rise = job->wall->matching_height * shape_height(ref->type, f);
        for (int p = ref->face_first[f]; p < ref->face_first[f + 1]; p++) {
            vector normal = {0};
            for (int i = 0; wanted && i < dims * dims; i++)
                normal.at[i % dims] +=
                    ref->shape->faces[f].normal[i / dims] * metrics[p * dims * dims + i];
            heights[job->block->affine ? f : p] =
                wanted ? rise * determinants[p] / vector_length(normal) : 1;
        }
    }
    return true;
}

static matching match(space *s, const block *b, const boundary_settings *wall)
{
    const reference *ref = b->ref;
    g_autoptr(dense) points = points_inside(ref, wall->matching_height);
    g_autoptr(dense) interpolate = basis_interpolation(ref->basis, points);
    g_autoptr(dense) halfway = points_inside(ref, wall->matching_height / 2);
    g_autoptr(geometry) map = block_geometry(s, b, halfway);

    int dims = ref->shape->dims, rows = b->affine ? ref->shape->face_count : points->rows;
    riffle_matrix *heights = engine_matrix(s->engine, rows, 1, b->count);
    size_t scratch = (size_t)points->rows * (1 + dims * dims) + geometry_scratch_size(map);
    block_fill(s, b, (block_job){fill_heights, &(height_job){s, b, wall, map}, scratch}, heights,
               NULL);
    return (matching){wall->kind + 1, engine_operator(s->engine, interpolate), heights};
}

void matching_upload(space *s, block *b)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(matching));
    uint64_t due = b->boundary_types;
    for (size_t i = 0; i < s->config->boundary_count; i++) {
        const boundary_settings *wall = &s->config->boundaries[i];
        if (wall->matching_height == 0 || !(due >> wall->kind & 1))
            continue;
        due &= ~(UINT64_C(1) << wall->kind);
        matching one = match(s, b, wall);
        g_array_append_val(all, one);
    }
    b->matchings =
        all->len ? space_keep(s, g_steal_pointer(&all), (GDestroyNotify)g_array_unref) : NULL;
}

void matching_add_stages(const draft *d, riffle_matrix *loads)
{
    recipe *r = d->recipe;
    g_autoptr(GString) in = g_string_new("other, normal, kind"), body = g_string_new(NULL);
    for (guint i = 0; i < d->block->matchings->len; i++) {
        matching one = g_array_index(d->block->matchings, matching, i);
        g_autofree char *state = g_strdup_printf("matched_%d", one.number);
        g_autofree char *height = g_strdup_printf("height_%d", one.number);
        recipe_temporary(r, state, d->faces, d->vars, 0);
        recipe_field(r, (riffle_field){height, d->faces, 1, 0, one.heights,
                                       d->block->affine ? RIFFLE_FIELD_PER_FACE : 0});
        recipe_stage(r, RIFFLE_STAGE_APPLY, state, one.interpolate, "u");
        g_string_append_printf(in, ", %s, %s", state, height);
        g_string_append_printf(
            body, "FACE_MODEL_WALL(%d, %s, %s[0], other, normal, kind[0], wall_flux, wall_load)\n",
            one.number, state, height);
    }
    recipe_temporary(r, "wall_flux", d->faces, d->vars, 0);
    recipe_field(r, (riffle_field){"wall_load", d->faces, d->dims + 2, .matrix = loads});
    recipe_body(r, "wall_flux, wall_load", in->str, "%s", body->str);
}

/* The inverse of shape_face_points, which is affine, by least squares. */
static dense *place_on_face(shape_type type, int face, const double *point)
{
    int dims = shape_get(type)->dims;
    g_autoptr(dense) own = dense_new(dims, dims - 1), offset = dense_new(1, dims);
    for (int k = 0; k < dims - 1; k++)
        DENSE_AT(own, k, k) = 1;
    g_autoptr(dense) edges = shape_face_points(type, face, own);
    const double *origin = DENSE_ROW(edges, --edges->rows);
    for (int d = 0; d < dims; d++) {
        DENSE_AT(offset, 0, d) = point[d] - origin[d];
        for (int k = 0; k < dims - 1; k++)
            DENSE_AT(edges, k, d) -= origin[d];
    }
    g_autoptr(dense) columns = dense_transpose(edges), gram = dense_multiply(edges, columns);
    g_autoptr(dense) inverse = dense_inverse(gram), along = dense_multiply(offset, columns);
    return dense_multiply(along, inverse);
}

dense *matching_face_interpolation(const space *s, const block *b, const dense *points,
                                   const int *faces)
{
    const reference *ref = b->ref;
    dense *op = dense_new(points->rows, ref->face_points->rows);
    for (int f = 0; f < ref->shape->face_count; f++) {
        shape_type type = ref->shape->faces[f].type;
        const shape_settings *sets = &s->config->shapes[type];
        g_autoptr(basis) on_face = basis_new(type, sets->flux->points);
        g_autoptr(dense) projection = sets->surface_quadrature
                                          ? reference_projection(on_face, sets->surface_quadrature)
                                          : dense_identity(on_face->count);
        for (int p = 0; p < points->rows; p++) {
            if (faces[p] != f)
                continue;
            g_autoptr(dense) place = place_on_face(ref->type, f, DENSE_ROW(points, p));
            g_autoptr(dense) weights = basis_interpolation(on_face, place);
            g_autoptr(dense) row = dense_multiply(weights, projection);
            memcpy(DENSE_ROW(op, p) + ref->face_first[f], row->values, row->cols * sizeof(double));
        }
    }
    return op;
}
