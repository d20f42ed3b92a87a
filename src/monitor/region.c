#include "monitor/region.h"

#include "io/pyfrm_regions.h"

#include <string.h>

static void region_free(void *data)
{
    region *part = data;
    solid_free(part->solid);
    mesh_selection_free(part->elements);
    g_ptr_array_unref(part->shells);
    g_free(part);
}

static region *read_region(const monitor_keys *keys, const char *key, const char *text)
{
    const settings_context *context = keys->reader->context;
    region *part = keys->options->region = reader_keep(keys->reader, g_new(region, 1), region_free);
    *part = (region){key, context->mesh_path, .boundary = -1,
                     .shells = g_ptr_array_new_with_free_func((GDestroyNotify)shell_free)};
    if (!text)
        return part;
    g_autofree char *advice = NULL;
    part->boundary = reader_find_boundary(keys->reader, text, &advice);
    if (part->boundary >= 0) {
        if (!g_str_equal(text, context->boundary_names[part->boundary]))
            value_tidy(keys->section, key, context->boundary_names[part->boundary]);
    } else if (strchr(text, '(')) {
        g_autoptr(GError) error = NULL;
        part->solid = solid_parse(text, context->dims, &error);
        if (error)
            value_problem(keys->section, key, "%s", error->message);
    } else {
        value_problem(keys->section, key, "'%.60s' is no shape, and no boundary of the mesh; %s",
                      text, advice);
    }
    return part;
}

static region *read_unless_whole(const monitor_keys *keys)
{
    value_allow(keys->section, "region-type region-expand");
    const char *text = value_optional(keys->section, "region");
    return text && !g_str_equal(text, "*") ? read_region(keys, "region", text) : NULL;
}

void region_read_elements(const monitor_keys *keys)
{
    section *s = keys->section;
    region *part = read_unless_whole(keys);
    if (!part)
        return;
    part->rim_only = value_choice(s, "region-type", "volume", CHOICES("volume", "surface")) == 1;
    part->layers = value_integer(s, "region-expand", "0", 0, G_MAXINT);
}

void region_read_points(const monitor_keys *keys)
{
    region *part = read_unless_whole(keys);
    if (part && part->boundary >= 0)
        value_problem(keys->section, "region", "this must be made of shapes, and not a boundary");
}

void region_read_surface(const monitor_keys *keys)
{
    read_region(keys, "surface", value_text(keys->section, "surface", REQUIRED));
}

static const void *load_shell(const char *name, void *data, GError **error)
{
    region *part = data;
    g_autoptr(GArray) facets = pyfrm_region_read(part->mesh_path, name, error);
    if (!facets || !(facets_are_closed(facets) ||
                     fail(error, "the region '%s' is not closed, so it has no inside", name))) {
        g_prefix_error(error, "%s: ", part->mesh_path);
        return NULL;
    }
    g_ptr_array_add(part->shells, shell_new(facets));
    return part->shells->pdata[part->shells->len - 1];
}

static bool is_in_shell(const void *surface, const double x[3])
{
    return shell_contains(surface, x);
}

/* With any of its nodes, or with their mean. */
static bool reaches_into(const mesh_part *mesh, shape_type type, mesh_index element,
                         const void *body)
{
    const mesh_block *block = &mesh->blocks[type];
    double mean[3] = {0}, x[3] = {0};
    for (int n = 0; n < block->node_count; n++) {
        for (int d = 0; d < mesh->dims; d++)
            mean[d] += x[d] = mesh_part_node(mesh, mesh_block_nodes(block, element)[n])[d];
        if (solid_contains(body, x))
            return true;
    }
    for (int d = 0; d < mesh->dims; d++)
        mean[d] /= block->node_count;
    return solid_contains(body, mean);
}

/* Returns how many elements that gains. */
static int64_t replace_elements(region *part, mesh_selection *others)
{
    g_autoptr(mesh_selection) old = part->elements;
    part->elements = others;
    return mesh_selection_total(others) - mesh_selection_total(old);
}

bool region_find(region *part, const comm *world, const mesh_part *mesh, GError **error)
{
    if (!part)
        return true;
    solid_library library = {load_shell, is_in_shell, part};
    if (!comm_agree(world, !part->solid || solid_bind(part->solid, library, error), error))
        return false;
    part->elements = part->solid ? mesh_select(mesh, world, reaches_into, part->solid)
                                 : mesh_select_boundary(mesh, world, part->boundary);
    if (part->rim_only)
        replace_elements(part, mesh_select_rim(mesh, world, part->elements));
    for (int layer = 0; layer < part->layers; layer++)
        if (!replace_elements(part, mesh_select_wider(mesh, world, part->elements)))
            break;
    return mesh_selection_total(part->elements) ||
           fail(error, "the %s is empty: it %s", part->key,
                part->rim_only ? "holds no node or centre of an element, or has no surface"
                               : "holds no node or centre of an element");
}
