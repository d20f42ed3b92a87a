#include "monitor/wind.h"

#include <math.h>
#include <string.h>

#define SECTION "reference"

static const char *const coefficient_names[] = {"Cl", "Cd", "Cm", "Cs", "Croll", "Cyaw"};

static void wind_free(void *data)
{
    wind *w = data;
    g_strfreev(w->names);
    g_hash_table_unref(w->noted);
    g_free(w);
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Returns the length that it had. */
static double normalise(double vector[3])
{
    double length = hypot(hypot(vector[0], vector[1]), vector[2]);
    for (int d = 0; d < 3; d++)
        vector[d] /= length;
    return length;
}

/* The section that is being read, and the boundary that stands in for its missing keys. */
typedef struct {
    reader *reader;
    section *section;
    const boundary_settings *boundary; /* or NULL */
    bool boundary_is_wrong;
} source;

static void find_boundary(source *from, const settings *config)
{
    section *s = from->section;
    if (!value_given(s, "free-stream"))
        return;
    const char *name = value_text(s, "free-stream", REQUIRED);
    g_autofree char *advice = NULL;
    int b = name ? reader_find_boundary(from->reader, name, &advice) : -1;
    if (advice)
        value_problem(s, "free-stream", "the mesh has no boundary '%.60s'; %s", name, advice);
    else if (b >= 0 && config->boundaries[b].type)
        from->boundary = &config->boundaries[b];
    from->boundary_is_wrong = !from->boundary;
}

static double require_positive(const source *from, const char *key, double value)
{
    if (value <= 0)
        value_problem(from->section, key, "this must be above zero, but is %g", value);
    return value;
}

static double read_stream(const source *from, const char *key, const char *fallback)
{
    const boundary_settings *boundary = from->boundary;
    if (value_given(from->section, key))
        return reader_number(from->reader, from->section, key, REQUIRED);
    for (int v = 0; boundary && v < boundary->value_count; v++) {
        const formula *f = boundary->values[v];
        if (!g_str_equal(g_array_index(boundary->type->keys, requirement, v).key, key))
            continue;
        if (f && formula_is_constant(f))
            return formula_evaluate(f, NULL);
        if (f)
            value_problem(from->section, "free-stream",
                          "that boundary's %s varies in space or time, so give %s here", key, key);
        return NAN;
    }
    return from->boundary_is_wrong ? NAN
                                   : reader_number(from->reader, from->section, key, fallback);
}

static void read_free_stream(wind *w, const source *from, const equation_system *system)
{
    bool has_density = g_strv_contains((const char **)system->primitive, "rho");
    double density =
        has_density ? require_positive(from, "rho", read_stream(from, "rho", REQUIRED)) : 1;
    for (int d = 0; d < system->dims; d++)
        w->axes[WIND_DRAG][d] = read_stream(from, system->velocity[d], d ? "0" : REQUIRED);
    for (char **name = system->absent; *name; name++)
        value_allow(from->section, *name);
    w->pressure = read_stream(from, "p", has_density ? REQUIRED : "0");

    double speed = normalise(w->axes[WIND_DRAG]);
    w->dynamic_pressure = 0.5 * density * speed * speed;
    if (speed == 0)
        document_problem(from->reader->doc, from->section->line,
                         "[" SECTION "] needs a free stream that moves");
}

static void read_axes(wind *w, section *s, int dims)
{
    double *lift = w->axes[WIND_LIFT], *drag = w->axes[WIND_DRAG];
    value_allow(s, "lift-axis");
    if (dims == 2) {
        lift[0] = -drag[1];
        lift[1] = drag[0];
    } else {
        int up = value_choice(s, "lift-axis", "y", CHOICES("x", "y", "z"));
        for (int d = 0; up >= 0 && d < 3; d++)
            lift[d] = (d == up) - drag[up] * drag[d];
        if (normalise(lift) < 1e-6 && up >= 0)
            value_problem(s, "lift-axis", "the free stream runs along this axis; choose another");
    }
    for (int d = 0; d < 3; d++)
        w->axes[WIND_SIDE][d] =
            lift[(d + 1) % 3] * drag[(d + 2) % 3] - lift[(d + 2) % 3] * drag[(d + 1) % 3];
}

/* Values that are each finite may still overflow together. */
static void check_scale(const wind *w, const section *s)
{
    double moment = w->dynamic_pressure * w->area * w->length;
    if (!s->owner->problems->len && !isnormal(moment))
        document_problem(s->owner, s->line,
                         "[" SECTION "] is out of range: it would divide moments by %g", moment);
}

static void name_coefficients(wind *w, const equation_system *system)
{
    int each = w->each = system->dims == 3 ? 6 : 3;
    w->count = each * (system->viscous ? 3 : 1);
    w->names = g_new0(char *, w->count + 1);
    for (int i = 0; i < w->count; i++)
        w->names[i] =
            g_strconcat(coefficient_names[i % each], CHOICES("", "p", "f")[i / each], NULL);
}

wind *wind_read(reader *r, const settings *config)
{
    const equation_system *system = config->system;
    g_ptr_array_add(r->expected, g_strdup(SECTION));
    if (!document_find(r->doc, SECTION))
        return NULL;
    section *s = document_section(r->doc, SECTION);
    if (!system_exerts_force(system) || !*system->velocity) {
        document_problem(r->doc, s->line,
                         "[" SECTION "] needs a system that has a velocity and exerts a force, "
                         "which %.60s is not",
                         system->title);
        reader_pass_over(s);
        return NULL;
    }

    wind *w = reader_keep(r, g_new0(wind, 1), wind_free);
    w->noted = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    source from = {r, .section = s};
    find_boundary(&from, config);
    read_free_stream(w, &from, system);
    read_axes(w, s, system->dims);
    w->length = require_positive(&from, "length", reader_number(r, s, "length", "1"));
    w->area = system->dims == 2 && !value_given(s, "area")
                  ? w->length
                  : require_positive(&from, "area", reader_number(r, s, "area", REQUIRED));
    if (value_given(s, "centre"))
        value_point(s, "centre", system->dims, w->centre);
    check_scale(w, s);
    name_coefficients(w, system);
    return w;
}

/* In the order of their names. Roll is about the upstream axis, and yaw about the downward one. */
static void resolve(const wind *w, wind_load load, double coefficients[6])
{
    double force = w->dynamic_pressure * w->area, moment = force * w->length;
    coefficients[0] = dot(load.force, w->axes[WIND_LIFT]) / force;
    coefficients[1] = dot(load.force, w->axes[WIND_DRAG]) / force;
    coefficients[2] = dot(load.moment, w->axes[WIND_SIDE]) / moment;
    coefficients[3] = dot(load.force, w->axes[WIND_SIDE]) / force;
    coefficients[4] = -dot(load.moment, w->axes[WIND_DRAG]) / moment;
    coefficients[5] = -dot(load.moment, w->axes[WIND_LIFT]) / moment;
}

void wind_note(wind *w, int boundary, wind_load pressure, wind_load friction, double *coefficients)
{
    double parts[3][6];
    resolve(w, pressure, parts[1]);
    resolve(w, friction, parts[2]);
    for (int i = 0; i < 6; i++)
        parts[0][i] = parts[1][i] + parts[2][i];
    for (int i = 0; i < w->count; i++)
        coefficients[i] = parts[i / w->each][i % w->each];
    g_hash_table_insert(w->noted, GINT_TO_POINTER(boundary),
                        g_memdup2(coefficients, w->count * sizeof *coefficients));
}

bool wind_totals(const wind *w, double coefficients[WIND_MOST_COEFFICIENTS])
{
    if (!w || !g_hash_table_size(w->noted))
        return false;
    memset(coefficients, 0, w->count * sizeof *coefficients);
    GHashTableIter boundaries;
    g_hash_table_iter_init(&boundaries, w->noted);
    for (void *latest; g_hash_table_iter_next(&boundaries, NULL, &latest);)
        for (int i = 0; i < w->count; i++)
            coefficients[i] += ((const double *)latest)[i];
    return true;
}

void wind_describe(const wind *w, const char *before, GString *line)
{
    double totals[WIND_MOST_COEFFICIENTS] = {0};
    if (wind_totals(w, totals))
        g_string_append_printf(line, "%sCl = %.5g, Cd = %.5g, Cm = %.5g", before, totals[0],
                               totals[1], totals[2]);
}
