/* Loops of stages on both paths, against element_model.c. */
#include "opencl/element_model.h"

#include <math.h>
#include <stdlib.h>

enum { START, WANTED, X, STEP, LEFT, CHANGE, MOST };

static void start_body(model_point f, double s)
{
    f[X][0] = s * f[START][0];
    f[STEP][0] = f[START][0] / 4;
}

static void count_body(model_point f, double s)
{
    (void)s;
    f[LEFT][0] = fmax(floor(7 * f[WANTED][0]), 0);
}

static void advance_body(model_point f, double s)
{
    if (f[LEFT][0] > 0)
        f[X][0] = s * f[X][0] + f[STEP][0] * (f[CHANGE][0] - f[MOST][0]) / 4;
}

static void count_down_body(model_point f, double s)
{
    (void)s;
    f[LEFT][0] = fmax(f[LEFT][0] - 1, 0);
}

static void end_body(model_point f, double s)
{
    (void)s;
    f[START][0] = f[X][0];
}

/* Elements want from none to six turns. The first loop has four, and the second gives one more. */
static model *loops_new(rig *r, size_t elements, size_t points, bool lanewise)
{
    static const char advance[] =
        "x[0] = left[0] > 0 ? s * x[0] + step[0] * (change[0] - most[0]) / 4 : x[0];";
    model *m = model_new(r, elements, lanewise);
    size_t volume = model_space(m, points), one = model_space(m, 1);
    stored(m, "start", volume, 1);
    stored(m, "wanted", one, 1);
    temporary(m, "x", volume, 1);
    temporary(m, "step", volume, 1);
    temporary(m, "left", one, 1);
    temporary(m, "change", volume, 1);
    temporary(m, "most", one, 1);

    model_add_body(m, "wanted", "left", "left[0] = fmax(floor(7 * wanted[0]), 0);", count_body);
    model_add_body(m, "start", "x, step", "x[0] = s * start[0]; step[0] = start[0] / 4;",
                   start_body);
    for (int second = 0; second < 2; second++) {
        model_add_operator(m, RIFFLE_STAGE_APPLY, "x", "change", 1, 1, OPERATOR_DENSE);
        model_add(m, RIFFLE_STAGE_MAX, "change", "most");
        model_add_body(m, "x, step, change, most, left", "x", advance, advance_body);
        if (!second)
            model_add_body(m, "left", "left", "left[0] = fmax(left[0] - 1, 0);", count_down_body);
        model_add_loop(m, second ? 3 : 4, "left", second ? 1 : 4);
    }
    model_add_body(m, "x", "start", "start[0] = x[0];", end_body);
    return m;
}

static void loops_take_the_turns_that_each_element_needs(void **state)
{
    model_check(loops_new(*state, 7, 3, false));
    model_check(loops_new(*state, 67, 23, true));
}

enum { INSIDE, TRACE, FRESH, CARRIED, TURNS };

static void three_turns_body(model_point f, double s)
{
    (void)s;
    f[TURNS][0] = 3;
}

static void one_less_body(model_point f, double s)
{
    (void)s;
    f[TURNS][0]--;
}

static void carry_body(model_point f, double s)
{
    f[CARRIED][0] = s * f[CARRIED][0] - f[FRESH][0];
}

static void keep_body(model_point f, double s)
{
    f[TRACE][0] = s * f[CARRIED][0] + f[FRESH][0];
}

/* Every turn is needed. The last loop ends the kernel. */
static void loops_carry_values_on_faces(void **state)
{
    model *m = model_new(*state, 17, true);
    size_t volume = model_space(m, 20), faces = model_faces(m, 3, (size_t[]){6, 4, 7}, true);
    stored(m, "u", volume, 1);
    stored(m, "trace", faces, 1);
    temporary(m, "fresh", faces, 1);
    temporary(m, "carried", faces, 1);
    temporary(m, "turns", model_space(m, 1), 1);
    temporary(m, "unread", volume, 1);

    model_add_body(m, NULL, "turns", "turns[0] = 3;", three_turns_body);
    model_add(m, RIFFLE_STAGE_GATHER, NULL, "carried");
    model_add(m, RIFFLE_STAGE_GATHER, NULL, "fresh");
    model_add_operator(m, RIFFLE_STAGE_APPLY, "u", "fresh", 1, 1, OPERATOR_DENSE);
    model_add_operator(m, RIFFLE_STAGE_APPLY, "fresh", "unread", 1, 1, OPERATOR_DENSE);
    model_add_body(m, "carried, fresh", "carried", "carried[0] = s * carried[0] - fresh[0];",
                   carry_body);
    model_add_body(m, "turns", "turns", "turns[0] -= 1;", one_less_body);
    model_add_loop(m, 4, "turns", 1);
    model_add_operator(m, RIFFLE_STAGE_APPLY_ADD, "u", "carried", 1, 1, OPERATOR_DENSE);
    model_add_loop(m, 1, "turns", 3);
    model_add_body(m, "carried, fresh", "trace", "trace[0] = s * carried[0] + fresh[0];",
                   keep_body);
    model_add(m, RIFFLE_STAGE_GATHER, NULL, "fresh");
    model_add_loop(m, 1, "turns", 2);
    model_check(m);
}

static void senseless_loops_are_refused(void **state)
{
    rig *r = *state;
    riffle_kernel *kernel;
    model *m = loops_new(r, 3, 3, false);
    assert_broken(m->desc.loops = NULL, "counted but NULL");
    assert_broken(m->loops[1].first_stage--, "loop 1: it needs stages of its own");
    assert_broken(m->loops[1].stage_count = SIZE_MAX, "stages of its own");
    assert_broken(m->loops[0].turns = 0, "turns");
    assert_broken(m->loops[0].condition = NULL, "its condition");
    assert_broken(m->loops[0].condition = "x", "its condition");
    assert_broken(m->loops[0].condition = "wanted", "its condition");
    assert_broken(m->loops[0].condition = "most", "'most' is read before");
    assert_broken(m->loops[1].stage_count++, "'start', which is not a temporary");
    assert_broken(m->stages[9].in = "change", "'change' is read before");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_take_the_turns_that_each_element_needs),
        cmocka_unit_test(loops_carry_values_on_faces),
        cmocka_unit_test(senseless_loops_are_refused),
    };
    unsetenv("RIFFLE_FUSION");
    return rig_run_tests(tests, "fusion=off gemm=generated") +
               rig_run_tests(tests, "fusion=require") !=
           0;
}
