/* The list builder's device code; see kernels/backend/lists.cl. */
#include "opencl/toolkit/builder.h"

#include "codegen/body.h"
#include "opencl/source.h"

static void add_opening(text *t, const arguments *args)
{
    arguments_add_opening(t, args);
    text_add(t, "const ulong rf_p = 0, rf_e = get_global_id(0), rf_item = rf_e;\n"
                "if (rf_e >= rf_elements)\nreturn;\nconst long i = rf_e;\n");
}

static void add_body(text *t, const riffle_builder *b, const riffle_builder_desc *desc,
                     const arguments *args, bool writes)
{
    for (size_t n = 0; n < b->list_count; n++) {
        const list *l = &b->lists[n];
        text_add(t, "#define rf_append_%s(value) ", l->name);
        if (writes ? l->owner != NULL : l->owner == l)
            text_add(t, "%s(%zu, value)\n", writes ? "RF_WRITE" : "RF_COUNT", n);
        else
            text_add(t, "RF_SKIP(value)\n");
    }
    arguments_add_loads(t, args);
    body_add(t, &desc->body, &desc->code, CONTINUE_ENDS_BODY);
    arguments_add_stores(t, args);
    for (size_t n = 0; n < b->list_count; n++)
        text_add(t, "#undef rf_append_%s\n", b->lists[n].name);
}

static void add_count(text *t, const riffle_builder *b, const riffle_builder_desc *desc,
                      const arguments *args)
{
    text_add(t, "kernel void rf_count(");
    for (size_t n = 0; n < b->list_count; n++)
        if (b->lists[n].counts)
            text_add(t, "global uint *rf_counts%zu,\n", n);
    add_opening(t, args);
    for (size_t n = 0; n < b->list_count; n++)
        if (b->lists[n].counts)
            text_add(t, "uint rf_next%zu = 0;\n", n);
    add_body(t, b, desc, args, false);
    for (size_t n = 0; n < b->list_count; n++)
        if (b->lists[n].counts)
            text_add(t, "rf_counts%zu[rf_e] = rf_next%zu;\n", n, n);
    text_add(t, "}\n\n");
}

static void add_write(text *t, const riffle_builder *b, const riffle_builder_desc *desc,
                      const arguments *args)
{
    text_add(t, "kernel void rf_write(");
    for (size_t n = 0; n < b->list_count; n++)
        text_add(t, "RF_OUTPUTS(%zu, %s),\n", n, type_name(b->lists[n].type));
    for (size_t n = 0; n < b->list_count; n++)
        if (b->lists[n].counts)
            text_add(t, "RF_SUMS(%zu),\n", n);
    text_add(t, "global int *rf_fault, ");
    add_opening(t, args);

    for (size_t n = 0; n < b->list_count; n++) {
        if (b->lists[n].owner)
            text_add(t, "RF_OPEN_ROW(%zu, %td);\n", n, b->lists[n].owner - b->lists);
        if (b->lists[n].counts)
            text_add(t, "RF_PLACE_%sROW(%zu);\n", b->lists[n].ranks ? "KEPT_" : "", n);
    }
    add_body(t, b, desc, args, true);
    for (size_t n = 0; n < b->list_count; n++)
        if (b->lists[n].owner)
            text_add(t, "RF_CLOSE_ROW(%zu);\n", n);
    text_add(t, "}\n");
}

void builder_write_source(text *t, const riffle_builder *b, const riffle_builder_desc *desc,
                          const arguments *args)
{
    source_add_preamble(t, b->base.context, 1);
    text_add(t, "#define RF_INDEX %s\n", type_name(b->index_type));
    source_add_library(t, "lists.cl");
    arguments_add_library(t, args);
    source_add_user(t, &desc->code.prelude, &desc->code);
    add_count(t, b, desc, args);
    add_write(t, b, desc, args);
}
