#include "element/geometry.h"
#include "export/cells.h"
#include "export/sample.h"
#include "support/sandbox.h"

#include <string.h>

/* A linear cell's signed size, from its corners in VTK's order. */
static double cell_size(int vtk_type, const int *corners, const dense *nodes)
{
    static const shape_type types[] = {
        [5] = SHAPE_TRI, [9] = SHAPE_QUAD, [10] = SHAPE_TET, [12] = SHAPE_HEX, [14] = SHAPE_PYR};
    shape_type type = types[vtk_type];
    const shape_info *shape = shape_get(type);
    bool square = type == SHAPE_QUAD || type == SHAPE_HEX || type == SHAPE_PYR;
    double cell[3 * SHAPE_MAX_CORNERS], metric[9], determinant = 0;
    for (int c = 0; c < shape->corner_count; c++)
        memcpy(cell + c * shape->dims, DENSE_ROW(nodes, corners[square && c & 2 ? c ^ 1 : c]),
               sizeof(double) * shape->dims);

    g_autoptr(dense) origin = dense_new(1, shape->dims);
    g_autoptr(geometry) map = geometry_new(type, 1, 1, origin);
    assert_true(geometry_affine(map, cell, metric, &determinant));
    return determinant * shape->volume;
}

static void linear_cells_fill_each_shape(void **state G_GNUC_UNUSED)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        for (int order = 1; order <= 4; order++) {
            g_autoptr(cell_pattern) pattern = cell_pattern_new(type, order, false);
            g_autoptr(dense) nodes = shape_nodes(type, order);
            double total = 0;
            for (guint cell = 0; cell < pattern->types->len; cell++) {
                int start = cell ? g_array_index(pattern->ends, int, cell - 1) : 0;
                double size = cell_size(g_array_index(pattern->types, int, cell),
                                        &g_array_index(pattern->points, int, start), nodes);
                assert_true(size > 0);
                total += size;
            }
            assert_near(total, shape_get(type)->volume, 1e-12);
        }
    }
}

static void lagrange_cells_use_each_node_once(void **state G_GNUC_UNUSED)
{
    for (shape_type type = 0; type <= SHAPE_LINE; type++) {
        for (int order = 1; type != SHAPE_PYR && order <= 10; order++) {
            g_autoptr(cell_pattern) pattern = cell_pattern_new(type, order, true);
            int count = shape_point_count(type, order);
            assert_int_equal(pattern->points->len, count);
            g_autofree int *uses = g_new0(int, count);
            for (int i = 0; i < count; i++)
                assert_int_equal(uses[g_array_index(pattern->points, int, i)]++, 0);
        }
    }
}

static sandbox *sample_sandbox(int dims)
{
    sandbox *box = sandbox_new();
    assert_true(sample_write(box->folder, dims, false, NULL));
    return box;
}

/* The doubles of a named array in a .vtu. */
static GArray *read_array(const char *vtu, const char *name)
{
    g_autofree char *attribute = g_strdup_printf("Name=\"%s\"", name);
    const char *offset = strstr(strstr(vtu, attribute), "offset=\"") + strlen("offset=\"");
    const char *data = strstr(vtu, "\n_") + 2 + g_ascii_strtoull(offset, NULL, 10);
    uint64_t bytes = 0;
    memcpy(&bytes, data, sizeof bytes);
    return g_array_append_vals(g_array_new(false, false, sizeof(double)), data + sizeof bytes,
                               bytes / sizeof(double));
}

static void check_values(const char *vtu, int dims)
{
    g_autoptr(GArray) points = read_array(vtu, "Points"), velocity = read_array(vtu, "Velocity");
    g_autoptr(GArray) mach = read_array(vtu, "Mach"), curl = read_array(vtu, "Vorticity");
    g_autoptr(GArray) pressure = read_array(vtu, "Pressure"), q = read_array(vtu, "Q");
    assert_true(q->len > 0 && points->len == 3 * q->len);
    for (guint i = 0; i < q->len; i++) {
        double w[5], *x = &g_array_index(points, double, 3 * i);
        sample_flow(dims, x, w);
        for (int axis = 0; axis < 3; axis++)
            assert_near(g_array_index(velocity, double, 3 * i + axis), w[1 + axis], 1e-10);
        assert_near(g_array_index(pressure, double, i), w[4], 1e-10);
        assert_near(g_array_index(mach, double, i),
                    hypot(hypot(w[1], w[2]), w[3]) / sqrt(1.25 * w[4] / w[0]), 1e-10);
        assert_near(g_array_index(curl, double, 3 * i + 2), 3 - 2 * x[1], 1e-9);
        assert_near(g_array_index(q, double, i), -0.5 - (dims == 3 ? 8 : 6) * x[1], 1e-9);
    }
}

static void points_carry_the_flow(void **state G_GNUC_UNUSED)
{
    for (int dims = 2; dims <= 3; dims++) {
        g_autoptr(sandbox) box = sample_sandbox(dims);
        sandbox_succeed(
            box, 1, "riffle export volume box.msh early.pyfrs v.vtu -p double -f mach,vorticity,q");
        sandbox_succeed(box, 1,
                        "riffle export boundary box.msh early.pyfrs b.vtu wall -d 2 -p double -f Q "
                        "-f mach,vorticity");
        g_autofree char *volume = sandbox_read(box, "v.vtu"),
                        *boundary = sandbox_read(box, "b.vtu");
        check_values(volume, dims);
        check_values(boundary, dims);
    }
}

static void check_gradients(const sandbox *box, int dims, double scale, double gas_constant)
{
    g_autofree char *vtu = sandbox_read(box, "v.vtu");
    g_autoptr(GArray) points = read_array(vtu, "Points"), heat = read_array(vtu, "Temperature");
    g_autoptr(GArray) density = read_array(vtu, "Grad Density");
    g_autoptr(GArray) velocity = read_array(vtu, "Grad Velocity");
    g_autoptr(GArray) pressure = read_array(vtu, "Grad Pressure");
    assert_true(heat->len > 0 && velocity->len == 9 * heat->len);
    for (guint i = 0; i < heat->len; i++) {
        double w[5], g[5][3], *x = &g_array_index(points, double, 3 * i);
        sample_flow(dims, x, w);
        sample_gradient(dims, x, g);
        assert_near(g_array_index(heat, double, i), w[4] / (gas_constant * w[0]), 1e-10);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(g_array_index(density, double, 3 * i + axis), scale * g[0][axis], 1e-6);
            assert_near(g_array_index(pressure, double, 3 * i + axis), scale * g[4][axis], 1e-6);
            for (int v = 0; v < 3; v++)
                assert_near(g_array_index(velocity, double, 9 * i + 3 * v + axis),
                            scale * g[1 + v][axis], 1e-6);
        }
    }
}

static void gradients_and_temperature_are_given(void **state G_GNUC_UNUSED)
{
    for (int dims = 2; dims <= 3; dims++) {
        g_autoptr(sandbox) box = sample_sandbox(dims);
        sandbox_succeed(
            box, 1, "riffle export volume box.msh gradients.pyfrs v.vtu -p double -f temperature");
        check_gradients(box, dims, SAMPLE_STORED_SCALE, 2);
        sandbox_succeed(
            box, 1,
            "riffle export volume box.msh early.pyfrs v.vtu -p double -f gradients,temperature");
        check_gradients(box, dims, 1, 1);
    }
}

/* By the divergence theorem, x . n sums to three times the volume only if every face looks out. */
static void boundary_faces_look_outwards(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sample_sandbox(3);
    sandbox_succeed(box, 1, "riffle export boundary box.msh early.pyfrs b.vtu -d 1");
    g_autofree char *vtu = sandbox_read(box, "b.vtu");
    g_autoptr(GArray) points = read_array(vtu, "Points");
    double flux = 0;
    for (guint first = 0; first < points->len;) {
        const double *a = &g_array_index(points, double, first), *b = a + 3, *c = a + 6;
        bool square = first + 12 <= points->len;
        for (int axis = 0; square && axis < 3; axis++)
            square = fabs(a[9 + axis] + a[axis] - b[axis] - c[axis]) < 1e-12;
        for (int i = 0; i < 3; i++)
            flux += a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]) /
                    (square ? 1 : 2);
        first += square ? 12 : 9;
    }
    assert_near(flux, 3, 1e-12);
}

static void series_go_by_time_and_names_stay_text(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sample_sandbox(2);
    sandbox_succeed(box, 1, "riffle export volume box.msh mean.pyfrs early.pyfrs 'a&%s.pvd'");
    g_autofree char *series = sandbox_read(box, "a&%s.pvd"),
                    *mean = sandbox_read(box, "a&%s-0001.vtu");
    assert_matches(series,
                   "\"0.5\" file=\"a&amp;%s-0000.vtu\".*\"10.0\" file=\"a&amp;%s-0001.vtu\"");
    assert_non_null(strstr(mean, "Name=\"avg-&lt;p&amp;&quot;q&quot;&gt;\""));
}

static void mistakes_are_explained_and_write_nothing(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"surface box.msh early.pyfrs o.vtu", "'volume' or 'boundary'"},
        {"volume box.msh early.pyfrs late.pyfrs", "ends in .vtu"},
        {"volume box.msh early.pyfrs late.pyfrs o.vtu", "must end in .pvd"},
        {"volume box.msh early.pyfrs o.vtu wall", "'wall' follows the output"},
        {"volume box.msh early.pyfrs absent.pyfrs o.pvd", "absent.pyfrs: No such file"},
        {"boundary box.msh early.pyfrs wall o.vtu", "names come after the output"},
        {"volume box.msh late.pyfrs mean.pyfrs o.pvd", "both at t = 10"},
        {"volume box.msh early.pyfrs absent/o.vtu", "cannot write absent/o.vtu"},
        {"volume box.msh early.pyfrs o.vtu -f vorticty", "did you mean 'vorticity'"},
        {"volume box.msh early.pyfrs o.vtu -k 0", "from 1 to 10"},
        {"volume box.msh early.pyfrs o.vtu -k 2 -d 2", "not both"},
        {"volume box.msh mean.pyfrs o.vtu -f q", "need a flow's state"},
        {"boundary box.msh early.pyfrs o.vtu wal", "did you mean 'wall'"},
    };
    g_autoptr(sandbox) box = sample_sandbox(2);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *command = g_strconcat("riffle export ", cases[i][0], NULL);
        sandbox_refuse(box, 1, command, cases[i][1]);
    }
    g_auto(GStrv) written = sandbox_list(box, "o*"), hidden = sandbox_list(box, ".riffle*");
    assert_true(!*written && !*hidden);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_cells_fill_each_shape),
        cmocka_unit_test(lagrange_cells_use_each_node_once),
        cmocka_unit_test(points_carry_the_flow),
        cmocka_unit_test(gradients_and_temperature_are_given),
        cmocka_unit_test(boundary_faces_look_outwards),
        cmocka_unit_test(series_go_by_time_and_names_stay_text),
        cmocka_unit_test(mistakes_are_explained_and_write_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
