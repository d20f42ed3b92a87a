/* The terms that a config can ask for; space/term.h says what one is. */
#ifndef RIFFLE_TERMS_TERMS_H
#define RIFFLE_TERMS_TERMS_H

#include "space/settings.h"

/* Fills config->terms, in the order of their rows in local.mk. */
void terms_read(reader *r, settings *config);

/* For terms: whether `shock-capturing` names this method. */
bool terms_capture_shocks_by(reader *r, const char *method);

/* For those that only a gas can have. Makes a problem, and returns false, for any other system. */
bool terms_need_gas(const settings *config, section *s, const char *key, const char *what);

/* The first of the conservative variables that are a gas's momentum, or are the velocity itself.
 * -1 if the system has neither. */
int terms_momentum(const equation_system *system);

/* The formula of each conservative variable's source, or NULL if the case has none. */
const formula *const *source_formulas(const settings *config);

/* The formula of a sponge's strength, or NULL likewise. */
const formula *sponge_strength(const settings *config);

/* Whether any of the formulas, which may be NULL, depends on t. */
bool terms_use_time(const formula *const *formulas, int count);

#endif
