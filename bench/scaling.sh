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

# Prints the command's seconds of sampling and its peak memory.
measure() {
  python3 -c 'import json, resource, subprocess, sys
seconds = json.loads(subprocess.check_output(sys.argv[2:]))["seconds"]
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print("%-30s %6.2f s %6.0f MB" % (sys.argv[1], seconds["sample"] + seconds["write"], megabytes))' "$@"
}

for rows in 1e6 1e8; do
  measure "10-simplex, $rows rows" "$build/inandout" sample "$folder/simplex.csv" -n $rows "${options[@]}"
done
job=(sample "$folder/birkhoff.ine" -n 5e5 "${options[@]}")
for count in 1 2; do
  measure "Birkhoff 10, $count threads" "$build/inandout" "${job[@]}" --threads $count
  measure "Birkhoff 10, $count ranks" "$mpirun" --allow-run-as-root -n $count "$build/mpi/inandout" "${job[@]}" --threads 1
done
