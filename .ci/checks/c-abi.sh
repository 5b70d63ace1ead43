#!/usr/bin/env bash
# The library exports the header's functions and nothing else, and all of them are frozen.
set -euo pipefail
. .ci/lib.sh
. .ci/native.sh

library=$TARGET/release/libhaarboost.so
names() { grep -v '^ *//' "$2" | grep -oP "$1" | sort -u; }
function_name='haarboost_\w+(?=\()'
diff <(names "$function_name" include/haarboost.h) <(nm -D --defined-only --format=just-symbols "$library" | sort)

# Whatever the header gains must be frozen, refuse bad arguments and be wrapped for C++.
any_name='\b(haarboost_|HAARBOOST_(?!H\b))\w+'
diff <(names "$any_name" include/haarboost.h) <(names "$any_name" tests/c/frozen.c)
names "$function_name" include/haarboost.h | while read -r name; do
  grep -qw "$name" tests/c/{arguments.c,support.h} || { echo "tests/c/arguments.c lacks $name" && exit 1; }
  [[ $name == *_version ]] || grep -qw "$name" include/haarboost.hpp || { echo "haarboost.hpp lacks $name" && exit 1; }
done

cc -std=c99 "${WARNINGS[@]}" -fsyntax-only include/haarboost.h
compile tests/c/frozen.c "${LINK[@]}"
c++ -std=c++17 "${WARNINGS[@]}" -fsyntax-only -Iinclude -x c++ tests/c/frozen.c
"$WORK/frozen"

needed=$(objdump -p "$library" | awk '$1 == "NEEDED" { print $2 }')
if grep -vE '^(libc|libm|libdl|libpthread|libgcc_s|ld-linux.*)\.so' <<<"$needed"; then exit 1; fi
strip -o "$WORK/stripped.so" "$library"
size=$(stat -c %s "$WORK/stripped.so")
echo "stripped library: $size bytes"
[ "$size" -lt 2000000 ]
