"""How long calls run: their threads, their time limit and their progress."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from . import _core
from ._arguments import MAX_INT, as_count, as_positive
from ._errors import InputError
from ._fork import warn_of_lost_threads

OnProgress: TypeAlias = Callable[[str, float | None], object]
Progress: TypeAlias = bool | OnProgress | None


class ProgressLine:
    """One line on standard error, redrawn in place. Terminals and notebooks both honour \\r."""

    QUIET_SECONDS = 0.3
    BAR_WIDTH = 30

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._shown = 0

    def __call__(self, stage: str, share: float | None) -> None:
        seconds = time.monotonic() - self._start
        if seconds < self.QUIET_SECONDS:
            return
        if share is not None:
            stage += f" [{'#' * int(share * self.BAR_WIDTH):-<{self.BAR_WIDTH}}] {share:4.0%}"
        self._draw(f"{stage} {seconds:.0f} s")

    def clear(self) -> None:
        if self._shown:
            self._draw("", end="\r")

    def _draw(self, text: str, end: str = "") -> None:
        print(f"\r{text:<{self._shown}}", end=end, file=sys.stderr, flush=True)
        self._shown = len(text)


def someone_is_watching() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith(("ipykernel", "marimo"))
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


class Job:
    """The settings, and the clock, that the library calls behind one request share."""

    def __init__(
        self, threads: int | None = None, max_seconds: float | None = None, progress: Progress = None
    ) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise InputError(f"progress is {progress!r}, but must be True, False, None or a function")
        if threads != 1:
            warn_of_lost_threads()
        self._progress = progress
        self._core = _core.Job(
            0 if threads is None else as_count("threads", threads, most=MAX_INT),
            math.inf if max_seconds is None else as_positive("max_seconds", max_seconds),
        )

    @contextmanager
    def running(self) -> Iterator[_core.Job]:
        line = ProgressLine()
        if callable(self._progress):
            self._core.progress = self._progress
        elif self._progress or (self._progress is None and someone_is_watching()):
            self._core.progress = line
        try:
            yield self._core
        finally:
            self._core.progress = None
            line.clear()
