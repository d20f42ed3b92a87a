/* Constants that a program changes as a run goes on. Formulas refer to them, and do not fold them
 * in. */
#ifndef RIFFLE_CONFIG_ADJUSTABLE_H
#define RIFFLE_CONFIG_ADJUSTABLE_H

#include <stdbool.h>
#include <stdint.h>

/* The array that holds them in device code. */
#define ADJUSTABLE_ARRAY "adjustable"

enum { ADJUSTABLE_MOST = 256 };

typedef struct {
    const char *name;
    int index;
    double value;
    bool is_followed; /* by some formula */
} adjustable;

typedef struct {
    int count;
    adjustable *items;
    int64_t changes; /* so far */
} adjustable_set;

/* NULL if the set, which may be NULL, lacks it. */
adjustable *adjustable_find(const adjustable_set *set, const char *name);

#endif
