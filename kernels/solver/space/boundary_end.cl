/* Files what one boundary type has chosen under its number, and clears the way for the next. */
#ifndef BOUNDARY_GRADIENT
#define BOUNDARY_GRADIENT interior_gradient
#endif
#ifndef BOUNDARY_PENALTY
#define BOUNDARY_PENALTY 1
#endif

enum { BOUNDARY_NAMED(boundary_penalty_, BOUNDARY_NUMBER) = BOUNDARY_PENALTY };

GRADIENT_RULE(BOUNDARY_NAMED(boundary_gradient_, BOUNDARY_NUMBER))
{
    BOUNDARY_GRADIENT(u, n, grad);
}

GHOST_RULE(BOUNDARY_NAMED(boundary_ghost_, BOUNDARY_NUMBER))
{
#ifdef BOUNDARY_GHOST
    BOUNDARY_GHOST(u, ghost);
#endif
}

#undef BOUNDARY_GHOST
#undef BOUNDARY_GRADIENT
#undef BOUNDARY_PENALTY
#undef BOUNDARY_NUMBER
