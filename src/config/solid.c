#include "config/solid.h"

#include "config/number.h"
#include "config/suggest.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_NESTING = 50, MOST_ARGUMENTS = 4 };

typedef enum { BOX, CONE, FRUSTUM, CYLINDER, ELLIPSOID, SPHERE, STL, SUM } solid_kind;

/* In a signature, p is a point, r a positive length, z one that may be zero, and s a name. */
static const struct {
    const char *name, *signature, *usage;
} shapes[] = {
    [BOX] = {"box", "pp", "its lowest corner, its highest"},
    [CONE] = {"cone", "ppr", "its base's centre, its tip, its base's radius"},
    [FRUSTUM] = {"conical_frustum", "ppzz", "one end, the other, a radius for each"},
    [CYLINDER] = {"cylinder", "ppr", "one end, the other, a radius"},
    [ELLIPSOID] = {"ellipsoid", "prrr", "its centre, three semi-axes"},
    [SPHERE] = {"sphere", "pr", "its centre, a radius"},
    [STL] = {"stl", "s", "a name in quotes"},
};

struct solid {
    solid_kind kind;
    bool is_taken_away; /* from the parts before it */
    GPtrArray *parts;   /* of a sum */
    double from[3], to[3], radii[3];
    double angles[3]; /* about z, y and x, in radians */
    char *name;
    const void *found;
    bool (*contains)(const void *found, const double x[3]);
};

void solid_free(solid *body)
{
    if (!body)
        return;
    g_clear_pointer(&body->parts, g_ptr_array_unref);
    g_free(body->name);
    g_free(body);
}

typedef struct {
    const char *at;
    int dims;
} parser;

static bool take(parser *p, const char *token)
{
    p->at += strspn(p->at, " \t\n\\");
    bool found = g_str_has_prefix(p->at, token);
    p->at += found ? strlen(token) : 0;
    return found;
}

static bool expect(parser *p, const char *token, GError **error)
{
    return take(p, token) || (*p->at ? fail(error, "expected '%s' before '%.20s'", token, p->at)
                                     : fail(error, "expected '%s' at the end", token));
}

/* A number, a list of up to three, or a name. */
typedef struct {
    int count; /* of a list; 0 for a number */
    double numbers[3];
    const char *name;
    size_t length;
} argument;

static bool read_number(parser *p, double *value, GError **error)
{
    take(p, "");
    return number_scan(&p->at, value) || fail(error, "expected a number before '%.20s'", p->at);
}

static bool read_argument(parser *p, argument *arg, GError **error)
{
    if (take(p, "'") || take(p, "\"")) {
        const char quote[] = {p->at[-1], 0};
        *arg = (argument){.name = p->at, .length = strcspn(p->at, quote)};
        p->at += arg->length;
        return expect(p, quote, error);
    }
    const char *closing = take(p, "(") ? ")" : take(p, "[") ? "]" : NULL;
    if (!closing)
        return read_number(p, arg->numbers, error);
    do {
        if (arg->count && take(p, closing))
            return true;
        if (arg->count == 3)
            return fail(error, "a point has at most three coordinates");
        if (!read_number(p, &arg->numbers[arg->count++], error))
            return false;
    } while (take(p, ","));
    return expect(p, closing, error);
}

static bool read_rotation(parser *p, solid *body, GError **error)
{
    argument arg = {0};
    if (!expect(p, "=", error) || !read_argument(p, &arg, error))
        return false;
    if (arg.name || arg.count != (p->dims == 3 ? 3 : 0))
        return fail(error, p->dims == 3 ? "rot takes three angles, as in rot=(30, 0, 0)"
                                        : "rot takes one angle in 2D, as in rot=30");
    for (int d = 0; d < 3; d++)
        body->angles[d] = arg.numbers[d] * (G_PI / 180);
    return true;
}

static bool fits(const argument *arg, char wanted, int least_coordinates)
{
    if (wanted == 's' || arg->name)
        return wanted == 's' && arg->name;
    if (wanted == 'p')
        return arg->count >= least_coordinates;
    return !arg->count && (wanted == 'z' ? arg->numbers[0] >= 0 : arg->numbers[0] > 0);
}

/* A box whose corners have two coordinates has no bounds in z. */
static bool make_box(solid *body, const argument *corners, GError **error)
{
    if (corners[0].count != corners[1].count)
        return fail(error,
                    "a box's corners have %d and %d coordinates; write decimals with a point",
                    corners[0].count, corners[1].count);
    if (corners[0].count < 3) {
        body->from[2] = -INFINITY;
        body->to[2] = INFINITY;
    }
    for (int d = 0; d < 3; d++)
        if (body->from[d] > body->to[d])
            return fail(error,
                        "a box's first corner must be its lowest, but in %c it is at %g and "
                        "the second at %g",
                        "xyz"[d], body -> from[d], body -> to[d]);
    return true;
}

static bool make_shape(solid *body, const argument *args, GError **error)
{
    memcpy(body->from, args[0].numbers, sizeof body->from);
    memcpy(body->to, args[1].numbers, sizeof body->to);
    switch (body->kind) {
    case BOX:
        return make_box(body, args, error);
    case STL:
        body->name = g_strndup(args[0].name, args[0].length);
        return true;
    case ELLIPSOID:
    case SPHERE:
        for (int d = 0; d < 3; d++)
            body->radii[d] = args[body->kind == SPHERE ? 1 : 1 + d].numbers[0];
        return true;
    default:
        body->radii[0] = args[2].numbers[0];
        body->radii[1] = args[body->kind == CYLINDER ? 2 : 3].numbers[0];
        return body->from[0] != body->to[0] || body->from[1] != body->to[1] ||
               body->from[2] != body->to[2] ||
               fail(error, "the ends of a %s must differ", shapes[body->kind].name);
    }
}

static bool read_arguments(parser *p, solid *body, GError **error)
{
    const char *signature = shapes[body->kind].signature;
    argument args[MOST_ARGUMENTS + 1] = {0};
    size_t count = 0;
    bool closed = false, suitable = true;
    do {
        if ((closed = take(p, ")")))
            break;
        bool turns = take(p, "rot");
        suitable = turns || !g_ascii_isalpha(*p->at) || body->kind != STL;
        if (!suitable)
            break;
        if (!(turns ? read_rotation(p, body, error) : read_argument(p, &args[count], error)))
            return false;
        if (!turns) {
            suitable = signature[count] &&
                       fits(&args[count], signature[count], body->kind == BOX ? 2 : p->dims);
            count++;
        }
    } while (suitable && take(p, ","));

    if (suitable && !closed && !expect(p, ")", error))
        return false;
    if (!suitable || count != strlen(signature))
        return fail(error, "%s takes (%s); a point here is %s, and a length is above zero",
                    shapes[body->kind].name, shapes[body->kind].usage,
                    p->dims == 3 ? "(x, y, z)" : "(x, y)");
    return make_shape(body, args, error);
}

static solid *read_shape(parser *p, GError **error)
{
    g_autofree char *name = g_strndup(p->at, strspn(p->at, G_CSET_a_2_z G_CSET_A_2_Z "_"));
    const char *names[G_N_ELEMENTS(shapes)];
    for (solid_kind kind = 0; kind < G_N_ELEMENTS(shapes); kind++) {
        if (!g_str_equal(names[kind] = shapes[kind].name, name))
            continue;
        p->at += strlen(name);
        g_autoptr(solid) body = g_new(solid, 1);
        *body = (solid){.kind = kind};
        return expect(p, "(", error) && read_arguments(p, body, error) ? g_steal_pointer(&body)
                                                                       : NULL;
    }
    g_autofree char *advice = suggest_advice(name, names, G_N_ELEMENTS(names));
    fail(error, "expected a shape at '%.20s'; %s", p->at, advice);
    return NULL;
}

static solid *read_sum(parser *p, int depth, GError **error)
{
    if (depth > DEEPEST_NESTING) {
        fail(error, "brackets nest more than %d deep", DEEPEST_NESTING);
        return NULL;
    }
    g_autoptr(solid) sum = g_new(solid, 1);
    *sum = (solid){SUM, .parts = g_ptr_array_new_with_free_func((GDestroyNotify)solid_free)};
    bool minus = false;
    do {
        bool bracketed = take(p, "(");
        solid *part = bracketed ? read_sum(p, depth + 1, error) : read_shape(p, error);
        if (!part)
            return NULL;
        part->is_taken_away = minus;
        g_ptr_array_add(sum->parts, part);
        if (bracketed && !expect(p, ")", error))
            return NULL;
    } while ((minus = take(p, "-")) || take(p, "+"));
    return g_steal_pointer(&sum);
}

solid *solid_parse(const char *text, int dims, GError **error)
{
    parser p = {text, dims};
    g_autoptr(solid) body = read_sum(&p, 0, error);
    bool ok = body && (!*p.at || fail(error, "expected + or - before '%.20s'", p.at));
    return ok ? g_steal_pointer(&body) : NULL;
}

bool solid_bind(solid *body, solid_library library, GError **error)
{
    for (guint i = 0; body->parts && i < body->parts->len; i++)
        if (!solid_bind(body->parts->pdata[i], library, error))
            return false;
    body->contains = library.contains;
    return !body->name || (body->found = library.find(body->name, library.user, error));
}

/* The shape was turned about x, then y, then z, all through the origin. */
static void turn_back(const double angles[3], double x[3])
{
    for (int turn = 0; turn < 3; turn++) {
        if (angles[turn] == 0)
            continue;
        int i = (3 - turn) % 3, j = (i + 1) % 3;
        double c = cos(angles[turn]), s = sin(angles[turn]), was = x[i];
        x[i] = c * was + s * x[j];
        x[j] = c * x[j] - s * was;
    }
}

static bool frustum_contains(const solid *body, const double x[3])
{
    double axis[3], length = 0, along = 0, away = 0;
    for (int d = 0; d < 3; d++) {
        axis[d] = body->to[d] - body->from[d];
        length += axis[d] * axis[d];
        along += (x[d] - body->from[d]) * axis[d];
    }
    along /= length;
    for (int d = 0; d < 3; d++)
        away += pow(x[d] - body->from[d] - along * axis[d], 2);
    return along >= 0 && along <= 1 &&
           sqrt(away) <= body->radii[0] + along * (body->radii[1] - body->radii[0]);
}

static bool sum_contains(const solid *body, const double x[3])
{
    for (guint i = body->parts->len; i-- > 0;) {
        const solid *part = body->parts->pdata[i];
        if (solid_contains(part, x))
            return !part->is_taken_away;
    }
    return false;
}

bool solid_contains(const solid *body, const double x[3])
{
    double at[3] = {x[0], x[1], x[2]}, reach = 0;
    turn_back(body->angles, at);
    switch (body->kind) {
    case SUM:
        return sum_contains(body, at);
    case STL:
        return body->contains(body->found, at);
    case BOX:
        for (int d = 0; d < 3; d++)
            if (at[d] < body->from[d] || at[d] > body->to[d])
                return false;
        return true;
    case ELLIPSOID:
    case SPHERE:
        for (int d = 0; d < 3; d++)
            reach += pow((at[d] - body->from[d]) / body->radii[d], 2);
        return reach <= 1;
    default:
        return frustum_contains(body, at);
    }
}
