pkginclude_HEADERS += include/riffle/flow.h
pkgconfig_DATA += riffle-flow.pc

libsolver_la_SOURCES += \
	src/library/client.c src/library/client.h \
	src/library/flow.c src/library/flow.h \
	src/library/handlers.c src/library/handlers.h \
	src/library/inputs.c src/library/inputs.h \
	src/library/layout.c src/library/layout.h \
	src/library/mesh_arrays.c src/library/mesh_arrays.h \
	src/library/names.c \
	src/library/result.c \
	src/library/state.c

# GLib and HDF5 keep pointers into it, so it is never unloaded.
lib_LTLIBRARIES += libriffle-flow.la
libriffle_flow_la_SOURCES = src/library/pins.c
libriffle_flow_la_LIBADD = $(LIBRARY_LIBS)
libriffle_flow_la_LDFLAGS = -version-info 1:0:0 -export-symbols-regex '^riffle_(flow|result)_' \
	-Wl,-z,nodelete
