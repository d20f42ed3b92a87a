/* What a system's files under boundary/ are written with. Each defines BOUNDARY, and may define
 * BOUNDARY_GRADIENT as a GRADIENT_RULE, BOUNDARY_GHOST as a GHOST_RULE and BOUNDARY_PENALTY as 0.
 * The solver sets BOUNDARY_NUMBER before such a file, and includes boundary_end.cl after it. */
#ifndef SPACE_BOUNDARY_CL
#define SPACE_BOUNDARY_CL

#define BOUNDARY_PASTE(name, number) name##number
#define BOUNDARY_NAMED(name, number) BOUNDARY_PASTE(name, number)

/* From the state inside, the outward unit normal and the config's values, sets the states that the
 * Riemann solver and the viscous terms see. Both start as the state inside. */
#define BOUNDARY                                                                                   \
    INLINE void BOUNDARY_NAMED(boundary_states_, BOUNDARY_NUMBER)(                                 \
        const real u[VARS], const real n[DIMS], const real given[VARS], real ghost[VARS],          \
        real viscous[VARS])

/* For a type that has the key `matching-height`. From the state at the matching point and its height
 * above the wall, sets a flux to add to the boundary's, and for monitors the stress on the wall and
 * then the heat into it. Both start as zero. */
#define WALL_MODEL                                                                                 \
    INLINE void BOUNDARY_NAMED(wall_model_, BOUNDARY_NUMBER)(                                      \
        const real u[VARS], real height, const real n[DIMS], const real given[VARS],               \
        real flux[VARS], real load[DIMS + 1])

/* Changes the ghost state for the Riemann solver alone, and not for the entropy filter's bound. */
#define GHOST_RULE(name) INLINE void name(const real u[VARS], real ghost[VARS])

/* Changes the gradient inside into the one at which the viscous flux is taken. */
#define GRADIENT_RULE(name)                                                                        \
    INLINE void name(const real u[VARS], const real n[DIMS], real grad[DIMS][VARS])

GRADIENT_RULE(interior_gradient)
{
}

GRADIENT_RULE(zero_gradient)
{
    FOR (d, DIMS)
        FOR (v, VARS)
            grad[d][v] = 0;
}

#endif
