#include "config/suggest.h"

#include <stdbool.h>
#include <string.h>

/* These keep a config with thousands of mistakes quick to refuse. */
enum { LONGEST_NAME = 80, MOST_COMPARED = 300, MOST_LISTED = 24 };

static bool same_letter(char a, char b)
{
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Insertions, deletions, substitutions and swaps of neighbours. Gives up, with `limit`, once the
 * distance is sure to reach that. */
static size_t edit_distance(const char *a, const char *b, size_t limit)
{
    size_t m = strnlen(a, LONGEST_NAME + 1), n = strnlen(b, LONGEST_NAME + 1);
    if (m > LONGEST_NAME || n > LONGEST_NAME || MAX(m, n) - MIN(m, n) >= limit)
        return limit;

    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= m; i++) {
        size_t least = limit;
        for (size_t j = 0; j <= n; j++) {
            size_t best = i + j;
            if (i && j) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
            least = MIN(least, best);
        }
        if (least == limit)
            return limit;
    }
    return cost[m][n];
}

const char *suggest_within(size_t edits, const char *name, const char *const *names, size_t count)
{
    const char *nearest = NULL;
    size_t least = MIN(strlen(name) / 3, edits) + 1;
    for (size_t i = 0; i < MIN(count, MOST_COMPARED); i++) {
        size_t distance = names[i] ? edit_distance(name, names[i], least) : least;
        if (distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

int suggest_find(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (g_ascii_strcasecmp(name, names[i]) == 0)
            return (int)i;
    return -1;
}

const char *suggest_nearest(const char *name, const char *const *names, size_t count)
{
    return suggest_within(4, name, names, count);
}

char *suggest_advice(const char *name, const char *const *names, size_t count)
{
    const char *nearest = suggest_nearest(name, names, count);
    if (nearest)
        return g_strdup_printf("did you mean '%s'?", nearest);

    GString *text = g_string_new("the choices are");
    size_t listed = 0;
    for (size_t i = 0; i < count && listed <= MOST_LISTED; i++)
        if (names[i]) {
            g_string_append_printf(text, "%s %s", listed ? "," : "",
                                   listed < MOST_LISTED ? names[i] : "...");
            listed++;
        }
    if (!listed)
        g_string_assign(text, "none is valid here");
    return g_string_free(text, false);
}
