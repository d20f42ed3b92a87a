#include "monitor/keys.h"

#include "config/pattern.h"
#include "monitor/post_action.h"
#include "monitor/region.h"

#include <math.h>
#include <string.h>

void keys_read_interval(const monitor_keys *keys)
{
    keys->options->nsteps = value_integer(keys->section, "nsteps", REQUIRED, 1, G_MAXINT);
}

static const char *read_path(const monitor_keys *keys, const char *key, const char *fallback,
                             const char *extension)
{
    section *s = keys->section;
    const char *text = value_text(s, key, fallback);
    if (!text)
        return NULL;
    if (strchr(text, '\n'))
        value_problem(s, key, "a name cannot span lines (an indented line continues the last)");
    else if (*text == '"' || *text == '\'')
        value_problem(s, key, "leave out the quotes, which would become part of the name");
    bool at_home = g_str_equal(text, "~") || g_str_has_prefix(text, "~/");
    const char *folder = keys->reader->context->output_folder;
    bool moved = folder && !at_home && *text != '/' && !g_str_equal(key, "basename");
    char *path = g_strconcat(at_home ? g_get_home_dir()
                             : moved ? folder
                                     : "",
                             moved ? "/" : "", text + at_home,
                             g_str_has_suffix(text, extension) ? "" : extension, NULL);
    return reader_keep(keys->reader, path, g_free);
}

/* One that is only kept in memory needs no name. */
static void read_table_path(const monitor_keys *keys, const char *extension)
{
    monitor_settings *m = keys->options;
    m->unwritten = keys->reader->context->no_tables;
    m->file = read_path(keys, "file", m->unwritten ? keys->section->name : REQUIRED, extension);
}

bool keys_want_table(const monitor_keys *keys)
{
    return value_given(keys->section, "file") || keys->reader->context->no_tables;
}

void keys_read_table(const monitor_keys *keys)
{
    section *s = keys->section;
    monitor_settings *m = keys->options;
    read_table_path(keys, ".csv");
    m->header = value_flag(s, value_given(s, "file-header") ? "file-header" : "header", "true");
    if (!m->header)
        value_tidy(s, "header", "false");
    value_allow(s, "header");
    if (value_given(s, "file-format"))
        value_choice(s, "file-format", REQUIRED, CHOICES("csv"));
    value_allow(s, "file-dataset");
}

void keys_read_numeric_table(const monitor_keys *keys)
{
    section *s = keys->section;
    monitor_settings *m = keys->options;
    if (!value_given(s, "file-format") ||
        value_choice(s, "file-format", REQUIRED, CHOICES("csv", "hdf5")) != 1) {
        keys_read_table(keys);
        return;
    }
    read_table_path(keys, "");
    if (m->file && g_pattern_match_simple("*.pyfr?", m->file))
        value_problem(
            s, "file",
            "a table cannot go into a mesh or a solution; name a file such as history.h5");
    const char *name = value_text(s, "file-dataset", REQUIRED);
    if (name &&
        !g_regex_match_simple("^(/?[^/.\\n][^/\\n]*)(/[^/.\\n][^/\\n]*)*\\z", name, G_REGEX_RAW, 0))
        value_problem(s, "file-dataset", "this must be a name, such as forces or wing/forces");
    m->dataset = name ? reader_text(keys->reader, name + (*name == '/')) : NULL;
    value_allow(s, "header file-header");
}

/* A steady run's files come every `nsteps` iterations, if that is given, and none at the start. */
static void read_schedule(const monitor_keys *keys)
{
    section *s = keys->section;
    monitor_settings *m = keys->options;
    if (keys->time->formulation == FORMULATION_STEADY) {
        value_allow(s, "dt-out");
        m->first_time = m->dt_out = value_given(s, "nsteps")
                                        ? value_integer(s, "nsteps", REQUIRED, 1, G_MAXINT)
                                        : keys->time->end;
        return;
    }
    m->first_time = keys->time->start;
    m->dt_out = NAN;
    /* The formulation may be the mistake, and a steady one would need no interval. */
    if (isnan(m->first_time) && !value_given(s, "dt-out"))
        return;
    m->dt_out = value_positive(s, "dt-out", REQUIRED);
    if (m->dt_out < keys->time->dt_min)
        value_problem(s, "dt-out", "%g is below dt-min, which is %g", m->dt_out,
                      keys->time->dt_min);
}

void keys_read_series(const monitor_keys *keys)
{
    section *s = keys->section;
    monitor_settings *m = keys->options;
    read_schedule(keys);
    m->basedir = read_path(keys, "basedir", ".", "");
    m->basename = read_path(keys, "basename", REQUIRED, ".pyfrs");
    g_autoptr(GError) error = NULL;
    if (m->basename && strlen(m->basename) > LONGEST_BASENAME)
        value_problem(s, "basename", "this is longer than %d bytes", LONGEST_BASENAME);
    else if (m->basename && g_pattern_match_simple("*{*/*", m->basename))
        value_problem(s, "basename", "a folder's name cannot hold {n} or {t}; it goes in basedir");
    else if (m->basename)
        g_free(pattern_expand(m->basename, 0, 0, &error));
    if (error)
        value_problem(s, "basename", "%s", error->message);

    m->action = post_action_read(keys);
    region_read_elements(keys);
}

void keys_refuse_steady(const monitor_keys *keys, const char *what_it_does)
{
    const section *s = keys->section;
    if (keys->time->formulation == FORMULATION_STEADY)
        document_problem(s->owner, s->line, "[%.80s] %s, which a steady run does not have", s->name,
                         what_it_does);
}

double keys_read_constant(const monitor_keys *keys, const char *key, const char *fallback)
{
    return reader_number(keys->reader, keys->section, key, fallback);
}

double keys_read_norm(const monitor_keys *keys, const char *fallback, bool may_be_none)
{
    const char *text = value_text(keys->section, "norm", fallback);
    if (!text || (may_be_none && g_ascii_strcasecmp(text, "none") == 0))
        return 0;
    return value_limit(keys->section, "norm", fallback);
}

const point_set *keys_read_rule(const monitor_keys *keys, shape_type type, const point_set *nodes)
{
    const point_set *named = settings_read_quadrature(keys->reader, keys->section, type, nodes);
    if (named || !nodes)
        return named;
    int order = keys->config->order;
    g_autoptr(GError) error = NULL;
    point_set *rule = nodes->weights
                          ? points_of_order(type, nodes->name, order, &error)
                          : settings_find_rule(keys->reader, type, 2 * order + 1, &error);
    if (error)
        value_problem(keys->section, "quad-deg", "%s", error->message);
    return reader_keep(keys->reader, rule, (GDestroyNotify)points_free);
}

void keys_read_face_rules(const monitor_keys *keys, const point_set *rules[SHAPE_TYPES])
{
    /* A rule of this degree has as many points as the flux points of a line or a quadrilateral. */
    g_autofree char *degree = g_strdup_printf("%d", MAX(2 * keys->config->order, 1));
    if (!value_given(keys->section, "quad-deg"))
        value_text(keys->section, "quad-deg", degree);
    for (int type = 0; type < SHAPE_TYPES; type++)
        if (shape_get(type)->dims < 3)
            rules[type] = keys_read_rule(keys, type, keys->config->shapes[type].flux);
}

formula_list keys_read_formulas(const monitor_keys *keys, const char *prefix,
                                const formula_scope *scope)
{
    reader *r = keys->reader;
    section *s = keys->section;
    g_autoptr(GPtrArray) names = value_keys_with_prefix(s, prefix);
    keyed_formula *list = reader_keep(r, g_new0(keyed_formula, names->len), g_free);
    for (guint i = 0; i < names->len; i++) {
        const char *key = list[i].key = reader_text(r, names->pdata[i]);
        list[i].formula = scope ? reader_keep(r, value_formula(s, key, REQUIRED, scope),
                                              (GDestroyNotify)formula_free)
                                : reader_formula(r, s, key, REQUIRED, OF_EVERYTHING);
    }
    if (!names->len && !scope)
        document_problem(r->doc, s->line, "[%.80s] needs at least one formula, such as %s%s = %s",
                         s->name, prefix, r->primitive[0], r->primitive[0]);
    return (formula_list){names->len, list};
}
