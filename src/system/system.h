/* An equation system, as its folder describes it; docs/systems.md has the format.
 *
 * It is made in two steps, since a config's constants may not take its variables' names, and its
 * formulas need their values. After that it is read-only. */
#ifndef RIFFLE_SYSTEM_SYSTEM_H
#define RIFFLE_SYSTEM_SYSTEM_H

#include "config/reader.h"
#include "system/relations.h"
#include "system/requirement.h"

#include <stdint.h>

enum { SYSTEM_MAX_VARS = READER_MAX_VARS, SYSTEM_MAX_BOUNDARY_TYPES = 64 };

typedef struct {
    char *name;        /* its code is boundary/NAME.cl */
    GArray *keys;      /* of requirement, in the order that the code is given their values */
    GArray *constants; /* of requirement: the keys that its code has as macros instead */
} boundary_type;

typedef struct {
    const char *name;
    double value;
} system_value;

typedef enum { FROM_CONSERVATIVE, FROM_PRIMITIVE } state_form;

/* A variable, a definition, or a formula that has no name. */
typedef struct {
    const char *name;
    statement said[2]; /* by state_form; no section where it is an input */
    char *text;        /* its part of the statement, if that is a list */
    char *fault;       /* why it has no formula, if a solution's config lacks a constant */
} quantity;

/* A field for ParaView, whose components are consecutive quantities. */
typedef struct {
    const char *name;
    int first, components;
    bool on_request;
} exported_field;

typedef struct {
    description *description;
    char *title;
    int dims, vars;
    bool gas, viscous;
    uint32_t constraints; /* a bit for each variable whose equation has no derivative in time */
    /* The conservative variables that are components of vectors, `dims` to each. The count is -1
     * if there may be vectors that the description does not name. */
    int vector_count, vector_components[SYSTEM_MAX_VARS];
    GStrv conservative, primitive;
    GStrv absent;   /* the variables that 2D leaves out */
    GStrv velocity; /* primitive variables, or none */
    GStrv riemann_solvers, volume_fluxes;
    GArray *boundary_types;
    GPtrArray *boundary_keys; /* of all those types, in 3D too */
    GArray *constants;        /* of system_value */
    GArray *exports;          /* of exported_field */

    /* What must be above zero: the quantities' names, and what messages call them. */
    int positive_count;
    GStrv positive_names, positive_words;

    relations *to_primitive, *to_conservative;
    relations *primitive_changes;            /* from a state and its change */
    relations *positives, *positive_changes; /* likewise, from conservative variables */
    relations *positives_of_primitive;
    relations *waves; /* from a state and a unit normal, to the fastest speed and the diffusivity */

    /* For src/system/ alone. */
    GArray *quantities;
    GPtrArray *formulas[2];             /* by state_form, for each quantity */
    int inputs[2][SYSTEM_MAX_VARS + 3]; /* a state's quantities, and then the normal's */
    GPtrArray *switches;                /* a macro's name for each choice that was made */
} equation_system;

/* Reads the files, and learns the names of the variables. */
equation_system *system_open(const char *name, int dims, const system_origin *origin,
                             GError **error);
void system_free(equation_system *system);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(equation_system, system_free)

/* Takes its choices and constants from a config, where it leaves that file's problems. Fails only
 * for a fault of the system's own. With `lenient`, a constant may be missing until it is needed. */
bool system_bind(equation_system *system, document *config, bool lenient, GError **error);

/* Both steps, for the config that a solution holds, with its copy of a user's folder if any. */
equation_system *system_of_solution(const char *path, const char *config, GHashTable *stored,
                                    int dims, GError **error);

/* Adds to a solution's texts what system_origin.stored needs. */
void system_store(const equation_system *system, GHashTable *stored);
bool system_is_built_in(const equation_system *system);

/* Whether `#include "force.cl"` gives its force on a boundary. */
bool system_exerts_force(const equation_system *system);

/* As a config gives it; and the path of its own system.ini. */
const char *system_name(const equation_system *system);
const char *system_description_name(const equation_system *system);

/* NaN if it has no such constant. */
double system_constant(const equation_system *system, const char *name);

/* The number of a named quantity, or -1. */
int system_quantity(const equation_system *system, const char *name);

/* The relations from a state to some quantities. */
relations *system_relations(const equation_system *system, state_form from, quantity_list outputs,
                            GError **error);
/* The same as relations_differentiate, with the formula's place in the message. */
relations *system_differentiate(const equation_system *system, state_form from, const relations *of,
                                GError **error);

/* What the system says of a name that it lacks, or NULL. */
const char *system_advice(const equation_system *system, const char *name);

#endif
