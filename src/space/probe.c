#include "space/probe.h"

#include "space/matching.h"

/* A column for each row of an operator. */
static riffle_matrix *table_of(engine *e, const dense *op)
{
    riffle_matrix *table = engine_matrix(e, op->cols, 1, op->rows);
    engine_upload(e, table, 0, op->rows, op->values);
    return table;
}

static void add_wall(GArray *args, space *s, const block *b, const dense *points, const int *faces)
{
    g_autoptr(dense) op = matching_face_interpolation(s, b, points, faces);
    riffle_arg needed[] = {
        {.name = "face_points", .scope = RIFFLE_SCALAR, .value = op->cols, .type = RIFFLE_INT32},
        {.name = "face_weights", .scope = RIFFLE_TABLE, .matrix = table_of(s->engine, op)},
        {.name = "wall_loads", .scope = RIFFLE_TABLE, .matrix = s->wall_loads[b->number]}};
    g_array_append_vals(args, needed, G_N_ELEMENTS(needed));
}

char *probe_prepare(GArray *args, space *s, const block *b, const field *u, const dense *points,
                    const int *faces, const GArray *probes, bool gradients, const char *body)
{
    g_autoptr(dense) op = basis_interpolation(b->ref->basis, points);
    riffle_matrix *weights = table_of(s->engine, op);
    riffle_matrix *where = engine_integers(s->engine, RIFFLE_INT32, 2, probes->len, probes->data);

    riffle_arg needed[] = {
        {.name = "probe", .matrix = where},
        {.name = "points", .scope = RIFFLE_SCALAR, .value = op->cols, .type = RIFFLE_INT32},
        {.name = "weights", .scope = RIFFLE_TABLE, .matrix = weights},
        {.name = "state", .scope = RIFFLE_TABLE, .matrix = field_on(u, b)},
        {.name = "gradient", .scope = RIFFLE_TABLE, .matrix = field_on(s->gradient, b)}};
    g_array_append_vals(args, needed, G_N_ELEMENTS(needed) - !gradients);
    bool modelled = faces && gradients && b->matchings;
    if (modelled)
        add_wall(args, s, b, points, faces);
    return g_strconcat("real u[VARS], grad[DIMS][VARS];\nPROBE_STATE(u);\n",
                       gradients ? "PROBE_GRADIENT(grad);\n" : "",
                       faces ? "real modelled[DIMS + 2] = {0};\n" : "",
                       modelled ? "PROBE_WALL(modelled);\n" : "", body, NULL);
}
