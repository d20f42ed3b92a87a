#!/bin/sh
# Riffle and PyFR 3.1 read each other's regions, averages and resampled solutions.
# Both must be on the PATH, with gmsh, and a python3 that has PyFR's h5py.
# usage: exchange.sh NEW-FOLDER
set -eu
mkdir "${1:?usage: exchange.sh NEW-FOLDER}"
cd "$1"

cat >box.geo <<'END'
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1};
Transfinite Curve{:} = cells + 1; Transfinite Surface{:}; Recombine Surface{:}; Transfinite Volume{1};
Physical Surface("wall") = Surface{:}; Physical Volume("fluid") = {1};
END
echo 'SetFactory("OpenCASCADE"); Sphere(1) = {0.3, 0.3, 0.3, 0.21};' >ball.geo
gmsh -v 1 -2 ball.geo -bin -o ball.stl
for cells in 6 7; do
    gmsh -v 1 -3 box.geo -setnumber cells $cells -o $cells.msh
    pyfr import $cells.msh $cells.pyfrm
done

# Each program's mesh gets its surface and its points from the other.
printf '0.11,0.23,0.37\n0.61,0.93,0.47\n' >taps.csv
cp 6.pyfrm riffle.pyfrm
pyfr region add riffle.pyfrm ball.stl ball
pyfr sampler add riffle.pyfrm taps.csv
cp 6.pyfrm pyfr.pyfrm
riffle region add pyfr.pyfrm ball.stl ball
riffle sampler add pyfr.pyfrm taps.csv

writer() {
    printf '[soln-plugin-writer-%s]\ndt-out = 0.02\nbasedir = .\nbasename = %s-{n}\n' "$1" "$1"
    shift
    printf '%s\n' "$@"
}

config() {
    cat <<END
[constants]
gamma = 1.4
[solver]
system = euler
order = 2
[solver-time-integrator]
scheme = rk4
controller = none
tstart = 0
tend = $1
dt = 0.002
[solver-interfaces]
riemann-solver = rusanov
[solver-interfaces-quad]
flux-pts = gauss-legendre
[solver-elements-hex]
soln-pts = gauss-legendre
[soln-bcs-wall]
type = slp-adia-wall
[soln-ics]
rho = 1 + 0.1*x*y
u = 0.1*sin(pi*x)
v = 0
w = 0
p = 1 + 0.1*z
END
}

{
    config 0.02
    writer whole
    writer ball "region = stl('ball')"
    writer wall 'region = wall'
    writer skin 'region = box((0, 0, 0), (0.6, 0.9, 0.9)) - sphere((1, 1, 1), 0.7)' 'region-type = surface'
    writer wide 'region = cylinder((0, 0, 0), (1, 1, 1), 0.05)' 'region-expand = 1'
    printf '[soln-plugin-tavg]\nnsteps = 1\ndt-out = 0.01\nbasedir = .\nbasename = mean-{n}\n'
    printf 'precision = double\navg-p = p\nregion = box((0, 0, 0), (0.4, 1, 1))\n'
} >case.ini
{ config 0.04 && writer later; } >later.ini

# usage: as PROGRAM COMMAND ARGUMENT...
as() (
    cd "$1"
    case $1-$2 in
        pyfr-run | pyfr-restart) "$@" -b openmp ;;
        *) "$@" ;;
    esac
)

# usage: agree FILE FILE
agree() {
    python3 - "$@" <<'END'
import sys, h5py, numpy
a, b = (h5py.File(name) for name in sys.argv[1:])
group = "soln" if "soln" in a else "tavg"
for name in "p2-hex", "p2-hex-idxs":
    if name in a[group] or name in b[group]:
        numpy.testing.assert_allclose(a[group][name], b[group][name], rtol=0, atol=1e-12)
print(*sys.argv[1:], "agree, in", len(a[group]["p2-hex"]), "elements")
END
}

mkdir riffle pyfr
as riffle run ../riffle.pyfrm ../case.ini
as pyfr run ../pyfr.pyfrm ../case.ini
for file in whole-1 ball-1 wall-1 skin-1 wide-1 mean-1; do
    agree riffle/$file.pyfrs pyfr/$file.pyfrs
    as riffle export volume ../6.pyfrm ../pyfr/$file.pyfrs $file.vtu
    as pyfr export volume ../6.pyfrm ../riffle/$file.pyfrs $file.vtu
done

for pair in 'riffle pyfr' 'pyfr riffle'; do
    one=${pair% *} other=${pair#* }
    as "$one" tavg merge "../$other/mean-0.pyfrs" "../$other/mean-1.pyfrs" mean.pyfrs
    as "$other" export volume ../6.pyfrm "../$one/mean.pyfrs" mean.vtu
    as "$one" sampler dump "../$one.pyfrm" taps | grep '^0.61.0.93.0.47$'

    as "$one" resample -i idw ../6.pyfrm "../$other/whole-1.pyfrs" ../7.pyfrm ../later.ini moved.pyfrs
    rm -f ./*/later-*
    as riffle restart ../7.pyfrm "../$one/moved.pyfrs"
    as pyfr restart ../7.pyfrm "../$one/moved.pyfrs"
    agree riffle/later-*.pyfrs pyfr/later-*.pyfrs
done
agree riffle/mean.pyfrs pyfr/mean.pyfrs
