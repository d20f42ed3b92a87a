/* What a config says of the equations and of their discretisation in space, checked against its
 * mesh and with every default filled in. Read-only once made. */
#ifndef RIFFLE_SPACE_SETTINGS_H
#define RIFFLE_SPACE_SETTINGS_H

#include "config/backend.h"
#include "element/points.h"
#include "system/system.h"

typedef struct {
    const char *riemann_solver; /* one of the system's */
    double ldg_beta, ldg_tau;
} interface_settings;

/* Each is NULL where the mesh has no such element or face, or the feature is off. */
typedef struct {
    const point_set *solution;           /* as an element */
    const point_set *volume_quadrature;  /* `flux` anti-aliasing */
    const point_set *initial_quadrature; /* projected initial conditions */
    const point_set *flux;               /* as a face */
    const point_set *surface_quadrature; /* `surf-flux` anti-aliasing */
} shape_settings;

typedef struct {
    const boundary_type *type;
    int value_count;
    const formula **values; /* of x, y, z and t: one for each of the type's keys */
    double *constants;      /* one for each of the type's constants */
    int kind; /* below SYSTEM_MAX_BOUNDARY_TYPES; boundaries that share one share code */
    double matching_height; /* above 0 for a modelled wall: that constant */
    bool is_steered;        /* a dial adds to one of its values */
    int steered;
} boundary_settings;

typedef struct {
    int dims, vars, order;
    const equation_system *system;
    backend_settings backend;
    interface_settings interfaces;
    bool antialias_flux, antialias_surface;
    /* Quadrilaterals and hexahedra sum by parts: Lobatto points, and a diagonal mass matrix. */
    bool lumped;
    shape_settings shapes[SHAPE_TYPES];

    const formula *initial[SYSTEM_MAX_VARS]; /* primitive, of x, y and z; NULL on a restart */
    size_t boundary_count;
    boundary_settings *boundaries;     /* by the mesh's boundary index */
    GPtrArray *terms;                  /* see term.h */
    const adjustable_set *adjustables; /* or NULL; their values do change */
} settings;

/* Each fills its share, in this order, and leaves what is wrong as problems in the document. The
 * terms are read after the scheme. Without a system, for which the first returns false, there is
 * nothing to judge the rest by; `error` is set if the fault is in the system's own files. */
bool settings_read_system(reader *r, settings *config, const system_origin *origin, GError **error);
void settings_read_scheme(reader *r, settings *config);
void settings_read_points(reader *r, settings *config);
void settings_read_conditions(reader *r, settings *config);

/* The rule that `quad-deg[-SHAPE]` and `quad-pts-SHAPE` ask for, from the family of `usual` unless
 * it is named. NULL if no degree is given, if `usual` is NULL, or after a problem. */
const point_set *settings_read_quadrature(reader *r, section *s, shape_type type,
                                          const point_set *usual);

/* The smallest rule of a degree that suits the mesh's elements. */
point_set *settings_find_rule(const reader *r, shape_type type, int degree, GError **error);

bool settings_lumps(const settings *config, shape_type type);
bool settings_boundary_is_unsteady(const boundary_settings *boundary);
/* Whether it is unsteady or adjustable, so that the device works its values out. */
bool settings_boundary_changes(const boundary_settings *boundary);

#endif
