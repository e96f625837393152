"""Draws samples."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arguments import MAX_INT, Path, as_count, as_positive
from ._device_samples import DeviceSamples
from ._drawing import Drawing, Request, open_output
from ._errors import InputError
from ._job import Job, Progress, Running
from ._loading import BodyLike
from ._options import Walk, WalkOptions, set_run_options
from ._reports import SampleReport
from ._samples import Samples
from ._targets import Target


class Sampler(Drawing):
    """Prepares a body and warms up once, then draws any number of batches.

    No random number is used twice, so batches are as independent of each other as the rows within one.

    Parameters
    ----------
    body
        A `Polytope`, the path of a file that `read` accepts, a cobrapy model, an `OracleBody`, an
        `Intersection` or a `Density`.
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
        body: BodyLike,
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

        super().__init__(body, Job(threads, max_seconds, progress))
        self._loaded.aim(options, target)
        with self._job.running() as job:
            self._core = _core.Sampler.start(self._loaded.body, options, expected_rows, *job)

    def draw_on_device(self, n: int) -> DeviceSamples:
        """Draw the next batch, and leave it on the GPU for PyTorch, CuPy or JAX."""
        rows = as_count("n", n, least=0)
        if self._loaded.is_density:
            raise InputError("a Density is sampled on the CPU; use draw, whose rows also pass through DLPack")
        with self._drawing() as job:
            array, fields = self._core.draw_on_device(rows, len(self.names), *job)
        return DeviceSamples(array, self.names, self._report(fields))

    def _run(self, sink: _core.Sink, request: Request, job: Running) -> dict[str, Any]:
        if self._loaded.is_density:
            sink = _core.WithoutHeight(sink)
        return self._core.draw(request.rows, sink, request.ess, *job)


def sample(
    body: BodyLike,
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
        A `Polytope`, the path of a file that `read` accepts, a cobrapy model, an `OracleBody`, an
        `Intersection` or a `Density`.
    n
        The number of rows; 1,000 if neither it nor `ess` is given.
    ess
        Keep drawing until the least effective sample size reaches this.
    dtype
        float64 or float32.
    seed, **options
        As for `Sampler`.
    """
    sampler = Sampler(body, expected_rows=Request(n, ess, dtype).expected_rows, seed=seed, **options)
    return sampler.draw(n, ess=ess, dtype=dtype)


def sample_to_file(
    body: BodyLike,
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
    with open_output(path, request, body) as sink:
        sampler = Sampler(body, expected_rows=request.expected_rows, seed=seed, **options)
        return sampler._draw_into(sink, request)
