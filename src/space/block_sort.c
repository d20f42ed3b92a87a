/* Sorting elements into blocks. Each block costs launches and may cost a compilation, so elements
 * get a cheaper block of their own only if there are enough of them to repay it. */
#include "element/geometry.h"
#include "space/links.h"
#include "space/term.h"

enum { INNER = 1, AFFINE = 2, CLAIMED = 4, CLASSES = 8 };

/* In solution points. Overlapping a halo exchange pays much sooner than simpler kernels do. */
enum { WORTH_AFFINE = 1 << 18, WORTH_INNER = 1 << 19, WORTH_OVERLAP = 1 << 12 };

static bool is_inner(const space *s, const mesh_block *elements, mesh_index e, bool *on_halo)
{
    bool inner = true;
    const mesh_link *links = mesh_block_links(elements, e);
    for (int f = 0; f < elements->face_count; f++) {
        *on_halo |= links[f].rank != s->world->rank;
        inner &=
            !mesh_link_is_boundary(&links[f]) && !links[f].turn && links[f].rank == s->world->rank;
    }
    return inner;
}

/* Stragglers join the most general class. Inner ones stay if they can hide a halo exchange. */
static void merge_small_classes(uint8_t *classes, size_t count, size_t points, bool on_halo)
{
    size_t members[CLASSES] = {0};
    for (size_t e = 0; e < count; e++)
        members[classes[e]]++;
    unsigned apart = CLAIMED | (on_halo ? INNER : 0);
    for (size_t e = 0; e < count; e++)
        if (!(classes[e] & apart) && members[classes[e]] * points < WORTH_AFFINE)
            classes[e] = 0;
}

static bool inner_block_pays(const space *s, size_t points, bool on_halo)
{
    return on_halo ? points >= WORTH_OVERLAP
                   : points >= WORTH_INNER && !TERMS_ANY(s->config, pays_for_each_block);
}

/* What each element is, before any are merged. */
static uint8_t *classify(const space *s, shape_type type, bool *on_halo)
{
    const mesh_block *elements = &s->mesh->blocks[type];
    const dense *points = s->references[type]->points->points;
    g_autoptr(geometry) map =
        geometry_new(mesh_part_family(s->mesh, type), elements->order, s->config->order, points);
    g_autofree double *nodes = g_new(double, elements->node_count * s->mesh->dims);

    uint8_t *classes = g_new0(uint8_t, elements->count);
    for (mesh_index e = 0; e < elements->count; e++) {
        double metric[9], determinant;
        mesh_part_gather(s->mesh, type, e, nodes);
        classes[e] = is_inner(s, elements, e, &on_halo[s->levels->of[type][e]]) ? INNER : 0;
        if (!elements->curved[e] && geometry_affine(map, nodes, metric, &determinant))
            classes[e] |= AFFINE;
        if (terms_claim(s->config, nodes, elements->node_count))
            classes[e] |= CLAIMED;
    }
    return classes;
}

static void merge_classes(const space *s, uint8_t *classes, size_t all, size_t points, bool on_halo)
{
    size_t inner = 0, affine = 0;
    unsigned claimed = INNER | AFFINE; /* what all claimed elements are, for they share one block */
    for (size_t e = 0; e < all; e++) {
        inner += !!(classes[e] & INNER);
        affine += !!(classes[e] & AFFINE);
        claimed &= classes[e] & CLAIMED ? classes[e] : claimed;
    }

    unsigned kept = 0;
    if (inner == all || inner_block_pays(s, inner * points, on_halo))
        kept |= INNER;
    if (affine == all || affine * points >= WORTH_AFFINE)
        kept |= AFFINE;
    for (size_t e = 0; e < all; e++)
        classes[e] = classes[e] & CLAIMED ? CLAIMED | (claimed & kept) : classes[e] & kept;
    if (kept & AFFINE && affine < all)
        merge_small_classes(classes, all, points, on_halo);
}

/* Elements that share a vector all work on every face that one of them owns, so put those with the
 * same faces together. They move only a short way, to stay near their neighbours. */
static void group_by_owned_faces(const space *s, block *b, size_t first, size_t end)
{
    enum { WINDOW = 512, SETS = 1 << SHAPE_MAX_FACES };
    for (; first < end; first += WINDOW) {
        size_t count = MIN(WINDOW, end - first), starts[SETS + 1] = {0};
        unsigned sets[WINDOW];
        mesh_index sorted[WINDOW];
        for (size_t i = 0; i < count; i++) {
            sets[i] = links_owned_set(s, b, first + i);
            starts[sets[i] + 1]++;
        }
        for (size_t set = 1; set < SETS; set++)
            starts[set] += starts[set - 1];
        for (size_t i = 0; i < count; i++)
            sorted[starts[sets[i]]++] = b->members[first + i];
        memcpy(b->members + first, sorted, count * sizeof *sorted);
    }
}

static bool has_finer_neighbour(const space *s, shape_type type, mesh_index e)
{
    size_t faces = s->mesh->blocks[type].face_count;
    bool found = false;
    for (size_t f = 0; f < faces; f++)
        found |= s->levels->across[type][e * faces + f] < s->levels->of[type][e];
    return found;
}

/* From one level's elements, and their merged classes. */
static void add_block(space *s, block plan, const GArray *level, const uint8_t *classes,
                      unsigned class)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(mesh_index));
    for (int border = plan.level > 0; border >= 0; border--) {
        plan.border.count = members->len;
        for (guint i = 0; i < level->len; i++) {
            mesh_index e = g_array_index(level, mesh_index, i);
            if (classes[i] == class &&
                (plan.level == 0 || has_finer_neighbour(s, plan.type, e) == border))
                g_array_append_val(members, e);
        }
    }
    if (!members->len)
        return;

    block *b = &s->blocks[s->block_count];
    *b = plan;
    b->number = s->block_count++;
    b->affine = class & AFFINE;
    b->outer = !(class & INNER);
    b->claimed = class & CLAIMED;
    b->members = keeper_add(s->arrangement, g_array_steal(members, &b->count), g_free);
    if (engine_shape(s->engine, engine_matrix(s->engine, 1, 1, 0)).lanes > 1) {
        group_by_owned_faces(s, b, 0, b->border.count);
        group_by_owned_faces(s, b, b->border.count, b->count);
    }
}

static void add_level(space *s, block plan, const uint8_t *found, bool on_halo)
{
    g_autoptr(GArray) elements = g_array_new(false, false, sizeof(mesh_index));
    g_autoptr(GByteArray) classes = g_byte_array_new();
    for (mesh_index e = 0; e < s->mesh->blocks[plan.type].count; e++)
        if (s->levels->of[plan.type][e] == plan.level) {
            g_array_append_val(elements, e);
            g_byte_array_append(classes, &found[e], 1);
        }
    merge_classes(s, classes->data, classes->len, plan.ref->points->count, on_halo);
    for (unsigned class = 0; class < CLASSES; class ++)
        add_block(s, plan, elements, classes->data, class);
}

void blocks_create(space *s, mesh_levels *levels)
{
    s->levels = keeper_add(s->arrangement, levels, (GDestroyNotify)mesh_levels_free);
    s->block_count = 0;
    for (shape_type type = 0; type < (shape_type)SHAPE_ELEMENT_TYPES; type++) {
        if (!s->mesh->blocks[type].count)
            continue;
        bool on_halo[MESH_MAX_LEVELS] = {0};
        g_autofree uint8_t *found = classify(s, type, on_halo);
        for (int level = 0; level <= levels->top; level++)
            add_level(s, (block){.type = type, level, s->references[type]}, found, on_halo[level]);
    }
}
