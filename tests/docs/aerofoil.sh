#!/bin/sh
# Runs the commands of docs/aerofoil.md as they stand there, and holds the results to the page.
# With `coarse`, the sample's config has a lower order and stops sooner.
# usage: aerofoil.sh BUILD-FOLDER [coarse]
set -eu
build=$(realpath "${1:?usage: aerofoil.sh BUILD-FOLDER [coarse]}")
top=$(realpath "$(dirname "$0")/../..")
page=$top/docs/aerofoil.md
config=meshes/naca0012/naca0012.ini

# Unless XDG_CACHE_HOME is set, this home also makes the kernels' caches cold.
HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
export PATH="$build:$PATH" RIFFLE_BACKEND_PATH="$build/.libs"
cd "$HOME"
mkdir meshes
cp -r "$top/meshes/naca0012" meshes

blocks() {
    awk -v start="\`\`\`$1" '/^```/ { inside = $0 == start; next } inside' "$page"
}

if blocks ini | grep -Fxvf "$config"; then
    echo "The page shows those lines, which $config lacks." >&2
    exit 1
fi

tolerance=0.0001
if [ "${2:-}" = coarse ]; then
    sed -i 's/^order = .*/order = 2/; s/^formulation = .*/&\nresid-drop = 1e-6/' "$config"
    tolerance=0.002
fi
blocks sh >commands
sh -ex commands
cd aerofoil

echo "the polar is within $tolerance of the page's"
grep '^| [0-9]' "$page" | tr -d ' ' | cut -d '|' -f 2-5 | tr '|' , >expected.csv
tail -n +2 polar.csv | paste -d , expected.csv - | awk -F , -v tolerance="$tolerance" '
    { print; for (i = 1; i <= 4; i++) agreed += NF > 8 && ($i - $(i + 4))^2 < tolerance^2 }
    END { exit !(NR > 1 && agreed == 4 * NR) }'

echo "the greatest Cp is within 5% of an isentropic stagnation point's"
awk -F , 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "Cp") cp = i; next }
    $cp > most { most = $cp }
    END { print most; exit !((most / 1.0641 - 1)^2 < 0.05^2) }' wall-0.csv

echo "the pictures have their axes"
grep -q '>Cd<' polar.svg
grep -q '>residual<' convergence.svg
grep -q '>Cp<' wall.svg
grep -q '>Velocity_x<' wake.svg
