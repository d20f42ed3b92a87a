/* The chain rule, on a formula's nodes. */
#include "config/formula_nodes.h"

/* An operation's change, from its operands a and b and their changes da and db. There is a term for
 * each operand, so that one that is constant adds nothing. */
static const struct {
    const char *name, *terms[2];
} rules[] = {
    {"+", {"da", "db"}},
    {"-", {"da", "-db"}},
    {"*", {"da*b", "a*db"}},
    {"/", {"da/b", "-(a/b)*db/b"}},
    {"~", {"-da"}},
    {"abs", {"copysign(1, a)*da"}},
    {"fabs", {"copysign(1, a)*da"}},
    {"sqrt", {"0.5*da/sqrt(a)"}},
    {"cbrt", {"cbrt(a)*da/(3*a)"}},
    {"exp", {"exp(a)*da"}},
    {"exp2", {"exp2(a)*log(2)*da"}},
    {"expm1", {"exp(a)*da"}},
    {"log", {"da/a"}},
    {"log2", {"da/(a*log(2))"}},
    {"log10", {"da/(a*log(10))"}},
    {"log1p", {"da/(1 + a)"}},
    {"sin", {"cos(a)*da"}},
    {"cos", {"-sin(a)*da"}},
    {"tan", {"da/pow(cos(a), 2)"}},
    {"asin", {"da/sqrt(1 - a*a)"}},
    {"acos", {"-da/sqrt(1 - a*a)"}},
    {"atan", {"da/(1 + a*a)"}},
    {"sinh", {"cosh(a)*da"}},
    {"cosh", {"sinh(a)*da"}},
    {"tanh", {"da/pow(cosh(a), 2)"}},
    {"asinh", {"da/sqrt(a*a + 1)"}},
    {"acosh", {"da/sqrt(a*a - 1)"}},
    {"atanh", {"da/(1 - a*a)"}},
    {"erf", {"2/sqrt(pi)*exp(-a*a)*da"}},
    {"erfc", {"-2/sqrt(pi)*exp(-a*a)*da"}},
    {"atan2", {"b*da/(a*a + b*b)", "-a*db/(a*a + b*b)"}},
    {"copysign", {"copysign(1, a)*copysign(1, b)*da", "0"}},
    {"pow", {"b*pow(a, b - 1)*da", "pow(a, b)*log(a)*db"}},
    {"powr", {"b*powr(a, b - 1)*da", "powr(a, b)*log(a)*db"}},
    {"hypot", {"a*da/hypot(a, b)", "b*db/hypot(a, b)"}},
    {"min", {"(0.5 - copysign(0.5, a - b))*da", "(0.5 + copysign(0.5, a - b))*db"}},
    {"max", {"(0.5 + copysign(0.5, a - b))*da", "(0.5 - copysign(0.5, a - b))*db"}},
    {"fmin", {"(0.5 - copysign(0.5, a - b))*da", "(0.5 + copysign(0.5, a - b))*db"}},
    {"fmax", {"(0.5 + copysign(0.5, a - b))*da", "(0.5 - copysign(0.5, a - b))*db"}},
};

enum { MOST_NODES = 100000 };

/* A part of the formula, and its change, which has no nodes if it is zero. */
typedef struct {
    const formula_node *first, *end;
    GArray *change;
} part;

static void part_clear(void *p)
{
    g_array_unref(((part *)p)->change);
}

static void add_term(GArray *change, const char *rule, const part *operands)
{
    static const char *const names[] = {"a", "b", "da", "db"};
    g_autoptr(formula) term =
        formula_parse(rule, &(formula_scope){.variable_count = 4, .variables = names}, NULL);
    bool follows_another = change->len > 0;
    for (const formula_node *node = term->nodes; node < term->nodes + term->count; node++) {
        const part *operand = node->kind == NODE_VARIABLE ? &operands[node->variable % 2] : NULL;
        if (!operand)
            g_array_append_vals(change, node, 1);
        else if (node->variable < 2)
            g_array_append_vals(change, operand->first, operand->end - operand->first);
        else
            g_array_append_vals(change, operand->change->data, operand->change->len);
    }
    formula_node sum = {NODE_OPERATION, .operation = formula_operation_find("+")};
    if (follows_another)
        g_array_append_val(change, sum);
}

static size_t arity_of(const formula_node *node)
{
    return node->kind != NODE_OPERATION ? 0 : node->operation->unary ? 1 : 2;
}

static bool add_change(part *made, const formula_node *node, const part *operands, GError **error)
{
    size_t rule = 0;
    while (rule < G_N_ELEMENTS(rules) && !g_str_equal(rules[rule].name, node->operation->name))
        rule++;
    if (rule == G_N_ELEMENTS(rules))
        return fail(error, "gradients need the derivative of %s, which Riffle lacks",
                    node->operation->name);
    for (size_t i = 0; i < arity_of(node); i++)
        if (operands[i].change->len)
            add_term(made->change, rules[rule].terms[i], operands);
    return true;
}

static bool fits_the_stack(const GArray *nodes)
{
    size_t depth = 0;
    for (guint i = 0; i < nodes->len && depth < FORMULA_STACK_SIZE; i++)
        depth += 1 - arity_of(&g_array_index(nodes, formula_node, i));
    return depth < FORMULA_STACK_SIZE && nodes->len <= MOST_NODES;
}

formula *formula_differentiate(const formula *f, size_t offset, GError **error)
{
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(part));
    g_array_set_clear_func(stack, part_clear);
    for (const formula_node *node = f->nodes; node < f->nodes + f->count; node++) {
        guint below = stack->len - arity_of(node);
        g_autoptr(GArray) change = g_array_new(false, false, sizeof(formula_node));
        part made = {node, node + 1, change};
        if (node->kind == NODE_VARIABLE) {
            formula_node variable = {NODE_VARIABLE, .variable = node->variable + offset};
            g_array_append_val(change, variable);
        } else if (node->kind == NODE_OPERATION) {
            made.first = g_array_index(stack, part, below).first;
            if (!add_change(&made, node, &g_array_index(stack, part, below), error))
                return NULL;
        }
        if (!fits_the_stack(change)) {
            fail(error, "this is too long to differentiate; split it into definitions");
            return NULL;
        }
        g_array_ref(change);
        g_array_append_val(g_array_set_size(stack, below), made);
    }

    GArray *change = g_array_index(stack, part, 0).change;
    if (!change->len)
        g_array_append_vals(change, &(formula_node){NODE_NUMBER, .number = 0}, 1);
    formula *result = g_new(formula, 1);
    result->nodes = g_array_steal(change, &result->count);
    return result;
}
