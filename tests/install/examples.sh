#!/bin/sh
# Builds and runs the examples against an installed Riffle, away from the checkout.
# usage: examples.sh PREFIX
set -eu
prefix=$(cd "${1:?usage: examples.sh PREFIX}" && pwd)
top=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$top"/examples/*.[ch] "$top"/examples/*.f90 "$top/tests/install/tables.f90" "$work"
cd "$work"

unset RIFFLE_BACKEND_PATH
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
cflags=$(pkg-config --cflags riffle)
libs=$(pkg-config --libs riffle)
flow_libs=$(pkg-config --libs riffle-flow)
module=$(pkg-config --variable=fortran riffle)

# shellcheck disable=SC2086 # The flags are lists of words.
{
    for file in *.c; do
        echo "$file"
        case $file in
            heat.c | pi.c) frozen=v1 linked=$libs ;;
            flow_*.c) frozen=flow-1 linked=$flow_libs ;;
            *) frozen=v1.1 linked=$libs ;;
        esac
        cc -Wall -Wextra -Werror "$file" $cflags $linked -lm
        ./a.out

        echo "$file, on the frozen $frozen headers"
        cc -I"$top/tests/abi/$frozen" "$file" $linked -lm
        ./a.out
    done

    for source in "$top/tests/abi/v1.1/riffle/riffle.f90" "$module"; do
        gfortran -std=f2018 -Wall -Werror -c "$source"
        for file in *.f90; do
            echo "$file, on $source"
            gfortran -std=f2018 -Wall -Werror "$file" riffle.o $libs
            ./a.out
        done
    done

    echo "the Fortran module is up to date, and lays its types out as C does"
    python3 "$top/tools/fortran_module.py" | cmp - "$module"
    awk -f "$top/tests/install/layout.awk" "$module"
    gfortran layout.f90 riffle.o $libs
    ./a.out >layout.txt
    grep -q '^riffle_arg.flags ' layout.txt
    printf '#include "%s"\n' "$prefix"/include/riffle/*.h | cat - layout.c | cc $cflags -x c -
    ./a.out | diff - layout.txt

    for header in "$prefix"/include/riffle/*.h; do
        echo "${header##*/}, as C and as C++"
        cc -std=c11 -Wall -Wextra -pedantic -Werror -fsyntax-only $cflags -x c "$header"
        c++ -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only $cflags -x c++ "$header"
    done

    echo "every table, on the frozen version 1 headers"
    cc -Wall -Wextra -Werror -I"$top/tests/abi/v1" "$top/tests/abi/client.c" $libs
    ./a.out

    echo "the same, with what the frozen v1.1 headers add"
    cc -Wall -Wextra -Werror -DADDITIONS -I"$top/tests/abi/v1.1" "$top/tests/abi/client.c" $libs
    ./a.out
    cc -Wall -Wextra -Werror -I"$top/tests/abi/v1.1" "$top/tests/abi/v1.1/client.c" $libs
    ./a.out

    echo "every call of the solver's library, on the frozen headers of its revision 1"
    cc -Wall -Wextra -Werror -I"$top/tests/abi/flow-1" "$top/tests/abi/flow-1/client.c" \
        $flow_libs -lm
    ./a.out
}
