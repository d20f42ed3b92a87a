/* Computing values for every element of a block on the host, on all of this rank's cores. */
#include "base/thread.h"
#include "element/geometry.h"
#include "space/inside.h"

enum { CHUNK_VALUES = 1 << 21, THREAD_VALUES = 1 << 15, MAX_THREADS = 32 };

typedef struct {
    const space *space;
    const block *block;
    block_job job;
    size_t width, first, count;
    double *values;
    GError *error;
} share;

size_t block_chunk(size_t width)
{
    return MAX(CHUNK_VALUES / MAX(width, 1), 1);
}

static void *work(void *data)
{
    share *part = data;
    const mesh_part *mesh = part->space->mesh;
    const mesh_block *elements = &mesh->blocks[part->block->type];
    g_autofree double *nodes = g_new(double, elements->node_count * mesh->dims);
    g_autofree double *scratch = g_new(double, part->job.scratch);

    for (size_t i = 0; i < part->count; i++) {
        mesh_index member = part->block->members[part->first + i];
        block_element element = {part->first + i, member, nodes, elements->curved[member], scratch};
        mesh_part_gather(mesh, part->block->type, member, nodes);
        if (!part->job.fill(&element, part->values + i * part->width, part->job.user, &part->error))
            break;
    }
    return NULL;
}

bool block_compute(const space *s, const block *b, block_job job, size_t width, size_t first,
                   size_t count, double *values, GError **error)
{
    size_t cores = CLAMP(g_get_num_processors() / s->world->local_size, 1, MAX_THREADS);
    size_t parts = MIN(count * (width + job.scratch) / THREAD_VALUES + 1, cores);
    share shares[MAX_THREADS];
    GThread *threads[MAX_THREADS];
    for (size_t i = parts; i--;) {
        size_t from = count * i / parts, to = count * (i + 1) / parts;
        shares[i] = (share){s, b, job, width, first + from, to - from, values + from * width, NULL};
        threads[i] = i ? thread_start("fill", work, &shares[i]) : NULL;
        if (!i)
            work(&shares[i]);
    }

    bool ok = true;
    for (size_t i = 0; i < parts; i++) {
        thread_join(threads[i]);
        if (ok && shares[i].error)
            ok = fail(error, "%s", shares[i].error->message);
        g_clear_error(&shares[i].error);
    }
    return ok;
}

bool block_fill(space *s, const block *b, block_job job, riffle_matrix *matrix, GError **error)
{
    riffle_matrix_info shape = engine_shape(s->engine, matrix);
    size_t width = shape.points * shape.vars, chunk = MIN(block_chunk(width), b->count);
    g_autofree double *values = g_new(double, chunk *width);
    for (size_t first = 0; first < b->count && engine_is_live(s->engine); first += chunk) {
        size_t count = MIN(chunk, b->count - first);
        if (!block_compute(s, b, job, width, first, count, values, error))
            return false;
        engine_upload(s->engine, matrix, first, count, values);
    }
    return engine_ok(s->engine, error);
}

char *block_describe(const space *s, const block *b, size_t index)
{
    const mesh_block *elements = &s->mesh->blocks[b->type];
    const mesh_index *nodes = mesh_block_nodes(elements, b->members[index]);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s element %d, near (", b->ref->shape->name,
                    elements->global[b->members[index]]);
    for (int d = 0; d < s->mesh->dims; d++) {
        double sum = 0;
        for (int n = 0; n < elements->node_count; n++)
            sum += mesh_part_node(s->mesh, nodes[n])[d];
        g_string_append_printf(text, "%s%.6g", d ? ", " : "", sum / elements->node_count);
    }
    return g_string_free(g_string_append_c(text, ')'), false);
}
