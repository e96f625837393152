"""Compares inandout with the samplers that install from a package registry. Run it as ./run bench."""

import argparse
import dataclasses
import json
import resource
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

import bodies
import inandout
import report
from judge import UniformLaw
from measure import measure
from roster import PEERS, ROOT, Peer, has_gpu
from worker import Worker

SETUP_PER_SETTING = 10
"""A set-up may take as long as sampling with this many settings."""
TYPICAL_SETUP_SHARE = 0.15
"""Few set-ups use all that they are allowed."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument(
        "--minutes", type=float, default=20, help="roughly, the CPU time to spend (default: 20)"
    )
    parser.add_argument("--bodies", nargs="+", choices=bodies.NAMES, default=bodies.NAMES, metavar="BODY")
    parser.add_argument("--peers", nargs="+", choices=[peer.name for peer in PEERS], metavar="PEER")
    parser.add_argument(
        "--optgp", action="store_true", help="only time iJO1366 against OptGPSampler's set-up"
    )
    parser.add_argument(
        "--output", type=Path, default=ROOT / "build" / "peers", help="(default: build/peers)"
    )
    arguments = parser.parse_args()
    if not arguments.minutes > 0:
        parser.error("--minutes must be positive")
    return arguments


def available_peers(names: list[str] | None) -> list[Peer]:
    peers = []
    for peer in PEERS:
        if names and peer.name not in names:
            continue
        if peer.on_gpu and not has_gpu():
            print(f"{peer.name}: skipped, as there is no GPU", file=sys.stderr)
        elif peer.install():
            peers.append(peer)
        else:
            print(f"{peer.name}: skipped, as it does not install here", file=sys.stderr)
    return peers


def compare(names: list[str], workers: dict[Peer, Worker], minutes: float, folder: Path) -> None:
    shares = sum(
        len(peer.settings + peer.file_endings) + TYPICAL_SETUP_SHARE * SETUP_PER_SETTING for peer in workers
    )
    seconds = 60 * minutes / (len(names) * shares)
    limits = SETUP_PER_SETTING * seconds, seconds
    rates: report.Results = {name: {} for name in names}
    times: report.Results = {name: {} for name in names}
    for name in names:
        path, rounded_path = bodies.file_of(name, folder), folder / "rounded.npz"
        rounded = inandout.read(path).rounded()
        np.savez(rounded_path, A=rounded.A, b=rounded.b)
        law = UniformLaw.on(rounded.A, rounded.b)
        for peer, worker in workers.items():
            settings = peer.settings
            if peer.takes_rows:
                best = rates[name][peer.name] = measure(worker, rounded_path, settings, *limits, law)
                settings = tuple((best.setting or settings[0]) + ending for ending in peer.file_endings)
                print(f"{name}, rounded, {peer.name}: {best}", file=sys.stderr)
            if peer.takes_files and (peer.takes_rows or name in bodies.MODELS):
                times[name][peer.name] = measure(worker, path, settings, *limits)
                print(f"{name}, from file, {peer.name}: {times[name][peer.name]}", file=sys.stderr)

    figures = {"seconds_per_setting": seconds, "rates": rates, "times": times}
    (folder / "results.json").write_text(json.dumps(figures, default=dataclasses.asdict, indent=1))
    report.plot(rates, times, folder / "peers.png")
    print(f"Effective samples a second\n\n{report.table(rates, report.rate)}")
    print(f"Seconds from file to 1,000 effective samples\n\n{report.table(times, report.seconds)}")
    print(f"{seconds:.1f} s for each setting; the figure and the details are in {folder}")


def race_optgp(folder: Path) -> None:
    """A whole run of the command, against what cobrapy does before its first sample."""
    (cobrapy,) = available_peers(["cobrapy"])
    model = bodies.file_of("iJO1366", folder)
    program = ROOT / "build" / "release" / "inandout"
    options = ["-n", "2000", "--seed", "1", "--device", "cpu", "--threads", "1"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([program, "sample", model, "-o", folder / "iJO1366.csv", *options], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    ours = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    with closing(Worker(cobrapy)) as worker:
        worker.load(str(model), limit=600)
        theirs = worker.start("optgp", limit=3600)
    print(
        f"CPU seconds: inandout, SBML to 2,000 rows of CSV, {ours:.1f}; OptGPSampler's set-up, {theirs:.1f}"
    )


def main() -> None:
    arguments = parse_arguments()
    arguments.output.mkdir(parents=True, exist_ok=True)
    if arguments.optgp:
        race_optgp(arguments.output)
    elif peers := available_peers(arguments.peers):
        with ExitStack() as stack:
            workers = {peer: stack.enter_context(closing(Worker(peer))) for peer in peers}
            compare(arguments.bodies, workers, arguments.minutes, arguments.output)
    else:
        sys.exit("there is nothing to compare")


if __name__ == "__main__":
    main()
