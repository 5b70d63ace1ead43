#!/usr/bin/env bash
# Candidates, boxes, neighbour counts and level weights equal OpenCV's, for every stock and wild cascade.
set -euo pipefail
. .ci/lib.sh
. .ci/native.sh
apt_install libopencv-dev opencv-data opencv-doc

compile tests/opencv/parity.cpp "${LINK[@]}" -isystem /usr/include/opencv4 -lopencv_{core,imgproc,imgcodecs,objdetect}

samples=/usr/share/doc/opencv-doc/examples/data
photos=("$samples"/{messi5,licenseplate_motion}.jpg examples/astronaut.jpg
  "$DATA"/cmu/test-low/{Argentina,frisbee}.png "$DATA/cars/TestImages/test-1.pgm")
cascades=(/usr/share/opencv4/{haar,lbp}cascades/*.xml "$DATA"/wild/cascades/{new_haar,new_lbp,old}_*.xml)
[ ${#cascades[@]} -eq $((22 + 18)) ]
printf '%s\0' "${cascades[@]}" | xargs -0 -n 2 -P "$(nproc)" "$WORK/parity" "${photos[@]}" --
