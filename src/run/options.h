/* What a program, or the command line, asks of a run or a check. */
#ifndef RIFFLE_RUN_OPTIONS_H
#define RIFFLE_RUN_OPTIONS_H

#include "monitor/wind.h"

#include <riffle/flow.h>

/* One of the runs of a sweep. Its last state is KIND.pyfrs, in the folder of its options. */
typedef struct {
    const char *constant, *value;

    /* How it ended. */
    bool stopped, stalled;
    double coefficients[WIND_MOST_COEFFICIENTS];
} run_episode;

typedef struct {
    const char *mesh;
    const char *solution; /* to restart from, or NULL */
    const char *config;   /* NULL for the one in the solution */
    const char *backend;  /* NULL for the config's */
    bool post_action;     /* run the commands of the config in the solution */
    const char *folder; /* where relative names of outputs start, or NULL; it is made if need be */
    riffle_interrupt *interrupt; /* or NULL */
    void *user;

    /* A program's. */
    const char *config_text; /* NULL, or what `config` holds */
    size_t config_length;
    adjustable_set *adjustables; /* or NULL */
    bool keeps_rows, no_tables;
    size_t wanted_rows;

    /* A command's. */
    bool profile;
    const char *trace;        /* a file for Perfetto, or NULL */
    double wall_time;         /* seconds after the launch at which to stop; 0 for no limit */
    int bench_steps;          /* if not 0, time this many steps instead of running the case */
    const char *quality_file; /* for a check to write, or NULL */
    int64_t launched;         /* g_get_monotonic_time */
    run_episode *episode;     /* or NULL */
} run_options;

#endif
