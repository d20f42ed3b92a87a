/* Solution points, flux points and quadrature rules. */
#include "element/basis.h"
#include "space/settings.h"

enum { HIGHEST_DEGREE = 100, MOST_POINTS = 1000000 };

static const char *read_name(section *s, const char *key, const char *fallback, shape_type type)
{
    const char *const *names = points_names(type);
    int choice = value_choice(s, key, fallback, names);
    return choice < 0 ? NULL : names[choice];
}

/* Zero stands for a key that is left out. */
static int read_count(section *s, const char *key, int most)
{
    return value_given(s, key) ? value_integer(s, key, REQUIRED, 0, most) : 0;
}

static const point_set *keep(reader *r, point_set *set)
{
    return reader_keep(r, set, (GDestroyNotify)points_free);
}

bool settings_lumps(const settings *config, shape_type type)
{
    return config->lumped && (type == SHAPE_QUAD || type == SHAPE_HEX || type == SHAPE_LINE);
}

/* A quadrature rule may have the count of an order by chance. */
static bool interpolates(const point_set *set)
{
    if (set->line)
        return true;
    g_autoptr(basis) nodal = basis_new(set->type, set->points);
    return nodal != NULL;
}

static point_set *read_nodes(const settings *config, section *s, const char *key, shape_type type)
{
    const char *needed = settings_lumps(config, type) ? "gauss-legendre-lobatto" : NULL;
    g_autoptr(point_set) usual = points_of_order(type, needed, config->order, NULL);
    const char *name = read_name(s, key, usual ? usual->name : points_default_name(type), type);
    if (name && needed && !g_str_equal(name, needed))
        value_problem(s, key, "volume-flux needs %s here", needed);
    g_autoptr(GError) error = NULL;
    point_set *set = name ? points_of_order(type, name, config->order, &error) : NULL;
    if (error)
        value_problem(s, key, "%s", error->message);
    if (set && !interpolates(set))
        value_problem(s, key, "the %s points '%s' do not determine a polynomial of order %d",
                      shape_get(type)->name, name, config->order);
    return set;
}

static point_set *keep_if_weighted(section *s, const char *key, point_set *set, const GError *error)
{
    if (error) {
        value_problem(s, key, "%s", error->message);
    } else if (set && !set->weights) {
        value_problem(s, key, "%s points have no quadrature weights", set->name);
        g_clear_pointer(&set, points_free);
    }
    return set;
}

static point_set *read_antialiasing_rule(const settings *config, section *s, shape_type type)
{
    const char *name = value_given(s, "quad-pts") ? read_name(s, "quad-pts", REQUIRED, type) : NULL;
    int degree = read_count(s, "quad-deg", HIGHEST_DEGREE);
    int count = read_count(s, "quad-npts", MOST_POINTS);
    if (name && !degree && !count) {
        value_problem(s, "quad-pts", "also give quad-deg, the degree to integrate exactly");
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    point_set *set = degree || count ? points_find(type, name, count, degree, &error)
                                     : points_for_antialiasing(type, config->order, &error);
    return keep_if_weighted(s, count ? "quad-npts" : "quad-deg", set, error);
}

static bool is_rational(const reader *r, shape_type type)
{
    return type == SHAPE_PYR && r->context->rational_pyramids;
}

point_set *settings_find_rule(const reader *r, shape_type type, int degree, GError **error)
{
    return is_rational(r, type) ? points_collapsed(degree, error)
                                : points_find(type, NULL, 0, degree, error);
}

const point_set *settings_read_quadrature(reader *r, section *s, shape_type type,
                                          const point_set *usual)
{
    g_autofree char *name_key = g_strconcat("quad-pts-", shape_get(type)->name, NULL);
    g_autofree char *own_degree_key = g_strconcat("quad-deg-", shape_get(type)->name, NULL);
    bool named = value_given(s, name_key);
    const char *degree_key = own_degree_key;
    int degree = read_count(s, degree_key, HIGHEST_DEGREE);
    if (!degree)
        degree = read_count(s, degree_key = "quad-deg", HIGHEST_DEGREE);
    value_allow(s, "quad-deg");
    if (!usual || !degree)
        return NULL;

    const char *name = named ? read_name(s, name_key, REQUIRED, type) : usual->name;
    if (!name)
        return NULL;
    g_autoptr(GError) error = NULL;
    point_set *set = is_rational(r, type)
                         ? points_collapsed(degree, &error)
                         : points_find(type, name, 0, degree, named ? &error : NULL);
    if (!set && !error) {
        set = points_find(type, NULL, 0, degree, &error);
        if (set)
            section_set(s, name_key, set->name)->used = true;
    }
    return keep(r, keep_if_weighted(s, degree_key, set, error));
}

static bool has_face(const settings_context *context, shape_type face)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        for (int f = 0; context->has_shape[type] && f < shape_get(type)->face_count; f++)
            if (shape_get(type)->faces[f].type == face)
                return true;
    return false;
}

static section *shape_section(reader *r, const char *role, shape_type type, const char *nodes_key)
{
    g_autofree char *name = g_strdup_printf("solver-%s-%s", role, shape_get(type)->name);
    section *s = document_section(r->doc, name);
    value_allow(s, nodes_key);
    value_allow(s, "quad-pts quad-deg quad-npts");
    return s;
}

void settings_read_points(reader *r, settings *config)
{
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++) {
        section *s = shape_section(r, "elements", type, "soln-pts");
        shape_settings *shape = &config->shapes[type];
        if (!r->context->has_shape[type])
            continue;
        shape->solution = keep(r, read_nodes(config, s, "soln-pts", type));
        if (config->antialias_flux)
            shape->volume_quadrature = keep(r, read_antialiasing_rule(config, s, type));
    }
    for (int type = 0; type < SHAPE_TYPES; type++) {
        if (shape_get(type)->dims == 3)
            continue;
        section *s = shape_section(r, "interfaces", type, "flux-pts");
        shape_settings *shape = &config->shapes[type];
        if (!has_face(r->context, type))
            continue;
        shape->flux = keep(r, read_nodes(config, s, "flux-pts", type));
        if (config->antialias_surface)
            shape->surface_quadrature = keep(r, read_antialiasing_rule(config, s, type));
    }
}
