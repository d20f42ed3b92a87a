/* Shapes, STL surfaces, and the command that stores those in a mesh. */
#include "config/solid.h"
#include "io/pyfrm_regions.h"

#include "support/cases.h"

#include <string.h>

static void shapes_hold_what_they_should(void **state G_GNUC_UNUSED)
{
    const struct {
        const char *text;
        int dims;
        double inside[3], outside[3];
    } cases[] = {
        {"box((0, 0), (2, 1))", 2, {2, 1}, {2.001, 1}},
        {"box([0, 0], [2, 1],)", 3, {1, 1, -1e9}, {1, -0.1, 0}},
        {"box((0, 0, 0), (2, 1, 1))", 3, {1, 1, 1}, {1, 1, 1.1}},
        {"box((1, 0), (2, 0.1), rot=90)", 2, {-0.05, 1.5}, {0.05, -1.5}},
        /* About x it takes y to z, about y then z to x, and about z then x to y. */
        {"sphere((0, 5, 1), 0.1, rot = (90, 90, 90))", 3, {1, 5, 0}, {0, 5, 1}},
        {"sphere((5, 0, 0), 0.1, rot=(0, 90, 0))", 3, {0, 0, -5}, {0, 0, 5}},
        {"sphere((1, -1), 5e-1)", 2, {1.3, -1.39}, {1.3, -1.41}},
        {"ellipsoid((0, 0, 1), 1, 2, 3)", 3, {0, 1.5, 2.9}, {0, 1.5, 3.1}},
        {"cylinder((0, 0, 0), (1, 1, 0), 0.5)", 3, {0.9, 1, 0.49}, {1.1, 1, 0}},
        {"cone((0, 0, 0), (0, 0, 2), 1)", 3, {0.49, 0, 1}, {0.51, 0, 1}},
        {"conical_frustum((0, 0), (2, 0), 1, 3)", 2, {1, -1.99}, {1, -2.01}},
        {"box((0, 0), (3, 3)) - sphere((1, 1), 1) + sphere((1, 1), 0.2)", 2, {1, 1}, {1.5, 1}},
        {"box((0, 0), (3, 3)) -\n(sphere((1, 1), 1) + sphere((1, 1), 0.2))", 2, {3, 3}, {1, 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(solid) body = solid_parse(cases[i].text, cases[i].dims, NULL);
        if (!body || !solid_contains(body, cases[i].inside) ||
            solid_contains(body, cases[i].outside))
            fail_msg("%s", cases[i].text);
    }
}

static void mistakes_in_shapes_are_explained(void **state G_GNUC_UNUSED)
{
    g_autofree char *deep = g_strnfill(100000, '(');
    const char *const cases[][2] = {
        {"bocks((0, 0), (1, 1))", "expected a shape.*box"},
        {"box((0, 0), (1, 1)", "expected '\\)' at the end"},
        {"box((0, 2), (1, 1))", "must be its lowest, but in y"},
        {"box((0, 0), (1, 1), 1, 1, 1, 1, 1)", "box takes"},
        {"box((0, 0, 0, 0), (1, 1))", "at most three"},
        {"box((0, 0), (1, L))", "expected a number before 'L"},
        {"box((0, 0), (1, 1), rot=30)", "three angles"},
        {"box((0, 0), (1, 1)) * box((0, 0), (1, 1))", "expected \\+ or -"},
        {"sphere((0, 0), 1)", "sphere takes .*x, y, z"},
        {"sphere((0, 0, 0), -1)", "above zero"},
        {"cone((1, 1, 1), (1, 1, 1), 1)", "ends of a cone must differ"},
        {"box((0, 0), (1, 0,5))", "2 and 3 coordinates"},
        {"stl(wing)", "a name in quotes"},
        {"stl()", "a name in quotes"},
        {"stl('wing)", "expected '''"},
        {deep, "nest more than"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(solid_parse(cases[i][0], 3, &error));
        assert_matches(error->message, cases[i][1]);
    }
}

/* The surface |x| + |y| + |z| = size. */
static void add_octahedron(GArray *facets, float size)
{
    for (int octant = 0; octant < 8; octant++) {
        facet f = {0};
        for (int d = 0; d < 3; d++)
            f.corners[d][d] = octant >> d & 1 ? size : -size;
        g_array_append_val(facets, f);
    }
}

static GArray *hollow_octahedron(void)
{
    GArray *facets = g_array_new(false, false, sizeof(facet));
    add_octahedron(facets, 8);
    add_octahedron(facets, 4);
    return facets;
}

static void rays_through_edges_and_corners_count_once(void **state G_GNUC_UNUSED)
{
    g_autoptr(GArray) facets = hollow_octahedron();
    assert_true(facets_are_closed(facets));
    g_autoptr(shell) surface = shell_new(facets);
    for (int i = 0; i < 19 * 19 * 19; i++) {
        int row = i / 19 % 19, layer = i / (19 * 19);
        double x[3] = {i % 19 - 9, row - 9, layer - 9.5};
        double size = fabs(x[0]) + fabs(x[1]) + fabs(x[2]);
        assert_int_equal(shell_contains(surface, x), size > 4 && size < 8);
    }
    assert_false(facets_are_closed(g_array_set_size(facets, 14)));
}

static void write_text(const sandbox *box, const char *name, const GArray *facets, guint count)
{
    g_autoptr(GString) text = g_string_new("solid the outer\r\n");
    for (guint i = 0; i < count; i++) {
        g_string_append(text, i == 8 ? "endsolid the outer\r\nsolid\r\n" : "");
        g_string_append(text, " facet normal 0 0 0\r\n  outer loop\r\n");
        for (int c = 0; c < 3; c++) {
            const float *x = g_array_index(facets, facet, i).corners[c];
            g_string_append_printf(text, "   vertex %e %g %g\r\n", x[0], x[1], x[2]);
        }
        g_string_append(text, "  endloop\r\n endfacet\r\n");
    }
    sandbox_write(box, name, g_string_append(text, "endsolid\r\n")->str);
}

static void write_binary(const sandbox *box, const char *name, const GArray *facets, size_t lost)
{
    char bytes[84 + 16 * 50] = {"solid, and yet binary"};
    bytes[80] = 16;
    for (guint i = 0; i < 16; i++)
        memcpy(bytes + 84 + 50 * i, &g_array_index(facets, facet, i), sizeof(facet));
    g_autofree char *path = sandbox_path(box, name);
    assert_true(g_file_set_contents(path, bytes, (gssize)(sizeof bytes - lost), NULL));
}

static void a_mesh_stores_surfaces(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = case_new(&(boxmesh){.shape = SHAPE_TET, .cells = {3}}, "[a]\n", NULL);
    g_autoptr(GArray) facets = hollow_octahedron();
    write_text(box, "text.stl", facets, 16);
    write_text(box, "open.stl", facets, 7);
    write_binary(box, "binary.stl", facets, 0);
    write_binary(box, "short.stl", facets, 10);
    sandbox_write(box, "quads.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0\nendloop\n");

    sandbox_succeed(box, 1, "riffle import mesh.msh m.pyfrm");
    sandbox_succeed(box, 1, "riffle region add m.pyfrm open.stl b");
    assert_matches(box->err, "open.stl is not closed");
    sandbox_succeed(box, 1, "riffle region add m.pyfrm open.stl c");
    sandbox_succeed(box, 1, "riffle region add m.pyfrm open.stl d");
    sandbox_succeed(box, 1, "riffle region add m.pyfrm binary.stl b");
    sandbox_succeed(box, 1, "riffle region add m.pyfrm text.stl a");
    sandbox_succeed(box, 1, "riffle region remove m.pyfrm d");

    sandbox_refuse(box, 1, "riffle region add m.pyfrm short.stl a", "short.stl: .*cut short");
    sandbox_refuse(box, 1, "riffle region add m.pyfrm quads.stl a", "quads.stl: line 5");
    sandbox_refuse(box, 1, "riffle region add m.pyfrm text.stl a/b", "only letters");
    sandbox_refuse(box, 1, "riffle region add mesh.msh text.stl a", "riffle import");
    sandbox_refuse(box, 1, "riffle region remove m.pyfrm d", "no region 'd'.* a, b, c");
    sandbox_refuse(box, 1, "riffle region add m.pyfrm text.stl", "usage");

    sandbox_succeed(box, 1, "riffle region list -s , m.pyfrm");
    assert_string_equal(box->out, "name,tris,closed\na,16,true\nb,16,true\nc,7,false\n");
    g_autofree char *path = sandbox_path(box, "m.pyfrm");
    for (int i = 0; i < 2; i++) {
        g_autoptr(GArray) stored = pyfrm_region_read(path, i ? "a" : "b", NULL);
        assert_memory_equal(stored->data, facets->data, 16 * sizeof(facet));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_hold_what_they_should),
        cmocka_unit_test(mistakes_in_shapes_are_explained),
        cmocka_unit_test(rays_through_edges_and_corners_count_once),
        cmocka_unit_test(a_mesh_stores_surfaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
