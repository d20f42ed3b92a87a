#include "results/resample.h"

#include "config/number.h"
#include "element/geometry.h"
#include "flow/config.h"
#include "io/mesh_file.h"
#include "mesh/nearest.h"
#include "results/stored.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_THREADS = 32, LEAST_POINTS_OF_A_THREAD = 4096, ZERO = -1 };

typedef struct {
    const comm *world;
    const resample_files *files;
    stored_solution *old;
    equation_system *old_system; /* NULL for averages */
    mesh_part *mesh;
    flow_config *flow;

    int old_fields, fields;
    int *sources; /* for each new field, the old one or ZERO */

    /* The new solution points are numbered type after type, and element after element. */
    int starts[SHAPE_ELEMENT_TYPES + 1];
    location *found;
    double *values; /* [element][field][point], in the same order */
    int64_t unphysical;
} job;

static void job_clear(job *j)
{
    g_free(j->values);
    g_free(j->found);
    g_free(j->sources);
    flow_config_free(j->flow);
    g_clear_pointer(&j->mesh, mesh_part_free);
    system_free(j->old_system);
    stored_free(j->old);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

static const dense *points_of(const job *j, shape_type type)
{
    return j->flow->space.shapes[type].solution->points;
}

/* Variables go by name. Those that 2D leaves out are zero, and a state's gradients are dropped. */
static bool match_variables(job *j, GError **error)
{
    const equation_system *from = j->old_system, *to = j->flow->space.system;
    j->old_fields = from->vars;
    j->fields = to->vars;
    j->sources = g_new(int, to->vars);
    for (int v = 0; v < to->vars; v++) {
        const char *name = to->conservative[v];
        int old = 0;
        while (old < from->vars && !g_str_equal(from->conservative[old], name))
            old++;
        j->sources[v] = old < from->vars ? old : ZERO;
        if (old == from->vars && !g_strv_contains((const char **)from->absent, name))
            return fail(error, "%s is a state of %s, and lacks the variable %s of %s in %s",
                        j->files->old_solution, from->title, name, to->title, j->files->config);
    }
    return true;
}

static bool match_fields(job *j, GError **error)
{
    const solution_reader *file = j->old->reader;
    if (!solution_is_state(file->header)) {
        j->old_fields = j->fields = file->field_count;
        j->sources = g_new(int, j->fields);
        for (int f = 0; f < j->fields; f++)
            j->sources[f] = f;
        return true;
    }
    j->old_system = system_of_solution(file->path, file->header->config, file->header->texts,
                                       j->old->mesh->dims, error);
    return j->old_system &&
           solution_check_fields(file, j->old_system->conservative, j->old_system->title, error) &&
           match_variables(j, error);
}

static bool number_points(job *j, GError **error)
{
    int64_t total = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        if (j->mesh->blocks[type].count)
            total += (int64_t)j->mesh->blocks[type].count * points_of(j, type)->rows;
        if (total > G_MAXINT / 4)
            return fail(error, "a rank takes at most %d new points; use more ranks", G_MAXINT / 4);
        j->starts[type + 1] = (int)total;
    }
    return true;
}

static bool open_inputs(job *j, GError **error)
{
    const resample_files *files = j->files;
    j->old = stored_open(files->old_mesh, files->old_solution, error);
    if (!j->old)
        return false;
    if (j->old->mesh->dims > j->mesh->dims)
        return fail(error, "%s is 3D and %s is 2D; `riffle sampler plane` cuts a 3D solution",
                    files->old_mesh, files->mesh);
    settings_context context = flow_context_of(j->mesh, files->mesh);
    context.restart = true;
    context.texts = j->old->reader->header->texts;
    j->flow = flow_config_read(files->config, &context, error);
    return j->flow && match_fields(j, error) && number_points(j, error);
}

/* A thread's share of the new points. */
typedef struct {
    const job *job;
    int first, end;
    GThread *thread;
} slice;

/* In the old mesh's dimensions, so that a 2D flow is the same at every z. */
static void add_coordinates(const slice *s, shape_type type, dense *points)
{
    const job *j = s->job;
    const mesh_block *block = &j->mesh->blocks[type];
    const dense *reference = points_of(j, type);
    g_autoptr(geometry) map =
        geometry_new(mesh_part_family(j->mesh, type), block->order, 1, reference);
    g_autoptr(dense) nodes = dense_new(block->node_count, j->mesh->dims);
    g_autoptr(dense) places = dense_copy(reference);
    int first = MAX(s->first, j->starts[type]), end = MIN(s->end, j->starts[type + 1]);
    for (int i = first; i < end; i++) {
        int point = (i - j->starts[type]) % reference->rows;
        if (point == 0 || i == first) {
            mesh_part_gather(j->mesh, type, (i - j->starts[type]) / reference->rows, nodes->values);
            geometry_coordinates(map, nodes->values, places->values);
        }
        memcpy(DENSE_ROW(points, i - s->first), DENSE_ROW(places, point),
               points->cols * sizeof(double));
    }
}

static void *locate_slice(void *data)
{
    const slice *s = data;
    const job *j = s->job;
    g_autoptr(dense) points = dense_new(s->end - s->first, j->old->mesh->dims);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (j->mesh->blocks[type].count)
            add_coordinates(s, type, points);
    g_autofree location *found = locate_where_possible(&COMM_ALONE, j->old->mesh, points);
    nearest_locate(j->old->mesh, points, found);
    memcpy(j->found + s->first, found, points->rows * sizeof *found);
    return NULL;
}

static void locate_by_search(job *j)
{
    int64_t total = j->starts[SHAPE_ELEMENT_TYPES];
    int64_t cores = MIN(g_get_num_processors() / j->world->local_size, MOST_THREADS);
    int64_t count = MAX(MIN(cores, total / LEAST_POINTS_OF_A_THREAD), 1);
    slice slices[MOST_THREADS];
    for (int i = 0; i < count; i++) {
        slices[i] = (slice){j, (int)(total * i / count), .end = (int)(total * (i + 1) / count)};
        slices[i].thread = i ? g_thread_try_new("locate", locate_slice, &slices[i], NULL) : NULL;
    }
    for (int i = 0; i < count; i++)
        if (slices[i].thread)
            g_thread_join(slices[i].thread);
        else
            locate_slice(&slices[i]);
}

static bool is_same_mesh(const job *j)
{
    return g_str_equal(j->mesh->uuid, j->old->mesh->uuid) && stored_covers(j->old->reader, j->mesh);
}

/* A search would give some points on a face the neighbour's value. */
static void locate_in_own_elements(job *j)
{
    location *next = j->found;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        for (mesh_index e = 0; e < j->mesh->blocks[type].count; e++)
            for (int p = 0; p < points_of(j, type)->rows; p++, next++) {
                *next = (location){type, .member = j->mesh->blocks[type].global[e]};
                memcpy(next->reference, DENSE_ROW(points_of(j, type), p),
                       j->mesh->dims * sizeof(double));
            }
}

/* Collective. */
static bool report_outside(const job *j, GError **error)
{
    int64_t counts[] = {j->starts[SHAPE_ELEMENT_TYPES], 0};
    double furthest = 0;
    for (int i = 0; i < counts[0]; i++) {
        counts[1] += j->found[i].distance != 0;
        furthest = fmax(furthest, j->found[i].distance);
    }
    comm_reduce_counts(j->world, COMM_SUM, counts, 2);
    comm_reduce(j->world, COMM_MAX, &furthest, 1);
    if (counts[1] == counts[0])
        return fail(error, "no solution point of %s lies in %s; are they in the same units?",
                    j->files->mesh, j->files->old_mesh);
    if (counts[1] && j->world->rank == 0)
        g_print("Note:     %" PRId64 " of %" PRId64 " points lie outside the old solution, by up "
                "to %.3g, and take the value at its nearest point\n",
                counts[1], counts[0], furthest);
    return true;
}

static bool is_physical(const equation_system *system, const double *state)
{
    double positives[SYSTEM_MAX_VARS];
    relations_evaluate(system->positives, 1, state, positives);
    for (int i = 0; i < system->positive_count; i++)
        if (!(positives[i] > 0))
            return false;
    return true;
}

static int nearest_node(const dense *nodes, const double *point)
{
    int nearest = 0;
    double least = INFINITY;
    for (int n = 0; n < nodes->rows; n++) {
        double distance = 0;
        for (int d = 0; d < nodes->cols; d++)
            distance = hypot(distance, DENSE_AT(nodes, n, d) - point[d]);
        nearest = distance < least ? n : nearest;
        least = fmin(least, distance);
    }
    return nearest;
}

/* Sets a point's fields from the old ones, which lie `stride` apart. */
static void choose_fields(const job *j, const double *old, int stride, double *fields)
{
    for (int f = 0; f < j->fields; f++)
        fields[f] = j->sources[f] == ZERO ? 0 : old[j->sources[f] * stride];
}

static void store_point(job *j, int row, const double *fields)
{
    int type = 0;
    while (row >= j->starts[type + 1])
        type++;
    int points = points_of(j, type)->rows, point = (row - j->starts[type]) % points;
    double *to = j->values + (size_t)(row - point) * j->fields + point;
    for (int f = 0; f < j->fields; f++)
        to[f * points] = fields[f];
}

/* Within a shock, a polynomial may be physical only at its own points. */
static void take_values(const stored_element *element, void *user)
{
    job *j = user;
    g_autoptr(dense) values = stored_interpolate(element, j->old_fields);
    g_autofree double *fields = g_new0(double, j->fields);
    for (int p = 0; p < values->rows; p++) {
        choose_fields(j, DENSE_ROW(values, p), 1, fields);
        if (j->old_system && !is_physical(j->flow->space.system, fields)) {
            int node = nearest_node(element->nodal->points, DENSE_ROW(element->points, p));
            choose_fields(j, element->values + node, element->nodal->count, fields);
            j->unphysical++;
        }
        store_point(j, element->rows[p], fields);
    }
}

/* Adds the keys that `to` lacks; or with `replace`, sets all. Those that name places are left out.
 */
static void copy_section(const document *from, document *to, const char *name, bool replace)
{
    const section *s = document_find(from, name);
    for (guint i = 0; s && i < s->entries->len; i++) {
        const entry *e = s->entries->pdata[i];
        section *copy = document_section(to, name);
        if (!g_regex_match_simple("^(region|post-action)", e->key, G_REGEX_RAW, 0) &&
            (replace || !g_hash_table_contains(copy->by_key, e->key)))
            section_set(copy, e->key, e->raw->str);
    }
}

/* An average's fields mean what the old config says, whether or not the new one has its monitor. */
static char *config_to_store(const job *j)
{
    const solution_header *old = j->old->reader->header;
    const char *text = j->flow->text;
    g_autofree char *monitor = g_key_file_get_value(old->stats, "tavg", "cfg-section", NULL);
    g_autoptr(document) from = document_parse("", old->config, strlen(old->config), NULL);
    g_autoptr(document) to = document_parse("", text, strlen(text), NULL);
    if (!monitor || !from || !to)
        return g_strdup(text);
    copy_section(from, to, "DEFAULT", false);
    copy_section(from, to, "constants", false);
    copy_section(from, to, monitor, true);
    return document_write(to);
}

static solution_header *describe(const job *j)
{
    const solution_reader *file = j->old->reader;
    const solution_header *old = file->header;
    const settings *config = &j->flow->space;
    solution_header *header = solution_header_new();
    header->mesh_uuid = g_strdup(j->mesh->uuid);
    header->prefix = g_strdup(old->prefix);
    header->fields = g_strdupv(j->old_system ? config->system->conservative : old->fields);
    header->single = j->old_system ? config->backend.precision == RIFFLE_SINGLE : old->single;
    header->config = config_to_store(j);
    for (guint i = 0; i < old->history->len; i++)
        g_ptr_array_add(header->history, g_strdup(old->history->pdata[i]));
    system_store(config->system, header->texts);

    /* The old step, and its controller's memory, would not suit the new mesh. */
    g_key_file_set_value(header->stats, SOLUTION_CLOCK, "tcurr", number_format(file->time).text);
    for (const char *const *key = CHOICES("cfg-section", "range"); *key; key++) {
        g_autofree char *value = g_key_file_get_value(old->stats, "tavg", *key, NULL);
        if (value)
            g_key_file_set_value(header->stats, "tavg", *key, value);
    }
    return header;
}

/* Collective. */
static bool write_solution(const job *j, GError **error)
{
    g_autoptr(keeper) kept = keeper_new();
    solution_block blocks[SHAPE_ELEMENT_TYPES] = {0};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &j->mesh->blocks[type];
        if (!block->global_count)
            continue;
        int64_t *numbers = keeper_add(kept, g_new(int64_t, block->count), g_free);
        for (mesh_index e = 0; e < block->count; e++)
            numbers[e] = block->global[e];
        blocks[type] =
            (solution_block){block->global_count, points_of(j, type), block->count, numbers,
                             .values = j->values + (size_t)j->starts[type] * j->fields};
    }
    g_autoptr(solution_header) header = describe(j);
    return solution_write_whole(j->world, j->files->solution, header, blocks, error);
}

bool resample(const comm *world, const resample_files *files, GError **error)
{
    g_auto(job) j = {world, files, .mesh = mesh_file_load(files->mesh, world, error)};
    if (!j.mesh || !comm_agree(world, open_inputs(&j, error), error))
        return false;
    if (world->rank == 0)
        solution_warn_of_changed_header(j.old->reader);

    int count = j.starts[SHAPE_ELEMENT_TYPES];
    j.found = g_new(location, count);
    (is_same_mesh(&j) ? locate_in_own_elements : locate_by_search)(&j);
    if (!report_outside(&j, error))
        return false;

    j.values = g_new(double, (size_t)count *j.fields);
    bool ok = stored_visit(j.old, j.found, count, j.old_fields, take_values, &j, error);
    if (!comm_agree(world, ok, error))
        return false;
    solution_warn_of_changed_values(j.old->reader, world);
    comm_reduce_counts(world, COMM_SUM, &j.unphysical, 1);
    if (j.unphysical && world->rank == 0)
        g_print("Note:     the old solution is not physical at %" PRId64 " of the new points, "
                "which take the value at its nearest solution point\n",
                j.unphysical);
    return write_solution(&j, error);
}
