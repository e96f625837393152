"""Draws samples."""

from contextlib import closing
from typing import Any, Unpack

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arguments import Path, as_count, as_positive
from ._certified import CertifiedSampler
from ._device_samples import DeviceSamples
from ._drawing import CHECKPOINT_SECONDS, Drawing, Request, require_distinct
from ._errors import InputError
from ._loading import BodyLike, Loaded
from ._options import FileOptions, SampleOptions, split_options
from ._reports import SampleReport
from ._samples import Samples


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
        "auto", or a name such as "in-and-out" or "billiard". The manual has a page on them all.
    chains
        The number of independent chains; by default, chosen from the job and the kind of device.
    thin
        Steps between a chain's rows; by default, enough to make them nearly independent.
    step_size, max_trials
        In-and-Out's h and N, the ball's radius or the billiard's trajectory time, in the rounded body.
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
        seed: int | None = None,
        **options: Unpack[SampleOptions],
    ) -> None:
        settings, target, job = split_options(_core.SampleOptions, seed=seed, **options)
        expected_rows = as_count("expected_rows", expected_rows, least=0)
        super().__init__(body, target, job)
        settings.target, prepared = self._loaded.target, self._loaded.prepare(job)
        with job.running() as running:
            self._core = _core.Sampler.start(prepared, settings, expected_rows, running)

    def draw_on_device(self, n: int) -> DeviceSamples:
        """Draw the next batch, and leave it on the GPU for PyTorch, CuPy or JAX."""
        rows = as_count("n", n, least=0)
        if self._loaded.is_density:
            raise InputError("a Density is sampled on the CPU; use draw, whose rows also pass through DLPack")
        with self._drawing() as job:
            array, fields = self._core.draw_on_device(rows, len(self.names), job)
        return DeviceSamples(array, self.names, self._loaded.report(SampleReport, fields))

    def _run(self, sink: _core.Sink, request: Request, job: _core.Job) -> dict[str, Any]:
        if self._loaded.is_density:
            sink = _core.WithoutHeight(sink)
        return self._core.draw(request.rows, sink, request.ess, job)


def sample(
    body: BodyLike,
    n: int | None = None,
    *,
    ess: float | None = None,
    dtype: DTypeLike = np.float64,
    seed: int | None = None,
    **options: Unpack[SampleOptions],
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
    epsilon: float | None = None,
    resume: bool = False,
    checkpoint_seconds: float = CHECKPOINT_SECONDS,
    **options: Unpack[FileOptions],
) -> SampleReport:
    """Stream what `sample` would return to a .csv or .npy file, which appears only once complete.

    With `epsilon`, the rows and the options are those of a `CertifiedSampler`.

    With `resume`, the run goes on from its checkpoint in the folder PATH.resume, if it has one, and saves
    one every `checkpoint_seconds`. However often it is stopped, it ends with the same bytes.
    """
    request = Request(n, ess, dtype)
    require_distinct(body, path)
    certified = epsilon is not None
    keywords: dict[str, Any] = {"seed": seed, **options, **({"epsilon": epsilon} if certified else {})}
    if not resume:
        # Opened first, to fail at once if the path cannot be written.
        with closing(_core.FileSink(path, request.single)) as sink:
            kind = CertifiedSampler if certified else Sampler
            return kind(body, expected_rows=request.expected_rows, **keywords)._draw_into(sink, request)

    table: Any = _core.CertifyOptions if certified else _core.SampleOptions
    settings, target, job = split_options(table, **keywords)
    seconds = as_positive("checkpoint_seconds", checkpoint_seconds)
    loaded = Loaded(body, target, job)
    settings.target = loaded.target
    with job.running() as running:
        fields = _core.sample_to_file(
            loaded.source(), path, request.rows, request.ess, request.single, settings, seconds, running
        )
    return loaded.report(SampleReport, fields)
