#include "solver/prelude.h"

#include "solver/links.h"
#include "solver/state.h"

void prelude_define(GString *text, const char *name, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.16e", value);
    g_string_append_printf(text, "#define %s (%s)\n", name, digits);
}

char *prelude_for_gas(const settings *config)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "#define DIMS %d\n", config->dims);
    prelude_define(text, "GAMMA", config->gas.gamma);
    if (config->gas.viscous) {
        prelude_define(text, "MU", config->gas.mu);
        prelude_define(text, "PRANDTL", config->gas.prandtl);
    }
    if (config->gas.sutherland) {
        prelude_define(text, "CP_T_REF", config->gas.cp_t_ref);
        prelude_define(text, "CP_T_S", config->gas.cp_t_s);
    }
    return g_string_free(text, false);
}

static void add_boundaries(GString *text, uint32_t types)
{
    g_autoptr(GString) list = g_string_new("#define BOUNDARIES(X)");
    for (int row = 0; boundary_types[row].name; row++) {
        if (!(types >> row & 1))
            continue;
        g_string_append_printf(text, "#include \"boundary/%s.cl\"\n", boundary_types[row].name);
        g_autofree char *name = g_strdelimit(g_strdup(boundary_types[row].name), "-", '_');
        g_string_append_printf(list, " X(%d, %s)", row + 1, name);
    }
    g_string_append_printf(text, "%s\n", list->str);
}

char *prelude_for_flux(const settings *config, const block *b)
{
    g_autofree char *gas = prelude_for_gas(config);
    GString *text = g_string_new(gas);
    if (config->gas.viscous)
        prelude_define(text, "LDG_TAU", config->interfaces.ldg_tau);
    if (links_two_sided(config))
        prelude_define(text, "LDG_BETA", config->interfaces.ldg_beta);
    if (config->shocks.method == SHOCKS_ARTIFICIAL_VISCOSITY)
        g_string_append(text, "#define ARTIFICIAL_VISCOSITY\n");

    g_string_append_printf(text, "#include \"riemann/%s.cl\"\n", config->interfaces.riemann_solver);
    add_boundaries(text, b->boundary_types);
    g_string_append(text, "#include \"face.cl\"\n#include \"volume.cl\"\n#include \"shocks.cl\"\n");
    return g_string_free(text, false);
}

char *prelude_assignments(const char *array, formula *const *formulas, int count)
{
    static const char *const variables[VARIABLE_COUNT] = {"x[0]", "x[1]", "x[2]", "t",   "u[0]",
                                                          "u[1]", "u[2]", "u[3]", "u[4]"};
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        g_autofree char *value = formula_emit(formulas[i], variables);
        g_string_append_printf(text, "%s[%d] = %s;\n", array, i, value);
    }
    return g_string_free(text, false);
}
