/* The flow solver as a library. Link with `pkg-config --libs riffle-flow`; docs/flow-library.md is
 * its manual.
 *
 * Rules that hold for every call unless its comment says otherwise:
 * - A structure with a `size` starts with it, and the caller sets it. In a descriptor, zero in any
 *   other member means the default, and nothing that it points to is needed after the call.
 * - On failure a call returns a status, sets its handle output to NULL, and leaves the reason in
 *   riffle_flow_error(). The library never prints, exits or catches a signal.
 * - What the library hands out is its own, and lasts until the handle is closed.
 * - A call blocks. One thread at a time may use a handle; separate handles need no locking.
 * - "Collective": every rank of the case makes the call with the same arguments, apart from its own
 *   arrays, and all get the same status.
 */
#ifndef RIFFLE_FLOW_H
#define RIFFLE_FLOW_H

#include <riffle/backend.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Calls and members are only ever appended, and each addition raises this. */
#define RIFFLE_FLOW_REVISION 1

typedef struct riffle_flow riffle_flow;
typedef struct riffle_result riffle_result;

/* The revision of the library that was loaded, and its release, such as "2.0". Thread: any. */
uint32_t riffle_flow_revision(void);
const char *riffle_flow_release(void);

/* Why this thread's last failed call failed. It lasts until the next one does. Thread: any. */
const char *riffle_flow_error(void);

/* ---- Inputs ---- */

/* The file `name`; or, if `bytes` is not NULL, a file's contents, which messages call `name`. */
typedef struct {
    const char *name;
    const void *bytes;
    size_t length;
} riffle_input;

/* Elements of one kind, or faces of one kind on one boundary. */
typedef struct {
    const char *shape;    /* "line", "tri", "quad", "tet", "pri", "pyr" or "hex" */
    const char *boundary; /* the faces' boundary, or "periodic_0_l" and so on; NULL for elements */
    size_t count, nodes_each;
    const int64_t *nodes; /* [count][nodes_each], from 0, in Gmsh's order */
} riffle_cells;

typedef struct {
    size_t size;
    size_t dims, node_count;
    const double *nodes; /* [node_count][dims] */
    size_t group_count;
    const riffle_cells *groups;
} riffle_mesh_desc;

typedef enum {
    RIFFLE_MESSAGE_REPORT, /* a line of what `riffle run` says of a case */
    RIFFLE_MESSAGE_WARNING
} riffle_message_kind;

/* Gets whole lines, without the last newline, on the calling thread, during a call. It must not
 * call the library. Reports come on rank 0 alone. */
typedef void riffle_listener(riffle_message_kind kind, const char *text, void *user);

/* Is asked between steps. Anything but 0, on any rank, makes the call return RIFFLE_OK early. */
typedef int riffle_interrupt(void *user);

/* ---- A case ---- */

typedef struct {
    size_t size;
    riffle_input mesh;                   /* a .msh or a .pyfrm */
    const riffle_mesh_desc *mesh_arrays; /* in place of `mesh`; only rank 0's arrays are read */
    riffle_input config;                 /* by default the solution's */
    riffle_input solution;               /* a .pyfrs to continue from; by default none */

    /* From MPI_Comm_c2f, or mpi4py's py2f(). By default the case is this process's alone, and MPI
     * need not have been started. */
    const int64_t *communicator;

    const char *backend; /* by default the config's */
    const char *folder;  /* where relative names of outputs start; it is made if need be */

    /* The constants that riffle_flow_set_constant may change. */
    size_t adjustable_count;
    const char *const *adjustable;

    size_t kept_rows; /* of each monitor, beside its latest; RIFFLE_REST keeps all */
    int no_tables;    /* monitors keep their rows, but write them to no file */
    int post_action;  /* run the commands of a config that came from the solution */

    riffle_listener *listener; /* by default, messages are dropped */
    riffle_interrupt *interrupt;
    void *user; /* for those two, which must stay valid until the case is closed */
} riffle_flow_desc;

/* Collective. Checks the case, compiles it, and puts the first state on the device. */
riffle_status riffle_flow_open(const riffle_flow_desc *desc, riffle_flow **flow);

/* Collective. Has the monitors write their last outputs, and waits for those. The case can then be
 * read and written, but takes no more steps. */
riffle_status riffle_flow_finish(riffle_flow *flow);

/* Collective. Finishes the case if it can and must, and frees it whatever the status. NULL does
 * nothing. */
riffle_status riffle_flow_close(riffle_flow *flow);

/* Collective. Both stop at the config's `tend`, or where a steady case has converged. The second
 * ends a step on `time`, which may be INFINITY. After RIFFLE_ERROR_DIVERGED, setting a state lets
 * the case go on, as does setting a constant if the state is sound. After any other failure but a
 * refused argument, it takes no more steps. */
riffle_status riffle_flow_step(riffle_flow *flow, int64_t steps);
riffle_status riffle_flow_run(riffle_flow *flow, double time);

typedef struct {
    size_t size;
    double time, end_time;
    double dt;               /* of the next step, at most; NaN until one has been chosen */
    int64_t steps, rejected; /* since the first run of a chain of restarts began */
    int ended;               /* it has reached `end_time`, or converged */
    int interrupted;         /* the last step or run returned early, as it was asked to */
} riffle_flow_clock;

riffle_status riffle_flow_get_clock(const riffle_flow *flow, riffle_flow_clock *clock);

/* Collective. Writes the state as a .pyfrs, which is whole when the call returns. A relative path
 * starts at the current folder, not at the case's `folder`. */
riffle_status riffle_flow_write(riffle_flow *flow, const char *path);

/* ---- The state ---- */

/* The elements of one shape. In an array of n numbers a point, the block starts at n*first_point,
 * and is laid out [element][n][point]. */
typedef struct {
    const char *shape; /* as in riffle_cells */
    size_t order, points;
    size_t elements; /* on this rank, so it may be 0 */
    size_t first_point;
    const int64_t *numbers;  /* [elements]: each one's place among those of its shape in the mesh */
    const double *reference; /* [points][dims]: where the points lie in the reference shape */
} riffle_block;

typedef struct {
    size_t size;
    size_t dims, variable_count;
    const char *const *variables; /* a case's conservative ones, or the fields of a result */
    const char *const *primitive; /* as many; NULL for a result */
    size_t point_count;           /* of all the blocks */
    size_t block_count;
    const riffle_block *blocks; /* one for each shape that any rank has */
    const char *config;         /* its text when it was opened, with the defaults written in */
} riffle_layout;

riffle_status riffle_flow_get_layout(const riffle_flow *flow, riffle_layout *layout);

/* Each array below is of this rank's blocks, one after another, and `count` is its length. This
 * one has `dims` numbers a point, and the others `variable_count`. */
riffle_status riffle_flow_get_coordinates(const riffle_flow *flow, double *coordinates,
                                          size_t count);

typedef enum { RIFFLE_CONSERVATIVE, RIFFLE_PRIMITIVE } riffle_variables;

/* Collective. A state that the system does not admit is refused, and changes nothing. */
riffle_status riffle_flow_get_state(riffle_flow *flow, riffle_variables variables, double *values,
                                    size_t count);
riffle_status riffle_flow_set_state(riffle_flow *flow, riffle_variables variables,
                                    const double *values, size_t count);

/* ---- Monitors and constants ---- */

typedef struct {
    size_t size;
    size_t count;
    const char *const *names;
} riffle_names;

/* Those that make a table. [soln-plugin-fluidforce-wall] is called "fluidforce-wall". */
riffle_status riffle_flow_list_monitors(const riffle_flow *flow, riffle_names *names);

/* The same on every rank. `values` lasts until the case is next stepped, run or finished. */
typedef struct {
    size_t size;
    size_t column_count;
    const char *const *columns; /* as in its file */
    size_t row_count;
    size_t latest_count;  /* the last rows, which one step gave */
    const double *values; /* [row_count][column_count], oldest first; NaN for an empty cell */
} riffle_table;

/* Monitors first look at a fresh case when it is first stepped or run, even by no steps. */
riffle_status riffle_flow_get_monitor(const riffle_flow *flow, const char *name,
                                      riffle_table *table);

/* Those of [constants] that are numbers. */
riffle_status riffle_flow_list_constants(const riffle_flow *flow, riffle_names *names);
riffle_status riffle_flow_get_constant(const riffle_flow *flow, const char *name, double *value);

/* Collective. Changes an adjustable constant from the next step on, and compiles nothing. */
riffle_status riffle_flow_set_constant(riffle_flow *flow, const char *name, double value);

/* ---- Results: any .pyfrs with its mesh, in one process and with no device ---- */

typedef struct {
    size_t size;
    riffle_input mesh;
    const riffle_mesh_desc *mesh_arrays;
    riffle_input solution;
    riffle_listener *listener;
    void *user;
} riffle_result_desc;

riffle_status riffle_result_open(const riffle_result_desc *desc, riffle_result **result);
void riffle_result_close(riffle_result *result);

/* The arrays are laid out as a case's. The values are the file's own, of every field. */
riffle_status riffle_result_get_time(const riffle_result *result, double *time);
riffle_status riffle_result_get_layout(const riffle_result *result, riffle_layout *layout);
riffle_status riffle_result_get_coordinates(const riffle_result *result, double *coordinates,
                                            size_t count);
riffle_status riffle_result_get_values(riffle_result *result, double *values, size_t count);

/* What `riffle export` takes. */
typedef struct {
    size_t size;
    size_t order;     /* of Lagrange cells; by default enough to lose nothing */
    size_t divisions; /* if not 0, linear cells instead, this many along an edge */
    size_t field_count;
    const char *const *fields; /* further ones, such as "vorticity" */
    size_t boundary_count;
    const char *const *boundaries; /* if there are any, these instead of the volume */
} riffle_vtk_desc;

typedef struct {
    const char *name;
    size_t components;
    const double *values; /* [point_count][components] */
} riffle_vtk_field;

/* The arrays of a vtkUnstructuredGrid. */
typedef struct {
    size_t size;
    size_t point_count, cell_count, field_count;
    const double *points;        /* [point_count][3] */
    const uint8_t *cell_types;   /* VTK's numbers */
    const int64_t *offsets;      /* [cell_count + 1], into the next */
    const int64_t *connectivity; /* points */
    const int32_t *boundaries;   /* each cell's place in the list of those asked for, or NULL */
    const riffle_vtk_field *fields;
} riffle_vtk;

/* `desc` may be NULL. The arrays last until the next such call. */
riffle_status riffle_result_get_vtk(riffle_result *result, const riffle_vtk_desc *desc,
                                    riffle_vtk *vtk);

#ifdef __cplusplus
}
#endif

#endif
