"""The types of the keywords that several functions share. The library's own table checks their values."""

import numbers
from typing import Any, TypedDict, TypeVar

from . import _core
from ._job import Job, Progress
from ._targets import Target

Options = TypeVar("Options", _core.SampleOptions, _core.CertifyOptions, _core.VolumeOptions)


class RunOptions(TypedDict, total=False):
    target: Target | None
    walk: str
    chains: int | None
    device: str
    threads: int | None
    max_seconds: float | None
    progress: Progress


class SampleOptions(RunOptions, total=False):
    thin: int | None
    step_size: float | None
    max_trials: int | None


class CertifyOptions(RunOptions, total=False):
    failure: float
    talk_schedule: bool


class FileOptions(SampleOptions, total=False):
    failure: float
    talk_schedule: bool


class VolumeOptions(RunOptions, total=False):
    schedule: str


def split_options(kind: type[Options], **keywords: Any) -> tuple[Options, Target | None, Job]:
    """Check the keywords, and part them into the library's options, the target and how the call runs."""
    target = keywords.pop("target", None)
    if not isinstance(target, Target | None):
        raise TypeError(f"target is {target!r}, but must be a Gaussian, an Exponential, or None for uniform")
    job = Job(*(keywords.pop(name, None) for name in ("threads", "max_seconds", "progress")))
    return kind.take({name: _built_in(value) for name, value in keywords.items()}), target, job


def _built_in(value: object) -> object:
    """The library reads a number from its repr, and NumPy's has the type's name in it."""
    if type(value) in (bool, int, float, type(None)) or not isinstance(value, numbers.Real):
        return value
    return int(value) if isinstance(value, numbers.Integral) else float(value)
