#include "config/leftovers.h"
#include "config/name_rules.h"
#include "config/suggest.h"
#include "config/values.h"

#include <string.h>

enum { MOST_SLIPS = 3, LONG_KEY = 8, MOST_CANDIDATES = 300, MOST_NOTED = 40, LONGEST_NAME = 80 };

/* The names that an unknown one may stand for. */
typedef struct {
    GPtrArray *all, *absent;
} candidates;

typedef struct {
    document *doc;
    bool stored;
    candidates sections;
    GHashTable *homes; /* from a key that is left out to the section that asked for it */
    GString *note;
    const section *last_noted;
    int noted;
} judge;

static candidates candidates_new(void)
{
    return (candidates){g_ptr_array_new(), g_ptr_array_new()};
}

static void candidates_clear(candidates *names)
{
    g_ptr_array_unref(names->all);
    g_ptr_array_unref(names->absent);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(candidates, candidates_clear)

static void candidates_add(candidates *names, char *name, bool given)
{
    if (names->all->len == MOST_CANDIDATES)
        return;
    g_ptr_array_add(names->all, name);
    if (!given)
        g_ptr_array_add(names->absent, name);
}

static bool has_key(const section *s, const char *key)
{
    const entry *e = g_hash_table_lookup(s->by_key, key);
    return e && e->line;
}

static bool has_section(const document *doc, const char *name)
{
    const section *s = document_find(doc, name);
    return s && s->line;
}

/* Whether a file may have many sections of this kind, each with the same keys. */
static bool is_one_of_many(const section *s)
{
    return strstr(s->name, "-plugin-") || strstr(s->name, "-bcs-");
}

/* A name with something added, beside the name itself, is a spare copy such as `tend-old`. */
static const char *misspelt(const char *name, const candidates *names)
{
    const char *nearest =
        suggest_within(MOST_SLIPS, name, (const char **)names->all->pdata, names->all->len);
    bool spare = nearest && g_str_has_prefix(name, nearest) &&
                 !g_ptr_array_find(names->absent, nearest, NULL);
    return spare ? NULL : nearest;
}

static const char *shortened(const char *name, const candidates *names)
{
    for (guint i = 0; strlen(name) >= 3 && i < names->absent->len; i++)
        if (strstr(names->absent->pdata[i], name))
            return names->absent->pdata[i];
    return NULL;
}

/* Whether `key` starts with `known`; or nearly, if that is long or a family such as avg-NAME. */
static bool starts_like(const char *key, const char *known)
{
    bool family = g_str_has_suffix(known, VALUE_ANY_NAME);
    size_t length = strlen(known) - (family ? strlen(VALUE_ANY_NAME) : 0);
    if (!family && length < LONG_KEY)
        return g_ascii_strncasecmp(key, known, length) == 0;
    g_autofree char *prefix = g_strndup(known, length);
    for (size_t taken = MAX(length, 1) - 1; taken <= length + 1; taken++) {
        g_autofree char *head = g_strndup(key, taken);
        if (suggest_within(1, head, (const char *[]){prefix}, 1))
            return true;
    }
    return false;
}

static const char *key_meant(const char *key, const candidates *keys)
{
    const char *meant = misspelt(key, keys);
    meant = meant ? meant : shortened(key, keys);
    for (guint i = 0; !meant && i < keys->absent->len; i++)
        if (starts_like(key, keys->absent->pdata[i]))
            meant = keys->absent->pdata[i];
    return meant;
}

static const char *section_meant(const char *name, const candidates *sections)
{
    const char *meant = misspelt(name, sections);
    meant = meant ? meant : shortened(name, sections);
    /* The slip may come before a suffix of the user's own. */
    for (size_t end = 0; !meant && name[end] && end < LONGEST_NAME; end++) {
        g_autofree char *head = name[end] == '-' ? g_strndup(name, end) : NULL;
        const char *nearest = head ? misspelt(head, sections) : NULL;
        meant = nearest && !g_str_equal(nearest, head) ? nearest : NULL;
    }
    return meant;
}

/* `key` is NULL for a whole section. */
static void note(judge *j, const section *s, const char *key, const name_rule *rule)
{
    if (j->noted++ >= MOST_NOTED)
        return;
    if (s == j->last_noted)
        g_string_append_c(j->note, ',');
    else
        g_string_append_printf(j->note, "%s[%.80s]", j->last_noted ? "; " : "", s->name);
    j->last_noted = s;
    if (key)
        g_string_append_printf(j->note, " %.80s", key);
    if (rule && rule->verdict == NAME_FORMER)
        g_string_append_printf(j->note, key ? " (now %s)" : " (now [%s])", rule->detail);
    else if (rule && rule->verdict == NAME_IDLE && rule->detail)
        g_string_append_printf(j->note, " (%s)", rule->detail);
}

static bool report_unknown_key(judge *j, const section *s, const entry *e, const candidates *keys,
                               bool suspect)
{
    const char *meant = key_meant(e->key, keys);
    const section *home = is_one_of_many(s) ? NULL : g_hash_table_lookup(j->homes, e->key);
    g_autofree char *advice = NULL;
    if (home)
        advice = g_strdup_printf("it belongs in [%.80s]", home->name);
    else if (meant)
        advice = g_strdup_printf("did you mean '%.80s'?", meant);
    else if (suspect && keys->absent->len)
        advice = suggest_advice(e->key, (const char **)keys->all->pdata, keys->all->len);
    if (advice)
        document_problem(j->doc, e->line, "[%.80s] has the unknown key '%.80s'; %s", s->name,
                         e->key, advice);
    return advice != NULL;
}

/* False if the key is merely idle. */
static bool report_key(judge *j, section *s, const entry *e, const name_rule *rule,
                       const candidates *keys)
{
    if (rule && (rule->verdict == NAME_IDLE || name_rule_finds_harmless(rule, e->raw->str)))
        return false;
    if (rule && rule->verdict == NAME_UNSUPPORTED) {
        value_refuse(s, e->key, NULL, rule->detail);
        return true;
    }
    if (j->stored)
        return false;
    if (!rule || rule->verdict == NAME_SUSPECT)
        return report_unknown_key(j, s, e, keys, rule != NULL);
    if (!g_hash_table_contains(s->known_set, rule->detail) || has_key(s, rule->detail))
        return false;
    value_problem(s, e->key, "this key is now called '%s'", rule->detail);
    return true;
}

static bool uses_any_key(const section *s)
{
    for (guint i = 0; i < s->entries->len; i++)
        if (((const entry *)s->entries->pdata[i])->used)
            return true;
    return false;
}

static void judge_keys(judge *j, section *s)
{
    /* Nothing in a section that the case does not read can change the answer. */
    bool read = s->known_keys->len > 0;
    if (!read && !uses_any_key(s)) {
        if (s->entries->len)
            note(j, s, NULL, NULL);
        return;
    }
    g_auto(candidates) keys = candidates_new();
    for (guint i = 0; i < s->known_keys->len; i++)
        candidates_add(&keys, s->known_keys->pdata[i], has_key(s, s->known_keys->pdata[i]));
    for (guint i = 0; i < s->entries->len; i++) {
        const entry *e = s->entries->pdata[i];
        if (e->used || !e->line)
            continue;
        bool idle = e->allowed || !read;
        const name_rule *rule = idle ? NULL : name_rule_find(s->name, e->key);
        if (idle || !report_key(j, s, e, rule, &keys))
            note(j, s, e->key, rule);
    }
}

/* PyFR refuses an unknown plugin too. */
static bool report_plugin(judge *j, const section *s)
{
    if (!g_str_has_prefix(s->name, "soln-plugin-") && !g_str_has_prefix(s->name, "solver-plugin-"))
        return false;
    size_t prefix = strstr(s->name, "-plugin-") + strlen("-plugin-") - s->name;
    g_autofree char *kind = g_strndup(s->name + prefix, strcspn(s->name + prefix, "-"));
    g_autofree char *other =
        g_strconcat(g_str_has_prefix(s->name, "soln") ? "solver" : "soln", "-plugin-", kind, NULL);
    if (g_ptr_array_find_with_equal_func(j->sections.all, other, g_str_equal, NULL)) {
        document_problem(j->doc, s->line, "unknown section [%.80s]; did you mean [%.80s]?", s->name,
                         other);
        return true;
    }
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    for (guint i = 0; i < j->sections.all->len; i++) {
        char *name = j->sections.all->pdata[i];
        if (strncmp(name, s->name, prefix) == 0 && !strchr(name + prefix, '-') &&
            !g_ptr_array_find_with_equal_func(kinds, name + prefix, g_str_equal, NULL))
            g_ptr_array_add(kinds, name + prefix);
    }
    g_autofree char *advice = suggest_advice(kind, (const char **)kinds->pdata, kinds->len);
    document_problem(j->doc, s->line, "[%.80s]: the plugin '%.80s' is not supported; %s", s->name,
                     s->name + prefix, advice);
    return true;
}

static bool holds_only_harmless(const section *s, const name_rule *rule)
{
    for (guint i = 0; i < s->entries->len; i++)
        if (!name_rule_finds_harmless(rule, ((const entry *)s->entries->pdata[i])->raw->str))
            return false;
    return rule->harmless != NULL;
}

/* False if the section is merely idle. */
static bool report_section(judge *j, const section *s, const name_rule *rule)
{
    if (!rule) {
        if (report_plugin(j, s))
            return true;
        const char *meant = j->stored ? NULL : section_meant(s->name, &j->sections);
        if (meant)
            document_problem(j->doc, s->line, "unknown section [%.80s]; did you mean [%.80s]?",
                             s->name, meant);
        return meant != NULL;
    }
    if (rule->verdict == NAME_UNSUPPORTED) {
        document_problem(j->doc, s->line, "[%.80s] asks for %s, which Riffle does not support",
                         s->name, rule->detail);
        return true;
    }
    if (rule->verdict != NAME_FORMER || j->stored || has_section(j->doc, rule->detail) ||
        holds_only_harmless(s, rule))
        return false;
    document_problem(j->doc, s->line, "[%.80s] is now called [%s]", s->name, rule->detail);
    return true;
}

static void learn_names(judge *j, const GPtrArray *expected)
{
    for (guint i = 0; i < expected->len; i++)
        candidates_add(&j->sections, expected->pdata[i], has_section(j->doc, expected->pdata[i]));
    for (guint i = 0; i < j->doc->sections->len; i++) {
        section *s = j->doc->sections->pdata[i];
        if (s->used && !g_str_has_prefix(s->name, "soln-bcs-"))
            candidates_add(&j->sections, s->name, s->line);
        for (guint k = 0; k < s->known_keys->len && !is_one_of_many(s); k++) {
            char *key = s->known_keys->pdata[k];
            if (!has_key(s, key) && !g_hash_table_contains(j->homes, key))
                g_hash_table_insert(j->homes, key, s);
        }
    }
}

char *leftovers_judge(document *doc, const GPtrArray *expected, bool stored)
{
    g_auto(candidates) sections = candidates_new();
    g_autoptr(GHashTable) homes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) text = g_string_new(NULL);
    judge j = {doc, stored, sections, homes, .note = text};
    learn_names(&j, expected);

    for (guint i = 0; i < doc->sections->len; i++) {
        section *s = doc->sections->pdata[i];
        if (s->used || g_str_equal(s->name, "DEFAULT")) {
            judge_keys(&j, s);
            continue;
        }
        const name_rule *rule = name_rule_find(s->name, NULL);
        if (!report_section(&j, s, rule))
            note(&j, s, NULL, rule);
    }
    if (!j.noted)
        return NULL;
    if (j.noted > MOST_NOTED)
        g_string_append_printf(text, "; and %d more", j.noted - MOST_NOTED);
    g_autofree char *line = g_strdup_printf("no effect in %s: %s", doc->name, text->str);
    return document_printable(line);
}
