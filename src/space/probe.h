/* Lets a kernel see the state at a few points of a block, and read no other element. */
#ifndef RIFFLE_SPACE_PROBE_H
#define RIFFLE_SPACE_PROBE_H

#include "space/inside.h"

typedef struct {
    int32_t element; /* in the block */
    int32_t point;   /* a row of the reference points */
} probe;

/* For a kernel that has one point and an element for each probe: appends what it needs to an array
 * of riffle_arg, and returns `body` after code that sets `u` and, if asked, `grad`. Its prelude
 * must include space/probe.cl. If `faces` names the face of each row of the points, that code also
 * sets `modelled`, as PROBE_WALL does. Free the text with g_free. */
char *probe_prepare(GArray *args, space *s, const block *b, const field *u, const dense *points,
                    const int *faces, const GArray *probes, bool gradients, const char *body);

#endif
