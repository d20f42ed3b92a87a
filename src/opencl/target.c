#include "opencl/target.h"

#include <CL/cl_ext.h>
#include <pthread.h>

enum { BANK_BYTES = 128 };

/* Half of what the driver's threads get: usually 8 MiB, but 2 under `ulimit -s unlimited`. */
static size_t stack_share(void)
{
    pthread_attr_t defaults;
    size_t bytes = 0;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
    return bytes / 2;
}

static void describe_core(target *t)
{
    t->warp = 1;
    t->local_bytes = stack_share();
    /* AVX-512 has 32, and narrower vector units can be counted on for 16. */
    t->registers = t->lanes * t->real_bytes >= 64 ? 32 : 16;
}

/* A fact from a maker's extension, or 0. */
static size_t maker_fact(const device *d, const char *extension, cl_device_info key)
{
    cl_uint value = 0;
    if (strstr(d->info.details, extension))
        clGetDeviceInfo(d->id, key, sizeof value, &value, NULL);
    return value;
}

static size_t nvidia_fact(const device *d, cl_device_info key)
{
    return strstr(d->info.platform, "NVIDIA") ? maker_fact(d, "cl_nv_device_attribute_query", key)
                                              : 0;
}

/* NVIDIA's compiler takes PTX in line. Of its chips, only those of version 8.0 and 9.0 have fast
 * matrix units for doubles. */
static matrix_unit matrix_unit_of(const device *d, size_t real_bytes)
{
    size_t major = nvidia_fact(d, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    if (real_bytes != sizeof(double) || nvidia_fact(d, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV))
        return MATRIX_UNIT_NONE;
    return major == 9 ? MATRIX_UNIT_PTX_16 : major == 8 ? MATRIX_UNIT_PTX_8 : MATRIX_UNIT_NONE;
}

static void describe_gpu(const device *d, bool wants_matrix, target *t)
{
    size_t wavefront =
        maker_fact(d, "cl_amd_device_attribute_query", CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    t->warp = wavefront ? wavefront : 32;
    /* Some drivers keep a little local memory for themselves. */
    t->local_bytes = d->info.local_memory_bytes - 64;
    t->banks = BANK_BYTES / t->real_bytes;
    t->takes_ptx = strstr(d->info.details, "cl_nv_compiler_options");
    /* Older chips can too, but their drivers may not know the words. */
    t->can_stream = t->takes_ptx && nvidia_fact(d, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 9;
    t->matrix = matrix_unit_of(d, t->real_bytes);
    if (!t->matrix && wants_matrix && t->max_items % 32 == 0)
        t->matrix = MATRIX_UNIT_EMULATED;
}

void target_describe(riffle_context *context)
{
    context->target = (target){
        .real_bytes = context->real == RIFFLE_FLOAT64 ? sizeof(double) : sizeof(float),
        .lanes = context->lanes,
        .max_items = context->device.max_group,
        .units = context->device.compute_units,
    };
    if (context->is_cpu)
        describe_core(&context->target);
    else
        describe_gpu(&context->device, context->settings.way == WAY_MATRIX, &context->target);
}
