/* How a plan becomes one kernel. Stages are cut into phases, each a single loop over the points of
 * a space. Within a phase a field lives in registers; between phases it lives on chip. */
#ifndef CODEGEN_SCHEDULE_H
#define CODEGEN_SCHEDULE_H

#include "codegen/terms.h"

/* What a phase does with a field. */
enum {
    ROLE_HELD = 1,        /* has it in registers */
    ROLE_WRITES = 2,      /* changes it */
    ROLE_OPERAND = 4,     /* an operator or a reduction reads all its points, on chip */
    ROLE_FROM_MATRIX = 8, /* where the registers are filled from, */
    ROLE_FROM_CHIP = 16,  /* if anywhere */
    ROLE_TO_MATRIX = 32,  /* where they are saved to, */
    ROLE_TO_CHIP = 64,    /* if anywhere */
    ROLE_PRODUCT = 128,   /* the group leaves a product on chip for it, ahead of the loop */
    ROLE_OWN_IN = 256,    /* no other point needs what it takes from the chip, */
    ROLE_OWN_OUT = 512    /* or what it leaves there */
};

/* A phase with no stages only brings operands on chip. */
typedef struct {
    size_t space;
    size_t first_stage, stage_count;
    const plan_loop *loop; /* of its stages, or NULL */
    uint16_t *roles;       /* by field */
} phase;

typedef struct {
    const element_plan *plan;
    const term_list *terms;
    size_t phase_count;
    phase *phases;
    uint16_t *all_roles;
} schedule;

/* With `stages`, what the points of an element share comes on chip at the start. Free the schedule,
 * which starts zeroed, whether or not this succeeds. */
riffle_status schedule_create(const element_plan *plan, const term_list *terms, bool stages,
                              schedule *out);
void schedule_free(schedule *s);

/* Whether a phase is the first of a loop; and the last phase of the loop that it is in. */
bool phase_starts_loop(const schedule *s, const phase *p);
const phase *phase_at_loop_end(const schedule *s, const phase *p);

#endif
