#include "space/samples.h"

#include "space/probe.h"

#include <string.h>

/* The points that lie in one block. */
typedef struct {
    size_t count;
    const int *rows; /* their places in the whole list */
    riffle_matrix *values;
    riffle_kernel *kernel;
} sample_group;

struct samples {
    space *space;
    samples_desc desc;
    size_t group_count, row_count;
    sample_group groups[SPACE_MAX_BLOCKS];
    int rows[]; /* shared out among the groups */
};

/* The distinct places of a block's points in the reference shape, each with its face if any. */
typedef struct {
    dense *points;
    int *faces;
} place_list;

/* Points at one place share a row of the list, and so their weights. */
static int32_t row_of_place(GHashTable *known, const location *at, int face, place_list list)
{
    size_t bytes = sizeof(double) * list.points->cols;
    double key[4] = {face};
    memcpy(key + 1, at->reference, bytes);
    g_autoptr(GBytes) place = g_bytes_new(key, sizeof key);
    void *row = NULL;
    if (!g_hash_table_lookup_extended(known, place, NULL, &row)) {
        row = GUINT_TO_POINTER(g_hash_table_size(known));
        memcpy(DENSE_ROW(list.points, GPOINTER_TO_INT(row)), at->reference, bytes);
        list.faces[GPOINTER_TO_INT(row)] = face;
        g_hash_table_insert(known, g_steal_pointer(&place), row);
    }
    return GPOINTER_TO_INT(row);
}

/* Lists the block's points in `rows`, and their places in `list`. */
static GArray *find_probes(const block *b, const samples_desc *desc, int *rows, place_list list)
{
    const location *found = desc->found;
    GArray *probes = g_array_new(false, false, sizeof(probe));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t i = 0; i < b->count; i++)
        g_hash_table_insert(places, GINT_TO_POINTER(b->members[i]), &b->members[i]);
    for (int row = 0; row < list.points->rows; row++) {
        const mesh_index *member = g_hash_table_lookup(places, GINT_TO_POINTER(found[row].member));
        if (found[row].type != b->type || !member)
            continue;
        probe here = {(int32_t)(member - b->members),
                      row_of_place(known, &found[row], desc->faces ? desc->faces[row] : 0, list)};
        rows[probes->len] = row;
        g_array_append_val(probes, here);
    }
    list.points->rows = (int)g_hash_table_size(known);
    return probes;
}

static void add_block(samples *all, const block *b, const samples_desc *desc)
{
    space *s = all->space;
    int *rows = all->rows + all->row_count;
    g_autoptr(dense) points = dense_new((int)desc->count, s->config->dims);
    g_autofree int *faces = g_new(int, desc->count);
    g_autoptr(GArray) probes = find_probes(b, desc, rows, (place_list){points, faces});
    if (!probes->len)
        return;

    riffle_arg sample = {"sample", RIFFLE_OUT,
                         .matrix = engine_matrix(s->engine, 1, desc->vars, probes->len)};
    g_autoptr(GArray) args = g_array_new(false, false, sizeof(riffle_arg));
    g_array_append_val(args, sample);
    g_autofree char *body = probe_prepare(args, s, b, s->state, points, desc->faces ? faces : NULL,
                                          probes, desc->gradients, desc->body);
    g_autofree char *prelude = g_strconcat(desc->prelude, "#include \"space/probe.cl\"\n", NULL);
    riffle_pointwise_desc kernel = {.name = "sampler",
                                    .elements = probes->len,
                                    .arg_count = args->len,
                                    .args = (riffle_arg *)args->data,
                                    .body = {body, "body", 1},
                                    .code = engine_code(s->engine, prelude)};
    all->groups[all->group_count++] =
        (sample_group){probes->len, rows, sample.matrix, engine_pointwise(s->engine, kernel)};
    all->row_count += probes->len;
}

static void make_groups(space *s, void *data)
{
    samples *all = data;
    all->group_count = all->row_count = 0;
    FOR_BLOCKS (b, s)
        add_block(all, b, &all->desc);
}

samples *samples_new(space *s, samples_desc desc)
{
    samples *all = space_keep(s, g_malloc0(sizeof *all + desc.count * sizeof(int)), g_free);
    desc.prelude = space_text(s, desc.prelude);
    desc.body = space_text(s, desc.body);
    *all = (samples){s, .desc = desc};
    if (desc.gradients)
        space_gradient(s);
    space_make(s, make_groups, all);
    return all;
}

bool samples_take(const samples *all, double t, double *values, GError **error)
{
    space *s = all->space;
    size_t row_bytes = all->desc.vars * sizeof *values;
    if (all->desc.gradients)
        space_update_gradient(s, t);
    for (size_t i = 0; i < all->group_count; i++)
        engine_run(s->engine, all->groups[i].kernel);

    memset(values, 0, all->desc.count * row_bytes);
    for (const sample_group *group = all->groups; group < all->groups + all->group_count; group++) {
        g_autofree double *read = g_malloc0(group->count * row_bytes);
        engine_download(s->engine, group->values, 0, group->count, read);
        for (size_t i = 0; i < group->count; i++)
            memcpy(values + group->rows[i] * all->desc.vars, read + i * all->desc.vars, row_bytes);
    }
    /* Each row is zero on all ranks but one. */
    comm_reduce(s->world, COMM_SUM, values, all->desc.count * all->desc.vars);
    return space_ok(s, error);
}
