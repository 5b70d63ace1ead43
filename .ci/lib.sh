# shellcheck shell=bash
# What every check shares: where the data is, and how to install tools.

SHARED=$(realpath "${HAARBOOST_SHARED:-../shared}")
CACHE=${HAARBOOST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/haarboost-ci}
DATA=$CACHE/data
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
mkdir -p "$CACHE"

if [ ! -e "$DATA/.unpacked" ]; then
  "$SHARED/tools/unpack-data" "$DATA" >/dev/null
  touch "$DATA/.unpacked"
fi

# apt_install PACKAGE...
apt_install() {
  local installed
  installed=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed || true)
  [ "$installed" -lt $# ] || return 0
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

# conda_env NAME PACKAGE... prints the prefix that holds those conda-forge packages.
conda_env() {
  local prefix=$CACHE/$1
  shift
  if [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ]; then
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" -c conda-forge "$@" >&2 || return
    echo "$*" >"$prefix/.packages"
  fi
  echo "$prefix"
}
