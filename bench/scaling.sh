#!/usr/bin/env bash
# Shows that memory does not grow with the rows, and what a second thread or MPI rank gains.
# usage: bench/scaling.sh [MPIRUN [BUILD FOLDER]], after ./run build and ./run build-mpi
set -euo pipefail
mpirun=${1:-.pixi/envs/mpi/bin/mpirun} build=${2:-build/release}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
ln -s /dev/null "$folder/discard.npy"
"$(dirname "$0")/../examples/birkhoff.sh" 10 >"$folder/birkhoff.ine"
python3 -c 'for i in range(11): print(*(1 if i == 10 else -(i == j) for j in range(10)), int(i == 10), sep=",")' \
  >"$folder/simplex.csv"
options=(--device cpu --seed 1 --quiet --json -o "$folder/discard.npy")

# measure NAME RUNS COMMAND...: prints the median seconds of sampling and the peak memory
measure() {
  python3 -c 'import json, resource, statistics, subprocess, sys
runs = [json.loads(subprocess.check_output(sys.argv[3:]))["seconds"] for _ in range(int(sys.argv[2]))]
seconds = statistics.median(run["sample"] + run["write"] for run in runs)
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print("%-36s %6.2f s %6.0f MB" % (sys.argv[1], seconds, megabytes))' "$@"
}

for rows in 1e6 1e8; do
  measure "10-simplex, $rows rows" 1 "$build/inandout" sample "$folder/simplex.csv" -n $rows "${options[@]}"
done
for walk_and_rows in "coordinate 2e6" "billiard 5e5"; do
  read -r walk rows <<<"$walk_and_rows"
  job=(sample "$folder/birkhoff.ine" --walk "$walk" -n "$rows" "${options[@]}")
  for count in 1 2; do
    measure "Birkhoff 10, $walk, $count threads" 5 "$build/inandout" "${job[@]}" --threads $count
    measure "Birkhoff 10, $walk, $count ranks" 5 \
      "$mpirun" --allow-run-as-root -n $count "$build/mpi/inandout" "${job[@]}" --threads 1
  done
done
