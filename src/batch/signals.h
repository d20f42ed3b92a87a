/* SIGTERM, SIGINT, SIGHUP and SIGUSR1 ask a run to stop; a second SIGINT ends it at once. */
#ifndef RIFFLE_BATCH_SIGNALS_H
#define RIFFLE_BATCH_SIGNALS_H

/* Call it before a driver is loaded. A SIGHUP that is ignored now, as under nohup, stays so. */
void signals_start(void);

/* Call it again after compiling: a driver's compiler may put its own handlers in place. */
void signals_catch(void);

/* Once nothing is left to save: from now on, they end the process at once, with the status 0. */
void signals_finish(void);

/* The signal that came, or 0. */
int signals_received(void);

#endif
