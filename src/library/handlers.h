/* LLVM, within a driver such as PoCL, takes over a process's signals when it first compiles, and
 * then swallows some. The program gets its own handlers back. */
#ifndef RIFFLE_LIBRARY_HANDLERS_H
#define RIFFLE_LIBRARY_HANDLERS_H

#include <signal.h>

enum { HANDLERS_KEPT = 8 };

typedef struct {
    struct sigaction of[HANDLERS_KEPT];
} signal_handlers;

void handlers_note(signal_handlers *before);
/* Undoes only what LLVM has done since. */
void handlers_give_back(const signal_handlers *before);

#endif
