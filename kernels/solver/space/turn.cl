/* Rotational periodicity. The solver lists the components of the system's VECTORS, and the rows of
 * the mesh's ROTATIONS. */
#ifndef SPACE_TURN_CL
#define SPACE_TURN_CL

constant scalar turn_matrices[ROTATION_COUNT * DIMS * DIMS] = ROTATIONS;

/* A turn of n is the nth rotation, -n is its reverse, and 0 is none. */
INLINE void turn_vectors(real turn, real u[VARS])
{
    const int components[VECTOR_COUNT * DIMS] = VECTORS;
    for (int r = 0; r < ROTATION_COUNT && ANY(turn != 0); r++) {
        scalar number = r + 1;
        FOR (k, VECTOR_COUNT) {
            real forward[DIMS], back[DIMS];
            FOR (i, DIMS) {
                forward[i] = back[i] = 0;
                FOR (j, DIMS) {
                    real part = u[components[k * DIMS + j]];
                    forward[i] += turn_matrices[(r * DIMS + i) * DIMS + j] * part;
                    back[i] += turn_matrices[(r * DIMS + j) * DIMS + i] * part;
                }
            }
            FOR (i, DIMS) {
                int v = components[k * DIMS + i];
                u[v] = turn == number ? forward[i] : turn == -number ? back[i] : u[v];
            }
        }
    }
}

#endif
