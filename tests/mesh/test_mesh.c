/* Assembly, quality and partitioning, on generated boxes. */
#include "io/mesh_file.h"
#include "mesh/order.h"
#include "mesh/partition.h"
#include "mesh/quality.h"
#include "mesh/split.h"
#include "support/audit.h"
#include "support/boxmesh.h"
#include "support/sandbox.h"

static mesh_part *load_box(const boxmesh *box)
{
    g_autoptr(sandbox) folder = sandbox_new();
    g_autofree char *path = sandbox_path(folder, "box.msh");
    g_autoptr(GError) error = NULL;
    assert_true(boxmesh_write(box, path, NULL));
    mesh_part *part = mesh_file_load(path, &COMM_ALONE, &error);
    if (!part)
        fail_msg("%s", error->message);
    return part;
}

static int count_curved(const mesh_part *part)
{
    mesh_quality quality = mesh_quality_measure(part, &COMM_ALONE);
    int64_t count = 0;
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        count += quality.curved_counts[type];
    return (int)count;
}

/* Down to one cell a side, where an element is its own neighbour. */
static void shuffled_periodic_boxes_link_corner_to_corner(void **state G_GNUC_UNUSED)
{
    static const double periods[3] = {1, 2, 3};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int trial = 0; trial < 8 * SHAPE_ELEMENT_TYPES; trial++) {
        boxmesh box = {.shape = trial % SHAPE_ELEMENT_TYPES,
                       .mixed = g_rand_int_range(random, 0, 3) == 0,
                       .high = {periods[0], periods[1], periods[2]},
                       .order = g_rand_int_range(random, 1, 4),
                       .warp = 0.1 * g_rand_boolean(random),
                       .seed = trial + 1};
        for (int d = 0; d < 3; d++)
            box.cells[d] = trial < SHAPE_ELEMENT_TYPES ? 1 : g_rand_int_range(random, 1, 5);
        g_autoptr(mesh_part) part = load_box(&box);
        assert_int_equal(part->boundary_count, 0);
        assert_int_equal(audit_links(part, periods), 0);
        if (box.warp == 0)
            assert_int_equal(count_curved(part), 0);
        /* The audit's rule is exact for the areas of curved elements up to order 2. */
        if (box.warp == 0 || (part->dims == 2 && box.order <= 2))
            assert_near(audit_volume(part), part->dims == 2 ? 2 : 6, 1e-11);
    }
}

static void boundary_faces_lie_on_their_sides(void **state G_GNUC_UNUSED)
{
    boxmesh box = {.shape = SHAPE_HEX,
                   .cells = {2, 3, 4},
                   .high = {1, 1, 1},
                   .seed = 2,
                   .sides = {{"West", "east"}, {0}, {"wall", "wall"}}};
    g_autoptr(mesh_part) part = load_box(&box);
    g_autofree char *names = g_strjoinv(" ", part->boundary_names);
    assert_string_equal(names, "west east wall");
    assert_int_equal(audit_links(part, box.high), 2 * 3 * 4 + 2 * 2 * 3);

    const mesh_block *block = &part->blocks[SHAPE_HEX];
    for (mesh_index e = 0; e < block->count; e++)
        for (int f = 0; f < block->face_count; f++) {
            const mesh_link *link = mesh_block_links(block, e) + f;
            for (int c = 0; mesh_link_is_boundary(link) && c < 4; c++) {
                int corner = shape_get(SHAPE_HEX)->faces[f].corners[c];
                const double *x = mesh_part_node(part, mesh_block_nodes(block, e)[corner]);
                assert_true(link->boundary == 2 ? x[2] == 0 || x[2] == 1 : x[0] == link->boundary);
            }
        }
}

static void only_slight_curves_are_snapped(void **state G_GNUC_UNUSED)
{
    boxmesh box = {.shape = SHAPE_QUAD, .cells = {4}, .order = 2, .warp = 1e-6};
    g_autoptr(mesh_part) slight = load_box(&box);
    assert_int_equal(count_curved(slight), 0);
    double nodes[9][2];
    mesh_part_gather(slight, SHAPE_QUAD, 5, *nodes);
    assert_near(nodes[1][1], (nodes[0][1] + nodes[2][1]) / 2, 1e-15);

    box.warp = 1e-3;
    g_autoptr(mesh_part) plain = load_box(&box);
    assert_int_equal(count_curved(plain), 16);
}

static void quality_finds_the_worst_element(void **state G_GNUC_UNUSED)
{
    g_autoptr(mesh_part) part =
        load_box(&(boxmesh){.shape = SHAPE_QUAD, .cells = {2, 1}, .high = {2, 1}});
    mesh_part_node(part, mesh_block_nodes(&part->blocks[SHAPE_QUAD], 1)[3])[1] = 0.25;
    mesh_quality quality = mesh_quality_measure(part, &COMM_ALONE);
    assert_near(quality.size.value, 0.25, 1e-15);
    assert_near(quality.aspect.value, 5, 1e-14);
    assert_near(quality.thickness.value, 0.8, 1e-14);
    /* The determinant follows the trapezium's height, sampled 2.5% in from either end. */
    assert_near(quality.jacobian.value, (1 - 0.75 * 0.975) / (1 - 0.75 * 0.025), 1e-14);
    g_autofree char *text = mesh_quality_describe(part, &quality);
    assert_matches(text, "2 quad.*Jacobian +0.274, in quad element 1 at \\(1.5, 0.3125\\)");
}

static void parts_are_balanced_by_cost(void **state G_GNUC_UNUSED)
{
    static const int costs[] = {[SHAPE_HEX] = 6, [SHAPE_PRI] = 4, [SHAPE_PYR] = 3, [SHAPE_TET] = 2};
    g_autoptr(mesh_part) whole = load_box(&(boxmesh){.mixed = true, .cells = {8}, .seed = 1});
    for (int parts = 2; parts <= 12; parts += 5) {
        g_autofree int32_t *owners = mesh_partition(whole, parts, NULL, NULL);
        double total = 0, most = 0, cut = 0, faces = 0;
        for (int rank = 0; rank < parts; rank++) {
            g_autoptr(mesh_part) part = mesh_split_extract(whole, owners, rank);
            audit_part_of(part, whole, 0);
            assert_true(part->node_count < whole->node_count);
            double cost = 0;
            for (int type = 0; type <= SHAPE_TET; type++) {
                const mesh_block *block = &part->blocks[type];
                cost += costs[type] * block->count;
                faces += block->count * block->face_count;
                for (int i = 0; i < block->count * block->face_count; i++)
                    cut += block->links[i].rank != rank;
            }
            total += cost;
            most = fmax(most, cost);
        }
        assert_true(most < 1.05 * total / parts);
        assert_true(cut > 0 && cut < 0.2 * faces);
    }
}

/* The share of the links between elements of one type that span at most 64 places. */
static double share_of_close_links(const mesh_part *part, shape_type type)
{
    const mesh_block *block = &part->blocks[type];
    double close = 0, all = 0;
    for (int i = 0; i < block->count * block->face_count; i++)
        if (block->links[i].local >= 0 && block->links[i].type == type) {
            close += abs(block->links[i].local - i / block->face_count) <= 64;
            all++;
        }
    return close / all;
}

static void assert_same_elements(const mesh_part *part, const mesh_part *whole, shape_type type)
{
    const mesh_block *block = &part->blocks[type];
    for (mesh_index e = 0; e < block->count; e++) {
        double here[3 * MESH_MAX_ELEMENT_NODES], there[3 * MESH_MAX_ELEMENT_NODES];
        mesh_part_gather(part, type, e, here);
        mesh_part_gather(whole, type, block->global[e], there);
        assert_memory_equal(here, there, sizeof *here * part->dims * block->node_count);
        for (int f = 0; f < block->face_count; f++) {
            const mesh_link *link = mesh_block_links(block, e) + f;
            assert_int_equal(link->global,
                             mesh_block_links(&whole->blocks[type], block->global[e])[f].global);
            if (link->local >= 0)
                assert_int_equal(part->blocks[link->type].global[link->local], link->global);
        }
    }
}

static void ordering_brings_neighbours_together(void **state G_GNUC_UNUSED)
{
    const boxmesh boxes[] = {{.shape = SHAPE_HEX, .cells = {16}, .warp = 0.1, .seed = 1},
                             {.shape = SHAPE_TET, .mixed = true, .cells = {12}, .seed = 2},
                             {.shape = SHAPE_TRI, .cells = {50}, .order = 2, .seed = 3}};
    for (const boxmesh *box = boxes; box < boxes + G_N_ELEMENTS(boxes); box++) {
        g_autoptr(mesh_part) whole = load_box(box);
        g_autofree int32_t *owners = mesh_partition(whole, 2, NULL, NULL);
        g_autoptr(mesh_part) part = mesh_split_extract(whole, owners, 1);
        assert_true(share_of_close_links(part, box->shape) < 0.3);
        mesh_order_by_position(part);
        assert_true(share_of_close_links(part, box->shape) > 0.7);
        for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
            assert_same_elements(part, whole, type);
    }
}

static void no_part_is_empty(void **state G_GNUC_UNUSED)
{
    g_autoptr(mesh_part) whole = load_box(&(boxmesh){.shape = SHAPE_QUAD, .cells = {96, 1}});
    for (int parts = 1; parts <= 96; parts++) {
        g_autofree int32_t *owners = mesh_partition(whole, parts, NULL, NULL);
        int sizes[96] = {0}, filled = 0;
        for (int e = 0; e < 96; e++) {
            assert_in_range(owners[e], 0, parts - 1);
            filled += sizes[owners[e]]++ == 0;
        }
        assert_int_equal(filled, parts);
    }
    g_autoptr(GError) error = NULL;
    assert_null(mesh_partition(whole, 97, NULL, &error));
    assert_matches(error->message, "more ranks \\(97\\) than elements \\(96\\)");
}

static void sample_meshes_load(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *name;
        double periods[3], volume;
    } samples[] = {{"channel", {2 * G_PI, 0, G_PI}, 4 * G_PI * G_PI},
                   {"couette", {2}, 2},
                   {"cylinder", {0}, 8000 - G_PI / 4},
                   {"euler-vortex", {20, 20}, 400},
                   {"sod", {0, 0.01}, 0.01},
                   {"taylor-green", {2 * G_PI, 2 * G_PI, 2 * G_PI}, 8 * G_PI * G_PI * G_PI}};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *path = g_strdup_printf(
            "%s/meshes/%s/%s.msh", g_getenv("RIFFLE_SOURCE_DIR"), samples[i].name, samples[i].name);
        g_autoptr(mesh_part) part = mesh_file_load(path, &COMM_ALONE, NULL);
        assert_non_null(part);
        audit_links(part, samples[i].periods);
        assert_near(audit_volume(part) / samples[i].volume, 1, 1e-8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shuffled_periodic_boxes_link_corner_to_corner),
        cmocka_unit_test(boundary_faces_lie_on_their_sides),
        cmocka_unit_test(only_slight_curves_are_snapped),
        cmocka_unit_test(quality_finds_the_worst_element),
        cmocka_unit_test(parts_are_balanced_by_cost),
        cmocka_unit_test(ordering_brings_neighbours_together),
        cmocka_unit_test(no_part_is_empty),
        cmocka_unit_test(sample_meshes_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
