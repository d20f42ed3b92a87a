# pip builds the package, through hatch_build.py.
EXTRA_DIST += pyproject.toml examples/acoustics python/check.sh python/core.c \
	python/riffle/_core.pyi python/riffle/py.typed \
	$(wildcard $(addprefix $(srcdir)/,python/*.py python/riffle/*.py python/tests/*.py examples/*.py))

clean-local: clean-python
.PHONY: clean-python
clean-python:
	rm -rf python-site
