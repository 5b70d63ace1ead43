#!/usr/bin/env bash
# The fuzz targets are run by hand (fuzz/run). This keeps them compiling and tidy.
set -euo pipefail
. .ci/lib.sh

cp Cargo.lock fuzz/ # The versions that the library is tested with.
cargo fmt --manifest-path fuzz/Cargo.toml --check
# Nothing is linked, so libFuzzer need not be built.
CUSTOM_LIBFUZZER_PATH=$WORK/libunused.a cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
