libsolver_la_SOURCES += \
	src/mesh/assemble.c \
	src/mesh/connect.c src/mesh/connect.h \
	src/mesh/curve.c src/mesh/curve.h \
	src/mesh/face.c src/mesh/face.h \
	src/mesh/groups.c src/mesh/groups.h \
	src/mesh/index_set.c src/mesh/index_set.h \
	src/mesh/jacobian.c src/mesh/jacobian.h \
	src/mesh/levels.c src/mesh/levels.h \
	src/mesh/locate.c src/mesh/locate.h \
	src/mesh/mesh.c src/mesh/mesh.h \
	src/mesh/nearby.c src/mesh/nearby.h \
	src/mesh/nearest.c src/mesh/nearest.h \
	src/mesh/nodes.c src/mesh/nodes.h \
	src/mesh/order.c src/mesh/order.h \
	src/mesh/part.c src/mesh/part.h \
	src/mesh/partition.c src/mesh/partition.h \
	src/mesh/periodic.c src/mesh/periodic.h \
	src/mesh/point_tree.c src/mesh/point_tree.h \
	src/mesh/quality.c src/mesh/quality.h \
	src/mesh/rotation.c src/mesh/rotation.h \
	src/mesh/selection.c src/mesh/selection.h \
	src/mesh/shell.c src/mesh/shell.h \
	src/mesh/sort.c src/mesh/sort.h \
	src/mesh/split.c src/mesh/split.h

check_PROGRAMS += tests/mesh/test_locate tests/mesh/test_mesh
TESTS += tests/mesh/test_locate tests/mesh/test_mesh
check_PROGRAMS += tests/mesh/test_regions
TESTS += tests/mesh/test_regions

BOXMESH = tests/support/boxmesh.c tests/support/boxmesh.h
noinst_PROGRAMS += bench/boxmesh
bench_boxmesh_SOURCES = bench/boxmesh.c $(BOXMESH)
bench_boxmesh_LDADD = $(SOLVER_LIBS)
