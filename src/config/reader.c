#include "config/reader.h"

#include "config/number.h"
#include "config/suggest.h"

#include <math.h>

void *reader_keep(reader *r, void *item, GDestroyNotify destroy)
{
    return keeper_add(r->kept, item, destroy);
}

const char *reader_text(reader *r, const char *text)
{
    return reader_keep(r, g_strdup(text), g_free);
}

void reader_pass_over(section *s)
{
    s->used = true;
    for (guint i = 0; i < s->entries->len; i++)
        ((entry *)s->entries->pdata[i])->used = true;
}

int reader_find_boundary(const reader *r, const char *name, char **advice)
{
    const char *const *names = r->context->boundary_names;
    size_t count = r->context->boundary_count;
    int found = suggest_find(name, names, count);
    if (found < 0)
        *advice = count ? suggest_advice(name, names, count) : g_strdup("it has none");
    return found;
}

formula_scope reader_constants(const reader *r)
{
    return (formula_scope){.constants = r->constants, .text_bytes = &r->doc->expanded_bytes};
}

double reader_number(const reader *r, section *s, const char *key, const char *fallback)
{
    formula_scope scope = reader_constants(r);
    g_autoptr(formula) f = value_formula(s, key, fallback, &scope);
    double value = f ? formula_evaluate(f, NULL) : NAN;
    if (f && !isfinite(value))
        value_problem(s, key, "this is not finite");
    return value;
}

void reader_note_device_formula(reader *r, const section *s, const formula *f)
{
    for (int axis = 0; f && axis < 3; axis++)
        if (!r->device_readers[axis] && formula_uses(f, VARIABLE_X + axis, 1))
            r->device_readers[axis] = reader_text(r, s->name);
}

const formula *reader_formula(reader *r, section *s, const char *key, const char *fallback,
                              formula_reach reach)
{
    int dims = r->context->dims;
    /* As in PyFR, a constant called t, such as a thickness, hides the time. */
    bool timed = reach != OF_SPACE && !g_hash_table_contains(r->constants, "t");
    const char *names[VARIABLE_COUNT] = {"x", "y", dims == 3 ? "z" : NULL, timed ? "t" : NULL};
    g_autoptr(GPtrArray) gradients = g_ptr_array_new_with_free_func(g_free);
    for (int v = 0; reach >= OF_CONSERVATIVE_STATE && r->primitive[v]; v++) {
        names[VARIABLE_FIELD + v] = reach == OF_EVERYTHING ? r->primitive[v] : r->conservative[v];
        for (int d = 0; reach == OF_EVERYTHING && d < dims; d++) {
            char *name = g_strdup_printf("grad_%s_%c", r->primitive[v], "xyz"[d]);
            g_ptr_array_add(gradients, name);
            names[VARIABLE_GRADIENT + 3 * v + d] = name;
        }
    }
    formula_scope scope = reader_constants(r);
    scope.variable_count = reach >= OF_CONSERVATIVE_STATE ? VARIABLE_COUNT : VARIABLE_FIELD;
    scope.variables = names;
    scope.adjustables = reach == OF_SPACE ? ADJUSTABLE_FOLDED : ADJUSTABLE_FOLLOWED;
    formula *f = value_formula(s, key, fallback, &scope);
    if (reach >= OF_CONSERVATIVE_STATE)
        reader_note_device_formula(r, s, f);
    return reader_keep(r, f, (GDestroyNotify)formula_free);
}

static bool is_variable(const reader *r, const char *name)
{
    return g_strv_contains(CHOICES("x", "y", "z"), name) || g_strv_contains(r->primitive, name) ||
           g_strv_contains(r->conservative, name);
}

static void add_constant(reader *r, entry *e, double value, const char *text)
{
    const adjustable_set *set = r->context && !text ? r->context->adjustables : NULL;
    formula_constant constant = {value, text, &e->used, adjustable_find(set, e->key)};
    if (constant.adjustable)
        constant.adjustable->value = value;
    g_hash_table_insert(r->constants, e->key, g_memdup2(&constant, sizeof constant));
}

static void read_default_constants(reader *r)
{
    const section *s = document_find(r->doc, "DEFAULT");
    for (guint i = 0; s && i < s->entries->len; i++) {
        entry *e = s->entries->pdata[i];
        double value = 0;
        if (number_is_plain(e->raw->str, &value) && !is_variable(r, e->key))
            add_constant(r, e, value, NULL);
    }
}

/* What has no value by itself stays text, which is a fault only where it is used. */
static void read_constant(reader *r, section *s, entry *e)
{
    const char *text = value_optional(s, e->key);
    if (!text)
        return;
    formula_scope earlier = reader_constants(r);
    g_autoptr(GError) error = NULL;
    g_autoptr(formula) f = formula_parse(text, &earlier, &error);
    if (!f) {
        e->fault = value_formula_fault(text, error);
        add_constant(r, e, 0, text);
        return;
    }
    /* From here on, and in solution files, the constant is a plain number. */
    double value = formula_evaluate(f, NULL);
    add_constant(r, e, value, NULL);
    section_set(s, e->key, number_format(value).text);
    g_clear_pointer(&e->value, g_free);
}

void reader_read_constants(reader *r)
{
    read_default_constants(r);
    section *s = document_section(r->doc, "constants");
    for (guint i = 0; i < s->entries->len; i++) {
        entry *e = s->entries->pdata[i];
        if (is_variable(r, e->key))
            value_problem(s, e->key, "this name is taken by a variable; choose another");
        read_constant(r, s, e);
    }
    for (guint i = 0; i < s->entries->len; i++) {
        entry *e = s->entries->pdata[i];
        e->used = !e->fault;
        e->allowed = true;
    }
}
