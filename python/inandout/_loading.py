"""Takes whatever was passed as the body to its prepared form, and times the steps."""

import time
from typing import Any, TypeAlias, TypeVar

from . import _core
from ._errors import InputError
from ._job import Job
from ._labels import Variables
from ._oracles import ByOracle, Density, Intersection, OracleBody
from ._read import PolytopeLike, as_polytope
from ._reports import Certificate, RunReport, Seconds
from ._targets import Target

BodyLike: TypeAlias = PolytopeLike | OracleBody | Intersection | Density
Report = TypeVar("Report", bound=RunReport)


class Loaded:
    """A body that has been read, and the target in its variables."""

    def __init__(self, body: BodyLike, target: Target | None, job: Job) -> None:
        start = time.perf_counter()
        self._body = body if isinstance(body, ByOracle) else as_polytope(body, job)
        self._read_seconds, self._prepare_seconds = time.perf_counter() - start, 0.0
        self.names = self._body.names
        self.is_density = isinstance(body, Density)
        """The library then has its epigraph, with one more variable than the user sees."""
        if not isinstance(body, Density):
            self.target = _core.Target() if target is None else target._on(Variables(self.names))
        elif target is None:
            self.target = _core.Target.of_density(body._body)
        else:
            raise InputError("a Density is its own target; add the target's terms to the potential")

    def prepare(self, job: Job) -> _core.Body:
        start = time.perf_counter()
        body = self._body._body if isinstance(self._body, ByOracle) else self._body._prepared(job)
        self._prepare_seconds = time.perf_counter() - start
        return body

    def source(self) -> _core.BodySource:
        """Leave it to the library to prepare the body, or to find it in a checkpoint."""
        body = self._body
        source = _core.BodySource(body._body) if isinstance(body, ByOracle) else body._source()
        source.aim(self.target)
        return source

    def report(self, kind: type[Report], fields: dict[str, Any]) -> Report:
        """Make a report of the library's fields, with the time that was spent on the body here."""
        fields["seconds"]["read"] += self._read_seconds
        fields["seconds"]["prepare"] += self._prepare_seconds
        fields["seconds"] = Seconds(**fields["seconds"])
        fields["dimension"] -= self.is_density
        if "certificate" in fields:
            fields["certificate"] = Certificate._of(fields["certificate"])
        return kind(**fields)
