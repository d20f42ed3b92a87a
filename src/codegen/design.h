/* The generator's one door: a plan, a target and an approach in, and a kernel's source and tables
 * out. emit.h lists the kernel's parameters. */
#ifndef CODEGEN_DESIGN_H
#define CODEGEN_DESIGN_H

#include "codegen/emit.h"
#include "codegen/reductions.h"

typedef struct {
    const element_plan *plan; /* as given, or that of `split` */
    split_plan split;
    term_list terms;
    stride_rule *rules;
    schedule schedule;
    group_shape group;
    table_set tables;
    text source;
} design;

/* The design points to what it is given. Declines an element whose temporaries do not fit on chip.
 * Free the design, which starts zeroed, whether or not this succeeds. */
riffle_status design_create(const element_plan *plan, const target *device, const approach *how,
                            design *out);
void design_free(design *d);
#define AUTO_DESIGN __attribute__((cleanup(design_free)))

#endif
