#include "system/names.h"

#include "system/sources.h"

#include <string.h>

/* Each of these is a regular expression. */
#define WHOLE(alternatives) "^(" alternatives ")$"

#define OF_FORMULAS "[xyzt]|n[xyz]|pi"

#define OF_OPENCL_C                                                                                \
    "auto|break|case|const|continue|default|do|else|enum|extern|for|goto|if|inline|register|"      \
    "restrict|return|signed|sizeof|static|struct|switch|typedef|union|unsigned|void|volatile|"     \
    "while|asm|typeof|true|false|bool|half|float|double|char|short|int|long|global|local|"         \
    "constant|private|generic|kernel|pipe|vec_step|(read|write)_only|read_write|image\\w+_t|"      \
    "cl_\\w+|real|mask|scalar|rf_\\w*"

/* Those of the compiler, the backend and the solver that a constant must not replace. */
#define MACROS                                                                                     \
    "NAN|INFINITY|NULL|MAXFLOAT|HUGE_VALF?|(CLK?|DBL|FLT|RF)_\\w*|ANY|DIMS|VARS|FOR|INLINE|EACH|"  \
    "(|VISCOUS_|RIEMANN_|TWO_POINT_|SPLIT_)FLUX|GRADIENT_RULE|BOUNDARIES|VISCOUS|POSITIVES|"       \
    "BOUNDARY(|_GRADIENT|_GHOST|_PENALTY|_NUMBER|_NAMED|_PASTE)|LDG_(TAU|BETA)|ARTIFICIAL_"        \
    "VISCOSITY|"                                                                                   \
    "HEALTH_SLACK|(DENSITY|PRESSURE)_FLOOR|(ENTROPY|FILTER)_TOLERANCE|ORDER|POINTS|WATCHED|"       \
    "AFFINE|ITERATIONS|MOMENTS|PRIMITIVE|GRADIENTS|(PRESSURE|VISCOUS)_FORCE|"                      \
    "GHOST_RULE|WALL_MODEL|SUBGRID(|_VELOCITY)|TURBULENT_PRANDTL|VISCOUS_FLUX_WITH_EDDIES"

char *names_in_formulas(const char *constant)
{
    return g_strdelimit(g_strdup(constant), "-", '_');
}

char *names_in_code(const char *constant)
{
    return g_strdelimit(g_ascii_strup(constant, -1), "-", '_');
}

static bool is_spelt_well(statement said, const char *name)
{
    bool well =
        g_ascii_isalpha(*name) && !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")];
    if (!well)
        value_problem(said.section, said.key,
                      "a name is a letter, and then letters, digits or '_'");
    return well;
}

static bool is_well_formed(statement said, const char *name)
{
    if (!is_spelt_well(said, name))
        return false;
    if (g_regex_match_simple(WHOLE(OF_FORMULAS), name, 0, 0))
        value_problem(said.section, said.key, "this name is reserved; choose another");
    else
        return true;
    return false;
}

/* A boundary's section has the key `type` beside the variables. */
void names_check_quantity(statement said)
{
    if (is_well_formed(said, said.key) &&
        g_regex_match_simple(WHOLE("type|" OF_OPENCL_C "|" MACROS), said.key, 0, 0))
        value_problem(said.section, said.key, "this name is reserved; choose another");
}

void names_check_boundary_constant(statement said)
{
    g_autofree char *name = names_in_formulas(said.key);
    is_spelt_well(said, name);
}

static bool is_switch(const equation_system *system, const char *macro)
{
    return g_ptr_array_find_with_equal_func(system->switches, macro, g_str_equal, NULL);
}

void names_check_constants(const equation_system *system)
{
    g_autoptr(GArray) list = description_list(system->description, "constants");
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < list->len; i++) {
        statement said = g_array_index(list, statement, i);
        g_autofree char *name = names_in_formulas(said.key);
        if (!is_well_formed(said, name))
            continue;
        g_autofree char *macro = names_in_code(said.key);
        g_autofree char *file = sources_find_macro(system->description, macro);
        if (system_quantity(system, name) >= 0)
            value_problem(said.section, said.key, "this name is taken by a variable or definition");
        else if (file)
            value_problem(said.section, said.key,
                          "in device code this would be %.40s, which %.200s defines", macro, file);
        else if (system_quantity(system, macro) >= 0 || is_switch(system, macro) ||
                 g_regex_match_simple(WHOLE(MACROS), macro, 0, 0) ||
                 !g_hash_table_add(macros, g_strdup(macro)))
            value_problem(said.section, said.key,
                          "in device code this would be %.40s, which is taken", macro);
    }
}
