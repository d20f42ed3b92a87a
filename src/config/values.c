#include "config/values.h"
#include "config/number.h"
#include "config/suggest.h"

#include <math.h>
#include <string.h>

/* In a Python list, a backslash may end a line. */
#define LIST_SPACE " \t\n\\"

enum { DEEPEST_INTERPOLATION = 32 };

/* A key under [DEFAULT] counts as a key of every section that asks for it. */
static entry *find(section *s, const char *key)
{
    entry *e = g_hash_table_lookup(s->by_key, key);
    const section *defaults = document_find(s->owner, "DEFAULT");
    entry *shared = defaults ? g_hash_table_lookup(defaults->by_key, key) : NULL;
    if (shared)
        shared->used = true;
    if (!e && shared) {
        e = section_set(s, key, shared->raw->str);
        e->line = shared->line;
    }
    if (e)
        e->used = true;
    return e;
}

void value_problem(section *s, const char *key, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);

    entry *e = find(s, key);
    /* One problem is enough for a key, however many times it is read. */
    if (e && e->reported)
        return;
    if (e)
        e->reported = true;
    document_problem(s->owner, e && e->line ? e->line : s->line, "[%.80s] %.80s: %s", s->name, key,
                     text);
}

/* Appends the value of the $NAME or ${NAME} at `at`. Returns its length, or 0 if it is not set. */
static size_t append_environment(GString *value, const char *at)
{
    size_t braced = at[1] == '{';
    size_t length = strspn(at + 1 + braced, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    g_autofree char *name = g_strndup(at + 1 + braced, length);
    if (!g_getenv(name) || (braced && at[2 + length] != '}'))
        return 0;
    g_string_append(value, g_getenv(name));
    return 1 + length + 2 * braced;
}

/* Paths and devices may differ on the machine of a restart. Anything else shapes the flow. */
static bool follows_environment(const section *s, const entry *e)
{
    return g_str_has_prefix(s->name, "backend-") ||
           g_strv_contains((const char *[]){"file", "basedir", "basename", "post-action", NULL},
                           e->key);
}

static void append_escaped(GString *stored, const char *text)
{
    for (; *text; text++)
        g_string_append_len(stored, *text == '%' ? "%%" : text, 1 + (*text == '%'));
}

static const char *expand(section *s, entry *e, int depth);

/* Appends the value of the %(name)s at `at`. Returns its length, or 0 after a problem. */
static size_t append_reference(section *s, const entry *e, GString *value, const char *at,
                               int depth)
{
    size_t length = strcspn(at, ")");
    if (!g_str_has_prefix(at + length, ")s")) {
        value_problem(s, e->key, "write a reference to another key as %%(name)s");
        return 0;
    }
    g_autofree char *name = g_strndup(at + 2, length - 2);
    entry *target = find(s, name);
    if (!target) {
        value_problem(s, e->key, "%%(%.80s)s names no key of this section", name);
        return 0;
    }
    if (target->expanding || depth >= DEEPEST_INTERPOLATION) {
        value_problem(s, e->key, "%%(%.80s)s refers back to itself, or nests more than %d deep",
                      name, DEEPEST_INTERPOLATION);
        return 0;
    }
    const char *text = expand(s, target, depth + 1);
    if (!text)
        return 0;
    if (s->owner->expanded_bytes > DOCUMENT_MAX_BYTES ||
        (s->owner->expanded_bytes += strlen(text)) > DOCUMENT_MAX_BYTES) {
        value_problem(s, e->key, "references grow past %d MiB", DOCUMENT_MAX_BYTES >> 20);
        return 0;
    }
    g_string_append(value, text);
    return length + 2;
}

static const char *expand(section *s, entry *e, int depth)
{
    if (e->value || e->broken)
        return e->value;

    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) stored = g_string_new(NULL);
    e->expanding = true;
    for (const char *at = e->raw->str; *at && !e->broken;) {
        size_t taken = 0, before = value->len;
        if (at[0] == '%' && at[1] == '(') {
            taken = append_reference(s, e, value, at, depth);
            e->broken = !taken;
        } else if (*at != '$' || !(taken = append_environment(value, at))) {
            g_string_append_c(value, *at);
            taken = 1 + (at[0] == '%' && at[1] == '%');
            /* Python reads a per cent sign only if it is doubled. */
            if (*at == '%' && taken == 1)
                g_string_append_c(stored, '%');
        }
        if (*at == '$' && !follows_environment(s, e))
            append_escaped(stored, value->str + before);
        else
            g_string_append_len(stored, at, (gssize)taken);
        at += taken;
    }
    e->expanding = false;
    if (!e->broken) {
        g_string_assign(e->raw, stored->str);
        e->value = g_strdup(g_strstrip(value->str));
    }
    return e->value;
}

bool value_given(section *s, const char *key)
{
    if (!g_hash_table_contains(s->known_set, key)) {
        char *known = g_strdup(key);
        g_ptr_array_add(s->known_keys, known);
        g_hash_table_add(s->known_set, known);
    }
    return find(s, key) != NULL;
}

void value_allow(section *s, const char *keys)
{
    g_auto(GStrv) list = g_strsplit(keys, " ", -1);
    for (char **key = list; *key; key++) {
        entry *e = g_hash_table_lookup(s->by_key, *key);
        if (e)
            e->allowed = true;
    }
}

const char *value_optional(section *s, const char *key)
{
    return value_given(s, key) ? expand(s, find(s, key), 0) : NULL;
}

void value_refuse(section *s, const char *key, const char *harmless, const char *feature)
{
    const char *text = value_optional(s, key);
    if (text && (!harmless || g_ascii_strcasecmp(text, harmless) != 0))
        value_problem(s, key, "'%.60s' asks for %s, which Riffle does not support", text, feature);
}

const char *value_text(section *s, const char *key, const char *fallback)
{
    if (!value_given(s, key)) {
        if (!fallback) {
            document_problem(s->owner, s->line, "[%.80s] needs the key '%s'", s->name, key);
            return NULL;
        }
        section_set(s, key, fallback);
    }
    entry *e = find(s, key);
    const char *text = expand(s, e, 0);
    if (text && (!*text || e->fault)) {
        value_problem(s, key, "%s", *text ? e->fault : "the value is missing");
        return NULL;
    }
    return text;
}

void value_tidy(section *s, const char *key, const char *plain)
{
    /* Without the reference, its target would be an unread key in the stored text. */
    const entry *e = find(s, key);
    if (!e || !strstr(e->raw->str, "%("))
        section_set(s, key, plain);
}

static const char *unset_hint(const char *text)
{
    return strchr(text, '$') ? " (that environment variable is not set)" : "";
}

static void reject(section *s, const char *key, const char *text, const char *wanted)
{
    const char *hint = unset_hint(text);
    if (strchr(text, '\n'))
        hint = " (an indented line continues the one above)";
    else if (strpbrk(text, "#;"))
        hint = " (a comment needs a space before it)";
    else if (strchr(text, ',') && !strpbrk(text, "(["))
        hint = " (write decimals with a point, not a comma)";
    value_problem(s, key, "'%.60s' is not %s%s", text, wanted, hint);
}

int value_choice(section *s, const char *key, const char *fallback, const char *const *names)
{
    const char *text = value_text(s, key, fallback);
    if (!text)
        return -1;
    int count = 0;
    for (; names[count]; count++)
        if (g_ascii_strcasecmp(text, names[count]) == 0) {
            value_tidy(s, key, names[count]);
            return count;
        }
    g_autofree char *advice = suggest_advice(text, names, count);
    g_autofree char *wanted = g_strconcat("supported; ", advice, NULL);
    reject(s, key, text, wanted);
    return -1;
}

bool value_flag(section *s, const char *key, const char *fallback)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    return value_choice(s, key, fallback, words) % 2 == 1;
}

double value_real(section *s, const char *key, const char *fallback)
{
    const char *text = value_text(s, key, fallback);
    double value = NAN;
    if (text && !number_is_plain(text, &value)) {
        reject(s, key, text, "a number");
        return NAN;
    }
    return value;
}

double value_positive(section *s, const char *key, const char *fallback)
{
    double value = value_real(s, key, fallback);
    if (value <= 0)
        value_problem(s, key, "%g must be above zero", value);
    return value > 0 ? value : NAN;
}

double value_limit(section *s, const char *key, const char *fallback)
{
    const char *text = value_text(s, key, fallback);
    if (text && (!g_ascii_strcasecmp(text, "inf") || !g_ascii_strcasecmp(text, "infinity")))
        return INFINITY;
    return value_positive(s, key, fallback);
}

double value_nonnegative(section *s, const char *key, const char *fallback)
{
    double value = value_real(s, key, fallback);
    if (value < 0)
        value_problem(s, key, "%g must not be negative", value);
    return value >= 0 ? value : NAN;
}

int value_integer(section *s, const char *key, const char *fallback, int least, int most)
{
    double value = value_real(s, key, fallback);
    if (isnan(value))
        return least;
    if (value != floor(value) || value < least || value > most) {
        value_problem(s, key, "%g must be a whole number from %d to %d", value, least, most);
        return least;
    }
    g_autofree char *plain = g_strdup_printf("%d", (int)value);
    value_tidy(s, key, plain);
    return (int)value;
}

static bool skip_one_of(const char **at, const char *characters)
{
    *at += strspn(*at, LIST_SPACE);
    bool found = **at && strchr(characters, **at);
    *at += found;
    *at += strspn(*at, LIST_SPACE);
    return found;
}

static bool scan_point(const char **at, int dims, GArray *numbers)
{
    bool bracketed = skip_one_of(at, "([");
    for (int d = 0; d < dims; d++) {
        double number = 0;
        if ((d && !skip_one_of(at, ",")) || !number_scan(at, &number))
            return false;
        g_array_append_val(numbers, number);
    }
    skip_one_of(at, ",");
    return !bracketed || skip_one_of(at, ")]");
}

static bool scan_points(const char *at, int dims, GArray *numbers)
{
    /* The outer brackets may be left out. */
    const char *inside = at;
    bool bracketed = skip_one_of(&inside, "([") && *inside && strchr("([", *inside);
    at = bracketed ? inside : at;
    do {
        if (!*at || !strchr("([", *at))
            break;
        if (!scan_point(&at, dims, numbers))
            return false;
    } while (skip_one_of(&at, ","));
    return (!bracketed || skip_one_of(&at, ")]")) && !*at && numbers->len;
}

dense *value_points(section *s, const char *key, int dims)
{
    const char *text = value_text(s, key, REQUIRED);
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    if (text && scan_points(text, dims, numbers))
        return dense_from((int)numbers->len / dims, dims, &g_array_index(numbers, double, 0));
    if (text)
        value_problem(s, key, "on a %dD mesh this is a list of points such as %s", dims,
                      dims == 2 ? "[(0, 1), (2.5, 1)]" : "[(0, 1, 0), (2.5, 1, 0)]");
    return NULL;
}

void value_point(section *s, const char *key, int dims, double *point)
{
    const char *text = value_text(s, key, REQUIRED), *at = text;
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(double));
    if (text && scan_point(&at, dims, numbers) && !*at)
        memcpy(point, numbers->data, dims * sizeof *point);
    else if (text)
        value_problem(s, key, "'%.60s' is not a point such as %s", text,
                      dims == 2 ? "(0, 1.5)" : "(0, 1.5, 0)");
}

char *value_formula_fault(const char *text, const GError *error)
{
    return g_strdup_printf("in '%.40s%s', %s%s", text, strlen(text) > 40 ? "..." : "",
                           error->message, unset_hint(text));
}

formula *value_formula(section *s, const char *key, const char *fallback,
                       const formula_scope *scope)
{
    const char *text = value_text(s, key, fallback);
    g_autoptr(GError) error = NULL;
    g_autofree char *culprit = NULL;
    formula_scope blaming = *scope;
    blaming.culprit = &culprit;
    formula *f = text ? formula_parse(text, &blaming, &error) : NULL;
    if (culprit) {
        /* Once, at the constant's own line, however many formulas name it. */
        value_problem(document_section(s->owner, "constants"), culprit, "for [%.80s] %.80s, %s",
                      s->name, key, error->message);
    } else if (error) {
        g_autofree char *fault = value_formula_fault(text, error);
        value_problem(s, key, "%s", fault);
    }
    return f;
}

GPtrArray *value_keys_with_prefix(section *s, const char *prefix)
{
    g_autofree char *family = g_strconcat(prefix, VALUE_ANY_NAME, NULL);
    value_given(s, family);
    GPtrArray *keys = g_ptr_array_new();
    for (guint i = 0; i < s->entries->len; i++) {
        const entry *e = s->entries->pdata[i];
        if (g_str_has_prefix(e->key, prefix))
            g_ptr_array_add(keys, e->key);
    }
    return keys;
}
