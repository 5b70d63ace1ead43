#!/usr/bin/env bash
# Projects outside the checkout use the library through FetchContent, find_package and pkg-config,
# with OpenCV 4 and 5.
set -euo pipefail
. .ci/lib.sh
. .ci/native.sh
apt_install cmake libjpeg-turbo-progs libopencv-dev pkg-config

photo=$WORK/astronaut.pgm
to_pgm examples/astronaut.jpg "$photo"
finds_a_face() { "$@" "$photo" | grep ' at ' >/dev/null; }
cp -r examples/{c,opencv} "$WORK"
cp tests/c/consumer/CMakeLists.txt "$WORK/c"

# Both CMake builds share one source folder, so Rust is compiled once.
quick_release_builds
quietly cmake -S "$WORK/c" -B "$WORK/fetched" -DURL="file://$PWD" -DCOMMIT="$(git rev-parse HEAD)"
quietly cmake --build "$WORK/fetched"
finds_a_face "$WORK/fetched/detect_haarboost"
finds_a_face "$WORK/fetched/detect_static"

quietly cmake -S "$WORK/fetched/_deps/haarboost-src" -B "$WORK/build" -DCMAKE_INSTALL_LIBDIR=lib
quietly cmake --build "$WORK/build"
quietly cmake --install "$WORK/build" --prefix "$WORK/staged"
prefix=$WORK/moved
mv "$WORK/staged" "$prefix"
rm -r "$WORK"/{build,fetched}
[ "$(objdump -p "$prefix/lib/libhaarboost.so" | awk '$1 == "SONAME" { print $2 }')" = libhaarboost.so.1 ]

quietly cmake -S "$WORK/c" -B "$WORK/found" -DCMAKE_PREFIX_PATH="$prefix"
quietly cmake --build "$WORK/found"
finds_a_face "$WORK/found/detect_haarboost"
finds_a_face "$WORK/found/detect_static"

read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs haarboost)
cc "$WORK/c/detect.c" "${flags[@]}" -o "$WORK/detect"
finds_a_face env LD_LIBRARY_PATH="$prefix/lib" "$WORK/detect"

quietly cmake -S "$WORK/opencv" -B "$WORK/samples" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_FLAGS="${WARNINGS[*]}"
quietly cmake --build "$WORK/samples" --parallel
totals=$("$WORK/samples/frame_loop" "$DATA/video/04-1.avi" --no-window)
echo "$totals"
read -r with_faces _ frames _ <<<"$totals"
[ $((3 * with_faces)) -gt "$frames" ] # The face is often turned away.
quietly "$WORK/samples/train" "$DATA"/cars/{pos,neg} 25 10 "$WORK/cars.xml" '{"stages": 2, "positives": 500, "negatives": 500}'
grep -q '<opencv_storage>' "$WORK/cars.xml"

# Only the core module is linked, so the package's many other dependencies are left out.
opencv5=$(conda_env opencv5 --no-deps libopencv=5.0.0 libstdcxx libgcc libgomp libgfortran5 libopenblas libblas libcblas liblapack)
weak_cascade=$DATA/wild/cascades/new_haar_gui_2stages_38x46.xml
compile tests/opencv/drop_in.cpp "${LINK[@]}" -isystem /usr/include/opencv4 -lopencv_core
quietly "$WORK/drop_in" "$weak_cascade" "$WORK/converted.xml"
compile tests/opencv/drop_in.cpp "${LINK[@]}" -isystem "$opencv5/include/opencv5" -L"$opencv5/lib" -lopencv_core "-Wl,-rpath,$opencv5/lib"
quietly "$WORK/drop_in" "$weak_cascade" "$WORK/converted.xml"
for sample in examples/opencv/*.cpp; do compile "$sample" -c -isystem "$opencv5/include/opencv5"; done
