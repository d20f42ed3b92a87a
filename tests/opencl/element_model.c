#include "opencl/element_model.h"

#include <math.h>
#include <string.h>

model *model_new(rig *r, size_t elements, bool lanewise)
{
    model *m = rig_allocate(r, 1, sizeof *m);
    m->r = r;
    m->scalar = (riffle_scalar){"s", 0.5};
    m->desc = (riffle_element_desc){.size = sizeof m->desc,
                                    .name = "model",
                                    .elements = elements,
                                    .scalar_count = 1,
                                    .spaces = m->spaces,
                                    .fields = m->fields,
                                    .stages = m->stages,
                                    .scalars = &m->scalar,
                                    .lanewise = lanewise,
                                    .loops = m->loops};
    return m;
}

size_t model_space(model *m, size_t points)
{
    m->spaces[m->desc.space_count].points = points;
    return m->desc.space_count++;
}

static int32_t *shuffle(rig *r, int32_t *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t j = rig_below(r, i + 1);
        items[i] = items[j];
        items[j] = (int32_t)i;
    }
    return items;
}

static size_t longest_face(const riffle_faces_desc *faces)
{
    size_t longest = 0;
    for (size_t f = 0; f < faces->face_count; f++)
        longest = faces->face_points[f] > longest ? faces->face_points[f] : longest;
    return longest;
}

/* Every face has a slot of its own in a buffer, and two permutations of its own. */
size_t model_faces(model *m, size_t face_count, const size_t *face_points, bool gaps)
{
    rig *r = m->r;
    size_t count = m->desc.elements * face_count, points = 0;
    riffle_faces_desc *faces = &m->faces[m->desc.space_count];
    *faces = (riffle_faces_desc){sizeof *faces, m->desc.elements, face_count,
                                 .permutation_count = 2 * face_count};
    for (size_t f = 0; f < face_count; f++)
        points += faces->face_points[f] = face_points[f];

    size_t longest = longest_face(faces);
    int32_t *permutations = rig_allocate(r, 2 * face_count * longest, sizeof *permutations);
    for (size_t n = 0; n < 2 * face_count; n++)
        shuffle(r, permutations + n * longest, face_points[n / 2]);

    int32_t *slots = shuffle(r, rig_allocate(r, count, sizeof *slots), count);
    riffle_link *links = rig_allocate(r, count, sizeof *links);
    for (size_t i = 0; i < count; i++) {
        size_t choice = rig_below(r, 3);
        links[i] =
            (riffle_link){(int64_t)(slots[i] * longest * MODEL_MAX),
                          choice ? (int32_t)(2 * (i % face_count) + choice) : 0, !rig_below(r, 4)};
        if (gaps && (!i || i / face_count == 2 || !rig_below(r, 3)))
            links[i].offset = RIFFLE_INACTIVE;
    }
    faces->links = links;
    faces->permutations = permutations;

    riffle_space *space = &m->spaces[m->desc.space_count];
    assert_ok(r, r->api->faces_create(r->context, faces, &space->faces));
    rig_own_faces(r, space->faces);
    return model_space(m, points);
}

static model_data data_draw(rig *r, size_t points, size_t vars, size_t elements)
{
    double *values = rig_random(r, points * vars * elements);
    return (model_data){rig_matrix(r, points, vars, elements, values), values, points, elements};
}

size_t model_field(model *m, riffle_field field, bool has_matrix)
{
    size_t points = field.flags & RIFFLE_FIELD_PER_FACE ? m->faces[field.space].face_count
                                                        : m->spaces[field.space].points;
    size_t elements = field.flags & RIFFLE_FIELD_PER_POINT ? 1 : m->desc.elements;
    model_data data = data_draw(m->r, points, field.vars, elements);
    field.matrix = data.matrix = has_matrix ? data.matrix : NULL;
    m->fields[m->desc.field_count] = field;
    m->field_data[m->desc.field_count] = data;
    return m->desc.field_count++;
}

size_t model_alias(model *m, const char *name, size_t field)
{
    m->fields[m->desc.field_count] = m->fields[field];
    m->fields[m->desc.field_count].name = name;
    m->field_data[m->desc.field_count] = m->field_data[field];
    return m->desc.field_count++;
}

static bool list_has(const char *list, const char *name)
{
    for (size_t length; list && *list; list += length + strspn(list + length, ", ")) {
        length = strcspn(list, ", ");
        if (length == strlen(name) && !strncmp(list, name, length))
            return true;
    }
    return false;
}

/* The first field in a list. */
static size_t field_find(const model *m, const char *list)
{
    size_t field = 0;
    while (!list_has(list, m->fields[field].name))
        field++;
    return field;
}

static size_t space_of(const model *m, const char *list)
{
    return m->fields[field_find(m, list)].space;
}

static void stage_append(model *m, riffle_stage stage, model_data data)
{
    stage.matrix = data.matrix;
    m->stage_data[m->desc.stage_count] = data;
    m->stages[m->desc.stage_count++] = stage;
}

void model_add_body(model *m, const char *in, const char *out, const char *text, model_body *body)
{
    m->bodies[m->desc.stage_count] = body;
    stage_append(m, (riffle_stage){RIFFLE_STAGE_BODY, in, out, .body = {text, "model", 1}},
                 (model_data){0});
}

/* Block n of OPERATOR_LINES acts along axis n of a grid with three points a side. */
static double entry_draw(rig *r, operator_kind kind, size_t i, size_t j, size_t block)
{
    static const double line[3][3] = {{-1.5, 2, -0.5}, {-0.5, 0, 0.5}, {0.5, -2, 1.5}};
    size_t stride = block == 0 ? 1 : block == 1 ? 3 : 9, a = i / stride % 3, b = j / stride % 3;
    if (kind == OPERATOR_LINES)
        return i - a * stride == j - b * stride ? line[a][b] / 4 : 0;
    return kind == OPERATOR_SPARSE && (block == 1 || rig_below(r, 3)) ? 0 : rig_uniform(r) / 4;
}

void model_add_values(model *m, riffle_stage_kind stage, const char *in, const char *out,
                      size_t rows, size_t columns, double *values)
{
    model_data op = {rig_constant(m->r, rows, 1, columns, values), values, rows, columns};
    stage_append(m, (riffle_stage){.kind = stage, .in = in, .out = out}, op);
}

void model_add_operator(model *m, riffle_stage_kind stage, const char *in, const char *out,
                        size_t rows, size_t columns, operator_kind kind)
{
    size_t height = m->spaces[space_of(m, out)].points, width = m->spaces[space_of(m, in)].points;
    model_data op = {.points = rows * height, .elements = columns * width};
    op.values = rig_allocate(m->r, op.points * op.elements, sizeof *op.values);

    rig repeatable = {.seed = op.points + 100 * op.elements};
    for (size_t j = 0; j < op.elements; j++)
        for (size_t i = 0; i < op.points; i++)
            op.values[j * op.points + i] =
                entry_draw(&repeatable, kind, i % height, j % width, i / height + j / width);
    model_add_values(m, stage, in, out, op.points, op.elements, op.values);
}

void model_add(model *m, riffle_stage_kind stage, const char *in, const char *out)
{
    model_data buffer = {0};
    if (stage == RIFFLE_STAGE_GATHER || stage == RIFFLE_STAGE_SCATTER) {
        const riffle_faces_desc *faces = &m->faces[space_of(m, in ? in : out)];
        buffer = data_draw(m->r, 1, 1,
                           faces->elements * faces->face_count * longest_face(faces) * MODEL_MAX);
    }
    stage_append(m, (riffle_stage){.kind = stage, .in = in, .out = out}, buffer);
}

void model_add_loop(model *m, size_t stages, const char *condition, size_t turns)
{
    m->loops[m->desc.loop_count++] =
        (riffle_loop){m->desc.stage_count - stages, stages, turns, condition};
}

typedef struct {
    size_t face, point;
    riffle_link link;
    bool active;
} place;

static place place_find(const model *m, size_t space, size_t p, size_t e)
{
    const riffle_faces_desc *faces = &m->faces[space];
    place at = {.point = p, .active = true};
    if (!faces->face_count)
        return at;
    while (at.point >= faces->face_points[at.face])
        at.point -= faces->face_points[at.face++];
    at.link = faces->links[e * faces->face_count + at.face];
    at.active = at.link.offset != RIFFLE_INACTIVE;
    return at;
}

static double *entry(const model *m, size_t field, size_t p, size_t v, size_t e)
{
    const model_data *data = &m->field_data[field];
    e = m->fields[field].flags & RIFFLE_FIELD_PER_POINT ? 0 : e;
    return &data->values[(e * m->fields[field].vars + v) * data->points +
                         (data->points > 1 ? p : 0)];
}

static void body_run(const model *m, size_t s, size_t p, size_t e, place at)
{
    model_point f = {0};
    for (size_t i = 0; i < m->desc.field_count; i++) {
        const riffle_field *field = &m->fields[i];
        bool absent = field->flags && !field->matrix;
        for (size_t v = 0; v < field->vars && !absent && list_has(m->stages[s].in, field->name);
             v++)
            f[i][v] = *entry(m, i, field->flags & RIFFLE_FIELD_PER_FACE ? at.face : p, v, e);
    }
    m->bodies[s](f, m->scalar.value);
    for (size_t i = 0; i < m->desc.field_count; i++)
        for (size_t v = 0; v < m->fields[i].vars && list_has(m->stages[s].out, m->fields[i].name);
             v++)
            *entry(m, i, p, v, e) = f[i][v];
}

static void operator_run(const model *m, size_t s, size_t e)
{
    const model_data *op = &m->stage_data[s];
    size_t in = field_find(m, m->stages[s].in), out = field_find(m, m->stages[s].out);
    size_t height = m->field_data[out].points, width = m->field_data[in].points;
    size_t run = m->fields[in].vars / (op->elements / width);

    double *sums = rig_allocate(m->r, op->points * run, sizeof *sums);
    for (size_t j = 0; j < op->elements; j++)
        for (size_t i = 0;
             i < op->points * run && place_find(m, m->fields[in].space, j % width, e).active; i++)
            sums[i] += op->values[j * op->points + i / run] *
                       *entry(m, in, j % width, j / width * run + i % run, e);

    for (size_t i = 0; i < op->points * run; i++) {
        size_t row = i / run;
        double *result = entry(m, out, row % height, row / height * run + i % run, e);
        if (place_find(m, m->fields[out].space, row % height, e).active)
            *result = sums[i] + (m->stages[s].kind == RIFFLE_STAGE_APPLY_ADD ? *result : 0);
    }
}

static void link_run(const model *m, size_t s, size_t p, size_t e, place at)
{
    bool gather = m->stages[s].kind == RIFFLE_STAGE_GATHER;
    size_t field = field_find(m, gather ? m->stages[s].out : m->stages[s].in);
    const riffle_faces_desc *faces = &m->faces[m->fields[field].space];
    size_t point =
        at.link.permutation
            ? (size_t)
                  faces->permutations[(at.link.permutation - 1) * longest_face(faces) + at.point]
            : at.point;
    for (size_t v = 0; v < m->fields[field].vars; v++) {
        double *item =
            &m->stage_data[s].values[at.link.offset + v * faces->face_points[at.face] + point];
        if (gather)
            *entry(m, field, p, v, e) = *item;
        else if (!at.link.read_only)
            *item = *entry(m, field, p, v, e);
    }
}

static void reduction_run(const model *m, size_t s, size_t e)
{
    riffle_stage_kind kind = m->stages[s].kind;
    size_t in = field_find(m, m->stages[s].in), out = field_find(m, m->stages[s].out);
    for (size_t v = 0; v < m->fields[in].vars; v++) {
        double result = kind == RIFFLE_STAGE_SUM   ? 0
                        : kind == RIFFLE_STAGE_MIN ? INFINITY
                                                   : -INFINITY;
        for (size_t p = 0; p < m->field_data[in].points; p++) {
            double x = *entry(m, in, p, v, e);
            if (place_find(m, m->fields[in].space, p, e).active)
                result = kind == RIFFLE_STAGE_SUM   ? result + x
                         : kind == RIFFLE_STAGE_MIN ? fmin(result, x)
                                                    : fmax(result, x);
        }
        *entry(m, out, 0, v, e) = result;
    }
}

static void stage_run(const model *m, size_t s, size_t e)
{
    const riffle_stage *stage = &m->stages[s];
    if (stage->kind == RIFFLE_STAGE_APPLY || stage->kind == RIFFLE_STAGE_APPLY_ADD) {
        operator_run(m, s, e);
    } else if (stage->kind >= RIFFLE_STAGE_SUM) {
        reduction_run(m, s, e);
    } else {
        size_t space = space_of(m, stage->out ? stage->out : stage->in);
        for (size_t p = 0; p < m->spaces[space].points; p++) {
            place at = place_find(m, space, p, e);
            if (at.active)
                (stage->kind == RIFFLE_STAGE_BODY ? body_run : link_run)(m, s, p, e, at);
        }
    }
}

static void element_run(const model *m, size_t e)
{
    size_t next = 0;
    for (const riffle_loop *loop = m->loops; loop < m->loops + m->desc.loop_count; loop++) {
        while (next < loop->first_stage)
            stage_run(m, next++, e);
        next += loop->stage_count;
        const double *condition = entry(m, field_find(m, loop->condition), 0, 0, e);
        for (size_t turn = 0; turn < loop->turns && *condition != 0; turn++)
            for (size_t s = loop->first_stage; s < next; s++)
                stage_run(m, s, e);
    }
    while (next < m->desc.stage_count)
        stage_run(m, next++, e);
}

riffle_kernel *model_check(model *m)
{
    rig *r = m->r;
    riffle_kernel *kernel;
    assert_ok(r, r->api->element_create(r->context, &m->desc, &kernel));
    rig_own_kernel(r, kernel);

    for (int run = 0; run < 2; run++) {
        if (run)
            assert_ok(r, r->api->kernel_bind(kernel, "s", m->scalar.value = -0.25));
        rig_run(r, kernel);
        for (size_t e = 0; e < m->desc.elements; e++)
            element_run(m, e);
    }

    for (size_t i = 0; i < MODEL_MAX; i++) {
        if (m->field_data[i].matrix)
            assert_matrix(r, m->field_data[i].matrix, m->field_data[i].values, 64);
        if (m->stage_data[i].matrix)
            assert_matrix(r, m->stage_data[i].matrix, m->stage_data[i].values, 64);
    }
    return kernel;
}
