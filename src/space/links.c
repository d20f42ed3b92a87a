#include "space/links.h"

#include "space/boundary.h"
#include "space/halo.h"
#include "space/orientation.h"
#include "space/term.h"

typedef struct {
    space *space;
    int64_t *owned[SHAPE_ELEMENT_TYPES]; /* [element][face]: its slot, or RIFFLE_INACTIVE */
    int64_t size, level_size;            /* so far: of all slots, and of those that come first */
    GArray *halo_owned, *halo_provided;  /* of halo_slot */
    GArray *boundary_faces;
    bool bounded;
} layout;

typedef struct {
    const block *block;
    size_t index;
    int face;
    mesh_index member, global;
    const mesh_link *link;
    bool boundary, left;
    int step; /* the neighbour's level less this element's */
} face_ref;

bool links_two_sided(const settings *config)
{
    double beta = config->interfaces.ldg_beta;
    return config->system->viscous && beta != 0.5 && beta != -0.5;
}

/* The left side comes first by type, face, curved before straight, and number in the whole mesh. */
static int64_t precedence(int type, int face, bool curved, mesh_index global)
{
    return (int64_t)((type * SHAPE_MAX_FACES + face) * 2 + !curved) << 32 | global;
}

/* Face i of a block, counting [element][face]. */
static face_ref face_at(const space *s, const block *b, size_t i)
{
    const mesh_block *elements = &s->mesh->blocks[b->type];
    face_ref f = {.block = b, .index = i / elements->face_count, .face = i % elements->face_count};
    f.member = b->members[f.index];
    f.global = elements->global[f.member];
    f.link = mesh_block_links(elements, f.member) + f.face;
    f.boundary = mesh_link_is_boundary(f.link);
    f.left = precedence(b->type, f.face, elements->curved[f.member], f.global) <
             precedence(f.link->type, f.link->face, f.link->curved, f.link->global);
    f.step =
        s->levels->across[b->type][(size_t)f.member * elements->face_count + f.face] - b->level;
    return f;
}

static size_t face_total(const block *b)
{
    return b->count * b->ref->shape->face_count;
}

static bool owns_interface(const settings *config, bool left)
{
    return links_two_sided(config) ||
           left != (config->system->viscous && config->interfaces.ldg_beta < 0);
}

static bool owns(const space *s, const face_ref *f)
{
    return f->boundary || (f->step ? f->step > 0 : owns_interface(s->config, f->left));
}

static bool provides(const space *s, const face_ref *f)
{
    return !f->boundary && (f->step ? f->step < 0 : owns_interface(s->config, !f->left));
}

unsigned links_owned_set(const space *s, const block *b, size_t index)
{
    unsigned set = 0;
    for (int face = 0; face < b->ref->shape->face_count; face++) {
        face_ref f = face_at(s, b, index * b->ref->shape->face_count + face);
        set |= (unsigned)owns(s, &f) << face;
    }
    return set;
}

static size_t trace_size(const space *s, const face_ref *f)
{
    return (size_t)f->block->ref->face_sets[f->face]->count * s->config->vars;
}

static size_t slot_size(const layout *l, const face_ref *f)
{
    return trace_size(l->space, f) + (!f->boundary && l->bounded);
}

static bool is_remote(const space *s, const face_ref *f)
{
    return f->link->rank != s->world->rank;
}

static int64_t new_slot(layout *l, const face_ref *f)
{
    bool comes_first = f->step < 0 || (f->step > 0 && !is_remote(l->space, f));
    int64_t *size = comes_first ? &l->level_size : &l->size;
    *size += slot_size(l, f);
    return *size - slot_size(l, f);
}

static int64_t *owned_slot(const layout *l, shape_type type, mesh_index member, int face)
{
    return &l->owned[type][(size_t)member * shape_get(type)->face_count + face];
}

static void assign_interfaces(layout *l, const block *b)
{
    const space *s = l->space;
    for (size_t i = 0; i < face_total(b); i++) {
        face_ref f = face_at(s, b, i);
        bool owned = !f.boundary && owns(s, &f);
        int64_t offset = owned ? new_slot(l, &f) : RIFFLE_INACTIVE;
        *owned_slot(l, b->type, f.member, f.face) = offset;
        if (owned && is_remote(s, &f)) {
            halo_slot slot = {b->level, f.link->rank, precedence(b->type, f.face, false, f.global),
                              offset, slot_size(l, &f)};
            g_array_append_val(l->halo_owned, slot);
        }
    }
}

/* For the first `count` elements. */
static riffle_faces *faces_of_traces(const space *s, const block *b, size_t count,
                                     const riffle_link *links, const orientations *known)
{
    riffle_faces_desc desc = {
        .elements = count, .face_count = b->ref->shape->face_count, .links = links};
    for (size_t f = 0; f < desc.face_count; f++)
        desc.face_points[f] = b->ref->face_sets[f]->count;
    if (known) {
        desc.permutation_count = known->count;
        desc.permutations = (int32_t *)known->permutations->data;
    }
    return engine_faces(s->engine, desc);
}

/* The faces of the traces and, if there is one, of the bound that follows each. */
static void make_faces(const layout *l, const block *b, riffle_link *links,
                       const orientations *known, riffle_faces **traces, riffle_faces **bounds)
{
    const space *s = l->space;
    *traces = faces_of_traces(s, b, b->count, links, known);
    if (!l->bounded)
        return;

    for (size_t i = 0; i < face_total(b); i++) {
        face_ref f = face_at(s, b, i);
        bool active = links[i].offset != RIFFLE_INACTIVE && !f.boundary;
        links[i] = (riffle_link){.offset = active ? links[i].offset + (int64_t)trace_size(s, &f)
                                                  : RIFFLE_INACTIVE};
    }
    riffle_faces_desc desc = {
        .elements = b->count, .face_count = b->ref->shape->face_count, .links = links};
    for (size_t f = 0; f < desc.face_count; f++)
        desc.face_points[f] = 1;
    *bounds = engine_faces(s->engine, desc);
}

static int64_t provided_slot(layout *l, const face_ref *f)
{
    const mesh_link *link = f->link;
    if (!is_remote(l->space, f))
        return *owned_slot(l, link->type, link->local, link->face);

    halo_slot slot = {f->block->level + f->step, link->rank,
                      precedence(link->type, link->face, false, link->global), new_slot(l, f),
                      slot_size(l, f)};
    g_array_append_val(l->halo_provided, slot);
    return slot.offset;
}

static void link_levels(const space *s, block *b, const riffle_link *provided,
                        const orientations *known)
{
    g_autofree riffle_link *finer = g_new(riffle_link, face_total(b));
    for (size_t i = 0; i < face_total(b); i++)
        finer[i] =
            face_at(s, b, i).step < 0 ? provided[i] : (riffle_link){.offset = RIFFLE_INACTIVE};
    b->finer = faces_of_traces(s, b, b->count, finer, known);
    if (b->border.count) {
        b->border.provided = faces_of_traces(s, b, b->border.count, provided, known);
        b->border.finer = faces_of_traces(s, b, b->border.count, finer, known);
    }
}

static void link_provided(layout *l, block *b)
{
    g_auto(orientations) known = orientations_start(b->ref);
    g_autofree riffle_link *links = g_new(riffle_link, face_total(b));
    for (size_t i = 0; i < face_total(b); i++) {
        face_ref f = face_at(l->space, b, i);
        links[i] = (riffle_link){.offset = RIFFLE_INACTIVE};
        if (provides(l->space, &f)) {
            links[i].offset = provided_slot(l, &f);
            links[i].permutation = orientations_find(&known, f.face, f.link);
        }
    }
    if (l->space->levels->top)
        link_levels(l->space, b, links, &known);
    make_faces(l, b, links, &known, &b->provided, &b->provided_bounds);
}

static void link_owned(layout *l, block *b)
{
    space *s = l->space;
    g_autofree riffle_link *links = g_new(riffle_link, face_total(b));
    g_autofree double *kinds = g_new(double, face_total(b));
    for (size_t i = 0; i < face_total(b); i++) {
        face_ref f = face_at(s, b, i);
        links[i] = (riffle_link){.offset = *owned_slot(l, b->type, f.member, f.face)};
        kinds[i] = !links_two_sided(s->config) ? 0 : f.step ? -2 : f.left ? 0 : -1;
        if (f.boundary) {
            boundary_face face = {b, f.index, f.face, f.link->boundary, new_slot(l, &f)};
            g_array_append_val(l->boundary_faces, face);
            links[i] = (riffle_link){.offset = face.offset, .read_only = true};
            int kind = s->config->boundaries[face.boundary].kind;
            b->boundary_types |= UINT64_C(1) << kind;
            kinds[i] = kind + 1;
        }
    }
    make_faces(l, b, links, NULL, &b->owned, &b->owned_bounds);
    if (b->boundary_types || links_two_sided(s->config))
        b->kinds = engine_constant(s->engine, b->ref->shape->face_count, 1, b->count, kinds);
}

static void note_turns(const space *s, block *b)
{
    if (!s->mesh->rotation_count || !s->config->system->vector_count)
        return;
    g_autofree double *turns = g_new(double, face_total(b));
    bool any = false;
    for (size_t i = 0; i < face_total(b); i++) {
        face_ref f = face_at(s, b, i);
        turns[i] = owns(s, &f) ? f.link->turn : 0;
        any |= turns[i] != 0;
    }
    if (any)
        b->turns = engine_constant(s->engine, b->ref->shape->face_count, 1, b->count, turns);
}

static size_t count_level_slots(const layout *l)
{
    size_t size = 0;
    FOR_BLOCKS (b, l->space)
        for (size_t i = 0; i < b->border.count * b->ref->shape->face_count; i++) {
            face_ref f = face_at(l->space, b, i);
            size += f.step < 0 ? slot_size(l, &f) : 0;
        }
    return size;
}

/* Levels that touch different boundaries would otherwise each need a program of their own. */
static void share_boundary_types(space *s)
{
    uint64_t types[SHAPE_ELEMENT_TYPES] = {0};
    FOR_BLOCKS (b, s)
        types[b->type] |= b->boundary_types;
    for (block *b = s->blocks; b < s->blocks + s->block_count; b++)
        b->boundary_types = b->boundary_types ? types[b->type] : 0;
}

bool links_create(space *s, double t, GError **error)
{
    g_autoptr(GArray) halo_owned = g_array_new(false, false, sizeof(halo_slot));
    g_autoptr(GArray) halo_provided = g_array_new(false, false, sizeof(halo_slot));
    g_autoptr(GArray) boundary_faces = g_array_new(false, false, sizeof(boundary_face));
    layout l = {s, .halo_owned = halo_owned, .halo_provided = halo_provided,
                .boundary_faces = boundary_faces, .bounded = TERMS_ANY(s->config, bounds_faces)};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        l.owned[type] =
            g_new(int64_t, (size_t)s->mesh->blocks[type].count * shape_get(type)->face_count);

    s->level_slots = count_level_slots(&l);
    l.size = (int64_t)s->level_slots;
    /* Boundary slots come last, so that one upload fills them. */
    for (size_t i = 0; i < s->block_count; i++)
        assign_interfaces(&l, &s->blocks[i]);
    for (size_t i = 0; i < s->block_count; i++)
        link_provided(&l, &s->blocks[i]);
    for (size_t i = 0; i < s->block_count; i++) {
        link_owned(&l, &s->blocks[i]);
        note_turns(s, &s->blocks[i]);
    }
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        g_free(l.owned[type]);

    s->slots = engine_matrix(s->engine, 1, 1, l.size);
    for (int level = 0; level <= s->levels->top; level++)
        s->halos[level] =
            space_keep(s, halo_new(s, halo_owned, halo_provided, level), (GDestroyNotify)halo_free);
    if (s->levels->top)
        share_boundary_types(s);
    return boundary_values_create(s, boundary_faces, t, error);
}
