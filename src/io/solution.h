/* Solution files (.pyfrs), written in PyFR 3.1's format 1 and read in format 2 as well. Values are
 * doubles in memory, laid out [element][field][point]. A rank handles only its own elements, in any
 * order. */
#ifndef RIFFLE_IO_SOLUTION_H
#define RIFFLE_IO_SOLUTION_H

#include "base/comm.h"
#include "element/shape.h"

/* Everything in a file but the fields. It owns its members. */
typedef struct {
    char *mesh_uuid;
    char *prefix;       /* "soln", or "tavg" for time averages */
    GStrv fields;       /* for "soln": the conservative variables, and then any gradients */
    bool single;        /* stored as float32 */
    char *config;       /* text; PyFR needs `order` and each type's `soln-pts` to be in it */
    GPtrArray *history; /* the texts of the configs that led here; `config` is added if new */
    GKeyFile *stats;    /* `tcurr` under SOLUTION_CLOCK, and so on; [data] is filled in for you */
    GHashTable *arrays; /* small datasets: a path such as "intg/pi" to a GArray of doubles */
    GHashTable *texts;  /* from a name to a text: the files of a user's equation system */
} solution_header;

#define SOLUTION_CLOCK "solver-time-integrator"
#define SOLUTION_TEXT_NAMES "system/names"
#define SOLUTION_TEXTS "system/texts"

/* Has an empty history, stats, arrays and texts; the rest is for the caller to set. */
solution_header *solution_header_new(void);
void solution_header_free(solution_header *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(solution_header, solution_header_free)

/* False for averages, which may hold NaNs: a function of them can be undefined at a few points. */
bool solution_is_state(const solution_header *header);

/* Copies an array in. Paths start with "intg/" or "plugins/", which is where readers look. */
void solution_header_set_array(solution_header *header, const char *path, const double *values,
                               size_t count);

/* Reading. Each rank opens the file for itself; only one call here is collective. */

typedef struct {
    int64_t total; /* elements in the file; 0 if it has none of this type */
    int order;
    dense *points;  /* the reference points that the values are at */
    GArray *subset; /* for part of a mesh, the int64_t element number of each row; else NULL */
} solution_type;

static inline int64_t solution_element(const solution_type *held, int64_t row)
{
    return held->subset ? g_array_index(held->subset, int64_t, row) : row;
}

typedef struct solution_audit solution_audit;

typedef struct {
    char *path;
    solution_header *header;
    int field_count;
    double time;
    solution_type types[SHAPE_ELEMENT_TYPES];
    int64_t file, version; /* private, as is the next */
    solution_audit *audit;
} solution_reader;

/* Checks all of the file but the values. */
solution_reader *solution_open(const char *path, GError **error);
void solution_close(solution_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(solution_reader, solution_close)

/* Refuses a file that is for another mesh, given its UUID and its total of each element type. */
bool solution_check_mesh(const solution_reader *reader, const char *mesh_uuid,
                         const int64_t totals[SHAPE_ELEMENT_TYPES], GError **error);

/* Refuses a file whose fields do not start with the variables of the system `title`. */
bool solution_check_fields(const solution_reader *reader, char *const *variables, const char *title,
                           GError **error);

/* As solution_check_mesh, and also refuses averages and parts of a mesh, which no run can continue
 * from. */
bool solution_check_restart(const solution_reader *reader, const char *mesh_uuid,
                            const int64_t totals[SHAPE_ELEMENT_TYPES], GError **error);

/* Reads the first `field_count` fields of `count` rows (element numbers, unless the file is a
 * subset) into values[count][field_count][points]. A state must be finite; averages need not. */
bool solution_read(const solution_reader *reader, shape_type type, const int64_t *rows,
                   size_t count, int field_count, double *values, GError **error);

/* The levels of local time steps of some elements, by their numbers. False if the file has none. */
bool solution_read_levels(const solution_reader *reader, shape_type type, const int32_t *elements,
                          size_t count, uint8_t *levels);

/* A file that fails its checksums is read all the same, since people edit files on purpose. Each of
 * these voices a warning: the first after opening, and the second, which is collective, for the
 * rows that have been read. */
void solution_warn_of_changed_header(const solution_reader *reader);
void solution_warn_of_changed_values(const solution_reader *reader, const comm *world);

/* Writing, in three phases, so that the slow one can run beside the time steps. The file takes its
 * name only when it is whole and on the disk, and a failure leaves any older file as it was. */

typedef struct {
    int64_t total;           /* over all ranks; 0 if the mesh has none of this type */
    const dense *points;     /* needed on every rank unless the total is 0 */
    size_t count;            /* on this rank */
    const int64_t *elements; /* their numbers in the mesh */
    const double *values;    /* [count][field][point] */
    const uint8_t *levels;   /* [count], of local time steps */
    bool has_levels;         /* the same on every rank */
    /* For part of a mesh, and then on every rank: [count] numbers in the mesh. `elements` then has
     * rows of the file, and `total` counts those. */
    const int64_t *subset;
} solution_block;

typedef struct solution_writer solution_writer;

/* Collective. Lays the file out. Every rank gives the header's `fields` and `single`; the rest of
 * it is read on rank 0 alone. The header and points are not kept, but the blocks' elements and
 * values must last until solution_write returns. NULL on every rank, or on none. */
solution_writer *solution_write_begin(const comm *world, const char *path,
                                      const solution_header *header,
                                      const solution_block blocks[SHAPE_ELEMENT_TYPES],
                                      GError **error);

/* Writes this rank's values, refusing a state that is not finite. It uses neither HDF5 nor MPI, so
 * any thread may call it, and ranks may take turns. With one rank the file has its name when this
 * returns. The commit reports a failure; the result only tells a caller that wants to know early.
 */
bool solution_write(solution_writer *writer);

/* Collective, after solution_write has returned. Names the file, or removes it if any rank failed.
 * Frees the writer. */
bool solution_write_commit(solution_writer *writer, GError **error);

/* Collective. All three at once. */
bool solution_write_whole(const comm *world, const char *path, const solution_header *header,
                          const solution_block blocks[SHAPE_ELEMENT_TYPES], GError **error);

#endif
