#!/bin/sh
# The shared library exports the calls of its header and nothing else, and cannot reach the calls
# that print, exit or change the whole process.
set -eu
library=$RIFFLE_BUILD_DIR/.libs/libriffle-flow.so

declared=$(grep -oE '\briffle_(flow|result)_[a-z_]+\(' "$RIFFLE_SOURCE_DIR/include/riffle/flow.h" |
    tr -d '(' | sort -u)
exported=$(nm -D --defined-only "$library" | awk '{ print $3 }' | sort)
if [ -z "$declared" ] || [ "$declared" != "$exported" ]; then
    printf 'declared:\n%s\nexported:\n%s\n' "$declared" "$exported"
    exit 1
fi

needed=$(nm -D --undefined-only "$library" | awk '{ sub(/@.*/, "", $2); print $2 }')
echo "$needed" | grep -qx uselocale
! echo "$needed" | grep -xE '_?exit|abort|MPI_Abort|setlocale|chdir|(g_)?setenv|stderr|(__)?v?printf(_chk)?|puts|perror|g_print(err)?|g_log|g_thread_new'
