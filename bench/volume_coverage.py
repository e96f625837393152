"""Checks that the 95% intervals of `inandout volume` cover the exact volume 95% of the time."""

import argparse
import json
import math
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

# Beck and Pixton (2003), in the coordinates of the leading (n - 1) x (n - 1) block.
BIRKHOFF_LOG_VOLUMES = {3: math.log(1 / 8), 5: -15.3049486707, 8: -66.0297354039}


def birkhoff(n: int) -> Matrix:
    """Rows a | b of a x <= b."""
    k = n - 1
    sums = np.r_[np.kron(np.eye(k), np.ones(k)), np.kron(np.ones(k), np.eye(k))]
    a = np.r_[-np.eye(k * k), sums, -np.ones((1, k * k))]
    return np.column_stack([a, np.r_[np.zeros(k * k), np.ones(2 * k), 1 - k]])


def bodies(rng: np.random.Generator) -> Iterator[tuple[str, Matrix, float]]:
    for d in (3, 15, 50):
        skew = rng.standard_normal((d, d)) * np.geomspace(0.1, 10, d)
        log_scale = -np.linalg.slogdet(skew)[1]
        yield f"skewed cube {d}", np.c_[np.r_[skew, -skew], np.ones(2 * d)], d * math.log(2) + log_scale
        simplex = np.c_[np.r_[-skew, [skew.sum(0)]], np.r_[np.zeros(d), 1]]
        yield f"skewed simplex {d}", simplex, log_scale - math.lgamma(d + 1)
    d = 40
    box = np.c_[np.r_[np.eye(d), -np.eye(d)], np.r_[np.ones(d), np.zeros(d)]]
    below_first = np.c_[-np.ones(d - 1), np.eye(d - 1), np.zeros(d - 1)]
    yield f"star order {d}", np.r_[box, below_first], -math.log(d)
    # Between the sums 2 and 3, the volume is an Eulerian number over d!.
    eulerian = 3**d - (d + 1) * 2**d + (d + 1) * d // 2
    slab = np.c_[np.outer([1, -1], np.ones(d)), [3, -2]]
    yield f"hypersimplex {d}", np.r_[box, slab], math.log(eulerian) - math.lgamma(d + 1)
    for n, log_volume in BIRKHOFF_LOG_VOLUMES.items():
        yield f"Birkhoff {n}", birkhoff(n), log_volume


def describe(name: str, runs: Matrix) -> str:
    covered, scores = runs.T
    return f"{name:20}{covered.mean():9.1%}{scores.mean():+9.2f}{np.sqrt(np.mean(scores**2)):9.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `inandout volume`.")
    parser.add_argument("--program", default="build/release/inandout")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options, passed = parser.parse_known_args()

    rng = np.random.default_rng(options.seed)
    tables = []
    print(f"{'body':20}{'covered':>9}{'bias':>9}{'spread':>9}  (both in standard errors)")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "body.csv"
        for name, rows, exact in bodies(rng):
            np.savetxt(path, rows, delimiter=",")
            command = [options.program, "volume", *[str(path)] * options.runs, "--json", *passed]
            command += ["--seed", str(rng.integers(1 << 40))]
            reports = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["bodies"]
            covered = [report["interval"][0] < exact < report["interval"][1] for report in reports]
            scores = [(report["log_volume"] - exact) / report["standard_error"] for report in reports]
            tables.append(np.c_[covered, scores])
            print(describe(name, tables[-1]), flush=True)
    print(describe("all", np.concatenate(tables)))


if __name__ == "__main__":
    main()
