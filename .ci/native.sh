# shellcheck shell=bash
# What the C and C++ checks share. They link with the library that `cargo build --release` made.

TARGET=$(realpath "${CARGO_TARGET_DIR:-target}")
WARNINGS=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
# shellcheck disable=SC2034
LINK=(-L"$TARGET/release" -lhaarboost "-Wl,-rpath,$TARGET/release")

# compile SOURCE FLAG... makes $WORK/NAME.
compile() {
  local source=$1 name=${1##*/} compiler=(cc -std=gnu11)
  shift
  [[ $source == *.c ]] || compiler=(c++ -std=c++17)
  "${compiler[@]}" "${WARNINGS[@]}" -g -pthread -Iinclude "$source" -o "$WORK/${name%.*}" "$@"
}

# to_pgm JPEG PGM
to_pgm() { djpeg -grayscale -pnm -outfile "$2" "$1"; }

# Makes the release builds that follow quick to compile, and lets them share their dependencies. They test how the
# library is built and shipped, and none of them is timed.
quick_release_builds() {
  export CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16
  export CARGO_BUILD_BUILD_DIR=$TARGET/quick
}

# quietly COMMAND... shows the output only on failure.
quietly() { "$@" >"$WORK/log" 2>&1 || { cat "$WORK/log" && exit 1; }; }
