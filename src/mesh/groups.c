#include "mesh/groups.h"

#include "mesh/periodic.h"

#define NO_PARTNER                                                                                 \
    "the periodic group \"%s\" has no partner with faces; a pair needs one group that ends in l "  \
    "and one that ends in r"

/* Sorts the marks' faces by group. */
static GPtrArray *list_group_faces(const mesh *whole)
{
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint g = 0; g < whole->group_names->len; g++)
        g_ptr_array_add(lists, g_array_new(false, false, sizeof(mesh_face)));
    for (guint i = 0; i < whole->marks->len; i++) {
        const mesh_mark *mark = &g_array_index(whole->marks, mesh_mark, i);
        if (mark->face.type != MESH_BOUNDARY)
            g_array_append_vals(lists->pdata[mark->group], &mark->face, 1);
    }
    return lists;
}

static void add_boundary(mesh_part *part, const char *name, const GArray *faces)
{
    for (guint i = 0; i < faces->len; i++) {
        mesh_face face = g_array_index(faces, mesh_face, i);
        mesh_block_links(&part->blocks[face.type], face.element)[face.face].boundary =
            part->boundary_count;
    }
    part->boundary_names[part->boundary_count++] = g_strdup(name);
}

/* Joins a periodic group to its partner, if that is among the `waiting`, or else waits for it. */
static bool add_periodic_side(mesh *whole, GPtrArray *lists, guint group, GHashTable *waiting,
                              GError **error)
{
    const char *name = whole->group_names->pdata[group];
    g_auto(GStrv) words = g_strsplit_set(name, " _-", -1);
    if (!g_regex_match_simple("^periodic[ _-][a-z0-9]+[ _-][lr]\\z", name, 0, 0))
        return fail(error,
                    "the group \"%s\" is not a valid periodic name; call the two sides "
                    "periodic_NAME_l and periodic_NAME_r, with only letters and digits in NAME",
                    name);

    gpointer found;
    if (!g_hash_table_lookup_extended(waiting, words[1], NULL, &found)) {
        g_hash_table_insert(waiting, g_strdup(words[1]), GUINT_TO_POINTER(group));
        return true;
    }
    guint partner = GPOINTER_TO_UINT(found);
    if (g_str_has_suffix(whole->group_names->pdata[partner], words[2]))
        return fail(error, NO_PARTNER, name);
    g_hash_table_remove(waiting, words[1]);
    guint left = words[2][0] == 'l' ? group : partner, right = group + partner - left;
    mesh_periodic_side sides[2] = {{whole->group_names->pdata[left], lists->pdata[left]},
                                   {whole->group_names->pdata[right], lists->pdata[right]}};
    for (guint i = 0; i < whole->periodic->len; i++)
        if (g_str_equal(g_array_index(whole->periodic, mesh_periodic, i).name, words[1]))
            return fail(error, "the periodic pair of \"%s\" is named twice; rename one", name);
    mesh_periodic pair = {g_strdup(words[1]),
                          .faces = g_array_new(false, false, sizeof(mesh_face[2]))};
    bool joined = mesh_periodic_join(whole, sides, &pair, error);
    g_array_append_val(whole->periodic, pair);
    return joined;
}

bool mesh_groups_apply(mesh *whole, GError **error)
{
    char **names = (char **)whole->group_names->pdata;
    g_autoptr(GPtrArray) lists = list_group_faces(whole);
    g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    whole->part->boundary_names = g_new0(char *, lists->len + 1);
    for (guint g = 0; g < lists->len; g++) {
        if (!g_str_has_prefix(names[g], "periodic"))
            add_boundary(whole->part, names[g], lists->pdata[g]);
        else if (!add_periodic_side(whole, lists, g, waiting, error))
            return false;
    }

    GHashTableIter lonely;
    gpointer group;
    g_hash_table_iter_init(&lonely, waiting);
    if (g_hash_table_iter_next(&lonely, NULL, &group))
        return fail(error, NO_PARTNER, names[GPOINTER_TO_UINT(group)]);
    return true;
}
