/* The commands run, restart, sweep and check, which take a case in the same way. */
#include "batch/run.h"
#include "cli/command.h"
#include "config/number.h"
#include "results/polar.h"

#define BACKEND_OPTION(name)                                                                       \
    {                                                                                              \
        "backend", 'b', 0, G_OPTION_ARG_FILENAME, (name), "Use this backend, not the config's",    \
            "NAME"                                                                                 \
    }

static GOptionEntry wall_time_option(char **text)
{
    return (GOptionEntry){"wall-time", 0,
                          0,           G_OPTION_ARG_FILENAME,
                          text,        "Write a checkpoint and stop after this long",
                          "[H:M:]S"};
}

/* SECONDS, MINUTES:SECONDS or HOURS:MINUTES:SECONDS */
static bool parse_duration(const char *text, double *seconds, GError **error)
{
    const char *at = text;
    double part = 0;
    for (int parts = 0; parts < 3 && number_scan(&at, &part) && part >= 0; parts++) {
        *seconds = *seconds * 60 + part;
        if (!*at && *seconds > 0)
            return true;
        if (*at++ != ':')
            break;
    }
    return fail(error, "--wall-time takes seconds, or HOURS:MINUTES:SECONDS; '%s' is neither",
                text);
}

static bool start(invocation *call, bool restart, GError **error)
{
    g_autofree char *backend = NULL, *trace = NULL, *wall_time = NULL;
    gboolean profile = false, post_action = false;
    int bench_steps = G_MININT;
    const GOptionEntry entries[] = {
        BACKEND_OPTION(&backend),
        wall_time_option(&wall_time),
        {"post-action", 0, restart ? 0 : G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &post_action,
         "Run the commands that the solution's own config holds", NULL},
        {"profile", 0, 0, G_OPTION_ARG_NONE, &profile, "Print each kernel's device time", NULL},
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &trace, "Write a trace that Perfetto opens",
         "FILE.json"},
        {"bench", 0, 0, G_OPTION_ARG_INT, &bench_steps,
         "Only time three runs of this many steps, without plugins", "STEPS"},
        {0},
    };
    if (!command_parse(call, entries, 2, restart ? 3 : 2, error))
        return false;
    if (bench_steps != G_MININT && (bench_steps < 1 || bench_steps > G_MAXINT / 2))
        return fail(error, "--bench takes a number of steps, such as 20");
    if (trace && !g_str_has_suffix(trace, ".json"))
        return fail(error, "--trace takes the file to write, whose name ends in .json; not '%s'",
                    trace);

    run_options options = {.mesh = call->arguments[0],
                           .solution = restart ? call->arguments[1] : NULL,
                           .config = call->arguments[restart ? 2 : 1],
                           .backend = backend,
                           .post_action = post_action,
                           .profile = profile,
                           .trace = trace,
                           .bench_steps = MAX(bench_steps, 0),
                           .launched = call->launched};
    return (!wall_time || parse_duration(wall_time, &options.wall_time, error)) &&
           run_case(&call->world, &options, error);
}

static bool run(invocation *call, GError **error)
{
    return start(call, false, error);
}

static bool restart(invocation *call, GError **error)
{
    return start(call, true, error);
}

static bool run_sweep(invocation *call, GError **error)
{
    g_autofree char *backend = NULL, *wall_time = NULL;
    const GOptionEntry entries[] = {BACKEND_OPTION(&backend), wall_time_option(&wall_time), {0}};
    if (!command_parse(call, entries, 4, 4, error))
        return false;
    char **words = call->arguments;
    if (!g_regex_match_simple("[^/.]\\.csv\\z", words[3], G_REGEX_RAW, 0))
        return fail(error, "the table comes last, and ends in .csv; '%s' does not", words[3]);
    run_options options = {
        .mesh = words[0], .config = words[1], .backend = backend, .launched = call->launched};
    return (!wall_time || parse_duration(wall_time, &options.wall_time, error)) &&
           comm_agree(&call->world, command_check_output(words[3], words, 2, error), error) &&
           polar_sweep(&call->world, &options, words[2], words[3], error);
}

static bool check(invocation *call, GError **error)
{
    g_autofree char *backend = NULL, *export = NULL;
    const GOptionEntry entries[] = {
        BACKEND_OPTION(&backend),
        {"export", 0, 0, G_OPTION_ARG_FILENAME, &export,
         "Write each element's quality and stable step for ParaView", "FILE.vtu"},
        {0},
    };
    if (!command_parse(call, entries, 2, 2, error))
        return false;
    if (export && !g_str_has_suffix(export, ".vtu"))
        return fail(error, "--export takes the file to write, whose name ends in .vtu; not '%s'",
                    export);
    run_options options = {.mesh = call->arguments[0],
                           .config = call->arguments[1],
                           .backend = backend,
                           .quality_file = export};
    return run_check(&call->world, &options, error);
}

const command run_command = {
    .name = "run",
    .usage = "MESH CASE.ini",
    .summary = "Run a case on a .msh or .pyfrm mesh",
    .example = "riffle run mesh.msh case.ini\n"
               "mpirun -n 4 riffle run --wall-time 11:50:00 mesh.pyfrm case.ini",
    .parallel = true,
    .run = run,
};

const command restart_command = {
    .name = "restart",
    .usage = "MESH SOLUTION [CASE.ini]",
    .summary = "Continue from a solution, with its own config or another",
    .example = "riffle restart mesh.msh out-3.pyfrs\n"
               "riffle restart mesh.msh out-3.pyfrs higher-order.ini",
    .parallel = true,
    .run = restart,
};

const command sweep_command = {
    .name = "sweep",
    .usage = "MESH CASE.ini NAME=VALUES TABLE.csv",
    .summary = "Run a steady case for some values of a constant, and tabulate its forces",
    .example = "riffle sweep wing.msh wing.ini alpha=0:2:8 polar.csv\n"
               "riffle sweep wing.msh wing.ini M=0.3,0.5,0.6:0.05:0.8 drag-rise.csv",
    .parallel = true,
    .run = run_sweep,
};

const command check_command = {
    .name = "check",
    .usage = "MESH CASE.ini",
    .summary = "Validate a case, and estimate its memory and stable time step",
    .example = "riffle check mesh.msh case.ini\n"
               "riffle check mesh.msh case.ini --export quality.vtu",
    .parallel = true,
    .run = check,
};
