#include "base/thread.h"

#include <locale.h>

typedef struct {
    GThreadFunc work;
    void *data;
    locale_t locale;
} errand;

static void *run_errand(void *data)
{
    g_autofree errand *e = data;
    uselocale(e->locale);
    return e->work(e->data);
}

GThread *thread_start(const char *name, GThreadFunc work, void *data)
{
    errand *e = g_memdup2(&(errand){work, data, uselocale(NULL)}, sizeof(errand));
    GThread *thread = g_thread_try_new(name, run_errand, e, NULL);
    if (!thread)
        run_errand(e);
    return thread;
}

void thread_join(GThread *thread)
{
    if (thread)
        g_thread_join(thread);
}
