#include "space/engine.h"

#include <riffle/loader.h>

/* A link, and its packed form, which the kernels of all stages share. */
enum { BYTES_PER_FACE = 3 * sizeof(riffle_link) / 2 };

static engine *with_pools(engine e)
{
    e.matrices = g_ptr_array_new_with_free_func((GDestroyNotify)e.api->matrix_destroy);
    e.views = g_ptr_array_new_with_free_func((GDestroyNotify)e.api->view_destroy);
    e.faces = g_ptr_array_new_with_free_func((GDestroyNotify)e.api->faces_destroy);
    e.kernels = g_ptr_array_new_with_free_func((GDestroyNotify)e.api->kernel_destroy);
    return g_memdup2(&e, sizeof e);
}

engine *engine_new(const backend_settings *backend, const GArray *headers, int local_rank,
                   bool profile, GError **error)
{
    g_autoptr(GArray) options = g_array_new(false, false, sizeof(riffle_option));
    g_array_append_vals(options, backend->options, backend->option_count);
    if (profile)
        g_array_append_vals(options, &(riffle_option){"profile", "on"}, 1);
    riffle_context_desc desc = {.size = sizeof desc,
                                .precision = backend->precision,
                                .local_rank = local_rank,
                                .option_count = options->len,
                                .options = (riffle_option *)options->data};

    char message[1024];
    engine e = {.headers = headers, .single = backend->precision == RIFFLE_SINGLE};
    riffle_status status = riffle_backend_load(backend->name, &e.api, message, sizeof message);
    if (status == RIFFLE_OK)
        status = e.api->context_create(&desc, &e.context, message, sizeof message);
    if (status != RIFFLE_OK) {
        fail_as(error, status, "%s", message);
        return NULL;
    }
    e.reduce = engine_extension(&e, RIFFLE_REDUCE_EXTENSION, 1);
    return with_pools(e);
}

engine *engine_rehearsal(const engine *real)
{
    return with_pools((engine){real->api, real->context, real->reduce, real->headers, real->single,
                               .rehearsing = true});
}

void engine_free(engine *e)
{
    if (!e)
        return;
    g_ptr_array_unref(e->kernels);
    g_ptr_array_unref(e->faces);
    g_ptr_array_unref(e->views);
    g_ptr_array_unref(e->matrices);
    if (!e->rehearsing)
        e->api->context_destroy(e->context);
    g_clear_error(&e->failure);
    g_free(e);
}

void engine_clear(engine *e)
{
    GPtrArray *pools[] = {e->kernels, e->faces, e->views, e->matrices};
    (void)ENGINE_CALL(e, e->api->context_finish(e->context));
    for (size_t i = 0; i < G_N_ELEMENTS(pools); i++)
        g_ptr_array_set_size(pools[i], 0);
    e->demand = (engine_demand){0};
}

bool engine_ok(const engine *e, GError **error)
{
    return !e->failure || fail_as(error, fail_status(e->failure), "%s", e->failure->message);
}

bool engine_note(engine *e, riffle_status status)
{
    if (status != RIFFLE_OK && !e->failure)
        fail_as(&e->failure, status, "%s", e->api->context_error(e->context));
    return !e->failure;
}

const void *engine_extension(engine *e, const char *name, uint32_t revision)
{
    const void *table = e->api->extension(name, revision);
    if (!table && !e->failure)
        fail_as(&e->failure, RIFFLE_ERROR_UNSUPPORTED, "the %s backend lacks the extension %s",
                e->api->name, name);
    return table;
}

void engine_count(engine *e, uint64_t bytes)
{
    e->demand.total += bytes;
    e->demand.largest = MAX(e->demand.largest, bytes);
}

static void *keep(GPtrArray *pool, void *handle)
{
    if (handle)
        g_ptr_array_add(pool, handle);
    return handle;
}

/* The values as floats if the engine works in those, and otherwise NULL. */
static float *narrowed(const engine *e, const double *values, size_t count)
{
    float *copy = e->single && values && engine_is_live(e) ? g_new(float, count) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = (float)values[i];
    return copy;
}

riffle_matrix *engine_constant(engine *e, size_t points, size_t vars, size_t elements,
                               const double *values)
{
    g_autofree float *narrow = narrowed(e, values, points * vars * elements);
    riffle_matrix_desc desc = {.size = sizeof desc,
                               .points = points,
                               .vars = vars,
                               .elements = elements,
                               .constant = values != NULL,
                               .data = narrow ? (const void *)narrow : values};
    riffle_matrix *matrix = NULL;
    engine_count(e, points * vars * elements * (e->single ? sizeof(float) : sizeof(double)));
    (void)ENGINE_CALL(e, e->api->matrix_create(e->context, &desc, &matrix));
    return keep(e->matrices, matrix);
}

riffle_matrix *engine_matrix(engine *e, size_t points, size_t vars, size_t elements)
{
    return engine_constant(e, points, vars, elements, NULL);
}

riffle_matrix *engine_integers(engine *e, riffle_type type, size_t vars, size_t elements,
                               const void *values)
{
    riffle_matrix_desc desc = {
        .size = sizeof desc, .vars = vars, .elements = elements, .type = type, .data = values};
    riffle_matrix *matrix = NULL;
    engine_count(e, vars * elements * (type == RIFFLE_INT64 ? sizeof(int64_t) : sizeof(int32_t)));
    (void)ENGINE_CALL(e, e->api->matrix_create(e->context, &desc, &matrix));
    return keep(e->matrices, matrix);
}

riffle_matrix *engine_operator(engine *e, const dense *op)
{
    g_autoptr(dense) by_column = dense_transpose(op);
    return engine_constant(e, op->rows, 1, op->cols, by_column->values);
}

riffle_matrix *engine_vars(engine *e, riffle_matrix *matrix, size_t first, size_t count)
{
    riffle_matrix *slice = NULL;
    riffle_range vars = {first, count};
    (void)ENGINE_CALL(e, e->api->matrix_slice(matrix, RIFFLE_ALL, vars, RIFFLE_ALL, &slice));
    return keep(e->matrices, slice);
}

riffle_matrix_info engine_shape(engine *e, riffle_matrix *matrix)
{
    riffle_matrix_info info = {.size = sizeof info};
    (void)ENGINE_CALL(e, e->api->matrix_info(matrix, &info));
    return info;
}

static riffle_matrix *slice_elements(engine *e, riffle_matrix *matrix, size_t first, size_t count)
{
    riffle_matrix *slice = NULL;
    riffle_range elements = {first, count};
    (void)ENGINE_CALL(e, e->api->matrix_slice(matrix, RIFFLE_ALL, RIFFLE_ALL, elements, &slice));
    return slice;
}

riffle_matrix *engine_first_elements(engine *e, riffle_matrix *matrix, size_t count)
{
    return keep(e->matrices, slice_elements(e, matrix, 0, count));
}

void engine_upload(engine *e, riffle_matrix *matrix, size_t first, size_t count,
                   const double *values)
{
    riffle_matrix_info info = engine_shape(e, matrix);
    g_autofree float *narrow = narrowed(e, values, info.points * info.vars * count);
    riffle_matrix *slice = slice_elements(e, matrix, first, count);
    (void)ENGINE_CALL(e, e->api->matrix_upload(slice, narrow ? (const void *)narrow : values));
    e->api->matrix_destroy(slice);
}

void engine_download(engine *e, riffle_matrix *matrix, size_t first, size_t count, double *values)
{
    riffle_matrix_info info = engine_shape(e, matrix);
    size_t total = info.points * info.vars * count;
    g_autofree float *narrow = e->single ? g_new(float, total) : NULL;
    riffle_matrix *slice = slice_elements(e, matrix, first, count);
    if (ENGINE_CALL(e, e->api->matrix_download(slice, narrow ? (void *)narrow : values)))
        for (size_t i = 0; narrow && i < total; i++)
            values[i] = narrow[i];
    e->api->matrix_destroy(slice);
}

riffle_view *engine_view(engine *e, riffle_view_desc desc)
{
    riffle_view *view = NULL;
    desc.size = sizeof desc;
    engine_count(e, MAX(desc.points, 1) * desc.elements * sizeof(int64_t));
    (void)ENGINE_CALL(e, e->api->view_create(e->context, &desc, &view));
    return keep(e->views, view);
}

riffle_faces *engine_faces(engine *e, riffle_faces_desc desc)
{
    riffle_faces *faces = NULL;
    desc.size = sizeof desc;
    engine_count(e, desc.elements * desc.face_count * BYTES_PER_FACE);
    (void)ENGINE_CALL(e, e->api->faces_create(e->context, &desc, &faces));
    return keep(e->faces, faces);
}

riffle_kernel *engine_adopt(engine *e, riffle_kernel *kernel)
{
    return keep(e->kernels, kernel);
}

riffle_kernel *engine_pointwise(engine *e, riffle_pointwise_desc desc)
{
    riffle_kernel *kernel = NULL;
    desc.size = sizeof desc;
    (void)ENGINE_CALL(e, e->api->pointwise_create(e->context, &desc, &kernel));
    return engine_adopt(e, kernel);
}

riffle_kernel *engine_reduction(engine *e, riffle_reduce_desc desc)
{
    riffle_kernel *kernel = NULL;
    desc.size = sizeof desc;
    (void)ENGINE_CALL(e, e->reduce->create(e->context, &desc, &kernel));
    return engine_adopt(e, kernel);
}

riffle_kernel *engine_copy(engine *e, riffle_matrix *to, riffle_matrix *from)
{
    riffle_kernel *kernel = NULL;
    (void)ENGINE_CALL(e, e->api->copy_create(e->context, to, from, &kernel));
    return engine_adopt(e, kernel);
}

riffle_kernel *engine_zero(engine *e, riffle_matrix *matrix)
{
    riffle_kernel *kernel = NULL;
    (void)ENGINE_CALL(e, e->api->axnpby_create(e->context, 1, &matrix, &(double){0}, &kernel));
    return engine_adopt(e, kernel);
}

riffle_kernel *engine_ordered(engine *e, const GPtrArray *kernels)
{
    riffle_kernel *kernel = NULL;
    riffle_kernel *const *children = (riffle_kernel *const *)kernels->pdata;
    (void)ENGINE_CALL(e, e->api->ordered_create(e->context, kernels->len, children, &kernel));
    return engine_adopt(e, kernel);
}

void engine_bind(engine *e, riffle_kernel *kernel, const char *name, double value)
{
    (void)ENGINE_CALL(e, e->api->kernel_bind(kernel, name, value));
}

void engine_run(engine *e, riffle_kernel *kernel)
{
    (void)ENGINE_CALL(e, e->api->kernel_run(kernel, 0, NULL, NULL));
}

void engine_read(engine *e, riffle_kernel *reduction, size_t count, double *results)
{
    if (!ENGINE_CALL(e, e->reduce->read(reduction, count, results)))
        memset(results, 0, count * sizeof *results);
}

riffle_code engine_code(const engine *e, const char *prelude)
{
    return (riffle_code){
        {prelude, "prelude", 1}, e->headers->len, (riffle_source *)e->headers->data};
}
