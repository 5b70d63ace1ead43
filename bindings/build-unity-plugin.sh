#!/usr/bin/env bash
# Builds the native library for one platform, and puts it in the Unity package with its import settings.
set -euo pipefail

fail() {
  echo "$*" >&2
  exit 1
}

# build RUST_TARGET CRATE_TYPE [RUSTC_FLAG...]
build() {
  [ -d "$(rustc --print target-libdir --target "$1")" ] ||
    fail "Rust cannot build for $1 yet. Run: rustup target add $1"
  # Without the Rust library among the crate types, cargo optimises across crates.
  cargo rustc --lib --release --locked --no-default-features --crate-type "$2" --target "$1" --target-dir target \
    -- -Cstrip=symbols "${@:3}"
}

# meta PATH starts the .meta file of a path in the package. The identifier stays the same at every build.
meta() {
  printf 'fileFormatVersion: 2\nguid: 68616172626f6f7374%014x\n' "$(printf %s "$1" | cksum | cut -d' ' -f1)"
}

# platform NAME ENABLED [SETTING...] is one entry of a plugin's import settings.
platform() {
  printf '  - first:\n      %s\n    second:\n      enabled: %s\n' "$1" "$2"
  if [ $# -gt 2 ]; then
    echo '      settings:'
    printf '        %s\n' "${@:3}"
  else
    echo '      settings: {}'
  fi
}

# place FILE FOLDER UNITY_PLATFORM CPU [EDITOR_OS]
place() {
  local plugin=Plugins/$2/${1##*/} folder
  mkdir -p "$package/Plugins/$2"
  # A new file, because a running editor has the old one mapped.
  rm -f "$package/$plugin" || fail "Close the Unity editor, which holds on to $plugin."
  cp "$1" "$package/$plugin"
  for folder in Plugins "Plugins/$2"; do
    { meta "$folder" && echo 'folderAsset: yes'; } >"$package/$folder.meta"
  done
  {
    meta "$plugin"
    printf 'PluginImporter:\n  serializedVersion: 2\n  platformData:\n'
    platform 'Any: ' 0
    platform "$3" 1 "CPU: $4"
    if [ $# -gt 4 ]; then
      platform 'Editor: Editor' 1 "CPU: $4" 'DefaultValueInitialized: true' "OS: $5"
    else
      platform 'Editor: Editor' 0 'DefaultValueInitialized: true'
    fi
  } >"$package/$plugin.meta"
  echo "$package/$plugin"
}

# These paths may be relative to the caller's folder.
[ "${1:-}" != android ] || ndk=${ANDROID_NDK_HOME:+$(cd "$ANDROID_NDK_HOME" && pwd)}
package=$(cd "${2:-$(dirname "$0")/unity}" && pwd)
[ -e "$package/package.json" ] || fail "$package is not a Unity package: it has no package.json."
cd "$(dirname "$0")/.."

case ${1:-} in
linux)
  build x86_64-unknown-linux-gnu cdylib
  place target/x86_64-unknown-linux-gnu/release/libhaarboost.so Linux 'Standalone: Linux64' x86_64 Linux
  ;;
windows)
  # With the C runtime inside, players need no Visual C++ redistributable.
  build x86_64-pc-windows-msvc cdylib -Ctarget-feature=+crt-static
  place target/x86_64-pc-windows-msvc/release/haarboost.dll Windows 'Standalone: Win64' x86_64 Windows
  ;;
macos)
  build aarch64-apple-darwin cdylib
  build x86_64-apple-darwin cdylib
  mkdir -p target/universal
  lipo -create target/{aarch64,x86_64}-apple-darwin/release/libhaarboost.dylib \
    -output target/universal/libhaarboost.dylib
  place target/universal/libhaarboost.dylib macOS 'Standalone: OSXUniversal' AnyCPU OSX
  ;;
android)
  compilers=("$ndk"/toolchains/llvm/prebuilt/*/bin/clang)
  [ -x "${compilers[0]}" ] ||
    fail "Set ANDROID_NDK_HOME to the Android NDK. Unity shows the path of its own in Preferences > External Tools."
  build aarch64-linux-android cdylib "-Clinker=${compilers[0]}" -Clink-arg=--target=aarch64-linux-android22
  place target/aarch64-linux-android/release/libhaarboost.so Android 'Android: Android' ARM64
  ;;
ios)
  build aarch64-apple-ios staticlib
  place target/aarch64-apple-ios/release/libhaarboost.a iOS 'iPhone: iOS' AnyCPU
  ;;
*)
  fail "usage: $0 linux|windows|macos|android|ios [COPY_OF_THE_PACKAGE]"
  ;;
esac
