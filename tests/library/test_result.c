/* Solution files as arrays, and as a grid. */
#include "library/program.h"

#include <unistd.h>

static riffle_result *result_of(const sandbox *box, const char *solution)
{
    assert_int_equal(chdir(box->folder), 0);
    riffle_result_desc desc = {sizeof desc, .mesh.name = "mesh.msh", .solution.name = solution};
    riffle_result *result = NULL;
    assert_ok(riffle_result_open(&desc, &result));
    return result;
}

static riffle_layout layout_of(const riffle_result *result)
{
    riffle_layout layout = {.size = sizeof layout};
    assert_ok(riffle_result_get_layout(result, &layout));
    return layout;
}

static GArray *coordinates_of(const riffle_result *result)
{
    GArray *places = numbers_new(2 * layout_of(result).point_count);
    assert_ok(riffle_result_get_coordinates(result, NUMBERS(places), places->len));
    return places;
}

static void a_result_is_laid_out_as_its_case(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(
        "soln-plugin-writer-part/dt-out=0.05\nsoln-plugin-writer-part/basename=part-{n}\n"
        "soln-plugin-writer-part/region=lid");
    g_autoptr(riffle_flow) flow = program_open(box, (riffle_flow_desc){0});
    assert_ok(riffle_flow_run(flow, 0.05));
    g_autoptr(GArray) u = program_state(flow, RIFFLE_CONSERVATIVE), x = numbers_new(u->len / 2);
    assert_ok(riffle_flow_get_coordinates(flow, NUMBERS(x), x->len));

    g_autoptr(riffle_result) whole = result_of(box, "out-1.pyfrs");
    g_autoptr(GArray) values = numbers_new(u->len), places = coordinates_of(whole);
    double time = 0;
    assert_ok(riffle_result_get_time(whole, &time));
    assert_near(time, 0.05, 0);
    assert_ok(riffle_result_get_values(whole, NUMBERS(values), values->len));
    assert_near(numbers_difference(u, values), 0, 0);
    assert_near(numbers_difference(x, places), 0, 0);
    assert_string_equal(layout_of(whole).variables[1], "rhou");

    g_autoptr(riffle_result) part = result_of(box, "part-1.pyfrs");
    g_autoptr(GArray) some = coordinates_of(part);
    riffle_layout few = layout_of(part), all = layout_of(whole);
    assert_in_range(few.point_count, 1, all.point_count / 3);
    for (const riffle_block *b = few.blocks; b < few.blocks + few.block_count; b++) {
        const riffle_block *same = all.blocks + !g_str_equal(all.blocks->shape, b->shape);
        for (size_t e = 0; e < b->elements; e++)
            assert_memory_equal(NUMBERS(some) + 2 * (b->first_point + e * b->points),
                                NUMBERS(x) + 2 * (same->first_point + b->numbers[e] * b->points),
                                2 * b->points * sizeof(double));
    }
}

static double area_of(const riffle_vtk *grid, size_t cell)
{
    const int64_t *corners = grid->connectivity + grid->offsets[cell];
    int64_t count = grid->offsets[cell + 1] - grid->offsets[cell];
    double area = 0;
    for (int64_t c = 0; c < count; c++) {
        const double *a = grid->points + 3 * corners[c],
                     *b = grid->points + 3 * corners[(c + 1) % count];
        area += (a[0] * b[1] - a[1] * b[0]) / 2;
    }
    return area;
}

static const double *field_of(const riffle_vtk *grid, const char *name, size_t components)
{
    for (size_t i = 0; i < grid->field_count; i++)
        if (g_str_equal(grid->fields[i].name, name) && grid->fields[i].components == components)
            return grid->fields[i].values;
    fail_msg("there is no field %s", name);
    return NULL;
}

static void a_grid_covers_the_mesh_with_its_fields(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box =
        channel_new(TIME "tend=0.01\nsoln-ics/rho=1\nsoln-ics/u=0.1*y\nsoln-ics/v=0");
    sandbox_succeed(box, 1, RUN);
    g_autoptr(riffle_result) result = result_of(box, "out-0.pyfrs");
    assert_int_equal(unlink("out-0.pyfrs"), 0);

    riffle_vtk grid = {.size = sizeof grid};
    riffle_vtk_desc desc = {sizeof desc, .divisions = 2, .field_count = 1,
                            .fields = (const char *[]){"vorticity"}};
    assert_ok(riffle_result_get_vtk(result, &desc, &grid));
    double area = 0;
    for (size_t cell = 0; cell < grid.cell_count; cell++)
        area += area_of(&grid, cell);
    assert_near(area, 4 * G_PI * G_PI, 1e-12);
    const double *velocity = field_of(&grid, "Velocity", 3),
                 *curl = field_of(&grid, "Vorticity", 3);
    for (size_t p = 0; p < grid.point_count; p++) {
        assert_near(velocity[3 * p], 0.1 * grid.points[3 * p + 1], 1e-13);
        assert_near(curl[3 * p + 2], -0.1, 1e-12);
    }

    size_t linear_cells = grid.cell_count;
    assert_ok(riffle_result_get_vtk(result, NULL, &grid));
    assert_int_equal(grid.cell_count, linear_cells / 4);
    assert_in_range(grid.cell_types[0], 69, 70);
    assert_null(grid.boundaries);

    desc = (riffle_vtk_desc){sizeof desc, .boundary_count = 2,
                             .boundaries = (const char *[]){"lid", "floor"}};
    assert_ok(riffle_result_get_vtk(result, &desc, &grid));
    assert_int_equal(grid.cell_count, 12);
    for (size_t cell = 0; cell < grid.cell_count; cell++)
        assert_near(grid.points[3 * grid.connectivity[grid.offsets[cell]] + 1],
                    grid.boundaries[cell] ? -G_PI : G_PI, 1e-12);

    desc.boundaries = (const char *[]){"lid", "flor"};
    assert_refused(riffle_result_get_vtk(result, &desc, &grid), "no boundary 'flor'");
    desc = (riffle_vtk_desc){sizeof desc, .order = SIZE_MAX};
    assert_refused(riffle_result_get_vtk(result, &desc, &grid), "up to 10");

    g_autoptr(sandbox) other = drawn_new(NULL);
    g_autofree char *bytes = NULL;
    riffle_result_desc stray = {sizeof stray, program_bytes(other, "mesh.msh", &bytes),
                                .solution.name = "out-1.pyfrs"};
    riffle_result *none = result;
    assert_refused(riffle_result_open(&stray, &none), "out-1.pyfrs.*mesh");
    assert_null(none);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_result_is_laid_out_as_its_case),
        cmocka_unit_test(a_grid_covers_the_mesh_with_its_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
