/* A whole config, checked against its mesh and with every default filled in. */
#ifndef RIFFLE_FLOW_CONFIG_H
#define RIFFLE_FLOW_CONFIG_H

#include "monitor/list.h"
#include "time/plan.h"

typedef struct {
    settings space;
    time_plan plan;
    monitor_list monitors;
    const char *device_readers[3]; /* as in reader */

    const char *text; /* for solution files: the config with its defaults written in */
    const char *note; /* one line for the user, on what has no effect; NULL if everything has */
    keeper *kept;
} flow_config;

/* What a mesh, and the file that it came from, give a config to be checked against. */
settings_context flow_context_of(const mesh_part *mesh, const char *path);

/* The error lists every problem, one a line, as "NAME:LINE: ...". A system's folder is looked for
 * beside NAME first. */
flow_config *flow_config_parse(const char *name, const char *bytes, size_t size,
                               const settings_context *context, GError **error);
flow_config *flow_config_read(const char *path, const settings_context *context, GError **error);
/* Its entry under [constants]. If there is none, the error offers the nearest. */
entry *flow_config_constant(document *doc, const char *name, GError **error);

void flow_config_free(flow_config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(flow_config, flow_config_free)

#endif
