/* Faces are bucketed by their lowest node, and matched within a bucket through a small table. */
#include "mesh/connect.h"

#include "mesh/nodes.h"
#include "mesh/sort.h"

#include <string.h>

/* An element face as (number among all elements) * 8 + face, or a mark as index * 8 + MARK. */
typedef uint32_t face_id;
enum { MARK = 7, OPEN = -1 /* the boundary of a face that nothing has claimed */ };

typedef struct {
    mesh_index key[SHAPE_MAX_FACE_CORNERS]; /* sorted; all 0 in an empty slot */
    mesh_face face;
} slot;

typedef struct {
    mesh *whole;
    mesh_faces faces;
    mesh_index offsets[SHAPE_ELEMENT_TYPES + 1];
    size_t open_count;
} connection;

static void order_pair(mesh_index *key, int a, int b)
{
    uint32_t low = MIN((uint32_t)key[a], (uint32_t)key[b]);
    key[b] = (mesh_index)MAX((uint32_t)key[a], (uint32_t)key[b]);
    key[a] = (mesh_index)low;
}

/* Unsigned, so that the -1 of absent corners comes last. */
static void sort_key(mesh_index *key)
{
    order_pair(key, 0, 1);
    order_pair(key, 2, 3);
    order_pair(key, 0, 2);
    order_pair(key, 1, 3);
    order_pair(key, 1, 2);
}

static mesh_mark *mark_of(const connection *work, face_id id)
{
    return &g_array_index(work->whole->marks, mesh_mark, id / 8);
}

static mesh_face face_of(const connection *work, face_id id)
{
    int type = 0;
    while ((mesh_index)(id / 8) >= work->offsets[type + 1])
        type++;
    return (mesh_face){(mesh_index)(id / 8) - work->offsets[type], type, id % 8};
}

MESH_PREFETCHER prefetch_face(const connection *work, face_id id)
{
    if (id % 8 != MARK) {
        mesh_face face = face_of(work, id);
        mesh_block_prefetch(&work->whole->part->blocks[face.type], face.element);
    }
}

static uint32_t lowest_corner(const mesh_index *corners)
{
    uint32_t lowest = UINT32_MAX;
    for (int c = 0; c < SHAPE_MAX_FACE_CORNERS; c++)
        lowest = MIN(lowest, (uint32_t)corners[c]);
    return lowest;
}

/* Every face, and then every mark, so that marks come last in each bucket. */
static sort_item *list_faces(const connection *work, size_t *count)
{
    const mesh_block *blocks = work->whole->part->blocks;
    *count = work->whole->marks->len;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        *count += (size_t)blocks[type].count * blocks[type].face_count;

    sort_item *list = g_new(sort_item, *count), *next = list;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        for (mesh_index e = 0; e < blocks[type].count; e++)
            for (int f = 0; f < blocks[type].face_count; f++) {
                mesh_index corners[SHAPE_MAX_FACE_CORNERS];
                mesh_face_corners(&work->faces, (mesh_face){e, type, f}, corners);
                *next++ =
                    (sort_item){lowest_corner(corners), (face_id)(work->offsets[type] + e) * 8 + f};
            }
    for (face_id i = 0; i < work->whole->marks->len; i++)
        *next++ = (sort_item){lowest_corner(mark_of(work, i * 8)->corners), i * 8 + MARK};
    return list;
}

static mesh_text face_text(const connection *work, mesh_face face)
{
    double centre[3];
    mesh_face_centre(&work->faces, face, centre);
    return mesh_point_text(work->whole->part->dims, centre);
}

static mesh_text owner_text(const connection *work, mesh_face face)
{
    return mesh_element_text(work->whole->part, face.type, face.element,
                             work->whole->numbers[face.type]);
}

static bool meet_face(connection *work, slot *first, const mesh_index *key, mesh_face face,
                      GError **error)
{
    if (first->key[0] == first->key[1]) {
        memcpy(first->key, key, sizeof first->key);
        first->face = face;
        *mesh_face_link(&work->faces, face) =
            (mesh_link){.boundary = OPEN, .local = -1, .type = MESH_BOUNDARY};
        work->open_count++;
        return true;
    }
    if (!mesh_link_is_boundary(mesh_face_link(&work->faces, first->face)))
        return fail(error,
                    "three elements share the face at %s, among them %s; remove the region that "
                    "is meshed twice",
                    face_text(work, face).text, owner_text(work, face).text);
    if (mesh_faces_join(&work->faces, first->face, face, 0) != MESH_JOIN_DONE)
        return fail(error,
                    "%s overlaps %s, so one is inverted or listed twice; move their nodes, or "
                    "mesh that region again",
                    owner_text(work, face).text, owner_text(work, first->face).text);
    work->open_count--;
    return true;
}

static bool meet_mark(connection *work, const slot *first, mesh_mark *mark, GError **error)
{
    const mesh_part *part = work->whole->part;
    char **names = (char **)work->whole->group_names->pdata;
    if (first->key[0] == first->key[1]) {
        double centre[3];
        mesh_nodes_centre(part, mark->corners, mark->corners[3] < 0 ? part->dims : 4, centre);
        return fail(error,
                    "element %" G_GINT64_FORMAT " at %s, in the group \"%s\", is not a face of the "
                    "domain; take it out of the group, or give the region beside it a physical "
                    "group",
                    mark->number, mesh_point_text(part->dims, centre).text, names[mark->group]);
    }
    mesh_link *link = mesh_face_link(&work->faces, first->face);
    if (!mesh_link_is_boundary(link))
        return fail(error,
                    "the face at %s of %s is in the group \"%s\" but inside the domain; take it "
                    "out of the group or, for a thin wall, split it with Gmsh's Crack plugin",
                    face_text(work, first->face).text, owner_text(work, first->face).text,
                    names[mark->group]);
    if (link->boundary != OPEN && link->boundary != mark->group)
        return fail(error,
                    "the face at %s of %s is in two boundary groups, \"%s\" and \"%s\"; keep it in "
                    "one",
                    face_text(work, first->face).text, owner_text(work, first->face).text,
                    names[link->boundary], names[mark->group]);
    mark->face = link->boundary == OPEN ? first->face : (mesh_face){.type = MESH_BOUNDARY};
    work->open_count -= link->boundary == OPEN;
    link->boundary = mark->group;
    return true;
}

static slot *find_slot(slot *table, size_t size, const mesh_index *key)
{
    uint64_t mixed = (uint64_t)key[1] << 32 | (uint32_t)(key[2] ^ ((uint32_t)key[3] << 16));
    for (size_t i = (mixed * UINT64_C(0x9e3779b97f4a7c15)) >> 36;; i++) {
        slot *here = &table[i & (size - 1)];
        if (here->key[0] == here->key[1] || memcmp(here->key, key, sizeof here->key) == 0)
            return here;
    }
}

static bool match_bucket(connection *work, const sort_item *bucket, size_t count, GArray *slots,
                         GError **error)
{
    size_t size = (size_t)1 << g_bit_storage(count + count / 4);
    if (slots->len < size)
        g_array_set_size(slots, size);
    slot *table = memset(slots->data, 0, size * sizeof(slot));

    for (size_t i = 0; i < count; i++) {
        mesh_index key[SHAPE_MAX_FACE_CORNERS];
        mesh_mark *mark = bucket[i].value % 8 == MARK ? mark_of(work, bucket[i].value) : NULL;
        mesh_face face = mark ? (mesh_face){0} : face_of(work, bucket[i].value);
        if (mark)
            memcpy(key, mark->corners, sizeof key);
        else
            mesh_face_corners(&work->faces, face, key);
        sort_key(key);
        slot *first = find_slot(table, size, key);
        if (!(mark ? meet_mark(work, first, mark, error)
                   : meet_face(work, first, key, face, error)))
            return false;
    }
    return true;
}

static GArray *list_open_faces(const connection *work)
{
    GArray *open = g_array_new(false, false, sizeof(mesh_face));
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &work->whole->part->blocks[type];
        for (mesh_index e = 0; e < block->count; e++)
            for (int f = 0; f < block->face_count; f++) {
                mesh_face face = {e, type, f};
                const mesh_link *link = mesh_face_link(&work->faces, face);
                if (mesh_link_is_boundary(link) && link->boundary == OPEN)
                    g_array_append_val(open, face);
            }
    }
    return open;
}

/* A twin in the same place tells regions that were never glued from a missing group. */
static bool fail_on_open_faces(const connection *work, GError **error)
{
    int dims = work->whole->part->dims;
    g_autoptr(GArray) open = list_open_faces(work);
    const mesh_face *faces = (mesh_face *)open->data;
    double centre[3], other[3], tolerance = mesh_face_tolerance(&work->faces, faces[0]);
    mesh_face_centre(&work->faces, faces[0], centre);
    for (guint i = 1; i < open->len; i++) {
        mesh_face_centre(&work->faces, faces[i], other);
        if (mesh_distance(dims, centre, other) <= tolerance)
            return fail(error,
                        "%s and %s touch at %s but share no nodes, so their regions are not glued; "
                        "join them with Coherence or BooleanFragments, and mesh again",
                        owner_text(work, faces[0]).text, owner_text(work, faces[i]).text,
                        face_text(work, faces[0]).text);
    }
    return fail(error,
                "the face at %s of %s has no neighbour and is in no physical group (%u such "
                "faces); put each boundary in a Physical %s or, if this is inside the domain, glue "
                "the regions with Coherence or BooleanFragments",
                face_text(work, faces[0]).text, owner_text(work, faces[0]).text, open->len,
                dims == 2 ? "Curve" : "Surface");
}

bool mesh_connect(mesh *whole, GError **error)
{
    connection work = {.whole = whole};
    mesh_faces_init(&work.faces, whole->part);
    mesh_part_offsets(whole->part, work.offsets);
    size_t total = 0;
    g_autofree sort_item *list = list_faces(&work, &total);
    sort_by_key(list, total);

    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(slot));
    for (size_t start = 0, end = 0; start < total; start = end) {
        for (; end < total && list[end].key == list[start].key; end++)
            prefetch_face(&work, list[MIN(end + 2 * MESH_LOOKAHEAD, total - 1)].value);
        if (!match_bucket(&work, list + start, end - start, slots, error))
            return false;
    }
    return work.open_count == 0 || fail_on_open_faces(&work, error);
}
