/* Finds outputs that would be written under one name. */
#include "config/pattern.h"
#include "monitor/keys.h"
#include "monitor/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Of a long series, this many names are tried at each end. */
enum { NAMES_TRIED = 200 };

typedef struct {
    const char *section;
    double time;
} claim;

/* Links are followed if the folder exists. */
static char *whole_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    char *real = realpath(folder, NULL);
    return real ? real : g_canonicalize_filename(folder, NULL);
}

/* A dataset cannot also be a group of others, or lie in a CSV file. */
static const claim *find_nested(GHashTable *claims, const char *whole)
{
    GHashTableIter all;
    g_hash_table_iter_init(&all, claims);
    for (void *name, *found; g_hash_table_iter_next(&all, &name, &found);) {
        size_t shorter = MIN(strlen(name), strlen(whole));
        if (strncmp(name, whole, shorter) == 0 &&
            (whole[shorter] == '/' || ((char *)name)[shorter] == '/'))
            return found;
    }
    return NULL;
}

static bool claim_name(reader *r, GHashTable *claims, const monitor_settings *m, const char *folder,
                       const char *path, double time)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *whole = g_build_filename(folder, name, m->dataset, NULL);
    const claim *earlier = g_hash_table_lookup(claims, whole);
    if (!earlier && m->file)
        earlier = find_nested(claims, whole);
    if (!earlier) {
        g_hash_table_insert(claims, g_steal_pointer(&whole),
                            g_memdup2(&(claim){m->section, time}, sizeof(claim)));
        return true;
    }
    for (guint i = 0; i < r->doc->sections->len; i++) {
        section *s = r->doc->sections->pdata[i];
        if (!g_str_equal(s->name, m->section))
            continue;
        if (earlier->section == m->section)
            value_problem(s, "basename",
                          "the outputs at t = %.10g and t = %.10g would collide in '%.100s'; put "
                          "{n} in the name, or give {t} more digits",
                          earlier->time, time, path);
        else
            value_problem(s, m->file ? "file" : "basename",
                          "'%.100s' would collide with the output of [%.80s]", path,
                          earlier->section);
    }
    return false;
}

static void claim_series(reader *r, GHashTable *claims, const monitor_settings *m, double end)
{
    double start = m->first_time;
    double span = floor((end - start) / m->dt_out + 1e-9);
    if (isnan(span))
        return;
    /* An average that the run cuts short is named after its first output too. */
    int64_t last = (int64_t)(isinf(span) ? NAMES_TRIED - 1 : CLAMP(span, 0, 1e15));
    g_autofree char *folder = NULL;
    for (int64_t n = 0; n <= last; n++) {
        if (n == NAMES_TRIED)
            n = MAX(n, last - NAMES_TRIED);
        double t = start + (double)n * m->dt_out;
        g_autofree char *name = pattern_expand(m->basename, n, t, NULL);
        g_autofree char *path = g_build_filename(m->basedir, name, NULL);
        /* A series keeps to one folder, so the file system is asked once. */
        folder = folder ? folder : whole_folder_of(path);
        if (!name || !claim_name(r, claims, m, folder, path, t))
            return;
    }
}

void monitor_list_report_collisions(monitor_list list, reader *r, const time_settings *time)
{
    g_autoptr(GHashTable) claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < list.count; i++) {
        const monitor_settings *m = &list.items[i];
        g_autofree char *folder = m->file ? whole_folder_of(m->file) : NULL;
        if (m->file)
            claim_name(r, claims, m, folder, m->file, 0);
        else if (m->basedir && m->basename && strlen(m->basename) <= LONGEST_BASENAME)
            claim_series(r, claims, m, time->end);
    }
}
