/* Tables as people save them, and users' text in those that Riffle writes. */
#include "export/table.h"
#include "results/lattice.h"

#include "support/sandbox.h"

#include <string.h>

static lattice *read_points(const char *bytes, size_t size, GError **error)
{
    g_autoptr(sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, "taps.csv");
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    return lattice_read(path, 0, 2, error);
}

static void assert_points(const char *bytes, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(lattice) list = read_points(bytes, size, &error);
    assert_string_equal(error ? error->message : "", "");
    assert_int_equal(list->points->rows, 2);
    assert_near(relative_difference((double[]){0.5, -0.25, 3, 1}, list->points->values, 4), 0, 0);
}

static void every_way_to_save_two_points_gives_them(void **state G_GNUC_UNUSED)
{
    const char *const files[] = {
        "0.5,-0.25\n3,1",
        "\xef\xbb\xbfx,y\r\n0.5,-0.25\r\n3,1\r\n",
        "x,y\r0.5,-0.25\r3,1\r",
        "sep=;\nx;y\n0,5;-0,25\n3;1\n;\n",
        "Taps of run 3,,\n,,\nx,y,\nm,m,\n0.5,-0.25,\n3,1,\n",
        "y (m)\tX [m]\n-0.25\t\t0.5\n1\t3\n",
        "# y x\n  -2.5D-1   5.0D-1\n% the last\n 1\t3\n",
        "\"name, in full\",\"x\",\"y\"\n\"tap \"\"1\"\", nose\",\"0.5\",\u22120.25\ntap 2,3,1\n",
        ",x,y,z\n0,0.5,-0.25,0\n1,3,1,0\n",
        "L\xe4nge,H\xf6he\n0.5, -0.25\n3, 1\n",
        "x,y\n0.5,-0.25\nx,y\n3,1\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_points(files[i], strlen(files[i]));

    gsize size = 0;
    g_autofree char *wide = g_convert(files[5], -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    assert_points(wide, size);
}

static void no_point_is_dropped_or_guessed(void **state G_GNUC_UNUSED)
{
    const char *const faults[][2] = {
        {"", "no rows"},
        {"x,y\n", "no rows"},
        {"0.1,0.2\n0.3\n", "taps.csv:2: this line has 1 cells"},
        {"0.1,0.2,0.3\n", "the mesh is 2D.*no headings x and y"},
        {"x,y,z\n0.1,0.2,0.3\n", "point 1 of .* has z = 0.3"},
        {"0.1,0.2\r\n0.1,O.2\r\n", "taps.csv:2: 'O.2' is not a number"},
        {"\"0,5\",\"0,25\"\n1,2\n", ":1: '0,5' is not a number; write decimals with a point"},
        {"x,y\n#N/A,1\n1,2\n", "point 1 has a coordinate that is not a finite number"},
        {"x,y\n1,2\n#DIV/0!,1\n", ":3: '#DIV/0!' is not a number"},
        {"0.1 0.2\n1,2\n3,4\n", ":2: this line has 2 cells"},
        {"x,y\n1,\n", "point 1 has a coordinate"},
        {"NACA 0012\n1 0\n", "point 1 .*start a remark with #"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_points(faults[i][0], strlen(faults[i][0]), &error));
        assert_matches(error->message, faults[i][1]);
    }
}

static void a_heading_stays_one_cell_of_text(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, "a.csv");
    g_autoptr(number_table) table = number_table_new();
    number_table_add_column(table, "avg-a,\"b\"");
    number_table_add_column(table, "=1+1");
    g_array_append_vals(table->values, (double[]){-1, 2}, 2);
    assert_true(number_table_write(table, path, ",", NULL));
    g_autofree char *text = sandbox_read(box, "a.csv");
    assert_string_equal(text, "\"avg-a,\"\"b\"\"\",'=1+1\n-1.0,2.0\n");
    g_autoptr(number_table) again = number_table_read(path, 0, NULL);
    assert_int_equal(number_table_find(again, "avg-a,\"b\""), 0);
}

static void only_a_table_of_the_same_kind_is_replaced(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, "a.csv");
    sandbox_write(box, "a.csv", "x,y,name\n0,1,nose\n");
    g_autoptr(number_table) table = number_table_new();
    number_table_add_axes(table, 2);
    for (int i = 0; i < 2; i++)
        assert_true(number_table_write(table, path, ",", NULL));
    g_autofree char *kept = sandbox_read(box, "a.csv.1");
    assert_string_equal(kept, "x,y,name\n0,1,nose\n");
    assert_false(sandbox_has(box, "a.csv.2"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_save_two_points_gives_them),
        cmocka_unit_test(no_point_is_dropped_or_guessed),
        cmocka_unit_test(a_heading_stays_one_cell_of_text),
        cmocka_unit_test(only_a_table_of_the_same_kind_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
