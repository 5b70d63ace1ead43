# shellcheck shell=bash
# What the training benchmarks and the training check share. They run from the repository's root.
. .ci/lib.sh
cargo build --quiet --release
HAAR=$(realpath "${CARGO_TARGET_DIR:-target}")/release/haar

# accuracy faces|cars RANK FLAG... prints the percentage of the test scenes' objects that `haar detect FLAG...` finds.
accuracy() {
  local kind=$1 rank=$2 scenes=("$DATA/cars/TestImages") truth=("$DATA/cars/trueLocations.txt")
  shift 2
  [ "$kind" = cars ] || scenes=("$DATA"/cmu/*/*.png) truth=("$DATA"/cmu/*/groundtruth.txt)
  "$HAAR" detect "${scenes[@]}" --min-neighbors 1 --format csv "$@" >"$WORK/found.csv"
  python3 "$SHARED/tools/score.py" "$kind" "${truth[@]}" "$WORK/found.csv" --rank "$rank"
}
