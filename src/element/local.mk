libsolver_la_SOURCES += \
	src/element/basis.c src/element/basis.h \
	src/element/computed.c src/element/computed.h \
	src/element/dense.c src/element/dense.h \
	src/element/geometry.c src/element/geometry.h \
	src/element/inverse.c src/element/inverse.h \
	src/element/points.c src/element/points.h \
	src/element/shape.c src/element/shape.h \
	src/element/sparse.c src/element/sparse.h \
	src/element/tables.c src/element/tables.h \
	src/element/vector.h

element_rules = \
	$(srcdir)/src/element/rules/alpha-opt.txt \
	$(srcdir)/src/element/rules/shunn-ham.txt \
	$(srcdir)/src/element/rules/williams-shunn.txt \
	$(srcdir)/src/element/rules/witherden-vincent.txt \
	$(srcdir)/src/element/rules/witherden.txt

src/element/embedded_rules.c: $(element_rules) $(srcdir)/build-aux/embed.sh
	$(EMBED) element_rules src/element/rules $(element_rules) >$@

nodist_libsolver_la_SOURCES += src/element/embedded_rules.c
CLEANFILES += src/element/embedded_rules.c
EXTRA_DIST += $(element_rules)

check_PROGRAMS += tests/element/test_element
TESTS += tests/element/test_element
