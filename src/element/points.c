#include "element/points.h"

#include "element/computed.h"
#include "element/tables.h"

#include <string.h>

#define LEGENDRE "gauss-legendre"
#define LOBATTO "gauss-legendre-lobatto"
#define ALPHA_OPT "alpha-opt"
#define WILLIAMS_SHUNN "williams-shunn"
#define WITHERDEN_VINCENT "witherden-vincent"

/* The default comes first. Of two rules that are equally good, the later name's is taken. */
static const char *const NAMES[SHAPE_TYPES][6] = {
    [SHAPE_HEX] = {LEGENDRE, LOBATTO, "witherden", WITHERDEN_VINCENT},
    [SHAPE_PRI] = {WILLIAMS_SHUNN "~" LEGENDRE, WILLIAMS_SHUNN "~" LOBATTO, ALPHA_OPT "~" LOBATTO,
                   "witherden", WITHERDEN_VINCENT},
    [SHAPE_PYR] = {LEGENDRE, LOBATTO, "witherden", WITHERDEN_VINCENT},
    [SHAPE_QUAD] = {LEGENDRE, LOBATTO, WITHERDEN_VINCENT},
    [SHAPE_TET] = {"shunn-ham", ALPHA_OPT, "witherden", WITHERDEN_VINCENT},
    [SHAPE_TRI] = {WILLIAMS_SHUNN, ALPHA_OPT, WITHERDEN_VINCENT},
    [SHAPE_LINE] = {LEGENDRE, LOBATTO},
};

/* The formulas go on, but PyFR could not read solutions on larger sets. */
static const int GAUSS_MAX_ORDER[SHAPE_TYPES] = {
    [SHAPE_HEX] = 8, [SHAPE_PYR] = 6, [SHAPE_QUAD] = 13, [SHAPE_LINE] = 19};

/* What is known of a set before it is built. */
typedef struct {
    shape_type type;
    const char *name;
    int order;       /* of the sets that have one */
    table_rule rule; /* `orbits` is NULL unless it comes from a table */
} candidate;

static const char *prism_triangle_name(const char *name)
{
    return g_str_has_prefix(name, ALPHA_OPT) ? ALPHA_OPT : WILLIAMS_SHUNN;
}

/* Describes the index-th set of a name, by rising count. False past the last. */
static bool candidate_get(shape_type type, const char *name, int index, candidate *found)
{
    bool lobatto = g_str_has_suffix(name, LOBATTO), warped = g_str_has_prefix(name, ALPHA_OPT);
    int order = index + (lobatto || warped), line_degree = lobatto ? 2 * order - 1 : 2 * order + 1;
    *found = (candidate){type, name, order, {shape_point_count(type, order), -1, NULL}};

    if (strchr(name, '~')) {
        table_rule triangle;
        if (!table_find(prism_triangle_name(name), SHAPE_TRI, order - warped, &triangle))
            return false;
        found->rule.degree = MIN(triangle.degree, line_degree);
        return true;
    }
    if (g_str_has_prefix(name, LEGENDRE)) {
        found->rule.degree = type == SHAPE_PYR ? -1 : line_degree;
        return order <= GAUSS_MAX_ORDER[type];
    }
    if (warped && type == SHAPE_TET)
        return order <= COMPUTED_WARP_MAX_ORDER;
    return table_find(name, type, index, &found->rule);
}

/* Fills a set with the product of `base`, which varies fastest, and a line along each other axis.
 */
static void fill_product(point_set *set, const point_set *base)
{
    const point_set *line = set->line;
    set->points = dense_new(set->count, shape_get(set->type)->dims);
    for (int i = 0; i < set->count; i++) {
        double *point = DENSE_ROW(set->points, i);
        memcpy(point, DENSE_ROW(base->points, i % base->count),
               sizeof(double) * base->points->cols);
        double weight = base->weights ? base->weights[i % base->count] : 0;
        for (int axis = base->points->cols, rest = i / base->count; axis < set->points->cols;
             axis++, rest /= line->count) {
            point[axis] = line->points->values[rest % line->count];
            weight *= line->weights[rest % line->count];
        }
        if (set->weights)
            set->weights[i] = weight;
    }
}

static point_set *candidate_build(const candidate *chosen)
{
    shape_type type = chosen->type;
    int count = chosen->rule.count, order = chosen->order;
    bool lobatto = g_str_has_suffix(chosen->name, LOBATTO);

    point_set *set = g_new(point_set, 1);
    *set = (point_set){
        .type = type, .name = chosen->name, .count = count, .degree = chosen->rule.degree};
    if (set->degree >= 0)
        set->weights = g_new(double, count);

    if (chosen->rule.orbits) {
        set->points = table_expand(&chosen->rule, type, set->weights);
    } else if (type == SHAPE_TET) {
        set->points = shape_nodes(type, order);
    } else if (type == SHAPE_PYR) {
        set->points = computed_pyramid(lobatto, order);
    } else if (type == SHAPE_LINE) {
        set->points = dense_new(count, 1);
        computed_gauss(lobatto, count, set->points->values, set->weights);
    } else {
        set->line = points_of_order(SHAPE_LINE, lobatto ? LOBATTO : LEGENDRE, order, NULL);
        if (type == SHAPE_PRI)
            set->triangle = points_of_order(SHAPE_TRI, prism_triangle_name(set->name), order, NULL);
        fill_product(set, set->triangle ? set->triangle : set->line);
    }

    if (strcmp(set->name, ALPHA_OPT) == 0)
        computed_warp_and_blend(set->points, order);
    return set;
}

/* Every set of a name, or of all names if it is NULL. */
static GArray *candidates_list(shape_type type, const char *name)
{
    GArray *list = g_array_new(false, false, sizeof(candidate));
    candidate next;
    for (const char *const *known = NAMES[type]; *known; known++)
        if (!name || strcmp(name, *known) == 0)
            for (int index = 0; candidate_get(type, *known, index, &next); index++)
                g_array_append_val(list, next);
    return list;
}

static bool check_name(shape_type type, const char *name, GError **error)
{
    if (!name || g_strv_contains(NAMES[type], name))
        return true;
    g_autofree char *known = g_strjoinv(", ", (char **)NAMES[type]);
    return fail(error, "there are no %s points called '%s'; choose from %s", shape_get(type)->name,
                name, known);
}

static void explain_no_match(const GArray *list, const char *name, int count, int degree,
                             GError **error)
{
    const candidate *all = (const candidate *)list->data;
    const char *shape = shape_get(all->type)->name;
    g_autofree char *quoted = name ? g_strdup_printf(" '%s'", name) : g_strdup("");
    g_autoptr(GString) counts = g_string_new(NULL);
    bool has_count = !count;
    int highest = -1;
    for (guint i = 0; i < list->len; i++) {
        g_string_append_printf(counts, i ? ", %d" : "%d", all[i].rule.count);
        if (!count || all[i].rule.count == count) {
            has_count = true;
            highest = MAX(highest, all[i].rule.degree);
        }
    }

    if (!has_count)
        fail(error, "no %s rule%s has %d points; the sizes are %s", shape, quoted, count,
             counts->str);
    else if (highest < 0)
        fail(error, "the %s points%s have no quadrature weights; '%s' has", shape, quoted,
             WITHERDEN_VINCENT);
    else
        fail(error, "no %s rule%s%s reaches degree %d; the highest is %d", shape, quoted,
             count ? " of that size" : "", degree, highest);
}

point_set *points_find(shape_type type, const char *name, int count, int degree, GError **error)
{
    if (!check_name(type, name, error))
        return NULL;
    if (!count)
        degree = MAX(degree, 1);

    g_autoptr(GArray) list = candidates_list(type, name);
    const candidate *best = NULL;
    for (guint i = 0; i < list->len; i++) {
        const candidate *next = &g_array_index(list, candidate, i);
        if ((count && next->rule.count != count) || (degree > 0 && next->rule.degree < degree))
            continue;
        if (!best ||
            (count ? next->rule.degree >= best->rule.degree : next->rule.count <= best->rule.count))
            best = next;
    }
    if (best)
        return candidate_build(best);
    explain_no_match(list, name, count, degree, error);
    return NULL;
}

point_set *points_of_order(shape_type type, const char *name, int order, GError **error)
{
    if (!check_name(type, name, error))
        return NULL;

    const char *wanted = name ? name : points_default_name(type);
    g_autoptr(GArray) list = candidates_list(type, wanted);
    g_autoptr(GString) orders = g_string_new(NULL);
    for (guint i = 0; i < list->len; i++) {
        const candidate *next = &g_array_index(list, candidate, i);
        int next_order = shape_order_from_count(type, next->rule.count);
        if (next_order < 0)
            continue;
        if (next_order == order)
            return candidate_build(next);
        g_string_append_printf(orders, orders->len ? ", %d" : "%d", next_order);
    }

    /* Of the defaults, only the tetrahedron's runs out before another set does. */
    if (!name && type == SHAPE_TET)
        return points_of_order(type, ALPHA_OPT, order, error);
    fail(error, "the %s points '%s' have no order %d; their orders are: %s", shape_get(type)->name,
         wanted, order, orders->len ? orders->str : "none");
    return NULL;
}

point_set *points_for_antialiasing(shape_type type, int order, GError **error)
{
    switch (type) {
    case SHAPE_HEX:
    case SHAPE_QUAD:
        return points_find(type, LEGENDRE, shape_point_count(type, order + 1), 0, error);
    case SHAPE_TET:
        return points_find(type, NULL, 0, 2 * order + 1, error);
    case SHAPE_PRI:
        return points_find(type, NULL, 0, 2 * order + 4, error);
    default:
        return points_find(type, NULL, 0, 2 * order + 2, error);
    }
}

point_set *points_collapsed(int degree, GError **error)
{
    /* The area of a layer takes two of the degrees. */
    int n = MAX(degree, 0) / 2 + 2, highest = 2 * GAUSS_MAX_ORDER[SHAPE_LINE] - 1;
    if (degree > highest) {
        fail(error, "no pyr rule reaches degree %d; the highest is %d", degree, highest);
        return NULL;
    }
    double x[SHAPE_MAX_ORDER + 1] = {0}, w[SHAPE_MAX_ORDER + 1] = {0};
    computed_gauss(false, n, x, w);
    point_set *set = g_new(point_set, 1);
    *set = (point_set){SHAPE_PYR,
                       "collapsed",
                       n * n * n,
                       2 * n - 3,
                       dense_new(n * n * n, 3),
                       .weights = g_new(double, n *n *n)};
    for (int p = 0; p < set->count; p++) {
        int i = p % n, j = p / n % n, k = p / (n * n);
        double width = (1 - x[k]) / 2;
        DENSE_AT(set->points, p, 0) = width * x[i];
        DENSE_AT(set->points, p, 1) = width * x[j];
        DENSE_AT(set->points, p, 2) = x[k];
        set->weights[p] = width * width * w[i] * w[j] * w[k];
    }
    return set;
}

void points_free(point_set *set)
{
    if (!set)
        return;
    points_free(set->line);
    points_free(set->triangle);
    dense_free(set->points);
    g_free(set->weights);
    g_free(set);
}

const char *points_default_name(shape_type type)
{
    return NAMES[type][0];
}

const char *const *points_names(shape_type type)
{
    return NAMES[type];
}
