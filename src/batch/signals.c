#include "batch/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* Globals, because a handler has no other way to reach the program. */
static atomic_int received;
static atomic_bool finished;
static bool hangup_is_ignored;

static void note_signal(int number)
{
    if (finished)
        _exit(EXIT_SUCCESS);
    if (atomic_exchange(&received, number) == SIGINT && number == SIGINT)
        _exit(128 + SIGINT);
}

void signals_start(void)
{
    struct sigaction inherited = {0};
    sigaction(SIGHUP, NULL, &inherited);
    hangup_is_ignored = inherited.sa_handler == SIG_IGN;
}

void signals_catch(void)
{
    const struct sigaction note = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    const struct sigaction ignore = {.sa_handler = SIG_IGN};
    sigaction(SIGTERM, &note, NULL);
    sigaction(SIGINT, &note, NULL);
    sigaction(SIGUSR1, &note, NULL);
    sigaction(SIGHUP, hangup_is_ignored ? &ignore : &note, NULL);

    /* A closed pipe must not end a run, and a file-size limit is a failed write like any other. */
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
}

void signals_finish(void)
{
    signals_catch();
    finished = true;
}

int signals_received(void)
{
    return received;
}
