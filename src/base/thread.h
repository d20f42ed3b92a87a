/* Work beside the calling thread. */
#ifndef RIFFLE_BASE_THREAD_H
#define RIFFLE_BASE_THREAD_H

#include <glib.h>

/* The thread has the caller's locale. If none can be started, the work is done at once, and the
 * result is NULL. */
GThread *thread_start(const char *name, GThreadFunc work, void *data);
/* NULL does nothing. */
void thread_join(GThread *thread);

#endif
