"""Takes whatever was passed as the body to its prepared form, and times the steps."""

import time
from typing import Any, NamedTuple, TypeAlias, TypeVar

from . import _core
from ._errors import InputError
from ._job import Job
from ._labels import Variables
from ._oracles import ByOracle, Density, Intersection, OracleBody
from ._read import PolytopeLike, as_polytope
from ._reports import RunReport, Seconds
from ._targets import Target

BodyLike: TypeAlias = PolytopeLike | OracleBody | Intersection | Density
Report = TypeVar("Report", bound=RunReport)


class Loaded(NamedTuple):
    body: _core.Body
    names: tuple[str, ...]
    read_seconds: float = 0
    prepare_seconds: float = 0
    is_density: bool = False
    """The body is then its epigraph, with one more variable than the user sees."""

    def aim(self, options: _core.RunOptions, target: Target | None) -> None:
        if self.is_density:
            if target is not None:
                raise InputError("a Density is its own target; add the target's terms to the potential")
            _core.aim_at_density(options, self.body)
        elif target is not None:
            target._set_on(options, Variables(self.names))

    def report(self, kind: type[Report], fields: dict[str, Any]) -> Report:
        """Add the time spent on the body, which the library's report does not cover."""
        seconds = Seconds(**fields["seconds"])
        fields["seconds"] = seconds._replace(
            read=self.read_seconds, prepare=seconds.prepare + self.prepare_seconds
        )
        fields["dimension"] -= self.is_density
        return kind(**fields)


def load(body: BodyLike, job: Job) -> Loaded:
    if isinstance(body, ByOracle):
        return Loaded(body._body, body.names, is_density=isinstance(body, Density))
    start = time.perf_counter()
    polytope = as_polytope(body, job)
    read = time.perf_counter()
    prepared = polytope._prepared(job)
    return Loaded(prepared, polytope.names, read - start, time.perf_counter() - read)
