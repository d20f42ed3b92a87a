/* How solutions reach the disk, and how a change on the disk is noticed. The program has its own
 * pwrite and fsync, which watch the library's calls. */
#include "base/voice.h"
#include "io/h5.h"
#include "support/sandbox.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TOTAL = 12, FIELDS = 4, POINTS = 4, ROW = FIELDS * POINTS };

static struct {
    bool writes;
    int guarded, bare;
    const char *name; /* of a file that is being written */
    ino_t named_in;   /* the last folder that was flushed with that name in place */
} watch;

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    if (watch.writes) {
        g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
        int other = open(path, O_WRONLY);
        struct flock range = {.l_type = F_WRLCK, .l_start = offset, .l_len = (off_t)n};
        struct flock others = range;
        bool locked = fcntl(other, F_OFD_GETLK, &range) == 0 && range.l_type == F_WRLCK;
        bool ours = fcntl(fd, F_OFD_GETLK, &others) == 0 && others.l_type == F_UNLCK;
        ++*(locked && ours ? &watch.guarded : &watch.bare);
        close(other);
    }
    return syscall(SYS_pwrite64, fd, buf, n, offset);
}

int fsync(int fd)
{
    struct stat facts;
    if (watch.name && fstat(fd, &facts) == 0 && S_ISDIR(facts.st_mode) &&
        faccessat(fd, watch.name, F_OK, 0) == 0)
        watch.named_in = facts.st_ino;
    return (int)syscall(SYS_fsync, fd);
}

/* The ranks take the elements in turn, so they share every page. */
static void save(const comm *world, const char *path, bool single)
{
    g_autoptr(solution_header) header = solution_header_new();
    header->mesh_uuid = g_strdup("00000000-0000-0000-0000-000000000001");
    header->prefix = g_strdup("soln");
    header->fields = g_strsplit("rho rhou rhov E", " ", -1);
    header->config = g_strdup("[solver]\norder = 1\n");
    header->single = single;
    g_ptr_array_add(header->history, g_strdup("[solver]\norder = 2\n"));
    g_key_file_set_double(header->stats, SOLUTION_CLOCK, "tcurr", 0.1 + 0.2);
    solution_header_set_array(header, "intg/pi", (double[]){1e-3, 0.7}, 2);
    solution_header_set_array(header, "plugins/writer", (double[]){0, 1, 2, 3}, 4);

    int64_t elements[TOTAL];
    double values[TOTAL][ROW];
    size_t count = 0;
    for (int element = world->rank; element < TOTAL; element += world->size, count++) {
        elements[count] = element;
        for (int i = 0; i < ROW; i++)
            values[count][i] = element + i / 17.0;
    }
    g_autoptr(dense) points = shape_nodes(SHAPE_QUAD, 1);
    solution_block blocks[SHAPE_ELEMENT_TYPES] = {
        [SHAPE_QUAD] = {TOTAL, points, count, elements, .values = *values}};
    solution_writer *writer = solution_write_begin(world, path, header, blocks, NULL);
    assert_non_null(writer);
    watch.writes = world->size > 1;
    solution_write(writer);
    watch.writes = false;
    assert_true(solution_write_commit(writer, NULL));
}

static GString *warnings;

static void note_warning(voice_tone tone G_GNUC_UNUSED, const char *text, void *user G_GNUC_UNUSED)
{
    g_string_append(warnings, text);
}

/* All that a restart would take from the file, as text, or NULL if it is refused. */
static char *load(const char *path)
{
    g_string_truncate(warnings, 0);
    g_autoptr(solution_reader) reader = solution_open(path, NULL);
    int64_t rows[TOTAL];
    double values[TOTAL * ROW];
    for (int i = 0; i < TOTAL; i++)
        rows[i] = TOTAL - 1 - i;
    if (!reader || !solution_read(reader, SHAPE_QUAD, rows, TOTAL, FIELDS, values, NULL))
        return NULL;
    solution_warn_of_changed_header(reader);
    solution_warn_of_changed_values(reader, &COMM_ALONE);

    const solution_header *header = reader->header;
    g_autofree char *stats = g_key_file_to_data(header->stats, NULL, NULL);
    GString *all = g_string_new(stats);
    g_string_append(g_string_append(all, header->config), header->mesh_uuid);
    for (guint i = 0; i + 1 < header->history->len; i++)
        g_string_append(all, header->history->pdata[i]);
    const char *const arrays[] = {"intg/pi", "plugins/writer"};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        const GArray *array = g_hash_table_lookup(header->arrays, arrays[i]);
        for (guint k = 0; array && k < array->len; k++)
            g_string_append_printf(all, " %a", g_array_index(array, double, k));
    }
    for (int i = 0; i < 2 * POINTS; i++)
        g_string_append_printf(all, " %a", reader->types[SHAPE_QUAD].points->values[i]);
    for (int i = 0; i < TOTAL * ROW; i++)
        g_string_append_printf(all, " %a", values[i]);
    return g_string_free(all, false);
}

static void flip(const char *path, off_t offset, int bit)
{
    int descriptor = open(path, O_RDWR);
    uint8_t byte = 0;
    assert_int_equal(pread(descriptor, &byte, 1, offset), 1);
    byte ^= 1U << bit;
    assert_int_equal(pwrite(descriptor, &byte, 1, offset), 1);
    close(descriptor);
}

static void no_flipped_bit_changes_a_restart_in_silence(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, "a.pyfrs");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int single = 0; single < 2; single++) {
        save(&COMM_ALONE, path, single);
        g_autofree char *whole = load(path);
        assert_string_equal(warnings->str, "");
        struct stat facts;
        assert_int_equal(stat(path, &facts), 0);

        int refused = 0, warned = 0, harmless = 0;
        for (off_t offset = 0; offset < facts.st_size; offset += g_rand_int_range(random, 1, 24)) {
            int bit = g_rand_int_range(random, 0, 8);
            flip(path, offset, bit);
            g_autofree char *flipped = load(path);
            flip(path, offset, bit);
            if (flipped && !warnings->len)
                assert_string_equal(flipped, whole);
            ++*(!flipped ? &refused : warnings->len ? &warned : &harmless);
        }
        print_message("%d refused, %d warned of, %d harmless\n", refused, warned, harmless);
        assert_true(refused > 0 && warned > 0);
    }
}

static void
an_edited_file_is_read_with_a_warning_unless_it_has_no_checksums(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, "a.pyfrs");
    save(&COMM_ALONE, path, false);
    h5_id file = h5_open_to_write(path, NULL), values = H5Dopen2(file, "soln/p1-quad", H5P_DEFAULT);
    double row[ROW];
    assert_true(h5_read_rows(values, H5T_NATIVE_DOUBLE, 2, 1, row, NULL));
    assert_true(h5_write_rows(values, H5T_NATIVE_DOUBLE, 7, 1, row, NULL));
    h5_release(values);
    H5Ldelete(file, "config", H5P_DEFAULT);
    assert_true(h5_write_string(file, "config", "edited", NULL) && h5_finish(&file, NULL));
    g_autofree char *edited = load(path);
    assert_matches(edited, "edited");
    assert_matches(warnings->str, "^WARNING: .*a.pyfrs.*checksum.*config.*\nWARNING.*element 7,");

    file = h5_open_to_write(path, NULL);
    assert_true(H5Ldelete(file, "checksums", H5P_DEFAULT) >= 0 && h5_finish(&file, NULL));
    g_autofree char *bare = load(path);
    assert_string_equal(bare, edited);
    assert_string_equal(warnings->str, "");
}

/* PyFR's merge rewrites the stats and the values, and copies the rest. */
static void a_merge_by_pyfr_is_not_taken_for_damage(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, "a.pyfrs");
    save(&COMM_ALONE, path, false);
    h5_id file = h5_open_to_write(path, NULL);
    assert_true(H5Lmove(file, "soln", file, "tavg", H5P_DEFAULT, H5P_DEFAULT) >= 0);
    H5Ldelete(file, "stats", H5P_DEFAULT);
    assert_true(h5_write_string(file, "stats",
                                "[data]\nprefix = tavg\nfields = a,b,c,d\n"
                                "[tavg]\nrange = [(0, 2)]\nmerged-from = [(0, 1), (1, 2)]\n",
                                NULL) &&
                h5_finish(&file, NULL));
    g_autofree char *merged = load(path);
    assert_non_null(merged);
    assert_string_equal(warnings->str, "");
}

static void ranks_write_under_a_lock_what_one_would(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new();
    g_autofree char *folder = g_shell_quote(g_getenv("RIFFLE_BUILD_DIR"));
    g_autofree char *command = g_strconcat(folder, "/tests/io/test_durable shared.pyfrs", NULL);
    sandbox_succeed(box, 3, command);

    g_autofree char *shared = sandbox_path(box, "shared.pyfrs"),
                    *alone = sandbox_path(box, "a.pyfrs");
    save(&COMM_ALONE, alone, false);
    g_autofree char *expected = load(alone), *found = load(shared);
    assert_string_equal(found, expected);
    assert_string_equal(warnings->str, "");
}

static void the_folder_that_gains_the_name_is_flushed(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) box = sandbox_new(), store = sandbox_new();
    g_autofree char *link = sandbox_path(box, "link.pyfrs"),
                    *target = sandbox_path(store, "a.pyfrs");
    assert_int_equal(symlink(target, link), 0);
    watch.name = "a.pyfrs";
    save(&COMM_ALONE, link, false);
    watch.name = NULL;
    struct stat facts;
    assert_int_equal(stat(store->folder, &facts), 0);
    assert_int_equal(watch.named_in, facts.st_ino);
}

static int save_on_ranks(const char *path)
{
    comm world;
    if (!comm_start(&world, NULL))
        return 1;
    save(&world, path, false);
    comm_stop(&world);
    return watch.bare > 0 || watch.guarded == 0;
}

int main(int argc, char **argv)
{
    if (argc == 2)
        return save_on_ranks(argv[1]);
    warnings = g_string_new(NULL);
    voice_use((voice){note_warning, NULL});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_flipped_bit_changes_a_restart_in_silence),
        cmocka_unit_test(an_edited_file_is_read_with_a_warning_unless_it_has_no_checksums),
        cmocka_unit_test(a_merge_by_pyfr_is_not_taken_for_damage),
        cmocka_unit_test(ranks_write_under_a_lock_what_one_would),
        cmocka_unit_test(the_folder_that_gains_the_name_is_flushed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
