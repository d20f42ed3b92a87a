#include "space/metrics.h"

#include "space/inside.h"
#include "space/pyramids.h"

typedef struct {
    const space *space;
    const block *block;
    const geometry *map;
    int dims, points;
    const pyramids *pyramids; /* or NULL */
} metric_job;

geometry *block_geometry(const space *s, const block *b, const dense *points)
{
    return geometry_new(b->ref->basis->family, s->mesh->blocks[b->type].order, s->config->order,
                        points);
}

/* Leaves the determinants and then the metrics at the start of the scratch memory. */
static void evaluate(const metric_job *job, const block_element *element)
{
    double *determinants = element->scratch, *metrics = determinants + job->points;
    if (job->block->affine)
        geometry_affine(job->map, element->nodes, metrics, determinants);
    else
        geometry_metrics(job->map, element->nodes, element->curved,
                         metrics + job->points * job->dims * job->dims, metrics, determinants);
}

static bool refuse(const metric_job *job, const block_element *element, const char *fault,
                   GError **error)
{
    g_autofree char *where = block_describe(job->space, job->block, element->index);
    return fail(error, "%s %s at order %d; refine or smooth the mesh there", where, fault,
                job->space->config->order);
}

static const char tangled[] = "is tangled: its Jacobian is not positive";

static bool fill_volume(const block_element *element, double *values, const void *user,
                        GError **error)
{
    const metric_job *job = user;
    int n = job->points, terms = job->dims * job->dims;
    double *determinants = element->scratch, *metrics = determinants + n;
    evaluate(job, element);
    if (job->pyramids)
        pyramids_close_metrics(job->pyramids, element, metrics);
    for (int p = 0; p < n; p++) {
        if (!(determinants[p] > 0))
            return refuse(job, element, tangled, error);
        for (int i = 0; i < terms; i++)
            values[i * n + p] = metrics[p * terms + i];
        values[terms * n + p] = 1 / determinants[p];
    }
    return true;
}

static bool fill_mass(const block_element *element, double *values, const void *user,
                      GError **error)
{
    const metric_job *job = user;
    evaluate(job, element);
    return pyramids_mass(job->pyramids, element, element->scratch, values) ||
           refuse(job, element, tangled, error);
}

static int normal_rows(const block *b)
{
    return b->affine ? b->ref->shape->face_count : b->ref->face_points->rows;
}

/* From the metrics that `evaluate` left. */
static vector normal_at(const metric_job *job, const block_element *element, int row, int face)
{
    int dims = job->dims;
    const double *metric = element->scratch + job->points + row % job->points * dims * dims;
    vector normal = {0};
    for (int k = 0; k < dims; k++)
        normal = vector_plus(normal, job->block->ref->shape->faces[face].normal[k],
                             vector_of(metric + k * dims, dims));
    return normal;
}

static bool fill_normals(const block_element *element, double *values, const void *user,
                         GError **error)
{
    const metric_job *job = user;
    const reference *ref = job->block->ref;
    int dims = job->dims, rows = normal_rows(job->block);
    g_autoptr(dense) given = job->pyramids ? pyramids_normals(job->pyramids, element) : NULL;
    if (!given)
        evaluate(job, element);
    for (int row = 0, face = 0; row < rows; row++) {
        face = job->block->affine ? row : face + (row == ref->face_first[face + 1]);
        vector normal =
            given ? vector_of(DENSE_ROW(given, row), 3) : normal_at(job, element, row, face);
        double area = vector_length(normal);
        if (!(area > 0))
            return refuse(job, element, "has a face with no area", error);
        for (int d = 0; d < dims; d++)
            values[d * rows + row] = normal.at[d] / area;
        values[dims * rows + row] = area;
    }
    return true;
}

static bool upload(space *s, const block *b, const pyramids *rational, const dense *points,
                   block_filler *fill, riffle_matrix *matrix, GError **error)
{
    g_autoptr(geometry) map = block_geometry(s, b, points);
    metric_job job = {s, b, map, s->config->dims, b->affine ? 1 : points->rows, rational};
    size_t scratch = job.points * (job.dims * job.dims + 1) + geometry_scratch_size(map);
    return block_fill(s, b, (block_job){fill, &job, scratch}, matrix, error);
}

static bool upload_volume(space *s, const block *b, const pyramids *rational, const dense *points,
                          riffle_matrix **matrix, GError **error)
{
    int dims = s->config->dims;
    *matrix = engine_matrix(s->engine, b->affine ? 1 : points->rows, dims * dims + 1, b->count);
    return upload(s, b, rational, points, fill_volume, *matrix, error);
}

bool metrics_upload(space *s, block *b, GError **error)
{
    const reference *ref = b->ref;
    b->normals = engine_matrix(s->engine, normal_rows(b), s->config->dims + 1, b->count);
    g_autoptr(pyramids) rational = pyramids_new(b, s->mesh->blocks[b->type].order);
    int n = ref->points->count;
    b->mass = rational ? engine_matrix(s->engine, n, n + 1, b->count) : NULL;
    return upload_volume(s, b, NULL, ref->points->points, &b->geometry, error) &&
           (!ref->quadrature || b->affine ||
            upload_volume(s, b, rational, ref->quadrature->points, &b->quadrature_geometry,
                          error)) &&
           upload(s, b, rational, ref->face_points, fill_normals, b->normals, error) &&
           (!rational || upload(s, b, rational, ref->points->points, fill_mass, b->mass, error));
}

static bool fill_coordinates(const block_element *element, double *values, const void *user,
                             G_GNUC_UNUSED GError **error)
{
    const metric_job *job = user;
    geometry_coordinates(job->map, element->nodes, element->scratch);
    for (int p = 0; p < job->points; p++)
        for (int d = 0; d < job->dims; d++)
            values[d * job->points + p] = element->scratch[p * job->dims + d];
    return true;
}

riffle_matrix *block_coordinates(space *s, const block *b, const dense *points)
{
    g_autoptr(geometry) map = block_geometry(s, b, points);
    metric_job job = {s, b, map, s->config->dims, .points = points->rows};
    riffle_matrix *matrix = engine_matrix(s->engine, job.points, job.dims, b->count);
    block_fill(s, b, (block_job){fill_coordinates, &job, job.points * job.dims}, matrix, NULL);
    return matrix;
}
