/* Each way of applying an operator, on random operators and sizes, against the separate provider
 * and element_model.c. RIFFLE_TEST_ALL asks for more and larger trials. */
#include "opencl/element_model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef model *model_maker(rig *r, int trial);

static bool thorough(void)
{
    return getenv("RIFFLE_TEST_ALL");
}

static size_t between(rig *r, size_t least, size_t most)
{
    return least + rig_below(r, most - least + 1);
}

static size_t field(model *m, const char *name, size_t space, size_t vars, bool stored)
{
    return model_field(m, (riffle_field){.name = name, .space = space, .vars = vars}, stored);
}

/* Small enough that no chain of operators lets its values grow. */
static double weight(rig *r, size_t terms)
{
    return ldexp(rig_uniform(r), -(int)ceil(log2((double)terms) / 2));
}

/* Dense, or with patches of zeros that do not line up with any tile. */
static void add_patchy(model *m, riffle_stage_kind kind, size_t in, size_t out, size_t down,
                       size_t across)
{
    rig *r = m->r;
    size_t rows = down * m->field_data[out].points, columns = across * m->field_data[in].points;
    size_t patch = rig_below(r, 2) ? between(r, 5, 11) : SIZE_MAX;
    double *values = rig_allocate(r, rows * columns, sizeof *values);
    for (size_t i = 0; i < rows * columns; i++)
        values[i] = (i % rows / patch + i / rows / patch) % 3 == 1 ? 0 : weight(r, columns);
    model_add_values(m, kind, m->fields[in].name, m->fields[out].name, rows, columns, values);
}

enum { U, OWN, OTHER, GRAD, FACE_GRAD, RATE };

static void first_face_body(model_point f, double s)
{
    for (int v = 0; v < MODEL_MAX; v++) {
        f[OTHER][v] *= s;
        f[OWN][v] -= f[OTHER][v];
    }
}

static void second_face_body(model_point f, double s)
{
    for (int v = 0; v < MODEL_MAX; v++)
        f[OWN][v] = f[OTHER][v] + s * f[FACE_GRAD][v];
}

static void update_body(model_point f, double s)
{
    for (int v = 0; v < MODEL_MAX; v++)
        f[U][v] += s * f[RATE][v];
}

static char *prelude_new(rig *r, size_t run)
{
    char *text = rig_allocate(r, 200, 1);
    snprintf(text, 200, "#define EACH for (int v = 0; v < %zu; v++)\n", run);
    return text;
}

/* The stages of a viscous flux, with some faces inactive. The first trial has a flow's variables.
 */
static model *scheme_new(rig *r, int trial)
{
    size_t run = trial ? between(r, 1, 8) : 5,
           blocks = trial ? between(r, 1, 16 / run < 3 ? 2 : 3) : 3;
    size_t most = thorough() ? 60 : 19, counts[5], face_count = between(r, 2, thorough() ? 5 : 3);
    for (size_t f = 0; f < face_count; f++)
        counts[f] = between(r, f ? 2 : 4, most / 2);

    model *m = model_new(r, between(r, 1, thorough() ? 700 : 50), true);
    size_t volume = model_space(m, between(r, 15, most)),
           faces = model_faces(m, face_count, counts, true);
    m->desc.code.prelude.text = prelude_new(r, run);
    field(m, "u", volume, run, true);
    field(m, "own", faces, run, false);
    field(m, "other", faces, run, false);
    field(m, "grad", volume, blocks * run, trial % 2);
    field(m, "face_grad", faces, blocks * run, true);
    field(m, "rate", volume, run, false);

    model_add(m, RIFFLE_STAGE_GATHER, NULL, "other");
    add_patchy(m, RIFFLE_STAGE_APPLY, U, OWN, 1, 1);
    model_add_body(m, "own, other", "own, other", "EACH { other[v] *= s; own[v] -= other[v]; }",
                   first_face_body);
    add_patchy(m, RIFFLE_STAGE_APPLY, U, GRAD, blocks, 1);
    add_patchy(m, RIFFLE_STAGE_APPLY_ADD, OWN, GRAD, blocks, 1);
    add_patchy(m, RIFFLE_STAGE_APPLY, GRAD, FACE_GRAD, 1, 1);
    model_add_body(m, "other, face_grad", "own", "EACH own[v] = other[v] + s * face_grad[v];",
                   second_face_body);
    model_add(m, RIFFLE_STAGE_SCATTER, "own", NULL);
    add_patchy(m, RIFFLE_STAGE_APPLY, GRAD, RATE, 1, blocks);
    add_patchy(m, RIFFLE_STAGE_APPLY_ADD, OWN, RATE, 1, 1);
    model_add_body(m, "u, rate", "u", "EACH u[v] += s * rate[v];", update_body);
    return m;
}

/* Takes a box of points to another, an axis at a time. */
static model *chain_new(rig *r, int trial)
{
    static const char *const names[] = {"u", "a", "b", "c"};
    size_t sides[3], vars = between(r, 1, 7), most = thorough() ? 7 : 4;
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = between(r, 2, most);
    model *m = model_new(r, between(r, 1, 50), trial % 2 == 0);
    m->desc.code.prelude.text = prelude_new(r, vars);
    size_t points = sides[0] * sides[1] * sides[2], before = 1;
    field(m, "u", model_space(m, points), vars, true);

    for (int axis = 0; axis < 3; axis++) {
        size_t from = sides[axis], to = between(r, 2, most), rows = points / from * to;
        double *values = rig_allocate(r, rows * points, sizeof *values);
        for (size_t n = 0; n < to * from; n++) {
            double w = weight(r, from);
            for (size_t l = 0; l < points / from; l++) {
                size_t row = (l / before * to + n / from) * before + l % before;
                values[((l / before * from + n % from) * before + l % before) * rows + row] = w;
            }
        }
        field(m, names[axis + 1], model_space(m, rows), vars, axis == 2);
        model_add_values(m, RIFFLE_STAGE_APPLY, names[axis], names[axis + 1], rows, points, values);
        points = rows;
        before *= to;
    }
    return m;
}

/* Sets a block's weights from each layer of `u` to the same layer of some rows. */
static void fill_layers(rig *r, double *values, size_t stride, size_t layers, size_t from,
                        size_t to)
{
    for (size_t n = 0; n < to * from; n++) {
        double w = weight(r, from);
        for (size_t l = 0; l < layers; l++)
            values[(l * from + n % from) * stride + l * to + n / from] = w;
    }
}

/* As on a prism, the gradient keeps to layers in two of its three blocks, and so do the traces. */
static model *layers_new(rig *r, int trial)
{
    size_t layers = between(r, 2, 4), each = between(r, 3, thorough() ? 10 : 5),
           run = between(r, 1, 5);
    size_t points = layers * each, per_layer[] = {2, 3, 1},
           counts[] = {2 * layers, 3 * layers, layers};
    model *m = model_new(r, between(r, 1, 50), trial % 2 == 0);
    m->desc.code.prelude.text = prelude_new(r, run);
    size_t volume = model_space(m, points);
    field(m, "u", volume, run, true);
    field(m, "grad", volume, 3 * run, true);
    field(m, "trace", model_faces(m, 3, counts, true), 3 * run, true);

    double *gradient = rig_allocate(r, 3 * points * points, sizeof *gradient);
    fill_layers(r, gradient, 3 * points, layers, each, each);
    fill_layers(r, gradient + 2 * points, 3 * points, layers, each, each);
    for (size_t i = 0; i < points * points; i++)
        gradient[i / points * 3 * points + points + i % points] = weight(r, points);
    model_add_values(m, RIFFLE_STAGE_APPLY, "u", "grad", 3 * points, points, gradient);

    double *trace = rig_allocate(r, 6 * layers * points, sizeof *trace);
    for (size_t f = 0, first = 0; f < 3; first += counts[f++])
        fill_layers(r, trace + first, 6 * layers, layers, each, per_layer[f]);
    model_add_values(m, RIFFLE_STAGE_APPLY, "grad", "trace", 6 * layers, points, trace);
    return m;
}

/* Makes a block equal to plus or minus itself with both its rows and its columns swapped in pairs.
 */
static void impose_mirror(double *block, size_t stride, size_t rows, size_t columns, size_t bit,
                          double sign)
{
    for (size_t j = 0; j < columns; j++) {
        for (size_t i = 0; i < rows; i++) {
            /* Past the last whole eight, the second mirror leaves points in place, and then both
             * do. */
            size_t k = (i | (bit == 1 ? 1 : 7)) < rows ? i ^ bit : i,
                   l = (j | (bit == 1 ? 1 : 7)) < columns ? j ^ bit : j;
            double *here = &block[j * stride + i], *there = &block[l * stride + k];
            *here = (*here + sign * *there) / 2;
            *there = sign * *here;
        }
    }
}

/* Every piece of the scheme's operators gets no mirror, one or two, of either sign. */
static model *mirrored_new(rig *r, int trial)
{
    model *m = scheme_new(r, trial);
    for (size_t s = 0; s < m->desc.stage_count; s++) {
        if (m->stages[s].kind != RIFFLE_STAGE_APPLY && m->stages[s].kind != RIFFLE_STAGE_APPLY_ADD)
            continue;
        model_data *op = &m->stage_data[s];
        const riffle_faces_desc *faces = &m->faces[1];
        bool to_faces =
            strstr("own face_grad", m->stages[s].out) && strcmp(m->stages[s].out, "grad") != 0;
        bool from_faces = !strcmp(m->stages[s].in, "own");
        for (size_t j = 0, g = 0, columns; j < op->elements; j += columns, g++) {
            columns = from_faces ? faces->face_points[g] : m->spaces[0].points;
            for (size_t i = 0, f = 0, rows; i < op->points; i += rows, f++) {
                rows = to_faces ? faces->face_points[f] : m->spaces[0].points;
                double *block = op->values + j * op->points + i;
                for (size_t n = 0; n < rows * columns; n++)
                    block[n / rows * op->points + n % rows] = weight(r, op->elements);
                for (size_t bit = 1, count = rig_below(r, 4); bit <= 2 && bit <= count; bit++)
                    impose_mirror(block, op->points, rows, columns, bit, rig_below(r, 2) ? 1 : -1);
            }
        }
        m->stages[s].matrix = op->matrix = rig_constant(r, op->points, 1, op->elements, op->values);
    }
    return m;
}

static void prelude_add(model *m, const char *format, const char *way)
{
    snprintf(strchr(m->desc.code.prelude.text, '\0'), 100, format, way);
}

static void assert_alike(const model *m, const model_data *ours, rig *oracle,
                         const model_data *theirs)
{
    for (size_t i = 0; i < MODEL_MAX; i++)
        if (ours[i].matrix)
            assert_matrix(m->r, ours[i].matrix, rig_download(oracle, theirs[i].matrix), 64);
}

/* The prelude stops the build of any kernel that does not use the way. */
static void way_check(const char *way, const char *layout, model_maker *make, int trials)
{
    char options[100];
    snprintf(options, sizeof options, "fusion=require way=%s layout=%s", way, layout);
    for (int trial = 0; trial < (thorough() ? 8 : trials); trial++) {
        riffle_precision precision = trial % 4 == 1 ? RIFFLE_SINGLE : RIFFLE_DOUBLE;
        rig *r = rig_open(precision, false, options);
        r->seed = trial + 1;
        model *m = make(r, trial);
        prelude_add(m, "#ifndef RF_BY_%s\n#error another way\n#endif\n", way);
        prelude_add(m, "%s", RIG_TAKEN_NAMES);
        model_check(m);

        /* It compiles many kernels, and model_check() holds it to the same numbers in any case. */
        if (!trial || (thorough() && trial < 3)) {
            rig *oracle = rig_open(precision, false, "fusion=off gemm=generated");
            oracle->seed = trial + 1;
            model *twin = make(oracle, trial);
            model_check(twin);
            assert_alike(m, m->field_data, oracle, twin->field_data);
            assert_alike(m, m->stage_data, oracle, twin->stage_data);
            rig_close(oracle);
        }
        rig_close(r);
    }
}

static void the_matrix_unit_matches(void **state)
{
    (void)state;
    way_check("matrix", "gpu", scheme_new, 2);
    if (thorough())
        way_check("matrix", "gpu", layers_new, 2);
}

static void rows_match_in_dealt_groups(void **state)
{
    (void)state;
    way_check("rows", "gpu", scheme_new, 1);
}

static void lines_match_in_warps(void **state)
{
    (void)state;
    way_check("lines", "gpu", chain_new, 1);
    way_check("lines", "gpu", layers_new, 1);
}

static void lines_match_on_a_core(void **state)
{
    (void)state;
    way_check("lines", "cpu", chain_new, 1);
    way_check("lines", "cpu", layers_new, 1);
}

static void mirrored_blocks_match(void **state)
{
    (void)state;
    way_check("symmetry", "cpu", mirrored_new, 2);
}

static void tiles_match(void **state)
{
    (void)state;
    way_check("tiles", "cpu", mirrored_new, 1);
}

static void a_way_that_does_not_build_gives_way(void **state)
{
    (void)state;
    rig *r = rig_open(RIFFLE_DOUBLE, false, "fusion=require way=lines");
    model *m = chain_new(r, 0);
    prelude_add(m, "#ifdef RF_BY_%s\n#error not this way\n#endif\n", "lines");
    model_check(m);
    rig_close(r);
}

/* The kernel updates `u` in place and scatters, so any trace of a trial would show. */
static void timing_changes_no_matrix(void **state)
{
    (void)state;
    rig *r = rig_open(RIFFLE_DOUBLE, false,
                      "fusion=require way=rows layout=gpu tuning=always cache=off");
    model_check(scheme_new(r, 0));
    rig_close(r);
}

/* An argument picks tests by a pattern. */
int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_matrix_unit_matches),
        cmocka_unit_test(rows_match_in_dealt_groups),
        cmocka_unit_test(lines_match_in_warps),
        cmocka_unit_test(lines_match_on_a_core),
        cmocka_unit_test(mirrored_blocks_match),
        cmocka_unit_test(tiles_match),
        cmocka_unit_test(a_way_that_does_not_build_gives_way),
        cmocka_unit_test(timing_changes_no_matrix),
    };
    setvbuf(stdout, NULL, _IOLBF, 0);
    unsetenv("RIFFLE_FUSION");
    unsetenv("RIFFLE_WAY");
    unsetenv("RIFFLE_LAYOUT");
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
