#include "config.h"

#include "base/voice.h"
#include "cli/command.h"
#include "config/suggest.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const command *const commands[] = {
    &run_command,       &restart_command,  &sweep_command,   &check_command,   &import_command,
    &partition_command, &region_command,   &export_command,  &sampler_command, &tavg_command,
    &plot_command,      &resample_command, &devices_command,
};

/* GLib reports a failed allocation through its log, and would then abort. */
static void exit_on_fatal_log(const char *domain, GLogLevelFlags level, const char *message,
                              void *user)
{
    (void)domain, (void)level, (void)user;
    const char *shortage = strstr(message, "failed to allocate");
    (void)fflush(stdout);
    (void)fprintf(stderr, "riffle: %s%s\n", shortage ? "out of memory: " : "",
                  shortage ? shortage : message);
    _exit(EXIT_FAILURE);
}

static void print(voice_tone tone, const char *text, void *user G_GNUC_UNUSED)
{
    FILE *stream = tone == VOICE_WARNING ? stderr : stdout;
    (void)fputs(text, stream);
    (void)fflush(stream);
}

static void print_help(void)
{
    puts("Usage:\n  riffle COMMAND [OPTION...] ARGUMENT...\n\n"
         "A high-order solver for conservation laws, on GPUs and CPUs.\n\nCommands:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  %-11s%s\n", commands[i]->name, commands[i]->summary);
    puts("\nOptions:\n  -h, --help   Show this text, or after a command its own\n"
         "  --version    Show the version\n\nExample:\n  riffle run mesh.msh case.ini");
}

static const command *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands)];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        names[i] = commands[i]->name;
        if (g_str_equal(names[i], name))
            return commands[i];
    }
    g_autofree char *advice = suggest_advice(name, names, G_N_ELEMENTS(names));
    fail(error, "unknown command '%s'; %s", name, advice);
    return NULL;
}

static bool dispatch(invocation *call, GError **error)
{
    if (call->count < 1)
        return fail(error, "no command given; see 'riffle --help'");

    const char *name = call->arguments[0];
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
        print_help();
        return true;
    }
    if (g_str_equal(name, "--version")) {
        puts("riffle " PACKAGE_VERSION);
        return true;
    }
    call->command = find_command(name, error);
    if (!call->command)
        return false;
    return (!call->command->parallel || comm_start(&call->world, error)) &&
           call->command->run(call, error);
}

int main(int argc, char **argv)
{
    /* Only the character set follows the user's locale: numbers always have a point. */
    (void)setlocale(LC_CTYPE, "");
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      exit_on_fatal_log, NULL);
    voice_use((voice){print, NULL});

    invocation call = {.count = argc - 1,
                       .arguments = argv + 1,
                       .world = COMM_ALONE,
                       .launched = g_get_monotonic_time()};
    g_autoptr(GError) error = NULL;
    bool ok = dispatch(&call, &error);

    /* Printed before MPI stops, since a launcher ends every rank once one has exited. */
    (void)fflush(stdout);
    if (!ok && call.world.rank == 0)
        (void)fprintf(stderr, "riffle: %s\n", error->message);
    if (call.command && call.command->parallel)
        comm_stop(&call.world);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
