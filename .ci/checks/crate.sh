#!/usr/bin/env bash
# The packaged crate and an install from git each hold all that `haar detect` needs.
set -euo pipefail
. .ci/lib.sh

repository=$PWD
cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$WORK"
cp examples/astronaut.jpg "$WORK"
cd "$WORK"
tar -xf package/*.crate
expected=$("$repository/target/release/haar" detect astronaut.jpg --format csv)
[ "$(wc -l <<<"$expected")" -gt 1 ]

# The dependencies that `cargo test` built are copied, as other sources would overwrite its libhaarboost.rlib.
mkdir -p build/debug
[ ! -d "$repository/target/debug" ] || cp -a "$repository"/target/debug/{.fingerprint,build,deps} build/debug

# installs_and_detects FOLDER SOURCE...
installs_and_detects() {
  cargo install --quiet --locked --debug --config profile.dev.package.haarboost.opt-level=0 \
    --target-dir build --root "$@"
  diff <(echo "$expected") <("$1/bin/haar" detect astronaut.jpg --format csv)
  echo "$1: the same face"
}

installs_and_detects from-crate --path haarboost-*/
installs_and_detects from-git --git "file://$repository" --rev "$(git -C "$repository" rev-parse HEAD)" haarboost
