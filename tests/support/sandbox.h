/* A scratch folder in which tests run the real program. Names of files are relative to it, and
 * every helper fails the test if it cannot do its job. */
#ifndef TESTS_SUPPORT_SANDBOX_H
#define TESTS_SUPPORT_SANDBOX_H

#include "io/solution.h"
#include "support/check.h"

typedef struct {
    char *folder;
    GStrv environment; /* for the program; change it with g_environ_setenv */
    GPid child;        /* between sandbox_start and sandbox_wait */
    int status;        /* of the last run: its exit status, or minus the signal that ended it */
    char *out, *err;   /* what it printed */
} sandbox;

/* The folder has a link, `meshes`, to the project's own. */
sandbox *sandbox_new(void);
void sandbox_free(sandbox *box);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sandbox, sandbox_free)

/* Commands save their binaries, which pays where they build the same programs again and again. A
 * test whose programs are mostly new calls this first. */
void sandboxes_save_no_binaries(void);

/* Results of type char * are for the caller to g_free. */
char *sandbox_path(const sandbox *box, const char *name);
bool sandbox_has(const sandbox *box, const char *name);
char *sandbox_read(const sandbox *box, const char *name);
void sandbox_write(const sandbox *box, const char *name, const char *text);
/* Writes config_changed(text, changes). */
void sandbox_write_config(const sandbox *box, const char *name, const char *text,
                          const char *changes);
/* The sorted names in the folder that match a pattern such as "out-*.pyfrs". */
GStrv sandbox_list(const sandbox *box, const char *pattern);

/* Runs a command line, split as a shell would, in which the word `riffle` is the program that was
 * built. With more than one rank it runs under mpirun, or skips the test if built without MPI.
 * A run that has not ended after ten minutes is killed. Both return the status. */
void sandbox_start(sandbox *box, int ranks, const char *command);
int sandbox_wait(sandbox *box);
int sandbox_run(sandbox *box, int ranks, const char *command);

/* The command must exit with 0; or with 1 and exactly one message, which matches `expression`. */
void sandbox_succeed(sandbox *box, int ranks, const char *command);
void sandbox_refuse(sandbox *box, int ranks, const char *command, const char *expression);

/* The numbers under a heading of a CSV file, as doubles. */
GArray *sandbox_column(const sandbox *box, const char *name, const char *heading);

solution_reader *sandbox_open_solution(const sandbox *box, const char *name);
/* All of a solution's values as doubles: type after type, each [element][field][point]. */
GArray *sandbox_values(const sandbox *box, const char *name);
/* The relative_difference of two solutions of one shape. */
double sandbox_difference(const sandbox *a, const char *a_name, const sandbox *b,
                          const char *b_name);

#endif
