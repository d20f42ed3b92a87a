#include "opencl/arguments.h"

#include "opencl/grid.h"
#include "opencl/parameters.h"
#include "opencl/source.h"
#include "opencl/view.h"

#include <stdio.h>
#include <string.h>

/* An argument, with what the generator asks about it. */
typedef struct {
    riffle_arg given;
    argument_extra extra;
    size_t index;
    const riffle_matrix *values; /* holds the entries; NULL for a scalar, or if absent */
    const riffle_matrix *shape;  /* has the points and elements */
    riffle_type type;
} argument;

static argument argument_at(const arguments *a, size_t i)
{
    argument arg = {.given = a->args[i], .index = i, .type = a->context->real};
    const riffle_view *view = arg.given.view;
    if (arg.given.scope == RIFFLE_SCALAR) {
        arg.type = arg.given.type == RIFFLE_REAL ? arg.type : arg.given.type;
        return arg;
    }

    arg.values = view ? view->matrix : arg.given.matrix;
    arg.shape = view ? view->items : arg.given.matrix;
    if (a->extras)
        arg.extra = a->extras[i];
    if (arg.values) {
        arg.type = arg.values->type;
        arg.extra.vars = arg.values->vars;
    }
    return arg;
}

static bool is_in_place(const argument *arg)
{
    return arg->given.scope == RIFFLE_COLUMN || arg->given.scope == RIFFLE_TABLE ||
           arg->given.scope == RIFFLE_SHIFTED;
}

static bool is_array(const argument *arg)
{
    return arg->given.scope != RIFFLE_SCALAR && !is_in_place(arg);
}

static riffle_status shape_check(const arguments *a, const argument *arg, const char *what)
{
    riffle_scope scope = arg->given.scope;
    size_t points = scope == RIFFLE_PER_ELEMENT ? 1
                    : is_in_place(arg)          ? arg->shape->points
                                                : a->points;
    size_t elements = scope == RIFFLE_PER_POINT ? 1
                      : scope == RIFFLE_TABLE   ? arg->shape->elements
                                                : a->elements;
    if (arg->shape->points != points || arg->shape->elements != elements)
        return context_refuse(a->context,
                              "%s has %zu points and %zu elements, but needs %zu and %zu", what,
                              arg->shape->points, arg->shape->elements, points, elements);
    if (arg->given.groups && arg->extra.vars % arg->given.groups)
        return context_refuse(a->context, "%s has %zu variables, which do not make %zu groups",
                              what, arg->extra.vars, arg->given.groups);
    return RIFFLE_OK;
}

static riffle_status argument_check(const arguments *a, size_t i, const char *what)
{
    riffle_context *context = a->context;
    riffle_arg given = a->args[i];
    TRY(reserved_check(context, what, given.flags));
    if ((unsigned)given.scope > RIFFLE_SHIFTED || (unsigned)given.access > RIFFLE_ADD)
        return context_refuse(context, "%s has an unknown scope or access", what);

    bool written = given.access != RIFFLE_IN;
    if (written && given.scope != RIFFLE_EACH && !(given.scope == RIFFLE_COLUMN && a->points == 1))
        return context_refuse(context, "%s is written, but its scope makes it read only", what);
    if (given.scope == RIFFLE_SCALAR && (given.matrix || given.view))
        return context_refuse(context, "%s is a scalar, but has a matrix or a view", what);
    if (given.scope == RIFFLE_SCALAR)
        return type_resolve(context, &given.type);
    if (given.matrix && given.view)
        return context_refuse(context, "%s has both a matrix and a view", what);
    if (given.access == RIFFLE_ADD && (!given.view || given.scope != RIFFLE_EACH))
        return context_refuse(context, "%s is added to, so it needs a view and RIFFLE_EACH", what);
    if (given.scope == RIFFLE_SHIFTED && (!a->grid || given.view))
        return context_refuse(context, "%s is shifted, so it needs a matrix and a grid", what);

    argument arg = argument_at(a, i);
    TRY(matrix_check(context, what, arg.values, written));
    return shape_check(a, &arg, what);
}

/* Whether one entry's work would write what another's uses. */
static bool entries_collide(const riffle_arg *a, const riffle_arg *b)
{
    return a->scope == RIFFLE_EACH && b->scope == RIFFLE_EACH && a->matrix && b->matrix &&
           (a->access != RIFFLE_IN || b->access != RIFFLE_IN) &&
           matrix_overlaps(a->matrix, b->matrix) &&
           (a->matrix->first_point != b->matrix->first_point ||
            a->matrix->first_element != b->matrix->first_element);
}

riffle_status arguments_check(const arguments *a, const char *name)
{
    if (a->count && !a->args)
        return context_refuse(a->context, "kernel '%s' lacks the arguments that it counts", name);

    for (size_t i = 0; i < a->count; i++) {
        char what[200];
        snprintf(what, sizeof what, "kernel '%.80s': argument %zu", name, i);
        TRY(source_check_name(a->context, what, a->args[i].name));

        snprintf(what, sizeof what, "kernel '%.80s': argument '%.80s'", name, a->args[i].name);
        for (size_t j = 0; j < i; j++)
            if (!strcmp(a->args[i].name, a->args[j].name))
                return context_refuse(a->context, "%s is given twice", what);
        TRY(argument_check(a, i, what));
        for (size_t j = 0; j < i; j++)
            if (entries_collide(&a->args[i], &a->args[j]))
                return context_refuse(a->context, "%s overlaps '%s' at a shift, and one is written",
                                      what, a->args[j].name);
    }
    return RIFFLE_OK;
}

uint64_t arguments_bytes(const arguments *a)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < a->count; i++) {
        argument arg = argument_at(a, i);
        if (!arg.shape || arg.given.access == RIFFLE_ADD)
            continue;
        bytes += arg.shape->points * arg.shape->elements * arg.extra.vars * type_size(arg.type) *
                 (arg.given.access == RIFFLE_INOUT ? 2 : 1);
        bytes += arg.given.view ? matrix_bytes(arg.shape) : 0;
    }
    return bytes;
}

static bool are_crowded(const arguments *a)
{
    size_t matrices = 0, numbers = 0;
    for (size_t i = 0; i < a->count; i++) {
        bool scalar = a->args[i].scope == RIFFLE_SCALAR;
        numbers += scalar;
        matrices += !scalar + (a->args[i].view != NULL);
    }
    return parameters_are_crowded(a->context, matrices, numbers);
}

/* The layouts of an argument, as "rf_m" and "rf_v", unless they are built in. */
static void layouts_add(text *t, const char *macro, const argument *arg, bool crowded)
{
    if (crowded)
        return;
    text_add(t, "%s(rf_m%zu)\n", macro, arg->index);
    if (arg->given.view)
        text_add(t, "%s(rf_v%zu)\n", macro, arg->index);
}

/* In the order of arguments_pass(). */
static void pack_define(text *t, const arguments *a)
{
    bool crowded = are_crowded(a);
    text_add(t, "typedef struct {\nulong rf_elements;\n");
    for (size_t i = 0; i < a->count; i++) {
        argument arg = argument_at(a, i);
        if (arg.given.scope == RIFFLE_SCALAR)
            text_add(t, "%s rf_s%zu;\n", type_name(arg.type), i);
        else if (arg.given.access != RIFFLE_ADD)
            layouts_add(t, "RF_PACK_LAYOUT", &arg, crowded);
    }
    text_add(t, "} rf_numbers;\n");
}

void arguments_add_library(text *t, const arguments *a)
{
    pack_define(t, a);
    if (a->grid)
        grid_add_library(t, a->grid);
    for (size_t i = 0; i < a->count; i++)
        if (a->args[i].scope == RIFFLE_SHIFTED)
            text_add(t, "RF_DEFINE_SHIFTED(rf_shifted_%zu, %s)\n", i,
                     type_name(a->args[i].matrix->type));
}

static void pointer_add(text *t, bool crowded, const char *type, const char *prefix, size_t index,
                        const riffle_matrix *matrix)
{
    if (crowded)
        parameters_add_matrix(t, crowded, type, prefix, index, matrix);
    else
        text_add(t, ",\nglobal %s *%s%zu_data", type, prefix, index);
}

void arguments_add_opening(text *t, const arguments *a)
{
    bool crowded = are_crowded(a);
    text_add(t, "const rf_numbers rf_pack");
    for (size_t i = 0; i < a->count; i++) {
        argument arg = argument_at(a, i);
        if (arg.given.access == RIFFLE_ADD || arg.given.scope == RIFFLE_SCALAR)
            continue;
        char type[16];
        snprintf(type, sizeof type, "%s%s", arg.given.access == RIFFLE_IN ? "const " : "",
                 type_name(arg.type));
        pointer_add(t, crowded, type, "rf_m", i, arg.values);
        if (arg.given.view)
            pointer_add(t, crowded, "const long", "rf_v", i, arg.shape);
    }

    text_add(t, ")\n{\nconst ulong rf_elements = rf_pack.rf_elements;\n");
    for (size_t i = 0; i < a->count; i++) {
        argument arg = argument_at(a, i);
        if (arg.given.scope == RIFFLE_SCALAR)
            text_add(t, "const %s %s = rf_pack.rf_s%zu;\n", type_name(arg.type), arg.given.name, i);
        else if (arg.given.access != RIFFLE_ADD)
            layouts_add(t, "RF_UNPACK_LAYOUT", &arg, crowded);
    }
}

void arguments_pass(riffle_kernel *launch, const arguments *a)
{
    bool crowded = are_crowded(a);
    launch_add_pack(launch);
    launch_add_long(launch, (int64_t)a->elements);
    for (size_t i = 0; i < a->count; i++) {
        argument arg = argument_at(a, i);
        if (arg.given.access == RIFFLE_ADD)
            continue;
        if (arg.given.scope == RIFFLE_SCALAR)
            launch_add_scalar(launch, arg.given.name, arg.type, arg.given.value);
        else
            parameters_pass_matrix(launch, crowded, arg.values);
        if (arg.given.view)
            parameters_pass_matrix(launch, crowded, arg.shape);
    }
}

static void entry_add(text *t, const argument *arg, const char *p, const char *v, const char *e)
{
    if (arg->given.view)
        text_add(t, "RF_VIA(rf_m%zu, RF_AT(rf_v%zu, %s, 0, %s), %s)", arg->index, arg->index, p, e,
                 v);
    else
        text_add(t, "RF_AT(rf_m%zu, %s, %s, %s)", arg->index, p, v, e);
}

/* Only from such plain addresses can a CPU's compiler tell that lanes lie side by side. */
static bool is_at_item(const arguments *a, const argument *arg)
{
    return a->context->lanes > 1 && arg->given.scope == RIFFLE_EACH && !arg->given.view &&
           !arg->extra.row && (!arg->values || matrix_is_dense(arg->values));
}

static void own_entry_add(text *t, const arguments *a, const argument *arg, const char *v)
{
    riffle_scope scope = arg->given.scope;
    const char *p = arg->extra.row ? arg->extra.row : scope == RIFFLE_PER_ELEMENT ? "0" : "rf_p";
    if (is_at_item(a, arg))
        text_add(t, "RF_VIA(rf_m%zu, rf_m%zu_offset + rf_item, %s)", arg->index, arg->index, v);
    else
        entry_add(t, arg, p, v, scope == RIFFLE_PER_POINT ? "0" : "rf_e");
}

/* Adds a statement for each variable, which moves it to or from the body's array. */
static void moves_add(text *t, const arguments *a, const argument *arg, bool load)
{
    if (arg->extra.optional)
        text_add(t, "if (RF_PRESENT(rf_m%zu)) {\n", arg->index);
    for (size_t var = 0; var < arg->extra.vars; var++) {
        char v[24];
        snprintf(v, sizeof v, "%zu", var);
        if (!load)
            own_entry_add(t, a, arg, v);
        text_add(t, "%s%s", load ? "" : " = ", arg->given.name);
        source_add_subscripts(t, var, arg->extra.vars, arg->given.groups);
        if (load) {
            text_add(t, " = ");
            own_entry_add(t, a, arg, v);
        }
        text_add(t, ";\n");
    }
    if (arg->extra.optional)
        text_add(t, "}\n");
}

/* With the points built in, the neighbours of a plain array lie at constant distances. */
static void shifted_accessor_add(text *t, const arguments *a, const argument *arg, const char *row,
                                 const char *var)
{
    static const char *const shifts[] = {"rf_dx", "rf_dx, rf_dy", "rf_dx, rf_dy, rf_dz"};
    static const char *const zeros[] = {", 0, 0", ", 0", ""};
    size_t last = a->grid->dimensions - 1;
    text_add(t, "#define %s(rf_row, rf_var, %s) ", arg->given.name, shifts[last]);
    text_add(t,
             "rf_shifted_%1$zu(&RF_VIA(rf_m%1$zu, rf_m%1$zu_offset, %2$s), %3$zu, rf_m%1$zu_lane, "
             "%4$s, rf_cell, %5$s%6$s)\n",
             arg->index, var, arg->values->block_points, row, shifts[last], zeros[last]);
}

/* Constant points and variables are checked against arrays that nothing else uses. A table's
 * elements are not, nor a long list of points, since programs would then differ by their number. */
static void accessor_add(text *t, const arguments *a, const argument *arg)
{
    enum { MOST_CHECKED = 1024 };
    bool table = arg->given.scope == RIFFLE_TABLE;
    char row[64] = "rf_row", var[64] = "rf_var";
    if (arg->shape->points <= MOST_CHECKED) {
        text_add(t, "char rf_points_of_%zu[%zu];\n", arg->index, arg->shape->points);
        snprintf(row, sizeof row, "RF_WITHIN(rf_points_of_%zu, rf_row)", arg->index);
    }
    if (arg->extra.vars <= MOST_CHECKED) {
        text_add(t, "char rf_vars_of_%zu[%zu];\n", arg->index, arg->extra.vars);
        snprintf(var, sizeof var, "RF_WITHIN(rf_vars_of_%zu, rf_var)", arg->index);
    }
    if (a->grid && arg->given.scope == RIFFLE_SHIFTED) {
        shifted_accessor_add(t, a, arg, row, var);
        return;
    }
    text_add(t, "#define %s(rf_row, rf_var%s) ", arg->given.name, table ? ", rf_column" : "");
    entry_add(t, arg, row, var, table ? "rf_column" : "rf_e");
    text_add(t, "\n");
}

void arguments_add_loads(text *t, const arguments *a)
{
    if (a->grid)
        text_add(t, "const rf_grid_cell rf_cell = rf_cell_at(rf_e);\n");
    for (size_t i = 0; i < a->count; i++) {
        argument arg = argument_at(a, i);
        if (!is_array(&arg))
            continue;
        text_add(t, "%s %s", type_name(arg.type), arg.given.name);
        source_add_dimensions(t, arg.extra.vars, arg.given.groups);
        bool loaded = arg.given.access == RIFFLE_IN || arg.given.access == RIFFLE_INOUT;
        text_add(t, !loaded || arg.extra.optional ? " = {0};\n" : ";\n");
        if (loaded)
            moves_add(t, a, &arg, true);
    }

    for (size_t i = 0; i < a->count; i++) {
        argument arg = argument_at(a, i);
        if (is_in_place(&arg))
            accessor_add(t, a, &arg);
    }
}

void arguments_add_stores(text *t, const arguments *a)
{
    for (size_t i = 0; i < a->count; i++) {
        argument arg = argument_at(a, i);
        if (is_in_place(&arg))
            text_add(t, "#undef %s\n", arg.given.name);
    }
    for (size_t i = 0; i < a->count; i++) {
        argument arg = argument_at(a, i);
        if (is_array(&arg) && arg.given.access != RIFFLE_IN && arg.given.access != RIFFLE_ADD)
            moves_add(t, a, &arg, false);
    }
}
