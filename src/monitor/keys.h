/* The keys that several monitors have. */
#ifndef RIFFLE_MONITOR_KEYS_H
#define RIFFLE_MONITOR_KEYS_H

#include "monitor/monitor.h"

enum { LONGEST_BASENAME = 200 };

/* These fill in the monitor_settings: from `nsteps`; `file` and `header`; and `basedir`, `basename`
 * and `dt-out`, for a series whose first output is at tstart. */
void keys_read_interval(const monitor_keys *keys);
void keys_read_table(const monitor_keys *keys);
/* For a monitor that can do without. */
bool keys_want_table(const monitor_keys *keys);
void keys_read_series(const monitor_keys *keys);
/* A table that may also be in HDF5, by `file-format` and `file-dataset`. */
void keys_read_numeric_table(const monitor_keys *keys);

/* Zeroed memory for `own`. */
#define KEYS_OWN(keys, type) ((type *)((keys)->options->own = READER_NEW((keys)->reader, type)))

/* Makes a problem of a steady run, by saying what the section does that needs time. */
void keys_refuse_steady(const monitor_keys *keys, const char *what_it_does);

/* A formula of the constants. NaN after a problem. */
double keys_read_constant(const monitor_keys *keys, const char *key, const char *fallback);

/* The p of a p-norm, which may be infinity; or 0 for "none". */
double keys_read_norm(const monitor_keys *keys, const char *fallback, bool may_be_none);

/* Without a degree, the rule is that of the nodes themselves, if they have weights. */
const point_set *keys_read_rule(const monitor_keys *keys, shape_type type, const point_set *nodes);
/* For each shape of face. Without a degree, it is twice the order. */
void keys_read_face_rules(const monitor_keys *keys, const point_set *rules[SHAPE_TYPES]);

typedef struct {
    const char *key; /* whole, such as "int-E" or "avg-u" */
    const formula *formula;
} keyed_formula;

typedef struct {
    size_t count;
    const keyed_formula *items;
} formula_list;

/* Those whose keys start with `prefix`: of `scope`, or else at least one, of every variable. */
formula_list keys_read_formulas(const monitor_keys *keys, const char *prefix,
                                const formula_scope *scope);

#endif
