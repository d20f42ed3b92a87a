/* Monitors watch a run and write what they see. A new one is a file and its row in local.mk. */
#ifndef RIFFLE_MONITOR_MONITOR_H
#define RIFFLE_MONITOR_MONITOR_H

#include "monitor/wind.h"
#include "time/integrator.h"

/* The run, as monitors see it. It outlasts them. */
typedef struct {
    const comm *world;
    const mesh_part *mesh;
    const settings *config;
    const char *text; /* of the whole config */
    space *space;
    integrator *integrator;
    const run_clock *clock;
    const solution_header *restart; /* the file that the run continues from, or NULL */
    GPtrArray *series;              /* every output_series, which lists itself here */
    GPtrArray *tables;              /* likewise every csv */
    GHashTable *memories;           /* see memory.h */
    GPtrArray *rows;                /* each table's kept_rows; NULL unless a program reads them */
    size_t wanted_rows;
} monitor_host;

#define MONITOR_PREFIX "soln-plugin-"

typedef struct monitor_class monitor_class;
typedef struct post_action post_action;
typedef struct region region;
typedef struct settling settling;

/* One [soln-plugin-*] section: when and where it writes, as the calls of keys.h read that. */
typedef struct {
    const monitor_class *class;
    const char *section;
    int nsteps;
    region *region; /* NULL for the whole mesh */

    const char *file;    /* a table, with its extension */
    const char *dataset; /* its name in that file, or NULL for CSV */
    bool header;
    bool unwritten;     /* the table is only kept in memory */
    settling *settling; /* NULL unless it can end a steady run */

    const char *basedir, *basename; /* a series; the pattern is valid and ends in .pyfrs */
    double dt_out, first_time;
    const post_action *action; /* or NULL */

    void *own; /* whatever else its class has read */
} monitor_settings;

/* A section that is being read. */
typedef struct {
    reader *reader;
    section *section;
    const settings *config;
    const time_settings *time;
    monitor_settings *options;
    wind *wind; /* or NULL */
} monitor_keys;

/* All calls but `read` are collective, and must fail on every rank or on none. */
struct monitor_class {
    const char *name; /* as in [soln-plugin-NAME] and [soln-plugin-NAME-SUFFIX] */
    void (*read)(const monitor_keys *keys);
    /* Optional. Finds what can be found with the mesh alone, and may keep it in `own`. */
    bool (*check)(const monitor_settings *options, const comm *world, const mesh_part *mesh,
                  GError **error);
    /* Touches no file. It is called first on a rehearsal of the space, which counts its memory. */
    void *(*create)(const monitor_host *host, const monitor_settings *options);
    /* At the start of a fresh run, and after each accepted step. */
    bool (*visit)(void *self, GError **error);
    /* Optional. The next time that a step must end on; see series_next_stop. */
    double (*next_stop)(const void *self);
    /* Optional. After the last visit; clock_has_ended tells the end from an early stop. */
    bool (*finish)(void *self, GError **error);
    void (*free)(void *self);
    /* Optional. Whether a section is its own, in place of those that have its name. */
    bool (*takes)(const monitor_keys *keys);
    /* Optional. A program has set the state. If the old one had `diverged`, so may all that the
     * monitor has made of it. */
    void (*take_new_state)(void *self, bool diverged);
    bool sees_failures; /* it is also visited after a step in which the stepper gave up */
};

/* Whether the count of accepted steps is a multiple of the monitor's `nsteps`, or a steady run has
 * just converged. */
bool monitor_is_due(const monitor_host *host, const monitor_settings *options);

/* Collective. Fails, with the step and the time in the message, if the state is not finite. */
bool monitor_check_state(const monitor_host *host, GError **error);
/* The same for a state that is to be written as a result, which must also be physical. */
bool monitor_check_result(const monitor_host *host, GError **error);

#endif
