/* What leaves a run by other ways than CSV and solution files: commands, and HDF5 tables. */
#include "export/table.h"
#include "io/h5_table.h"

#include "run/channel.h"
#include "support/cases.h"

#define ACTION WRITER "post-action="
#define FORCES "soln-plugin-fluidforce-floor/"
#define SAMPLES "soln-plugin-sampler/"
#define TABLES                                                                                     \
    FORCES "nsteps=2\n" FORCES "file=forces\n" SAMPLES "nsteps=5\n" SAMPLES                        \
           "file=samples\n" SAMPLES "samp-pts=[(0.5, 1), (2, -1), (0, 0.1)]\n"
#define IN_HDF5(section, name)                                                                     \
    section "file=all.h5\n" section "file-format=hdf5\n" section "file-dataset=" name "\n"
#define DATASETS TABLES IN_HDF5(FORCES, "wall/forces") IN_HDF5(SAMPLES, "samples")

static void assert_count(const sandbox *box, const char *pattern, guint count)
{
    g_auto(GStrv) names = sandbox_list(box, pattern);
    assert_int_equal(g_strv_length(names), count);
}

static void names_reach_a_command_as_text(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(WRITER "basename=a b'{{t}}$(c)*-{n}\n" ACTION
                                                "cp {soln} \"copy {n} at {t:.2f}\"");
    sandbox_succeed(box, 1, RUN);
    assert_count(box, "copy *", 5);
    assert_near(sandbox_difference(box, "a b'{t}$(c)*-3.pyfrs", box, "copy 3 at 0.15"), 0, 0);
}

static void one_rank_runs_it_as_a_program_alone(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(
        WRITER "post-action-mode=non-blocking\n" ACTION
               "sh -c 'sleep 0.05 && test -f \"$1\" && echo {n}`printenv OMPI_COMM_WORLD_SIZE` "
               ">>log' - {mesh}");
    sandbox_succeed(box, 3, RUN);
    g_autofree char *log = sandbox_read(box, "log");
    assert_string_equal(log, "0\n1\n2\n3\n4\n");
}

static void a_stored_command_runs_only_on_request(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(ACTION "touch done-{n}");
    sandbox_succeed(box, 1, RUN " --wall-time 1e-6");
    assert_matches(box->out, "riffle restart --post-action mesh.msh");
    sandbox_succeed(box, 1, RESTART "out-0.pyfrs");
    assert_matches(box->out, "Note: .*skipped, unless --post-action .*touch done");
    assert_count(box, "done-*", 1);
    sandbox_succeed(box, 1, RESTART "out-3.pyfrs --post-action");
    assert_true(sandbox_has(box, "done-4"));
}

static void a_failed_command_is_reported(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(ACTION "./absent {soln}");
    sandbox_refuse(box, 1, RUN, "no program './absent'");
    channel_write_config(box, "case.ini", ACTION "gzip -c {soln} >latest.gz");
    sandbox_refuse(box, 1, RUN, "no shell runs this, so '>latest.gz'");
    channel_write_config(box, "case.ini", ACTION "echo '|' && ls");
    sandbox_refuse(box, 1, RUN, "^[^|]*so '&&'[^|]*$");
    assert_count(box, "out-*", 0);
    channel_write_config(box, "case.ini", ACTION "test {n} != 1");
    sandbox_refuse(box, 1, RUN, "post-action: test exited with status 1");
    assert_count(box, "out-*", 2);
    channel_write_config(box, "case.ini", ACTION "false\n" WRITER "post-action-mode=non-blocking");
    sandbox_succeed(box, 1, RUN);
    assert_matches(box->err, "Warning: .*false exited with status 1");
}

/* NULL if there is no such dataset. */
static GArray *numbers_of(const sandbox *box, const char *name, int rank, hsize_t *dims)
{
    g_autofree char *path = sandbox_path(box, "all.h5");
    g_auto(h5_id) file = h5_open(path, NULL);
    g_auto(h5_id) dataset = H5Dopen2(file, name, H5P_DEFAULT);
    if (dataset < 0)
        return NULL;
    g_auto(h5_id) space = H5Dget_space(dataset);
    assert_int_equal(H5Sget_simple_extent_dims(space, dims, NULL), rank);
    GArray *numbers = g_array_new(false, false, sizeof(double));
    g_array_set_size(numbers, H5Sget_simple_extent_npoints(space));
    assert_true(h5_read_rows(dataset, H5T_NATIVE_DOUBLE, 0, dims[0], numbers->data, NULL));
    return numbers;
}

static size_t rows_of(const sandbox *box, const char *name, int rank)
{
    hsize_t dims[3] = {0};
    GArray *numbers = numbers_of(box, name, rank, dims);
    if (!numbers)
        return 0;
    g_array_unref(numbers);
    return dims[0];
}

/* As `riffle plot` takes them. */
static void assert_loads_alike(const sandbox *box, const char *dataset, const sandbox *csv,
                               const char *name)
{
    g_autofree char *source = sandbox_path(box, dataset), *path = sandbox_path(csv, name);
    g_autoptr(number_table) a = number_table_load(source, NULL), b = number_table_load(path, NULL);
    assert_true(a && b && a->values->len == b->values->len);
    for (guint i = 0; i < b->headings->len; i++)
        assert_string_equal(a->headings->pdata[i], b->headings->pdata[i]);
    assert_near(relative_difference(number_table_row(a, 0), number_table_row(b, 0), b->values->len),
                0, 1e-12);
}

static void assert_as_in_csv(const sandbox *box, const sandbox *csv)
{
    assert_loads_alike(box, "all.h5:wall/forces", csv, "forces.csv");
    assert_loads_alike(box, "all.h5:samples", csv, "samples.csv");
    hsize_t dims[3] = {0};
    g_autoptr(GArray) forces = numbers_of(box, "wall/forces", 2, dims);
    assert_true(dims[0] == 11 && dims[1] == 5);
    for (guint i = 0; i < forces->len; i++)
        assert_near(
            g_array_index(forces, double, i),
            case_cell(csv, "forces.csv", (char *[]){"t", "px", "py", "vx", "vy"}[i % 5], i / 5),
            1e-12);

    g_autoptr(GArray) times = numbers_of(box, "samples_t", 1, dims);
    g_autoptr(GArray) points = numbers_of(box, "samples_p", 2, dims);
    g_autoptr(GArray) samples = numbers_of(box, "samples", 3, dims);
    assert_true(dims[0] == 5 && dims[1] == 3 && dims[2] == 4);
    for (size_t row = 0; row < 15; row++) {
        assert_near(g_array_index(times, double, row / 3), case_cell(csv, "samples.csv", "t", row),
                    0);
        assert_near(g_array_index(points, double, row % 3 * 2 + 1),
                    case_cell(csv, "samples.csv", "y", row), 0);
        assert_near(g_array_index(samples, double, row * 4 + 1),
                    case_cell(csv, "samples.csv", "u", row), 1e-12);
    }
}

static void datasets_hold_what_csv_files_do_and_lose_nothing(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) csv = channel_new(TABLES), box = channel_new(DATASETS);
    sandbox_succeed(csv, 1, RUN);
    sandbox_succeed(box, 1, RUN);
    assert_as_in_csv(box, csv);

    sandbox_succeed(box, 1, RESTART "out-2.pyfrs");
    assert_as_in_csv(box, csv);
    assert_int_equal(rows_of(box, "wall/forces.1", 2) + rows_of(box, "samples.1_t", 1), 0);

    channel_write_config(box, "other.ini",
                         DATASETS TIME "tend=0.14\n" SAMPLES "nsteps=1\n" SAMPLES
                                       "samp-pts=[(0.5, 1), (2, -1), (0, 0.2)]");
    sandbox_succeed(box, 1, RESTART "out-2.pyfrs other.ini");
    assert_int_equal(rows_of(box, "wall/forces", 2), 8);
    assert_int_equal(rows_of(box, "wall/forces.1", 2), 5);
    assert_int_equal(rows_of(box, "samples", 3), 4);
    assert_int_equal(rows_of(box, "samples.1", 3), 5);

    sandbox_succeed(box, 3, RUN);
    assert_as_in_csv(box, csv);
    assert_int_equal(rows_of(box, "wall/forces.2", 2), 8);
    sandbox_refuse(box, 1, "riffle plot all.h5 a.svg", "name that as all.h5:DATASET");
    sandbox_refuse(box, 1, "riffle plot all.h5:forces a.svg", "all.h5: .*forces");
}

static void a_file_of_another_kind_is_left_alone(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = channel_new(DATASETS);
    sandbox_write(box, "all.h5", "notes\n");
    sandbox_refuse(box, 1, RUN, "all.h5.* not an HDF5 file");
    g_autofree char *text = sandbox_read(box, "all.h5");
    assert_string_equal(text, "notes\n");
    channel_write_config(box, "case.ini", DATASETS FORCES "file=old.pyfrs");
    sandbox_refuse(box, 1, RUN, "file: a table cannot go into a mesh or a solution");
    channel_write_config(box, "case.ini", DATASETS SAMPLES "file-dataset=wall");
    sandbox_refuse(box, 1, RUN, "would collide");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_reach_a_command_as_text),
        cmocka_unit_test(one_rank_runs_it_as_a_program_alone),
        cmocka_unit_test(a_stored_command_runs_only_on_request),
        cmocka_unit_test(a_failed_command_is_reported),
        cmocka_unit_test(datasets_hold_what_csv_files_do_and_lose_nothing),
        cmocka_unit_test(a_file_of_another_kind_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
