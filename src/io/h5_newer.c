#include "io/h5_newer.h"

#include "io/h5_header.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_DEPTH = 3 /* of any name that is read, as in partitionings/NAME/eles */ };

/* Counts its references, since HDF5 holds it until the file's last object closes. */
typedef struct {
    uint8_t *bytes;
    size_t length;
} mapping;

typedef struct {
    h5_image image;
    int depth;
    bool changed;
} lowering;

static void unmap(void *data)
{
    mapping *map = data;
    munmap(map->bytes, map->length);
}

static herr_t release(void *map)
{
    g_rc_box_release_full(map, unmap);
    return 0;
}

static mapping *map_privately(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    mapping map = {.length = lseek(descriptor, 0, SEEK_END)};
    /* With swap reserved, a file larger than the memory could not be mapped. */
    map.bytes =
        mmap(NULL, map.length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
    close(descriptor);
    return map.bytes == MAP_FAILED ? NULL : g_rc_box_dup(sizeof map, &map);
}

/* H5Lvisit would stop at one damaged object, and leave the rest looking too new. */
static herr_t lower_object(hid_t group, const char *name, const H5L_info_t *link, void *data)
{
    lowering *state = data;
    if (link->type != H5L_TYPE_HARD)
        return 0;
    /* From HDF5 1.12 on this is a token, which starts with the address. */
    uint64_t address;
    memcpy(&address, &link->u, sizeof address);
    state->changed |= h5_header_lower_versions(&state->image, address);
    if (++state->depth < MAX_DEPTH)
        H5Literate_by_name(group, name, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, lower_object, state,
                           H5P_DEFAULT);
    state->depth--;
    return 0;
}

static bool lower_objects(hid_t file, const mapping *map)
{
    g_auto(h5_id) creation = H5Fget_create_plist(file);
    hsize_t skipped = 0;
    if (H5Pget_userblock(creation, &skipped) < 0 || skipped > map->length)
        return false;
    lowering state = {.image = {.bytes = map->bytes + skipped, .length = map->length - skipped}};
    H5Pget_sizes(creation, &state.image.address_bytes, &state.image.length_bytes);
    H5Literate(file, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, lower_object, &state);
    return state.changed;
}

/* With these three, each copy that HDF5 would make of the image is the mapping itself. */
static void *lend(size_t size G_GNUC_UNUSED, H5FD_file_image_op_t op G_GNUC_UNUSED, void *map)
{
    return ((mapping *)g_rc_box_acquire(map))->bytes;
}

static void *copy_nothing(void *to, const void *from G_GNUC_UNUSED, size_t size G_GNUC_UNUSED,
                          H5FD_file_image_op_t op G_GNUC_UNUSED, void *map G_GNUC_UNUSED)
{
    return to;
}

static herr_t take_back(void *bytes G_GNUC_UNUSED, H5FD_file_image_op_t op G_GNUC_UNUSED, void *map)
{
    return release(map);
}

static h5_id open_image(mapping *map, const char *path)
{
    H5FD_file_image_callbacks_t calls = {.image_malloc = lend,
                                         .image_memcpy = copy_nothing,
                                         .image_free = take_back,
                                         .udata_copy = g_rc_box_acquire,
                                         .udata_free = release,
                                         .udata = map};
    g_auto(h5_id) list = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(list, 1, false);
    H5Pset_file_image_callbacks(list, &calls);
    H5Pset_file_image(list, map->bytes, map->length);
    /* HDF5 takes images of one name for one file, and refuses the name of a real file. */
    g_autofree char *name = g_strdup_printf("%s/%p", path, (void *)map);
    return H5Fopen(name, H5F_ACC_RDONLY, list);
}

h5_id h5_image_open(const char *path)
{
    mapping *map = map_privately(path);
    if (!map)
        return H5I_INVALID_HID;
    h5_id view = open_image(map, path);
    release(map);
    return view;
}

h5_id h5_newer_open(hid_t file, const char *path)
{
    mapping *map = H5_VERS_MAJOR < 2 ? map_privately(path) : NULL;
    if (!map)
        return H5I_INVALID_HID;
    h5_id view = lower_objects(file, map) ? open_image(map, path) : H5I_INVALID_HID;
    release(map);
    return view;
}
