#!/usr/bin/env bash
# Every C and C++ block of the manual compiles, as a translation unit of its own.
set -euo pipefail
. .ci/lib.sh
. .ci/native.sh
apt_install libopencv-dev

awk -v folder="$WORK" '
  /^ *```/ && file { close(file); file = ""; next }
  /^ *```(c|cpp)$/ {
    sub(/^ *```/, "")
    file = folder "/snippet" ++count "." $0
    print "#line " FNR + 1 " \"" FILENAME "\"" >file
    next
  }
  file { print >file }
' ./*.md docs/*.md

for snippet in "$WORK"/snippet*; do
  compile "$snippet" -c -isystem /usr/include/opencv4
done
