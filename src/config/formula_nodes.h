/* What the formula parser hands to the evaluator and the emitter: nodes in postfix order. */
#ifndef RIFFLE_CONFIG_FORMULA_NODES_H
#define RIFFLE_CONFIG_FORMULA_NODES_H

#include "config/formula.h"

typedef enum { BINDS_AS_SUM, BINDS_AS_PRODUCT, BINDS_TIGHTLY } formula_binding;

/* An operator or a function; exactly one of `unary` and `binary` is set. */
typedef struct {
    const char *name, *device_name;
    double (*unary)(double);
    double (*binary)(double, double);
    formula_binding binding;
} formula_operation;

typedef struct {
    enum { NODE_NUMBER, NODE_VARIABLE, NODE_ADJUSTABLE, NODE_OPERATION } kind;
    union {
        double number;
        size_t variable;
        const adjustable *adjustable;
        const formula_operation *operation;
    };
} formula_node;

struct formula {
    size_t count;
    formula_node *nodes;
};

/* Each level of nesting leaves at most a sum, a product and an argument waiting. */
enum { FORMULA_STACK_SIZE = 3 * (FORMULA_MAX_NESTING + 2) };

/* Negation is named "~". Returns NULL for an unknown name. */
const formula_operation *formula_operation_find(const char *name);

/* Adds the functions' names to `names`, which must not free them. */
void formula_list_functions(GPtrArray *names);

#endif
