#include "opencl/program.h"

#include "opencl/build_log.h"
#include "opencl/cache.h"
#include "opencl/dump.h"
#include "opencl/source.h"
#include "opencl/turn.h"

#include <stdlib.h>
#include <string.h>

typedef struct program {
    struct program *next;
    cache_key key;
    cl_program cl;
    bool worth_storing;
} program;

static cl_program binary_load(riffle_context *context, cache_key key, const char *options)
{
    size_t size;
    AUTO_FREE unsigned char *binary = cache_load(context, key, &size);
    const unsigned char *binaries[] = {binary};
    if (!binary)
        return NULL;

    cl_program cl =
        clCreateProgramWithBinary(context->cl, 1, &context->device.id, &size, binaries, NULL, NULL);
    if (cl && clBuildProgram(cl, 1, &context->device.id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(cl);
        return NULL;
    }
    return cl;
}

static void binary_store(riffle_context *context, const program *p)
{
    AUTO_TURN turn mine = turn_take(context, p->key);
    size_t size = 0;
    if (clGetProgramInfo(p->cl, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) || !size)
        return;
    AUTO_FREE unsigned char *binary = malloc(size);
    if (binary && !clGetProgramInfo(p->cl, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        cache_store(context, p->key, binary, size);
}

static riffle_status build_explain(riffle_context *context, const char *name, const char *source,
                                   cl_program cl)
{
    size_t size;
    AUTO_FREE char *log = NULL;
    cl_device_id id = context->device.id;
    TRY_CL(context, clGetProgramBuildInfo, cl, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    TRY(memory_allocate(context, size + 1, 1, &log));
    TRY_CL(context, clGetProgramBuildInfo, cl, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);

    for (size = strlen(log); size && strchr(" \n", log[size - 1]);)
        log[--size] = '\0';
    AUTO_TEXT text placed = {0};
    build_log_place(&placed, log, source);
    TRY(text_check(context, &placed));
    return context_fail(context, RIFFLE_ERROR_BUILD, "kernel '%s' does not compile:\n%s", name,
                        text_string(&placed));
}

static riffle_status source_compile(riffle_context *context, const char *name, const char *source,
                                    const char *options, cl_program *out)
{
    cl_int result;
    cl_program cl = clCreateProgramWithSource(context->cl, 1, &source, NULL, &result);
    TRY(context_check(context, result, "clCreateProgramWithSource"));

    result = clBuildProgram(cl, 1, &context->device.id, options, NULL, NULL);
    if (result == CL_SUCCESS) {
        *out = cl;
        return RIFFLE_OK;
    }
    riffle_status status = result == CL_BUILD_PROGRAM_FAILURE || result == CL_INVALID_BUILD_OPTIONS
                               ? build_explain(context, name, source, cl)
                               : context_check(context, result, "clBuildProgram");
    clReleaseProgram(cl);
    return status;
}

static program *program_find(const riffle_context *context, cache_key key)
{
    program *p = context->programs;
    while (p && !cache_key_equal(p->key, key))
        p = p->next;
    return p;
}

riffle_status program_build(riffle_context *context, const char *name, const text *source,
                            const char *options, cl_program *out)
{
    /* Without -w, PoCL's compiler prints a count of its warnings. */
    AUTO_TEXT text all = {0};
    text_add(&all, "-cl-std=CL1.2 -cl-mad-enable -w%s%s%s",
             context->real == RIFFLE_FLOAT32 ? " -cl-single-precision-constant" : "",
             options ? " " : "", options ? options : "");
    TRY(text_check(context, &all));
    TRY(text_check(context, source));

    cache_key key = cache_key_mix(cache_key_start(context, "program"), all.data, all.length);
    key = cache_key_mix(key, text_string(source), source->length);
    /* The key cannot tell when a file has changed. */
    bool keyed = !source_includes_files(text_string(source));
    const program *known = keyed ? program_find(context, key) : NULL;
    if (known) {
        *out = known->cl;
        return RIFFLE_OK;
    }

    AUTO_FREE program *p = NULL;
    TRY(dump_source(context, name, (uint32_t)key.low, text_string(source)));
    TRY(memory_allocate(context, 1, sizeof *p, &p));
    AUTO_TURN turn mine = turn_take(context, key);
    *p = (program){.next = context->programs, .key = key};
    p->cl = keyed ? binary_load(context, key, all.data) : NULL;
    p->worth_storing = keyed && !p->cl;
    if (!p->cl)
        TRY(source_compile(context, name, text_string(source), all.data, &p->cl));

    *out = p->cl;
    context->programs = p;
    p = NULL;
    return RIFFLE_OK;
}

/* PoCL compiles further at each kernel's first launch, so binaries are worth most at the end. */
void programs_release(riffle_context *context)
{
    while (context->programs) {
        program *p = context->programs;
        context->programs = p->next;
        if (p->worth_storing && context->settings.cache)
            binary_store(context, p);
        clReleaseProgram(p->cl);
        free(p);
    }
}
