/* One pass over a config. Each part of the solver reads its own keys through it, and leaves what is
 * wrong as problems in the document. */
#ifndef RIFFLE_CONFIG_READER_H
#define RIFFLE_CONFIG_READER_H

#include "base/keeper.h"
#include "config/values.h"
#include "element/shape.h"

enum { READER_MAX_VARS = 32 };

/* The numbers of the variables in a config's formulas. Field v is VARIABLE_FIELD + v, and its
 * derivative along axis d is VARIABLE_GRADIENT + 3*v + d. */
enum {
    VARIABLE_X,
    VARIABLE_Y,
    VARIABLE_Z,
    VARIABLE_T,
    VARIABLE_FIELD,
    VARIABLE_GRADIENT = VARIABLE_FIELD + READER_MAX_VARS,
    VARIABLE_COUNT = VARIABLE_GRADIENT + 3 * READER_MAX_VARS
};

/* What a config is checked against. */
typedef struct {
    int dims;
    bool has_shape[SHAPE_ELEMENT_TYPES]; /* anywhere in the mesh, not only on this rank */
    bool rational_pyramids;
    bool rotates; /* some periodic pair does */
    size_t boundary_count;
    const char *const *boundary_names;
    const char *backend;         /* overrides the config's, unless NULL */
    const char *const *backends; /* the installed ones, NULL-terminated; NULL accepts any name */
    bool restart;                /* no initial condition is needed */
    bool stored;           /* the text is from a solution, whose run passed over any unknown name */
    GHashTable *texts;     /* of the solution that the run restarts from, or NULL */
    const char *mesh_path; /* for what is stored in a .pyfrm; may be NULL */
    bool runs_stored_commands; /* the user has asked for those of a `stored` text */

    const char *constant, *constant_value; /* for a sweep to change, or NULL */
    const char *output_folder;             /* where relative names of outputs start, or NULL */
    adjustable_set *adjustables;           /* or NULL; reading gives them their values */
    bool no_tables;                        /* monitors' tables stay in memory */
} settings_context;

typedef struct {
    document *doc;
    const settings_context *context;
    keeper *kept;          /* outlasts the reader and the document */
    GHashTable *constants; /* of formula_constant; the document owns the names */
    GPtrArray *expected;   /* sections that the file could have, beside those that were asked for */
    const char *const *conservative, *const *primitive; /* the names of the fields */
    const char *device_readers[3]; /* for each axis, a section that reads it on the device */
} reader;

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Frees `item` with the config that is being read. Returns it. */
void *reader_keep(reader *r, void *item, GDestroyNotify destroy);
/* Zeroed memory, and a copy of some text, that last as long. */
#define READER_NEW(r, type) ((type *)reader_keep((r), g_new0(type, 1), g_free))
const char *reader_text(reader *r, const char *text);

/* Marks the section and all of its keys as used, so that they raise no further problems. */
void reader_pass_over(section *s);

/* A boundary's index, whatever the letter case; or -1, and then `advice` gets some, to g_free. */
int reader_find_boundary(const reader *r, const char *name, char **advice);

/* Needs the names of the fields. */
void reader_read_constants(reader *r);
/* The scope of the constants alone. */
formula_scope reader_constants(const reader *r);
/* The value of a formula of them. NaN after a problem. */
double reader_number(const reader *r, section *s, const char *key, const char *fallback);

/* The fields of the last are the primitive ones, and their gradients. */
typedef enum { OF_SPACE, OF_SPACE_AND_TIME, OF_CONSERVATIVE_STATE, OF_EVERYTHING } formula_reach;

/* A formula of the constants and of the variables that `reach` allows. It is kept as above. */
const formula *reader_formula(reader *r, section *s, const char *key, const char *fallback,
                              formula_reach reach);

/* Notes that a formula will run on the device; the call above does so for those of fields. */
void reader_note_device_formula(reader *r, const section *s, const formula *f);

#endif
