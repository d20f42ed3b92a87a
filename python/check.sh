#!/bin/sh
# Runs the package's tests on a finished build, without making a wheel.
# usage: check.sh BUILD [PYTEST-ARGUMENT...]
set -eu
here=$(realpath "$(dirname "$0")")
build=$(realpath "${1:?usage: check.sh BUILD [PYTEST-ARGUMENT...]}")
shift

# Debian's modules belong to Debian's Python, which need not be the first on the path.
for python in ${PYTHON:-} /usr/bin/python3 python3 ''; do
    : "${python:?the tests need cffi, hypothesis, numpy and pytest}"
    "$python" -c 'import cffi, hypothesis, numpy, pytest' 2>/dev/null && break
done

site=$build/python-site
rm -rf "$site"
mkdir -p "$site/riffle"
cp "$here"/riffle/*.py "$site/riffle"
"$python" "$here/native.py" "$build" "$site/riffle"

cd "$site"
unset RIFFLE_BACKEND_PATH
PYTHONPATH=$site RIFFLE_CACHE=off exec "$python" -m pytest -q -rs "$here/tests" "$@"
