"""What every sampler does once it is set up: draw batches, into memory or a file."""

import math
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arguments import Path, as_count, as_positive
from ._errors import Error, InputError
from ._job import Job
from ._loading import BodyLike, Loaded
from ._reports import SampleReport
from ._samples import Samples
from ._targets import Target

DEFAULT_ROWS = 1000
CHECKPOINT_SECONDS = 10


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


def require_distinct(source: object, path: Path) -> None:
    with suppress(OSError):
        if isinstance(source, str | os.PathLike) and os.path.samefile(source, path):
            raise InputError(f"the output {path} would replace the input")


class Drawing(ABC):
    _KEEPS_CHAINS = True
    """Whether a batch continues the chains of the last."""

    def __init__(self, body: BodyLike, target: Target | None, job: Job) -> None:
        self._source = body
        self._job = job
        self._loaded = Loaded(body, target, job)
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
        request = Request(n, ess, dtype)
        sink = (_core.Float32Sink if request.single else _core.Float64Sink)(request.expected_rows)
        report = self._draw_into(sink, request)
        return Samples(sink.take(), self.names, report)

    def draw_to_file(
        self, path: Path, n: int | None = None, *, ess: float | None = None, dtype: DTypeLike = np.float64
    ) -> SampleReport:
        """Stream the next batch to a .csv or .npy file, which appears only once complete."""
        request = Request(n, ess, dtype)
        require_distinct(self._source, path)
        with closing(_core.FileSink(path, request.single)) as sink:
            return self._draw_into(sink, request)

    def batches(self, n: int, *, dtype: DTypeLike = np.float64) -> Iterator[Samples]:
        """Yield batches of `n` rows without end."""
        while True:
            yield self.draw(n, dtype=dtype)

    @abstractmethod
    def _run(self, sink: _core.Sink, request: Request, job: _core.Job) -> dict[str, Any]:
        """Call the library, and return the fields of its report."""

    def _draw_into(self, sink: _core.Sink, request: Request) -> SampleReport:
        with self._drawing() as job:
            return self._loaded.report(SampleReport, self._run(sink, request, job))

    @contextmanager
    def _drawing(self) -> Iterator[_core.Job]:
        with self._lock, self._job.running() as job:
            # Chains stopped in mid-step are no longer a fair sample.
            if self._cut_short:
                raise Error("an earlier batch of this sampler was cut short; make a new one")
            self._cut_short = self._KEEPS_CHAINS
            yield job
            self._cut_short = False
