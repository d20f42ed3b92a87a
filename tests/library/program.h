/* What the tests of the library share, as programs that use it. Helpers fail the test if a call
 * fails. */
#ifndef TESTS_LIBRARY_PROGRAM_H
#define TESTS_LIBRARY_PROGRAM_H

#include "run/channel.h"

#include <riffle/flow.h>

#define assert_ok(call) check_status(call, RIFFLE_OK, NULL, __FILE__, __LINE__)
#define assert_fails(call, status, expression)                                                     \
    check_status(call, status, expression, __FILE__, __LINE__)
#define assert_refused(call, expression) assert_fails(call, RIFFLE_ERROR_ARGUMENT, expression)
void check_status(riffle_status status, riffle_status wanted, const char *expression,
                  const char *file, int line);

/* Burgers' equation on a periodic square, with a source that draws u towards the constant `goal`.
 * mean.csv has its `mean`, and its `gap` from the goal. */
sandbox *drawn_new(const char *changes);
/* Changes to that. For the first, the mesh is graded. */
#define LOCAL "-" TIME "dt\n" TIME "stepping=local\n" TIME "launch-cost=0\n"
#define DUAL                                                                                       \
    TIME "formulation=dual\n" TIME "scheme=sdirk33\n" TIME "dt=0.05\n" TIME                        \
         "pseudo-niters-max=100\n" TIME "pseudo-resid-tol=1e-12\n"
#define STEADY "-" TIME "dt\n" TIME "formulation=steady\n" TIME "resid-drop=1e-11\n"

/* Goes into the sandbox, and opens its mesh.msh and case.ini unless the descriptor has others. */
riffle_status program_try(const sandbox *box, riffle_flow_desc desc, riffle_flow **flow);
riffle_flow *program_open(const sandbox *box, riffle_flow_desc desc);
#define ADJUSTING(name)                                                                            \
    .adjustable_count = 1, .adjustable = (const char *[])                                          \
    {                                                                                              \
        name                                                                                       \
    }
void program_close(riffle_flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(riffle_flow, program_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(riffle_result, riffle_result_close)

riffle_flow_clock program_clock(const riffle_flow *flow);
riffle_layout program_layout(const riffle_flow *flow);
riffle_table program_table(const riffle_flow *flow, const char *name);
double program_cell(riffle_table table, size_t row, const char *column);
double program_latest(const riffle_flow *flow, const char *name, const char *column);

/* Arrays of doubles. */
#define NUMBERS(array) ((double *)(array)->data)
GArray *numbers_new(size_t count);
GArray *program_state(riffle_flow *flow, riffle_variables variables);
/* The relative_difference of two of one length. */
double numbers_difference(const GArray *a, const GArray *b);
double program_difference(riffle_flow *a, riffle_flow *b);

/* A file's contents, to g_free. */
riffle_input program_bytes(const sandbox *box, const char *name, char **owned);

/* A riffle_listener that adds a line to a GString, after "W " for a warning. */
void program_listen(riffle_message_kind kind, const char *text, void *lines);

#endif
