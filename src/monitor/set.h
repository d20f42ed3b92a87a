/* All the monitors of a run, at work. The calls that take an error are collective. */
#ifndef RIFFLE_MONITOR_SET_H
#define RIFFLE_MONITOR_SET_H

#include "monitor/list.h"

typedef struct monitor_set monitor_set;

/* Allocates and compiles, but touches no file until monitors_begin. */
monitor_set *monitors_new(const monitor_host *host, monitor_list list, GError **error);
bool monitors_begin(monitor_set *set, GError **error);

bool monitors_visit(monitor_set *set, GError **error);
/* In place of a visit. The step's own error matters more than any of theirs. */
void monitors_note_failure(monitor_set *set);
void monitors_take_new_state(monitor_set *set, bool diverged);
double monitors_next_stop(const monitor_set *set); /* infinity if there is none */
bool monitors_finish(monitor_set *set, GError **error);
void monitors_free(monitor_set *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(monitor_set, monitors_free)

#endif
