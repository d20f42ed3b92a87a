#include "flow/config.h"

#include "config/leftovers.h"
#include "config/suggest.h"
#include "terms/terms.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

settings_context flow_context_of(const mesh_part *mesh, const char *path)
{
    settings_context context = {.dims = mesh->dims,
                                .boundary_count = mesh->boundary_count,
                                .boundary_names = (const char **)mesh->boundary_names,
                                .mesh_path = path,
                                .rational_pyramids = mesh->rational_pyramids,
                                .rotates = mesh->rotation_count > 0};
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        context.has_shape[type] = mesh->blocks[type].global_count > 0;
    return context;
}

static void read_parts(reader *r, flow_config *config)
{
    backend_settings_read(r, &config->space.backend);
    settings_read_scheme(r, &config->space);
    terms_read(r, &config->space);
    settings_read_points(r, &config->space);
    settings_read_conditions(r, &config->space);
    time_plan_read(r, &config->space, &config->plan);
    config->monitors = monitor_list_read(r, &config->space, &config->plan.time);
    config->note = reader_keep(r, leftovers_judge(r->doc, r->expected, r->context->stored), g_free);
    memcpy(config->device_readers, r->device_readers, sizeof r->device_readers);
}

entry *flow_config_constant(document *doc, const char *name, GError **error)
{
    section *s = document_section(doc, "constants");
    entry *found = g_hash_table_lookup(s->by_key, name);
    if (found)
        return found;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < s->entries->len; i++)
        g_ptr_array_add(names, ((entry *)s->entries->pdata[i])->key);
    g_autofree char *advice = suggest_advice(name, (const char **)names->pdata, names->len);
    fail(error, "%s has no constant '%.80s'; %s", doc->name, name, advice);
    return NULL;
}

/* A reference pastes in the first value, and so would be left behind. */
static bool find_adjustable(document *doc, const char *name, GError **error)
{
    const GPtrArray *constants = document_section(doc, "constants")->entries;
    g_autofree char *reference = g_strdup_printf("%%(%s)s", name);
    for (guint i = 0; i < constants->len; i++) {
        const entry *other = constants->pdata[i];
        if (strstr(other->raw->str, reference))
            return fail(error, "%s: the constant '%.80s' cannot follow %.80s; write plain %.80s",
                        doc->name, other->key, reference, name);
    }
    return flow_config_constant(doc, name, error) != NULL;
}

static bool find_constants(document *doc, const settings_context *context, GError **error)
{
    for (int i = 0; context->adjustables && i < context->adjustables->count; i++)
        if (!find_adjustable(doc, context->adjustables->items[i].name, error))
            return false;
    if (!context->constant)
        return true;
    entry *swept = flow_config_constant(doc, context->constant, error);
    return swept && g_string_assign(swept->raw, context->constant_value);
}

/* A change that had no effect, or only some of it, would mislead. */
static void check_adjustables(document *doc, const settings *config)
{
    section *s = document_section(doc, "constants");
    bool sound = doc->problems->len == 0;
    for (int i = 0; sound && config->adjustables && i < config->adjustables->count; i++) {
        const adjustable *constant = &config->adjustables->items[i];
        const entry *given = g_hash_table_lookup(s->by_key, constant->name);
        if (!isnan(system_constant(config->system, constant->name)))
            value_problem(s, constant->name,
                          "this cannot be adjustable, as the code of %s is compiled with it",
                          config->system->title);
        else if (given->fault)
            value_problem(s, constant->name, "this cannot be adjustable, as it is no fixed number");
        else if (!constant->is_followed)
            value_problem(s, constant->name,
                          "this is adjustable, but no boundary, source, sponge or integral has it");
    }
}

/* Whether any value has the constant's name as a word. */
static bool is_mentioned(const document *doc, const char *name)
{
    g_autofree char *word = g_strdup_printf("\\b\\Q%s\\E\\b", name);
    for (guint i = 0; i < doc->sections->len; i++) {
        const GPtrArray *entries = ((const section *)doc->sections->pdata[i])->entries;
        for (guint k = 0; k < entries->len; k++)
            if (g_regex_match_simple(word, ((entry *)entries->pdata[k])->raw->str, G_REGEX_RAW, 0))
                return true;
    }
    return false;
}

static void check_swept(document *doc, const settings *config, const char *name)
{
    if (!doc->problems->len && isnan(system_constant(config->system, name)) &&
        !is_mentioned(doc, name))
        value_problem(document_section(doc, "constants"), name,
                      "no formula has this, so every value of the sweep would give the same flow");
}

flow_config *flow_config_parse(const char *name, const char *bytes, size_t size,
                               const settings_context *context, GError **error)
{
    g_autoptr(document) doc = document_parse(name, bytes, size, error);
    if (!doc || !find_constants(doc, context, error))
        return NULL;
    /* Reading turns the constants' formulas into numbers, and writes in the defaults. */
    bool may_be_idle = context->constant && !is_mentioned(doc, context->constant);

    g_autoptr(flow_config) config = g_new(flow_config, 1);
    *config = (flow_config){.space.adjustables = context->adjustables, .kept = keeper_new()};
    g_autoptr(GHashTable) constants = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
    reader r = {doc, context, config->kept, constants, .expected = expected};

    g_autofree char *beside = g_path_get_dirname(name);
    g_autoptr(GError) system_fault = NULL;
    system_origin origin = {beside, context->texts, context->stored};
    if (settings_read_system(&r, &config->space, &origin, &system_fault))
        read_parts(&r, config);
    if (system_fault) {
        g_propagate_error(error, g_steal_pointer(&system_fault));
        return NULL;
    }
    check_adjustables(doc, &config->space);
    if (may_be_idle)
        check_swept(doc, &config->space, context->constant);
    if (!document_verdict(doc, error))
        return NULL;

    config->text = reader_keep(&r, document_write(doc), g_free);
    return g_steal_pointer(&config);
}

flow_config *flow_config_read(const char *path, const settings_context *context, GError **error)
{
    /* One byte past the limit is enough to refuse a file, however long it is. */
    g_autofree char *bytes = g_malloc(DOCUMENT_MAX_BYTES + 1);
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(bytes, 1, DOCUMENT_MAX_BYTES + 1, file) : 0;
    bool ok = (file && !ferror(file)) ||
              fail(error, "cannot read the config %s: %s", path, g_strerror(errno));
    if (file)
        (void)fclose(file);
    return ok ? flow_config_parse(path, bytes, size, context, error) : NULL;
}

void flow_config_free(flow_config *config)
{
    if (config)
        keeper_free(config->kept);
    g_free(config);
}
