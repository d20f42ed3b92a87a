#include "run/report.h"

#include "time/levels.h"
#include <riffle/warnings.h>

riffle_device_info report_device_info(const job *j)
{
    engine *e = space_engine(j->space);
    riffle_device_info device = {.size = sizeof device, .name = "unknown", .kind = "unknown"};
    engine_note(e, e->api->context_device(e->context, &device));
    return device;
}

/* Such as a driver that was passed over, which may be why the device is a slow one. */
static void report_backend_warnings(const job *j)
{
    const engine *e = space_engine(j->space);
    const riffle_warnings_api *warnings =
        e->api->extension(RIFFLE_WARNINGS_EXTENSION, RIFFLE_WARNINGS_REVISION);
    const char *lines = warnings ? warnings->take(e->context) : "";
    if (*lines)
        job_warn(j, "Backend:  %s", lines);
}

void report_case(const job *j)
{
    const settings *config = j->config;
    riffle_device_info device = report_device_info(j);
    int64_t needed = (int64_t)j->memory.total;
    comm_reduce_counts(j->world, COMM_MAX, &needed, 1);
    g_autofree char *need = g_format_size_full(needed, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *have = g_format_size_full(device.memory_bytes, G_FORMAT_SIZE_IEC_UNITS);

    g_autofree char *ranks = g_strdup_printf(" on rank 0 of %d", j->world->size);
    job_say(j, "Device:   %s (%s, %s)%s\n", device.name, device.kind, config->backend.name,
            j->world->size > 1 ? ranks : "");
    job_say(j, "Scheme:   %s, order %d, %s precision\n", config->system->title, config->order,
            config->backend.precision == RIFFLE_SINGLE ? "single" : "double");
    job_say(j, "Size:     %" G_GINT64_FORMAT " DoF in %" G_GINT64_FORMAT " elements\n",
            space_dof_count(j->space), mesh_part_global_count(j->mesh));
    for (int i = 0; i < j->mesh->rotation_count; i++) {
        g_autofree char *rotation = mesh_rotation_describe(&j->mesh->rotations[i]);
        job_say(j, "Periodic: by %s\n", rotation);
    }
    job_say(j, "Memory:   %s of the device's %s%s\n", need, have,
            j->world->size > 1 ? ", on the fullest rank" : "");
    report_backend_warnings(j);
}

void report_paths(const job *j)
{
    int64_t separate[SHAPE_ELEMENT_TYPES];
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        separate[type] = g_strcmp0(space_path(j->space, type), "separate") == 0;
    comm_reduce_counts(j->world, COMM_MAX, separate, SHAPE_ELEMENT_TYPES);

    const char *label = "Elements:";
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        if (j->mesh->blocks[type].global_count) {
            job_say(j, "%-10s%d %s, %s kernels\n", label, j->mesh->blocks[type].global_count,
                    shape_get(type)->name, separate[type] ? "separate" : "fused");
            label = "";
        }
}

void report_levels(const job *j, const mesh_levels *levels)
{
    if (!levels->top) {
        job_say(j, "Levels:   1, as more would not be faster\n");
        return;
    }
    job_say(j, "Levels:   %d, with steps that double from each to the next\n", levels->top + 1);
    for (int level = 0; level <= levels->top; level++) {
        int64_t count = 0;
        for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
            count += levels->counts[type][level];
        double work = levels_share(levels, j->config, level) * (1 << (levels->top - level));
        job_say(j, "%11d: %" G_GINT64_FORMAT " elements, %.0f%% of the work\n", level, count,
                100 * work / levels_step_work(levels, j->config));
    }
}

double report_throughput(const job *j, double work, double seconds)
{
    return (double)space_dof_count(j->space) * work / seconds / 1e9;
}
