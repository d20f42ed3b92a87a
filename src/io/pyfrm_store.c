#include "io/pyfrm_store.h"

#include "io/pyfrm_edit.h"

static pyfrm_file *open_mesh(const pyfrm_store *store, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || h5_is_file(path))
        return pyfrm_file_open(path, error);
    fail(error, "only a .pyfrm can hold a %s; `riffle import` makes one", store->noun);
    return NULL;
}

GStrv pyfrm_store_list(const pyfrm_store *store, const char *path, GError **error)
{
    g_autoptr(pyfrm_file) file = open_mesh(store, path, error);
    if (!file)
        return NULL;
    return h5_exists(file->id, store->group) ? h5_list(file->id, store->group, error)
                                             : g_new0(char *, 1);
}

static bool require(const pyfrm_store *store, const char *path, const char *name, GError **error)
{
    g_auto(GStrv) names = pyfrm_store_list(store, path, error);
    if (!names || g_strv_contains((const char **)names, name))
        return names != NULL;
    g_autofree char *advice =
        *names ? g_strjoinv(", ", names) : g_strdup_printf("`%s` stores one", store->command);
    return fail(error, "there is no %s '%.60s'; %s%.200s", store->noun, name,
                *names ? "it has " : "", advice);
}

h5_id pyfrm_store_open(const pyfrm_store *store, const char *path, const char *name,
                       pyfrm_file **file, int rank, hsize_t *dims, GError **error)
{
    g_autofree char *place = g_strconcat(store->group, "/", name, NULL);
    *file = require(store, path, name, error) ? open_mesh(store, path, error) : NULL;
    return *file ? h5_open_dataset((*file)->id, place, rank, dims, error) : H5I_INVALID_HID;
}

/* Without a writer, only removes it. */
static bool replace(const pyfrm_store *store, const char *path, const char *name,
                    pyfrm_store_writer *write, const void *item, GError **error)
{
    g_autofree char *place = g_strconcat(store->group, "/", name, NULL);
    g_autoptr(pyfrm_edit) edit = pyfrm_edit_begin(path, error);
    if (!edit)
        return false;
    if (h5_exists(edit->id, place) && H5Ldelete(edit->id, place, H5P_DEFAULT) < 0)
        return fail(error, "cannot remove %s", place);
    return (!write || write(edit->id, place, item, error)) && pyfrm_edit_commit(edit, error);
}

bool pyfrm_store_add(const pyfrm_store *store, const char *path, const char *name,
                     pyfrm_store_writer *write, const void *item, GError **error)
{
    if (!g_regex_match_simple("^\\w+\\z", name, G_REGEX_RAW, 0))
        return fail(error,
                    "the name of a %s takes only letters, digits and underscores, not '%.60s'",
                    store->noun, name);
    g_auto(GStrv) present = pyfrm_store_list(store, path, error);
    return present && replace(store, path, name, write, item, error);
}

bool pyfrm_store_remove(const pyfrm_store *store, const char *path, const char *name,
                        GError **error)
{
    return require(store, path, name, error) && replace(store, path, name, NULL, NULL, error);
}
