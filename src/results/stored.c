#include "results/stored.h"

#include "export/export.h"
#include "io/mesh_file.h"
#include "io/solution_cursor.h"

#include <string.h>

static void copy_rows(const mesh_block *from, const solution_type *held, mesh_index *const *rows,
                      mesh_block *to)
{
    for (mesh_index row = 0; row < to->count; row++) {
        mesh_index e = to->global[row] = (mesh_index)solution_element(held, row);
        to->curved[row] = from->curved[e];
        memcpy(mesh_block_nodes(to, row), mesh_block_nodes(from, e),
               from->node_count * sizeof(mesh_index));
        for (int f = 0; f < from->face_count; f++) {
            mesh_link *link = &mesh_block_links(to, row)[f];
            *link = mesh_block_links(from, e)[f];
            if (!mesh_link_is_boundary(link))
                link->local = rows[link->type][link->global];
        }
    }
}

static mesh_part *part_held(const mesh_part *whole, const solution_reader *reader)
{
    mesh_index *rows[SHAPE_ELEMENT_TYPES];
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        size_t size = (whole->blocks[type].count + 1) * sizeof(mesh_index);
        rows[type] = memset(g_malloc(size), -1, size);
        for (mesh_index row = 0; row < reader->types[type].total; row++)
            rows[type][solution_element(&reader->types[type], row)] = row;
    }
    mesh_part *part = mesh_part_new_like(whole);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const solution_type *held = &reader->types[type];
        if (!held->total)
            continue;
        mesh_block_allocate(&part->blocks[type], type, whole->blocks[type].order,
                            (mesh_index)held->total);
        copy_rows(&whole->blocks[type], held, rows, &part->blocks[type]);
    }
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        g_free(rows[type]);
    mesh_part_take_nodes(part, whole->coordinates, whole->node_count);
    return part;
}

bool stored_covers(const solution_reader *file, const mesh_part *mesh)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (file->types[type].subset || file->types[type].total != mesh->blocks[type].global_count)
            return false;
    return true;
}

stored_solution *stored_open(const char *mesh, const char *solution, GError **error)
{
    g_autoptr(mesh_part) whole = mesh_file_load(mesh, &COMM_ALONE, error);
    g_autoptr(solution_reader) reader = whole ? export_open(whole, solution, error) : NULL;
    if (!reader)
        return NULL;
    stored_solution *stored = g_new(stored_solution, 1);
    stored->mesh =
        stored_covers(reader, whole) ? g_steal_pointer(&whole) : part_held(whole, reader);
    stored->reader = g_steal_pointer(&reader);
    return stored;
}

void stored_free(stored_solution *stored)
{
    if (!stored)
        return;
    solution_close(stored->reader);
    mesh_part_free(stored->mesh);
    g_free(stored);
}

typedef struct {
    const stored_solution *stored;
    const location *found;
    int count, fields;
    stored_visitor *visit;
    void *user;
} tour;

/* Sorts one type's locations by element. Those of element e end at ends[e]. */
static int *sort_by_element(const tour *t, shape_type type, int *ends)
{
    mesh_index elements = t->stored->mesh->blocks[type].count;
    for (const location *at = t->found; at < t->found + t->count; at++)
        if (at->member >= 0 && at->type == type)
            ends[at->member + 1]++;
    for (mesh_index e = 0; e < elements; e++)
        ends[e + 1] += ends[e];
    int *rows = g_new0(int, ends[elements] + 1);
    for (int i = 0; i < t->count; i++)
        if (t->found[i].member >= 0 && t->found[i].type == type)
            rows[ends[t->found[i].member]++] = i;
    return rows;
}

static void visit_element(const tour *t, stored_element element, int count)
{
    g_autoptr(dense) points = dense_new(count, t->stored->mesh->dims);
    for (int i = 0; i < count; i++)
        memcpy(DENSE_ROW(points, i), t->found[element.rows[i]].reference,
               points->cols * sizeof(double));
    element.points = points;
    t->visit(&element, t->user);
}

static bool visit_type(const tour *t, shape_type type, GError **error)
{
    const solution_reader *reader = t->stored->reader;
    int64_t total = reader->types[type].total;
    g_autofree int *ends = g_new0(int, total + 1);
    g_autofree int *rows = sort_by_element(t, type, ends);
    g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(int64_t));
    for (int64_t e = 0; e < total; e++)
        if (ends[e] > (e ? ends[e - 1] : 0))
            g_array_append_val(wanted, e);

    g_autoptr(basis) nodal =
        basis_new(mesh_part_family(t->stored->mesh, type), reader->types[type].points);
    g_autoptr(solution_cursor) cursor = solution_cursor_new(reader, type, wanted, t->fields);
    for (int i = 0, first = 0; i < (int)wanted->len; i++) {
        mesh_index e = (mesh_index)g_array_index(wanted, int64_t, i);
        const double *values = solution_cursor_next(cursor, error);
        if (!values)
            return false;
        visit_element(t, (stored_element){type, e, nodal, values, .rows = rows + first},
                      ends[e] - first);
        first = ends[e];
    }
    return true;
}

bool stored_visit(const stored_solution *stored, const location *found, int count, int fields,
                  stored_visitor *visit, void *user, GError **error)
{
    tour t = {stored, found, count, fields, visit, user};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (stored->reader->types[type].total && !visit_type(&t, type, error))
            return false;
    return true;
}

static double inner(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

dense *stored_interpolate(const stored_element *element, int fields)
{
    const basis *nodal = element->nodal;
    int n = nodal->count;
    g_autoptr(dense) modes = basis_modes_at(nodal->family, nodal->order, element->points);
    g_autofree double *coefficients = g_new(double, n);
    dense *values = dense_new(modes->rows, fields);
    for (int f = 0; f < fields; f++) {
        for (int m = 0; m < n; m++)
            coefficients[m] = inner(DENSE_ROW(nodal->inverse, m), element->values + f * n, n);
        for (int p = 0; p < modes->rows; p++)
            DENSE_AT(values, p, f) = inner(DENSE_ROW(modes, p), coefficients, n);
    }
    return values;
}
