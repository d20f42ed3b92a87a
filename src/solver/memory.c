/* The device memory that a case will take, known before any is allocated. The scratch memory of
 * kernels that cannot be fused is not counted. */
#include "solver/links.h"
#include "solver/metrics.h"
#include "solver/state.h"
#include "solver/tableau.h"
#include "solver/turbulence.h"

/* The two sets of links, and the backend's tables of them. */
enum { BYTES_PER_FACE = 5 * sizeof(riffle_link) };
/* For each quantity that a time average follows: its mean and its deviation. */
enum { AVERAGE_RESULTS = 2 };

typedef struct {
    uint64_t total, largest; /* in bytes: of all matrices, and of one */
} footprint;

static void add_matrix(const solver *s, footprint *f, uint64_t reals)
{
    uint64_t bytes = reals * (s->engine->single ? sizeof(float) : sizeof(double));
    f->total += bytes;
    f->largest = MAX(f->largest, bytes);
}

static void add_monitors(const solver *s, footprint *f, uint64_t points)
{
    const settings *config = s->config;
    bool gradient = false;
    for (size_t i = 0; i < config->monitor_count; i++) {
        const monitor_settings *m = &config->monitors[i];
        flow_needs needs = flow_needs_of(m);
        gradient |= m->gradients || needs.gradients ||
                    (m->kind == MONITOR_FLUIDFORCE && config->gas.viscous);
        if (needs.coordinates)
            add_matrix(s, f, points * config->dims);
        if (m->kind != MONITOR_TAVG)
            continue;
        size_t quantities = m->formula_count + m->average.function_count;
        add_matrix(s, f, points * m->formula_count * AVERAGE_SUMS);
        add_matrix(s, f, points * quantities * (m->average.all_deviations ? AVERAGE_RESULTS : 1));
    }
    if (gradient)
        add_matrix(s, f, points * config->dims * config->vars);
}

static footprint measure(const solver *s)
{
    footprint f = {0};
    tableau method = tableau_for(s->config);
    add_matrix(s, &f, links_size(s));
    for (const block *b = s->blocks; b < s->blocks + s->block_count; b++) {
        uint64_t points = b->count * b->ref->points->count;
        for (register_name which = 0; which < REGISTER_COUNT; which++)
            if (tableau_uses(&method, which))
                add_matrix(s, &f, points * s->config->vars);
        if (solver_source_needs_coordinates(s->config))
            add_matrix(s, &f, points * s->config->dims);
        if (b->forced)
            add_matrix(s, &f, points * TURBULENCE_PER_POINT);
        add_monitors(s, &f, points);

        /* The geometry is several matrices, so it says nothing of the largest. */
        footprint geometry_size = {0};
        add_matrix(s, &geometry_size, b->count * metrics_size(b));
        f.total += geometry_size.total + b->count * b->ref->shape->face_count * BYTES_PER_FACE;
    }
    return f;
}

uint64_t solver_memory_needed(const solver *s)
{
    return measure(s).total;
}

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

bool solver_check_memory(solver *s, GError **error)
{
    engine *e = s->engine;
    riffle_device_info device = {.size = sizeof device};
    (void)ENGINE_CALL(e, e->api->context_device(e->context, &device));
    footprint f = measure(s);
    f.total = sum_over_device(s->world, &device, f.total);
    if (!engine_ok(e, error))
        return false;

    bool fits = f.total <= device.memory_bytes;
    return (fits && f.largest <= device.max_buffer_bytes) ||
           fail(error,
                "the case needs %" G_GUINT64_FORMAT " bytes of device memory%s, but %s has "
                "%" G_GUINT64_FORMAT
                " available; use more devices, single precision or a lower order",
                fits ? f.largest : f.total, fits ? " in one buffer" : "", device.name,
                fits ? device.max_buffer_bytes : device.memory_bytes);
}
