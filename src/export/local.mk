libsolver_la_SOURCES += \
	src/export/boundary_table.c src/export/boundary_table.h \
	src/export/cells.c src/export/cells.h \
	src/export/export.c src/export/export.h \
	src/export/options.h \
	src/export/fields.c src/export/fields.h \
	src/export/patch.c src/export/patch.h \
	src/export/sampler.c src/export/sampler.h \
	src/export/table.c src/export/table.h src/export/table_read.c \
	src/export/vtk.c src/export/vtk.h

EXPORT_SAMPLE = tests/export/sample.c tests/export/sample.h $(BOXMESH)
check_PROGRAMS += tests/export/test_export tests/export/write_sample
tests_export_test_export_SOURCES = tests/export/test_export.c $(EXPORT_SAMPLE)
tests_export_write_sample_SOURCES = tests/export/write_sample.c $(EXPORT_SAMPLE)
TESTS += tests/export/test_export tests/export/probe_vtk.sh tests/export/probe_meshio.sh

EXTRA_DIST += tests/export/probe_vtk.py tests/export/probe_vtk.sh \
	tests/export/probe_meshio.py tests/export/probe_meshio.sh
