FLUX
{
    flux[0] = C * C * inner(u + 1, n);
    FOR (i, DIMS)
        flux[i + 1] = u[0] * n[i];
}
