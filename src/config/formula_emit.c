/* Formulas as device code. */
#include "config/formula_nodes.h"
#include "config/number.h"

#include <math.h>
#include <string.h>

/* Whole powers are written as products, unless their base is too long to repeat. */
enum { LARGEST_EXPANDED_POWER = 8, LONGEST_EXPANSION = 4096 };

/* Brackets go only where they are needed, because compilers limit their depth. */
typedef struct {
    GString *text;
    formula_binding binding;
} piece;

static piece emit_leaf(const formula_node *node, const char *const *replacements)
{
    GString *text = g_string_new("(real)(");
    if (node->kind == NODE_VARIABLE)
        g_string_append(text, replacements[node->variable]);
    else if (node->kind == NODE_ADJUSTABLE)
        g_string_append_printf(text, ADJUSTABLE_ARRAY "[%d]", node->adjustable->index);
    else
        g_string_append(text, number_format(node->number).text);
    return (piece){g_string_append_c(text, ')'), BINDS_TIGHTLY};
}

static void wrap(piece *p, const char *function)
{
    g_string_prepend(g_string_prepend_c(p->text, '('), function);
    g_string_append_c(p->text, ')');
    p->binding = BINDS_TIGHTLY;
}

static void join(piece *left, const char *separator, const piece *right)
{
    g_string_append(g_string_append(left->text, separator), right->text->str);
}

static bool emit_cheap_power(piece *base, double exponent)
{
    double size = fabs(exponent);
    if (size == 0.5) {
        wrap(base, "sqrt");
    } else if (size == floor(size) && size >= 1 && size <= LARGEST_EXPANDED_POWER &&
               size * base->text->len <= LONGEST_EXPANSION) {
        wrap(base, "");
        g_autofree char *factor = g_strdup(base->text->str);
        for (int i = 1; i < (int)size; i++)
            g_string_append_printf(base->text, "*%s", factor);
        wrap(base, "");
    } else {
        return false;
    }
    if (exponent < 0)
        wrap(base, "(real)(1.0)/");
    base->binding = BINDS_AS_PRODUCT;
    return true;
}

static void emit_binary(const formula_node *node, piece *left, piece *right)
{
    const formula_operation *operation = node->operation;
    if (operation->binary == pow && node[-1].kind == NODE_NUMBER &&
        emit_cheap_power(left, node[-1].number))
        return;

    if (operation->binding == BINDS_TIGHTLY) {
        join(left, ", ", right);
        wrap(left, operation->device_name);
        if (g_str_equal(operation->name, "%")) {
            wrap(right, "");
            join(left, " + ", right);
            join(left, ", ", right);
            wrap(left, operation->device_name);
        }
        return;
    }
    if (left->binding < operation->binding)
        wrap(left, "");
    if (right->binding <= operation->binding)
        wrap(right, "");
    join(left, operation->device_name, right);
    left->binding = operation->binding;
}

char *formula_emit(const formula *f, const char *const *replacements)
{
    piece stack[FORMULA_STACK_SIZE];
    size_t depth = 0;
    for (const formula_node *node = f->nodes; node < f->nodes + f->count; node++) {
        if (node->kind != NODE_OPERATION) {
            stack[depth++] = emit_leaf(node, replacements);
        } else if (node->operation->unary) {
            g_assert(depth > 0);
            wrap(&stack[depth - 1], node->operation->device_name);
        } else {
            g_assert(depth > 1);
            depth--;
            emit_binary(node, &stack[depth - 1], &stack[depth]);
            g_string_free(stack[depth].text, true);
        }
    }
    g_assert(depth == 1);
    wrap(&stack[0], "");
    return g_string_free(stack[0].text, false);
}
