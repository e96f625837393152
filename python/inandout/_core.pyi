# The types of python/bindings. A test checks these names against the module.
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Path: TypeAlias = str | PathLike[str]
_Floats: TypeAlias = NDArray[np.float64]
_Indices: TypeAlias = NDArray[np.int64]
_Progress: TypeAlias = Callable[[str, float | None], object]

version: str
walks: dict[str, Walk]
schedules: dict[str, Schedule]

class Walk: ...
class Schedule: ...

class Job:
    def __init__(self, threads: int, max_seconds: float, /) -> None: ...

default_tolerance: float

class Polytope:
    maximise: bool
    objective_constant: float
    constraint_count: int
    def __init__(self, variables: int, /) -> None: ...
    def copy(self) -> Polytope: ...
    def names(self) -> list[str]: ...
    def notes(self) -> list[str]: ...
    def bounds(self) -> _Floats: ...
    def set_variables(self, names: Sequence[str], bounds: _Floats, objective: _Floats, /) -> None: ...
    def add_constraints(
        self, names: Sequence[str], bounds: _Floats, starts: _Indices, columns: _Indices, values: _Floats, /
    ) -> None: ...
    def set_bounds(self, index: int, lower: float, upper: float, /) -> None: ...
    def apply_default_bound(self, bound: float, /) -> None: ...
    def restrict_objective(
        self, fraction: float, tolerance: float, job: Job, progress: _Progress, /
    ) -> None: ...

class Body:
    polytope: Polytope
    status: Literal["bounded", "unbounded", "empty", "point"]
    diagnosis: str
    caveat: str
    dimension: int
    facets: int
    @staticmethod
    def prepare(polytope: Polytope, tolerance: float, job: Job, progress: _Progress, /) -> Body: ...
    @staticmethod
    def is_saved(path: _Path, /) -> bool: ...
    @staticmethod
    def load(path: _Path, job: Job, progress: _Progress, /) -> Body: ...
    def frame(self) -> tuple[_Floats, _Floats, _Floats, _Floats]: ...
    def save(self, path: _Path, /) -> None: ...

def read_polytope(path: _Path, relax_integers: bool, job: Job, progress: _Progress, /) -> Polytope: ...
def read_table(
    path: _Path, job: Job, progress: _Progress, /
) -> tuple[_Floats, list[str], list[str], bool]: ...
def dismiss_threads() -> bool: ...

class NameMatcher:
    def __init__(self, names: Sequence[str], kind: str, /) -> None: ...
    def places(self, argument: str, labels: Sequence[str], entries: int, /) -> list[int]: ...
    def places_in_square(
        self, argument: str, rows: Sequence[str], columns: Sequence[str], size: int, /
    ) -> tuple[list[int], list[int]]: ...

class RunOptions:
    walk: Walk
    chains: int
    seed: int | None
    device: str
    def set_gaussian(self, mean: _Floats, sigma: float, covariance: _Floats, /) -> None: ...
    def set_exponential(self, slope: _Floats, /) -> None: ...

class SampleOptions(RunOptions):
    thin: int
    step_size: float
    max_trials: int

class VolumeOptions(RunOptions):
    error: float
    schedule: Schedule

class Sink: ...

class FileSink(Sink):
    def __init__(self, path: _Path, single: bool, /) -> None: ...
    def close(self) -> None: ...

class Float64Sink(Sink):
    def __init__(self, expected_rows: int, /) -> None: ...
    def take(self) -> _Floats: ...

class Float32Sink(Sink):
    def __init__(self, expected_rows: int, /) -> None: ...
    def take(self) -> NDArray[np.float32]: ...

class Sampler:
    @staticmethod
    def start(body: Body, options: SampleOptions, rows: int, job: Job, progress: _Progress, /) -> Sampler: ...
    def draw(self, rows: int, sink: Sink, ess: float, job: Job, progress: _Progress, /) -> dict[str, Any]: ...
    def draw_on_device(
        self, rows: int, width: int, job: Job, progress: _Progress, /
    ) -> tuple[Any, dict[str, Any]]: ...

def copy_rows(rows: Any, to_host: bool, /) -> Any: ...

class CertifyOptions(RunOptions):
    epsilon: float
    failure: float
    talk_schedule: bool

class CertifiedSampler:
    @staticmethod
    def start(
        body: Body, options: CertifyOptions, rows: int, job: Job, progress: _Progress, /
    ) -> CertifiedSampler: ...
    def plan(self) -> tuple[dict[str, Any], str, int, float, str]: ...
    def draw(self, rows: int, sink: Sink, job: Job, progress: _Progress, /) -> dict[str, Any]: ...

def volume(body: Body, options: VolumeOptions, job: Job, progress: _Progress, /) -> dict[str, Any]: ...

class NormBall:
    @staticmethod
    def of_norm(centre: _Floats, radius: float, p: float, matrix: _Floats, /) -> NormBall: ...
    @staticmethod
    def of_form(centre: _Floats, form: _Floats, radius: float, /) -> NormBall: ...

class WithoutHeight(Sink):
    def __init__(self, sink: Sink, /) -> None: ...

def oracle_body(
    contains: Callable[[_Floats], NDArray[np.uint8]],
    centre: _Floats,
    inner_radius: float,
    outer_radius: float,
    rms_radius: float,
    names: Sequence[str],
    job: Job,
    progress: _Progress,
    /,
) -> Body: ...
def epigraph(
    potential: Callable[[_Floats], _Floats],
    probed: Callable[[_Floats], _Floats],
    start: _Floats,
    names: Sequence[str],
    job: Job,
    progress: _Progress,
    /,
) -> Body: ...
def intersection(
    balls: Sequence[NormBall],
    polytope: Polytope | None,
    names: Sequence[str],
    device: str,
    job: Job,
    progress: _Progress,
    /,
) -> Body: ...
def aim_at_density(options: RunOptions, epigraph: Body, /) -> None: ...
def least_ess_share(draws: NDArray[np.float32]) -> float: ...
def follows_joint_law(draws: NDArray[np.float32], reference: NDArray[np.float32]) -> bool: ...
