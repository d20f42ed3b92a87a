#include "export/export.h"

#include "config/number.h"
#include "config/suggest.h"
#include "export/boundary_table.h"
#include "export/sampler.h"
#include "io/solution_cursor.h"

#include <stdlib.h>
#include <string.h>

enum { VOLUME = -1 };

/* Elements of one type that are drawn alike: whole, or by the same face. */
typedef struct {
    const face_patch *patch;
    GArray *rows; /* int64_t, in the solution file */
    cell_pattern *pattern;
    point_set *rule; /* instead, for a table */
} piece;

enum { MOST_PIECES = SHAPE_ELEMENT_TYPES * SHAPE_MAX_FACES };

typedef struct {
    const mesh_part *mesh;
    const export_options *options;
    bool tabular;
    const solution_reader *reader;
    solution_reader *own_reader; /* or NULL */
    field_plan *plan;
    bool *chosen; /* by boundary; NULL for the volume */
    int order, piece_count;
    piece pieces[MOST_PIECES];
    face_patch patches[MOST_PIECES];

    added_fields added;
    size_t added_width, added_used;
    vtk_grid *grid; /* or */
    boundary_table *table;
} job;

static void job_clear(job *j)
{
    boundary_table_free(j->table);
    vtk_grid_free(j->grid);
    g_clear_pointer(&j->added.fields, g_array_unref);
    g_clear_pointer(&j->added.values, g_array_unref);
    for (int i = 0; i < j->piece_count; i++) {
        g_array_unref(j->patches[i].elements);
        dense_free(j->patches[i].points);
        g_array_unref(j->pieces[i].rows);
        cell_pattern_free(j->pieces[i].pattern);
        points_free(j->pieces[i].rule);
    }
    g_free(j->chosen);
    field_plan_free(j->plan);
    solution_close(j->own_reader);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(job, job_clear)

static bool choose_boundaries(job *j, GError **error)
{
    const char *const *wanted = j->options->boundaries;
    const char *const *names = (const char *const *)j->mesh->boundary_names;
    int count = j->mesh->boundary_count;
    if (count == 0)
        return fail(error, "the mesh has no boundaries (periodic sides are not boundaries)");

    j->chosen = g_new(bool, count);
    memset(j->chosen, !*wanted, count);
    for (; *wanted; wanted++) {
        int found = suggest_find(*wanted, names, count);
        if (found < 0) {
            g_autofree char *advice = suggest_advice(*wanted, names, count);
            return fail(error, "the mesh has no boundary '%s'; %s", *wanted, advice);
        }
        j->chosen[found] = true;
    }
    return true;
}

solution_reader *export_open(const mesh_part *mesh, const char *solution, GError **error)
{
    int64_t totals[SHAPE_ELEMENT_TYPES];
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        totals[type] = mesh->blocks[type].global_count;
    g_autoptr(solution_reader) reader = solution_open(solution, error);
    return reader && solution_check_mesh(reader, mesh->uuid, totals, error)
               ? g_steal_pointer(&reader)
               : NULL;
}

static bool job_plan(job *j, GError **error)
{
    j->plan = field_plan_new(j->reader, j->mesh->dims, j->options, error);
    return j->plan && (!j->options->boundaries || choose_boundaries(j, error));
}

/* Opens a solution and makes every check that needs none of its values. */
static bool job_open(job *j, const char *solution, GError **error)
{
    j->reader = j->own_reader = export_open(j->mesh, solution, error);
    return j->reader && job_plan(j, error);
}

static mesh_index row_element(const job *j, shape_type type, int64_t row)
{
    return (mesh_index)solution_element(&j->reader->types[type], row);
}

/* The boundary that a face is on, or -1. */
static int row_boundary(const job *j, shape_type type, int64_t row, int face)
{
    const mesh_link *links = mesh_block_links(&j->mesh->blocks[type], row_element(j, type, row));
    return face != VOLUME && mesh_link_is_boundary(&links[face]) ? links[face].boundary : -1;
}

/* Takes the points of a face into its element, turned so that the face looks out of the mesh. */
static dense *points_on_face(shape_type type, int face, const dense *points)
{
    g_autoptr(dense) nodes = dense_copy(points);
    bool inward = shape_face_handedness(type, face) < 0;
    for (int i = 0; inward && i < nodes->rows; i++) {
        double *node = DENSE_ROW(nodes, i), s = node[0];
        node[0] = nodes->cols == 1 ? -s : node[1];
        if (nodes->cols == 2)
            node[1] = s;
    }
    return shape_face_points(type, face, nodes);
}

/* By default, the rule of a force monitor. */
static point_set *table_rule(const job *j, shape_type type, shape_type drawn, GError **error)
{
    int degree = MAX(2 * (j->options->order ? j->options->order : j->reader->types[type].order), 1);
    point_set *usual = points_find(drawn, points_default_name(drawn), 0, degree, NULL);
    return usual ? usual : points_find(drawn, NULL, 0, degree, error);
}

static bool add_piece(job *j, shape_type type, int face, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(int64_t));
    g_autoptr(GArray) elements = g_array_new(false, false, sizeof(mesh_index));
    for (int64_t row = 0; row < j->reader->types[type].total; row++) {
        int boundary = row_boundary(j, type, row, face);
        if (face == VOLUME || (boundary >= 0 && j->chosen[boundary])) {
            g_array_append_val(rows, row);
            g_array_append_vals(elements, &(mesh_index){row_element(j, type, row)}, 1);
        }
    }
    if (rows->len == 0)
        return true;

    shape_type drawn = face == VOLUME ? type : shape_get(type)->faces[face].type;
    point_set *rule = j->tabular ? table_rule(j, type, drawn, error) : NULL;
    if (j->tabular && !rule)
        return false;
    g_autoptr(dense) nodes = rule ? dense_copy(rule->points) : shape_nodes(drawn, j->order);
    face_patch *patch = &j->patches[j->piece_count];
    *patch = (face_patch){type, face, g_steal_pointer(&elements),
                          face == VOLUME ? dense_copy(nodes) : points_on_face(type, face, nodes)};
    j->pieces[j->piece_count++] =
        (piece){patch, g_steal_pointer(&rows),
                rule ? NULL : cell_pattern_new(drawn, j->order, !j->options->subdivide), rule};
    return true;
}

static bool add_pieces(job *j, GError **error)
{
    /* One order for all types, so that neighbours' points meet. */
    int needed = 1;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (j->reader->types[type].total)
            needed = MAX(needed, MAX(j->reader->types[type].order, j->mesh->blocks[type].order));
    int most = j->options->subdivide ? EXPORT_MAX_DIVISIONS : EXPORT_MAX_ORDER;
    j->order = j->options->order ? j->options->order : MIN(needed, most);

    bool ok = true;
    for (int type = 0; ok && type < SHAPE_ELEMENT_TYPES; type++) {
        if (!j->chosen)
            ok = add_piece(j, type, VOLUME, error);
        for (int face = 0; ok && j->chosen && face < shape_get(type)->face_count; face++)
            ok = add_piece(j, type, face, error);
    }
    return ok && (j->piece_count ||
                  fail(error, "%s covers only a subset of the mesh, away from these boundaries",
                       j->reader->path));
}

static bool add_fields(job *j, GError **error)
{
    const field_adder *adder = j->options->adder;
    j->added = (added_fields){g_array_new(false, false, sizeof(vtk_field)),
                              g_array_new(false, false, sizeof(double))};
    if (adder &&
        !adder->add(adder, j->mesh, j->reader, j->patches, j->piece_count, j->added, error))
        return false;
    for (guint i = 0; i < j->added.fields->len; i++)
        j->added_width += g_array_index(j->added.fields, vtk_field, i).components;
    return true;
}

/* Puts the next of the added values after each point's own. */
static const double *join_values(job *j, const double *own, int points, double *joined)
{
    size_t width = j->plan->sources->len;
    if (!j->added_width)
        return own;
    for (int p = 0; p < points; p++, j->added_used += j->added_width) {
        double *to = joined + p * (width + j->added_width);
        memcpy(to, own + p * width, width * sizeof *to);
        memcpy(to + width, &g_array_index(j->added.values, double, j->added_used),
               j->added_width * sizeof *to);
    }
    return joined;
}

static bool write_piece(job *j, const piece *p, GError **error)
{
    shape_type type = p->patch->type;
    const mesh_block *block = &j->mesh->blocks[type];
    const dense *points = p->patch->points;
    int dims = j->mesh->dims;
    g_autoptr(geometry) map =
        geometry_new(mesh_part_family(j->mesh, type), block->order, 1, points);
    g_autoptr(field_sampler) sampler =
        field_sampler_new(j->plan, mesh_part_family(j->mesh, type), block->order, points);
    g_autoptr(patch_geometry) face =
        j->table ? patch_geometry_new(j->mesh, p->patch, j->reader->types[type].order) : NULL;

    g_autoptr(solution_cursor) cursor =
        solution_cursor_new(j->reader, type, p->rows, j->plan->stored_count);
    g_autofree double *nodes = g_new(double, block->node_count *dims);
    g_autofree double *positions = g_new(double, points->rows *dims);
    g_autofree double *joined =
        g_new(double, (j->plan->sources->len + j->added_width) * points->rows);

    for (guint i = 0; i < p->rows->len; i++) {
        const double *stored = solution_cursor_next(cursor, error);
        if (!stored || (j->grid && !vtk_grid_check(j->grid, error)))
            return false;
        int64_t row = g_array_index(p->rows, int64_t, i);
        mesh_index element = row_element(j, type, row);
        mesh_part_gather(j->mesh, type, element, nodes);
        geometry_coordinates(map, nodes, positions);
        const double *values = field_sampler_run(sampler, stored, nodes, block->curved[element]);
        values = join_values(j, values, points->rows, joined);
        if (j->table)
            boundary_table_add(j->table, face, p->rule, element, positions, values);
        else
            vtk_grid_add(j->grid, p->pattern, points->rows, dims, positions, values,
                         row_boundary(j, type, row, p->patch->face));
    }
    return true;
}

static void start_table(job *j)
{
    j->table = boundary_table_new(j->mesh);
    field_plan_add_columns(j->plan, j->table->rows);
    for (guint f = 0; f < j->added.fields->len; f++) {
        vtk_field field = g_array_index(j->added.fields, vtk_field, f);
        for (int i = 0; i < field.components; i++)
            number_table_add_component(j->table->rows, field.name, i, field.components);
    }
}

static bool start_grid(job *j, const char *path, GError **error)
{
    g_autoptr(GArray) fields = g_array_copy(j->plan->fields);
    g_array_append_vals(fields, j->added.fields->data, j->added.fields->len);
    const char *const *names = (const char *const *)j->mesh->boundary_names;
    vtk_contents contents = {.field_count = (int)fields->len,
                             .fields = (const void *)fields->data,
                             .single = !j->options->precise,
                             .labels = j->chosen ? names : NULL,
                             .time = j->reader->time,
                             .linear = j->options->subdivide};
    for (const piece *p = j->pieces; p < j->pieces + j->piece_count; p++) {
        int64_t count = p->rows->len;
        contents.points += count * p->patch->points->rows;
        contents.cells += count * p->pattern->types->len;
        contents.cell_points += count * p->pattern->points->len;
    }
    j->grid = vtk_grid_new(path, &contents, error);
    return j->grid != NULL;
}

static bool fill(job *j, const char *path, GError **error)
{
    if (!add_pieces(j, error) || !add_fields(j, error))
        return false;
    if (j->tabular)
        start_table(j);
    else if (!start_grid(j, path, error))
        return false;
    for (int i = 0; i < j->piece_count; i++)
        if (!write_piece(j, &j->pieces[i], error))
            return false;
    solution_warn_of_changed_values(j->reader, &COMM_ALONE);
    return true;
}

bool export_solution(const mesh_part *mesh, const char *solution, const char *path,
                     const export_options *options, GError **error)
{
    g_auto(job) j = {.mesh = mesh, .options = options, .tabular = g_str_has_suffix(path, ".csv")};
    if (!job_open(&j, solution, error))
        return false;
    solution_warn_of_changed_header(j.reader);
    return fill(&j, path, error) &&
           (j.table ? boundary_table_write(j.table, path, error) : vtk_grid_commit(j.grid, error));
}

vtk_arrays *export_arrays(const mesh_part *mesh, const solution_reader *reader,
                          const export_options *options, GError **error)
{
    g_auto(job) j = {.mesh = mesh, .options = options, .reader = reader};
    return job_plan(&j, error) && fill(&j, NULL, error) ? vtk_grid_take(j.grid) : NULL;
}

typedef struct {
    double time;
    const char *solution;
} frame;

static int compare_frames(const void *left, const void *right)
{
    const frame *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

static bool order_frames(const mesh_part *mesh, const char *const *solutions, size_t count,
                         const export_options *options, frame *frames, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        g_auto(job) j = {.mesh = mesh, .options = options};
        if (!job_open(&j, solutions[i], error))
            return false;
        frames[i] = (frame){j.reader->time, solutions[i]};
    }
    qsort(frames, count, sizeof *frames, compare_frames);
    for (size_t i = 1; i < count; i++)
        if (frames[i].time == frames[i - 1].time)
            return fail(
                error, "%s and %s are both at t = %s; a series takes one file for each time",
                frames[i - 1].solution, frames[i].solution, number_format(frames[i].time).text);
    return true;
}

bool export_series(const mesh_part *mesh, const char *const *solutions, size_t count,
                   const char *path, const export_options *options, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!vtk_name_is_text(name))
        return fail(error, "the name of a series must be printable UTF-8, since XML holds it");
    g_autofree frame *frames = g_new(frame, count);
    if (!order_frames(mesh, solutions, count, options, frames, error))
        return false;

    g_auto(GStrv) files = g_new0(char *, count + 1);
    g_autofree double *times = g_new(double, count);
    int stem = (int)(strlen(path) - strlen(".pvd"));
    for (size_t i = 0; i < count; i++) {
        g_autofree char *file = g_strdup_printf("%.*s-%04zu.vtu", stem, path, i);
        if (!export_solution(mesh, frames[i].solution, file, options, error))
            return false;
        files[i] = g_path_get_basename(file);
        times[i] = frames[i].time;
    }
    return vtk_series_write(path, (const char *const *)files, times, count, error);
}
