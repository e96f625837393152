#!/usr/bin/env bash
# Runs the GPU tests, compute-sanitizer and the benchmark from an unpacked bundle.
set -uo pipefail
here=$(dirname "$(readlink -f "$0")")
results=${1:-.}
export LD_LIBRARY_PATH=$here/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
failed=0

# stage NAME SECONDS COMMAND...
stage() {
  local log=$results/$1.log start=$SECONDS
  if timeout "$2" "${@:3}" >"$log" 2>&1; then
    echo "$1: passed in $((SECONDS - start)) s"
  else
    echo "$1: FAILED; the end of $log:"
    tail -n 25 "$log"
    failed=1
  fi
}

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader || exit 1
stage tests 90 "$here/bin/cuda_test" --gtest_brief=1
if ! grep -qE 'PASSED.* [1-9][0-9]+ tests' "$results/tests.log"; then echo "tests: all were skipped" && failed=1; fi
for tool in memcheck racecheck synccheck; do
  stage "$tool" 90 env INANDOUT_LIGHT_TESTS=1 compute-sanitizer --tool "$tool" --error-exitcode 1 \
    "$here/bin/cuda_test" --gtest_brief=1 --gtest_filter='*RecordsEachDraw*:*ManyDimensions*:*Weighs*:*InsideABall*:*Certif*:*Oracle*:*MapsBackLongRows*:*CutPlane*'
done
stage bench 100 "$here/bin/inandout" bench --device cuda
cat "$results/bench.log"
exit "$failed"
