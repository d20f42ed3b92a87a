#include "config.h"

#include "support/sandbox.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_RUN_SECONDS = 600 };

static bool saves_binaries = true;

void sandboxes_save_no_binaries(void)
{
    saves_binaries = false;
}

sandbox *sandbox_new(void)
{
    sandbox *box = g_new0(sandbox, 1);
    box->folder = g_dir_make_tmp("riffle-test-XXXXXX", NULL);
    assert_non_null(box->folder);
    box->environment = saves_binaries
                           ? g_environ_unsetenv(g_get_environ(), "RIFFLE_CACHE")
                           : g_environ_setenv(g_get_environ(), "RIFFLE_CACHE", "off", true);

    assert_non_null(g_getenv("RIFFLE_SOURCE_DIR"));
    g_autofree char *meshes = g_build_filename(g_getenv("RIFFLE_SOURCE_DIR"), "meshes", NULL);
    g_autofree char *link = sandbox_path(box, "meshes");
    assert_int_equal(symlink(meshes, link), 0);
    return box;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return g_remove(path);
}

void sandbox_free(sandbox *box)
{
    nftw(box->folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(box->folder);
    g_strfreev(box->environment);
    g_free(box->out);
    g_free(box->err);
    g_free(box);
}

char *sandbox_path(const sandbox *box, const char *name)
{
    return g_build_filename(box->folder, name, NULL);
}

bool sandbox_has(const sandbox *box, const char *name)
{
    g_autofree char *path = sandbox_path(box, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *sandbox_read(const sandbox *box, const char *name)
{
    g_autofree char *path = sandbox_path(box, name);
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        fail_msg("cannot read %s", path);
    return text;
}

void sandbox_write(const sandbox *box, const char *name, const char *text)
{
    g_autofree char *path = sandbox_path(box, name);
    assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
}

void sandbox_write_config(const sandbox *box, const char *name, const char *text,
                          const char *changes)
{
    g_autofree char *changed = config_changed(text, changes);
    sandbox_write(box, name, changed);
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

GStrv sandbox_list(const sandbox *box, const char *pattern)
{
    g_autoptr(GDir) listing = g_dir_open(box->folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(listing));)
        if (g_pattern_match_simple(pattern, name))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

static int open_capture(const sandbox *box, const char *name)
{
    g_autofree char *path = sandbox_path(box, name);
    int file = g_open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    assert_true(file >= 0);
    return file;
}

static void set_deadline(void *unused)
{
    (void)unused;
    alarm(LONGEST_RUN_SECONDS);
}

void sandbox_start(sandbox *box, int ranks, const char *command)
{
#ifndef WITH_MPI
    if (ranks > 1)
        skip();
#endif
    /* Open MPI would give the ranks only the first of several drivers. */
    const char *drivers = g_getenv("OCL_ICD_FILENAMES");
    g_autofree char *quoted = drivers ? g_shell_quote(drivers) : NULL;
    /* Open MPI leaks from components that it unloads, so no suppression can name them. */
    g_autofree char *line =
        ranks > 1 ? g_strdup_printf("mpirun --allow-run-as-root --oversubscribe --bind-to none "
                                    "--mca mpi_yield_when_idle 1 -x LSAN_OPTIONS=detect_leaks=0 "
                                    "%s%s -n %d %s",
                                    quoted ? "-x OCL_ICD_FILENAMES=" : "", quoted ? quoted : "",
                                    ranks, command)
                  : g_strdup(command);
    g_auto(GStrv) words = NULL;
    assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    for (char **word = words; *word; word++)
        if (g_str_equal(*word, "riffle")) {
            g_free(*word);
            *word = g_build_filename(g_getenv("RIFFLE_BUILD_DIR"), "riffle", NULL);
        }

    int out = open_capture(box, ".stdout"), err = open_capture(box, ".stderr");
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_fds(box->folder, words, box->environment,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, set_deadline, NULL,
                                &box->child, -1, out, err, &error))
        fail_msg("%s", error->message);
    close(out);
    close(err);
}

int sandbox_wait(sandbox *box)
{
    int status = 0;
    assert_int_equal(waitpid(box->child, &status, 0), box->child);
    box->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    g_free(box->out);
    g_free(box->err);
    box->out = sandbox_read(box, ".stdout");
    box->err = sandbox_read(box, ".stderr");
    return box->status;
}

int sandbox_run(sandbox *box, int ranks, const char *command)
{
    sandbox_start(box, ranks, command);
    return sandbox_wait(box);
}

void sandbox_succeed(sandbox *box, int ranks, const char *command)
{
    if (sandbox_run(box, ranks, command) != 0)
        fail_msg("'%s' gave status %d:\n%s", command, box->status, box->err);
}

void sandbox_refuse(sandbox *box, int ranks, const char *command, const char *expression)
{
    if (sandbox_run(box, ranks, command) != 1)
        fail_msg("'%s' gave status %d:\n%s", command, box->status, box->err);
    g_auto(GStrv) messages = g_regex_split_simple("^riffle: ", box->err, G_REGEX_MULTILINE, 0);
    if (g_strv_length(messages) != 2)
        fail_msg("'%s' did not give one message:\n%s", command, box->err);
    assert_matches(messages[1], expression);
}

GArray *sandbox_column(const sandbox *box, const char *name, const char *heading)
{
    g_autofree char *text = sandbox_read(box, name);
    g_auto(GStrv) rows = g_strsplit(g_strchomp(text), "\n", -1);
    g_auto(GStrv) headings = g_strsplit(rows[0], ",", -1);
    guint column = 0;
    while (headings[column] && !g_str_equal(headings[column], heading))
        column++;
    if (!headings[column])
        fail_msg("%s has no column %s", name, heading);

    GArray *numbers = g_array_new(false, false, sizeof(double));
    for (char **row = rows + 1; *row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, ",", -1);
        assert_int_equal(g_strv_length(cells), g_strv_length(headings));
        char *end = NULL;
        double number = g_ascii_strtod(cells[column], &end);
        assert_true(end != cells[column] && !*end);
        g_array_append_val(numbers, number);
    }
    return numbers;
}

solution_reader *sandbox_open_solution(const sandbox *box, const char *name)
{
    g_autofree char *path = sandbox_path(box, name);
    g_autoptr(GError) error = NULL;
    solution_reader *reader = solution_open(path, &error);
    if (!reader)
        fail_msg("%s", error->message);
    return reader;
}

GArray *sandbox_values(const sandbox *box, const char *name)
{
    g_autoptr(solution_reader) reader = sandbox_open_solution(box, name);
    GArray *values = g_array_new(false, false, sizeof(double));
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        int64_t count = reader->types[type].total;
        if (!count)
            continue;
        g_autofree int64_t *rows = g_new(int64_t, count);
        for (int64_t i = 0; i < count; i++)
            rows[i] = i;
        guint first = values->len;
        g_array_set_size(values,
                         first + count * reader->field_count * reader->types[type].points->rows);
        g_autoptr(GError) error = NULL;
        if (!solution_read(reader, type, rows, count, reader->field_count,
                           &g_array_index(values, double, first), &error))
            fail_msg("%s", error->message);
    }
    return values;
}

double sandbox_difference(const sandbox *a, const char *a_name, const sandbox *b,
                          const char *b_name)
{
    g_autoptr(GArray) first = sandbox_values(a, a_name);
    g_autoptr(GArray) second = sandbox_values(b, b_name);
    assert_int_equal(first->len, second->len);
    return relative_difference((double *)first->data, (double *)second->data, first->len);
}
