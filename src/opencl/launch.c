#include "opencl/launch.h"

#include "opencl/profile.h"
#include "opencl/program.h"
#include "opencl/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *name;
    cl_uint index;
    size_t packed_at; /* counts only if `index` is the pack's */
    riffle_type type;
    double value;
} named_scalar;

typedef struct {
    buffer *memory;
    size_t offset;
    cl_mem tail; /* the sub-buffer that an offset needs */
    cl_uint index;
    bool is_stale; /* the driver has yet to hear of a swap */
} buffer_argument;

/* Numbers that travel as one struct. */
typedef struct {
    text bytes;
    cl_uint index;
    bool exists, is_stale;
} number_pack;

typedef struct {
    riffle_kernel base;
    cl_kernel cl;
    size_t max_group;
    riffle_status status; /* of adding arguments */
    cl_uint argument_count, dimensions;
    size_t argument_bytes;
    size_t global[3], local[3];
    bool has_work, has_local;
    size_t scalar_count;
    named_scalar *scalars;
    size_t buffer_count;
    buffer_argument *buffers;
    number_pack pack;
} launch_kernel;

static void tail_release(buffer_argument *b)
{
    if (b->tail)
        clReleaseMemObject(b->tail);
    b->tail = NULL;
}

static riffle_status buffer_set(launch_kernel *self, buffer_argument *b)
{
    if (b->offset) {
        cl_buffer_region region = {b->offset, b->memory->bytes - b->offset};
        cl_int result;
        tail_release(b);
        b->tail =
            clCreateSubBuffer(b->memory->cl, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &result);
        TRY(context_check(self->base.base.context, result, "clCreateSubBuffer"));
    }
    return launch_set_bytes(&self->base, b->index, sizeof(cl_mem),
                            b->offset ? &b->tail : &b->memory->cl);
}

static riffle_status arguments_refresh(launch_kernel *self)
{
    number_pack *pack = &self->pack;
    if (pack->is_stale)
        TRY(launch_set_bytes(&self->base, pack->index, pack->bytes.length, pack->bytes.data));
    pack->is_stale = false;
    for (size_t i = 0; i < self->buffer_count; i++) {
        buffer_argument *b = &self->buffers[i];
        if (b->is_stale)
            TRY(buffer_set(self, b));
        b->is_stale = false;
    }
    return RIFFLE_OK;
}

static riffle_status launch_run(riffle_kernel *kernel, wait_list wait, cl_event *done)
{
    launch_kernel *self = (launch_kernel *)kernel;
    riffle_context *context = kernel->base.context;
    if (!self->has_work)
        return events_join(context, wait, done);
    TRY(arguments_refresh(self));

    AUTO_EVENT cl_event timed = NULL;
    cl_event *event = done ? done : context->profile ? &timed : NULL;
    TRY_CL(context, clEnqueueNDRangeKernel, context->queue, self->cl, self->dimensions, NULL,
           self->global, self->has_local ? self->local : NULL, wait.count, wait.events, event);
    return event && context->profile ? profile_record(kernel, context->queue, *event) : RIFFLE_OK;
}

riffle_status launch_set_bytes(riffle_kernel *launch, size_t index, size_t size, const void *value)
{
    TRY_CL(launch->base.context, clSetKernelArg, ((launch_kernel *)launch)->cl, index, size, value);
    return RIFFLE_OK;
}

static bool integer_fits(riffle_type type, double value)
{
    double low = type == RIFFLE_UINT32 ? 0 : type == RIFFLE_INT32 ? -0x1p31 : -0x1p63;
    double high = type == RIFFLE_UINT32 ? 0x1p32 : -low;
    return value >= low && value < high && value == floor(value);
}

static riffle_status scalar_set(riffle_kernel *launch, const named_scalar *scalar, double value)
{
    union {
        float f32;
        double f64;
        int32_t i32;
        int64_t i64;
        uint32_t u32;
    } number;

    if (scalar->type == RIFFLE_FLOAT32)
        number.f32 = (float)value;
    else if (scalar->type == RIFFLE_FLOAT64)
        number.f64 = value;
    else if (!integer_fits(scalar->type, value))
        return context_refuse(launch->base.context,
                              "kernel '%s': the scalar '%s' has the type %s, which cannot hold %g",
                              launch->name, scalar->name ? scalar->name : "",
                              type_name(scalar->type), value);
    else if (scalar->type == RIFFLE_INT32)
        number.i32 = (int32_t)value;
    else if (scalar->type == RIFFLE_INT64)
        number.i64 = (int64_t)value;
    else
        number.u32 = (uint32_t)value;

    number_pack *pack = &((launch_kernel *)launch)->pack;
    if (!pack->exists || scalar->index != pack->index)
        return launch_set_bytes(launch, scalar->index, type_size(scalar->type), &number);
    memcpy(pack->bytes.data + scalar->packed_at, &number, type_size(scalar->type));
    pack->is_stale = true;
    return RIFFLE_OK;
}

static riffle_status launch_bind(riffle_kernel *kernel, const char *name, double value, bool *found)
{
    launch_kernel *self = (launch_kernel *)kernel;
    for (size_t i = 0; i < self->scalar_count; i++) {
        named_scalar *scalar = &self->scalars[i];
        if (strcmp(scalar->name, name) != 0)
            continue;
        *found = true;
        if (value != scalar->value || signbit(value) != signbit(scalar->value))
            TRY(scalar_set(kernel, scalar, value));
        scalar->value = value;
    }
    return RIFFLE_OK;
}

/* The driver is told at the next run, so that a swap cannot fail halfway. */
static void launch_swap(riffle_kernel *kernel, buffer_swap *swap)
{
    launch_kernel *self = (launch_kernel *)kernel;
    for (size_t i = 0; i < self->buffer_count; i++)
        self->buffers[i].is_stale |= buffer_swap_apply(swap, &self->buffers[i].memory);
}

static void launch_release(riffle_kernel *kernel)
{
    launch_kernel *self = (launch_kernel *)kernel;
    if (self->cl)
        clReleaseKernel(self->cl);
    for (size_t i = 0; i < self->scalar_count; i++)
        free(self->scalars[i].name);
    free(self->scalars);
    for (size_t i = 0; i < self->buffer_count; i++) {
        tail_release(&self->buffers[i]);
        object_drop(self->buffers[i].memory);
    }
    free(self->buffers);
    text_free(&self->pack.bytes);
}

riffle_status launch_create(riffle_context *context, const launch_desc *desc, riffle_kernel **out)
{
    static const kernel_ops ops = {launch_run, launch_bind, launch_release, launch_swap};
    AUTO_DROP launch_kernel *self = NULL;
    cl_int result;
    TRY(kernel_create(context, sizeof *self, &ops, desc->name, desc->provider, &self));
    self->base.bytes = desc->bytes;
    self->cl = clCreateKernel(desc->program, desc->entry, &result);
    TRY(context_check(context, result, "clCreateKernel"));
    TRY_CL(context, clGetKernelWorkGroupInfo, self->cl, context->device.id,
           CL_KERNEL_WORK_GROUP_SIZE, sizeof self->max_group, &self->max_group, NULL);
    *out = object_keep(self);
    return RIFFLE_OK;
}

riffle_status launch_create_from(riffle_context *context, const char *file, launch_desc desc,
                                 riffle_kernel **out)
{
    AUTO_TEXT text source = {0};
    source_add_preamble(&source, context, 1);
    source_add_library(&source, file);
    TRY(program_build(context, file, &source, NULL, &desc.program));
    return launch_create(context, &desc, out);
}

/* Each argument is aligned as far as its size allows, and at most as a pointer. */
static void argument_count_bytes(launch_kernel *self, size_t size)
{
    size_t alignment = size % sizeof(cl_mem) ? sizeof(cl_uint) : sizeof(cl_mem);
    self->argument_bytes = size_round_up(self->argument_bytes, alignment) + size;
}

void launch_add_bytes(riffle_kernel *launch, size_t size, const void *value)
{
    launch_kernel *self = (launch_kernel *)launch;
    argument_count_bytes(self, value ? size : sizeof(cl_mem));
    if (self->status == RIFFLE_OK)
        self->status = launch_set_bytes(launch, self->argument_count++, size, value);
}

static riffle_status buffer_add(launch_kernel *self, buffer *memory, size_t offset)
{
    argument_count_bytes(self, sizeof(cl_mem));
    TRY(memory_grow(self->base.base.context, self->buffer_count, sizeof *self->buffers,
                    &self->buffers));
    buffer_argument *b = &self->buffers[self->buffer_count++];
    *b = (buffer_argument){object_keep(memory), offset, .index = self->argument_count++};
    return buffer_set(self, b);
}

void launch_add_tail(riffle_kernel *launch, buffer *memory, size_t offset)
{
    launch_kernel *self = (launch_kernel *)launch;
    if (self->status == RIFFLE_OK)
        self->status = buffer_add(self, memory, offset);
}

void launch_add_buffer(riffle_kernel *launch, buffer *memory)
{
    if (memory)
        launch_add_tail(launch, memory, 0);
    else
        launch_add_bytes(launch, sizeof(cl_mem), &(cl_mem){NULL});
}

void launch_add_pack(riffle_kernel *launch)
{
    launch_kernel *self = (launch_kernel *)launch;
    self->pack = (number_pack){.index = self->argument_count++, .exists = true, .is_stale = true};
    argument_count_bytes(self, 0);
}

static void pack_align(number_pack *pack, size_t alignment)
{
    static const char padding[sizeof(cl_ulong)];
    size_t length = pack->bytes.length;
    text_add_bytes(&pack->bytes, padding, size_round_up(length, alignment) - length);
}

static void number_add(riffle_kernel *launch, size_t size, const void *value)
{
    number_pack *pack = &((launch_kernel *)launch)->pack;
    if (!pack->exists) {
        launch_add_bytes(launch, size, value);
        return;
    }
    pack_align(pack, size);
    text_add_bytes(&pack->bytes, value, size);
}

void launch_add_long(riffle_kernel *launch, int64_t value)
{
    number_add(launch, sizeof value, &value);
}

void launch_add_matrix(riffle_kernel *launch, const riffle_matrix *matrix)
{
    static const riffle_matrix absent = {0};
    const riffle_matrix *m = matrix ? matrix : &absent;
    cl_uint points = m->block_points, lane = m->first_lane;
    launch_add_buffer(launch, m->buffer);
    launch_add_long(launch, (int64_t)m->offset);
    launch_add_long(launch, (int64_t)m->leading_dimension);
    number_add(launch, sizeof points, &points);
    number_add(launch, sizeof lane, &lane);
}

static riffle_status scalar_add(launch_kernel *self, const char *name, riffle_type type,
                                double value)
{
    riffle_context *context = self->base.base.context;
    named_scalar scalar = {.type = type, .value = value};
    TRY(type_resolve(context, &scalar.type));
    size_t size = type_size(scalar.type);
    if (self->pack.exists) {
        number_add(&self->base, size, &(cl_ulong){0});
        TRY(text_check(context, &self->pack.bytes));
        scalar.index = self->pack.index;
        scalar.packed_at = self->pack.bytes.length - size;
    } else {
        scalar.index = self->argument_count++;
        argument_count_bytes(self, size);
    }
    if (name) {
        TRY(memory_grow(context, self->scalar_count, sizeof scalar, &self->scalars));
        TRY(memory_copy_string(context, name, &scalar.name));
        self->scalars[self->scalar_count++] = scalar;
    }
    return scalar_set(&self->base, &scalar, value);
}

void launch_add_scalar(riffle_kernel *launch, const char *name, riffle_type type, double value)
{
    launch_kernel *self = (launch_kernel *)launch;
    if (self->status == RIFFLE_OK)
        self->status = scalar_add(self, name, type, value);
}

size_t launch_max_group(const riffle_kernel *launch)
{
    return ((const launch_kernel *)launch)->max_group;
}

riffle_status launch_set_size(riffle_kernel *launch, size_t dimensions, const size_t *global,
                              const size_t *local)
{
    launch_kernel *self = (launch_kernel *)launch;
    riffle_context *context = launch->base.context;
    TRY(self->status);
    if (self->pack.exists)
        pack_align(&self->pack, sizeof(cl_ulong));
    TRY(text_check(context, &self->pack.bytes));
    size_t bytes = self->argument_bytes + self->pack.bytes.length;
    if (bytes > context->device.parameter_bytes)
        return context_decline(context,
                               "kernel '%s' has %zu bytes of arguments, but the device takes %zu",
                               launch->name, bytes, context->device.parameter_bytes);
    self->dimensions = dimensions;
    self->has_local = local;
    self->has_work = true;
    for (size_t i = 0; i < dimensions; i++) {
        self->local[i] = local ? local[i] : 1;
        self->global[i] = size_round_up(global[i], self->local[i]);
        self->has_work &= global[i] != 0;
    }
    return arguments_refresh(self);
}

/* PoCL compiles a kernel again for each size of group, so the size ignores the items. */
riffle_status launch_set_planes(riffle_kernel *launch, size_t items, size_t vars)
{
    const riffle_context *context = launch->base.context;
    size_t group = size_min(context->is_cpu ? 128 : 256,
                            size_min(launch_max_group(launch), context->device.max_group));
    return launch_set_size(launch, 2, (size_t[]){items, vars}, (size_t[]){group, 1});
}

riffle_status launch_set_items(riffle_kernel *launch, size_t items)
{
    return launch_set_planes(launch, items, 1);
}
