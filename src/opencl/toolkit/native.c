/* Callers' own programs, and the native handles. */
#include "opencl/context.h"
#include "opencl/launch.h"
#include "opencl/program.h"
#include "opencl/source.h"
#include "opencl/toolkit/foreign.h"
#include "opencl/toolkit/signature.h"
#include "opencl/toolkit/toolkit.h"

#include <stdlib.h>
#include <string.h>

struct riffle_program {
    object base;
    cl_program cl; /* the context's */
    char *names;   /* of its kernels, one after another, with an empty one last */
};

static void program_release(void *self)
{
    free(((riffle_program *)self)->names);
}

static riffle_status add_defines(riffle_context *context, text *t, const riffle_program_desc *desc)
{
    if (desc->define_count && !desc->defines)
        return context_refuse(context, "program: `defines` is NULL");
    for (size_t n = 0; n < desc->define_count; n++) {
        const char *key = desc->defines[n].key, *value = desc->defines[n].value;
        TRY(source_check_name(context, "a program's define", key));
        if (value && strpbrk(value, "\r\n"))
            return context_refuse(context, "program: the value of '%s' must be one line", key);
        text_add(t, "#define %s %s\n", key, value ? value : "1");
    }
    return RIFFLE_OK;
}

static riffle_status list_kernels(riffle_context *context, riffle_program *program)
{
    size_t count, size = 0;
    TRY_CL(context, clGetProgramInfo, program->cl, CL_PROGRAM_NUM_KERNELS, sizeof count, &count,
           NULL);
    if (count)
        TRY_CL(context, clGetProgramInfo, program->cl, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    TRY(memory_allocate(context, size + 1, 1, &program->names));
    if (count)
        TRY_CL(context, clGetProgramInfo, program->cl, CL_PROGRAM_KERNEL_NAMES, size,
               program->names, NULL);
    for (char *at = program->names; (at = strchr(at, ';'));)
        *at++ = '\0';
    return RIFFLE_OK;
}

static riffle_status build_raw(riffle_context *context, const riffle_program_desc *desc,
                               const text *source, cl_program *out)
{
    AUTO_TEXT text options = {0};
    text_add(&options, SIGNATURE_OPTION " %s", desc->options ? desc->options : "");
    /* In OpenCL C 1.2, PoCL 7 declares the functions of images only with this. */
    if (context->device.is_pocl && strstr(text_string(source), "_image"))
        text_add(&options, " -D__opencl_c_images=1");
    TRY(text_check(context, &options));

    const char *name = desc->source.file ? desc->source.file : "program";
    riffle_status status = program_build(context, name, source, options.data, out);
    /* NVIDIA's compiler fails to record the signature of a kernel that has no parameters. */
    const char *rest = options.data + strlen(SIGNATURE_OPTION " ");
    return status == RIFFLE_ERROR_BUILD
               ? program_build(context, name, source, *rest ? rest : NULL, out)
               : status;
}

static riffle_status raw_program_create(riffle_context *context, const riffle_program_desc *given,
                                        riffle_program **out)
{
    TRY(slot_begin(context, out));
    riffle_program_desc desc;
    TRY(descriptor_read(context, "the program descriptor", given, &desc, sizeof desc));
    if (!desc.source.text)
        return context_refuse(context, "program: there is no source");
    riffle_code code = {.header_count = desc.header_count, .headers = desc.headers};
    TRY(source_check_code(context, &code));

    AUTO_TEXT text t = {0};
    text_add(&t, "#define RF_RAW\n");
    source_add_preamble(&t, context, 1);
    text_add(&t, "#pragma clang diagnostic warning \"-Warray-bounds\"\n");
    TRY(add_defines(context, &t, &desc));
    source_add_user(&t, &desc.source, &code);

    AUTO_DROP riffle_program *program = NULL;
    TRY(object_create(context, sizeof *program, program_release, &program));
    TRY(build_raw(context, &desc, &t, &program->cl));
    TRY(list_kernels(context, program));
    *out = object_keep(program);
    return RIFFLE_OK;
}

static const char *raw_kernel_name(riffle_program *program, size_t index)
{
    const char *name = program ? program->names : "";
    for (; *name && index > 0; index--)
        name += strlen(name) + 1;
    return *name ? name : NULL;
}

static void raw_program_destroy(riffle_program *program)
{
    object_drop(program);
}

static riffle_status add_matrix(riffle_kernel *launch, riffle_matrix *matrix, size_t offset)
{
    riffle_context *context = launch->base.context;
    TRY(matrix_check(context, launch->name, matrix, false));
    size_t size = type_size(matrix->type), items = matrix->buffer->bytes / size;
    size_t step = context->device.info.alignment_bytes / size;
    if (offset && (offset >= items || offset % step))
        return context_refuse(context,
                              "%s: the offset %zu must be a multiple of %zu, and below %zu",
                              launch->name, offset, step, items);
    launch_add_tail(launch, matrix->buffer, offset * size);
    launch->bytes += matrix_bytes(matrix);
    return RIFFLE_OK;
}

static riffle_status add_parameter(riffle_kernel *launch, const riffle_launch_desc *desc, size_t n)
{
    riffle_parameter p = desc->parameters[n];
    size_t offset = desc->offsets ? desc->offsets[n] : 0;
    if (offset && !p.matrix)
        return context_refuse(launch->base.context,
                              "%s: parameter %zu has an offset, but no matrix", launch->name, n);
    riffle_native_parameter native = signature_native(desc, n);
    if (native.image || native.sampler) {
        TRY(foreign_add_parameter(launch, native));
    } else if (p.matrix) {
        TRY(add_matrix(launch, p.matrix, offset));
    } else if (p.local_bytes) {
        launch_add_bytes(launch, p.local_bytes, NULL);
    } else {
        TRY(type_resolve(launch->base.context, &p.type));
        launch_add_scalar(launch, p.name, p.type, p.value);
    }
    return RIFFLE_OK;
}

static riffle_status set_size(riffle_kernel *launch, const riffle_launch_desc *desc)
{
    riffle_context *context = launch->base.context;
    size_t dimensions = size_max(desc->dimensions, 1), group = 1, most = launch_max_group(launch);
    if (dimensions > COUNT(desc->global))
        return context_refuse(context, "%s: a launch has 1 to 3 dimensions", desc->name);
    if ((desc->local[0] | desc->local[1] | desc->local[2]) == 0)
        return launch_set_size(launch, dimensions, desc->global, NULL);

    for (size_t d = 0; d < dimensions; d++) {
        if (desc->local[d] == 0 || desc->global[d] % desc->local[d] != 0)
            return context_refuse(context, "%s: the local size %zu does not divide the global %zu",
                                  desc->name, desc->local[d], desc->global[d]);
        if (desc->local[d] > most / group)
            return context_refuse(context, "%s: a work-group can have at most %zu work-items",
                                  desc->name, most);
        if (desc->local[d] > context->device.max_extents[d])
            return context_refuse(context, "%s: a work-group can be at most %zu in dimension %zu",
                                  desc->name, context->device.max_extents[d], d);
        group *= desc->local[d];
    }
    return launch_set_size(launch, dimensions, desc->global, desc->local);
}

static riffle_status raw_launch_create(riffle_program *program, const riffle_launch_desc *given,
                                       riffle_kernel **out)
{
    riffle_context *context = program ? program->base.context : NULL;
    TRY(slot_begin(context, out));
    riffle_launch_desc desc;
    TRY(descriptor_read(context, "the launch descriptor", given, &desc, sizeof desc));
    TRY(signature_check(context, program->cl, &desc));

    AUTO_DROP riffle_kernel *launch = NULL;
    TRY(launch_create(context, &(launch_desc){desc.name, "raw", 0, program->cl, desc.name},
                      &launch));
    for (size_t n = 0; desc.parameters && n < desc.parameter_count; n++)
        TRY(add_parameter(launch, &desc, n));
    TRY(set_size(launch, &desc));
    *out = object_keep(launch);
    return RIFFLE_OK;
}

static void *native_context(riffle_context *context)
{
    return context ? context->cl : NULL;
}

static void *native_device(riffle_context *context)
{
    return context ? context->device.id : NULL;
}

static void *native_queue(riffle_context *context)
{
    return context ? context->queue : NULL;
}

static void *native_buffer(riffle_matrix *matrix)
{
    return matrix ? matrix->buffer->cl : NULL;
}

static void *native_event(riffle_event *event)
{
    return event ? event->cl : NULL;
}

static riffle_status event_import(riffle_context *context, void *native, riffle_event **out)
{
    TRY(slot_begin(context, out));
    cl_context owner = NULL;
    if (native)
        TRY_CL(context, clGetEventInfo, native, CL_EVENT_CONTEXT, sizeof owner, &owner, NULL);
    if (owner != context->cl)
        return context_refuse(context, "only an event of this context can be imported");

    AUTO_DROP riffle_event *event = NULL;
    TRY(event_create_empty(context, &event));
    TRY_CL(context, clRetainEvent, native);
    event->cl = native;
    *out = object_keep(event);
    return RIFFLE_OK;
}

const riffle_opencl_api opencl_extension = {
    .size = sizeof opencl_extension,
    .program_create = raw_program_create,
    .program_kernel_name = raw_kernel_name,
    .program_destroy = raw_program_destroy,
    .launch_create = raw_launch_create,
    .native_context = native_context,
    .native_device = native_device,
    .native_queue = native_queue,
    .native_buffer = native_buffer,
    .native_event = native_event,
    .event_import = event_import,
    .context_adopt = context_adopt,
    .matrix_adopt = matrix_adopt,
    .gl_buffer = gl_buffer,
    .image_formats = image_formats,
};
