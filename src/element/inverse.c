/* Gauss-Newton steps towards the element's nearest point. Plain Newton fails in a thin curved
 * element, where a small error along it looks like thousands of thicknesses across it. So steps
 * stay inside the shape, and are damped by their own physical length (after Levenberg and
 * Marquardt), which holds the thin direction still until the others are right. */
#include "element/inverse.h"

#include "element/vector.h"

#include <float.h>
#include <math.h>

enum { MOST_STEPS = 40 };

static const double inside_tolerance = 1e-6;

struct inverse_map {
    const shape_info *shape;
    basis *nodal;
    double origin[3]; /* the first node, so that distance from the true origin costs no digits */
    double size;
    dense *nodes, *coefficients; /* from `origin` */
};

inverse_map *inverse_map_new(basis_family family, int node_order)
{
    inverse_map *map = g_new(inverse_map, 1);
    *map = (inverse_map){shape_get(basis_shape(family)),
                         .nodal = basis_new_equispaced(family, node_order)};
    map->nodes = dense_new(map->nodal->count, map->shape->dims);
    return map;
}

void inverse_map_free(inverse_map *map)
{
    if (!map)
        return;
    basis_free(map->nodal);
    dense_free(map->nodes);
    dense_free(map->coefficients);
    g_free(map);
}

void inverse_map_load(inverse_map *map, const double *nodes)
{
    int dims = map->shape->dims;
    map->size = 0;
    for (int axis = 0; axis < dims; axis++)
        map->origin[axis] = nodes[axis];
    for (int i = 0; i < map->nodal->count * dims; i++) {
        map->nodes->values[i] = nodes[i] - nodes[i % dims];
        map->size = MAX(map->size, fabs(map->nodes->values[i]));
    }
    dense_free(map->coefficients);
    map->coefficients = dense_multiply(map->nodal->inverse, map->nodes);
}

/* The map's linear part about a reference point. */
typedef struct {
    const shape_info *shape;
    vector reference, gap, tangents[3];
    double damping; /* the physical length that a unit step in the reference shape counts for */
} linear_model;

/* Takes over a row of modes. */
static vector sum_modes(const inverse_map *map, dense *modes)
{
    vector sum = {{0}};
    for (int m = 0; m < modes->cols; m++)
        sum = vector_plus(sum, modes->values[m],
                          vector_of(DENSE_ROW(map->coefficients, m), map->shape->dims));
    dense_free(modes);
    return sum;
}

static linear_model linearise(const inverse_map *map, vector reference, vector target)
{
    const basis *nodal = map->nodal;
    g_autoptr(dense) at = dense_from(1, map->shape->dims, reference.at);
    vector position = sum_modes(map, basis_modes_at(nodal->family, nodal->order, at));
    linear_model model = {map->shape, reference, .gap = vector_plus(target, -1, position)};
    for (int axis = 0; axis < map->shape->dims; axis++)
        model.tangents[axis] =
            sum_modes(map, basis_mode_derivatives_at(nodal->family, nodal->order, at, axis));
    return model;
}

static vector physical_step(const linear_model *model, vector step)
{
    vector sum = {{0}};
    for (int axis = 0; axis < 3; axis++)
        sum = vector_plus(sum, step.at[axis], model->tangents[axis]);
    return sum;
}

/* The steps that end in the plane of each of some faces. */
typedef struct {
    unsigned faces; /* a bit for each */
    int count;
    vector start, directions[3];
} step_space;

static step_space all_steps(int dims)
{
    return (step_space){.count = dims, .directions = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
}

/* Least squares by Gram-Schmidt, since the normal equations would square the aspect ratio. */
static vector best_step_in(const linear_model *model, step_space space)
{
    double weight = model->damping * model->damping;
    vector step = space.start, moves[3], *directions = space.directions;
    vector gap = vector_plus(model->gap, -1, physical_step(model, step));
    for (int i = 0; i < space.count; i++)
        moves[i] = physical_step(model, directions[i]);

    for (int i = 0; i < space.count; i++) {
        double square =
            vector_dot(moves[i], moves[i]) + weight * vector_dot(directions[i], directions[i]);
        if (!(square > 0))
            continue;
        double along =
            (vector_dot(moves[i], gap) - weight * vector_dot(directions[i], step)) / square;
        step = vector_plus(step, along, directions[i]);
        gap = vector_plus(gap, -along, moves[i]);
        for (int j = i + 1; j < space.count; j++) {
            double shared = (vector_dot(moves[i], moves[j]) +
                             weight * vector_dot(directions[i], directions[j])) /
                            square;
            moves[j] = vector_plus(moves[j], -shared, moves[i]);
            directions[j] = vector_plus(directions[j], -shared, directions[i]);
        }
    }
    return step;
}

static double height_above(const linear_model *model, int index, vector step)
{
    const shape_face *face = &model->shape->faces[index];
    vector corner = vector_of(model->shape->corners[face->corners[0]], 3);
    return vector_dot(vector_of(face->normal, 3),
                      vector_plus(vector_plus(model->reference, -1, corner), 1, step));
}

/* Keeps the steps that also end on a face. False if the space runs parallel to it. */
static bool restrict_to_face(const linear_model *model, int face, step_space *space)
{
    vector normal = vector_of(model->shape->faces[face].normal, 3), *directions = space->directions;
    int steepest = 0;
    for (int i = 1; i < space->count; i++)
        if (fabs(vector_dot(normal, directions[i])) >
            fabs(vector_dot(normal, directions[steepest])))
            steepest = i;
    vector pivot = directions[steepest];
    double slope = vector_dot(normal, pivot);
    if (space->count == 0 || fabs(slope) < 1e-9)
        return false;

    space->faces |= 1U << face;
    space->start =
        vector_plus(space->start, -height_above(model, face, space->start) / slope, pivot);
    directions[steepest] = directions[--space->count];
    for (int i = 0; i < space->count; i++)
        directions[i] =
            vector_plus(directions[i], -vector_dot(normal, directions[i]) / slope, pivot);
    return true;
}

typedef struct {
    vector step;
    double cost; /* less that of standing still; infinite if there is no such step */
} costed_step;

/* If the best step leaves the shape, the best that does not ends on a face that it crossed. */
static costed_step best_step_inside(const linear_model *model, step_space space)
{
    vector step = best_step_in(model, space);
    costed_step best = {.cost = INFINITY};
    bool leaves = false;
    for (int face = 0; face < model->shape->face_count; face++) {
        if (space.faces >> face & 1 || height_above(model, face, step) <= 1e-13)
            continue;
        leaves = true;
        step_space on_face = space;
        if (!restrict_to_face(model, face, &on_face))
            continue;
        costed_step other = best_step_inside(model, on_face);
        best = other.cost < best.cost ? other : best;
    }
    if (leaves)
        return best;
    vector move = physical_step(model, step);
    return (costed_step){step, vector_dot(move, vector_plus(move, -2, model->gap)) +
                                   model->damping * model->damping * vector_dot(step, step)};
}

/* Near the closest node, but off the boundary, where the map may be singular. */
static vector first_guess(const inverse_map *map, vector target)
{
    const shape_info *shape = map->shape;
    int closest = 0;
    double least = INFINITY;
    for (int node = 0; node < map->nodes->rows; node++) {
        vector gap = vector_plus(target, -1, vector_of(DENSE_ROW(map->nodes, node), shape->dims));
        if (vector_dot(gap, gap) < least) {
            least = vector_dot(gap, gap);
            closest = node;
        }
    }
    vector guess = vector_plus((vector){{0}}, 0.8,
                               vector_of(DENSE_ROW(map->nodal->points, closest), shape->dims));
    for (int corner = 0; corner < shape->corner_count; corner++)
        guess = vector_plus(guess, 0.2 / shape->corner_count, vector_of(shape->corners[corner], 3));
    return guess;
}

static linear_model approach(const inverse_map *map, vector target)
{
    step_space space = all_steps(map->shape->dims);
    linear_model model = linearise(map, first_guess(map, target), target);
    for (int i = 0; i < MOST_STEPS; i++) {
        vector full = best_step_inside(&model, space).step;
        double reach = vector_length(physical_step(&model, full));
        if (vector_length(full) < 1e-9 || reach < 8 * DBL_EPSILON * map->size)
            break;
        model.damping = reach / 4;
        model = linearise(
            map, vector_plus(model.reference, 1, best_step_inside(&model, space).step), target);
    }
    return model;
}

inverse_point inverse_map_find(const inverse_map *map, const double *physical)
{
    int dims = map->shape->dims;
    vector origin = vector_of(map->origin, dims);
    linear_model model = approach(map, vector_plus(vector_of(physical, dims), -1, origin));

    vector last = best_step_in(&model, all_steps(dims)),
           exact = vector_plus(model.reference, 1, last);
    double rounding = 4 * DBL_EPSILON * (vector_length(origin) + 8 * map->size);
    bool reached =
        vector_length(last) < 1e-4 &&
        vector_length(vector_plus(model.gap, -1, physical_step(&model, last))) <= rounding &&
        shape_contains(map->nodal->type, exact.at, inside_tolerance);

    inverse_point found = {.inside = reached || vector_length(model.gap) <= rounding};
    for (int axis = 0; axis < dims; axis++) {
        found.reference[axis] = reached ? exact.at[axis] : model.reference.at[axis];
        found.gap[axis] = found.inside ? 0 : model.gap.at[axis];
    }
    return found;
}
