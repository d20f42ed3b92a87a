#!/bin/sh
# Installs those of the named Debian packages that are missing, as root or through sudo.
# With --list first, only names them.
set -eu

list=
[ "${1:-}" != --list ] || { list=yes && shift; }

if ! command -v dpkg-query >/dev/null; then
    [ -z "$list" ] || exit 0
    echo "This is not Debian, so nothing is installed. Riffle needs the likes of: $*" >&2
    exit 0
fi

missing=
for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0
[ -z "$list" ] || { echo "$missing" && exit; }

sudo=
if [ "$(id -u)" != 0 ] && ! sudo=$(command -v sudo); then
    echo "Packages are missing and there is no sudo. As root: apt-get install$missing" >&2
    exit 1
fi

echo "Installing$missing"
# One unreachable source need not stop the rest; the install says if it matters.
$sudo apt-get -q update || true
# shellcheck disable=SC2086 # A list of words.
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qy --no-install-recommends install $missing
