#include "space/kernels.h"
#include "space/passes.h"

static void make_kernel(space *s, void *self G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    FOR_BLOCKS (b, s) {
        s->wall_loads[b->number] =
            b->matchings
                ? engine_matrix(s->engine, b->ref->face_points->rows, s->config->dims + 2, b->count)
                : NULL;
        g_ptr_array_add(kernels, kernel_gradient(s, b, s->gradient));
    }
    s->gradient_kernel = engine_ordered(s->engine, kernels);
}

const field *space_gradient(space *s)
{
    if (!s->gradient) {
        s->gradient = field_new_for_work(s, (size_t)s->config->dims * s->config->vars);
        space_make(s, make_kernel, NULL);
    }
    return s->gradient;
}

void space_update_gradient(space *s, double t)
{
    if (s->gradient_is_current)
        return;
    space_gradient(s);
    pass_publish(s, s->state);
    pass_prepare(s, t);
    engine_run(s->engine, s->gradient_kernel);
    s->gradient_is_current = true;
}
