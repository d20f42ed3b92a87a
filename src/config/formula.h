/* Formulas from a config. They are parsed and written out afresh, so that nothing a user typed
 * reaches a kernel as it stands. All numbers are real. */
#ifndef RIFFLE_CONFIG_FORMULA_H
#define RIFFLE_CONFIG_FORMULA_H

#include "base/error.h"
#include "config/adjustable.h"

enum { FORMULA_MAX_LENGTH = 65536, FORMULA_MAX_NESTING = 50 };

typedef struct formula formula;

/* A number; or, if it has `text`, a formula that is read in place of its name. */
typedef struct {
    double value;
    const char *text;
    bool *used;             /* is set when a formula names the constant, unless NULL */
    adjustable *adjustable; /* or NULL */
} formula_constant;

/* What becomes of an adjustable constant. */
typedef enum { ADJUSTABLE_REFUSED, ADJUSTABLE_FOLDED, ADJUSTABLE_FOLLOWED } adjustable_use;

/* A variable's number is its place in `variables`, where NULL leaves a gap. The rest may be NULL.
 */
typedef struct {
    size_t variable_count;
    const char *const *variables;
    GHashTable *variable_places; /* for many variables: from a name to its slot in `variables` */
    GHashTable *constants;       /* from a name to its formula_constant */
    size_t *text_bytes;          /* counts the constants' text that has been read, to limit it */
    char **culprit; /* after a failure in a constant's text, gets its name, to g_free */
    adjustable_use adjustables;
} formula_scope;

/* Folds constants in. The result keeps nothing of `scope` but the adjustable ones that it follows.
 */
formula *formula_parse(const char *text, const formula_scope *scope, GError **error);
void formula_free(formula *f);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(formula, formula_free)

/* `values` is indexed by variable number, and may be NULL if the formula uses none. */
double formula_evaluate(const formula *f, const double *values);

/* The same for up to FORMULA_BATCH points at once, which is several times as fast for each. */
enum { FORMULA_BATCH = 16 };
typedef double formula_batch[FORMULA_BATCH];
void formula_evaluate_batch(const formula *f, size_t count, formula_batch *values, double *results);

/* The formula's change, where that of variable i is variable `offset` + i. */
formula *formula_differentiate(const formula *f, size_t offset, GError **error);

/* The formula with its numbers, apart from exponents, moved to the end of an array of doubles. Each
 * becomes the variable `offset` + its place there. */
formula *formula_without_numbers(const formula *f, size_t offset, GArray *numbers);

/* Whether any of the `count` variables from `first` on appears. */
bool formula_uses(const formula *f, size_t first, size_t count);

/* Whether it follows an adjustable constant; and whether it does not, and has no variable either.
 */
bool formula_is_adjustable(const formula *f);
bool formula_is_constant(const formula *f);

/* One bracketed OpenCL C expression of type `real`, which may be a scalar or a vector. Variable i
 * becomes `(real)(replacements[i])`; those that do not appear may be NULL. Free with g_free. */
char *formula_emit(const formula *f, const char *const *replacements);

#endif
