/* The program behind a handle, and what every call owes it. */
#ifndef RIFFLE_LIBRARY_CLIENT_H
#define RIFFLE_LIBRARY_CLIENT_H

#include "base/error.h"

#include <riffle/flow.h>

typedef struct client client;

client *client_new(riffle_listener *listener, riffle_interrupt *interrupt, void *user);
/* One that keeps the thread's present voice. */
client *client_of_command(void);
void client_free(client *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(client, client_free)

/* Has messages call a path by another name. */
void client_rename(client *c, const char *path, const char *name);

/* Between these two the thread has the C locale and the default arithmetic, HDF5 is silent, and the
 * solver's voice goes to the listener. The first fails for NULL, and within a callback. The second
 * puts all back and frees the error, which may be NULL; `usual` is for one without a status. */
riffle_status client_enter(client *c);
riffle_status client_leave(client *c, GError *error, riffle_status usual);

/* A riffle_interrupt, with a client for its user. */
int client_interrupts(void *c);

/* Fails a call that has not been entered. */
riffle_status client_refuse(const char *reason);

/* Copy a structure that starts with its size from the program, or to it, by the ABI's rules. */
bool client_read(void *own, size_t size, const void *given, const char *type, GError **error);
bool client_write(void *wanted, const void *own, size_t size, const char *type, GError **error);
#define CLIENT_READ(type, own, given, error) client_read(own, sizeof(type), given, #type, error)
#define CLIENT_WRITE(type, wanted, own, error) client_write(wanted, own, sizeof(type), #type, error)

/* Refuses an array that is missing, or whose length is not the one needed. */
bool client_check_array(const void *array, size_t count, size_t needed, GError **error);
/* A NULL-terminated copy of a list that has no NULL in it. */
GStrv client_names(const char *const *names, size_t count, const char *what, GError **error);

#endif
