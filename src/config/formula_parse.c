/* Recursive descent over:
 *   sum = product {("+" | "-") product}      product = factor {("*" | "/" | "//" | "%") factor}
 *   factor = ("+" | "-") factor | number | name | name "(" sum {"," sum} ")" | "(" sum ")" */
#include "config/formula_nodes.h"
#include "config/number.h"
#include "config/suggest.h"

#include <math.h>
#include <string.h>

enum { MOST_TEXT_BYTES = 16 << 20, MOST_SUGGESTIONS = 300 };

static const struct {
    const char *name;
    double value;
} mathematical_constants[] = {
    {"pi", G_PI},
    {"M_PI", G_PI},
    {"M_PI_2", G_PI_2},
    {"M_PI_4", G_PI_4},
    {"M_1_PI", 1 / G_PI},
    {"M_2_PI", 2 / G_PI},
    {"M_E", G_E},
    {"M_LN2", G_LN2},
    {"M_LN10", G_LN10},
    {"M_SQRT2", G_SQRT2},
    {"M_SQRT1_2", G_SQRT2 / 2},
};

typedef struct {
    const char *at;
    size_t length; /* with the text of the constants that have been read */
    bool blamed_constant;
    const formula_scope *scope;
    GArray *nodes;
    int nesting;
    GError **error;
} parser;

static bool parse_sum(parser *p);

static char peek(parser *p)
{
    while (g_ascii_isspace(*p->at))
        p->at++;
    return *p->at;
}

static bool take(parser *p, char wanted)
{
    bool found = peek(p) == wanted;
    p->at += found;
    return found;
}

static bool fail_expecting(parser *p, const char *wanted)
{
    char found = peek(p);
    if (!found)
        return fail(p->error, "the formula ends where %s should follow", wanted);
    if (found == ',' && g_ascii_isdigit(p->at[1]))
        return fail(p->error, "a comma is out of place; write decimals with a point, as in 0.5");
    if (found == '^' || g_str_has_prefix(p->at, "**"))
        return fail(p->error, "write powers as pow(a, b)");

    g_autofree char *rest = g_utf8_make_valid(p->at, (gssize)strnlen(p->at, 16));
    return fail(p->error, "expected %s at '%s'", wanted, g_strdelimit(rest, "\n", ' '));
}

static bool push_number(parser *p, double number)
{
    if (!isfinite(number))
        return fail(p->error, "part of the formula is not a finite number; look for a division "
                              "by zero, an overflow, or the root or log of a negative number");
    formula_node node = {NODE_NUMBER, .number = number};
    g_array_append_val(p->nodes, node);
    return true;
}

static bool push_operation(parser *p, const formula_operation *operation)
{
    g_assert(operation->unary || operation->binary);
    guint arity = operation->unary ? 1 : 2;
    const formula_node *operands = &g_array_index(p->nodes, formula_node, p->nodes->len - arity);
    if (operands[0].kind == NODE_NUMBER && operands[arity - 1].kind == NODE_NUMBER) {
        double value = operation->unary ? operation->unary(operands[0].number)
                                        : operation->binary(operands[0].number, operands[1].number);
        g_array_set_size(p->nodes, p->nodes->len - arity);
        return push_number(p, value);
    }
    formula_node node = {NODE_OPERATION, .operation = operation};
    g_array_append_val(p->nodes, node);
    return true;
}

static bool push_named(parser *p, const char *name)
{
    return push_operation(p, formula_operation_find(name));
}

static bool parse_number(parser *p)
{
    double number = 0;
    if (!number_scan(&p->at, &number))
        return fail_expecting(p, "a finite decimal number");
    p->at += *p->at == 'f'; /* C's mark of single precision */
    return push_number(p, number);
}

static bool fail_unknown(parser *p, const char *kind, const char *name, GPtrArray *known)
{
    g_autofree char *advice = suggest_advice(name, (const char **)known->pdata, known->len);
    return fail(p->error, "unknown %s '%.80s'; %s", kind, name, advice);
}

static bool parse_argument(parser *p, const char *ordinal)
{
    if (take(p, ','))
        return parse_sum(p);
    g_autofree char *wanted = g_strdup_printf("a comma and a %s argument", ordinal);
    return fail_expecting(p, wanted);
}

/* The functions that take three arguments or an integer, which are made of the others. */
static bool is_compound(const char *name)
{
    return g_strv_contains((const char *const[]){"fma", "ldexp", "scalbn", NULL}, name);
}

static bool parse_compound(parser *p, const char *name)
{
    if (!parse_sum(p) || !parse_argument(p, "second"))
        return false;
    if (g_str_equal(name, "fma"))
        return push_named(p, "*") && parse_argument(p, "third") && push_named(p, "+");
    return push_named(p, "trunc") && push_named(p, "exp2") && push_named(p, "*");
}

static bool parse_call(parser *p, const char *name)
{
    /* C's sinf is sin, since the config chooses the precision. */
    bool suffixed = !formula_operation_find(name) && g_str_has_suffix(name, "f");
    g_autofree char *plain = g_strndup(name, strlen(name) - suffixed);
    if (is_compound(plain))
        return parse_compound(p, plain) && (take(p, ')') || fail_expecting(p, "')'"));

    const formula_operation *function = formula_operation_find(plain);
    if (!function) {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        formula_list_functions(known);
        return fail_unknown(p, "function", name, known);
    }
    if (!parse_sum(p) || (function->binary && !parse_argument(p, "second")))
        return false;
    return take(p, ')') ? push_operation(p, function) : fail_expecting(p, "')'");
}

static const char *const *find_variable(const formula_scope *scope, const char *name)
{
    if (scope->variable_places)
        return g_hash_table_lookup(scope->variable_places, name);
    for (size_t i = 0; i < scope->variable_count; i++)
        if (g_strcmp0(scope->variables[i], name) == 0)
            return &scope->variables[i];
    return NULL;
}

static bool parse_whole(parser *p)
{
    return parse_sum(p) && (!peek(p) || fail_expecting(p, "an operator"));
}

static bool push_adjustable(parser *p, adjustable *constant)
{
    if (p->scope->adjustables == ADJUSTABLE_FOLDED)
        return push_number(p, constant->value);
    if (p->scope->adjustables == ADJUSTABLE_REFUSED)
        return fail(p->error,
                    "'%.80s' is adjustable, but this is fixed for the whole run; only the values "
                    "of boundaries, sources, sponges and integrals can follow it",
                    constant->name);
    constant->is_followed = true;
    formula_node node = {NODE_ADJUSTABLE, .adjustable = constant};
    g_array_append_val(p->nodes, node);
    return true;
}

static bool push_constant(parser *p, const char *name, const formula_constant *constant)
{
    if (constant->used)
        *constant->used = true;
    if (constant->adjustable)
        return push_adjustable(p, constant->adjustable);
    if (!constant->text)
        return push_number(p, constant->value);

    size_t *total = p->scope->text_bytes;
    bool room = !total || *total <= MOST_TEXT_BYTES;
    size_t length = room ? strnlen(constant->text, FORMULA_MAX_LENGTH) : 0;
    if (total)
        *total += length;
    if (!room || (p->length += length) > FORMULA_MAX_LENGTH)
        return fail(p->error, "the text of the constant '%.80s' makes the formulas too long", name);

    const char *rest = p->at;
    p->at = constant->text;
    bool ok = parse_whole(p);
    p->at = rest;
    if (!ok && !p->blamed_constant) {
        p->blamed_constant = true;
        g_prefix_error(p->error, "the constant '%.80s' is '%.40s', where ", name, constant->text);
        if (p->scope->culprit)
            *p->scope->culprit = g_strdup(name);
    }
    return ok;
}

static bool fail_unknown_name(parser *p, const char *name)
{
    const formula_scope *scope = p->scope;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    if (scope->constants) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, scope->constants);
        for (void *key; known->len < MOST_SUGGESTIONS && g_hash_table_iter_next(&each, &key, NULL);)
            g_ptr_array_add(known, key);
    }
    for (size_t i = 0; i < MIN(scope->variable_count, MOST_SUGGESTIONS); i++)
        g_ptr_array_add(known, (char *)scope->variables[i]);
    g_ptr_array_add(known, "pi");
    return fail_unknown(p, "constant or variable", name, known);
}

static bool push_name(parser *p, const char *name)
{
    const formula_scope *scope = p->scope;
    const char *const *variable = find_variable(scope, name);
    if (variable) {
        formula_node node = {NODE_VARIABLE, .variable = variable - scope->variables};
        g_array_append_val(p->nodes, node);
        return true;
    }
    const formula_constant *constant =
        scope->constants ? g_hash_table_lookup(scope->constants, name) : NULL;
    if (constant)
        return push_constant(p, name, constant);
    for (size_t i = 0; i < G_N_ELEMENTS(mathematical_constants); i++)
        if (g_str_equal(name, mathematical_constants[i].name))
            return push_number(p, mathematical_constants[i].value);
    return fail_unknown_name(p, name);
}

static bool parse_name(parser *p)
{
    const char *start = p->at;
    while (g_ascii_isalnum(*p->at) || *p->at == '_')
        p->at++;
    g_autofree char *name = g_strndup(start, p->at - start);
    return take(p, '(') ? parse_call(p, name) : push_name(p, name);
}

static bool parse_factor(parser *p)
{
    if (p->nesting++ > FORMULA_MAX_NESTING)
        return fail(p->error, "the formula nests more than %d deep", FORMULA_MAX_NESTING);

    bool ok = false;
    if (take(p, '+'))
        ok = parse_factor(p);
    else if (take(p, '-'))
        ok = parse_factor(p) && push_named(p, "~");
    else if (take(p, '('))
        ok = parse_sum(p) && (take(p, ')') || fail_expecting(p, "')'"));
    else if (g_ascii_isdigit(*p->at) || *p->at == '.')
        ok = parse_number(p);
    else if (g_ascii_isalpha(*p->at) || *p->at == '_')
        ok = parse_name(p);
    else
        fail_expecting(p, "a number, a name or '('");
    p->nesting--;
    return ok;
}

static bool parse_chain(parser *p, const char *operators, bool (*parse_operand)(parser *))
{
    if (!parse_operand(p))
        return false;
    while (peek(p) && strchr(operators, *p->at) && !g_str_has_prefix(p->at, "**")) {
        char symbol[] = {*p->at++, '\0'};
        bool floored = *symbol == '/' && *p->at == '/';
        p->at += floored;
        if (!parse_operand(p))
            return false;
        /* Device code repeats a divisor, so nested ones would grow without bound. */
        if (*symbol == '%' &&
            g_array_index(p->nodes, formula_node, p->nodes->len - 1).kind == NODE_OPERATION)
            return fail(p->error, "the right side of %% must be a constant or one variable");
        if (!push_named(p, symbol) || (floored && !push_named(p, "floor")))
            return false;
    }
    return true;
}

static bool parse_product(parser *p)
{
    return parse_chain(p, "*/%", parse_factor);
}

static bool parse_sum(parser *p)
{
    return parse_chain(p, "+-", parse_product);
}

formula *formula_parse(const char *text, const formula_scope *scope, GError **error)
{
    size_t length = strlen(text);
    if (length > FORMULA_MAX_LENGTH) {
        fail(error, "the formula is longer than %d characters", FORMULA_MAX_LENGTH);
        return NULL;
    }
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(formula_node));
    parser p = {.at = text, .length = length, .scope = scope, .nodes = nodes, .error = error};
    if (!parse_whole(&p))
        return NULL;

    formula *f = g_new(formula, 1);
    f->nodes = g_array_steal(nodes, &f->count);
    return f;
}
