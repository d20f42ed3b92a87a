#include "monitor/list.h"

#include "base/atomic_file.h"
#include "config/pattern.h"
#include "io/h5_table.h"
#include "monitor/post_action.h"
#include "monitor/region.h"

#include <string.h>

enum { MOST_MONITORS = 200 };

/* Written by the build, and NULL-terminated. */
extern const monitor_class *const monitor_classes[];

static bool is_of_class(const monitor_keys *keys, const monitor_class *class)
{
    if (class->takes)
        return class->takes(keys);
    const section *s = keys->section;
    const char *name = s->name + strlen(MONITOR_PREFIX);
    return g_str_has_prefix(s->name, MONITOR_PREFIX) && g_str_has_prefix(name, class->name) &&
           strcspn(name, "-") == strlen(class->name);
}

static void read_monitor(monitor_keys keys, const monitor_class *class, GArray *list)
{
    section *s = keys.section;
    if (list->len == MOST_MONITORS) {
        document_problem(s->owner, s->line, "there are more than %d plugins", MOST_MONITORS);
        reader_pass_over(s);
        return;
    }
    monitor_settings options = {.class = class};
    keys.options = &options;
    s->used = true;
    class->read(&keys);
    options.section = reader_text(keys.reader, s->name);
    g_array_append_val(list, options);
}

monitor_list monitor_list_read(reader *r, const settings *config, const time_settings *time)
{
    GArray *all = reader_keep(r, g_array_new(false, false, sizeof(monitor_settings)),
                              (GDestroyNotify)g_array_unref);
    wind *reference = wind_read(r, config);
    /* A steady run always keeps its residuals. */
    if (time->formulation == FORMULATION_STEADY)
        document_section(r->doc, MONITOR_PREFIX "pseudostats");
    for (const monitor_class *const *class = monitor_classes; *class; class ++) {
        if (!(*class)->takes)
            g_ptr_array_add(r->expected, g_strconcat(MONITOR_PREFIX, (*class)->name, NULL));
        for (guint i = 0; i < r->doc->sections->len; i++) {
            monitor_keys keys = {r, r->doc->sections->pdata[i], config, time, .wind = reference};
            if (is_of_class(&keys, *class))
                read_monitor(keys, *class, all);
        }
    }
    monitor_list list = {all->len, (monitor_settings *)all->data, reference};
    monitor_list_report_collisions(list, r, time);
    return list;
}

static bool check_destination(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail(error, "cannot write %s: there is no folder %s", path, folder);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, "cannot write %s: it is a folder", path);
    g_autoptr(atomic_file) trial = atomic_file_new(path, error);
    return trial != NULL;
}

static bool check_destinations(const monitor_settings *m, GError **error)
{
    if (m->unwritten)
        return true;
    if (m->file && !check_destination(m->file, error))
        return false;
    if (m->dataset && !h5_table_check_path(m->file, error))
        return false;
    if (!m->basename)
        return true;
    g_autofree char *name = pattern_expand(m->basename, 0, m->first_time, NULL);
    g_autofree char *path = g_build_filename(m->basedir, name, NULL);
    return check_destination(path, error) && post_action_check(m->action, error);
}

bool monitor_list_runs_commands(monitor_list list)
{
    for (size_t i = 0; i < list.count; i++)
        if (post_action_will_run(list.items[i].action))
            return true;
    return false;
}

bool monitor_list_check(monitor_list list, const comm *world, const mesh_part *mesh, GError **error)
{
    for (const monitor_settings *m = list.items; list.count--; m++)
        if (!region_find(m->region, world, mesh, error) ||
            (m->class->check && !m->class->check(m, world, mesh, error)) ||
            !comm_agree(world, world->rank != 0 || check_destinations(m, error), error)) {
            g_prefix_error(error, "[%s] ", m->section);
            return false;
        }
    return true;
}
