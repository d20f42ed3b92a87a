/* The operations of formulas, and their values on the host. */
#include "config/formula_nodes.h"

#include <math.h>
#include <string.h>

static double negate(double a)
{
    return -a;
}

static double add(double a, double b)
{
    return a + b;
}

static double subtract(double a, double b)
{
    return a - b;
}

static double multiply(double a, double b)
{
    return a * b;
}

static double divide(double a, double b)
{
    return a / b;
}

static double positive_power(double base, double exponent)
{
    return exp(exponent * log(base));
}

/* Takes the divisor's sign, so that x % length is periodic across zero. */
static double modulo(double a, double b)
{
    return fmod(fmod(a, b) + b, b);
}

#define UNARY(name, function)                                                                      \
    {                                                                                              \
        name, #function, .unary = (function), .binding = BINDS_TIGHTLY                             \
    }
#define BINARY(name, function)                                                                     \
    {                                                                                              \
        name, #function, .binary = (function), .binding = BINDS_TIGHTLY                            \
    }

static const formula_operation operations[] = {
    {"+", " + ", .binary = add, .binding = BINDS_AS_SUM},
    {"-", " - ", .binary = subtract, .binding = BINDS_AS_SUM},
    {"*", "*", .binary = multiply, .binding = BINDS_AS_PRODUCT},
    {"/", "/", .binary = divide, .binding = BINDS_AS_PRODUCT},
    {"%", "fmod", .binary = modulo, .binding = BINDS_TIGHTLY},
    {"~", "-", .unary = negate, .binding = BINDS_TIGHTLY},
    UNARY("abs", fabs),
    UNARY("fabs", fabs),
    UNARY("sqrt", sqrt),
    UNARY("cbrt", cbrt),
    UNARY("exp", exp),
    UNARY("exp2", exp2),
    UNARY("expm1", expm1),
    UNARY("log", log),
    UNARY("log2", log2),
    UNARY("log10", log10),
    UNARY("log1p", log1p),
    UNARY("logb", logb),
    UNARY("sin", sin),
    UNARY("cos", cos),
    UNARY("tan", tan),
    UNARY("asin", asin),
    UNARY("acos", acos),
    UNARY("atan", atan),
    UNARY("sinh", sinh),
    UNARY("cosh", cosh),
    UNARY("tanh", tanh),
    UNARY("asinh", asinh),
    UNARY("acosh", acosh),
    UNARY("atanh", atanh),
    UNARY("erf", erf),
    UNARY("erfc", erfc),
    UNARY("tgamma", tgamma),
    UNARY("lgamma", lgamma),
    UNARY("floor", floor),
    UNARY("ceil", ceil),
    UNARY("trunc", trunc),
    UNARY("round", round),
    UNARY("rint", rint),
    UNARY("nearbyint", rint),
    BINARY("atan2", atan2),
    BINARY("pow", pow),
    {"powr", "power", .binary = positive_power, .binding = BINDS_TIGHTLY},
    BINARY("hypot", hypot),
    BINARY("min", fmin),
    BINARY("max", fmax),
    BINARY("fmin", fmin),
    BINARY("fmax", fmax),
    BINARY("fdim", fdim),
    BINARY("fmod", fmod),
    BINARY("remainder", remainder),
    BINARY("copysign", copysign),
    BINARY("nextafter", nextafter),
};

const formula_operation *formula_operation_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        if (g_str_equal(operations[i].name, name))
            return &operations[i];
    return NULL;
}

void formula_list_functions(GPtrArray *names)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
        if (g_ascii_isalpha(operations[i].name[0]))
            g_ptr_array_add(names, (char *)operations[i].name);
}

void formula_free(formula *f)
{
    if (f)
        g_free(f->nodes);
    g_free(f);
}

static double number_of(const formula_node *node)
{
    return node->kind == NODE_NUMBER ? node->number : node->adjustable->value;
}

double formula_evaluate(const formula *f, const double *values)
{
    double below[FORMULA_STACK_SIZE], top = 0;
    size_t depth = 0;
    for (const formula_node *node = f->nodes; node < f->nodes + f->count; node++) {
        if (node->kind != NODE_OPERATION) {
            below[depth++] = top;
            top = node->kind == NODE_VARIABLE ? values[node->variable] : number_of(node);
        } else if (node->operation->unary) {
            top = node->operation->unary(top);
        } else {
            g_assert(depth > 0);
            top = node->operation->binary(below[--depth], top);
        }
    }
    return top;
}

/* The plainest operations are spelt out, so that they need no call for each point. */
static void apply_to_batch(const formula_operation *operation, size_t count, double *a,
                           const double *b)
{
    if (operation->unary)
        for (size_t i = 0; i < count; i++)
            a[i] = operation->unary(a[i]);
    else if (operation->binary == multiply)
        for (size_t i = 0; i < count; i++)
            a[i] *= b[i];
    else if (operation->binary == add)
        for (size_t i = 0; i < count; i++)
            a[i] += b[i];
    else
        for (size_t i = 0; i < count; i++)
            a[i] = operation->binary(a[i], b[i]);
}

void formula_evaluate_batch(const formula *f, size_t count, formula_batch *values, double *results)
{
    formula_batch stack[FORMULA_STACK_SIZE];
    size_t depth = 0;
    for (const formula_node *node = f->nodes; node < f->nodes + f->count; node++) {
        if (node->kind == NODE_OPERATION) {
            g_assert(depth > !node->operation->unary);
            depth -= !node->operation->unary;
            apply_to_batch(node->operation, count, stack[depth - 1], stack[depth]);
            continue;
        }
        for (size_t i = 0; i < count; i++)
            stack[depth][i] =
                node->kind == NODE_VARIABLE ? values[node->variable][i] : number_of(node);
        depth++;
    }
    memcpy(results, stack[0], count * sizeof *results);
}

formula *formula_without_numbers(const formula *f, size_t offset, GArray *numbers)
{
    formula *shape = g_new(formula, 1);
    *shape = (formula){f->count, g_memdup2(f->nodes, f->count * sizeof *f->nodes)};
    for (formula_node *node = shape->nodes, *end = node + f->count; node < end; node++) {
        bool exponent =
            node + 1 < end && node[1].kind == NODE_OPERATION && node[1].operation->binary == pow;
        if (node->kind != NODE_NUMBER || exponent)
            continue;
        g_array_append_val(numbers, node->number);
        *node = (formula_node){NODE_VARIABLE, .variable = offset + numbers->len - 1};
    }
    return shape;
}

bool formula_is_adjustable(const formula *f)
{
    for (size_t i = 0; i < f->count; i++)
        if (f->nodes[i].kind == NODE_ADJUSTABLE)
            return true;
    return false;
}

bool formula_is_constant(const formula *f)
{
    return !formula_uses(f, 0, SIZE_MAX) && !formula_is_adjustable(f);
}

bool formula_uses(const formula *f, size_t first, size_t count)
{
    for (const formula_node *node = f->nodes; node < f->nodes + f->count; node++)
        if (node->kind == NODE_VARIABLE && node->variable >= first &&
            node->variable - first < count)
            return true;
    return false;
}
