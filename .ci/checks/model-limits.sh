#!/usr/bin/env bash
# Under any memory cap a huge model file loads or gets an error; it never aborts the process.
set -euo pipefail
. .ci/lib.sh

# repeat COUNT TEXT
repeat() { awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'; }

json() {
  local tree='[[[[0,0,2,2,1]],0,0,-1,1]]'
  printf '{"format":"haarboost-cascade","version":1,"window":{"width":9,"height":9},"min_contrast":10,'
  printf '"haar_stages":[{"threshold":0,"chained":false,"trees":[%s%s]}]}' "$(repeat $(($1 - 1)) "$tree,")" "$tree"
}

feature='<rects><_>0 0 2 2 1</_></rects>'

new_xml() {
  printf '<opencv_storage><a><featureType>HAAR</featureType><width>9</width><height>9</height><stages><_>'
  printf '<stageThreshold>0</stageThreshold><weakClassifiers>'
  repeat "$1" '<_><internalNodes>0 -1 0 0</internalNodes><leafValues>-1 1</leafValues></_>'
  printf '</weakClassifiers></_></stages><features><_>%s</_></features></a></opencv_storage>' "$feature"
}

old_xml() {
  printf '<opencv_storage><a><size>9 9</size><stages><_><stage_threshold>0</stage_threshold><trees>'
  repeat "$1" "<_><_><feature>$feature</feature><threshold>0</threshold><left_val>-1</left_val><right_val>1</right_val></_></_>"
  printf '</trees></_></stages></a></opencv_storage>'
}

# expect MEGABYTES PATTERN COMMAND... runs haar under that cap on its address space.
expect() {
  local cap=$1 pattern=$2 output status=0
  shift 2
  output=$(ulimit -v $((cap * 1024)) && target/release/haar "$@" 2>&1) || status=$?
  if [ "$status" -gt 2 ] || ! grep -qE "$pattern" <<<"$status: $output"; then
    echo "haar $* under $cap MB: status $status, not /$pattern/: $output" >&2
    return 1
  fi
}

for format in json new_xml old_xml; do
  "$format" 250000 >"$WORK/largest"
  expect 32 'out of memory' info "$WORK/largest"
  for cap in $(seq 36 6 150); do
    expect "$cap" '^0: |out of memory' convert "$WORK/largest" "$WORK/copy.json"
  done
  expect 256 '^0: ' convert "$WORK/largest" "$WORK/copy.xml"
  "$format" 250001 >"$WORK/too-large"
  expect 256 'more nodes than the limit' info "$WORK/too-large"
done

{ printf '<opencv_storage><' && head -c 40M /dev/zero | tr '\0' a && printf '>'; } >"$WORK/long-name"
expect 80 'longer than the limit' info "$WORK/long-name"
{ printf '<opencv_storage></' && repeat 4000000 'wrong tag ' && printf '></opencv_storage>'; } >"$WORK/long-end"
expect 80 'does not close' info "$WORK/long-end"

truncate -s 10G "$WORK/huge"
expect 32 'limit of 64 MiB' info "$WORK/huge"
expect 256 'limit of 64 MiB' info <(yes)

# The limits on frames and on the number of scales hold before any memory is taken.
printf 'P5 100000 100000 255\n' >"$WORK/huge.pgm"
expect 64 'past the limit' detect "$WORK/huge.pgm" --threads 1
printf 'P5 16000 16000 255\n' >"$WORK/large.pgm"
expect 64 'out of memory' detect "$WORK/large.pgm" --threads 1
expect 64 'scale' detect examples/astronaut.jpg --scale-factor 1.0000001 --threads 1
