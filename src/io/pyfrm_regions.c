#include "io/pyfrm_regions.h"

#include "io/pyfrm_store.h"

static const pyfrm_store regions = {"regions/stl", "region", "riffle region add"};

GStrv pyfrm_region_names(const char *path, GError **error)
{
    return pyfrm_store_list(&regions, path, error);
}

GArray *pyfrm_region_read(const char *path, const char *name, GError **error)
{
    g_autoptr(pyfrm_file) file = NULL;
    hsize_t dims[3] = {0};
    g_auto(h5_id) dataset = pyfrm_store_open(&regions, path, name, &file, 3, dims, error);
    if (dataset < 0)
        return NULL;
    g_autoptr(GArray) facets = g_array_new(false, false, sizeof(facet));
    bool ok = ((dims[0] <= G_MAXINT && dims[1] == 4 && dims[2] == 3) ||
               fail(error, "%s/%s is not a list of facets", regions.group, name)) &&
              h5_read_rows(dataset, H5T_NATIVE_FLOAT, 0, dims[0],
                           g_array_set_size(facets, dims[0])->data, error) &&
              stl_check(facets, error);
    return ok ? g_steal_pointer(&facets) : NULL;
}

static bool write_region(hid_t file, const char *place, const void *item, GError **error)
{
    const GArray *facets = item;
    g_auto(h5_id) flag = pyfrm_flag_type();
    g_auto(h5_id) dataset =
        h5_create_dataset(file, place, H5T_NATIVE_FLOAT, 3, (hsize_t[]){facets->len, 4, 3}, error);
    return dataset >= 0 &&
           h5_write_rows(dataset, H5T_NATIVE_FLOAT, 0, facets->len, facets->data, error) &&
           h5_write_attribute(dataset, "closed", flag, 0, NULL,
                              &(int8_t){facets_are_closed(facets)}, error);
}

bool pyfrm_region_add(const char *path, const char *name, const GArray *facets, GError **error)
{
    return pyfrm_store_add(&regions, path, name, write_region, facets, error);
}

bool pyfrm_region_remove(const char *path, const char *name, GError **error)
{
    return pyfrm_store_remove(&regions, path, name, error);
}
