/* The inside of a space, for its own parts and for terms. */
#ifndef RIFFLE_SPACE_INSIDE_H
#define RIFFLE_SPACE_INSIDE_H

#include "space/block.h"

/* A mesh has up to four types of element, and each level of each has up to eight classes. */
enum { SPACE_MAX_BLOCKS = 4 * 8 * MESH_MAX_LEVELS };

struct field {
    size_t vars;
    bool per_element;   /* one point an element */
    bool per_point;     /* one element, which all share */
    bool lasts;         /* of scratch fields: beyond an arrangement */
    const field *whole; /* of a slice, which starts at its variable `first` */
    size_t first;
    riffle_matrix *of[SPACE_MAX_BLOCKS];
};

/* A reference element's operators, on the device. */
typedef struct {
    riffle_matrix *trace, *gradient, *lift_gradient, *divergence, *lift;
    riffle_matrix *interpolate[3], *project[3];
} device_operators;

typedef struct {
    void (*make)(space *s, void *self);
    void *self;
} space_maker;

typedef struct {
    void (*observe)(const field *u, double t, void *user);
    void *user;
} space_observer;

struct space {
    const comm *world;
    const mesh_part *mesh;
    const settings *config;
    engine *engine;

    keeper *kept, *arrangement; /* the second is emptied by space_arrange */
    bool passing;               /* see arrange.h */
    GArray *makers;             /* of space_maker, for all that lasts */
    GPtrArray *carried;         /* the fields whose values last */

    const reference *references[SHAPE_ELEMENT_TYPES]; /* for each type in the whole mesh */
    device_operators operators[SHAPE_ELEMENT_TYPES];
    const mesh_levels *levels;
    bool has_levels; /* it was given some, if only one, so its snapshots record them */
    size_t block_count;
    block blocks[SPACE_MAX_BLOCKS];
    GPtrArray *terms; /* this space's own copies of the config's */

    riffle_matrix *slots;   /* see links.h */
    const field *published; /* whose traces they hold, if any's */
    size_t
        level_slots; /* the items, which come first, of faces that are provided to a finer level */
    struct halo *halos[MESH_MAX_LEVELS]; /* of the slots that are owned up to each level */
    riffle_kernel *boundary_values;      /* NULL unless some depend on the time */
    GArray *steerings;                   /* those of its kernels that read a dial */
    GHashTable *publishers, *settlers;   /* from a field to its pass of kernels */
    bool accumulates;                    /* some residual's rate enters several fields */

    double built_at;      /* the time at which its boundaries' formulas were evaluated */
    int64_t arrangements; /* since the first; a lower twin has its owner's count */
    int64_t interruptions;
    field *scratch[2];
    const field *state, *coordinates, *gradient;
    riffle_kernel *gradient_kernel;
    riffle_matrix *wall_loads[SPACE_MAX_BLOCKS]; /* that it leaves, where a block has matchings */
    bool gradient_is_current;
    struct sweep *health;

    const char *paths[SHAPE_ELEMENT_TYPES];
    void (*watcher)(const field *result, double t, void *user);
    void *watcher_data;
    GArray *observers; /* of space_observer */
    GHashTable *dials;
    riffle_matrix *adjustables;
    int64_t adjustables_sent; /* the count of changes that it holds */
};

#define FOR_BLOCKS(b, s)                                                                           \
    for (const block *(b) = (s)->blocks; (b) < (s)->blocks + (s)->block_count; (b)++)

/* NULL for no field. */
static inline riffle_matrix *field_on(const field *f, const block *b)
{
    return f ? f->of[b->number] : NULL;
}

/* Its values do not outlast an arrangement. */
const field *field_new_for_work(space *s, size_t vars);

/* On the same mesh and device, with no blocks yet. Free it before `s`. */
space *space_beside(const space *s, const settings *config);

/* Compiles what the case uses of a user's system. */
bool space_check_code(space *s, GError **error);

/* Calls `make` now and, unless that is in passing, after each new arrangement. */
void space_make(space *s, void (*make)(space *s, void *self), void *self);
/* A copy, for space_keep. */
const char *space_text(space *s, const char *text);

/* The part of space_build that depends on the arrangement. */
bool space_build_blocks(space *s, double t, GError **error);

#endif
