# shellcheck shell=bash
# The results that C gets on this CPU, which every other platform and binding must match. Source it after native.sh.

apt_install libjpeg-turbo-progs opencv-data

# Neither square nor a whole number of vectors wide. The models have stumps, trees, tilted features and LBP.
djpeg -scale 1/2 -crop 251x200+0+0 examples/astronaut.jpg >"$WORK/photo.ppm"
BOXES_INPUT=("$WORK/photo.ppm" /usr/share/opencv4/haarcascades/haarcascade_{frontalface_default,frontalface_alt2,smile}.xml
  /usr/share/opencv4/lbpcascades/lbpcascade_frontalface.xml)

# build_boxes COMPILER LIBRARY_FOLDER OUTPUT
build_boxes() {
  "$1" -std=c11 -O1 "${WARNINGS[@]}" -Iinclude tests/platforms/boxes.c -o "$3" -L"$2" -Wl,-rpath,"$2" -lhaarboost
}

build_boxes cc "$TARGET/release" "$WORK/boxes"
"$WORK/boxes" "${BOXES_INPUT[@]}" >"$WORK/boxes.txt"
