/* The state at chosen points of chosen elements; see src/space/probe.h. Not lanewise. */
#ifndef SPACE_PROBE_CL
#define SPACE_PROBE_CL

/* Sets `count` values from a table. Weights sum to 1, so the first point's value can be taken out
 * of the sum, which keeps small differences on a large value in single precision. */
#define PROBE_INTERPOLATE(table, first, count, values)                                             \
    {                                                                                              \
        real base[count];                                                                          \
        FOR (v, count) {                                                                           \
            base[v] = table(0, (first) + v, probe[0]);                                             \
            (values)[v] = 0;                                                                       \
        }                                                                                          \
        for (int point = 1; point < points; point++) {                                             \
            real weight = weights(point, 0, probe[1]);                                             \
            if (weight != 0)                                                                       \
                FOR (v, count)                                                                     \
                    (values)[v] += weight * (table(point, (first) + v, probe[0]) - base[v]);       \
        }                                                                                          \
        FOR (v, count)                                                                             \
            (values)[v] += base[v];                                                                \
    }

#define PROBE_STATE(u) PROBE_INTERPOLATE(state, 0, VARS, u)

#define PROBE_GRADIENT(grad)                                                                       \
    for (int d = 0; d < DIMS; d++)                                                                 \
    PROBE_INTERPOLATE(gradient, d *VARS, VARS, (grad)[d])

/* The stress and the heat that the scheme takes at a modelled wall, and then a number above 0. They
 * start as zeros, which any other face keeps. */
#define PROBE_WALL(modelled)                                                                       \
    for (int point = 0; point < face_points; point++) {                                            \
        real weight = face_weights(point, 0, probe[1]);                                            \
        if (weight != 0)                                                                           \
            FOR (i, DIMS + 2)                                                                      \
                modelled[i] += weight * wall_loads(point, i, probe[0]);                            \
    }                                                                                              \
    if (modelled[DIMS + 1] > 0)                                                                    \
        FOR (i, DIMS + 1)                                                                          \
            modelled[i] /= modelled[DIMS + 1];

#endif
