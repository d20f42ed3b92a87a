#include "opencl/pointwise.h"

#include "opencl/launch.h"
#include "opencl/program.h"
#include "opencl/source.h"

/* A CPU's work-item loops over many entries. With one each, PoCL would give every work-item of a
 * group its own copy of a body's arrays, which overflows the cache or the stack. */
enum { CPU_RUN = 128 };

static void kernel_write(text *t, const riffle_pointwise_desc *desc, const arguments *a,
                         const riffle_faces *faces)
{
    source_add_preamble(t, a->context, 1);
    source_add_user(t, &desc->code.prelude, &desc->code);

    text_add(t, "\nkernel void rf_pointwise(ulong rf_elements");
    if (faces)
        text_add(t, ",\nglobal const rf_link *rf_links, global const rf_face_point *rf_points");
    arguments_add_parameters(t, a);
    text_add(t, ")\n{\n");

    text_add(t,
             "for (uint rf_k = 0; rf_k < %1$d; rf_k++) {\n"
             "const ulong rf_item = get_global_id(0) * %1$d + rf_k;\n",
             a->context->is_cpu ? CPU_RUN : 1);
    text_add(t, "const ulong rf_p = RF_POINT(rf_item, %zu);\n", desc->points);
    text_add(t, "const ulong rf_e = RF_ELEMENT(rf_item, %zu);\n", desc->points);
    text_add(t, "if (rf_e >= rf_elements)\ncontinue;\n");
    if (faces)
        text_add(t,
                 "const int rf_face = rf_points[rf_p].face;\n"
                 "if (rf_links[rf_e * %zu + rf_face].offset < 0)\ncontinue;\n",
                 faces->face_count);

    arguments_add_loads(t, a);
    text_add(t, "{\n");
    source_add_user(t, &desc->body, &desc->code);
    text_add(t, "}\n");
    arguments_add_stores(t, a);
    text_add(t, "}\n}\n");
}

riffle_status pointwise_build(riffle_context *context, const riffle_pointwise_desc *desc,
                              const argument_extra *extras, riffle_faces *faces,
                              riffle_kernel **out)
{
    arguments a = {context, desc->points, desc->elements, desc->arg_count, desc->args, extras};
    launch_desc launch = {.name = desc->name,
                          .provider = "pointwise",
                          .bytes = arguments_bytes(&a),
                          .entry = "rf_pointwise"};
    AUTO_TEXT text source = {0};
    kernel_write(&source, desc, &a, faces);
    TRY(program_build(context, desc->name, &source, NULL, &launch.program));

    AUTO_DROP riffle_kernel *kernel = NULL;
    TRY(launch_create(context, &launch, &kernel));
    launch_add_long(kernel, (int64_t)desc->elements);
    if (faces) {
        launch_add_buffer(kernel, faces->link_buffer);
        launch_add_buffer(kernel, faces->point_buffer);
    }
    arguments_pass(kernel, &a);
    size_t items = size_round_up(desc->elements, context->lanes) * desc->points;
    if (context->is_cpu)
        TRY(launch_set_size(kernel, 1, (size_t[]){size_divide_up(items, CPU_RUN)}, (size_t[]){1}));
    else
        TRY(launch_set_items(kernel, items));
    *out = object_keep(kernel);
    return RIFFLE_OK;
}

riffle_status pointwise_create(riffle_context *context, const riffle_pointwise_desc *desc,
                               riffle_kernel **out)
{
    riffle_pointwise_desc d;
    TRY(slot_begin(context, out));
    TRY(descriptor_read(context, "the pointwise descriptor", desc, &d, sizeof d));
    d.name = d.name ? d.name : "pointwise";
    d.points = size_max(d.points, 1);
    if (!d.body.text)
        return context_refuse(context, "kernel '%s' has no body", d.name);

    arguments a = {context, d.points, d.elements, d.arg_count, d.args, NULL};
    TRY(arguments_check(&a, d.name));
    TRY(source_check_code(context, &d.code));
    return pointwise_build(context, &d, NULL, NULL, out);
}
