#include "system/requirement.h"

#include "config/number.h"

#include <math.h>
#include <string.h>

static bool read_bound(const char *clause, const char *words, double *bound)
{
    if (!g_str_has_prefix(clause, words))
        return false;
    clause += strlen(words);
    clause += strspn(clause, " \t");
    return number_is_plain(clause, bound);
}

requirement requirement_read(statement said)
{
    requirement asked = {g_strdup(said.key), .least = -INFINITY};
    g_auto(GStrv) clauses = statement_parts(said);
    for (char **clause = clauses; *clause; clause++) {
        if (read_bound(*clause, "above ", &asked.least))
            asked.strict = true;
        else if (g_str_has_prefix(*clause, "default ") && !asked.fallback)
            asked.fallback = g_strchug(g_strdup(*clause + strlen("default ")));
        else if (g_str_equal(*clause, "only 3d"))
            asked.only_3d = true;
        else if (g_str_equal(*clause, "constant"))
            asked.constant = true;
        else if (!g_str_equal(*clause, "any") && !read_bound(*clause, "at least ", &asked.least))
            value_problem(said.section, said.key,
                          "'%.60s' should be 'any', 'above N', 'at least N', 'default N', "
                          "'constant' or 'only 3d'; the value itself goes in the case's config",
                          *clause);
    }
    return asked;
}

void requirement_clear(requirement *asked)
{
    g_free(asked->key);
    g_free(asked->fallback);
}

bool requirement_is_met(const requirement *asked, double value)
{
    return isfinite(value) && (asked->strict ? value > asked->least : value >= asked->least);
}

char *requirement_describe(const requirement *asked)
{
    if (isinf(asked->least))
        return g_strdup("finite");
    const char *relation = asked->strict ? "above" : "at least";
    return asked->least == 0 ? g_strdup_printf("%s zero", relation)
                             : g_strdup_printf("%s %g", relation, asked->least);
}
