/* Finding a name among the valid ones, and help if it is not there. */
#ifndef RIFFLE_CONFIG_SUGGEST_H
#define RIFFLE_CONFIG_SUGGEST_H

#include <glib.h>

/* The place of a name among `count` others, in any letter case; or -1. */
int suggest_find(const char *name, const char *const *names, size_t count);

/* The nearest of `count` names (NULL ones are passed over), or NULL if none is near. */
const char *suggest_nearest(const char *name, const char *const *names, size_t count);

/* The same, but no more than `edits` slips of the hand away. */
const char *suggest_within(size_t edits, const char *name, const char *const *names, size_t count);

/* "did you mean 'x'?", or else the valid names if they are few. Free with g_free. */
char *suggest_advice(const char *name, const char *const *names, size_t count);

#endif
