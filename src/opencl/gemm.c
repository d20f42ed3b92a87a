#include "opencl/gemm.h"

#include "opencl/matrix.h"
#include "opencl/profile.h"
#include "opencl/turn.h"

#include <clblast_c.h>
#include <pthread.h>

/* CLBlast's caches belong to the process, and crash if two threads fill them at once. */
static pthread_mutex_t clblast_lock = PTHREAD_MUTEX_INITIALIZER;

typedef struct {
    riffle_kernel base;
    gemm_desc desc;
    cl_mem temporary; /* for large products, which CLBlast would otherwise allocate at each call */
} gemm_kernel;

#define GEMM_LAYOUT CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeNo
#define GEMM_PLACE(x) (x).offset, (x).leading_dimension
#define GEMM_OPERAND(x) (x).memory->cl, GEMM_PLACE(x)

static riffle_status clblast_check(riffle_context *context, CLBlastStatusCode result)
{
    return context_check(context, result, "within CLBlast");
}

static riffle_status gemm_call(riffle_context *context, const gemm_desc *d, cl_mem temporary,
                               cl_command_queue queue, cl_event *done)
{
    CLBlastStatusCode result;
    pthread_mutex_lock(&clblast_lock);
    if (context->real == RIFFLE_FLOAT64)
        result = CLBlastDgemmWithTempBuffer(GEMM_LAYOUT, d->m, d->n, d->k, d->alpha,
                                            GEMM_OPERAND(d->a), GEMM_OPERAND(d->b), d->beta,
                                            GEMM_OPERAND(d->c), &queue, done, temporary);
    else
        result = CLBlastSgemmWithTempBuffer(GEMM_LAYOUT, d->m, d->n, d->k, (float)d->alpha,
                                            GEMM_OPERAND(d->a), GEMM_OPERAND(d->b), (float)d->beta,
                                            GEMM_OPERAND(d->c), &queue, done, temporary);
    pthread_mutex_unlock(&clblast_lock);
    return clblast_check(context, result);
}

static riffle_status temporary_size(riffle_context *context, const gemm_desc *d, size_t *bytes)
{
    pthread_mutex_lock(&clblast_lock);
    CLBlastStatusCode result =
        (context->real == RIFFLE_FLOAT64 ? CLBlastDGemmTempBufferSize : CLBlastSGemmTempBufferSize)(
            GEMM_LAYOUT, d->m, d->n, d->k, GEMM_PLACE(d->a), GEMM_PLACE(d->b), GEMM_PLACE(d->c),
            &context->setup_queue, bytes);
    pthread_mutex_unlock(&clblast_lock);
    return clblast_check(context, result);
}

/* The first call compiles for seconds, which must not happen in a run. It also shows whether
 * CLBlast suits the device at all; if not, another provider may take the product. */
static riffle_status clblast_start(riffle_context *context)
{
    if (context->clblast == CLBLAST_READY)
        return RIFFLE_OK;
    if (context->clblast == CLBLAST_UNFIT)
        return context_decline(context, "CLBlast does not run on this device");

    AUTO_DROP buffer *numbers = NULL;
    TRY(buffer_create(context, 3 * sizeof(double), NULL, &numbers));
    gemm_desc tiny = {1, 1, 1, 1, 0, {numbers, 0, 1}, {numbers, 1, 1}, {numbers, 2, 1}};
    context->clblast = CLBLAST_CALLED;
    AUTO_TURN turn mine = turn_take(context, cache_key_start(context, "clblast"));
    riffle_status status = gemm_call(context, &tiny, NULL, context->setup_queue, NULL);
    if (status == RIFFLE_ERROR_DEVICE) {
        context->clblast = CLBLAST_UNFIT;
        return context_decline(context, "CLBlast does not run on this device: %s",
                               context_error(context));
    }
    TRY(status);
    TRY_CL(context, clFinish, context->setup_queue);
    context->clblast = CLBLAST_READY;
    return RIFFLE_OK;
}

static riffle_status gemm_run(riffle_kernel *kernel, wait_list wait, cl_event *done)
{
    gemm_kernel *self = (gemm_kernel *)kernel;
    riffle_context *context = kernel->base.context;

    /* CLBlast takes no wait list. */
    if (wait.count)
        TRY_CL(context, clEnqueueBarrierWithWaitList, context->queue, wait.count, wait.events,
               NULL);

    AUTO_EVENT cl_event timed = NULL;
    cl_event *event = done ? done : context->profile ? &timed : NULL;
    TRY(gemm_call(context, &self->desc, self->temporary, context->queue, event));
    return event && context->profile ? profile_record(kernel, context->queue, *event) : RIFFLE_OK;
}

riffle_status gemm_create(riffle_context *context, const gemm_desc *desc, riffle_kernel **out)
{
    static const kernel_ops ops = {.run = gemm_run};
    AUTO_DROP gemm_kernel *self = NULL;
    AUTO_DROP buffer *temporary = NULL;
    size_t bytes = 0;
    TRY(clblast_start(context));
    TRY(temporary_size(context, desc, &bytes));
    if (bytes)
        TRY(buffer_borrow(context, desc, bytes, &temporary));
    buffer_end_borrowing(context, desc);

    TRY(kernel_create(context, sizeof *self, &ops, "product", "clblast", &self));
    self->desc = *desc;
    self->temporary = temporary ? temporary->cl : NULL;
    self->base.bytes =
        (desc->m * desc->k + (desc->k + desc->m * (1 + (desc->beta != 0))) * desc->n) *
        type_size(context->real);
    buffer *held[] = {desc->a.memory, desc->b.memory, desc->c.memory, temporary};
    for (size_t i = 0; i < COUNT(held); i++)
        TRY(object_hold(self, held[i]));
    *out = object_keep(self);
    return RIFFLE_OK;
}

void gemm_release(riffle_context *context)
{
    if (context->clblast == CLBLAST_UNUSED)
        return;
    pthread_mutex_lock(&clblast_lock);
    CLBlastClearCache();
    pthread_mutex_unlock(&clblast_lock);
}
