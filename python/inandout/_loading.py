"""Takes whatever was passed as the body to its prepared form, and times the steps."""

import time
from typing import NamedTuple

from . import _core
from ._job import Job
from ._read import PolytopeLike, as_polytope


class Loaded(NamedTuple):
    body: _core.Body
    names: tuple[str, ...]
    read_seconds: float
    prepare_seconds: float


def load(body: PolytopeLike, job: Job) -> Loaded:
    start = time.perf_counter()
    polytope = as_polytope(body)
    read = time.perf_counter()
    prepared = polytope._prepared(job)
    return Loaded(prepared, polytope.names, read - start, time.perf_counter() - read)
