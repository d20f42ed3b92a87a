/* Whether a case fits on its device. */
#include "space/inside.h"

/* Collective. Adds up the bytes of the ranks that use this rank's device. */
static uint64_t sum_over_device(const comm *world, const riffle_device_info *device, uint64_t bytes)
{
    struct claim {
        char place[160];
        uint64_t bytes;
    } mine = {.bytes = bytes};
    /* A scheduler may show each rank only its own device, as number 0; the UUID differs. */
    g_snprintf(mine.place, sizeof mine.place, "%d %d %s %s", device->platform_index,
               device->device_index, device->uuid, g_get_host_name());
    g_autofree struct claim *all = g_new(struct claim, world->size);
    comm_gather_all(world, &mine, all, sizeof mine);

    uint64_t sum = 0;
    for (int rank = 0; rank < world->size; rank++)
        sum += g_str_equal(all[rank].place, mine.place) ? all[rank].bytes : 0;
    return sum;
}

bool space_check_memory(space *s, engine_demand needed, GError **error)
{
    engine *e = s->engine;
    riffle_device_info device = {.size = sizeof device};
    (void)ENGINE_CALL(e, e->api->context_device(e->context, &device));
    needed.total = sum_over_device(s->world, &device, needed.total);
    if (!space_ok(s, error))
        return false;

    bool fits = needed.total <= device.memory_bytes;
    bool ok = (fits && needed.largest <= device.max_buffer_bytes) ||
              fail_as(error, RIFFLE_ERROR_MEMORY,
                      "the case needs %" G_GUINT64_FORMAT " bytes of device memory%s, but %s has "
                      "%" G_GUINT64_FORMAT
                      " available; use more devices, single precision or a lower order",
                      fits ? needed.largest : needed.total, fits ? " in one buffer" : "",
                      device.name, fits ? device.max_buffer_bytes : device.memory_bytes);
    return comm_agree(s->world, ok, error);
}
