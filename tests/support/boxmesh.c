/* Every node lies on one fine lattice over the box, which is how elements come to share them. */
#include "support/boxmesh.h"

#include "element/basis.h"
#include "io/gmsh_types.h"
#include "mesh/index_set.h"
#include "mesh/nodes.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PIECES = 8, CELL_CENTRE = 8, FLUID = 1, ROTATION_STEPS = 24 };

/* One element of a cell. Its corners are the cell's, as digits with x varying fastest. */
typedef struct {
    shape_type shape;
    const char *corners;
} piece;

#define SIDE_PYRAMIDS                                                                              \
    {SHAPE_PYR, "04158"}, {SHAPE_PYR, "23678"}, {SHAPE_PYR, "02468"},                              \
    {                                                                                              \
        SHAPE_PYR, "15378"                                                                         \
    }

/* The last is a cell of pyramids that fits between prisms. */
static const piece splits[SHAPE_ELEMENT_TYPES + 1][MOST_PIECES + 1] = {
    [SHAPE_QUAD] = {{SHAPE_QUAD, "0123"}},
    [SHAPE_TRI] = {{SHAPE_TRI, "013"}, {SHAPE_TRI, "032"}},
    [SHAPE_HEX] = {{SHAPE_HEX, "01234567"}},
    [SHAPE_PRI] = {{SHAPE_PRI, "013457"}, {SHAPE_PRI, "032476"}},
    [SHAPE_TET] = {{SHAPE_TET, "0137"},
                   {SHAPE_TET, "0327"},
                   {SHAPE_TET, "0267"},
                   {SHAPE_TET, "0647"},
                   {SHAPE_TET, "0457"},
                   {SHAPE_TET, "0517"}},
    [SHAPE_PYR] = {SIDE_PYRAMIDS, {SHAPE_PYR, "01238"}, {SHAPE_PYR, "46578"}},
    [SHAPE_ELEMENT_TYPES] = {SIDE_PYRAMIDS,
                             {SHAPE_TET, "0138"},
                             {SHAPE_TET, "0328"},
                             {SHAPE_TET, "4758"},
                             {SHAPE_TET, "4678"}},
};

/* Two permutations of the corners that generate each shape's rotations. */
static const char *const turns[SHAPE_ELEMENT_TYPES][2] = {
    [SHAPE_QUAD] = {"1302", "0123"},        [SHAPE_TRI] = {"120", "012"},
    [SHAPE_HEX] = {"13025746", "02461357"}, [SHAPE_PRI] = {"120453", "354021"},
    [SHAPE_TET] = {"1203", "0231"},         [SHAPE_PYR] = {"13024", "01234"},
};

typedef struct {
    boxmesh box;     /* with the defaults filled in */
    int dims, steps; /* lattice steps along a cell */
    bool pyramids;
    int32_t strides[4]; /* of the lattice; the last is its size */
    gmsh_type *types[SHAPE_TYPES];
    dense *weights[SHAPE_TYPES]; /* [node][corner] */
    GArray *elements;            /* of uint32_t: cell * MOST_PIECES + piece */
    index_set *used;
    GRand *random;
    FILE *file;
    int64_t written; /* elements */
} builder;

/* An element or a face: the lattice points at its corners. */
typedef struct {
    shape_type shape;
    int32_t corners[SHAPE_MAX_CORNERS];
} patch;

static const piece *split_of(const builder *b, uint32_t cell, int at[3])
{
    for (int d = 0; d < 3; cell /= b->box.cells[d++])
        at[d] = (int)(cell % b->box.cells[d]);
    if (!b->box.mixed)
        return splits[b->box.shape];
    static const int layers[2][2] = {{SHAPE_HEX, SHAPE_PYR}, {SHAPE_PRI, SHAPE_ELEMENT_TYPES}};
    int odd = (at[0] + at[1]) % 2;
    return splits[b->dims == 3 ? layers[odd][at[2] % 2] : odd ? SHAPE_TRI : SHAPE_QUAD];
}

static patch element_at(const builder *b, guint index)
{
    uint32_t id = g_array_index(b->elements, uint32_t, index);
    int at[3];
    g_assert(b->dims <= 3);
    const piece *part = split_of(b, id / MOST_PIECES, at) + id % MOST_PIECES;
    patch element = {.shape = part->shape};
    for (int c = 0; part->corners[c]; c++)
        for (int d = 0, corner = part->corners[c] - '0'; d < b->dims; d++) {
            int step = corner == CELL_CENTRE ? b->steps / 2 : b->steps * ((corner >> d) & 1);
            element.corners[c] += (at[d] * b->steps + step) * b->strides[d];
        }
    return element;
}

/* Patches are affine, and so is the numbering of the lattice. */
static int32_t node_of(const builder *b, const patch *p, int node)
{
    const dense *weights = b->weights[p->shape];
    double sum = 0.5;
    for (int c = 0; c < weights->cols; c++)
        sum += DENSE_AT(weights, node, c) * p->corners[c];
    return (int32_t)sum;
}

static int lattice_step(const builder *b, int32_t point, int axis)
{
    return point % b->strides[axis + 1] / b->strides[axis];
}

static void shuffle(const builder *b, uint32_t *values, guint count)
{
    for (guint i = count; b->box.seed && i > 1; i--) {
        gint32 j = g_rand_int_range(b->random, 0, (gint32)i);
        uint32_t value = values[j];
        values[j] = values[i - 1];
        values[i - 1] = value;
    }
}

static void rotate(const builder *b, patch *element)
{
    guint32 bits = g_rand_int(b->random);
    for (int step = (int)(bits >> 31); step < ROTATION_STEPS; step++) {
        const char *turn = turns[element->shape][(bits >> step) & 1];
        patch before = *element;
        for (int c = 0; turn[c]; c++)
            element->corners[c] = before.corners[turn[c] - '0'];
    }
}

static void write_number(const builder *b, int64_t value, char after)
{
    char text[24], *c = text + sizeof text;
    *--c = after;
    do
        *--c = (char)('0' + value % 10);
    while ((value /= 10) > 0);
    fwrite_unlocked(c, 1, text + sizeof text - c, b->file);
}

static void write_patch(builder *b, const patch *p, int group)
{
    const gmsh_type *type = b->types[p->shape];
    int64_t head[] = {++b->written, gmsh_type_number(p->shape, type->order), 2, group, group};
    for (size_t i = 0; i < G_N_ELEMENTS(head); i++)
        write_number(b, head[i], ' ');
    for (int n = 0; n < type->node_count; n++)
        write_number(b, 1 + index_set_count_below(b->used, node_of(b, p, type->places[n])),
                     n + 1 < type->node_count ? ' ' : '\n');
}

/* The group of the box's side that holds a face, or 0. */
static int side_of(const builder *b, const patch *face)
{
    int corner_count = shape_get(face->shape)->corner_count;
    for (int d = 0; d < b->dims; d++) {
        int step = lattice_step(b, face->corners[0], d), c = 1;
        if (step != 0 && step != b->box.cells[d] * b->steps)
            continue;
        while (c < corner_count && lattice_step(b, face->corners[c], d) == step)
            c++;
        if (c == corner_count)
            return FLUID + 1 + 2 * d + (step > 0);
    }
    return 0;
}

typedef struct {
    patch face;
    int group;
} side_face;

/* Notes the nodes that the elements use, and returns their faces on the box's sides. */
static GArray *survey_elements(const builder *b)
{
    GArray *faces = g_array_new(false, false, sizeof(side_face));
    for (guint e = 0; e < b->elements->len; e++) {
        patch element = element_at(b, e);
        const shape_info *shape = shape_get(element.shape);
        for (int n = 0; n < b->types[element.shape]->node_count; n++)
            index_set_add(b->used, node_of(b, &element, n));
        for (int f = 0; f < shape->face_count; f++) {
            side_face side = {.face.shape = shape->faces[f].type};
            for (int c = 0; c < SHAPE_MAX_FACE_CORNERS; c++)
                side.face.corners[c] = element.corners[shape->faces[f].corners[c]];
            side.group = side_of(b, &side.face);
            if (side.group)
                g_array_append_val(faces, side);
        }
    }
    index_set_seal(b->used);
    return faces;
}

/* In units of the box's side over 2 pi. The phases keep any cell from staying affine. */
static double displacement(const builder *b, const double *angles, int axis)
{
    double shift = b->box.warp * sin(angles[axis]);
    if (b->pyramids && !b->box.any_bases)
        return shift + (b->box.sides[axis][0] ? 0 : b->box.warp * sin(angles[(axis + 1) % 3] + 1));
    for (int d = 0; d < b->dims; d++)
        shift *= d == axis ? 1 : sin(angles[d] + 1 + axis);
    return shift;
}

/* In the same units. It depends on the angles alone, so periodic sides move alike. */
static double jitter(const builder *b, const double *angles, int axis)
{
    if (!b->box.jitter || (b->box.sides[axis][0] && angles[axis] == 0))
        return 0;
    double noise = 1e3 * sin(127 * angles[0] + 311 * angles[1] + 743 * angles[2] + axis);
    return b->box.jitter * (2 * (noise - floor(noise)) - 1) * 2 * G_PI / b->box.cells[axis];
}

static void write_nodes(const builder *b)
{
    int32_t count = index_set_count_below(b->used, b->strides[3]);
    g_autofree int32_t *points = g_new(int32_t, count);
    index_set_list(b->used, 0, b->strides[3], points);
    shuffle(b, (uint32_t *)points, count);
    fprintf(b->file, "$Nodes\n%d\n", count);
    for (int32_t n = 0; n < count; n++) {
        double fractions[3] = {0}, angles[3] = {0}, x[3] = {0};
        for (int d = 0; d < b->dims; d++) {
            fractions[d] = (double)lattice_step(b, points[n], d) / (b->box.cells[d] * b->steps);
            angles[d] = fractions[d] < 1 ? 2 * G_PI * fractions[d] : 0;
        }
        for (int d = 0; d < b->dims; d++)
            x[d] = b->box.low[d] +
                   (b->box.high[d] - b->box.low[d]) *
                       (fractions[d] +
                        (displacement(b, angles, d) + jitter(b, angles, d)) / (2 * G_PI));
        if (b->box.move)
            b->box.move(x);
        fprintf(b->file, "%d %.17g %.17g %.17g\n", 1 + index_set_count_below(b->used, points[n]),
                x[0], x[1], x[2]);
    }
    fputs("$EndNodes\n", b->file);
}

static void write_names(const builder *b)
{
    fprintf(b->file, "$PhysicalNames\n%d\n%d %d \"fluid\"\n", 1 + 2 * b->dims, b->dims, FLUID);
    for (int side = 0; side < 2 * b->dims; side++) {
        const char *name = b->box.sides[side / 2][side % 2];
        fprintf(b->file, "%d %d ", b->dims - 1, FLUID + 1 + side);
        if (name)
            fprintf(b->file, "\"%s\"\n", name);
        else
            fprintf(b->file, "\"periodic_%d_%c\"\n", side / 2, "lr"[side % 2]);
    }
    fputs("$EndPhysicalNames\n", b->file);
}

static void write_mesh(builder *b)
{
    for (int cell = 0; cell < b->box.cells[0] * b->box.cells[1] * b->box.cells[2]; cell++) {
        const piece *split = split_of(b, cell, (int[3]){0});
        for (uint32_t p = 0; split[p].corners; p++)
            g_array_append_val(b->elements, (uint32_t){(uint32_t)cell * MOST_PIECES + p});
    }
    g_autoptr(GArray) faces = survey_elements(b);
    shuffle(b, (uint32_t *)b->elements->data, b->elements->len);

    fputs("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n", b->file);
    write_names(b);
    write_nodes(b);
    fprintf(b->file, "$Elements\n%u\n", faces->len + b->elements->len);
    for (guint f = 0; f < faces->len; f++)
        write_patch(b, &g_array_index(faces, side_face, f).face,
                    g_array_index(faces, side_face, f).group);
    for (guint e = 0; e < b->elements->len; e++) {
        patch element = element_at(b, e);
        if (b->box.seed)
            rotate(b, &element);
        write_patch(b, &element, FLUID);
    }
    fputs("$EndElements\n", b->file);
}

static bool plan(builder *b, GError **error)
{
    boxmesh *box = &b->box;
    box->order = box->order ? box->order : 1;
    if (box->order < 1 || box->order > MESH_MAX_ORDER)
        return fail(error, "the order must be from 1 to %d", MESH_MAX_ORDER);
    b->dims = shape_get(box->shape)->dims;
    b->pyramids = b->dims == 3 && (box->mixed || box->shape == SHAPE_PYR);
    b->steps = box->order * (b->pyramids ? 2 : 1);
    b->strides[0] = 1;
    for (int d = 0; d < 3; d++) {
        if (box->cells[d] == 0 || d == b->dims)
            box->cells[d] = d == 0 || d == b->dims ? 1 : box->cells[d - 1];
        if (box->low[d] == box->high[d]) {
            box->low[d] = -G_PI;
            box->high[d] = G_PI;
        }
        double size = b->strides[d] * (d < b->dims ? (double)box->cells[d] * b->steps + 1 : 1);
        if (box->cells[d] < 1 || size > MESH_MAX_ELEMENTS)
            return fail(error, "cannot make %d cells a side", box->cells[d]);
        b->strides[d + 1] = (int32_t)size;
    }
    return true;
}

bool boxmesh_write(const boxmesh *box, const char *path, GError **error)
{
    builder b = {.box = *box};
    if (!plan(&b, error))
        return false;
    b.file = fopen(path, "w");
    if (!b.file)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    for (int shape = 0; shape < SHAPE_TYPES; shape++) {
        g_autoptr(basis) linear = basis_new_equispaced(shape, 1);
        g_autoptr(dense) nodes = shape_nodes(shape, b.box.order);
        b.weights[shape] = basis_interpolation(linear, nodes);
        b.types[shape] = gmsh_type_new(gmsh_type_number(shape, b.box.order));
    }
    b.elements = g_array_new(false, false, sizeof(uint32_t));
    b.used = index_set_new(b.strides[3]);
    b.random = g_rand_new_with_seed(box->seed);

    write_mesh(&b);

    g_array_unref(b.elements);
    index_set_free(b.used);
    g_rand_free(b.random);
    for (int shape = 0; shape < SHAPE_TYPES; shape++) {
        dense_free(b.weights[shape]);
        g_free(b.types[shape]);
    }
    bool failed = ferror(b.file);
    return (fclose(b.file) == 0 && !failed) ||
           fail(error, "cannot write %s: %s", path, g_strerror(errno));
}
