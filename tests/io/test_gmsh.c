/* Gmsh files as people save them, and the faults that they really have. */
#include "io/gmsh.h"
#include "mesh/nodes.h"
#include "support/audit.h"
#include "support/check.h"

#include <string.h>

#define CORPUS "fuzz/corpus/gmsh/"

static GString *sample(const char *name)
{
    g_autofree char *path = g_strdup_printf("%s/tests/%s.msh", g_getenv("RIFFLE_SOURCE_DIR"), name);
    g_autofree char *bytes = NULL;
    gsize size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_string_new_len(bytes, (gssize)size);
}

static mesh *accept(const GString *file)
{
    g_autoptr(GError) error = NULL;
    mesh *whole = gmsh_read_memory(file->str, file->len, &error);
    if (!whole)
        fail_msg("%s", error->message);
    return whole;
}

static mesh *accept_sample(const char *name)
{
    g_autoptr(GString) file = sample(name);
    return accept(file);
}

static void refuse(const char *data, size_t size, const char *expression)
{
    g_autoptr(GError) error = NULL;
    assert_null(gmsh_read_memory(data, size, &error));
    assert_matches(error->message, expression);
}

/* `edits` is "old=new|old=new..."; each old text must occur. */
static GString *edited(const char *text, const char *edits)
{
    GString *file = g_string_new(text);
    g_auto(GStrv) words = g_strsplit_set(edits, "=|", -1);
    for (char **word = words; *word; word += 2)
        if (g_string_replace(file, word[0], word[1], 0) == 0)
            fail_msg("no \"%s\" to replace", word[0]);
    return file;
}

static void saved_forms_give_the_same_mesh(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {CORPUS "plate-2.2", CORPUS "plate-2.2-binary",
                                        CORPUS "plate-binary"};
    g_autoptr(mesh) clean = accept_sample(CORPUS "plate");
    assert_int_equal(audit_links(clean->part, (double[3]){0, 1}), 4);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(mesh) form = accept_sample(forms[i]);
        audit_part_of(form->part, clean->part, 1e-14);
        assert_int_equal(form->part->node_count, clean->part->node_count);
    }
}

static void mirrored_incomplete_and_partitioned_meshes_fill_the_domain(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {CORPUS "plate", CORPUS "plate-mirrored",
                                        CORPUS "plate-incomplete", CORPUS "plate-partitioned"};
    double radius = hypot(2, 0.5), segment = radius * radius * atan(0.25) - 1;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(mesh) form = accept_sample(forms[i]);
        assert_int_equal(audit_links(form->part, (double[3]){0, 1}), 4);
        assert_near(audit_volume(form->part), 2 - segment, 1e-5);
        assert_int_equal(form->part->node_count, 9 * 5);
    }
}

/* Gmsh spaces the nodes of straight elements evenly, so one out of place would show as a curve. */
static void every_solid_has_its_nodes_in_order(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {CORPUS "tower", CORPUS "tower-incomplete",
                                        "io/samples/tower-order-5"};
    static const shape_type solids[] = {SHAPE_HEX, SHAPE_PRI, SHAPE_PYR, SHAPE_TET};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(mesh) tower = accept_sample(forms[i]);
        const mesh_part *part = tower->part;
        audit_links(part, (double[3]){0});
        assert_near(audit_volume(part), 3, 1e-10);
        for (size_t s = 0; s < G_N_ELEMENTS(solids); s++) {
            const mesh_block *block = &part->blocks[solids[s]];
            assert_true(block->count > 0);
            assert_null(memchr(block->curved, true, block->count));
        }
        for (mesh_index a = 0; a < part->node_count; a++)
            for (mesh_index b = 0; b < a; b++)
                assert_true(mesh_distance(3, mesh_part_node(part, a), mesh_part_node(part, b)) >
                            1e-3);
    }
}

#define HEAD "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n4\n"

/* Two unit squares side by side, periodic in y. Nodes 7 and 8 are spare copies of 2 and 5. */
static const char squares[] =
    HEAD "1 1 \"wall\"\n1 2 \"periodic_0_l\"\n1 3 \"periodic_0_r\"\n2 4 \"fluid\"\n"
         "$EndPhysicalNames\n$Nodes\n8\n"
         "1 0 0 0\n2 1 0 0\n3 2 0 0\n4 0 1 0\n5 1 1 0\n6 2 1 0\n7 1.0 0 0\n8 1.0 1 0\n"
         "$EndNodes\n$Elements\n8\n"
         "11 1 1 1 1 4\n12 1 1 1 3 6\n13 1 1 2 1 2\n14 1 1 2 2 3\n15 1 1 3 4 5\n16 1 1 3 5 6\n"
         "17 3 1 4 1 2 5 4\n18 3 1 4 2 3 6 5\n$EndElements\n";

/* A pyramid on the unit square, and a tetrahedron on its side. Node 7 is a spare apex. */
static const char tent[] =
    HEAD "2 1 \"wall\"\n2 2 \"periodic_0_l\"\n2 3 \"periodic_0_r\"\n3 4 \"fluid\"\n"
         "$EndPhysicalNames\n$Nodes\n7\n"
         "1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n5 0.5 0.5 1\n6 2 0.5 0\n7 0.5 0.5 1.0\n"
         "$EndNodes\n$Elements\n9\n"
         "11 3 1 1 1 2 3 4\n12 2 1 1 1 2 5\n13 2 1 1 3 4 5\n14 2 1 1 4 1 5\n"
         "15 2 1 1 2 6 3\n16 2 1 1 2 6 5\n17 2 1 1 6 3 5\n"
         "18 7 1 4 1 2 3 4 5\n19 4 1 4 2 6 3 5\n$EndElements\n";

static void harmless_changes_are_accepted(void **state G_GNUC_UNUSED)
{
    static const char *const changes[] = {
        "\n=\r\n",
        "\n=\r",
        "\n= \n\n",
        " =\t",
        "$MeshFormat=\xef\xbb\xbf$MeshFormat",
        "$MeshFormat=$Comments\nmade on Friday\n$EndComments\n$MeshFormat",
        "$EndElements\n=$EndElements",
        "$Nodes=$NODES|$EndNodes=$ENDNODES|wall=WALL|periodic_0_l=Periodic-0 L",
        "$Nodes=$Periodic\n0\n$EndPeriodic\n$Nodes",
        "\n6 2 1 0=\n900000000000 2e0 +1. 0| 6\n= 900000000000\n| 6 5\n= 900000000000 5\n",
        "2 4 \"fluid\"=2 1 \"air\"|3 1 4=3 1 1",
        "3 1 4=3 1 0",
        "$Elements\n8=$Elements\n10\n1 15 1 9 7\n2 3 1 0 3 7 8 6",
        "$Elements\n8=$Elements\n9|$EndEl=19 1 1 1 4 1\n$EndEl",
    };
    g_autoptr(GString) text = g_string_new(squares);
    g_autoptr(mesh) clean = accept(text);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) file = edited(squares, changes[i]);
        g_autoptr(mesh) form = accept(file);
        audit_part_of(form->part, clean->part, 0);
    }

    gsize size;
    g_autofree char *wide = g_convert(squares, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    g_autoptr(GString) notepad = g_string_new_len(wide, (gssize)size);
    g_autoptr(mesh) same = accept(notepad);
    assert_string_equal(same->part->uuid, clean->part->uuid);

    g_autoptr(GString) nameless = edited(squares, "1 1 \"wall\"=1 9 \"unused\"");
    g_autoptr(mesh) other = accept(nameless);
    assert_int_equal(other->part->boundary_count, 1);
    assert_string_equal(other->part->boundary_names[0], "1");
    assert_string_not_equal(other->part->uuid, clean->part->uuid);
}

static void mirrored_solids_are_turned(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) file = edited(tent, "0.5 0.5 1=0.5 0.5 -1");
    g_autoptr(mesh) whole = accept(file);
    assert_int_equal(audit_links(whole->part, (double[3]){0}), 7);
    assert_near(audit_volume(whole->part), 0.5, 1e-13);
}

static void faults_give_the_place_and_the_remedy(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *text, *edits, *message;
    } faults[] = {
        {squares, "12 1 1 1=12 1 1 0", "\\(2, 0.5\\) of quad element 18 .*Physical Curve"},
        {tent, "15 2 1 1=15 2 1 0", "0.5, 0\\) of tet element 19 .*Physical Surface"},
        {squares, "2 3 6 5=7 3 6 8|2 2 3\n=2 7 3\n|3 5 6=3 8 6",
         "17 .*18 .*\\(1, 0.5\\).*not glued"},
        {tent, "6 3 5=6 3 7|2 6 5=2 6 7", "18 .*19 .*not glued.*Coherence"},
        {squares, "$Elements\n8=$Elements\n9\n1 1 1 2 4 1", "\\(0, 0.5\\).*two boundary groups"},
        {tent, "$Elements\n9=$Elements\n10\n1 2 1 2 3 6 2", "element 19.*two boundary groups"},
        {squares, "$Elements\n8=$Elements\n9\n1 1 1 1 2 5", "\\(1, 0.5\\).*inside the domain"},
        {squares, "$Elements\n8=$Elements\n9\n1 1 1 1 1 6", "element 1 at .*not a face"},
        {squares, "$Elements\n8=$Elements\n9\n1 3 1 4 2 3 6 5", "element 18 .*overlaps"},
        {squares, "$Elements\n8=$Elements\n9\n1 2 1 4 2 5 1", "three elements|overlaps"},
        {squares, "2 3 6 5=2 3 5 6", "quad element 18 at \\(1.5, 0.5\\) is tangled"},
        {squares, "2 3 6 5=2 3 6 6", "quad element 18 .*collapsed"},
        {tent, "6 2 0.5 0=6 0.2 0.5 0", "tet element 19 .*overlaps pyr element 18"},
        {tent, "6 2 0.5 0=6 1 0.5 0", "tet element 19 .*flat"},
        {tent, "4 0 1 0=4 0.7 0.3 0", "pyr element 18 at .*tangled"},
        {squares, "5 1 1 0=5 1.01 1 0", "\\(0.5, 0\\).*periodic_0_l.*no twin.*Periodic Curve"},
        {squares, "16 1 1 3=16 1 1 1", "has 2 faces.*has 1"},
        {squares, "periodic_0_r=top", "periodic_0_l\" has no partner"},
        {squares, "periodic_0_r=periodic-0-l", "periodic.0.l\" has no partner"},
        {squares, "periodic_0_r=periodic_top", "periodic_NAME_l"},
        {tent, "13 2 1 1=13 2 1 2|12 2 1 1=12 2 1 3|5 0.5 0.5 1=5 0.5 0.4 1",
         "periodic_0_l.*degrees about.*Periodic Curve"},
        {squares, "6 2 1 0=6 2 1 0.5", "\\(2, 1, 0.5\\) differ in z"},
        {squares, "17 3 1 4 1 2 5 4=17 15 1 4 1|18 3 1 4 2 3 6 5=18 15 1 4 1", "Physical Surface"},
        {squares, " 1 1 1 = 1 1 0 | 1 1 2 = 1 1 0 | 1 1 3 = 1 1 0 |3 1 4 =3 1 0 ", "-save_all"},
        {squares, "2 3 6 5=2 3 6 9", "line 31: element 18 uses node 9"},
        {squares, "2 3 6 5=2 3 6 5 1", "line 31: expected the end of the line"},
        {squares, "18 3 1=18 39 1", "line 31: .*type 39.*SecondOrderIncomplete"},
        {squares, "18 3 1 4 2 3 6 5=18 16 1 4 2 3 6 5 1 1 1 1", "order 2, but .*order 1"},
        {squares, "7 1.0 0=7 1,0 0", "line 19: .*\"1,0\".*decimal point"},
        {squares, "7 1.0 0=7 nan 0", "line 19: .*coordinate nan"},
        {squares, "7 1.0 0=2 1.0 0", "two with the number 2"},
        {squares, "$Nodes\n8=$Nodes\n9", "line 21: .*fewer entries"},
        {squares, "$Nodes\n8=$Nodes\n7", "line 20: expected \\$EndNodes"},
        {squares, "$Nodes\n8=$Nodes\n8000000000", "claims 8000000000 nodes"},
        {squares, "2.2 0 8=4 0 8", "format 4.0 .*msh41"},
        {squares, "$MeshFormat=\x1f\x8b", "compressed.*gunzip"},
        {"Point(1) = {0, 0, 0};\n", "", "not a Gmsh mesh"},
        {"", "", "empty"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(GString) file = edited(faults[i].text, faults[i].edits);
        refuse(file->str, file->len, faults[i].message);
    }
}

#define FORMAT_4 "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n"
#define NAMES "$PhysicalNames\n1\n1 7 \"wall\"\n$EndPhysicalNames\n"
#define ENTITIES(groups)                                                                           \
    "$Entities\n0 1 1 0\n1 0 0 0 1 1 0 " groups " 0\n1 0 0 0 1 1 0 0 0\n$EndEntities\n"
#define NODES "$Nodes\n1 3 1 3\n2 1 0 3\n1\n2\n3\n0 0 0\n1 0 0\n0 1 0\n$EndNodes\n"
#define ELEMENTS(type)                                                                             \
    "$Elements\n2 4 1 4\n1 1 1 3\n1 1 2\n2 2 3\n3 3 1\n2 1 " type " 1\n4 1 2 3\n$EndElements\n"
#define TRIANGLE FORMAT_4 NAMES ENTITIES("1 7") NODES ELEMENTS("2")

static void advice_fits_the_file(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) sound = g_string_new(TRIANGLE);
    mesh_free(accept(sound));
    static const char *const faults[][2] = {
        {FORMAT_4 NAMES NODES ELEMENTS("2") ENTITIES("1 7"), "Entities must come before .Elements"},
        {FORMAT_4 NAMES ENTITIES("1 7") ELEMENTS("2") NODES, "Nodes must come before .Elements"},
        {NAMES FORMAT_4 ENTITIES("1 7") NODES ELEMENTS("2"), "MeshFormat must come before"},
        {FORMAT_4 NAMES NODES ELEMENTS("2"), "Entities is missing"},
        {FORMAT_4 NAMES ENTITIES("0") NODES ELEMENTS("2"), "Entities puts nothing in them"},
        {FORMAT_4 ENTITIES("0") NODES ELEMENTS("2"), "no physical groups"},
        {FORMAT_4 NAMES ENTITIES("1 7") NODES ELEMENTS("34"), "polygons"},
        {FORMAT_4 NAMES ENTITIES("1 7") NODES ELEMENTS("999"), "no element type 999"},
        {TRIANGLE TRIANGLE, "a second mesh"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++)
        refuse(faults[i][0], strlen(faults[i][0]), faults[i][1]);
}

static void periodic_curves_must_match_too(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) plate = sample(CORPUS "plate");
    g_autoptr(GRegex) node = g_regex_new("^(1\\.2[45]\\d*) 1 0$", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *bent = g_regex_replace(node, plate->str, -1, 0, "\\1 1.01 0", 0, NULL);
    refuse(bent, strlen(bent), "\\(1.25, 0\\).*differs in shape");
}

static void a_file_cut_anywhere_is_refused_as_truncated(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {CORPUS "plate", CORPUS "plate-2.2", CORPUS "plate-binary",
                                        CORPUS "plate-2.2-binary"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GString) file = sample(forms[i]);
        for (size_t size = strlen("$MeshFormat"); size < file->len - 1; size += 7) {
            g_autofree char *cut = g_memdup2(file->str, size);
            refuse(cut, size, "truncated");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_forms_give_the_same_mesh),
        cmocka_unit_test(mirrored_incomplete_and_partitioned_meshes_fill_the_domain),
        cmocka_unit_test(every_solid_has_its_nodes_in_order),
        cmocka_unit_test(harmless_changes_are_accepted),
        cmocka_unit_test(mirrored_solids_are_turned),
        cmocka_unit_test(faults_give_the_place_and_the_remedy),
        cmocka_unit_test(advice_fits_the_file),
        cmocka_unit_test(periodic_curves_must_match_too),
        cmocka_unit_test(a_file_cut_anywhere_is_refused_as_truncated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
