#!/usr/bin/env bash
# Formatting and lints for the Rust and the shell. Other checks compile their code with warnings as errors.
set -euo pipefail
. .ci/lib.sh

cargo fmt --check
cargo clippy --locked --all-targets --all-features -- -D warnings
cargo clippy --locked --lib --no-default-features -- -D warnings
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --lib

apt_install shellcheck pkg-config libopencv-dev
git grep -lE '^(#!.*\b(ba)?sh$|# shellcheck shell=)' | xargs shellcheck --external-sources

read -ra opencv <<<"$(pkg-config --cflags opencv4 | sed 's/-I/-isystem /g')"
c++ -std=c++17 -fsyntax-only -Wall -Wextra -Werror -Iinclude "${opencv[@]}" benches/*/*.cpp
