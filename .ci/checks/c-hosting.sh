#!/usr/bin/env bash
# The library inside a C or C++ host: bad arguments, threads, fork, unloading, memory, stack and panics.
set -euo pipefail
. .ci/lib.sh
. .ci/native.sh
apt_install libjpeg-turbo-progs opencv-data valgrind

for source in tests/c/{allocations.c,arguments.c,buffers.c,hosting.c,wrapper.cpp,soak.c} examples/c/*.c; do
  compile "$source" "${LINK[@]}"
done
compile tests/c/unload.c -ldl
photo=$WORK/astronaut.pgm
to_pgm examples/astronaut.jpg "$photo"
stock=/usr/share/opencv4

"$WORK/arguments" "$photo" "$WORK"
"$WORK/allocations" "$photo" "$WORK" $stock/haarcascades/haarcascade_frontalface_alt_tree.xml
"$WORK/buffers" "$photo" $stock/haarcascades/haarcascade_frontalface_alt2.xml
"$WORK/hosting" "$photo" $stock/lbpcascades/lbpcascade_frontalface.xml \
  $stock/haarcascades/haarcascade_{frontalface_alt,eye_tree_eyeglasses,licence_plate_rus_16stages}.xml
"$WORK/unload" "$photo" "$TARGET/release/libhaarboost.so"
compile tests/platforms/plugin.c -DPLUGIN -shared -fPIC "${LINK[@]}"
mv "$WORK/plugin" "$WORK/plugin.so"
compile tests/platforms/plugin.c -ldl
timeout 120 "$WORK/plugin" "$WORK/plugin.so"

memcheck=(valgrind --quiet --error-exitcode=1 --leak-check=full --fair-sched=yes --suppressions=tests/c/valgrind.supp)
"${memcheck[@]}" "$WORK/detect" "$photo" | grep ' at '
"${memcheck[@]}" "$WORK/train_and_detect" 25x10 '{"stages": 2, "positives": 100, "negatives": 100}' "$WORK/cars.json" \
  --positives "$DATA"/cars/pos/pos-??.pgm --backgrounds "$photo" --scenes "$DATA/cars/TestImages/test-0.pgm" >/dev/null
"${memcheck[@]}" "$WORK/wrapper" "$photo" "$WORK" $stock/haarcascades/haarcascade_frontalface_default.xml

cargo rustc --quiet --lib --crate-type staticlib -- --cfg test_panics -Copt-level=0
compile tests/c/panics.c "$TARGET/debug/libhaarboost.a" -ldl -lm
"$WORK/panics" "$photo" 2>&1 | diff /dev/null -
