"""Runs one sampler in a process of its own, on one thread, and times each request.

The process is killed when a request passes its limit, so that a slow or crashing peer costs only that.
"""

import importlib
import io
import os
import signal
import subprocess
import sys
import time
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import numpy as np

from adapters import Array
from roster import Peer

MAX_CHAINS = 256
"""Of more chains, this many stand for all."""


class Failed(Exception):
    """The sampler crashed or raised."""


class OutOfTime(Failed):
    pass


class Drawn(NamedTuple):
    rows: Array
    """Of shape (chains, draws, variables)."""
    all_chains: int
    seconds: float


class Worker:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._launch()

    def _launch(self) -> None:
        peer = self._peer
        self._pipe, other_end = Pipe()
        arguments = [peer.adapter, str(other_end.fileno()), str(peer.on_gpu)]
        one_thread = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
        self._process = subprocess.Popen(
            [peer.prefix / "bin" / "python", __file__, *arguments],
            pass_fds=[other_end.fileno()],
            env=os.environ | one_thread,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        other_end.close()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def load(self, path: str, limit: float) -> float:
        """Read and prepare a file, or take the rounded body in an .npz file. Return the seconds."""
        if self._process.poll() is not None:
            self._launch()
        return self._ask(limit, "load", path)[0]

    def start(self, setting: str, limit: float) -> float:
        return self._ask(limit, "start", setting)[0]

    def draw(self, draws: int, thin: int, limit: float) -> Drawn:
        seconds, (chains, data) = self._ask(limit, "draw", draws, thin)
        return Drawn(np.load(io.BytesIO(data)), chains, seconds)

    def _ask(self, limit: float, *request: Any) -> tuple[float, Any]:
        try:
            self._pipe.send((limit, *request))
            seconds, answer = self._pipe.recv()
        except (EOFError, OSError):
            code = self._process.wait()
            if code in (-signal.SIGPROF, -signal.SIGALRM):
                raise OutOfTime from None
            raise Failed(f"exit code {code}") from None
        if seconds is None:
            raise Failed(answer)
        return seconds, answer


def serve(adapter: Any, pipe: Connection, on_gpu: bool) -> None:
    # While a CPU timer is set, the process's clock moves only in ticks; the thread's stays exact.
    clock, timer = (
        (time.perf_counter, signal.ITIMER_REAL) if on_gpu else (time.thread_time, signal.ITIMER_PROF)
    )
    while True:
        limit, request, *arguments = pipe.recv()
        signal.setitimer(timer, max(limit, 0.01))
        before = clock()
        try:
            if request == "load" and arguments[0].endswith(".npz"):
                problem = adapter.from_rounded(**np.load(arguments[0]))
            elif request == "load":
                problem = adapter.from_file(*arguments)
            elif request == "start":
                draw = adapter.start(problem, *arguments)
            else:
                rows = draw(*arguments)
        except Exception as error:
            pipe.send((None, f"{type(error).__name__}: {error}"[:120]))
            continue
        finally:
            seconds = clock() - before
            signal.setitimer(timer, 0)
        answer = None
        if request == "draw":
            data = io.BytesIO()  # pickles do not pass between NumPy 1 and 2
            np.save(data, rows[:MAX_CHAINS])
            answer = len(rows), data.getvalue()
        pipe.send((seconds, answer))


if __name__ == "__main__":
    serve(
        importlib.import_module(f"adapters.{sys.argv[1]}"),
        Connection(int(sys.argv[2])),
        sys.argv[3] == "True",
    )
