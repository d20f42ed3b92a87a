/* A rank reads its elements and their neighbours as one part, links that up as if it were alone,
 * and then cuts the neighbours off. Only rank 0 ever knows every element's owner. */
#include "io/pyfrm.h"

#include "io/pyfrm_file.h"
#include "io/pyfrm_partitioning.h"
#include "mesh/index_set.h"
#include "mesh/jacobian.h"
#include "mesh/nodes.h"
#include "mesh/partition.h"
#include "mesh/split.h"

#include <string.h>

enum { STREAM_ELEMENTS = 1 << 16 };

typedef struct {
    const comm *world;
    const pyfrm_file *file;
    const uint8_t *levels;
    mesh_index offsets[SHAPE_ELEMENT_TYPES + 1]; /* of the whole mesh */
    index_set *wanted;                           /* the elements to read, by those numbers */
} reader;

/* Reads the whole mesh's links a stretch at a time, keeping only the graph. */
static int32_t *partition_anew(const pyfrm_file *file, int parts, const uint8_t *levels,
                               GError **error)
{
    g_autoptr(mesh_graph) graph = mesh_graph_new(file->outline);
    g_autoptr(mesh_part) stretch = mesh_part_new_like(file->outline);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        mesh_block *block = &stretch->blocks[type];
        for (mesh_index first = 0; first < block->global_count; first += STREAM_ELEMENTS) {
            block->count = MIN(block->global_count - first, STREAM_ELEMENTS);
            if (first == 0)
                mesh_block_allocate(block, type, block->order, block->count);
            for (mesh_index e = 0; e < block->count; e++)
                block->global[e] = first + e;
            if (!pyfrm_file_read_elements(file, type, block, error))
                return NULL;
            mesh_graph_add(graph, type, block);
        }
    }
    return mesh_graph_partition(graph, parts, levels, error);
}

static int32_t *find_owners(const pyfrm_file *file, int parts, const uint8_t *levels,
                            GError **error)
{
    g_autoptr(GArray) list = pyfrm_partitioning_list(file->id, error);
    if (!list)
        return NULL;
    for (guint i = 0; !levels && i < list->len; i++) {
        const pyfrm_partitioning *stored = &g_array_index(list, pyfrm_partitioning, i);
        if (stored->parts == parts)
            return pyfrm_partitioning_read(file->id, stored, file->outline, error);
    }
    return partition_anew(file, parts, levels, error);
}

/* Collective: streams rank 0's owners past every rank. Each adds its own elements to the wanted
 * ones or, given `found`, writes there the owners of all that it wants. */
static void stream_owners(const reader *in, const int32_t *owners, int32_t *found)
{
    mesh_index total = in->offsets[SHAPE_ELEMENT_TYPES];
    g_autofree int32_t *stretch = g_new0(int32_t, STREAM_ELEMENTS);
    for (mesh_index first = 0; first < total; first += STREAM_ELEMENTS) {
        mesh_index count = MIN(total - first, STREAM_ELEMENTS);
        if (owners)
            memcpy(stretch, owners + first, count * sizeof *stretch);
        comm_broadcast(in->world, 0, stretch, count * sizeof *stretch);
        for (mesh_index i = 0; i < count; i++) {
            if (!found && stretch[i] == in->world->rank)
                index_set_add(in->wanted, first + i);
            else if (found && index_set_has(in->wanted, first + i))
                *found++ = stretch[i];
        }
    }
}

static mesh_index wanted_before(const reader *in, shape_type type, mesh_index row)
{
    return index_set_count_below(in->wanted, in->offsets[type] + row) -
           index_set_count_below(in->wanted, in->offsets[type]);
}

static mesh_part *read_wanted(const reader *in, GError **error)
{
    index_set_seal(in->wanted);
    g_autoptr(mesh_part) part = mesh_part_new_like(in->file->outline);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        mesh_block *block = &part->blocks[type];
        if (block->global_count == 0)
            continue;
        mesh_block_allocate(block, type, block->order,
                            wanted_before(in, type, block->global_count));
        index_set_list(in->wanted, in->offsets[type], in->offsets[type + 1], block->global);
        if (!pyfrm_file_read_elements(in->file, type, block, error))
            return NULL;
    }
    return g_steal_pointer(&part);
}

static bool want_neighbours(const reader *in, GError **error)
{
    g_autoptr(mesh_part) own = read_wanted(in, error);
    for (int type = 0; own && type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &own->blocks[type];
        for (size_t i = 0; i < (size_t)block->count * block->face_count; i++) {
            const mesh_link *link = &block->links[i];
            if (!mesh_link_is_boundary(link))
                index_set_add(in->wanted, in->offsets[link->type] + link->global);
        }
    }
    return own != NULL;
}

/* The index of a link's neighbour among the elements that were read, or -1. */
static mesh_index find_neighbour(const reader *in, const mesh_link *link)
{
    if (mesh_link_is_boundary(link) ||
        !index_set_has(in->wanted, in->offsets[link->type] + link->global))
        return -1;
    return in->world->size == 1 ? link->global : wanted_before(in, link->type, link->global);
}

MESH_PREFETCHER prefetch_neighbours(const reader *in, const mesh_part *part,
                                    const mesh_block *block, mesh_index element)
{
    for (int f = 0; element < block->count && f < block->face_count; f++) {
        const mesh_link *link = mesh_block_links(block, element) + f;
        mesh_index local = link->local < 0 ? find_neighbour(in, link) : -1;
        if (local >= 0)
            mesh_block_prefetch(&part->blocks[link->type], local);
    }
}

/* Completes a link, and its twin, if the neighbour was read. NULL, or what is wrong. */
static const char *complete_link(const reader *in, const mesh_faces *faces, mesh_face face)
{
    const mesh_link *link = mesh_face_link(faces, face);
    mesh_index local = link->local < 0 ? find_neighbour(in, link) : -1;
    if (local < 0)
        return NULL;
    mesh_face other = {local, link->type, link->face};
    const mesh_link *back = mesh_face_link(faces, other);
    if (back == link || back->type != face.type || back->face != face.face ||
        back->turn != -link->turn ||
        back->global != faces->part->blocks[face.type].global[face.element])
        return "has a neighbour that does not link back to it";
    mesh_join joined = mesh_faces_join(faces, face, other, link->turn);
    if (joined == MESH_JOIN_UNLIKE)
        return "does not match its neighbour, as when periodic sides are meshed differently or "
               "rotated";
    return joined == MESH_JOIN_FOLDED ? "has its neighbour on the wrong side" : NULL;
}

static bool complete_links(const reader *in, mesh_part *part, GError **error)
{
    mesh_faces faces;
    mesh_faces_init(&faces, part);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &part->blocks[type];
        if (!mesh_jacobian_check(part, type, false, NULL, error))
            return false;
        for (mesh_index e = 0; e < block->count; e++) {
            prefetch_neighbours(in, part, block, e + MESH_LOOKAHEAD);
            for (int f = 0; f < block->face_count; f++) {
                const char *fault = complete_link(in, &faces, (mesh_face){e, type, f});
                if (fault)
                    return fail(error, PYFRM_DAMAGED "face %d of %s %s", f,
                                mesh_element_text(part, type, e, NULL).text, fault);
            }
        }
    }
    return true;
}

static mesh_part *read_linked(const reader *in, GError **error)
{
    g_autoptr(mesh_part) part = read_wanted(in, error);
    return part && pyfrm_file_read_nodes(in->file, part, error) && complete_links(in, part, error)
               ? g_steal_pointer(&part)
               : NULL;
}

static mesh_part *read_share(const reader *in, GError **error)
{
    const comm *world = in->world;
    g_autofree int32_t *owners =
        world->rank == 0 ? find_owners(in->file, world->size, in->levels, error) : NULL;
    if (!comm_agree(world, owners || world->rank > 0, error))
        return NULL;
    stream_owners(in, owners, NULL);

    g_autoptr(mesh_part) wide = want_neighbours(in, error) ? read_linked(in, error) : NULL;
    if (!comm_agree(world, wide != NULL, error))
        return NULL;
    g_autofree int32_t *wide_owners =
        g_new(int32_t, index_set_count_below(in->wanted, in->offsets[SHAPE_ELEMENT_TYPES]));
    stream_owners(in, owners, wide_owners);
    return mesh_split_extract(wide, wide_owners, world->rank);
}

/* Counts the links of each boundary in `numbers` or, with `renumber`, maps them through it. */
static void visit_boundary_links(mesh_part *part, int64_t *numbers, bool renumber)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        const mesh_block *block = &part->blocks[type];
        for (size_t i = 0; i < (size_t)block->count * block->face_count; i++) {
            mesh_link *link = &block->links[i];
            if (mesh_link_is_boundary(link) && renumber)
                link->boundary = (int32_t)numbers[link->boundary];
            else if (mesh_link_is_boundary(link))
                numbers[link->boundary]++;
        }
    }
}

/* Collective. PyFR lists every physical name as a boundary, even that of a point. */
static void drop_empty_boundaries(mesh_part *part, const comm *world)
{
    int listed = part->boundary_count;
    if (listed == 0)
        return;
    g_autofree int64_t *numbers = g_new0(int64_t, listed);
    visit_boundary_links(part, numbers, false);
    comm_reduce_counts(world, COMM_SUM, numbers, listed);
    part->boundary_count = 0;
    for (int b = 0; b < listed; b++) {
        g_autofree char *name = g_steal_pointer(&part->boundary_names[b]);
        if (numbers[b] > 0) {
            numbers[b] = part->boundary_count;
            part->boundary_names[part->boundary_count++] = g_steal_pointer(&name);
        }
    }
    if (part->boundary_count < listed)
        visit_boundary_links(part, numbers, true);
}

mesh_part *pyfrm_read(const char *path, const comm *world, const uint8_t *levels, GError **error)
{
    g_autoptr(pyfrm_file) file = pyfrm_file_open(path, error);
    if (!comm_agree(world, file != NULL, error) || !file)
        return NULL;
    reader in = {.world = world, .file = file, .levels = levels};
    mesh_part_global_offsets(file->outline, in.offsets);
    g_autoptr(index_set) wanted = in.wanted = index_set_new(in.offsets[SHAPE_ELEMENT_TYPES]);
    for (mesh_index e = 0; world->size == 1 && e < in.offsets[SHAPE_ELEMENT_TYPES]; e++)
        index_set_add(wanted, e);

    mesh_part *part = world->size == 1 ? read_linked(&in, error) : read_share(&in, error);
    if (part)
        drop_empty_boundaries(part, world);
    return part;
}
