/* Work at the points of the faces that an element owns.
 *
 * A normal is the outward unit vector followed by the face's area scale. A face's kind is 0 inside
 * the mesh, -1 on the right of an interface where both sides own a share, -2 where one owns all
 * though others are shared, and otherwise a boundary type's number.
 * The solver lists those in BOUNDARIES(EACH), and defines LDG_TAU and LDG_BETA. */
#ifndef SPACE_FACE_CL
#define SPACE_FACE_CL

#include "space/diffusion.cl"

/* How much of the other side is in the common solution, and of this side in the viscous flux. */
INLINE real ldg_weight(real kind)
{
#ifdef LDG_BETA
    return kind == -1 ? (real)(0.5 - LDG_BETA) : kind == 0 ? (real)(0.5 + LDG_BETA) : (real)1;
#else
    return 1;
#endif
}

/* What lies beyond a face. At a boundary, `other` comes in holding the config's values.
 * `facing` is `other` as the Riemann solver is to see it. */
INLINE void outer_states(const real u[VARS], const real normal[DIMS + 1], real kind,
                         real other[VARS], real facing[VARS], real viscous[VARS], real *penalty)
{
    FOR (v, VARS)
        facing[v] = viscous[v] = other[v];
    *penalty = 1;
#define EACH(number)                                                                               \
    if (ANY(kind == number)) {                                                                     \
        real ghost[VARS], wall[VARS];                                                              \
        copy_state(u, ghost);                                                                      \
        copy_state(u, wall);                                                                       \
        boundary_states_##number(u, normal, other, ghost, wall);                                   \
        FOR (v, VARS) {                                                                            \
            other[v] = kind == number ? ghost[v] : other[v];                                       \
            viscous[v] = kind == number ? wall[v] : viscous[v];                                    \
        }                                                                                          \
        boundary_ghost_##number(u, ghost);                                                         \
        FOR (v, VARS)                                                                              \
            facing[v] = kind == number ? ghost[v] : facing[v];                                     \
        *penalty = kind == number ? (real)boundary_penalty_##number : *penalty;                    \
    }
    BOUNDARIES(EACH)
#undef EACH
}

/* Sets what one type of wall adds to the common flux, and its load with a last value of 1. Both are
 * times the area scale. */
#define FACE_MODEL_WALL(number, matched, height, given, normal, kind, wall_flux, wall_load)        \
    if (ANY(kind == number)) {                                                                     \
        real flux[VARS] = {0}, load[DIMS + 2] = {0};                                               \
        wall_model_##number(matched, height, normal, given, flux, load);                           \
        load[DIMS + 1] = 1;                                                                        \
        FOR (v, VARS)                                                                              \
            wall_flux[v] = kind == number ? normal[DIMS] * flux[v] : wall_flux[v];                 \
        FOR (i, DIMS + 2)                                                                          \
            wall_load[i] = kind == number ? normal[DIMS] * load[i] : wall_load[i];                 \
    }

/* The part of the common flux that needs no gradient. Also sets `jump` to the common solution less
 * this side's, and `u` to the state at which the viscous flux is taken. */
INLINE void face_begin(real u[VARS], real other[VARS], const real normal[DIMS + 1], real kind,
                       real flux[VARS], real jump[VARS])
{
    real facing[VARS], viscous[VARS], penalty;
    outer_states(u, normal, kind, other, facing, viscous, &penalty);
    riemann_flux(u, facing, normal, flux);

    real area = kind == -1 ? (real)0 : normal[DIMS];
    FOR (v, VARS) {
#ifdef VISCOUS
        flux[v] += LDG_TAU * penalty * (u[v] - other[v]);
        jump[v] = ldg_weight(kind) * (viscous[v] - u[v]);
        u[v] = kind > 0 ? viscous[v] : u[v];
#endif
        flux[v] *= area;
    }
}

#ifdef VISCOUS
INLINE void face_add_diffusion(const real u[VARS], real grad[DIMS][VARS],
                               const real normal[DIMS + 1], real kind, real artificial,
                               const real *cell, real flux[VARS])
{
#define EACH(number)                                                                               \
    if (ANY(kind == number)) {                                                                     \
        real ruled[DIMS][VARS];                                                                    \
        FOR (d, DIMS)                                                                              \
            copy_state(grad[d], ruled[d]);                                                         \
        boundary_gradient_##number(u, normal, ruled);                                              \
        FOR (d, DIMS)                                                                              \
            FOR (v, VARS)                                                                          \
                grad[d][v] = kind == number ? ruled[d][v] : grad[d][v];                            \
    }
    BOUNDARIES(EACH)
#undef EACH

    real scaled[DIMS];
    FOR (d, DIMS)
        scaled[d] = ldg_weight(kind) * normal[DIMS] * normal[d];
    /* A wall feels the fluid's own viscosity alone, as the monitor of forces takes it to. */
    real eddy = eddy_viscosity(u, grad, cell);
    add_diffusion(u, grad, artificial, kind > 0 ? (real)0 : eddy, scaled, flux);
}
#endif

#endif
