#!/bin/sh
# Runs backend tests on Oclgrind, which finds overruns and races but exits 0 all the same.
# usage: oclgrind.sh BUILD_DIR [TEST...], after `make check`
set -eu
cd "$1"
shift
[ $# -gt 0 ] || set -- tests/opencl/test_matrix tests/opencl/test_pointwise \
    tests/opencl/test_product tests/opencl/test_element tests/opencl/test_loops \
    tests/toolkit/test_toolkit

log=$(mktemp)
trap 'rm -f "$log"' EXIT
export RIFFLE_BACKEND_PATH="$PWD/.libs" RIFFLE_CACHE=off

for test in "$@"; do
    echo "$test"
    oclgrind --data-races --uniform-writes --local-mem-size 49152 --log "$log" "$test"
    if [ -s "$log" ]; then
        head -n 60 "$log"
        exit 1
    fi
done
