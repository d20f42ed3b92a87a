#include "library/handlers.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* Those that come from outside. LLVM sets them together, so the first stands for all. */
static const int numbers[HANDLERS_KEPT] = {SIGUSR1, SIGUSR2, SIGHUP,  SIGINT,
                                           SIGTERM, SIGQUIT, SIGXCPU, SIGXFSZ};

void handlers_note(signal_handlers *before)
{
    for (int i = 0; i < HANDLERS_KEPT; i++)
        sigaction(numbers[i], NULL, &before->of[i]);
}

static bool llvm_took(const signal_handlers *before, int i)
{
    struct sigaction now;
    Dl_info home;
    return sigaction(numbers[i], NULL, &now) == 0 && now.sa_handler != before->of[i].sa_handler &&
           dladdr((void *)now.sa_handler, &home) && strstr(home.dli_fname, "LLVM");
}

void handlers_give_back(const signal_handlers *before)
{
    if (!llvm_took(before, 0))
        return;
    for (int i = 0; i < HANDLERS_KEPT; i++)
        if (llvm_took(before, i))
            sigaction(numbers[i], &before->of[i], NULL);
}
