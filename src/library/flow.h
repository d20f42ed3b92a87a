/* The inside of a riffle_flow, for its own calls and for the command. */
#ifndef RIFFLE_LIBRARY_FLOW_H
#define RIFFLE_LIBRARY_FLOW_H

#include "library/client.h"
#include "library/layout.h"
#include "run/loop.h"

struct riffle_flow {
    client *client;
    keeper *kept;
    comm adopted; /* the program's ranks; the command has its own */
    job *job;
    run_loop *loop;
    GError *halt; /* why it takes no steps, or NULL */
    bool finished;

    /* A program's. */
    layout *layout;
    document *config; /* with the constants as they are now */
    char *text;       /* of that, once one has changed */
    GPtrArray *monitor_names, *constant_names;
};

/* The three stages of riffle_flow_open, for the command, which acts between them. The arguments
 * must outlast the case, whose later calls speak with the thread's present voice. */
riffle_flow *flow_load(const comm *world, const run_options *options, GError **error);
bool flow_compile(riffle_flow *flow, GError **error);
bool flow_start(riffle_flow *flow, GError **error);
/* Without finishing it. */
void flow_free(riffle_flow *flow);

riffle_status flow_enter(const riffle_flow *flow);

/* Lets a case go on from a change that its program has made, if that can mend what halted it. */
bool flow_resume(riffle_flow *flow, bool new_state, GError **error);

/* What riffle_flow_open adds for a program. */
void flow_lay_out_state(riffle_flow *flow);
bool flow_list_names(riffle_flow *flow, GError **error);

#endif
