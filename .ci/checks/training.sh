#!/usr/bin/env bash
# The defaults learn the cars, even when the run is killed on the way, and the built-in model finds the faces.
set -euo pipefail
. benches/training/lib.sh

# at_least FIGURE FLOOR ARGUMENT... checks one figure that `accuracy ARGUMENT...` prints.
at_least() {
  local figure=$1 floor=$2 figures
  shift 2
  figures=$(accuracy "$@")
  echo "$1: $figures"
  [[ $figures =~ $figure=([0-9]+) ]]
  [ "${BASH_REMATCH[1]}" -ge "$floor" ]
}

train=("$HAAR" train --positives "$DATA/cars/pos" --negatives "$DATA/bg-1007.txt" --size 50x20 --output)
"${train[@]}" "$WORK/cars.json"
at_least equal_error 95 cars score --model "$WORK/cars.json"

"${train[@]}" "$WORK/resumed.json" 2>/dev/null &
until [ -e "$WORK/resumed.json.checkpoint" ]; do sleep 0.2 && kill -0 $!; done
sleep 2
kill -KILL $!
wait $! || true
"${train[@]}" "$WORK/resumed.json" 2>&1 | grep '^Resuming'
cmp "$WORK/cars.json" "$WORK/resumed.json"

at_least recall@5 87 faces score
