#!/bin/bash
# The command on files as users saved them, and on the .vec that opencv_createsamples made from the cars.
set -euo pipefail
. .ci/lib.sh

haar=$PWD/target/release/haar
cd "$DATA"
head -n 40 bg-1007.txt >"$WORK/bg.txt"

# expect REGEX COMMAND... fails unless what the command prints matches.
expect() {
  local words=$1 said
  shift
  said=$("$@" 2>&1) || said="failed: $said"
  [[ $said =~ $words ]] || {
    printf 'expected %s from %s, but got:\n%s\n' "$words" "$*" "$said" >&2
    exit 1
  }
}

train() {
  "$haar" traincascade -data "$WORK/out" -bg "$WORK/bg.txt" -numStages 3 -vec "wild/vec/$1.vec" -w "$2" -h "$3"
}

expect 'holds 253 samples, though its header says 1000.*Stopped' train limestone_header_overcounts 24 24
expect 'on 118 positives.*Stopped' train gui_ruler_32x24 32 24
expect 'on 50 positives.*Stopped' train gesture_20x20 20 20
expect '^failed: .*768 pixels, but the window has 576' train gui_ruler_32x24 24 24
expect '^failed: .*not_a_vec.vec.*saved as text' train not_a_vec 24 24

for index in $(seq 0 549); do echo "cars/pos/pos-$index.pgm 1 0 0 100 40"; done >"$WORK/info.dat"
"$haar" createsamples -info "$WORK/info.dat" -vec "$WORK/cars.vec" -num 550 -w 50 -h 20
# The shared file is shuffled, so compare the samples as sorted lines.
samples() { od -An -v -tx1 -j12 -w2001 "$1" | sort; }
cmp <(samples "$WORK/cars.vec") <(samples cars/cars.vec)
