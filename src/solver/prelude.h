/* A config's numbers and choices, as text for device code. Free each text with g_free. */
#ifndef RIFFLE_SOLVER_PRELUDE_H
#define RIFFLE_SOLVER_PRELUDE_H

#include "solver/block.h"

/* Adds `#define name value`, with a literal that is real and exact. */
void prelude_define(GString *text, const char *name, double value);

/* Definitions of the gas, for the start of a prelude that includes gas.cl or viscous.cl. */
char *prelude_for_gas(const settings *config);

/* All that the flux kernel of a block needs. */
char *prelude_for_flux(const settings *config, const block *b);

/* For each formula i, of x[], t and the state u[], the statement `array[i] = formula;`. */
char *prelude_assignments(const char *array, formula *const *formulas, int count);

#endif
