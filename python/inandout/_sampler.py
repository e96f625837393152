"""Draws samples."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, Unpack

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arguments import MAX_INT, Path, as_count, as_positive
from ._device_samples import DeviceSamples
from ._errors import Error, InputError
from ._job import Job, OnProgress, Progress
from ._loading import load
from ._options import Walk, WalkOptions, set_run_options
from ._read import PolytopeLike
from ._reports import SampleReport
from ._samples import Samples
from ._targets import Target

DEFAULT_ROWS = 1000


class Request:
    """How much to draw, and in which precision. Making one checks the arguments."""

    def __init__(self, n: int | None, ess: float | None, dtype: DTypeLike) -> None:
        self.ess = 0.0 if ess is None else as_positive("ess", ess)
        default = DEFAULT_ROWS if ess is None else 0
        self.rows = default if n is None else as_count("n", n, least=0)
        self.expected_rows = as_count("ess", max(self.rows, math.ceil(self.ess)), least=0)
        if np.dtype(dtype) not in (np.float32, np.float64):
            raise InputError(f"dtype is {np.dtype(dtype)}, but must be float64 or float32")
        self.single = np.dtype(dtype) == np.float32


class Sampler:
    """Prepares a body and warms up once, then draws any number of batches.

    No random number is used twice, so batches are as independent of each other as the rows within one.

    Parameters
    ----------
    body
        A `Polytope`, the path of a file that `read` accepts, or a cobrapy model.
    expected_rows
        The rows wanted in all. It guides the choice of device and chain count, and is no limit.
    target
        A `Gaussian` or an `Exponential`; by default, the uniform law.
    walk
        "auto", "in-and-out", "billiard", "coordinate", "hit-and-run", "ball" or "speedy".
    chains
        The number of independent chains; by default, chosen from the job and the kind of device.
    thin
        Steps between a chain's rows; by default, enough to make them nearly independent.
    step_size, max_trials
        In-and-Out's h and N, the ball's radius or the billiard's flight time, in the rounded body.
        By default they are tuned.
    seed
        Fixes the rows, whatever the thread count. By default it is random, and reported.
    device
        "auto", "cpu", "cuda", or a list of GPUs such as "cuda:0,1".
    threads
        By default, every core.
    max_seconds
        Raise `NotConverged` if set-up and the first batch, or any later batch, take longer.
    progress
        Whether to draw a progress line; by default, in terminals and notebooks. A function is instead
        called with the stage and its share done (None where unknown); what it raises stops the run.

    Raises
    ------
    InputError
        If the body is empty, the target has no law on it, or an argument cannot be used.
    NotConverged
        If the chains do not come to agree.
    """

    def __init__(
        self,
        body: PolytopeLike,
        *,
        expected_rows: int = 100_000,
        target: Target | None = None,
        walk: Walk = "auto",
        chains: int | None = None,
        thin: int | None = None,
        step_size: float | None = None,
        max_trials: int | None = None,
        seed: int | None = None,
        device: str = "auto",
        threads: int | None = None,
        max_seconds: float | None = None,
        progress: Progress = None,
    ) -> None:
        options = _core.SampleOptions()
        set_run_options(options, target, walk, chains, seed, device)
        if thin is not None:
            options.thin = as_count("thin", thin)
        if step_size is not None:
            options.step_size = as_positive("step_size", step_size)
        if max_trials is not None:
            options.max_trials = as_count("max_trials", max_trials, most=MAX_INT)
        expected_rows = as_count("expected_rows", expected_rows, least=0)

        self._job = Job(threads, max_seconds, progress)
        self._loaded = load(body, self._job)
        with self._job.running() as job:
            self._core = _core.Sampler.start(self._loaded.body, options, expected_rows, *job)
        self._lock = threading.Lock()
        self._cut_short = False

    @property
    def names(self) -> tuple[str, ...]:
        """The variables' names, in the order of the columns."""
        return self._loaded.names

    def draw(
        self, n: int | None = None, *, ess: float | None = None, dtype: DTypeLike = np.float64
    ) -> Samples:
        """Draw the next batch. The arguments are as for `sample`."""
        return self._draw_array(Request(n, ess, dtype))

    def draw_on_device(self, n: int) -> DeviceSamples:
        """Draw the next batch, and leave it on the GPU for PyTorch, CuPy or JAX."""
        rows = as_count("n", n, least=0)
        with self._drawing() as job:
            array, fields = self._core.draw_on_device(rows, len(self.names), *job)
        return DeviceSamples(array, self.names, self._report(fields))

    def batches(self, n: int, *, dtype: DTypeLike = np.float64) -> Iterator[Samples]:
        """Yield batches of `n` rows without end."""
        while True:
            yield self.draw(n, dtype=dtype)

    def _draw_array(self, request: Request) -> Samples:
        sink = (_core.Float32Sink if request.single else _core.Float64Sink)(request.expected_rows)
        report = self._draw_into(sink, request)
        return Samples(sink.take(), self.names, report)

    def _draw_into(self, sink: _core.Sink, request: Request) -> SampleReport:
        with self._drawing() as job:
            return self._report(self._core.draw(request.rows, sink, request.ess, *job))

    def _report(self, fields: dict[str, Any]) -> SampleReport:
        return SampleReport._from_core(fields, self._loaded.read_seconds, self._loaded.prepare_seconds)

    @contextmanager
    def _drawing(self) -> Iterator[tuple[_core.Job, OnProgress]]:
        with self._lock, self._job.running() as job:
            # Chains stopped in mid-step are no longer a fair sample.
            if self._cut_short:
                raise Error("an earlier batch of this Sampler was cut short; make a new one")
            self._cut_short = True
            yield job
            self._cut_short = False


def sample(
    body: PolytopeLike,
    n: int | None = None,
    *,
    ess: float | None = None,
    dtype: DTypeLike = np.float64,
    seed: int | None = None,
    **options: Unpack[WalkOptions],
) -> Samples:
    """Draw rows that are close to independent; by default, from the uniform law on the body.

    Parameters
    ----------
    body
        A `Polytope`, the path of a file that `read` accepts, or a cobrapy model.
    n
        The number of rows; 1,000 if neither it nor `ess` is given.
    ess
        Keep drawing until every variable's effective sample size reaches this.
    dtype
        float64 or float32.
    seed, **options
        As for `Sampler`.
    """
    request = Request(n, ess, dtype)
    return Sampler(body, expected_rows=request.expected_rows, seed=seed, **options)._draw_array(request)


def sample_to_file(
    body: PolytopeLike,
    path: Path,
    n: int | None = None,
    *,
    ess: float | None = None,
    dtype: DTypeLike = np.float64,
    seed: int | None = None,
    **options: Unpack[WalkOptions],
) -> SampleReport:
    """Stream what `sample` would return to a .csv or .npy file, which appears only once complete."""
    request = Request(n, ess, dtype)
    with suppress(OSError):
        if isinstance(body, str | os.PathLike) and os.path.samefile(body, path):
            raise InputError(f"the output {path} would replace the input")
    with closing(_core.FileSink(path, request.single)) as sink:
        sampler = Sampler(body, expected_rows=request.expected_rows, seed=seed, **options)
        return sampler._draw_into(sink, request)
