
include src/io/solution.mk
libsolver_la_SOURCES += \
	src/io/h5.c src/io/h5.h src/io/h5_id.h \
	src/io/h5_header.c src/io/h5_header.h \
	src/io/h5_newer.c src/io/h5_newer.h \
	src/io/h5_table.c src/io/h5_table.h \
	src/io/gmsh.c src/io/gmsh.h \
	src/io/gmsh_numbering.c src/io/gmsh_numbering.h \
	src/io/gmsh_parse.c src/io/gmsh_parse.h \
	src/io/gmsh_scan.c src/io/gmsh_scan.h \
	src/io/gmsh_types.c src/io/gmsh_types.h \
	src/io/mesh_file.c src/io/mesh_file.h \
	src/io/pyfrm.h src/io/pyfrm_read.c src/io/pyfrm_write.c \
	src/io/pyfrm_additions.c src/io/pyfrm_additions.h \
	src/io/pyfrm_edit.c src/io/pyfrm_edit.h \
	src/io/pyfrm_points.c src/io/pyfrm_points.h \
	src/io/pyfrm_file.c src/io/pyfrm_file.h \
	src/io/pyfrm_partitioning.c src/io/pyfrm_partitioning.h \
	src/io/pyfrm_regions.c src/io/pyfrm_regions.h \
	src/io/pyfrm_store.c src/io/pyfrm_store.h \
	src/io/stl.c src/io/stl.h \
	src/io/pyfrm_records.c src/io/pyfrm_records.h

dist_bin_SCRIPTS = tools/riffle-convert-hdf5
check_PROGRAMS += tests/io/test_gmsh tests/io/test_pyfrm
TESTS += tests/io/test_gmsh tests/io/test_pyfrm
EXTRA_DIST += tests/io/check-hdf5.sh tests/io/samples
