#!/usr/bin/env bash
# Other CPUs give the same results, and other systems compile. docs/platforms.md says what that proves.
set -euo pipefail
. .ci/lib.sh
. .ci/native.sh
. .ci/boxes.sh

apt_install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

# Emulation is slow, so it runs the tests of the vector code and leaves those of plain logic.
export HAARBOOST_CASES=20
vector_tests=(boost:: detect:: image:: pool::)

# same_boxes COMMAND...
same_boxes() {
  "$@" "${BOXES_INPUT[@]}" | diff "$WORK/boxes.txt" -
  echo "the same $(wc -l <"$WORK/boxes.txt") lines"
}

echo "x86-64 with nothing newer than SSE2"
sse2=(qemu-x86_64 -cpu "qemu64,-sse3")
same_boxes "${sse2[@]}" "$WORK/boxes"
CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=${sse2[*]} cargo test --locked --lib --quiet -- "${vector_tests[@]}"

# The rest uses the oldest Rust that Cargo.toml allows, and so checks that too.
rust=1.93.1
packages=("rust=$rust")
for target in aarch64-{unknown-linux-gnu,apple-darwin,apple-ios,linux-android} x86_64-pc-windows-msvc; do
  packages+=("rust-std-$target=$rust")
done
PATH=$(conda_env cross-rust "${packages[@]}")/bin:$PATH
quick_release_builds
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
library=(--quiet --locked --lib --release --no-default-features)

echo "aarch64 with NEON"
neon=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=${neon[*]}
cargo rustc "${library[@]}" --target aarch64-unknown-linux-gnu --crate-type cdylib
build_boxes aarch64-linux-gnu-gcc "$TARGET/aarch64-unknown-linux-gnu/release" "$WORK/boxes-aarch64"
same_boxes "${neon[@]}" "$WORK/boxes-aarch64"
cargo test "${library[@]}" --target aarch64-unknown-linux-gnu -- "${vector_tests[@]}"

# Nothing below is run, so nothing needs optimising.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_TERM_QUIET=true

echo "Windows and macOS compile"
cargo check "${library[@]}" --target x86_64-pc-windows-msvc --target aarch64-apple-darwin

echo "Unity's iOS plugin builds"
cp -r bindings/unity "$WORK"
plugin=$(bindings/build-unity-plugin.sh ios "$WORK/unity")
grep -q _haarboost_detector_detect "$plugin"
grep -q 'iPhone: iOS' "$plugin.meta"

echo "Unity's Android plugin links with 16 KB pages"
# A stand-in for the NDK: a linker that defaults to 4 KB pages as r27's does, and empty system libraries.
ndk=$WORK/ndk/toolchains/llvm/prebuilt/stand-in
mkdir -p "$ndk/bin"
for name in c dl log m unwind; do ar rc "$ndk/lib$name.a"; done
cat >"$ndk/bin/clang" <<'LINKER'
#!/usr/bin/env bash
exec aarch64-linux-gnu-gcc -nostdlib -L"${0%/bin/*}" -Wl,-z,max-page-size=4096 "${@/#--target=*/-nostdlib}"
LINKER
chmod +x "$ndk/bin/clang"
plugin=$(ANDROID_NDK_HOME=$WORK/ndk bindings/build-unity-plugin.sh android "$WORK/unity")
[ "$(readelf --wide --segments "$plugin" | awk '$1 == "LOAD" { print $NF }' | sort -u)" = 0x4000 ]
grep -q 'CPU: ARM64' "$plugin.meta"
