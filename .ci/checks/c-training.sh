#!/usr/bin/env bash
# The C example learns the UIUC cars from raw buffers, and OpenCV finds the same boxes with its export.
set -euo pipefail
. .ci/lib.sh
. .ci/native.sh
apt_install libjpeg-turbo-progs libopencv-dev

compile examples/c/train_and_detect.c "${LINK[@]}"
compile tests/opencv/parity.cpp "${LINK[@]}" -isystem /usr/include/opencv4 -lopencv_{core,imgproc,imgcodecs,objdetect}

mkdir "$WORK/backgrounds"
while read -r path; do to_pgm "$DATA/$path" "$WORK/${path%.jpg}.pgm"; done <"$DATA/bg-1007.txt"

scenes=("$DATA"/cars/TestImages/*.pgm)
"$WORK/train_and_detect" 50x20 '{"min_contrast": 10}' "$WORK/cars.json" --positives "$DATA"/cars/pos/*.pgm \
  --backgrounds "$WORK"/backgrounds/*.pgm --scenes "${scenes[@]}" >"$WORK/found.csv"
score=$(python3 "$SHARED/tools/score.py" cars "$DATA/cars/trueLocations.txt" "$WORK/found.csv")
echo "$score"
[[ $score =~ equal_error=([0-9]+) ]]
[ "${BASH_REMATCH[1]}" -ge 85 ]

"$WORK/parity" "${scenes[@]}" -- "$WORK/cars.json"
