#!/usr/bin/env bash
# Prints the polytope of N x N doubly stochastic matrices in cdd's .ine format: birkhoff.sh N
set -euo pipefail
awk -v n="${1:?usage: birkhoff.sh N}" 'BEGIN {
  printf "H-representation\nlinearity %d", 2 * n
  for (k = 1; k <= 2 * n; k++) printf " %d", k
  printf "\nbegin\n%d %d integer\n", 2 * n + n * n, n * n + 1
  # Each row, then each column, sums to 1.
  for (k = 0; k < 2 * n; k++) {
    printf "1"
    for (e = 0; e < n * n; e++) printf " %d", -(k < n ? int(e / n) == k : e % n == k - n)
    print ""
  }
  # No entry is negative.
  for (k = 0; k < n * n; k++) {
    printf "0"
    for (e = 0; e < n * n; e++) printf " %d", e == k
    print ""
  }
  print "end"
}'
