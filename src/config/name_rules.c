#include "config/name_rules.h"

#include <fnmatch.h>
#include <glib.h>

#define PLUGINS "soln-plugin-* solver-plugin-*"
#define ZERO "0 0.0 0."

// clang-format off
#define IDLE(sections, keys) {sections, keys, NAME_IDLE, NULL, NULL}
#define FORMER(sections, keys, name, harmless) {sections, keys, NAME_FORMER, name, harmless}
#define UNSUPPORTED(sections, keys, feature, harmless) \
    {sections, keys, NAME_UNSUPPORTED, feature, harmless}

static const name_rule rules[] = {
    /* Tuning, which Riffle does for itself. */
    IDLE("backend", "memory-model autotune-ifac collect-wait-times* annotate"),
    IDLE("backend-opencl", "gimmik-* local-size-*"),
    IDLE("solver-interfaces", "p-min"),
    IDLE("solver-time-integrator", "dt-lookahead"),
    IDLE(PLUGINS, "async-timeout flushsteps"),

    /* Pictures cannot change the answer. */
    {"soln-plugin-ascent soln-plugin-ascent-*", NULL, NAME_IDLE,
     "skipped: Riffle renders nothing in a run; see `riffle export`", NULL},

    /* Retired. */
    IDLE("backend", "rank-allocator"),
    IDLE("backend-mic", NULL),
    IDLE("solver-elements-*", "vcjh-eta"),
    IDLE("solver-entropy-filter", "e-func ill-tol"),

    /* Renamed. */
    FORMER("solver-time-integrator", "t0", "tstart", ZERO),
    FORMER("solver-artificial-viscosity", "max-amu", "max-artvisc", NULL),
    FORMER("soln-filter soln-plugin-*", "freq", "nsteps", "0"),
    FORMER("solver-avis", NULL, "solver-artificial-viscosity", NULL),
    FORMER("solver-source-terms", NULL, "solver-plugin-source", ZERO),
    FORMER("soln-output soln-plugin-solnwriter", NULL, "soln-plugin-writer", NULL),
    FORMER("solver-plugin-nancheck", NULL, "soln-plugin-nancheck", NULL),

    /* For another mesh, or for a choice that this case has not made. */
    IDLE("soln-bcs-* solver-elements-line", NULL),
    IDLE("solver-interfaces-hex solver-interfaces-tet solver-interfaces-pri solver-interfaces-pyr",
         NULL),
    IDLE("solver-dual-time-integrator* solver-*-mg-p* postproc-plugin-*", NULL),
    IDLE("solver-time-integrator", "pseudo-* cfl cfl-nsteps"),
    IDLE("soln-bcs-*", "ac-zeta niters mass-flow-rate alpha eta tstart nsteps file flushsteps"),

    /* PyFR's development branch stores the first two in every plugin's section. */
    IDLE(PLUGINS, "trigger-action publish-as"),
    UNSUPPORTED(PLUGINS, "enabled", "a plugin that is switched off", "true yes on 1"),
    UNSUPPORTED(PLUGINS, "trigger trigger-*", "a trigger", NULL),
    UNSUPPORTED("trigger-*", NULL, "a trigger", NULL),

    /* Each key has a default here, so a wrong name would drop a term. */
    {"solver-plugin-source", "*", NAME_SUSPECT, NULL, ZERO},
    /* Here one such as `chord` would scale every coefficient wrongly. */
    {"reference", "*", NAME_SUSPECT, NULL, NULL},
};
// clang-format on

static bool matches(const char *patterns, const char *name)
{
    g_auto(GStrv) list = g_strsplit(patterns, " ", -1);
    for (char **pattern = list; *pattern; pattern++)
        if (fnmatch(*pattern, name, 0) == 0)
            return true;
    return false;
}

const name_rule *name_rule_find(const char *section_name, const char *key)
{
    for (const name_rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++)
        if (!rule->keys == !key && (!key || matches(rule->keys, key)) &&
            matches(rule->sections, section_name))
            return rule;
    return NULL;
}

bool name_rule_finds_harmless(const name_rule *rule, const char *value)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    return rule->harmless && matches(rule->harmless, lower);
}
