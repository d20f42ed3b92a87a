# A term is a row here, and the file defines NAME_term. They act in this order.
TERMS = \
	src/terms/entropy_filter.c \
	src/terms/artificial_viscosity.c \
	src/terms/vreman.c \
	src/terms/modal_filter.c \
	src/terms/split_form.c \
	src/terms/bulk_force.c \
	src/terms/source.c \
	src/terms/sponge.c \
	src/terms/turbulence.c

libsolver_la_SOURCES += $(TERMS) \
	src/terms/bulk_force.h \
	src/terms/eddies.c src/terms/eddies.h \
	src/terms/entropy_filter.h src/terms/filter_kernels.c \
	src/terms/terms.c src/terms/terms.h

nodist_libsolver_la_SOURCES += src/terms/classes.c
CLEANFILES += src/terms/classes.c
src/terms/classes.c: build-aux/classes.sh Makefile
	$(LIST_CLASSES) term space/term.h $(TERMS) >$@
