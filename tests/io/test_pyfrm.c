/* .pyfrm files: PyFR's own, ours, damaged ones, and loading on several ranks. */
#include "io/gmsh.h"
#include "io/mesh_file.h"
#include "io/pyfrm.h"
#include "io/pyfrm_partitioning.h"
#include "io/pyfrm_records.h"
#include "mesh/quality.h"
#include "support/audit.h"
#include "support/boxmesh.h"
#include "support/sandbox.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static const boxmesh mixed_box = {.mixed = true,
                                  .cells = {4, 3, 2},
                                  .order = 2,
                                  .warp = 0.1,
                                  .sides = {{"inlet", "outlet"}},
                                  .seed = 7};

static mesh_part *load(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return mesh_file_load(path, &COMM_ALONE, error);
}

/* The start of a command line that runs child_main. */
static char *self_command(const char *job)
{
    g_autofree char *folder = g_shell_quote(g_getenv("RIFFLE_BUILD_DIR"));
    return g_strdup_printf("%s/tests/io/test_pyfrm %s", folder, job);
}

/* A folder with box.msh and box.pyfrm. */
static sandbox *folder_with(const boxmesh *box)
{
    sandbox *folder = sandbox_new();
    g_autofree char *source = sandbox_path(folder, "box.msh");
    g_autofree char *target = sandbox_path(folder, "box.pyfrm");
    assert_true(boxmesh_write(box, source, NULL));
    g_autoptr(mesh) whole = gmsh_read_file(source, NULL);
    assert_true(whole && pyfrm_write(whole, target, NULL));
    return folder;
}

static void a_written_mesh_reads_back_the_same(void **state G_GNUC_UNUSED)
{
    const boxmesh boxes[] = {mixed_box,
                             {.shape = SHAPE_HEX, .cells = {1}, .seed = 3},
                             {.shape = SHAPE_TRI, .mixed = true, .cells = {150}, .seed = 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(boxes); i++) {
        g_autoptr(sandbox) folder = folder_with(&boxes[i]);
        g_autoptr(mesh_part) before = load(folder->folder, "box.msh", NULL);
        g_autoptr(mesh_part) after = load(folder->folder, "box.pyfrm", NULL);
        assert_non_null(after);
        assert_string_equal(after->uuid, before->uuid);
        audit_part_of(after, before, 0);
    }
}

static void pyfr_imports_the_same_mesh(void **state G_GNUC_UNUSED)
{
    const char *source = g_getenv("RIFFLE_SOURCE_DIR");
    g_autoptr(mesh_part) ours = load(source, "tests/fuzz/corpus/gmsh/plate.msh", NULL);
    g_autoptr(mesh_part) converted = load(source, "tests/io/samples/plate-hdf5-1.pyfrm", NULL);
    assert_non_null(converted);
    audit_part_of(converted, ours, 1e-14);
}

/* Overwrites some bytes of a dataset's first row. */
static void poke(hid_t file, const char *name, size_t offset, const void *bytes, size_t size)
{
    g_auto(h5_id) dataset = h5_open_dataset(file, name, 1, &(hsize_t){0}, NULL);
    g_auto(h5_id) type = H5Dget_type(dataset);
    g_autofree char *row = g_malloc(H5Tget_size(type));
    assert_true(h5_read_rows(dataset, type, 0, 1, row, NULL));
    memcpy(row + offset, bytes, size);
    assert_true(h5_write_rows(dataset, type, 0, 1, row, NULL));
}

static void replace_dataset(hid_t file, const char *name, h5_id type, int rank, hsize_t rows)
{
    H5Ldelete(file, name, H5P_DEFAULT);
    h5_release(h5_create_dataset(file, name, type, rank, (hsize_t[]){rows, 1}, NULL));
    h5_release(type);
}

static void mirror_first_quad(hid_t file)
{
    g_auto(h5_id) dataset = h5_open_dataset(file, "eles/quad", 1, &(hsize_t){0}, NULL);
    g_auto(h5_id) type = H5Dget_type(dataset);
    g_autofree int64_t *nodes = g_malloc(H5Tget_size(type));
    assert_true(h5_read_rows(dataset, type, 0, 1, nodes, NULL));
    const int64_t mirrored[] = {nodes[1], nodes[0], nodes[3], nodes[2]};
    poke(file, "eles/quad", 0, mirrored, sizeof mirrored);
}

static h5_id quads_without_neighbours(void)
{
    g_auto(h5_id) face = H5Tcreate(H5T_COMPOUND, 2);
    H5Tinsert(face, "cidx", 0, H5T_NATIVE_INT16);
    g_auto(h5_id) nodes = H5Tarray_create2(H5T_NATIVE_INT64, 1, &(hsize_t){4});
    g_auto(h5_id) faces = H5Tarray_create2(face, 1, &(hsize_t){4});
    h5_id record = H5Tcreate(H5T_COMPOUND, 41);
    H5Tinsert(record, "nodes", 0, nodes);
    H5Tinsert(record, "curved", 32, H5T_NATIVE_INT8);
    H5Tinsert(record, "faces", 33, faces);
    return record;
}

/* Does one kind of damage to a periodic mesh of 3 x 3 squares, and returns the message to expect.
 */
static const char *damage(hid_t file, int kind)
{
    const mesh_block quads = {.node_count = 4, .face_count = 4};
    const size_t face = 4 * sizeof(int64_t) + 1;
    switch (kind) {
    case 0:
        poke(file, "eles/quad", 0, &(int64_t){16}, sizeof(int64_t));
        return "quad element 0 has a node that is out of range";
    case 1:
        poke(file, "eles/quad", face, &(pyfrm_face){3, 9}, sizeof(pyfrm_face));
        return "quad element 0 has a neighbour .*out of range";
    case 2:
        poke(file, "eles/quad", face, &(pyfrm_face){99, -1}, sizeof(pyfrm_face));
        return "boundary that is out of range";
    case 3:
        poke(file, "eles/quad", face, &(pyfrm_face){3, 4}, sizeof(pyfrm_face));
        return "face 0 of quad element 0 .*does not link back";
    case 4:
        poke(file, "nodes", 0, &(double){NAN}, sizeof(double));
        return "node 0 has the coordinate";
    case 5:
        poke(file, "nodes", 0, &(double){-3.2}, sizeof(double));
        return "does not match its neighbour.*periodic.*rotated";
    case 6:
        poke(file, "nodes", 0, &(double){3}, sizeof(double));
        return "quad element 0 .*tangled";
    case 7:
        replace_dataset(file, "eles/quad", pyfrm_element_type(&quads), 1, 100000000);
        return "eles/quad claims more data than the file holds";
    case 8:
        replace_dataset(file, "eles/quad", pyfrm_element_type(&quads), 2, 9);
        return "eles/quad has the wrong shape";
    case 9:
        replace_dataset(file, "eles/tri", pyfrm_element_type(&quads), 1, 1);
        return "eles/tri has the wrong shape";
    case 10:
        replace_dataset(file, "nodes", pyfrm_node_type(3), 1, 16);
        return "quad is not a 3D element type";
    case 11:
        replace_dataset(file, "codec", H5Tcopy(H5T_NATIVE_INT), 1, 5);
        return "codec should be text";
    case 12:
        replace_dataset(file, "version", H5Tcopy(H5T_NATIVE_INT), 0, 0);
        return "format version 0";
    case 13:
        H5Ldelete(file, "mesh-uuid", H5P_DEFAULT);
        return "mesh-uuid is missing";
    case 14:
        mirror_first_quad(file);
        return "quad element 0 .*is mirrored";
    case 15:
        replace_dataset(file, "eles/quad", quads_without_neighbours(), 1, 9);
        return "eles/quad has the wrong shape";
    default:
        return NULL;
    }
}

static void damaged_contents_are_refused(void **state G_GNUC_UNUSED)
{
    for (int kind = 0;; kind++) {
        g_autoptr(sandbox) folder = folder_with(&(boxmesh){.shape = SHAPE_QUAD, .cells = {3}});
        g_autofree char *path = sandbox_path(folder, "box.pyfrm");
        h5_id file = h5_open_to_write(path, NULL);
        const char *expected = damage(file, kind);
        assert_true(h5_finish(&file, NULL));
        if (!expected)
            break;
        g_autoptr(GError) error = NULL;
        assert_null(mesh_file_load(path, &COMM_ALONE, &error));
        assert_matches(error->message, expected);
    }
}

static void bend_about_y(double x[3])
{
    double r = x[0], angle = x[2];
    x[0] = r * cos(angle);
    x[2] = r * sin(angle);
}

/* Periodic along its axis too. */
static sandbox *folder_with_sector(double degrees)
{
    return folder_with(&(boxmesh){SHAPE_TET, .cells = {2, 2, 12}, .low = {1, 0, 0},
                                  .high = {2, 1, degrees * G_PI / 180}, .sides = {{"hub", "rim"}},
                                  .order = 2, .seed = 5, .move = bend_about_y});
}

static void a_rotation_is_found_and_kept(void **state G_GNUC_UNUSED)
{
    static const double angles[] = {0.1, 7.5, 90, 180, 270};
    for (size_t i = 0; i < G_N_ELEMENTS(angles); i++) {
        g_autoptr(sandbox) folder = folder_with_sector(angles[i]);
        g_autoptr(mesh_part) before = load(folder->folder, "box.msh", NULL);
        g_autoptr(mesh_part) after = load(folder->folder, "box.pyfrm", NULL);
        assert_non_null(after);
        audit_part_of(after, before, 0);
        assert_int_equal(after->rotation_count, 1);
        vector expected = {{2, 3, angles[i] * G_PI / 180}};
        bend_about_y(expected.at);
        vector found = mesh_rotation_apply(after->rotations, (vector){{2, 3, 0}});
        assert_near(vector_length(vector_plus(found, -1, expected)), 0, 1e-13);
    }
}

static void assert_guarded(const sandbox *folder, bool guarded)
{
    g_autofree char *path = sandbox_path(folder, "box.pyfrm");
    g_auto(h5_id) file = h5_open(path, NULL);
    g_auto(GStrv) codec = h5_read_strings(file, "codec", NULL);
    int64_t version = 0;
    assert_true(h5_read_integer(file, "version", &version, NULL));
    assert_int_equal(version, guarded ? 101 : 1);
    assert_int_equal(g_strv_contains((const char **)codec, "bc/only-riffle-can-run-this-mesh"),
                     guarded);
}

static void only_what_pyfr_can_run_is_written_as_version_1(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) plain = folder_with(&mixed_box), sector = folder_with_sector(30);
    assert_guarded(plain, false);
    assert_guarded(sector, true);
}

static void assert_rational(const sandbox *folder, bool rational, bool named_as_its_source)
{
    g_autoptr(mesh_part) source = load(folder->folder, "box.msh", NULL);
    g_autoptr(mesh_part) part = load(folder->folder, "box.pyfrm", NULL);
    assert_int_equal(part->rational_pyramids, rational);
    assert_int_equal(g_str_equal(part->uuid, source->uuid), named_as_its_source);
    assert_guarded(folder, rational);
}

static void pyramids_are_rational_by_need_or_by_choice(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) regular = folder_with(&mixed_box);
    g_autoptr(sandbox) skewed = folder_with(&(boxmesh){SHAPE_PYR, .cells = {2}, .jitter = 1e-5});
    g_autoptr(sandbox) without = folder_with(&(boxmesh){SHAPE_HEX, .cells = {2}});
    assert_rational(regular, false, true);
    assert_rational(skewed, true, true);
    sandbox *all[] = {regular, skewed, without};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        sandbox_succeed(all[i], 1, "riffle import --rational-pyramids box.msh box.pyfrm");
        assert_rational(all[i], all[i] != without, all[i] != regular);
    }
}

static void a_damaged_rotation_is_refused(void **state G_GNUC_UNUSED)
{
    static const struct {
        double matrix[9];
        const char *message;
    } faults[] = {{{1, 0, 0, 0, 1, 0, 0, 0, -1}, "periodic/2 is not a rotation"},
                  {{1, 0, 0, 0, 1, 0, 0, 0, NAN}, "periodic/2 is not a rotation"},
                  {{0, 0, -1, 0, 1, 0, 1, 0, 0}, "does not match its neighbour"}};
    g_autoptr(sandbox) folder = folder_with_sector(30);
    g_autofree char *path = sandbox_path(folder, "box.pyfrm");
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        h5_id file = h5_open_to_write(path, NULL), pair = H5Dopen2(file, "periodic/2", H5P_DEFAULT);
        assert_true(H5Adelete(pair, "rotation") >= 0);
        assert_true(h5_write_attribute(pair, "rotation", H5T_NATIVE_DOUBLE, 2, (hsize_t[]){3, 3},
                                       faults[i].matrix, NULL));
        h5_release(pair);
        assert_true(h5_finish(&file, NULL));
        g_autoptr(GError) error = NULL;
        assert_null(mesh_file_load(path, &COMM_ALONE, &error));
        assert_matches(error->message, faults[i].message);
    }
}

/* Grades the two sides of the pair 0 in opposite directions, so that only a screw would join them.
 */
static void grade_crosswise(double x[3])
{
    x[1] += 0.1 * x[0] * (1 + cos(x[1]));
}

static void sides_that_need_a_twist_are_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) folder = sandbox_new();
    g_autofree char *path = sandbox_path(folder, "box.msh");
    boxmesh box = {SHAPE_HEX, .cells = {2}, .sides = {[1] = {"a", "a"}, {"a", "a"}},
                   .move = grade_crosswise};
    assert_true(boxmesh_write(&box, path, NULL));
    g_autoptr(GError) error = NULL;
    assert_null(gmsh_read_file(path, &error));
    assert_matches(error->message, "has no twin.*lies \\(6.28319, 0, 0\\) away");
}

/* A group of more than eight keeps its names in a heap, whose blocks start with FHDB. */
static void a_damaged_list_of_many_names_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) folder = folder_with(&(boxmesh){.shape = SHAPE_QUAD, .cells = {3}});
    g_autofree char *path = sandbox_path(folder, "box.pyfrm"), *bytes = NULL;
    for (char name[] = "a"; *name < 'j'; ++*name)
        assert_true(pyfrm_partitioning_add(path, name, 1, false, NULL));
    gsize length = 0;
    assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    char *last = NULL;
    for (char *at = bytes; (at = memmem(at + 1, bytes + length - at - 1, "FHDB", 4));)
        last = at;
    assert_non_null(last);
    last[32] ^= 1;
    assert_true(g_file_set_contents(path, bytes, (gssize)length, NULL));

    folder->environment = g_environ_setenv(folder->environment, "MALLOC_PERTURB_", "90", true);
    folder->environment = g_environ_setenv(folder->environment, "GLIBC_TUNABLES",
                                           "glibc.malloc.tcache_count=0", true);
    sandbox_refuse(folder, 1, "riffle partition list box.pyfrm", "damaged.*partitionings");
}

static void a_full_disk_leaves_the_old_mesh_whole(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) folder = folder_with(&mixed_box);
    g_autofree char *command = self_command("write-cramped");
    for (int room = 1000; room < 60000; room *= 3) {
        g_autofree char *line = g_strdup_printf("%s %d", command, room);
        assert_int_equal(sandbox_run(folder, 1, line), 1);
        assert_matches(folder->err, "box.pyfrm.*: File too large\n$");
    }
    g_autoptr(mesh_part) kept = load(folder->folder, "box.pyfrm", NULL);
    assert_non_null(kept);
    g_auto(GStrv) litter = sandbox_list(folder, ".riffle*");
    assert_null(litter[0]);
}

static void commands_import_and_partition(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) folder = folder_with(&mixed_box);
    g_autoptr(mesh_part) direct = load(folder->folder, "box.msh", NULL);
    sandbox_succeed(folder, 1, "riffle import box.msh new.pyfrm");
    assert_matches(folder->out, direct->uuid);
    sandbox_refuse(folder, 1, "riffle import new.pyfrm box.msh", "must end in .pyfrm");
    sandbox_refuse(folder, 1, "riffle import box.msh absent/new.pyfrm", "cannot write absent");

    sandbox_succeed(folder, 1, "riffle partition add new.pyfrm 3");
    sandbox_succeed(folder, 1, "riffle partition add new.pyfrm 2 pair");
    sandbox_refuse(folder, 1, "riffle partition add new.pyfrm 4 pair", "already; -f");
    sandbox_succeed(folder, 1, "riffle partition add -f new.pyfrm 4 pair");
    sandbox_refuse(folder, 1, "riffle partition add new.pyfrm 1000", "more ranks");
    sandbox_refuse(folder, 1, "riffle partition add new.pyfrm 2 a/b", "only letters");
    sandbox_refuse(folder, 1, "riffle partition add box.msh 2", "not an HDF5 file");
    sandbox_succeed(folder, 1, "riffle partition list new.pyfrm");
    assert_string_equal(folder->out, "name\tparts\n1\t1\n3\t3\npair\t4\n");
}

static void partitioning_keeps_links_and_permissions(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) folder = folder_with(&mixed_box);
    sandbox_succeed(folder, 1, "riffle import box.msh real.pyfrm");
    sandbox_succeed(folder, 1, "chmod 640 real.pyfrm");
    sandbox_succeed(folder, 1, "ln -s real.pyfrm link.pyfrm");
    sandbox_succeed(folder, 1, "riffle partition add link.pyfrm 3");
    sandbox_succeed(folder, 1, "riffle partition list real.pyfrm");
    assert_string_equal(folder->out, "name\tparts\n1\t1\n3\t3\n");
    sandbox_succeed(folder, 1, "stat -c %A link.pyfrm real.pyfrm");
    assert_string_equal(folder->out, "lrwxrwxrwx\n-rw-r-----\n");
}

/* Gives the status, and leaves in `out` how many elements each rank has. */
static int load_on_ranks(sandbox *folder, int ranks, const char *name)
{
    g_autofree char *command = self_command("load");
    g_autofree char *line = g_strjoin(" ", command, name, NULL);
    return sandbox_run(folder, ranks, line);
}

static void ranks_share_out_the_mesh(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) folder = folder_with(&mixed_box);
    assert_int_equal(load_on_ranks(folder, 3, "box.msh"), 0);
    g_autofree char *from_gmsh = g_strdup(folder->out);
    assert_int_equal(load_on_ranks(folder, 3, "box.pyfrm"), 0);
    assert_string_equal(folder->out, from_gmsh);

    /* A stored partitioning that METIS would never choose: ranks 1 and 2 get one element each. */
    g_autofree char *path = sandbox_path(folder, "box.pyfrm");
    g_autoptr(mesh_part) whole = mesh_file_load(path, &COMM_ALONE, NULL);
    g_autofree int32_t *owners = g_new0(int32_t, mesh_part_global_count(whole));
    owners[0] = 1;
    owners[mesh_part_global_count(whole) - 1] = 2;
    h5_id file = h5_open_to_write(path, NULL);
    assert_true(pyfrm_partitioning_write(file, "odd", whole, owners, 3, NULL));
    assert_true(h5_finish(&file, NULL));
    assert_int_equal(load_on_ranks(folder, 3, "box.pyfrm"), 0);
    assert_string_equal(folder->out, "100 1 1 ");

    file = h5_open_to_write(path, NULL);
    poke(file, "partitionings/odd/eles", 0, &(int64_t){0}, sizeof(int64_t));
    assert_true(h5_finish(&file, NULL));
    assert_int_equal(load_on_ranks(folder, 3, "box.pyfrm"), 1);
    assert_matches(folder->err, "partitioning \"odd\" is damaged");
}

static void ranks_read_format_2_from_hdf5_2(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) folder = sandbox_new();
    g_autofree char *path = g_build_filename(g_getenv("RIFFLE_SOURCE_DIR"),
                                             "tests/fuzz/corpus/pyfrm/format-2.pyfrm", NULL);
    g_autofree char *quoted = g_shell_quote(path);
    assert_int_equal(load_on_ranks(folder, 2, quoted), 0);
    assert_matches(folder->out, "^[1-9][0-9]* [1-9][0-9]* $");
}

static void a_fault_on_one_rank_ends_them_all(void **state G_GNUC_UNUSED)
{
    g_autoptr(sandbox) folder = folder_with(&(boxmesh){.shape = SHAPE_QUAD, .cells = {6}});
    g_autofree char *path = sandbox_path(folder, "box.pyfrm");
    h5_id file = h5_open_to_write(path, NULL);
    poke(file, "nodes", 0, &(double){NAN}, sizeof(double));
    assert_true(h5_finish(&file, NULL));
    assert_int_equal(load_on_ranks(folder, 3, "box.pyfrm"), 1);
    assert_matches(folder->err, "box.pyfrm: .*node 0 has the coordinate");

    g_autoptr(sandbox) tiny = folder_with(&(boxmesh){.shape = SHAPE_QUAD, .cells = {1}});
    assert_int_equal(load_on_ranks(tiny, 2, "box.msh"), 1);
    assert_matches(tiny->err, "more ranks \\(2\\) than elements \\(1\\)");
}

/* Every element is on exactly one rank, and every link names that rank. */
static void check_ranks(const comm *world, const mesh_part *part)
{
    mesh_index offsets[SHAPE_ELEMENT_TYPES + 1];
    mesh_part_global_offsets(part, offsets);
    g_autofree int64_t *owners = g_new0(int64_t, offsets[SHAPE_ELEMENT_TYPES]);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        for (mesh_index e = 0; e < part->blocks[type].count; e++)
            owners[offsets[type] + part->blocks[type].global[e]] = world->size + world->rank;
    comm_reduce_counts(world, COMM_SUM, owners, offsets[SHAPE_ELEMENT_TYPES]);
    for (mesh_index e = 0; e < offsets[SHAPE_ELEMENT_TYPES]; e++)
        assert_int_equal(owners[e] / world->size, 1);
    for (int type = 0; type < SHAPE_ELEMENT_TYPES; type++)
        for (int i = 0; i < part->blocks[type].count * part->blocks[type].face_count; i++) {
            const mesh_link *link = &part->blocks[type].links[i];
            if (mesh_link_is_boundary(link))
                continue;
            assert_int_equal(link->rank, owners[offsets[link->type] + link->global] % world->size);
            assert_int_equal(link->local >= 0, link->rank == world->rank);
        }
}

static void check_share(const comm *world, const mesh_part *part, const char *path)
{
    g_autoptr(mesh_part) whole = mesh_file_load(path, &COMM_ALONE, NULL);
    audit_part_of(part, whole, 0);
    assert_string_equal(part->uuid, whole->uuid);
    check_ranks(world, part);
    mesh_quality shared = mesh_quality_measure(part, world);
    mesh_quality alone = mesh_quality_measure(whole, &COMM_ALONE);
    g_autofree char *shared_text = mesh_quality_describe(part, &shared);
    g_autofree char *alone_text = mesh_quality_describe(whole, &alone);
    assert_string_equal(shared_text, alone_text);

    mesh_index offsets[SHAPE_ELEMENT_TYPES + 1];
    mesh_part_offsets(part, offsets);
    g_autofree mesh_index *counts = g_new(mesh_index, world->size);
    comm_gather_all(world, &offsets[SHAPE_ELEMENT_TYPES], counts, sizeof *counts);
    for (int rank = 0; world->rank == 0 && rank < world->size; rank++)
        printf("%d ", counts[rank]);
}

/* What the tests above run in processes of their own. */
static int child_main(const char *job, const char *argument)
{
    comm world;
    if (!comm_start(&world, NULL))
        return 1;
    g_autoptr(GError) error = NULL;
    if (g_str_equal(job, "load")) {
        g_autoptr(mesh_part) part = mesh_file_load(argument, &world, &error);
        if (part)
            check_share(&world, part, argument);
    } else {
        g_autoptr(mesh) whole = gmsh_read_file("box.msh", NULL);
        rlim_t room = g_ascii_strtoull(argument, NULL, 10);
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, room});
        pyfrm_write(whole, "box.pyfrm", &error);
    }
    if (error && world.rank == world.size - 1)
        g_printerr("%s\n", error->message);
    comm_stop(&world);
    return error != NULL;
}

int main(int argc, char **argv)
{
    if (argc == 3)
        return child_main(argv[1], argv[2]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_written_mesh_reads_back_the_same),
        cmocka_unit_test(pyfr_imports_the_same_mesh),
        cmocka_unit_test(damaged_contents_are_refused),
        cmocka_unit_test(a_rotation_is_found_and_kept),
        cmocka_unit_test(only_what_pyfr_can_run_is_written_as_version_1),
        cmocka_unit_test(pyramids_are_rational_by_need_or_by_choice),
        cmocka_unit_test(a_damaged_rotation_is_refused),
        cmocka_unit_test(sides_that_need_a_twist_are_refused),
        cmocka_unit_test(a_damaged_list_of_many_names_is_refused),
        cmocka_unit_test(a_full_disk_leaves_the_old_mesh_whole),
        cmocka_unit_test(commands_import_and_partition),
        cmocka_unit_test(partitioning_keeps_links_and_permissions),
        cmocka_unit_test(ranks_share_out_the_mesh),
        cmocka_unit_test(ranks_read_format_2_from_hdf5_2),
        cmocka_unit_test(a_fault_on_one_rank_ends_them_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
